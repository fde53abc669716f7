package compare_test

import (
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/internal/analysis/compare"
)

func TestEditsOfStores(t *testing.T) {
	const generated = "KSTREAM-REDUCE-STATE-STORE-0000000001"
	checkEdits(t, analyzer.Settings{}, []edit{
		// The removed store may be the added store, so the verdict is breaking and not only a caution.
		{"<a AGGREGATE[] |r", "<a |r REDUCE[]", "breaking: store-replaced?"},
		{"<a REDUCE[]", "<a AGGREGATE[] REDUCE[]", "breaking: store-added store-renamed"},
		{"<a REDUCE[s]; <b REDUCE[t] >o", "<a REDUCE[u]; <b >o; <c REDUCE[v]", "breaking: input-added store-renamed store-replaced?"},
		// A generated name moves to another operator. That is certain if the description shows where one of the two operators is now.
		{"<a REDUCE[] >x", "<a =a REDUCE[] >y; @a REDUCE[] >x", "breaking: output-added store-renamed store-taken-over"},
		{"<a REDUCE[] >x; <b REDUCE[] >y", "<b REDUCE[] >y",
			"breaking: input-removed output-removed partitions-may-change store-taken-over sub-topologies-renumbered; drain a"},
		{"<a x[" + generated + "] >x", "<b y[" + generated + "] >y",
			"breaking: input-added input-removed output-added output-removed partitions-may-change store-taken-over?; drain a"},
		// Another store feeds u. The new store a is judged before it.
		{"<a =a REDUCE[s] PROCESSOR[u]; @a REDUCE[t]", "<a =a AGGREGATE[a]; @a REDUCE[s]; @a REDUCE[t] PROCESSOR[u]",
			"breaking: route-changed store-added store-rewired"},
		// Each store gets the records of the other input.
		{"<a REDUCE[s]; <b REDUCE[t]", "<a REDUCE[t]; <b REDUCE[s]",
			"breaking: partitions-may-change route-changed store-moved store-rekeyed"},
		{"<a MAP |r REDUCE[s]", "<a MAP KEY-SELECT |r AGGREGATE[s]",
			"breaking: steps-added store-rekeyed topic-rekeyed; drain app-r-repartition"},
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
		d := judgeApps(t, appOf(sketch(sum), as(c.before)), appOf(sketch(sum), as(c.after)))
		if outcome(d) != c.want || (len(d.Plan.Reset) > 0) != c.resets {
			t.Errorf("%+v: got %s, and resets %q", c, outcome(d), d.Plan.Reset)
		}
	}
	// A global store is filled from its topic. A table has the same contents, but an aggregation does not.
	global := appSketched("!g")
	for chain, verdict := range map[string]compare.Verdict{"<g TABLE[g]": compare.Caution, "<g REDUCE[g]": compare.Breaking} {
		local := appOf(strings.ReplaceAll(sketch(chain), "KSTREAM-TABLE-", "KTABLE-SOURCE-"), analyzer.Settings{})
		for _, d := range []*compare.Result{judgeApps(t, local, global), judgeApps(t, global, local)} {
			if d.Verdict != verdict {
				t.Error(chain, outcome(d))
			}
		}
	}
	unlogged := analyzer.Settings{Stores: map[string]string{"s": "unlogged"}}
	if d := judgeApps(t, appOf(sketch(sum), unlogged), appOf(sketch("<a >o"), unlogged)); topicsOfKind(d, "store-removed") != "" {
		t.Errorf("a store with no changelog leaves no topic: %+v", d.Changes)
	}
}

// The rows of one topic do not belong in the table of another.
func TestWhichStoresAreTheSameAfterARename(t *testing.T) {
	described := func(chains string) string {
		return strings.ReplaceAll(sketch(chains), "KSTREAM-TABLE-", "KTABLE-SOURCE-")
	}
	for _, c := range []struct{ old, updated, store, want string }{
		{"<a TABLE[s] x >o", "<a TABLE[t] x >o", "s", "t"},
		{"<a TABLE[s] x >o", "<b TABLE[t] x >o", "s", ""},
		{"<a TABLE[] x >o", "<b TABLE[] x >o", "KTABLE-SOURCE-STATE-STORE-0000000001", "KTABLE-SOURCE-STATE-STORE-0000000001"},
		{"<a sum[s] x >o", "<b sum[t] x >o", "s", "t"},
		{"<a join[a-shared-join-store,s]", "<a join[t,z-shared-join-store]", "s", "t"},
	} {
		comparison, got := compareTexts(t, described(c.old), described(c.updated)), ""
		if partner := comparison.Stores[comparison.Old.Store(c.store)]; partner != nil {
			got = partner.Name
		}
		if got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

// Some tools number the global stores apart from the sub-topologies.
func TestAGlobalStoreMayShareItsNumberWithTasksThatStay(t *testing.T) {
	text := strings.Replace(sketch("<a REDUCE[s]; !g"), "Sub-topology: 1", "Sub-topology: 0", 1)
	if changes := compareTexts(t, text, text).Changes; len(changes) > 0 {
		t.Errorf("%+v", changes)
	}
}
