package bridge

import (
	"cmp"
	"reflect"
	"strconv"

	"topolens/analyzer"
	"topolens/internal/picture/view"
	"topolens/report"
	"topolens/topology"
)

// Drawn is the answer about one description.
type Drawn struct {
	Report      *report.Report        `json:"report"`
	Assumptions []analyzer.Assumption `json:"assumptions"`
	Found       []Found               `json:"found"`
	Choice      int                   `json:"choice"` // among those
	Picture     Picture               `json:"picture"`
	Remarks     Remarks               `json:"remarks"`
	// HasFailure says that the text is a log with one.
	HasFailure bool `json:"hasFailure"`
	// IsGlance says that the report ends at its meaning, and that the picture may lack what is out of sight.
	IsGlance bool `json:"isGlance"`
}

// mostAtOnce is the most nodes of which a glance would not be quicker than the whole answer.
const mostAtOnce = 100

// Found is one of the descriptions in a text.
type Found struct {
	Name     string `json:"name"`
	Line     int    `json:"line"`
	Nodes    int    `json:"nodes"`
	Complete bool   `json:"complete"`
}

// reports are on each description in the main text. The request is about the one at that place.
func (b *Bridge) reports(req Request) (all []*report.Report, at int, remarks Remarks, err error) {
	t := b.texts["main"]
	c, err := t.choose(req.Choice)
	if err != nil {
		return nil, 0, remarks, err
	}
	options, remarks := req.options()
	options = b.withRecorded(options, c.app)
	if t.reports == nil || !reflect.DeepEqual(t.options, options) {
		t.options = options
		t.reports, err = report.Headlines(t.apps, options)
	}
	return t.reports, c.inText, remarks, err
}

func (b *Bridge) draw(req Request) (answer Drawn, err error) {
	reports, at, remarks, err := b.reports(req)
	if err != nil {
		return answer, err
	}
	r := reports[at]
	answer = Drawn{Report: r, Choice: at, Remarks: remarks.on(req, r.Analysis)}
	if answer.IsGlance = req.Glance != nil && r.Summary.Nodes > mostAtOnce; !answer.IsGlance {
		r.Fill()
		req.Glance, answer.Assumptions, answer.HasFailure = nil, r.Analysis.Assumptions(), b.texts["main"].hasFailure()
		answer.Report = b.withSavings(req, r)
	}
	answer.Found = b.texts["main"].found(reports)
	if req.View == "" {
		req.View = view.Opening(r.Analysis, req.window())
	}
	answer.Picture, err = b.show(req, view.Of(r.Analysis, r.Name, req.Look))
	return answer, err
}

// found names each description as the text does, as an id that the user has typed is that of only one.
func (t *text) found(reports []*report.Report) (all []Found) {
	for _, app := range t.apps {
		id := app.ID
		if app.IDIsLabel {
			id = "Topology"
		}
		for range app.Topologies {
			r := reports[len(all)]
			name := cmp.Or(r.Analysis.Topology.Name, id+" "+strconv.Itoa(len(all)+1))
			all = append(all, Found{name, r.Line, r.Summary.Nodes, r.Complete})
		}
	}
	return all
}

// Inspected describes a part, if there is one.
type Inspected struct {
	Details *analyzer.Details `json:"details,omitempty"`
	// Owner is the application of a map that the part is of.
	Owner topology.Key `json:"owner,omitempty"`
	// IsOld says that only the old version of a comparison has the part, so that its line is in that text.
	IsOld bool `json:"isOld,omitempty"`
}

// inspect describes the part with a key, or else the one at a place in the text.
func (b *Bridge) inspect(req Request) (Inspected, error) {
	reports, at, _, err := b.reports(req)
	if err != nil {
		return Inspected{}, err
	}
	a := reports[at].Analysis
	if req.Key == "" {
		req.Key = a.Locate(req.Line, req.Before)
	}
	return Inspected{Details: a.Inspect(req.Key)}, nil
}
