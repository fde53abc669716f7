package describe_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"topolens/describe"
	"topolens/internal/testkit/fixture"
	"topolens/topology"
)

var sum = topology.Subject{Kind: topology.OfNode, Name: "sum"}

// captured returns a snapshot and its sources file.
func captured(t testing.TB) (snapshot, sources string) {
	t.Helper()
	snapshot = fixture.Snapshot(fixture.Sketch("<a |r sum[s] >o"),
		"application app group.protocol = streams; node sum window = tumbling; topic r-repartition partitions = 4;"+
			"store s value.type = java.util.Map<java.lang.String, shop.Total> | shop.Größe; store s later.key = 1;"+
			`type shop.Total schema = {"type":"record","name":"Total","fields":[]}; type shop.Total kind = avro`)
	model := fixture.Parse(t, snapshot)
	model.Snapshot.Locations = map[topology.Subject]map[string]topology.Location{sum: {"source": {File: "my src/Shop.java", Line: 84}}}
	return snapshot, describe.PrintSources(model)
}

func TestReadsASnapshot(t *testing.T) {
	snapshot, sources := captured(t)
	for _, text := range []string{snapshot + sources, sources + snapshot, describe.PrintInOrder(fixture.Parse(t, snapshot+sources))} {
		d := read(t, text)[0]
		if d.ApplicationID != "app" || len(d.Problems) > 0 {
			t.Fatalf("got %+v", d)
		}
		if got := d.Topology.Snapshot.Of(topology.OfStore, "s")["later.key"]; got != "1" {
			t.Errorf("an unknown key has the value %q", got)
		}
		for node := range d.Topology.Nodes() {
			if node.Name == "sum" && (node.Facts["window"] != "tumbling" || node.Location.Short() != "Shop.java:84") {
				t.Errorf("got %v at %v", node.Facts, node.Location)
			}
		}
	}
}

func TestIgnoresTheSourcesOfAnotherDescription(t *testing.T) {
	snapshot, sources := captured(t)
	if got := fixture.Parse(t, strings.Replace(snapshot, "(topic: o)", "(topic: p)", 1)+sources).Snapshot.Locations; got != nil {
		t.Errorf("got %v", got)
	}
}

func TestKeepsTwoSnapshotsThatDifferOnlyInAFact(t *testing.T) {
	snapshot, _ := captured(t)
	for _, wrap := range []wrapping{then(), asJSON} {
		found := read(t, wrap(snapshot+strings.Replace(snapshot, "tumbling", "session", 1)+snapshot))
		if len(found) != 2 || found[1].Topology.Snapshot.Facts[sum]["window"] != "session" {
			t.Errorf("got %d descriptions", len(found))
		}
	}
}

// hasProblem reports whether the reader refuses the text, or marks it as damaged.
func hasProblem(text string) bool {
	found, err := describe.Read(text)
	return err != nil || slices.ContainsFunc(found, func(d *describe.Description) bool { return len(d.Problems) > 0 })
}

func TestAWrappedSnapshotKeepsItsFactsOrHasAProblem(t *testing.T) {
	snapshot, _ := captured(t)
	want := fixture.Parse(t, snapshot).Snapshot
	for kind, wrap := range wrappings {
		if text := wrap(snapshot); hasProblem(text) {
			t.Logf("%s: reported as damaged", kind)
		} else if found := read(t, text); !reflect.DeepEqual(found[len(found)-1].Topology.Snapshot, want) {
			t.Errorf("%s: got %v", kind, found[len(found)-1].Topology.Snapshot)
		}
	}
}

func TestReportsADamagedSnapshot(t *testing.T) {
	snapshot, sources := captured(t)
	damaged := map[string]string{
		"a later version":  strings.Replace(snapshot, "version 1", "version 2", 1),
		"a merge conflict": strings.Replace(snapshot, "node sum", "<<<<<<< HEAD\nnode sum", 1),
		"two values":       strings.Replace(snapshot, "node sum", "node sum window = session\nnode sum", 1),
		"another node":     strings.Replace(snapshot, "node sum", "node total", 1),
		"no header":        strings.Replace(snapshot, "Topolens snapshot, version 1\n", "", 1),
		"only the facts":   strings.TrimPrefix(snapshot, fixture.Sketch("<a |r sum[s] >o")),
		"only the sources": sources,
	}
	for end := strings.Index(snapshot, "version 1"); end < len(snapshot)-len(".\n"); end++ {
		damaged["a cut after "+snapshot[end-20:end]] = snapshot[:end]
	}
	for name, text := range damaged {
		if !hasProblem(text) {
			t.Errorf("%s gives no problem", name)
		}
	}
}

func TestAnyFactSurvivesPrinting(t *testing.T) {
	description := fixture.Sketch("<a sum[s] >o")
	tricky := rapid.SampledFrom([]string{
		" = ", "End of snapshot.", "Topologies:", "Sub-topology: 1", "%41", `\n`, `"`, "\n", " ", "--&gt;", "Topolens snapshot, version 2",
		"application.id", "Source: x (topics: [y])", "-->",
	})
	text := rapid.Map(rapid.SliceOfN(rapid.OneOf(tricky, rapid.StringN(1, 5, -1)), 1, 4), func(parts []string) string {
		return strings.Join(parts, "")
	})
	rapid.Check(t, func(r *rapid.T) {
		want := &topology.Snapshot{ApplicationID: "app", Facts: map[topology.Subject]topology.Facts{
			{Kind: topology.OfApplication, Name: "app"}:         {"kafka.version": "4.4.0"},
			{Kind: topology.OfType, Name: text.Draw(r, "name")}: {text.Draw(r, "key"): text.Draw(r, "value")},
		}}
		found, err := describe.Read(description + describe.PrintFacts(want))
		if err != nil || len(found) != 1 || len(found[0].Problems) > 0 || !reflect.DeepEqual(found[0].Topology.Snapshot, want) {
			r.Fatalf("%v, from\n%s", err, describe.PrintFacts(want))
		}
	})
}

func TestAMergeConflictIsOneProblemWhereverItIs(t *testing.T) {
	snapshot, _ := captured(t)
	plain, _, _ := strings.Cut(snapshot, "Topolens snapshot")
	for text, advice := range map[string]string{snapshot: "run topolens capture again", plain: "print the description again"} {
		lines := slices.Collect(strings.Lines(text))
		for from := range lines {
			for to := from + 1; to <= len(lines); to++ {
				side := strings.Join(lines[from:to], "")
				conflicted := strings.Join(lines[:from], "") + "<<<<<<< HEAD\n" + side + "=======\n" +
					strings.ReplaceAll(side, "sum", "total") + ">>>>>>> main\n" + strings.Join(lines[to:], "")
				found := read(t, strings.ReplaceAll(conflicted, "\n", []string{"\n", "\r\n"}[to%2]))
				want := describe.Problem{Line: from + 1, Message: "the file has a Git merge conflict; merge your code, and then " + advice}
				if len(found) != 1 || !slices.Equal(found[0].Problems, []describe.Problem{want}) {
					t.Fatalf("got %v for %s", found[0].Problems, conflicted)
				}
			}
		}
	}
	if hasProblem("<<<<<<< starting\n" + snapshot + ">>>>>>> started\n") {
		t.Error("a log's decoration is no conflict")
	}
}
