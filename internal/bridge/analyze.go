package bridge

import (
	"cmp"
	"errors"
	"reflect"
	"slices"

	"topolens/describe"
	"topolens/report"
	"topolens/workspace"
)

type choice struct {
	Name     string `json:"name"`
	Line     int    `json:"line"`
	Nodes    int    `json:"nodes"`
	Complete bool   `json:"complete"`
}

// chosen is the report on the description that the request is about.
func (b *Bridge) chosen(req request, answer *response) (*report.Report, error) {
	t := b.texts["main"]
	if t.unusable != nil {
		return nil, t.unusable
	}
	if options := req.options(answer); t.reports == nil || !reflect.DeepEqual(t.options, options) {
		t.options, t.reports = options, report.New(t.descriptions, options)
	}
	answer.Choice = t.choose(req.Choice)
	return t.reports[answer.Choice], nil
}

// choose is the index of the description asked for, or else of the first whole one.
func (t *text) choose(choice *int) int {
	if choice != nil && *choice < len(t.descriptions) {
		return *choice
	}
	return max(0, slices.IndexFunc(t.descriptions, func(d *describe.Description) bool { return len(d.Problems) == 0 }))
}

func (b *Bridge) draw(req request, answer *response) error {
	r, err := b.chosen(req, answer)
	if err != nil {
		return err
	}
	answer.Report, answer.Assumptions = r, r.Analysis.Assumptions()
	for _, other := range b.texts["main"].reports {
		answer.Choices = append(answer.Choices, choice{other.Name, other.Line, other.Summary.Nodes, other.Complete})
	}
	req.View = cmp.Or(req.View, r.OpeningView())
	return req.show(r.Diagram(req.Look), answer)
}

// keep makes an application of the chosen description, with the settings and without the text around it.
func (b *Bridge) keep(req request, answer *response) error {
	r, err := b.chosen(req, answer)
	if err != nil {
		return err
	}
	t := b.texts["main"]
	d := t.descriptions[answer.Choice]
	options := workspace.OptionsFor(d, t.options)
	app := &workspace.Application{ID: options.ApplicationID, Settings: options.Settings, Topologies: []workspace.Topology{workspace.NewTopology(d)}}
	// Of a whole cluster's topics, only those that bear on this application are kept.
	app.Settings.Cluster = r.Analysis.UsedClusterTopics()
	answer.Loaded = []loaded{{Applications: []*workspace.Application{app}}}
	return nil
}

// inspect describes the part with a key, or else the one at a place in the text.
func (b *Bridge) inspect(req request, answer *response) error {
	r, err := b.chosen(req, answer)
	if err != nil {
		return err
	}
	if req.Key == "" {
		req.Key = r.Locate(req.Line, req.Before)
	}
	answer.Details = r.Analysis.Inspect(req.Key)
	return nil
}

func (b *Bridge) provision(req request, answer *response) error {
	r, err := b.chosen(req, answer)
	if err != nil {
		return err
	}
	if fault := cmp.Or(answer.IDError, answer.SettingsError); fault != "" {
		return errors.New(fault)
	}
	plan, err := report.Provision([]*report.Report{r}, req.Provision)
	if err == nil {
		answer.body, answer.Questions, err = plan.Write(req.Format)
	}
	return err
}
