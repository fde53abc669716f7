package bridge

import (
	"strings"
	"testing"

	"topolens/internal/input"
	"topolens/internal/testkit/fixture"
	"topolens/report"
	"topolens/workspace"
)

// change makes an edit and keeps its result, as the page does.
func change(p *page, req Request) Edited {
	p.Helper()
	edited := ask[Edited](p, req)
	p.sent["saved"] = p.body
	return edited
}

func arrivalsOf(p *page, name, text string) []Arrival {
	p.Helper()
	return ask[Loaded](p, Request{Op: "load", Files: []report.File{{Name: name, Text: text}}}).Arrivals
}

func TestAnIncompleteDescriptionIsToldAtOnce(t *testing.T) {
	p, claims := open(t, map[string]string{}), fixture.Text(t, "testdata/large/claims.txt")
	for _, step := range []struct{ text, message string }{
		{claims[:55000], "Added claims. The description of claims is incomplete."},
		{claims, "Updated claims."},
		{claims[:55000], "Updated claims. The description of claims is incomplete."},
	} {
		got, isCut := change(p, Request{Op: "add", Arrivals: arrivalsOf(p, "claims.txt", step.text)}), step.text != claims
		if got.Message != step.message || got.List.Applications[0].IsIncomplete != isCut || len(got.Versions) > 0 && got.Versions[0].IsIncomplete != isCut {
			t.Errorf("%s %+v", got.Message, got.Versions)
		}
	}
}

func TestTheDialogRefusesAnIDThatItsSiteHas(t *testing.T) {
	twin := &workspace.Application{ID: "shop", Site: "eu", UID: "twin"}
	other := &workspace.Application{ID: "shop", Site: "us", UID: "other"}
	p := open(t, map[string]string{"saved": fileOf(&workspace.Application{ID: "shop", Site: "eu"}, twin, other)})
	for _, c := range []struct {
		before  *workspace.Application
		after   workspace.Application
		refused bool
	}{
		{nil, workspace.Application{ID: "shop", Site: "us"}, true},
		{other, workspace.Application{ID: "shop", Site: "eu", UID: "other"}, true},
		{nil, workspace.Application{ID: "shop"}, false},
		{twin, workspace.Application{ID: "shop", Site: "eu", UID: "twin", Domain: "sales"}, false}, // a file brought that clash
	} {
		_, failure := try[Edited](p, Request{Op: "save", Draft: workspace.Draft{Record: c.before}, Form: &input.Form{Application: c.after}})
		if strings.Contains(failure.Error, "already") != c.refused {
			t.Errorf("%s: %q", c.after.Title(), failure.Error)
		}
	}
	got := change(p, Request{Op: "add", Arrivals: arrivalsOf(p, "w.json", fileOf(&workspace.Application{ID: "shop", Site: "eu", UID: "new", Topologies: everything(t).Topologies}))})
	if len(got.Refusals) != 1 || !strings.Contains(got.Refusals[0].Error, "new version of “shop@eu” and “shop@eu”") {
		t.Errorf("%+v", got.Refusals)
	}
}
