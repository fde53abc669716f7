package bridge

import (
	"runtime"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/picture/view"
	"topolens/internal/testkit/synthetic"
	"topolens/render"
)

// Started is what the core says once. The body is the stylesheet of its pictures.
type Started struct {
	Rules          []*finding.Rule              `json:"rules"`
	SettingChoices map[string][]analyzer.Choice `json:"settingChoices"`
}

func (b *Bridge) start(Request) (Started, error) {
	b.body = render.PageStylesheet()
	return Started{finding.Rules(finding.OneTopology), analyzer.Choices()}, nil
}

// practise runs a whole draw on a text of its own. See web/engine/worker.js.
func (b *Bridge) practise(req Request) (struct{}, error) {
	level := []view.View{view.Detail, view.Flow}[*req.Choice%2]
	New().Call(`{"op":"draw","width":1000,"height":560,"view":"`+string(level)+`"}`, map[string]string{"main": synthetic.Describe(10, uint64(*req.Choice))})
	return struct{}{}, nil
}

func (*Bridge) tidy(Request) (struct{}, error) {
	runtime.GC()
	return struct{}{}, nil
}
