package bridge

import (
	"runtime"
	"strconv"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/session"
	"topolens/internal/testkit/synthetic"
	"topolens/render"
)

// Started is the core's answer at start-up. The body is the stylesheet for the pictures.
type Started struct {
	session.Body
	Rules          []*finding.Rule              `json:"rules"`
	SettingChoices map[string][]analyzer.Choice `json:"settingChoices"`
}

func start(*session.Session, struct{}) (Started, error) {
	return Started{session.Body{Text: render.PageStylesheet()}, finding.Rules(finding.OneTopology), analyzer.Choices()}, nil
}

// warmUp analyzes and draws a synthetic description. See web/engine/worker.js.
func warmUp(_ *session.Session, round int) (struct{}, error) {
	b := New()
	key := strconv.Itoa(round)
	b.Put(key, synthetic.Describe(10, uint64(round)))
	_, encoded := b.Call(`{"op":"edit","request":{"key":"` + key + `"}}`)
	b.Put(SessionKey, encoded)
	b.Call(`{"op":"analyze","request":{"width":1000,"height":560,"view":"` + []string{"detail", "flow"}[round%2] + `"}}`)
	return struct{}{}, nil
}

func tidy(*session.Session, struct{}) (struct{}, error) {
	runtime.GC()
	return struct{}{}, nil
}
