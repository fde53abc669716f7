package compare_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"topolens/analyzer"
	"topolens/describe"
	"topolens/internal/analysis/compare"
	"topolens/internal/testkit/fixture"
	"topolens/internal/testkit/synthetic"
	"topolens/topology"
)

func TestMain(m *testing.M) { fixture.RunSeeded(m) }

func compareTexts(tb testing.TB, old, updated string) *compare.Comparison {
	tb.Helper()
	options := analyzer.Options{ApplicationID: "app"}
	return compare.Compare(analyzer.Analyze(fixture.Parse(tb, old), options), analyzer.Analyze(fixture.Parse(tb, updated), options))
}

var plan = compare.PlanOf

func kinds(changes []compare.Change) (all []string) {
	for _, change := range compare.Group(changes) {
		all = append(all, change.Kind)
	}
	return all
}

func saved(t *testing.T, name string) *compare.Comparison {
	t.Helper()
	return compareTexts(t, fixture.Text(t, "testdata/changes/"+name+".old.txt"), fixture.Text(t, "testdata/changes/"+name+".new.txt"))
}

// shift adds to every generated number, as a new operator before all the others would.
func shift(text string, by int) string {
	return regexp.MustCompile(`-\d{10}`).ReplaceAllStringFunc(text, func(index string) string {
		n, _ := strconv.Atoi(index[1:])
		return fmt.Sprintf("-%010d", n+by)
	})
}

func TestATopologyIsCompatibleWithItself(t *testing.T) {
	for id, c := range fixture.Written(t) {
		if got := compareTexts(t, c.Describe, describe.Print(fixture.Parse(t, c.Describe))); len(got.Changes) > 0 {
			t.Errorf("%s: %+v", id, got.Changes)
		}
	}
}

func TestShiftedNumbersAndAddressesAreNoChange(t *testing.T) {
	dynamic, large := fixture.Text(t, "testdata/cases/pattern-and-dynamic-sink.txt"), synthetic.Describe(40, 2)
	for _, pair := range [][2]string{{large, shift(large, 7)}, {dynamic, strings.Replace(dynamic, "@5d3411d", "@1", 1)}} {
		if got := compareTexts(t, pair[0], pair[1]); len(got.Changes) > 0 {
			t.Errorf("%+v", got.Changes)
		}
	}
}

// When every number shifts, each generated name is a rename, and no store counts as added or removed.
func TestEveryStoreIsRecognisedAfterAShift(t *testing.T) {
	for _, c := range fixture.Cases(t, fixture.Path("testdata/conformance/random-sample.jsonl")) {
		got := compareTexts(t, c.Describe, shift(c.Describe, 1000))
		for _, old := range got.Old.Stores {
			if updated := got.Stores[old]; updated == nil || updated.Name != shift(old.Name, 1000) {
				t.Errorf("%s: %s became %v", c.ID, old.Name, updated)
			}
		}
	}
}

func TestEditedPrograms(t *testing.T) {
	for name, want := range map[string]struct {
		verdict  compare.Verdict
		first    string
		fixHolds string
	}{
		// A selectKey before a topic that is read back.
		"rekey-loop": {compare.Breaking, "store-rekeyed", "Keep the old key"},
		// Two inputs swap the topics they are read back from.
		"loop-swap": {compare.Breaking, "store-rekeyed", "Keep the old key"},
		// A second selectKey after the first.
		"second-key": {compare.Breaking, "store-rekeyed", "Keep the old key"},
		// Two named key changes swap their stores, and so do two named branches.
		"named-keys-swap": {compare.Breaking, "store-rewired", "same records as before"},
		"named-arms-swap": {compare.Breaking, "store-rewired", "same records as before"},
		// Another count gets the same generated name.
		"replace-arm": {compare.Breaking, "store-ambiguous", "an explicit name"},
		// The store is renamed, and its old entries have the wrong keys.
		"rekey-plus-rename": {compare.Breaking, "store-renamed", "keep the new name"},
		// The join has its name already.
		"join-left-named": {compare.Breaking, "store-renamed", "withOtherStoreSupplier"},
		// A changelog is removed while another store starts empty.
		"table-topic": {compare.Breaking, "store-replaced", "separate deploys"},
		// A different operator writes to the same store.
		"count-to-reduce": {compare.Caution, "store-operator-changed", "their type"},
		// A filter is added, and pins keep the old names. The second pair has five pins.
		"groupbykey-fix":    {compare.Compatible, "steps-added", ""},
		"table-shift-fixed": {compare.Compatible, "steps-added", ""},

		"step-crosses-repartition":   {compare.Caution, "step-crosses-repartition", "do not use a rolling deploy"},
		"global-store-takes-task-id": {compare.Caution, "local-state-clashes", "Delete the local state"},
		"false-rekey-twin-writers":   {compare.Caution, "store-removed", "until you delete it"},
		"process-to-processvalues":   {compare.Caution, "repartition-removed", "Drain"},
		"table-loses-store":          {compare.Caution, "store-removed", "until you delete it"},
	} {
		c := saved(t, name)
		first := compare.Group(c.Changes)[0]
		if compare.VerdictOf(c.Changes) != want.verdict || first.Kind != want.first || !strings.Contains(first.Fix, want.fixHolds) {
			t.Errorf("%s: %+v", name, c.Changes)
		}
	}
	if got := kinds(saved(t, "table-loses-store").Changes); !slices.Equal(got, []string{"store-removed"}) {
		t.Errorf("only a store is removed, but got %v", got)
	}
	if changes := saved(t, "groupbykey-fix").Changes; len(changes) != 1 || changes[0].Subjects[0] != "node:KSTREAM-FILTER-0000000001" {
		t.Errorf("the first filter is the new one, but got %+v", changes)
	}
}

// A name hides what a processor does. Each of these edits may be harmless, but the description cannot show that.
func TestNamesHideNoHarm(t *testing.T) {
	for _, c := range [][3]string{
		{"<a |r REDUCE[s]", "<a pick |r REDUCE[s]", "key-may-change"},
		{"<a tidy |r REDUCE[s]", "<a pick tidy |r REDUCE[s]", "key-may-change"},
		{"<a PROCESSVALUES |r REDUCE[s]", "<a PROCESSOR |r REDUCE[s]", "key-may-change"},
		{"<a by-user |s REDUCE[s]", "<a by-region |s REDUCE[s]", "key-may-change"},
		{"<a x y |s REDUCE[s]", "<a y x |s REDUCE[s]", "key-may-change"},
		{"<a x =x y >o; @x |s REDUCE[s]", "<a x y =y >o; @y |s REDUCE[s]", "key-may-change"},
		{"<a KEY-SELECT |s REDUCE[s]", "<a tidy REDUCE[s]", "store-rekeyed"},
		{"<a MAPVALUES MAP |r REDUCE[s]", "<a log MAP |r MAPVALUES REDUCE[s]", "step-crosses-repartition"},
		{"<a =a |r =r PEEK; @r FILTER >o", "<a =a |r PEEK; @a FILTER >o", "step-crosses-repartition"},
		{"<a-v1 REDUCE[] >o-v1", "<a-v2 REDUCE[] >o-v2", "store-ambiguous"},
	} {
		got := compareTexts(t, sketch(c[0]), sketch(c[1]))
		if p := plan(got); len(got.Changes) == 0 || kinds(got.Changes)[0] != c[2] || p.Rolling || len(p.Calls) > 0 {
			t.Errorf("from %q to %q: got %v, with %+v", c[0], c[1], kinds(got.Changes), p)
		}
	}
	join := fixture.Written(t)["table-join"].Describe
	swapped := strings.NewReplacer("JOINTHIS", "JOINOTHER", "JOINOTHER", "JOINTHIS").Replace(join)
	if got := compareTexts(t, join, swapped); compare.VerdictOf(got.Changes) == compare.Compatible {
		t.Error("the sides of a table join have swapped")
	}
}

func TestEverydayEditsRaiseNoAlarm(t *testing.T) {
	for _, c := range [][2]string{
		{"<t table[t]; <a >o", "<t table[t]; <a PROCESSVALUES[t] >o"},
		{"<a PEEK KEY-SELECT |r REDUCE[s]", "<a pinned |r REDUCE[s]"},
		{"<a FILTER MAP |r REDUCE[s] PEEK >o", "<a paid pick |r total[s] log >o"},
	} {
		got := compareTexts(t, sketch(c[0]), sketch(c[1]))
		if compare.VerdictOf(got.Changes) == compare.Breaking || slices.Contains(kinds(got.Changes), "step-crosses-repartition") {
			t.Errorf("from %q to %q: got %v", c[0], c[1], kinds(got.Changes))
		}
	}
	listed, pattern := sketch("<orders-eu >o"), strings.Replace(sketch("<orders-eu >o"), "[orders-eu]", "orders-.*", 1)
	if drain := plan(compareTexts(t, listed, pattern)).Drain; len(drain) > 0 {
		t.Errorf("the pattern still reads %v", drain)
	}
}

func TestWhatIsDrainedAndWiped(t *testing.T) {
	for name, drain := range map[string]string{
		"through-to-rep":             "mid",
		"step-crosses-repartition":   "app-by-depot-repartition",
		"global-store-takes-task-id": "returns",
	} {
		if p := plan(saved(t, name)); !slices.Equal(p.Drain, []string{drain}) || p.Rolling || p.WipeLocalState != (drain == "returns") {
			t.Errorf("%s: %+v", name, p)
		}
	}
}

func TestAWipeThatEmptiesAnUnloggedStoreIsBreaking(t *testing.T) {
	analyze := func(version string) *analyzer.Analysis {
		settings := analyzer.Settings{Stores: map[string]string{"parcel-count": "unlogged"}}
		file := "testdata/changes/global-store-takes-task-id." + version + ".txt"
		return analyzer.Analyze(fixture.Topology(t, file), analyzer.Options{Settings: settings})
	}
	if changes := compare.Compare(analyze("old"), analyze("new")).Changes; compare.VerdictOf(changes) != compare.Breaking {
		t.Errorf("%+v", changes)
	}
}

func TestPlanOfARenamedRepartition(t *testing.T) {
	shop := fixture.Text(t, "testdata/forms/clean.txt")
	p := plan(compareTexts(t, shop, strings.ReplaceAll(shop, "by-customer", "by-buyer")))
	old, updated := []string{"app-by-customer-repartition"}, []string{"app-by-buyer-repartition"}
	if p.Rolling || !slices.Equal(p.Drain, old) || !slices.Equal(p.Orphaned, old) {
		t.Errorf("the old topic: %+v", p)
	}
	if !slices.Equal(p.Created, updated) || !slices.Contains(p.GrantACLs, "Read on "+updated[0]) {
		t.Errorf("the new topic: %+v", p)
	}
	// The global table's generated name has not shifted, so it needs no pin.
	if !slices.Equal(p.Pins, []string{`Grouped.as("by-customer")`}) {
		t.Errorf("pins: %q", p.Pins)
	}
	if !plan(compareTexts(t, shop, strings.ReplaceAll(shop, "shop.spend", "out"))).Rolling {
		t.Error("a changed output can be rolled")
	}
}

func TestTheFewestPins(t *testing.T) {
	for name, store := range map[string]int{"pins-left-join": 7, "pins-table-join": 8} {
		want := fmt.Sprintf(`Materialized.as("KSTREAM-AGGREGATE-STATE-STORE-%010d")`, store)
		if pins := plan(saved(t, name)).Pins; !slices.Equal(pins, []string{want}) {
			t.Errorf("%s: %q", name, pins)
		}
	}
	reduce := func(index int) string {
		return fmt.Sprintf(`Materialized.as("KSTREAM-REDUCE-STATE-STORE-%010d")`, index)
	}
	for _, c := range []struct {
		old, updated string
		want         []string
	}{
		// The first pin frees one number, which gives the second store its old number again.
		{"<a REDUCE[] >x; <b REDUCE[] >y", "<a FILTER REDUCE[] >x; <b REDUCE[] >y", []string{reduce(1)}},
		// A pin cannot make up for a removed operator, so both stores need a pin.
		{"<a FILTER REDUCE[] >x; <b REDUCE[] >y", "<a REDUCE[] >x; <b REDUCE[] >y", []string{reduce(2), reduce(6)}},
		// A new store gets the old one's number, and needs a name of its own.
		{"<a REDUCE[] >x", "<a =a REDUCE[] >y; @a REDUCE[] >x", []string{`Materialized.as("new-1")`, reduce(1)}},
	} {
		if pins := plan(compareTexts(t, sketch(c.old), sketch(c.updated))).Pins; !slices.Equal(pins, c.want) {
			t.Errorf("%s: got %q, want %q", c.updated, pins, c.want)
		}
	}
}

func TestNoPinsAreOfferedIfANameCannotBeKept(t *testing.T) {
	// Every number drops by one, and no call gives the shared store of a left join its generated name. The two window stores
	// of the join and the aggregation can keep their names.
	text := fixture.Text(t, "testdata/changes/pins-left-join.old.txt")
	p := plan(compareTexts(t, shift(text, 1), text))
	if len(p.Pins) > 0 || !slices.Equal(p.Unkept, []string{"KSTREAM-OUTERSHARED-0000000005-store"}) || len(p.Calls) != 3 {
		t.Errorf("%+v", p)
	}
}

func TestChangesWithOneCauseAreOne(t *testing.T) {
	var chains []string
	for i := range 18 {
		chains = append(chains, fmt.Sprintf("<in%d REDUCE[sum%d-v2] >out", i, i))
	}
	old := strings.Join(chains, ";") + "; <x REDUCE[alone]"
	groups := compare.Group(compareTexts(t, sketch(old), sketch(strings.NewReplacer("-v2", "-v3", "alone", "apart").Replace(old))).Changes)
	if len(groups) != 2 || len(groups[0].Items) != 18 || len(groups[1].Items) != 0 {
		t.Fatalf("%+v", groups)
	}
	if !strings.Contains(groups[0].Message, "“v2” becomes “v3”") || len(groups[0].Stores) != 36 {
		t.Errorf("%+v", groups)
	}
}

func TestSizeHidesNothing(t *testing.T) {
	var inputs []string
	for i := range 300 {
		inputs = append(inputs, fmt.Sprintf("<in%d MAP +all =all", i))
	}
	merged := "<first =all;" + strings.Join(inputs, ";") + " |r REDUCE[s]"
	for _, c := range []struct{ old, updated, want string }{
		{
			"<a" + strings.Repeat(" MAPVALUES", 1000) + " =a eu REDUCE[s] >x; @a us REDUCE[t] >y",
			"<a" + strings.Repeat(" PEEK MAPVALUES", 1000) + " =a us REDUCE[s] >x; @a eu REDUCE[t] >y", "store-rewired",
		},
		{merged, strings.Replace(merged, "<in200 MAP", "<in200 MAP KEY-SELECT", 1), "store-rekeyed"},
	} {
		if got := kinds(compareTexts(t, sketch(c.old), sketch(c.updated)).Changes); got[0] != c.want {
			t.Errorf("got %v, want %s", got, c.want)
		}
	}
}

func TestOneSinkOfAHubWritesElsewhere(t *testing.T) {
	claims := fixture.Text(t, "testdata/large/claims.txt")
	const sink = "KSTREAM-SINK-0000000096 (topic: acme.insurance."
	c := compareTexts(t, claims, strings.Replace(claims, sink+"payouts.v2", sink+"estimates.v1", 1))
	topics := []string{"acme.insurance.payouts.v2", "acme.insurance.estimates.v1"}
	if len(c.Changes) != 1 || c.Changes[0].Kind != "route-changed" || !slices.Equal(c.Changes[0].Topics, topics) {
		t.Errorf("%+v", c.Changes)
	}
}

// paths counts the paths from each source's topic to each sink's topic, by walking all of them.
func paths(t *topology.Topology) map[string]int {
	found := map[string]int{}
	var walk func(from string, node *topology.Node)
	walk = func(from string, node *topology.Node) {
		if node.Kind == topology.Sink {
			found[from+" to "+node.Topics[0]]++
		}
		for _, next := range node.Successors {
			walk(from, next)
		}
	}
	for node := range t.Nodes() {
		if node.Kind == topology.Source {
			walk(node.Topics[0], node)
		}
	}
	return found
}

// The test reconnects a random edge or sink in a service of similar pipelines. If that changes a route, the verdict must not be compatible.
func TestNoChangedRouteIsCompatible(t *testing.T) {
	claims := fixture.Text(t, "testdata/large/claims.txt")
	before := paths(fixture.Parse(t, claims))
	rerouted := 0
	rapid.Check(t, func(r *rapid.T) {
		edited := fixture.Parse(t, claims)
		nodes := slices.DeleteFunc(slices.Collect(edited.Nodes()), func(n *topology.Node) bool { return n.Kind == topology.Source })
		node, other := rapid.SampledFrom(nodes).Draw(r, "node"), rapid.SampledFrom(nodes).Draw(r, "other")
		isEarlierProcessor := other.Kind == topology.Processor && other.SubTopology == node.SubTopology && other.Line < node.Line
		switch parent := node.Predecessors[0]; {
		case node.Kind == topology.Sink && other.Kind == topology.Sink:
			node.Topics = other.Topics
		case isEarlierProcessor && !slices.Contains(node.Predecessors, other):
			parent.Successors = slices.DeleteFunc(parent.Successors, func(n *topology.Node) bool { return n == node })
			node.Predecessors = node.Predecessors[1:]
			topology.Connect(other, node)
		default:
			r.Skip()
		}
		if maps.Equal(paths(edited), before) {
			return
		}
		rerouted++
		if c := compareTexts(t, claims, describe.Print(edited)); compare.VerdictOf(c.Changes) == compare.Compatible {
			r.Fatalf("%s now hangs on %s: %+v", node.Name, other.Name, c.Changes)
		}
	})
	if rerouted == 0 {
		t.Error("no edit changed a route")
	}
}

// Unrelated topologies of every shape are a hard pair for the matching and for the pins.
func TestAnyTwoTopologiesDiffer(t *testing.T) {
	cases := fixture.Cases(t, fixture.Path("testdata/conformance/random-sample.jsonl"))
	for i, c := range cases[1:] {
		got := compareTexts(t, cases[i].Describe, c.Describe)
		if len(got.Changes) == 0 || len(plan(got).Created) > 0 && compare.VerdictOf(got.Changes) == compare.Compatible {
			t.Errorf("%s to %s: %+v", cases[i].ID, c.ID, got.Changes)
		}
	}
}

// Names can mislead: a processor may have a name like a generated one, and a topic may have a name like an internal one.
func TestMisleadingNamesNeitherCrashNorPass(t *testing.T) {
	cases := fixture.Cases(t, fixture.Path("testdata/conformance/random-sample.jsonl"))
	prefixes := []string{
		"KSTREAM-WINDOWED", "KSTREAM-JOINTHIS", "KSTREAM-OUTEROTHER", "KSTREAM-BRANCH", "KSTREAM-MERGE", "KSTREAM-PROCESSOR",
		"KSTREAM-AGGREGATE", "KSTREAM-TOTABLE", "KTABLE-SOURCE", "KTABLE-SUPPRESS", "KTABLE-FK-JOIN-SUBSCRIPTION-PROCESSOR", "mine",
	}
	suffixes := []string{"", "", "", "1", "-repartition", "-repartition-filter", "-this-windowed", "-subscription-receive"}
	rapid.Check(t, func(r *rapid.T) {
		old := rapid.SampledFrom(cases).Draw(r, "case").Describe
		edited := fixture.Parse(t, old)
		nodes := slices.Collect(edited.Nodes())
		for i := range rapid.IntRange(1, 6).Draw(r, "edits") {
			node, other := rapid.SampledFrom(nodes).Draw(r, "node"), rapid.SampledFrom(nodes).Draw(r, "other")
			prefix, suffix := rapid.SampledFrom(prefixes).Draw(r, "prefix"), rapid.SampledFrom(suffixes).Draw(r, "suffix")
			node.Name = fmt.Sprintf("%s-%010d%s", prefix, 900+i, suffix)
			if node.Kind == topology.Sink && len(other.Topics) > 0 {
				node.Topics = other.Topics[:1]
			} else if node.Kind == topology.Processor && other.SubTopology == node.SubTopology && !node.SubTopology.Global {
				node.Stores = other.Stores
			}
		}
		text := describe.Print(edited)
		if found, _ := describe.Read(text); len(found[0].Problems) > 0 {
			r.Skip()
		}
		for _, pair := range [][2]string{{old, text}, {text, old}, {text, shift(text, 1)}} {
			c := compareTexts(t, pair[0], pair[1])
			if p := plan(c); compare.VerdictOf(c.Changes) == compare.Compatible && len(p.Created)+len(p.Orphaned)+len(p.GrantACLs) > 0 {
				r.Fatalf("compatible, with %+v", p)
			}
		}
		if changes := compareTexts(t, text, text).Changes; len(changes) > 0 {
			r.Fatalf("differs from itself: %+v", changes)
		}
	})
}

func BenchmarkCompare(b *testing.B) {
	for _, size := range []int{1, 10} {
		service := synthetic.OfSize(3000*size, 1)
		var stores, comb []string
		for i := range 3000 * size {
			stores = append(stores, fmt.Sprintf("s%d-v2", i))
		}
		for i := range 600 * size {
			comb = append(comb, fmt.Sprintf("<in%d MAP +all =all |r%d REDUCE[] =all >out%d", i, i, i%7))
		}
		oneOwner := "<a PROCESSOR[" + strings.Join(stores, ",") + "]"
		chain := "<first =all;" + strings.Join(comb, ";")
		for _, pair := range [][3]string{
			{"service", service, strings.ReplaceAll(shift(service, 1), "KSTREAM-PEEK", "KSTREAM-FILTER")},
			{"stores", sketch(oneOwner), sketch(strings.ReplaceAll(oneOwner, "-v2", "-v3"))},
			{"chain", sketch(chain), sketch(strings.ReplaceAll(chain, "MAP +all", "FILTER MAP +all"))},
		} {
			b.Run(fmt.Sprintf("%s/x%d", pair[0], size), func(b *testing.B) {
				old := analyzer.Analyze(fixture.Parse(b, pair[1]), analyzer.Options{})
				updated := analyzer.Analyze(fixture.Parse(b, pair[2]), analyzer.Options{})
				for b.Loop() {
					plan(compare.Compare(old, updated))
				}
			})
		}
	}
}
