package compare_test

import (
	"slices"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/internal/analysis/compare"
)

// outcome returns the verdict, every kind of change in alphabetical order, and the topics to drain. A question mark follows
// a kind that is a guess.
func outcome(d *compare.Result) string {
	var found []string
	for _, change := range d.Changes {
		if change.Ambiguous {
			found = append(found, change.Kind+"?")
		} else {
			found = append(found, change.Kind)
		}
	}
	slices.Sort(found)
	text := strings.Join(append([]string{string(d.Verdict) + ":"}, slices.Compact(found)...), " ")
	if len(d.Plan.Drain) > 0 {
		text += "; drain " + strings.Join(slices.Sorted(slices.Values(d.Plan.Drain)), " ")
	}
	return text
}

// edit is two sketches, and the outcome of going from one to the other.
type edit struct{ old, updated, want string }

func checkEdits(t *testing.T, settings analyzer.Settings, edits []edit) {
	t.Helper()
	for _, e := range edits {
		if got := outcome(judgeApps(t, appOf(sketch(e.old), settings), appOf(sketch(e.updated), settings))); got != e.want {
			t.Errorf("from %q to %q:\ngot  %s\nwant %s", e.old, e.updated, got, e.want)
		}
	}
}

func TestEditsOfRoutes(t *testing.T) {
	checkEdits(t, analyzer.Settings{}, []edit{
		// A record that comes by two paths comes twice.
		{"<a last >o", "<a =a FILTER =f; @a PEEK +f last >o", "caution: route-changed steps-added"},
		{"<a =a x >p; @a y =y >q; @y z >o", "<a =a x =x >p; @a y >q; @x z >o", "caution: route-changed"},
		{"<a =a x >p; @a y z >o", "<a =a x =x >p; @a y +x z >o", "caution: route-added steps-added"},
		{"<a =a x >o; @a y >o", "<a =a x >o; @a y", "caution: route-removed"},
		// A sink moves to another topic. Only its old topic, or only its new topic, has another writer.
		{"<a =a x >o; @a y >o", "<a =a x >o; @a y >p", "caution: output-added route-changed"},
		{"<a =a x >o; @a y >p", "<a =a x >o; @a y >o", "caution: output-removed route-changed"},
		{"<a,o x >p; <b y >q", "<a,o x >p; <b y >q >o", "caution: output-added"},
		// Both versions read mid, so it needs no draining. A newly read topic has no old reader that could move.
		{"<a >mid; <mid >o", "<a >p; <mid >o", "caution: output-added output-removed"},
		{"<a >o", "<a >o; <o >p", "caution: input-added output-added"},
		// Only the processor that moved is reported, and not its neighbours.
		{"<a x y z >o", "<a y z x >o", "caution: steps-rewired"},
		{"<a =a FILTER x >p; @a y >q", "<a =a x >p; @a y FILTER >q", "caution: steps-rewired?"},
		// Data also flows through a store.
		{"<a =a x[s]; @a y", "<a =a x[s]; @a y[s]", "caution: route-added"},
		{"<a =a x[s]; @a y[s]", "<a =a x[s]; @a y", "caution: route-removed"},
		{"<a =a x[s]; @a y[s]; @a z", "<a =a x[s]; @a y; @a z[s]", "caution: route-changed"},
		{"<a =a w; @a x[s]; @a y", "<a =a w[new]; @a x[s]; @a y[s]", "caution: route-added store-added"},
		{"<a MAPVALUES >o", "<a FLATMAPVALUES >o", "compatible: steps-replaced"},
		{"~a.* >o", "~b.* >o", "caution: input-added input-removed"},
		{"<a ?Picker@1f", "<a ?Chooser@1f", "caution: output-added output-removed"},
		{"<a >o", "~a.* >o", "caution: input-added input-removed"},
	})
}

// The first branch whose condition holds takes the record, so their order matters.
func TestBranchesThatTradeTheirNumbers(t *testing.T) {
	old := strings.ReplaceAll(sketch("<a split =b; @b split1 >x; @b split2 >y"), "split", "KSTREAM-BRANCH-0000000001")
	traded := strings.NewReplacer("topic: x", "topic: y", "topic: y", "topic: x").Replace(old)
	got := outcome(judgeApps(t, appOf(old, analyzer.Settings{}), appOf(traded, analyzer.Settings{})))
	if got != "caution: steps-rewired?" {
		t.Error(got)
	}
}

func TestEditsOfKeys(t *testing.T) {
	checkEdits(t, analyzer.Settings{}, []edit{
		// Without a repartition the store gets other keys in the same partitions.
		{"<a x[s]", "<a MAP x[s]", "breaking: steps-added store-rekeyed"},
		// With one, the same keys go to other partitions.
		{"<a MAP x[s]", "<a MAP |r x[s]", "breaking: partitions-may-change? repartition-added store-moved store-rekeyed"},
		// Each store is judged, regardless of the changes to the stores before it.
		{"<a MAP |q REDUCE[s]; <b MAP |r REDUCE[t]", "<a MAP |q REDUCE[new]; <b MAP KEY-SELECT |r REDUCE[t]",
			"breaking: steps-added store-rekeyed store-renamed topic-rekeyed; drain app-r-repartition"},
		{"<a =a; @a MAP |r REDUCE[t]", "<a =a REDUCE[s]; @a MAP KEY-SELECT |r REDUCE[t]",
			"breaking: steps-added store-added store-rekeyed topic-rekeyed; drain app-r-repartition"},
		{"<a MAP |q REDUCE[s]; <b MAP |r REDUCE[t]", "<a MAP KEY-SELECT |q REDUCE[s]; <b MAP tidy |r REDUCE[t]",
			"breaking: key-may-change? steps-added store-rekeyed topic-rekeyed; drain app-q-repartition"},
		// Another input adds records, and changes no key.
		{"<a =a MERGE x[s]; <b >p", "<a =a; <b =b +a x[s]; @b >p", "caution: partitions-may-change route-added source-moved"},
		{"<a =a >o; <b +a REDUCE[s]", "<a >o; <b REDUCE[s]",
			"caution: partitions-may-change route-removed source-moved steps-removed store-moved"},
		{"<a x[s]", "<a,b x[s]", "caution: input-added partitions-may-change"},
		// Only one of two paths gets a different key.
		{"<a =a PEEK +a x[s]", "<a =a PEEK MAP +a x[s]", "breaking: steps-added store-rekeyed"},
		{"<a >mid; <mid x[s]", "<a MAP >mid; <mid x[s]", "breaking: steps-added store-rekeyed topic-rekeyed; drain mid"},
		// An operator that is replaced by its value-only form is assumed to have kept the key.
		{"<a TRANSFORM |r REDUCE[s]", "<a PROCESSVALUES REDUCE[s]",
			"caution: partitions-may-change? repartition-removed steps-replaced store-moved; drain app-r-repartition"},
		// The repartition shows that the named processor changes the key.
		{"<a REDUCE[s]", "<a pick |s REDUCE[s]", "breaking: repartition-added steps-added store-moved store-rekeyed?"},
		// Grouped.as gives a groupBy and its topic the same name, so this processor is known to set the key.
		{"<a by-user |by-user REDUCE[s]", "<a tidy by-user |by-user REDUCE[s]", "compatible: steps-added"},
	})
}

func TestEditsAcrossARepartition(t *testing.T) {
	const drained = "; drain app-r-repartition"
	const one, two = "KSTREAM-KEY-SELECT-0000000051", "KSTREAM-KEY-SELECT-0000000052"
	checkEdits(t, analyzer.Settings{}, []edit{
		{"<a MAP |r MAPVALUES REDUCE[s]", "<a MAP MAPVALUES |r REDUCE[s]", "caution: step-crosses-repartition? steps-rewired?" + drained},
		// The topic keeps one of its readers, so it is not taken over.
		{"<a |r REDUCE[s] >o", "<a |r =r >o; @r >p", "caution: output-added store-removed"},
		// Two topics trade their generated names.
		{"<a MAP |" + one + " REDUCE[s]; <b MAP |" + two + " REDUCE[t]", "<a MAP |" + two + " REDUCE[s]; <b MAP |" + one + " REDUCE[t]",
			"breaking: partitions-may-change repartition-taken-over; drain app-" + one + "-repartition app-" + two + "-repartition"},
		// The name hides whether the new processor is the removed one.
		{"<a MAPVALUES MAP |r REDUCE[s]", "<a MAP |r tidy REDUCE[s]",
			"caution: step-crosses-repartition? steps-added steps-removed" + drained},
		{"<a MAPVALUES MAP |r FILTER REDUCE[s]", "<a MAP |r tidy REDUCE[s]",
			"caution: step-crosses-repartition? steps-removed steps-replaced" + drained},
	})
}

// Kafka's refusal of a pattern is reported once, and hides no other error.
func TestANewErrorBesideAPattern(t *testing.T) {
	checkEdits(t, analyzer.Settings{Protocol: "streams"}, []edit{
		{"<a >o", "<a >o; ~b.* >p", "breaking: group-refuses input-added output-added"},
		{"<a MAP PROCESSOR |r REDUCE[s]", "<a MAP |r PROCESSOR REDUCE[s]; ~b.* >p",
			"breaking: error-added group-refuses input-added key-may-change? output-added step-crosses-repartition" +
				"; drain app-r-repartition"},
	})
}

func TestEditsOfTasks(t *testing.T) {
	checkEdits(t, analyzer.Settings{}, []edit{
		{"<a PEEK PEEK >o; ~b.* >o", "<a PEEK PEEK =a; ~b.* +a >o", "caution: route-added route-removed source-moved steps-added"},
		// The checkpoint of the global stores still names g.
		{"!g; !h; <a >o", "!h; <a >o", "caution: input-removed local-state-clashes store-removed sub-topologies-renumbered"},
		{"<a >o; !g", "<a >o", "caution: input-removed store-removed"},
	})
	checkEdits(t, analyzer.Settings{Stores: map[string]string{"t": "unlogged"}}, []edit{
		{"<a REDUCE[t]", "<b REDUCE[s]; <a REDUCE[t]", "breaking: input-added store-added sub-topologies-renumbered unlogged-store-moved"},
	})
}

func TestOneUnknownPartitionCountIsNoProofOfAnotherSize(t *testing.T) {
	checkEdits(t, counts(map[string]int{"a": 3}), []edit{{"<a x[s]", "<a,b x[s]", "caution: input-added partitions-may-change"}})
}

func TestWhatAStreamsGroupRefuses(t *testing.T) {
	const sum, more = "<a AGGREGATE[s] >o", "<a AGGREGATE[s] >o; <b >p"
	for _, c := range []struct {
		old, before, updated, after string
		isRefused, needsNewGroup    bool
	}{
		{"~a.* >o", "classic", "~a.* >o", "streams", true, false},
		{"<a >o", "streams", "<a REDUCE[s] >o", "streams", true, true},
		{"<a =a |r PEEK; @a >o; <b >p", "streams", "<a =a; @a >o; <b =b |r PEEK; @b >p", "streams", true, true},
		{"<a =a; <b =b >p; @a |r PEEK", "streams", "<a =a; <b =b >p; @b |r PEEK", "streams", true, true},
		{sum, "", more, "streams", true, true},
		{sum, "streams", more, "", true, true},
		{sum, "", more, "", false, true},
		{sum, "classic", more, "", false, false},
		{sum, "", more, "classic", false, false},
		// Only a classic group can subscribe by pattern.
		{"~a.* >o", "", more, "", false, false},
		{sum, "", "~a.* >o", "", false, false},
	} {
		old := appOf(sketch(c.old), analyzer.Settings{Protocol: c.before})
		d := judgeApps(t, old, appOf(sketch(c.updated), analyzer.Settings{Protocol: c.after}))
		if slices.Contains(kinds(d.Changes), "group-refuses") != c.isRefused || d.Plan.NewGroup != c.needsNewGroup {
			t.Errorf("%+v: got %s, and a new group is %v", c, outcome(d), d.Plan.NewGroup)
		}
	}
}
