package view_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/internal/analysis/compare"
	"topolens/internal/picture/view"
	"topolens/internal/testkit/fixture"
	"topolens/render"
	"topolens/workspace"
)

func aroundChanges(t *testing.T, old, updated string) *render.Diagram {
	t.Helper()
	version := func(text string) *workspace.Application {
		return &workspace.Application{ID: "app", Topologies: []workspace.Topology{{Text: text}}}
	}
	result, err := compare.Judge(version(old), version(updated), analyzer.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return view.AroundChanges(result)
}

func arrowsOf(d *render.Diagram) (arrows []string) {
	for _, link := range d.Links {
		arrows = append(arrows, strings.TrimSpace(fmt.Sprint(d.Parts[link.From].Label, " > ", d.Parts[link.To].Label, " ", link.Mark)))
	}
	return slices.Sorted(slices.Values(arrows))
}

// Another sink of the same pipeline already writes the new topic, so that route is in both versions.
func TestAReroutedSinkShowsItsOldAndItsNewTopic(t *testing.T) {
	claims := fixture.Text(t, "testdata/large/claims.txt")
	const sink = "KSTREAM-SINK-0000000096 (topic: acme.insurance."
	got := arrowsOf(aroundChanges(t, claims, strings.Replace(claims, sink+"payouts.v2", sink+"estimates.v1", 1)))
	for _, want := range []string{"estimates.v1 added-link", "payouts.v2 removed-link"} {
		if !slices.Contains(got, "home-with-policy-repartition > acme.insurance."+want) {
			t.Errorf("no %s in %q", want, got)
		}
	}
}

func TestAnEditedOperatorStandsBetweenItsTopics(t *testing.T) {
	const example = "web/examples/upgrades/named-store."
	d := aroundChanges(t, fixture.Text(t, example+"old.txt"), fixture.Text(t, example+"new.txt"))
	if got := arrowsOf(d); len(got) != 2 || !strings.HasSuffix(got[0], "-repartition") || got[1] != "orders > 1 operator" {
		t.Errorf("%q", got)
	}
}

func TestALargeChangeIsSummedUpAndNotCut(t *testing.T) {
	claims := fixture.Text(t, "testdata/large/claims.txt")
	d := aroundChanges(t, claims, strings.ReplaceAll(claims, "-repartition", "-v2-repartition"))
	renamed := 0
	for _, part := range d.Parts {
		if part.IsNode() {
			t.Errorf("%s is a single node", part.Name)
		}
		if part.Mark == render.Renamed {
			renamed += max(1, part.Count)
		}
	}
	if len(d.Parts) > 20 || renamed != 15 || d.Note != "" {
		t.Errorf("%d shapes show %d renamed topics, with the note %q", len(d.Parts), renamed, d.Note)
	}
	if aroundChanges(t, claims, claims) != nil {
		t.Error("no change has a picture")
	}
}
