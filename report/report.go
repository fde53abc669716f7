// Package report has the few calls that both the page and the command line make. Package format writes their answers.
package report

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"topolens/analyzer"
	"topolens/describe"
	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/rules"
	"topolens/internal/input"
	"topolens/workspace"
)

// Report is everything there is to say about one description. It is the JSON that analyze prints.
type Report struct {
	// Name is the name of a named topology, or else the application id or the file name. It is numbered if the text has several.
	Name          string `json:"name"`
	File          string `json:"file,omitempty"`
	Line          int    `json:"line"`
	ApplicationID string `json:"applicationId"`

	// Complete is false if there are Problems. The figures then cover only what could be read.
	Complete bool               `json:"complete"`
	Problems []describe.Problem `json:"problems"`
	Repeats  []int              `json:"repeats"` // lines where the same description starts again

	Summary        analyzer.Summary   `json:"summary"`
	Meaning        string             `json:"meaning"`
	InternalTopics []InternalTopic    `json:"internalTopics"`
	Sizing         Sizing             `json:"sizing"`
	Findings       []finding.Finding  `json:"findings"`
	Ignored        []finding.Finding  `json:"ignored"`
	Unknowns       []analyzer.Unknown `json:"unknowns"`
	// Snapshot is nil for a plain description.
	Snapshot *analyzer.Recorded `json:"snapshot,omitempty"`

	Analysis    *analyzer.Analysis     `json:"-"`
	Application *workspace.Application `json:"-"`
	isFilled    bool
}

// Read reports on each topology in a text of any kind. The options win over what the text says.
func Read(text string, options analyzer.Options) ([]*Report, error) {
	apps, err := input.Read(input.File{Text: text})
	if err != nil {
		return nil, err
	}
	return On(apps, options)
}

// On reports on each topology of the applications in one file. The error names those that cannot be read.
func On(apps []*workspace.Application, options analyzer.Options) ([]*Report, error) {
	reports, unreadable := Headlines(apps, options)
	for _, r := range reports {
		r.Fill()
	}
	return reports, unreadable
}

// Headlines is like On, but faster: each report has only the fields up to Meaning, until Fill is called.
func Headlines(apps []*workspace.Application, options analyzer.Options) (reports []*Report, unreadable error) {
	for _, app := range apps {
		all, err := app.Analyze(options)
		if err != nil {
			unreadable = errors.Join(unreadable, fmt.Errorf("application %s: %w", app.ID, err))
		}
		for _, a := range all {
			r := newReport(app, a)
			if r.Name == "" && app.Origin.IsText && len(apps)+len(all) > 2 {
				r.Name = nameOf(app, a.Analysis) + " " + strconv.Itoa(len(reports)+1)
			}
			r.Name = cmp.Or(r.Name, nameOf(app, a.Analysis))
			reports = append(reports, r)
		}
	}
	return reports, unreadable
}

func nameOf(app *workspace.Application, a *analyzer.Analysis) string {
	switch {
	case a.IDIsKnown():
		return a.ApplicationID
	case app.Origin.IsText:
		return cmp.Or(app.Origin.Label, "Topology")
	}
	return app.ID
}

func newReport(app *workspace.Application, analyzed workspace.Analyzed) *Report {
	a, d := analyzed.Analysis, analyzed.Description
	r := &Report{
		Name:          d.Topology.Name,
		File:          app.Origin.File,
		Line:          d.Topology.Line,
		ApplicationID: a.ApplicationID,
		Complete:      !a.Incomplete,
		Problems:      append([]describe.Problem{}, d.Problems...),
		Repeats:       append([]int{}, d.Repeats...),
		Summary:       a.Summary,
		Meaning:       a.Meaning(),
		Analysis:      a,
		Application:   app,
	}
	if !r.Complete {
		r.Meaning = "The description is incomplete. These figures cover only the part that Topolens could read."
	}
	return r
}

// Fill adds what Headlines leaves out.
func (r *Report) Fill() {
	if r.isFilled {
		return
	}
	r.isFilled = true
	r.InternalTopics = internalTopicsOf(r.Analysis)
	r.Sizing = sizingOf(r.Analysis)
	r.Unknowns = r.Analysis.Unknowns()
	r.Snapshot = r.Analysis.Recorded()
	r.Findings, r.Ignored = rules.CheckWithIgnored(r.Analysis)
}

// Analyses lists the analysis of each report.
func Analyses(reports []*Report) []*analyzer.Analysis {
	analyses := make([]*analyzer.Analysis, len(reports))
	for i, r := range reports {
		analyses[i] = r.Analysis
	}
	return analyses
}
