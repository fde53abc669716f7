package format_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/internal/format"
	"topolens/internal/input"
	"topolens/internal/testkit/fixture"
	"topolens/report"
	"topolens/workspace"
)

const counter = "Sub-topology: 0\nSource: in (topics: [orders])\n--> count\nProcessor: count (stores: [counts])\n--> none\n<-- in"

func version(text, applicationID string) (*workspace.Application, error) {
	apps, err := input.Read(input.File{Text: text})
	if err != nil {
		return nil, err
	}
	return input.One(apps, applicationID)
}

func compareTexts(t *testing.T, old, updated string, options analyzer.Options) *report.Comparison {
	t.Helper()
	before, oldErr := version(old, options.ApplicationID)
	after, newErr := version(updated, options.ApplicationID)
	result, err := report.CompareApplications(before, after, options)
	if oldErr != nil || newErr != nil || err != nil {
		t.Fatal(oldErr, newErr, err)
	}
	return result
}

func savedMap(apps ...workspace.Application) string {
	text, _ := json.Marshal(map[string]any{"format": workspace.Format, "version": 1, "applications": apps})
	return string(text)
}

func TestWhatTheInputsHoldIsCompared(t *testing.T) {
	shop := workspace.Application{ID: "shop", Site: "eu", Topologies: []workspace.Topology{{Text: counter}}}
	edited := func(edit func(*workspace.Application)) string {
		app := shop
		edit(&app)
		return savedMap(app)
	}
	logOf := func(id string) string { return "StreamsConfig values:\n\tapplication.id = " + id + "\n" + counter }
	partitions := func(n int) string {
		return edited(func(a *workspace.Application) { a.Settings.Partitions = map[string]int{analyzer.Any: n} })
	}
	other := workspace.Application{ID: "other", Reads: []string{"x"}}
	for i, c := range []struct{ old, updated, id, want string }{
		{savedMap(shop), edited(func(a *workspace.Application) { a.ID = "shop-v2" }), "", "breaking prefix-changed"},
		{savedMap(shop), edited(func(a *workspace.Application) { a.ID = "shop-v2" }), "shop", "breaking prefix-changed"},
		{logOf("shop"), logOf("shop-v2"), "", "breaking prefix-changed"},
		{savedMap(shop), logOf("shop-v2"), "", "breaking prefix-changed"},
		{savedMap(shop), edited(func(a *workspace.Application) { a.ID, a.IDIsLabel = "new", true }), "", "caution prefix-changed"},
		{savedMap(shop), edited(func(a *workspace.Application) { a.Site = "us" }), "", "breaking site-changed"},
		{savedMap(shop), edited(func(a *workspace.Application) { a.Writes = []string{"audit"} }), "", "caution output-added"},
		{partitions(3), partitions(6), "", "breaking partitions-changed"},
		{partitions(3), counter, "", "compatible"},
		{savedMap(other, shop), savedMap(shop), "shop", "compatible"},
		{savedMap(shop), edited(func(a *workspace.Application) { a.Domain = "sales" }), "", "compatible"},
	} {
		result := compareTexts(t, c.old, c.updated, analyzer.Options{ApplicationID: c.id})
		got := string(result.Verdict)
		for _, change := range result.Changes {
			got += " " + change.Kind
		}
		if got != c.want {
			t.Errorf("case %d: got %s, want %s", i, got, c.want)
		}
	}
	if _, err := version(savedMap(other, shop), ""); err == nil || !strings.Contains(err.Error(), "2 applications") {
		t.Errorf("a choice was made: %v", err)
	}
}

// pipelines has one sub-topology for each input, with a store of its own.
func pipelines(count int, suffix string) (text string) {
	for i := range count {
		text += fmt.Sprintf("Sub-topology: %d\n"+
			"Source: in%[1]d (topics: [topic%[1]d])\n--> sum%[1]d\n"+
			"Processor: sum%[1]d (stores: [store%[1]d-%s])\n--> none\n<-- in%[1]d\n", i, suffix)
	}
	return text
}

func TestMarkdownCutsNothing(t *testing.T) {
	result := compareTexts(t, pipelines(40, "v2"), pipelines(41, "v3"), analyzer.Options{ApplicationID: "app"})
	page := checkInert(t, format.CompareMarkdown(result))
	for _, want := range []string{
		"input-added",
		`Stores.persistentKeyValueStore("store39-v2")`,
		"<code>app-store39-v2-changelog</code>",
		"<code>app-store40-v3-changelog</code>",
		"Write on app-store39-v3-changelog",
	} {
		if !strings.Contains(page, want) {
			t.Errorf("no %s in:\n%s", want, page)
		}
	}
}

func TestTasksAreComparedWhole(t *testing.T) {
	cost := func(old, updated string, settings analyzer.Settings) string {
		return compareTexts(t, old, updated, analyzer.Options{Settings: settings}).Cost
	}
	sixPartitions := analyzer.Settings{Partitions: map[string]int{analyzer.Any: 6}}
	seven, eight := pipelines(7, "v1"), pipelines(8, "v1")
	for want, got := range map[string]string{
		"one task for each partition of “topic7”": cost(seven, eight, analyzer.Settings{}),
		"The task count changes from 42 to 48.":   cost(seven, eight, sixPartitions),
		"The task count does not change":          cost(eight, pipelines(8, "v2"), analyzer.Settings{}),
	} {
		if !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestBothProtocolsAreToldWhileUnknown(t *testing.T) {
	old, updated := fixture.Text(t, "testdata/changes/input-added.old.txt"), fixture.Text(t, "testdata/changes/input-added.new.txt")
	for protocol, want := range map[string]string{"": "caution true", "classic": "caution false", "streams": "breaking true"} {
		result := compareTexts(t, old, updated, analyzer.Options{ApplicationID: "app", Settings: analyzer.Settings{Protocol: protocol}})
		got := fmt.Sprint(result.Verdict, " ", strings.Contains(format.CompareText(result, true), "kafka-console-consumer.sh"))
		if got != want {
			t.Errorf("under %q: %s", protocol, format.CompareText(result, true))
		}
		if strings.Contains(result.Meaning, "only if you use group.protocol=streams") != (protocol == "") {
			t.Errorf("under %q: %s", protocol, result.Meaning)
		}
	}
}

func TestAGroupOfGeneratedNamesPrintsEachCall(t *testing.T) {
	var text string
	for i := range 12 {
		text += fmt.Sprintf("Sub-topology: %d\nSource: in%[1]d (topics: [t%[1]d])\n--> KSTREAM-REDUCE-%010[2]d\n"+
			"Processor: KSTREAM-REDUCE-%010[2]d (stores: [KSTREAM-REDUCE-STATE-STORE-%010[3]d])\n--> none\n<-- in%[1]d\n", i, 3*i+2, 3*i+1)
	}
	reports := read(t, text)
	for _, output := range []string{format.Text(reports, true), format.Markdown(reports)} {
		if got := strings.Count(output, `Materialized.as("KSTREAM-REDUCE-STATE-STORE-`); got != 12 {
			t.Errorf("%d calls in:\n%s", got, output)
		}
	}
}

func TestASnapshotWithoutSourcesSaysHowToGetThem(t *testing.T) {
	const upgrades, hint = "web/examples/upgrades/", "missing .sources file"
	for name, want := range map[string]int{"captured": 1, "name-shifts": 0} {
		old, updated := fixture.Text(t, upgrades+name+".old.txt"), fixture.Text(t, upgrades+name+".new.txt")
		text := strings.Join(strings.Fields(format.CompareText(compareTexts(t, old, updated, analyzer.Options{}), false)), " ")
		if !strings.Contains(text, "is the number at the end") || strings.Count(text, hint) != want {
			t.Errorf("%s should have the hint %d times:\n%s", name, want, text)
		}
	}
}
