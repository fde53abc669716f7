package gate_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/internal/analysis/compare"
	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/gate"
	"topolens/internal/input"
	"topolens/internal/testkit/fixture"
	"topolens/workspace"
)

type apps = []*workspace.Application

func textOf(t *testing.T, text string) *workspace.Application {
	t.Helper()
	read, err := input.Read(input.File{Label: "file", Text: text})
	if err != nil {
		t.Fatal(err)
	}
	return read[0]
}

// recordOf returns an application in the form that a map or a workspace uses.
func recordOf(id, site, text string) *workspace.Application {
	return &workspace.Application{ID: id, Site: site, Topologies: []workspace.Topology{{Text: text}}}
}

func compareAmong(t *testing.T, old, updated *workspace.Application, neighbours apps) *compare.Result {
	t.Helper()
	diff, err := gate.Compare(old, updated, analyzer.Options{}, func() apps { return neighbours })
	if err != nil {
		t.Fatal(err)
	}
	return diff
}

func hasChange(diff *compare.Result, kind string) bool {
	return slices.ContainsFunc(diff.Changes, func(change finding.Finding) bool { return change.Kind == kind })
}

func TestCompareAloneIsTheJudgementOfTwoVersions(t *testing.T) {
	for _, name := range []string{"name-shifts", "pipeline-first"} {
		old := textOf(t, fixture.Text(t, "web/examples/upgrades/"+name+".old.txt"))
		updated := textOf(t, fixture.Text(t, "web/examples/upgrades/"+name+".new.txt"))
		given := analyzer.Options{ApplicationID: "shop", Settings: analyzer.Settings{Partitions: map[string]int{"*": 6}}}
		want, _ := compare.Judge(old, updated, given)
		got, err := gate.Compare(old, updated, given, nil)
		if err != nil {
			t.Fatal(err)
		}
		got.Comparisons, want.Comparisons = nil, nil
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestCompareAsksForNeighboursOnlyIfAnOutputChanges(t *testing.T) {
	_, err := gate.Compare(textOf(t, counts("a")), textOf(t, counts("a", "b")), analyzer.Options{}, func() apps {
		t.Error("it asked")
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}

func TestCompareFindsTheReadersOfADroppedOutput(t *testing.T) {
	old, updated := service("i", "s", "o"), service("i", "s", "p")
	reader := &workspace.Application{ID: "billing", Reads: []string{"o"}}
	readerInEU := &workspace.Application{ID: "billing", Site: "eu", Reads: []string{"o"}}
	for name, c := range map[string]struct {
		neighbours apps
		isBreaking bool
	}{
		"nobody":                           {nil, false},
		"a client":                         {apps{reader}, true},
		"an application":                   {apps{recordOf("mail", "", service("o", "", "q"))}, true},
		"a pattern":                        {apps{{ID: "audit", Reads: []string{"o.*"}}}, true},
		"one that cannot be read":          {apps{recordOf("mail", "", "Sub-topology: 0\nSource")}, true},
		"a reader of another topic":        {apps{{ID: "billing", Reads: []string{"i"}}}, false},
		"another writer":                   {apps{reader, {ID: "importer", Writes: []string{"o"}}}, false},
		"its own old version writes it":    {apps{reader, recordOf("shop", "", old)}, true},
		"a writer that may be itself":      {apps{reader, recordOf("shop", "", service("j", "s", "o"))}, true},
		"a reader that is like itself":     {apps{recordOf("mail", "", service("i,o", "t", "p"))}, true},
		"a reader, and no site is known":   {apps{readerInEU}, true},
		"a reader on another site":         {apps{readerInEU, recordOf("shop", "us", old)}, false},
		"a reader on the site that it has": {apps{readerInEU, recordOf("shop", "eu", old)}, true},
	} {
		diff := compareAmong(t, textOf(t, old), textOf(t, updated), c.neighbours)
		signs := []bool{
			diff.Verdict == finding.Breaking,
			diff.Changes[0].Kind == "output-still-read",
			diff.Meaning == "Another application still reads an output that is removed.",
			strings.HasPrefix(diff.Steps[0].Text, "Do not deploy"),
		}
		if slices.Contains(signs, !c.isBreaking) {
			t.Errorf("%s: %v: %s", name, signs, diff.Meaning)
		}
	}
}

func TestATextDropsNoTopicThatIsWrittenOutsideTheTopology(t *testing.T) {
	text := service("i", "s", "o")
	old := recordOf("shop", "", text)
	old.Writes = []string{"audit"}
	reader := apps{{ID: "archive", Reads: []string{"audit"}}}
	if hasChange(compareAmong(t, old, textOf(t, text), reader), "output-still-read") {
		t.Error("a text drops it")
	}
	if !hasChange(compareAmong(t, old, recordOf("shop", "", text), reader), "output-still-read") {
		t.Error("a record does not drop it")
	}
}

func TestCompareFindsTheReadersOfARekeyedOutput(t *testing.T) {
	old, updated := textOf(t, fixture.Sketch("<in >out")), textOf(t, fixture.Sketch("<in MAP >out"))
	for topic, want := range map[string]bool{"out": true, "in": false} {
		diff := compareAmong(t, old, updated, apps{{ID: "billing", Reads: []string{topic}}})
		if hasChange(diff, "rekeyed-for-readers") != want {
			t.Errorf("with a reader of %s: %+v", topic, diff.Changes)
		}
	}
}

func TestCompareJudgesAChangeOfSettings(t *testing.T) {
	with := func(text string, settings analyzer.Settings) *workspace.Application {
		app := recordOf("shop", "", text)
		app.Settings = settings
		return app
	}
	partitions := func(count int) analyzer.Settings { return analyzer.Settings{Partitions: map[string]int{"*": count}} }
	stateless := service("i", "", "o")
	diff := compareAmong(t, with(stateless, partitions(6)), with(stateless, partitions(12)), nil)
	if diff.Verdict != finding.Caution || !hasChange(diff, "input-resized") || strings.Contains(diff.Meaning, "Nothing") {
		t.Errorf("a resized input is %s: %s", diff.Verdict, diff.Meaning)
	}

	// The new version reads a topic with more partitions, and no longer gives the partition count.
	sizes := analyzer.Settings{Partitions: map[string]int{"i": 6, "j": 12}}
	old := with(service("i", "s", "o"), sizes)
	updated := with(service("i,j", "s", "o"), analyzer.Settings{})
	if alone, _ := compare.Judge(old, updated, analyzer.Options{}); hasChange(alone, "partitions-changed") {
		t.Fatal("the settings hide nothing")
	}
	if diff := compareAmong(t, old, updated, nil); diff.Verdict != finding.Breaking || !hasChange(diff, "partitions-changed") {
		t.Errorf("a hidden change is %s: %+v", diff.Verdict, diff.Changes)
	}
}
