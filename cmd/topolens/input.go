package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"topolens/analyzer"
	"topolens/describe"
	"topolens/report"
	"topolens/system"
	"topolens/workspace"
)

// application is one that was read.
type application struct {
	*workspace.Application
	// catalogued says that it comes with its id from a workspace or graph data, and not from a description.
	catalogued bool
}

func (a application) isInstanceOf(other *workspace.Application) bool {
	return !a.catalogued && !a.IDIsLabel && a.ID == other.ID &&
		slices.EqualFunc(a.Topologies, other.Topologies, func(x, y workspace.Topology) bool { return x.Text == y.Text && x.Incomplete == y.Incomplete })
}

// readApplications reads files of any kind. One bad file does not hide the others, so there can be
// applications as well as an error, which lists each unusable file and each problem.
func readApplications(cmd *cobra.Command, files []string) (all []application, unusable error) {
	var failures []error
	for _, in := range readInputs(cmd, files) {
		if in.err != nil {
			failures = append(failures, in.err)
			continue
		}
		apps, err := workspace.Load(cmp.Or(in.label, "stdin"), in.text)
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", in.name, err))
		}
		catalogued := workspace.KindOf(in.text) != workspace.DescriptionFile
		for _, app := range apps {
			// The logs of two instances are one application.
			if catalogued || app.IDIsLabel || !slices.ContainsFunc(all, func(other application) bool { return other.isInstanceOf(app) }) {
				all = append(all, application{app, catalogued && !app.IDIsLabel})
			}
			for i := range app.Topologies {
				if d, err := app.Topologies[i].Description(); err != nil {
					failures = append(failures, fmt.Errorf("%s: application %s: %w", in.name, app.ID, err))
				} else {
					failures = append(failures, problemsOf(in.name, d.Problems)...)
				}
			}
		}
	}
	return all, errors.Join(failures...)
}

// readMap joins the applications in the files. It is nil if there is none.
func readMap(cmd *cobra.Command, files []string, change func(application)) (*system.Map, error) {
	apps, unusable := readApplications(cmd, files)
	if len(apps) == 0 {
		return nil, cmp.Or(unusable, errors.New("the workspace holds no application"))
	}
	catalogue := make([]*workspace.Application, len(apps))
	for i, app := range apps {
		if catalogue[i] = app.Application; change != nil {
			change(app)
		}
	}
	return system.New(catalogue), unusable
}

// readReports reports on every topology in the files. Settings from flags win over those in a workspace.
func readReports(cmd *cobra.Command, files []string, options analyzer.Options) ([]*report.Report, error) {
	all := []*report.Report{}
	var failures []error
	for _, in := range readInputs(cmd, files) {
		reports, err := in.reports(options)
		failures = append(failures, err)
		for _, r := range reports {
			r.File = in.name
			failures = append(failures, problemsOf(in.name, r.Problems)...)
		}
		all = append(all, reports...)
	}
	if len(all) == 0 {
		return nil, cmp.Or(errors.Join(failures...), errors.New("the files hold no topology"))
	}
	return all, errors.Join(failures...)
}

func (in input) reports(options analyzer.Options) (reports []*report.Report, err error) {
	if in.err != nil {
		return nil, in.err
	}
	if reports, err = report.Load(in.label, in.text, options); err != nil {
		return reports, fmt.Errorf("%s: %w", in.name, err)
	}
	return reports, nil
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
