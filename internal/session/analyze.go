package session

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"topolens/analyzer"
	"topolens/internal/picture/view"
	"topolens/report"
	"topolens/topology"
	"topolens/workspace"
)

// Analyzed is the answer about one description.
type Analyzed struct {
	Drawing
	Report      *report.Report        `json:"report"`
	Assumptions []analyzer.Assumption `json:"assumptions"`
	// Found are the descriptions in the same text, and Choice is the place of this one among them.
	Found   []Found `json:"found"`
	Choice  int     `json:"choice"`
	Remarks Remarks `json:"remarks"`
	// HasFailure says that the text is a log that may have one.
	HasFailure bool `json:"hasFailure"`
	// IsPreview says that the report ends at its meaning, and that the picture may lack what is out of sight.
	IsPreview bool `json:"isPreview"`
}

// Found is one of the descriptions in a text.
type Found struct {
	Name     string `json:"name"`
	Line     int    `json:"line"`
	Nodes    int    `json:"nodes"`
	Complete bool   `json:"complete"`
}

// mostAtOnce is the most nodes of which a preview would not be quicker than the whole answer.
const mostAtOnce = 100

// reports has one for each topology of the application on show. at is that of the description on show.
func (s *Session) reports() (reports []*report.Report, at int, err error) {
	reports, err = s.known.reports.get(func() ([]*report.Report, error) {
		resolved, err := s.resolved()
		if err != nil {
			return nil, err
		}
		return report.Headlines([]*workspace.Application{resolved.Application}, resolved.Options)
	})
	if err != nil {
		return nil, 0, err
	}
	d := s.shown()
	read, _ := d.app.Topologies[d.inApp].Description() // read already
	isShown := func(r *report.Report) bool { return r.Analysis.Topology == read.Topology }
	return reports, max(0, slices.IndexFunc(reports, isShown)), nil
}

// Analyze says what the description on show costs, and draws it.
func (s *Session) Analyze(frame Frame) (answer Analyzed, err error) {
	reports, at, err := s.reports()
	if err != nil {
		return answer, err
	}
	r := reports[at]
	d := s.shown()
	answer = Analyzed{Report: r, Found: s.foundIn(d.file), Choice: d.inFile, Remarks: s.remarks(r.Analysis)}
	answer.IsPreview = frame.Preview != nil && r.Summary.Nodes > mostAtOnce
	if !answer.IsPreview {
		frame.Preview = nil
		r.Fill()
		answer.Report = s.withSavings(r)
		answer.Assumptions = r.Analysis.Assumptions()
		answer.HasFailure = s.content(d.file).mayTellOfFailure()
	}
	if frame.View == "" {
		frame.View = view.Opening(r.Analysis, frame.window())
	}
	answer.Drawing, err = frame.draw(view.Of(r.Analysis, r.Name, frame.Look))
	return answer, err
}

// foundIn names each description as the text does, as an id that the user has typed is that of only one.
func (s *Session) foundIn(f *File) (all []Found) {
	descriptions, _ := s.descriptionsIn(f) // one of them is on show
	for _, d := range descriptions {
		read, _ := d.app.Topologies[d.inApp].Description() // read already
		name := cmp.Or(d.app.Options().ApplicationID, "Topology") + " " + strconv.Itoa(d.inFile+1)
		found := Found{Name: cmp.Or(read.Topology.Name, name), Line: read.Topology.Line, Complete: len(read.Problems) == 0}
		for range read.Topology.Nodes() {
			found.Nodes++
		}
		all = append(all, found)
	}
	return all
}

// Place is a part by its key, or else a place in the main text.
type Place struct {
	Key  topology.Key `json:"key"`
	Line int          `json:"line"`
	// Before is the text that stands before the place on that line.
	Before string `json:"before"`
}

func (p Place) in(a *analyzer.Analysis) topology.Key {
	if p.Key != "" {
		return p.Key
	}
	return a.Locate(p.Line, p.Before)
}

// Part describes one, if there is one.
type Part struct {
	Details *analyzer.Details `json:"details,omitempty"`
	// Owner is the application of a map that it belongs to.
	Owner topology.Key `json:"owner,omitempty"`
	// IsOld says that only the old version of a comparison has it, so that its line is in that text.
	IsOld bool `json:"isOld,omitempty"`
}

// AnalyzePart describes a part of the description on show.
func (s *Session) AnalyzePart(place Place) (Part, error) {
	reports, at, err := s.reports()
	if err != nil {
		return Part{}, err
	}
	a := reports[at].Analysis
	return Part{Details: a.Inspect(place.in(a))}, nil
}

// Remarks say which of the user's settings were ignored, and why.
type Remarks struct {
	SettingsError string `json:"settingsError,omitempty"`
	// IDError says why Kafka would refuse the application id.
	IDError string `json:"idError,omitempty"`
}

// remarks takes the analyses, as some faults show only once the settings have met the topologies.
func (s *Session) remarks(analyses ...*analyzer.Analysis) (remarks Remarks) {
	form := s.settings().Form
	if err := cmp.Or(analyzer.CheckApplicationID(strings.TrimSpace(form[idField])), analyzer.CheckApplicationIDs(analyses)); err != nil {
		remarks.IDError = err.Error()
	}
	stated, unreadListing := s.stated()
	err := errors.Join(unreadListing, stated.Check())
	if err == nil && len(analyses) > 0 && strings.TrimSpace(form[listingField]) != "" {
		err = analyzer.CheckListing(analyses)
	}
	if err != nil {
		remarks.SettingsError = err.Error()
	}
	return remarks
}
