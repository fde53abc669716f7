package bridge

import (
	"topolens/analyzer"
	"topolens/finding"
	"topolens/render"
	"topolens/testkit/synthetic"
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
	New().Call(`{"op":"draw","view":"detail"}`, map[string]string{"main": synthetic.Describe(8, uint64(*req.Choice))})
	return struct{}{}, nil
}
