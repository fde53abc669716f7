package bridge

import (
	"cmp"
	"slices"

	"topolens/report"
	"topolens/system"
	"topolens/workspace"
)

// loaded is what came of one file.
type loaded struct {
	Kind         workspace.Kind           `json:"kind,omitempty"` // only when asked for
	Applications []*workspace.Application `json:"applications"`
	Error        string                   `json:"error,omitempty"`
}

// kind says what sort of file a text is, so that the page can choose its mode.
func (b *Bridge) kind(_ request, answer *response) error {
	answer.Loaded = []loaded{{Kind: workspace.KindOf(b.texts["probe"].content)}}
	return nil
}

// load reads a file for the catalogue. The text comes in the request, and is not kept: it may hold passwords.
func (*Bridge) load(req request, answer *response) error {
	for _, file := range req.Files {
		apps, err := workspace.Load(workspace.LabelFromPath(cmp.Or(file.Name, "application")), file.Text)
		result := loaded{Applications: append([]*workspace.Application{}, apps...)}
		if err != nil {
			result.Error = err.Error()
		}
		answer.Loaded = append(answer.Loaded, result)
	}
	return nil
}

func (b *Bridge) system() (*system.Map, error) {
	t := b.texts["workspace"]
	if t.system == nil && t.unusable == nil {
		var w *workspace.Workspace
		if w, t.unusable = workspace.Parse(t.content); t.unusable == nil {
			t.system = system.New(w.Applications)
		}
	}
	return t.system, t.unusable
}

// mostAtOnce is the most applications and topics that are drawn without a focus, in each view.
var mostAtOnce = map[report.View]int{report.Topics: 90, report.Overview: 60, report.Detail: 40}

func (b *Bridge) drawMap(req request, answer *response) error {
	m, err := b.system()
	if err != nil {
		return err
	}
	req.View = cmp.Or(req.View, report.Topics)
	answer.Table = report.NewTopicTable(m, req.Filter, "")
	if req.Format == "csv" {
		answer.body, err = answer.Table.CSV()
		return err
	}
	if owner := m.Owner(req.Focus); owner != nil {
		req.Focus = owner.Key()
	} else if _, topic := m.Find(req.Focus); topic == nil {
		req.Focus = ""
	}
	apps := m.Filtered(req.Filter)
	size := len(apps) + len(slices.DeleteFunc(slices.Clone(answer.Table.Topics), func(row report.TopicRow) bool { return row.Owner != "" }))
	grouped := req.GroupBy != "" && req.View == report.Topics
	if answer.Crowded = size > mostAtOnce[req.View] && len(apps) > 1 && !grouped; answer.Crowded && req.Focus == "" {
		req.Focus = apps[0].Key()
	}
	answer.Focus = req.Focus
	return req.show(report.MapDiagram(m, req.Look), answer)
}

func (b *Bridge) inspectMap(req request, answer *response) error {
	m, err := b.system()
	if err != nil {
		return err
	}
	answer.Details = m.Inspect(req.Key)
	if owner := m.Owner(req.Key); owner != nil {
		answer.Focus = owner.Key()
	}
	return nil
}

func (b *Bridge) exportMap(req request, answer *response) error {
	m, err := b.system()
	if err == nil {
		answer.Files, answer.Warning, err = report.ExportMap(m, req.Format)
	}
	return err
}
