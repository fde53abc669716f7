package bridge

import (
	"strings"
	"testing"

	"topolens/internal/picture/view"
	"topolens/internal/testkit/synthetic"
)

func TestAGlanceIsAPartOfTheWholeAnswerAndSaysSo(t *testing.T) {
	req := Request{Op: "draw", Look: view.Look{View: view.Detail}, Width: 1000, Height: 560, Glance: &Glance{Whole: 0.45, Scale: 0.8}}
	b := withText(t, synthetic.OfSize(1000, 1))
	glance, near := ask[Drawn](b, req), b.body
	req.Glance = nil
	whole, all := ask[Drawn](b, req), b.body
	if !glance.IsGlance || whole.IsGlance || glance.Report.Summary != whole.Report.Summary || len(whole.Report.Findings) == 0 {
		t.Errorf("the glance has %+v, and the whole %+v", glance.Report, whole.Report.Summary)
	}
	if nodes := strings.Count(near, "data-node"); nodes == 0 || nodes > 300 || strings.Count(all, "data-node") != whole.Report.Summary.Nodes {
		t.Errorf("the glance has %d nodes, and the whole %d", nodes, strings.Count(all, "data-node"))
	}
	for tile := range strings.SplitSeq(near, "</svg>") {
		if !strings.Contains(all, tile) {
			t.Errorf("the whole lacks %.80s", tile)
		}
	}
}
