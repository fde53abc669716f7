package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"topolens/analyzer"
	"topolens/catalogue"
	"topolens/describe"
	"topolens/input"
	"topolens/report"
	"topolens/system"
	"topolens/workspace"
)

func (in source) read() ([]*workspace.Application, error) {
	if in.err != nil {
		return nil, in.err
	}
	apps, err := input.Read(in.File)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", in.Name, err)
	}
	return apps, nil
}

// readApplications reads files of any kind, and lists what each holds. One bad file does not hide the others, so there
// can be applications as well as an error, which has each unusable file and each problem.
func readApplications(sources []source) (byFile [][]*workspace.Application, unusable error) {
	var failures []error
	for _, in := range sources {
		apps, err := in.read()
		byFile, failures = append(byFile, apps), append(failures, err)
		for _, app := range apps {
			for i := range app.Topologies {
				if d, err := app.Topologies[i].Description(); err != nil {
					failures = append(failures, fmt.Errorf("%s: application %s: %w", in.Name, app.ID, err))
				} else {
					failures = append(failures, problemsOf(in.Name, d.Problems)...)
				}
			}
		}
	}
	return byFile, errors.Join(failures...)
}

// readMap joins the applications in the files, after a change to each. It is nil if there is none.
func readMap(cmd *cobra.Command, files []string, change func(*workspace.Application)) (*system.Map, error) {
	sources := readInputs(cmd, files)
	for i := range sources {
		sources[i].Label = cmp.Or(sources[i].Label, "stdin")
	}
	byFile, unusable := readApplications(sources)
	apps := catalogue.Gather(slices.Concat(byFile...))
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
	in, err := readOne(cmd, file)
	if err != nil {
		return nil, err
	}
	apps, err := in.read()
	if err != nil {
		return nil, err
	}
	app, err := input.One(apps, applicationID)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", in.Name, err)
	}
	app.Origin.File = in.Name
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
