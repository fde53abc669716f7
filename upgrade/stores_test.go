package upgrade_test

import (
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/upgrade"
)

func TestEditsOfStores(t *testing.T) {
	checkEdits(t, analyzer.Settings{}, []edit{
		// The store that goes may be the one that comes, so neither is told as a mere caution.
		{"<a AGGREGATE[] |r", "<a |r REDUCE[]", "breaking: store-replaced?"},
		{"<a REDUCE[]", "<a AGGREGATE[] REDUCE[]", "breaking: store-added store-renamed"},
		// Each store gets the records of the other input.
		{"<a REDUCE[s]; <b REDUCE[t]", "<a REDUCE[t]; <b REDUCE[s]", "breaking: partitions-may-change route-changed store-moved store-rekeyed"},
		{"<a MAP |r REDUCE[s]", "<a MAP KEY-SELECT |r AGGREGATE[s]", "breaking: steps-added store-rekeyed topic-rekeyed; drain app-r-repartition"},
	})
}

func TestAStoreChangesItsKind(t *testing.T) {
	const sum = "<a AGGREGATE[s] >o"
	for _, c := range []struct {
		before, after, want string
		resets              bool
	}{
		{"key-value", "window:1h", "breaking: store-kind-changed", true},
		{"key-value", "unlogged", "caution: store-kind-changed", false},
		{"unlogged", "key-value", "breaking: store-kind-changed", false},
		{"window:2h", "window:1h", "breaking: retention-shortened", false},
	} {
		as := func(kind string) analyzer.Settings { return analyzer.Settings{Stores: map[string]string{"s": kind}} }
		d := diffOfApps(t, appOf(sketch(sum), as(c.before)), appOf(sketch(sum), as(c.after)))
		if outcome(d) != c.want || (len(d.Plan.Reset) > 0) != c.resets {
			t.Errorf("%+v: got %s, and resets %q", c, outcome(d), d.Plan.Reset)
		}
	}
	// A global store is filled from its topic, so it loses nothing.
	if d := diffOfApps(t, appSketched("<g REDUCE[g]"), appSketched("!g")); d.Verdict != upgrade.Caution {
		t.Error(outcome(d))
	}
	unlogged := analyzer.Settings{Stores: map[string]string{"s": "unlogged"}}
	if d := diffOfApps(t, appOf(sketch(sum), unlogged), appOf(sketch("<a >o"), unlogged)); topicsOfKind(d, "store-removed") != "" {
		t.Errorf("a store with no changelog leaves no topic: %+v", d.Changes)
	}
}

// Some tools number the global stores apart from the sub-topologies.
func TestAGlobalStoreMayShareItsNumberWithTasksThatStay(t *testing.T) {
	text := strings.Replace(sketch("<a REDUCE[s]; !g"), "Sub-topology: 1", "Sub-topology: 0", 1)
	if changes := compare(t, text, text).Changes; len(changes) > 0 {
		t.Errorf("%+v", changes)
	}
}
