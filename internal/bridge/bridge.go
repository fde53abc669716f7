// Package bridge answers the page's requests. It is apart from package wasm so that it can be tested natively.
package bridge

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"topolens/analyzer"
	"topolens/describe"
	"topolens/internal/synthetic"
	"topolens/provision"
	"topolens/render"
	"topolens/render/geometry"
	"topolens/report"
	"topolens/system"
	"topolens/topology"
	"topolens/workspace"
)

// Slots name the texts that the page can send.
var Slots = []string{"main", "old", "workspace", "probe"}

// request mirrors Request in web/engine/types.js.
type request struct {
	Op            string            `json:"op"`
	ApplicationID string            `json:"applicationId"`
	Settings      analyzer.Settings `json:"settings"`
	Cluster       string            `json:"cluster"` // the output of kafka-topics.sh --describe
	Provision     provision.Options `json:"provision"`

	Choice *int         `json:"choice"` // which description; nil for the first whole one
	Key    topology.Key `json:"key"`
	Line   int          `json:"line"`
	Before string       `json:"before"`
	Both   bool         `json:"both"` // share both versions

	Slot        string `json:"slot"` // whose text to recognise
	ProbeChoice *int   `json:"probeChoice"`

	report.Look               // an empty view is the one that opens best
	Files       []report.File `json:"files"`
	Width       float64       `json:"width"`
	Height      float64       `json:"height"`
	Format      string        `json:"format"` // of an export; empty for the page's own picture
	Theme       string        `json:"theme"`
}

// response mirrors Answer in web/engine/types.js.
type response struct {
	Error string `json:"error,omitempty"`
	// IDChoices are the application ids that would each settle the Error.
	IDChoices []string `json:"idChoices,omitempty"`
	// SettingsError says which settings were ignored, and why.
	SettingsError string `json:"settingsError,omitempty"`
	// IDError says why Kafka would refuse the application id.
	IDError  string             `json:"idError,omitempty"`
	Used     *used              `json:"used,omitempty"`
	Picture  *picture           `json:"picture,omitempty"`
	Likeness workspace.Likeness `json:"likeness,omitempty"`

	Rules          []*analyzer.Rule             `json:"rules,omitempty"`
	SettingChoices map[string][]analyzer.Choice `json:"settingChoices,omitempty"`

	Choices     []choice              `json:"choices,omitempty"`
	Choice      int                   `json:"choice"`
	Report      *report.Report        `json:"report,omitempty"`
	Assumptions []analyzer.Assumption `json:"assumptions,omitzero"`
	Details     *analyzer.Details     `json:"details,omitempty"`
	Questions   []*provision.Question `json:"questions,omitzero"`

	Diff   *report.Diff `json:"diff,omitempty"`
	Shared *shared      `json:"shared,omitempty"`

	Loaded  []loaded           `json:"loaded,omitempty"`
	Table   *report.TopicTable `json:"table,omitempty"`
	Focus   topology.Key       `json:"focus,omitempty"`
	Crowded bool               `json:"crowded,omitempty"` // too many to draw without a focus
	Files   []report.File      `json:"files,omitempty"`
	Warning string             `json:"warning,omitempty"`

	// body is a picture or an export. It travels apart from the JSON, which spares escaping it.
	body string
}

// used is what an answer rests on, whether the user or the text stated it. Each is blank while unknown.
type used struct {
	ApplicationID string `json:"applicationId"`
	Protocol      string `json:"protocol"`
}

type picture struct {
	View    report.View          `json:"view"`
	Legend  []render.LegendEntry `json:"legend"`
	Note    string               `json:"note"`
	Outline [2]string            `json:"outline"`
	Width   float64              `json:"width"`
	Height  float64              `json:"height"`
	Parts   int                  `json:"parts"`
	Start   [4]float64           `json:"start"` // x, y, width, height
}

// Bridge keeps the last texts, so that a click or a new setting does not read a large log again.
type Bridge struct {
	texts map[string]*text
}

type text struct {
	descriptions []*describe.Description
	unusable     error

	options analyzer.Options
	reports []*report.Report // with those options

	content string // as the page sent it
	system  *system.Map
}

var ops = map[string]func(*Bridge, request, *response) error{
	"start":       (*Bridge).start,
	"draw":        (*Bridge).draw,
	"inspect":     (*Bridge).inspect,
	"provision":   (*Bridge).provision,
	"compare":     (*Bridge).compare,
	"practise":    (*Bridge).practise,
	"share":       (*Bridge).share,
	"kind":        (*Bridge).kind,
	"load":        (*Bridge).load,
	"map":         (*Bridge).drawMap,
	"inspect-map": (*Bridge).inspectMap,
	"export-map":  (*Bridge).exportMap,
	"recognise":   (*Bridge).recognise,
	"keep":        (*Bridge).keep,
}

// Call answers one request. It is given only the texts that have changed since the last call.
func (b *Bridge) Call(requestJSON string, texts map[string]string) (responseJSON, body string) {
	var answer response
	if err := b.answer(requestJSON, texts, &answer); err != nil {
		answer = response{Error: err.Error()}
		answer.IDChoices, _ = errors.AsType[report.SeveralApplications](err)
	}
	encoded, _ := json.Marshal(answer) // plain data always encodes
	return string(encoded), answer.body
}

func (b *Bridge) answer(requestJSON string, texts map[string]string, answer *response) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("this is a fault in Topolens, not in your text: %v", cause)
		}
	}()
	for slot, content := range texts {
		if b.texts == nil {
			b.texts = map[string]*text{}
		}
		t := &text{content: content}
		b.texts[slot] = t
		if slot != "workspace" && slot != "probe" {
			t.descriptions, t.unusable = describe.Read(content)
			if t.unusable != nil && workspace.KindOf(content) != workspace.DescriptionFile {
				t.unusable = errors.New("this is a file for the map, and no description; open Map and paste it there")
			}
		}
	}
	var req request
	if err := json.Unmarshal([]byte(requestJSON), &req); err != nil {
		return err
	}
	if err := ops[req.Op](b, req, answer); err != nil {
		return err
	}
	req.remark(answer)
	return nil
}

// remark adds what shows only once the settings have met the topologies.
func (req request) remark(answer *response) {
	var analyses []*analyzer.Analysis
	switch {
	case answer.Report != nil:
		analyses = []*analyzer.Analysis{answer.Report.Analysis}
	case answer.Diff != nil:
		analyses = answer.Diff.Analyses()
	}
	if len(analyses) == 0 {
		return
	}
	newest := analyses[len(analyses)-1]
	answer.Used = &used{strings.TrimPrefix(newest.ApplicationID, analyzer.UnknownApplicationID), newest.Protocol()}
	if err := analyzer.CheckApplicationIDs(analyses); err != nil && answer.IDError == "" {
		answer.IDError = err.Error()
	}
	if answer.SettingsError == "" && strings.TrimSpace(req.Cluster) != "" {
		if err := analyzer.CheckListing(analyses); err != nil {
			answer.SettingsError = err.Error()
		}
	}
}

func (*Bridge) start(_ request, answer *response) error {
	answer.Rules, answer.SettingChoices, answer.body = analyzer.Rules, analyzer.Choices(), render.PageStylesheet()
	return nil
}

// practise runs a whole draw on a text of its own. See web/engine/worker.js.
func (*Bridge) practise(req request, _ *response) error {
	t := &text{}
	t.descriptions, t.unusable = describe.Read(synthetic.Describe(8, uint64(*req.Choice)))
	var answer response
	if err := (&Bridge{map[string]*text{"main": t}}).draw(request{Look: report.Look{View: report.Detail}}, &answer); err != nil {
		return err
	}
	_, err := json.Marshal(answer)
	return err
}

// options are what the user has stated. Those that make no sense are ignored, and named in the answer.
func (req request) options(answer *response) analyzer.Options {
	options := analyzer.Options{ApplicationID: req.ApplicationID, Settings: req.Settings}
	if err := analyzer.CheckApplicationID(options.ApplicationID); err != nil {
		options.ApplicationID, answer.IDError = "", err.Error()
	}
	var unreadable error
	if strings.TrimSpace(req.Cluster) != "" {
		options.Cluster, unreadable = describe.ReadTopics(req.Cluster)
	}
	if err := errors.Join(unreadable, options.Check()); err != nil {
		answer.SettingsError = err.Error()
	}
	return options
}

// show writes the diagram for the page, or in the format of an export.
func (req request) show(diagram *render.Diagram, answer *response) (err error) {
	const least = 200 // a hidden window measures 0
	window := geometry.Size{W: max(req.Width, least), H: max(req.Height, least)}
	if req.Format != "" {
		answer.body, err = report.Export(diagram, req.Format, window, report.Theme(req.Theme))
		return err
	}
	scene := diagram.Place(window)
	start := scene.Start()
	answer.Picture = &picture{req.View, scene.Legend(), diagram.Note, scene.Outline(), scene.W, scene.H, len(scene.Parts), [4]float64{start.X, start.Y, start.W, start.H}}
	answer.body = scene.InlineSVG()
	return nil
}
