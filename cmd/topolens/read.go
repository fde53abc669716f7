package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"topolens/analyzer"
	"topolens/describe"
	"topolens/internal/input"
	"topolens/internal/input/config"
	"topolens/internal/savedmap"
	"topolens/report"
	"topolens/system"
	"topolens/workspace"
)

// found is what one file holds, or one entry of topolens.yaml.
type found struct {
	name string
	apps []*workspace.Application
	err  error
}

// find reads files of any kind, with what topolens.yaml says of them. No file, and that file, stand for its applications.
// stdin is what an application on standard input is called.
func find(cmd *cobra.Command, files []string, stdin string) (all []found) {
	p, err := anyProject(cmd)
	if err != nil {
		return []found{{err: err}}
	}
	if len(files) == 0 {
		files = []string{p.path}
	}
	id, own := appIDOf(cmd), projectPath(cmd)
	for _, file := range files {
		if inside := filepath.Join(file, config.Name); exists(inside) {
			file = inside
		}
		if file == own && own != "" {
			all = append(all, p.listed(id)...)
			continue
		}
		for _, in := range readInputs(cmd, []string{file}) {
			in.Label = cmp.Or(in.Label, stdin)
			// Its kind is asked only once it has failed, which spares a large log a second scan.
			if one := in.find(p, id); one.err == nil || in.err != nil || in.Name != file || input.KindOf(in.Text) != input.Config {
				all = append(all, one)
			} else if other, err := openProject(file); err != nil {
				all = append(all, found{err: err})
			} else {
				all = append(all, other.listed(id)...)
			}
		}
	}
	for _, one := range all {
		for _, app := range one.apps {
			flagsWin(cmd, app)
		}
	}
	return all
}

func (p *project) listed(id string) (all []found) {
	entries, err := p.chosen(id)
	if err != nil {
		return []found{{err: err}}
	}
	for _, entry := range entries {
		if app, err := p.load(entry); err != nil {
			all = append(all, found{err: err})
		} else {
			all = append(all, found{name: app.Origin.File, apps: []*workspace.Application{app}})
		}
	}
	return all
}

func (in source) find(p *project, id string) found {
	if in.err != nil {
		return found{err: in.err}
	}
	apps, err := input.Read(in.File)
	if err != nil {
		return found{err: fmt.Errorf("%s: %w", in.Name, err)}
	}
	if len(apps) == 1 && apps[0].Origin.IsText {
		if entries := p.entriesFor(id, in.Name, apps[0]); len(entries) > 0 {
			read := apps[0]
			apps = nil
			for _, entry := range entries {
				apps = append(apps, p.Over(entry, read))
			}
		}
	}
	return found{name: in.Name, apps: apps}
}

// readApplications lists what each file holds. One bad file does not hide the others, so there can be applications as
// well as an error, which has each unusable file and each problem.
func readApplications(all []found) (byFile [][]*workspace.Application, unusable error) {
	var failures []error
	for _, one := range all {
		byFile, failures = append(byFile, one.apps), append(failures, one.err)
		for _, app := range one.apps {
			for i := range app.Topologies {
				if d, err := app.Topologies[i].Description(); err != nil {
					failures = append(failures, fmt.Errorf("%s: application %s: %w", one.name, app.ID, err))
				} else {
					failures = append(failures, problemsOf(one.name, d.Problems)...)
				}
			}
		}
	}
	return byFile, errors.Join(failures...)
}

// readMap joins the applications in the files, after a change to each. It is nil if there is none.
func readMap(cmd *cobra.Command, files []string, change func(*workspace.Application)) (*system.Map, error) {
	byFile, unusable := readApplications(find(cmd, files, "stdin"))
	apps := savedmap.Gather(slices.Concat(byFile...))
	if len(apps) == 0 {
		return nil, cmp.Or(unusable, errors.New("the workspace holds no application"))
	}
	for i := 0; i < len(apps) && change != nil; i++ {
		change(apps[i])
	}
	return system.New(apps), unusable
}

// reportOn reports on every topology of each file. The options win over those in a workspace.
func reportOn(byFile [][]*workspace.Application, options analyzer.Options, unusable error) (all []*report.Report, _ error) {
	for _, apps := range byFile {
		reports, _ := report.On(apps, options) // what it cannot read is in unusable
		all = append(all, reports...)
	}
	if len(all) == 0 {
		return nil, cmp.Or(unusable, errors.New("the files hold no topology"))
	}
	return all, unusable
}

// readVersion reads one side of a comparison.
func readVersion(cmd *cobra.Command, file, applicationID string) (*workspace.Application, error) {
	all := find(cmd, []string{file}, "")
	if len(all) > 1 && filepath.Base(file) == config.Name {
		return nil, fmt.Errorf("%s: it lists %d applications; name one with --app-id", file, len(all))
	} else if len(all) > 1 {
		return nil, fmt.Errorf("%s: it holds %d files; name one", file, len(all))
	}
	if all[0].err != nil {
		return nil, all[0].err
	}
	if apps := all[0].apps; len(apps) > 1 && apps[0].Origin.IsText && &apps[0].Topologies[0] == &apps[1].Topologies[0] {
		return nil, fmt.Errorf("%s: %s has it for %d applications; name one, as in --app-id %s", file, config.Name, len(apps), apps[0].Title())
	}
	app, err := input.One(all[0].apps, applicationID)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", all[0].name, err)
	}
	app.Origin.File = all[0].name
	return app, nil
}

func problemsOf(file string, problems []describe.Problem) (failures []error) {
	const most = 20
	for i, problem := range problems {
		if i == most {
			return append(failures, fmt.Errorf("%s: and %d more; analyze --format json lists them all", file, len(problems)-most))
		}
		failures = append(failures, fmt.Errorf("%s: line %d: %s", file, problem.Line, problem.Message))
	}
	return failures
}
