// Package report is the way into the core for both the page and the command line: text in, reports and pictures out.
package report

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"topolens/analyzer"
	"topolens/describe"
	"topolens/topology"
	"topolens/workspace"
)

// Report is everything there is to say about one description. It is the JSON that analyze prints.
type Report struct {
	// Name is a named topology's own, or else the application id or a label, numbered if the text holds several.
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
	Findings       []analyzer.Finding `json:"findings"`
	Unknowns       []analyzer.Unknown `json:"unknowns"`

	Analysis *analyzer.Analysis `json:"-"`

	embedded bool // in a workspace or graph data, so that its lines are not the file's
}

// Read reports on each distinct description in text.
func Read(text string, options analyzer.Options) ([]*Report, error) {
	descriptions, err := describe.Read(text)
	if err != nil {
		return nil, err
	}
	return New(descriptions, options), nil
}

// Load reports on each topology in a file of any kind. The options win over what the file says.
// The label, such as the file's name, is what a report is called if there is no application id.
func Load(label, text string, options analyzer.Options) (reports []*Report, err error) {
	if workspace.KindOf(text) == workspace.DescriptionFile {
		descriptions, err := describe.Read(text)
		return labelled(label, descriptions, options), err
	}
	apps, err := workspace.Load(label, text)
	for _, app := range apps {
		own := analyzer.Options{ApplicationID: cmp.Or(options.ApplicationID, app.Options().ApplicationID), Settings: options.Over(app.Settings)}
		for i := range app.Topologies {
			d, unreadable := app.Topologies[i].Description()
			if err = errors.Join(err, unreadable); unreadable == nil {
				reports = append(reports, labelled(app.ID, []*describe.Description{d}, own)...)
				reports[len(reports)-1].embedded = true
			}
		}
	}
	return reports, err
}

// New reports on the descriptions of one text. The options win over what the text states.
func New(descriptions []*describe.Description, options analyzer.Options) []*Report {
	return labelled("", descriptions, options)
}

func labelled(label string, descriptions []*describe.Description, options analyzer.Options) []*Report {
	reports := make([]*Report, len(descriptions))
	for i, d := range descriptions {
		options.Incomplete = len(d.Problems) > 0
		a := analyzer.Analyze(d.Topology, workspace.OptionsFor(d, options))
		r := &Report{
			Name: d.Topology.Name, Line: d.Topology.Line, ApplicationID: a.ApplicationID,
			Complete: len(d.Problems) == 0,
			Problems: append([]describe.Problem{}, d.Problems...),
			Repeats:  append([]int{}, d.Repeats...),
			Summary:  a.Summary, Meaning: a.Meaning(), InternalTopics: internalTopicsOf(a), Findings: a.Findings, Unknowns: a.Unknowns(),
			Sizing: sizingOf(a), Analysis: a,
		}
		if r.Name == "" {
			if r.Name = a.ApplicationID; r.Name == analyzer.UnknownApplicationID {
				r.Name = cmp.Or(label, "Topology")
			}
			if len(descriptions) > 1 {
				r.Name += " " + strconv.Itoa(i+1)
			}
		}
		if !r.Complete {
			r.Meaning = "In the part that could be read: " + strings.ToLower(r.Meaning[:1]) + r.Meaning[1:]
		}
		reports[i] = r
	}
	return reports
}

// Analyses lists those of the reports.
func Analyses(reports []*Report) []*analyzer.Analysis {
	analyses := make([]*analyzer.Analysis, len(reports))
	for i, r := range reports {
		analyses[i] = r.Analysis
	}
	return analyses
}

// Locate returns the part that a place in the text belongs to, or "" if none.
// before is the text of the line up to that place, which tells the parts apart when many share a line.
func (r *Report) Locate(line int, before string) topology.Key {
	const arrowLines = 2 // follow a declaration
	var found topology.Key
	foundLine, foundAt := line-arrowLines, -2
	consider := func(key topology.Key, declared int, anchor string) {
		if declared > line || declared < foundLine {
			return
		}
		at := -1
		if declared == line {
			at = strings.LastIndex(before, anchor)
		}
		if declared > foundLine || at > foundAt {
			found, foundLine, foundAt = key, declared, at
		}
	}
	for _, sub := range r.Analysis.Topology.SubTopologies {
		consider(sub.Key(), sub.Line, analyzer.BlockAnchor(sub))
		for _, node := range sub.Nodes {
			consider(node.Key(), node.Line, analyzer.Anchor(node))
		}
	}
	return found
}
