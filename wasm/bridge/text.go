package bridge

import (
	"slices"
	"strings"

	"topolens/analyzer"
	"topolens/internal/input"
	"topolens/report"
	"topolens/workspace"
)

// Slots name the texts that the page can send: its two boxes, one that is only asked about, the two maps, and the recordings.
var Slots = []string{"main", "old", "probe", "saved", "published", "recorded"}

// text is what the page has sent in a slot. It is read when it is first needed.
type text struct {
	content string

	apps     []*workspace.Application
	unusable error

	fails *bool

	options analyzer.Options
	reports []*report.Report // with those options
}

func (t *text) read() ([]*workspace.Application, error) {
	if t.apps == nil && t.unusable == nil {
		t.apps, t.unusable = read(input.File{Text: t.content})
	}
	return t.apps, t.unusable
}

// chosen is one description of a text.
type chosen struct {
	app           *workspace.Application
	inText, inApp int
}

// choose finds the description asked for, or else the first whole one.
func (t *text) choose(choice *int) (chosen, error) {
	apps, err := t.read()
	if err != nil {
		return chosen{}, err
	}
	if len(apps) == 0 || !apps[0].Origin.IsText {
		return chosen{}, input.ErrNoText
	}
	var all []chosen
	for _, app := range apps {
		for i := range app.Topologies {
			all = append(all, chosen{app, len(all), i})
		}
	}
	if choice != nil && *choice >= 0 && *choice < len(all) {
		return all[*choice], nil
	}
	return all[max(0, slices.IndexFunc(all, func(c chosen) bool { return !c.app.Topologies[c.inApp].Incomplete }))], nil
}

// version is the one application that the text brings to a comparison.
func (t *text) version(applicationID string) (*workspace.Application, error) {
	apps, err := t.read()
	if err != nil {
		return nil, err
	}
	return input.One(apps, applicationID)
}

// hasFailure reports whether the text is a log that tells of one.
func (t *text) hasFailure() bool {
	if t.fails == nil {
		t.fails = new(input.MayTellOfFailure(t.content))
	}
	return *t.fails
}

// Sniffed says, without reading it, what the text "main" tells of a running application.
type Sniffed struct {
	Recorded       []input.Kind `json:"recorded"`
	HasDescription bool         `json:"hasDescription"`
}

func (b *Bridge) sniff(Request) (Sniffed, error) {
	text := b.texts["main"].content
	return Sniffed{append([]input.Kind{}, input.Recorded(text)...), strings.Contains(text, "Sub-topology")}, nil
}

// Kinds says what the texts "main" and "old" are, so that the page can choose where each goes.
type Kinds struct {
	Kinds []input.Kind `json:"kinds"`
	// HasTopology is false for a text that may be anything, such as a configuration with passwords.
	HasTopology []bool `json:"hasTopology"`
}

func (b *Bridge) kind(Request) (answer Kinds, _ error) {
	for _, t := range []*text{b.texts["main"], b.texts["old"]} {
		apps, _ := t.read()
		answer.Kinds = append(answer.Kinds, input.KindOf(t.content))
		answer.HasTopology = append(answer.HasTopology, slices.ContainsFunc(apps, func(app *workspace.Application) bool { return len(app.Topologies) > 0 }))
	}
	return answer, nil
}
