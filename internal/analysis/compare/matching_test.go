package compare_test

import (
	"slices"
	"testing"

	"topolens/analyzer"
	"topolens/internal/analysis/compare"
)

// A wrong pairing of processors would raise a false alarm for each of these edits, or would give a worse verdict.
func TestHarmlessEditsAmongSimilarProcessors(t *testing.T) {
	checkEdits(t, analyzer.Settings{}, []edit{
		{"<a PROCESSOR PROCESSOR >o", "<a PROCESSOR >o", "compatible: steps-removed"},
		{"<a MAPVALUES =m REDUCE[s] >o; @m PROCESSVALUES y >o", "<a MAPVALUES =m REDUCE[s] >o; @m y >o", "compatible: steps-removed"},
		{"<a =m >o; <b pick |r y +m", "<a =m >o; <b pick |r +m", "compatible: steps-removed"},
		{"<a y =m; <b +m FLATMAPVALUES PEEK >o", "<a FLATMAPVALUES =m; <b +m FLATMAPVALUES PEEK >o", "compatible: steps-replaced"},
		{"<a z FILTER MAP", "<a MAPVALUES FILTER", "compatible: steps-removed steps-replaced"},
		{"<a =m >o; @m FILTER >o", "<a MAPVALUES =m >o; @m FILTER >o", "compatible: steps-added"},
		{"<a REDUCE[] =m >p; @m REDUCE[] >o", "<a REDUCE[] =m >p; @m >o", "caution: store-removed"},
		{"<a =m REDUCE[] KEY-SELECT >o; @m REDUCE[] FILTER >o", "<a =m REDUCE[] FILTER >o; @m REDUCE[] FILTER >o",
			"caution: steps-added steps-removed topic-rekeyed"},
		// Nothing moves across the topic that is read back.
		{"<a >p; <b >o; <o >o", "<a >p; <b >o; <o >p", "caution: route-changed"},
		// The user's name for the processor shows which operator owns the store.
		{"<a sum[] >o", "<b sum[] >p", "caution: input-added input-removed output-added output-removed partitions-may-change; drain a"},
		// The last key change decides the key.
		{"<a FILTER KEY-SELECT >o", "<a KEY-SELECT KEY-SELECT >o", "compatible: steps-added steps-removed"},
		{"<a TRANSFORM FILTER |s REDUCE[s]", "<a TRANSFORM |s REDUCE[s]", "compatible: steps-removed"},
		{"<a MAP |r REDUCE[s] tidy TRANSFORM |t REDUCE[t]", "<a MAP |r REDUCE[s] TRANSFORM |t REDUCE[t]", "compatible: steps-removed"},
		// A store with a generated name is the same one while its input, or its output, is the same.
		{"<a REDUCE[] >o", "<a REDUCE[] >p", "caution: output-added output-removed"},
		{"<a PEEK REDUCE[] >o", "<a log REDUCE[] >p", "caution: output-added output-removed steps-replaced"},
		{"<a =m REDUCE[s] AGGREGATE[] >o; @m AGGREGATE[] >o", "<a =m REDUCE[s] AGGREGATE[] >o; @m >o", "caution: store-removed"},
		// A store that the user named is the same store, whichever processors use it.
		{"<a sum[s] PROCESSOR[s] >o", "<a sum[s] >o", "caution: route-removed"},
		// The old topic served no stateful processor, so the new topic is not a rename of it.
		{"<a KEY-SELECT |r >o", "<a KEY-SELECT |q REDUCE[s] >o",
			"caution: repartition-added repartition-removed store-added; drain app-r-repartition"},
		{"<a y KEY-SELECT |r REDUCE[] >o", "<a KEY-SELECT y |r REDUCE[] >o", "caution: key-may-change? steps-rewired"},
	})
}

func TestHarmfulEditsAmongSimilarProcessors(t *testing.T) {
	const drained = "; drain app-r-repartition"
	checkEdits(t, analyzer.Settings{}, []edit{
		{"<a PEEK PROCESSVALUES >o", "<a PROCESSVALUES PEEK >o", "caution: steps-rewired"},
		{"<a PROCESSVALUES PROCESSOR >o", "<a PROCESSOR PROCESSVALUES >o", "caution: steps-rewired?"},
		{"<a MAPVALUES PROCESSVALUES >o", "<a PROCESSVALUES MAPVALUES >o", "caution: steps-replaced steps-rewired?"},
		{"<a |r >o", "<a |q tidy >o", "breaking: repartition-renamed steps-added" + drained},
		{"<a pick |r y >o", "<a,b |q y >o", "breaking: input-added repartition-renamed steps-removed" + drained},
		{"<a TRANSFORM |r REDUCE[s]", "<a PROCESSOR TRANSFORM |r REDUCE[s]", "caution: key-may-change? steps-added"},
		{"<a PROCESSOR[t] MAP MAP |r REDUCE[s] y >o", "<a PROCESSOR[t] y MAP |r REDUCE[s] >o",
			"caution: step-crosses-repartition steps-removed steps-rewired" + drained},
		// Only the generated number says that the store is the same.
		{"<a AGGREGATE[]", "<b AGGREGATE[] REDUCE[]",
			"breaking: input-added input-removed partitions-may-change store-added store-ambiguous?; drain a"},
		{"<a REDUCE[]", "<b REDUCE[]", "breaking: input-added input-removed partitions-may-change store-ambiguous?; drain a"},
		{"<a REDUCE[] PROCESSOR FILTER", "<b REDUCE[] PROCESSOR FILTER FILTER",
			"breaking: input-added input-removed partitions-may-change steps-added store-ambiguous?; drain a"},
		// A key change is removed, although a similar processor stays.
		{"<a MAP FILTER MAPVALUES >o", "<a MAPVALUES >o", "caution: steps-removed topic-rekeyed"},
		{"<a MAP KEY-SELECT |r x |s REDUCE[s]", "<a MAP |s REDUCE[s]",
			"breaking: partitions-may-change? repartition-removed steps-removed store-rekeyed sub-topologies-renumbered topic-rekeyed" +
				drained + " app-s-repartition"},
		// The store moves before the processor that gave it its keys.
		{"<a TRANSFORM |r REDUCE[t]", "<a REDUCE[t] TRANSFORM PROCESSOR |q REDUCE[s]",
			"breaking: partitions-may-change? repartition-added repartition-removed steps-added steps-rewired? " +
				"store-added store-moved store-rekeyed?" + drained},
		// The store was written under two keys, and is now written under one.
		{"<a PROCESSOR[s] MAP |r REDUCE[s]", "<a PROCESSOR[s]",
			"breaking: partitions-may-change? repartition-removed route-removed steps-removed store-rekeyed" + drained},
		// The groupBy no longer has its topic, so the processor with its name may be a different operator.
		{"<a by-user |by-user REDUCE[] REDUCE[s]", "<a by-user |r REDUCE[s]",
			"breaking: partitions-may-change? repartition-added repartition-removed store-rekeyed? store-removed" +
				"; drain app-by-user-repartition"},
	})
}

// A pin gives the old entries to a store, so it is offered only for the same operator in the same place.
func TestWhichStoreGetsAnOldName(t *testing.T) {
	for _, c := range []struct {
		old, updated string
		want         []string
	}{
		{"<a sum[t] PROCESSVALUES", "<a total[s] PROCESSOR[u] MAP PROCESSVALUES", []string{`Materialized.as("t")`}},
		{"<a REDUCE[s] PEEK", "<b REDUCE[t] PEEK", nil},
		// A processor with the name of the next topic is not a groupBy if a stateless processor reads that topic too.
		{"<a g |g =m REDUCE[] >o; @m FILTER", "<a g =m REDUCE[] >o; @m FILTER",
			[]string{`Materialized.as("KSTREAM-REDUCE-STATE-STORE-0000000005")`}},
		{"<a PROCESSOR[t] >o", "<a REDUCE[s] >o", nil},
		{"<a TRANSFORM |s x >o", "<a TRANSFORM |s REDUCE[s] >o", nil},
		// The entries of t would have the wrong keys, so no set of pins keeps every name.
		{"<a REDUCE[] >x; <b MAP |r REDUCE[t]", "<a FILTER REDUCE[] >x; <b MAP KEY-SELECT |r REDUCE[u]", nil},
	} {
		if got := plan(compareTexts(t, sketch(c.old), sketch(c.updated))).Pins; !slices.Equal(got, c.want) {
			t.Errorf("from %q to %q: got %q, want %q", c.old, c.updated, got, c.want)
		}
	}
}

func TestEveryNodeOfAnUnchangedTopologyHasItsPartner(t *testing.T) {
	text := sketch("<a MAP |r REDUCE[s] >o")
	c := compareTexts(t, text, text)
	for node := range c.Old.Topology.Nodes() {
		if partner := c.Nodes[node]; partner == nil || partner.Name != node.Name {
			t.Errorf("%s has the partner %v", node.Name, partner)
		}
	}
}

func TestANodeHasMovedOnlyIfItLeavesItsSubTopology(t *testing.T) {
	c := compareTexts(t, sketch("<a x y z last"), sketch("<b new; <a x y z |r last"))
	for node := range c.New.Topology.Nodes() {
		if c.Moved(node) != (node.Name == "last") {
			t.Errorf("%s has moved: %v", node.Name, c.Moved(node))
		}
	}
}

func TestAMergeOfTopicsHidesNoChangeToAnotherStore(t *testing.T) {
	old := appSketched("<a =a KEY-SELECT |x REDUCE[s] >o; @a FILTER KEY-SELECT |y REDUCE[t] >p; <b last[u]")
	updated := appSketched("<a KEY-SELECT |both =k REDUCE[s] >o; @k FILTER REDUCE[t] >p; <b MAP last[u]")
	if d := judgeApps(t, old, updated); topicsOfKind(d, "store-rekeyed") != "u-changelog" {
		t.Error(outcome(d))
	}
}

func TestTheVerdictOnSeveralEditsAtOnce(t *testing.T) {
	for name, c := range map[string]struct {
		old, updated string
		want         compare.Verdict
	}{
		"the key change that a store relied on goes": {
			"<a,d MAPVALUES MAP KEY-SELECT |r x |s REDUCE[s] >o", "<a MAPVALUES MAP |s REDUCE[s] >o", compare.Breaking,
		},
		"a store moves in front of its repartition": {
			"<a PEEK =m >o; <b FLATMAPVALUES +m pick |u REDUCE[u] >p", "<a PEEK =m >o; <b FLATMAPVALUES +m pick REDUCE[u] |u REDUCE[] >p",
			compare.Breaking,
		},
		"a store gets a second writer, under another key": {
			"<a =m; <b +m KEY-SELECT |q REDUCE[] PROCESSOR[u] >p; @m pick |u sum[t] >o",
			"<a =m; <b +m KEY-SELECT |q REDUCE[] PROCESSOR[u] >p; @m pick |u REDUCE[u] sum[t] >o", compare.Breaking,
		},
		"a stateless branch gets another input": {
			"<a PROCESSVALUES =m >p; @m TRANSFORM |r MAP >p", "<a PROCESSVALUES >p; <b |r MAP TRANSFORM >p", compare.Caution,
		},
		"a store loses one of its two inputs": {
			"<a TRANSFORM |q =m REDUCE[u] >o; <c +m AGGREGATE[t] FILTER >o", "<a TRANSFORM |q REDUCE[u] >o; <c z AGGREGATE[t] FILTER >o",
			compare.Caution,
		},
	} {
		if d := judgeApps(t, appSketched(c.old), appSketched(c.updated)); d.Verdict != c.want {
			t.Errorf("%s: got %s", name, outcome(d))
		}
	}
}

func TestEditsAroundAMerge(t *testing.T) {
	checkEdits(t, analyzer.Settings{}, []edit{
		// The same records reach the merge, each by one path.
		{"<a KEY-SELECT =m; <b PROCESSOR[u] +m", "<a KEY-SELECT PROCESSVALUES =m; <b PROCESSOR[u] +m", "compatible: steps-added"},
		// Each store keeps its operator and its generated name, and the second is now fed by the first.
		{"<a |r =m REDUCE[] >p; <b +m REDUCE[]", "<a |r REDUCE[] =m >p; <b +m REDUCE[]", "caution: route-changed"},
		// A branch is removed with its own key change. The selectKey that gives u its keys stays.
		{"<a =m; @m MAP |q REDUCE[s] +m KEY-SELECT |r REDUCE[u] >p", "<a KEY-SELECT |r REDUCE[u] >p",
			"caution: partitions-may-change? repartition-removed route-changed steps-removed store-removed; drain app-q-repartition"},
	})

	// The records of the other branch now pass the map too, or no longer do.
	for before, behind := range map[string]string{
		"<a =m; <b MAP +m |s REDUCE[s]":           "<a =m; <b +m MAP |s REDUCE[s]",
		"<a =m FILTER =f; @m MAP +f |s REDUCE[s]": "<a =m FILTER =f; @m +f MAP |s REDUCE[s]",
	} {
		for _, e := range [][2]string{{before, behind}, {behind, before}} {
			if d := judgeApps(t, appSketched(e[0]), appSketched(e[1])); topicsOfKind(d, "store-rekeyed") != "s-changelog" {
				t.Errorf("from %q to %q: %s", e[0], e[1], outcome(d))
			}
		}
	}
}

func TestWhichProcessorReplacesAnother(t *testing.T) {
	checkEdits(t, analyzer.Settings{}, []edit{
		{"<a MAPVALUES >o", "<a MAP >o", "caution: steps-replaced topic-rekeyed"},
		// Grouped.as has named the groupBy, and the filter is removed.
		{"<a FILTER KEY-SELECT |s REDUCE[s]", "<a s |s REDUCE[s]", "compatible: steps-removed steps-replaced"},
		// The groupBy is removed, and a transformer sets the key.
		{"<a s |s REDUCE[s]", "<a tidy TRANSFORM |s REDUCE[s]",
			"breaking: steps-added steps-replaced store-rekeyed? topic-rekeyed; drain app-s-repartition"},
		// The store moves to a processor that gets different keys.
		{"<a =a put[s]; @a KEY-SELECT log", "<a =a put; @a KEY-SELECT log[s]", "breaking: route-changed store-rekeyed"},
	})
}

// Each of these edits has two interpretations, so the test checks only what both of them require.
func TestEditsWithTwoReadings(t *testing.T) {
	judge := func(old, updated string) *compare.Result {
		return judgeApps(t, appSketched(old), appSketched(updated))
	}

	// The topic is renamed, or one topic is removed and another is added. Either way, nothing reads the rest of the old topic.
	d := judge("<a |r >o", "<a |q")
	if d.Plan.Rolling || !slices.Contains(d.Plan.Drain, "app-r-repartition") {
		t.Error("a repartition topic:", outcome(d))
	}
	// The processor moves in front of the fork, or it gets a name and another is new. No state is involved.
	d = judge("<a =m >p; @m PROCESSOR >o", "<a PROCESSOR =m >p; @m x >o")
	if d.Verdict == compare.Breaking || !d.Plan.Rolling || len(d.Changes) == 0 {
		t.Error("a stateless processor:", outcome(d))
	}
	// The processor no longer gets the records of "c". It may write the store, or only read it.
	d = judge("<a =m; <b AGGREGATE[t]; <c +m PROCESSOR[t] >o", "<a PROCESSOR[t] =m; <b AGGREGATE[t]; <c +m >o")
	if d.Verdict == compare.Compatible {
		t.Error("a processor with a store:", outcome(d))
	}
}
