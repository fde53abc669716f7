package compare_test

import (
	"fmt"
	"testing"

	"topolens/analyzer"
	"topolens/internal/analysis/compare"
	"topolens/internal/analysis/finding"
	"topolens/internal/testkit/fixture"
	"topolens/internal/testkit/ruletest"
	"topolens/workspace"
)

// pair is two sketches, each with its options.
type pair struct {
	old, updated  string
	before, after analyzer.Options
}

func both(old, updated string, s analyzer.Settings) pair {
	return pair{old, updated, analyzer.Options{Settings: s}, analyzer.Options{Settings: s}}
}

func plain(old, updated string) pair { return pair{old: old, updated: updated} }

func counts(partitions map[string]int) analyzer.Settings {
	return analyzer.Settings{Partitions: partitions}
}

func TestEachKindHasAHitAndANearMiss(t *testing.T) {
	const sum = "<a AGGREGATE[s] >o"
	unlogged := analyzer.Settings{Stores: map[string]string{"s": "unlogged"}}
	streams := analyzer.Settings{Protocol: "streams"}
	fromSource := analyzer.Settings{Stores: map[string]string{"s": "source-topic", "t": "source-topic"}}
	id := func(id string) analyzer.Options { return analyzer.Options{ApplicationID: id} }
	with := func(s analyzer.Settings) analyzer.Options { return analyzer.Options{Settings: s} }
	keeping := func(kind string) analyzer.Options {
		return with(analyzer.Settings{Stores: map[string]string{"s": kind}})
	}
	// Each kind has a pair that triggers it, and then a similar pair that does not.
	cases := map[string][2]pair{
		"prefix-changed": {
			{"<a >o", "<a >o", id("shop"), id("shop-v2")},
			{sum, sum, id("shop"), id("shop")},
		},
		"store-rekeyed": {
			plain("<a MAP |r AGGREGATE[s]", "<a MAP KEY-SELECT |r AGGREGATE[s]"),
			plain("<a MAP |r AGGREGATE[s]", "<a KEY-SELECT MAP |r AGGREGATE[s]"),
		},
		"store-rewired": {
			plain("<a =a eu AGGREGATE[s]; @a us >o", "<a =a us AGGREGATE[s]; @a eu >o"),
			plain("<a eu us AGGREGATE[s]", "<a us eu AGGREGATE[s]"),
		},
		"store-renamed": {
			plain("<a AGGREGATE[] >o", "<a FILTER AGGREGATE[] >o"),
			plain("<a AGGREGATE[] >o", "<a AGGREGATE[] FILTER >o"),
		},
		"store-taken-over": {
			plain("<a =a REDUCE[] >x; @a REDUCE[] >y", "<a =a REDUCE[] >y; @a REDUCE[] >x"),
			plain("<a =a REDUCE[s] >x; @a REDUCE[t] >y", "<a =a REDUCE[t] >y; @a REDUCE[s] >x"),
		},
		"store-replaced": {
			plain(sum+"; <b >p", "<a >o; <b REDUCE[t] >p"),
			both(sum+"; <b >p", "<a >o; <b REDUCE[t] >p", unlogged),
		},
		"store-ambiguous": {
			plain("<a REDUCE[] >o", "<a REDUCE[] REDUCE[] >o"),
			plain("<a REDUCE[] >o", "<a =a REDUCE[] >o; @a REDUCE[] >p"),
		},
		"store-kind-changed": {
			{sum, sum, with(unlogged), analyzer.Options{}},
			both(sum, sum, unlogged),
		},

		"retention-shortened": {
			{sum, sum, keeping("window:7d"), keeping("window:1h")},
			{sum, sum, keeping("window:1h"), keeping("window:60m")},
		},
		"retention-lengthened": {
			{sum, sum, keeping("session:1h"), keeping("session:2h")},
			{sum, sum, keeping("window"), keeping("window:1h")},
		},

		"store-versioned": {
			{sum, sum, keeping("key-value"), keeping("versioned")},
			{sum, sum, keeping("versioned"), keeping("key-value")},
		},

		"unlogged-store-moved": {
			both(sum, "<b >p; "+sum, unlogged),
			both(sum, sum+"; <b >p", unlogged),
		},
		"repartition-renamed": {
			plain("<a MAP |r REDUCE[s]", "<a MAP |q REDUCE[s]"),
			plain("<a MAP |r REDUCE[s]", "<a MAP |q REDUCE[t] MAP |r REDUCE[s]"),
		},
		"repartition-taken-over": {
			plain("<a MAP |r REDUCE[s]; <b MAP |q REDUCE[t]", "<a MAP |q REDUCE[s]; <b MAP |r REDUCE[t]"),
			plain("<a MAP |r =r REDUCE[s]", "<a MAP |r =r REDUCE[s]; @r REDUCE[t]"),
		},
		"partitions-changed": {
			both(sum, "<a,b AGGREGATE[s] >o", counts(map[string]int{"a": 3, "b": 6})),
			both(sum, "<a,b AGGREGATE[s] >o", counts(map[string]int{"a": 6, "b": 3})),
		},
		"error-added": {
			plain("<a MAP PROCESSOR |r REDUCE[s]", "<a MAP |r PROCESSOR REDUCE[s]"),
			plain("<a MAP |r PROCESSOR REDUCE[s]", "<a FILTER MAP |r PROCESSOR REDUCE[s]"),
		},
		"group-refuses": {
			both(sum, sum+"; <b >o", streams),
			both(sum, sum+" >p", streams),
		},

		"key-may-change": {
			plain("<a MAP |r REDUCE[s]", "<a MAP tidy |r REDUCE[s]"),
			plain("<a pick |s REDUCE[s]", "<a tidy pick |s REDUCE[s]"),
		},
		"store-operator-changed": {
			plain(sum, "<a REDUCE[s] >o"),
			plain(sum, "<a total[s] >o"),
		},
		"local-state-clashes": {
			plain(sum+"; <b REDUCE[t]; !g", sum+"; !g"),
			plain(sum+"; <b >p; !g", sum+"; !g"),
		},
		"step-crosses-repartition": {
			plain("<a MAP trim |r REDUCE[s]", "<a MAP |r trim REDUCE[s]"),
			plain("<a MAP FILTER |r REDUCE[s]", "<a MAP |r MAPVALUES REDUCE[s]"),
		},
		"topic-rekeyed": {
			plain("<a >o", "<a KEY-SELECT >o"),
			plain("<a MAP >o", "<a MAPVALUES >o"),
		},
		"route-changed": {
			plain("<a >x >y; <b >x; <c >y", "<a >x >y; <b >y; <c >y"),
			plain("<a >x; <b >y", "<a FILTER >x; <b >y"),
		},
		"route-added": {
			plain("<a >x; <b >y", "<a >x >y; <b >y"),
			plain("<a >x", "<a =a >x; @a FOREACH"),
		},
		"route-removed": {
			plain("<a =a >x; <b +a FILTER >y", "<a >x; <b FILTER >y"),
			plain("<a =a >x; @a FOREACH", "<a >x"),
		},
		"steps-rewired": {
			plain("<a FILTER MAPVALUES >o", "<a MAPVALUES FILTER >o"),
			plain("<a FILTER MAPVALUES >o", "<a MAPVALUES PEEK >o"),
		},
		"store-removed": {
			plain(sum, "<a >o"),
			plain(sum, "<a AGGREGATE[t] >o"),
		},
		"store-added": {
			plain("<a >o", sum),
			plain(sum, "<a AGGREGATE[t] >o"),
		},
		"store-rebuilt": {
			both(sum, "<a AGGREGATE[t] >o", fromSource),
			plain(sum, "<a AGGREGATE[t] >o"),
		},
		"repartition-added": {
			plain(sum, "<a |r AGGREGATE[s] >o"),
			plain("<a |r AGGREGATE[s]", "<a |q AGGREGATE[s]"),
		},
		"repartition-removed": {
			plain("<a |r AGGREGATE[s] >o", sum),
			plain("<a |r AGGREGATE[s]", "<a |q AGGREGATE[s]"),
		},
		"partitions-may-change": {
			plain("<a,b,c,d,e REDUCE[s]", "<a,b,c,d,f REDUCE[s]"),
			plain("<a,b,c,d,e REDUCE[s]", "<e,d,c,b,a FILTER REDUCE[s]"),
		},
		"input-added": {
			plain("<a >o", "<a,b >o"),
			plain("<a,b >o", "<a =a; <b +a >o"),
		},
		"input-removed": {
			plain("<a,b >o", "<a >o"),
			plain("<a =a; <b +a >o", "<a,b >o"),
		},
		"output-added": {
			plain("<a >o", "<a >o >p"),
			plain("<a >o; <b >p", "<a >o >p; <b >p"),
		},
		"output-removed": {
			plain("<a >o >p", "<a >o"),
			plain("<a >o >p; <b >p", "<a >o; <b >p"),
		},

		"sub-topologies-renumbered": {
			plain(sum, "<b >p; "+sum),
			plain(sum, sum+"; <b >p"),
		},
		"store-moved": {
			plain("<a =a PEEK PEEK PEEK >p; @a REDUCE[s]", "<a =a PEEK PEEK PEEK >p; @a |r REDUCE[s]"),
			plain(sum, "<b >p; "+sum),
		},
		"source-moved": {
			plain("<a PEEK PEEK >o; <b >o", "<a PEEK PEEK =a; <b +a >o"),
			plain(sum, "<b >p; "+sum),
		},
		"protocol-changed": {
			{sum, sum, with(analyzer.Settings{Protocol: "classic"}), with(streams)},
			{sum, sum, analyzer.Options{}, with(streams)},
		},

		"steps-added": {
			plain("<a >o", "<a FILTER >o"),
			plain("<a FILTER >o", "<a paid >o"),
		},
		"steps-removed": {
			plain("<a FILTER >o", "<a >o"),
			plain("<a paid >o", "<a FILTER >o"),
		},
		"steps-replaced": {
			plain("<a FILTER >o", "<a paid >o"),
			plain("<a FILTER >o", "<a PEEK FILTER >o"),
		},
	}
	trials := []ruletest.Trial{move(t, "eu", "us", true), move(t, "eu", "eu", false), move(t, "", "us", false)}
	for kind, pairs := range cases {
		for i, p := range pairs {
			old := analyzer.Analyze(fixture.Parse(t, sketch(p.old)), p.before)
			updated := analyzer.Analyze(fixture.Parse(t, sketch(p.updated)), p.after)
			trials = append(trials, ruletest.Trial{
				Rule:  kind,
				Hit:   i == 0,
				Input: fmt.Sprintf("from %q to %q", p.old, p.updated),
				Found: kinds(compare.Compare(old, updated).Changes),
			})
		}
	}
	ruletest.Demand(t, finding.TwoVersions, append(trials, trialsOfFacts(t)...))
}

// move compares two applications, because a topology has no site.
func move(t *testing.T, from, to string, hit bool) ruletest.Trial {
	t.Helper()
	on := func(site string) *workspace.Application {
		return &workspace.Application{ID: "shop", Site: site, Topologies: []workspace.Topology{{Text: sketch("<a >o")}}}
	}
	result, err := compare.Judge(on(from), on(to), analyzer.Options{})
	if err != nil {
		t.Fatal(err)
	}
	input := fmt.Sprintf("from %q to %q", from, to)
	return ruletest.Trial{Rule: "site-changed", Hit: hit, Input: input, Found: ruletest.IDs(result.Changes)}
}
