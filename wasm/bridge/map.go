//go:build !first

package bridge

import (
	"cmp"

	"topolens/internal/format"
	"topolens/internal/picture/view"
	"topolens/report"
	"topolens/system"
	"topolens/topology"
)

func (b *Bridge) joined() (*system.Map, error) {
	c, err := b.opened()
	if err == nil && b.maps.system == nil {
		b.maps.system = system.New(c.Applications)
	}
	return b.maps.system, err
}

// Mapped is the answer about many applications.
type Mapped struct {
	Table   *report.TopicTable `json:"table"`
	Picture Picture            `json:"picture"`
	// Focus is the application or the topic whose neighbourhood is drawn, and blank for all.
	Focus     topology.Key `json:"focus"`
	FocusName string       `json:"focusName"`
	Crowded   bool         `json:"crowded"` // too many to draw without a focus
}

func (b *Bridge) drawMap(req Request) (answer Mapped, err error) {
	m, err := b.joined()
	if err != nil {
		return answer, err
	}
	answer.Table = report.NewTopicTable(m, req.Filter, "")
	if req.Format == "csv" {
		b.body, err = format.TopicsCSV(answer.Table)
		return Mapped{}, err
	}
	req.View = cmp.Or(req.View, view.Topics)
	req.Look, answer.Crowded = req.ForWindow(m)
	if app, topic := m.Find(req.Focus); app != nil {
		answer.Focus, answer.FocusName = req.Focus, app.Title()
	} else if topic != nil {
		answer.Focus, answer.FocusName = req.Focus, topic.Title()
	}
	answer.Picture, err = b.show(req, view.OfMap(m, req.Look))
	return answer, err
}

func (b *Bridge) inspectMap(req Request) (answer Inspected, err error) {
	m, err := b.joined()
	if err != nil {
		return answer, err
	}
	if owner, _ := m.Find(req.Key); owner != nil {
		answer.Owner = owner.Key()
	}
	answer.Details = m.Inspect(req.Key)
	return answer, nil
}

// Exported is the map as files.
type Exported struct {
	Files   []report.File `json:"files"`
	Warning string        `json:"warning"`
}

func (b *Bridge) exportMap(req Request) (answer Exported, err error) {
	m, err := b.joined()
	if err == nil {
		answer.Files, answer.Warning, err = format.Map(m, req.Format)
	}
	return answer, err
}
