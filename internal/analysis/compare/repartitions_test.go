package compare_test

import (
	"slices"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/internal/analysis/compare"
)

// topicsOfKind lists the topics of the changes of one kind, without the application id.
func topicsOfKind(d *compare.Result, kind string) string {
	var topics []string
	for _, change := range d.Changes {
		if change.Kind == kind {
			topics = append(topics, change.Topics...)
		}
	}
	slices.Sort(topics)
	return strings.ReplaceAll(strings.Join(topics, " "), "app-", "")
}

func TestADroppedRepartitionMayHaveSetTheSize(t *testing.T) {
	const joined = "cases-store-changelog j-repartition t-repartition"
	inputs := map[string]int{analyzer.Any: 3, "external": 12}
	explicit := func(count int) map[string]int {
		return map[string]int{analyzer.Any: 3, "external": 12, "from-external-repartition": count}
	}
	cluster := func(count int) map[string]int {
		return map[string]int{
			"cases": 3, "external": 12, "app-from-external-repartition": count,
			"app-j-repartition": count, "app-t-repartition": count, "app-cases-store-changelog": count,
		}
	}
	for name, c := range map[string]struct {
		settings           analyzer.Settings
		mayChange, changes string
	}{
		"no counts":              {analyzer.Settings{}, joined, ""},
		"counts of the inputs":   {analyzer.Settings{Partitions: inputs}, joined, ""},
		"its count is 3":         {analyzer.Settings{Partitions: explicit(3)}, "", joined},
		"its count is 12":        {analyzer.Settings{Partitions: explicit(12)}, "", ""},
		"the cluster has 3":      {analyzer.Settings{Cluster: cluster(3)}, "", joined},
		"the cluster has 12 too": {analyzer.Settings{Cluster: cluster(12)}, "", ""},
	} {
		d := diffOfSaved(t, "sizing-repartition-dropped", c.settings)
		if topicsOfKind(d, "partitions-may-change") != c.mayChange || topicsOfKind(d, "partitions-changed") != c.changes {
			t.Errorf("%s: %+v", name, d.Changes)
		}
		if (len(d.Plan.Reset) == 3) != (c.changes != "") {
			t.Errorf("%s: resets for %q", name, d.Plan.Reset)
		}
	}
	warning := diffOfSaved(t, "sizing-repartition-dropped", analyzer.Settings{}).Changes[1]
	phrases := []string{"no longer depends on “from-external-repartition”", "withNumberOfPartitions", "would fail at start-up"}
	for _, phrase := range phrases {
		if !strings.Contains(warning.Message+warning.Fix, phrase) || !warning.Ambiguous {
			t.Errorf("no %q in %+v", phrase, warning)
		}
	}
}

func TestTheClusterSettlesOnlyTheOldVersionsHiddenCounts(t *testing.T) {
	// After a key change, the description does not show whether Grouped.as or repartition() names the topic.
	const called, automatic = "<a MAP |r REDUCE[s]", "<a MAP |s REDUCE[s]"
	for name, c := range map[string]struct {
		old, updated string
		cluster      map[string]int
		want         string
		isGuess      bool
	}{
		"it had a count":        {called, automatic, map[string]int{"a": 6, "app-s-changelog": 1}, "partitions-changed", false},
		"it had none":           {called, automatic, map[string]int{"a": 6, "app-s-changelog": 6}, "", false},
		"the input is unlisted": {called, automatic, map[string]int{"app-s-changelog": 6}, "partitions-may-change", true},
		"the topic is unlisted": {called, automatic, map[string]int{"a": 6}, "partitions-may-change", true},
		"it is new":             {automatic, called, map[string]int{"a": 6, "app-s-changelog": 6}, "partitions-may-change", true},
		"it stays":              {called, called, map[string]int{"a": 6, "app-s-changelog": 1}, "", false},
	} {
		settings := analyzer.Settings{Cluster: c.cluster}
		var got compare.Change
		for _, change := range judgeApps(t, appOf(sketch(c.old), settings), appOf(sketch(c.updated), settings)).Changes {
			if strings.HasPrefix(change.Kind, "partitions-") {
				got = change
			}
		}
		if got.Kind != c.want || got.Ambiguous != c.isGuess {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestAHiddenCountIsReportedOnlyWhereAKeptTopicFollowsIt(t *testing.T) {
	const table = "<t table[t]; "
	for name, c := range map[string][3]string{
		"before a store":             {"<a |r REDUCE[s]", "<a REDUCE[s]", "s-changelog"},
		"before another call":        {"<a |q |r REDUCE[s]", "<a |r REDUCE[s]", "r-repartition s-changelog"},
		"bypassed":                   {"<a |r =r FOREACH; @r REDUCE[s]", "<a =a |r FOREACH; @a REDUCE[s]", "s-changelog"},
		"Kafka's takes its place":    {"<a MAP |r REDUCE[s]", "<a MAP |s REDUCE[s]", "s-changelog"},
		"with nothing behind it":     {"<a =a REDUCE[s]; @a |r >o", "<a =a REDUCE[s]; @a >o", ""},
		"before a topic of yours":    {"<a |r >mid; <mid REDUCE[s]", "<a >mid; <mid REDUCE[s]", ""},
		"before a join with a table": {table + "<a |r JOIN[t] >o", table + "<a JOIN[t] >o", ""},
		"named after its store":      {"<a MAP |s REDUCE[s]", "<a MAPVALUES REDUCE[s]", ""},
		"named after its groupBy":    {"<a by-user |by-user REDUCE[s]", "<a REDUCE[s]", ""},
		"only its number shifts": {
			"<a |KSTREAM-REPARTITION-0000000001 REDUCE[s]", "<a FILTER |KSTREAM-REPARTITION-0000000002 REDUCE[s]", "",
		},
	} {
		for _, settings := range []analyzer.Settings{{}, {Partitions: map[string]int{analyzer.Any: 6}}} {
			one, other := appOf(sketch(c[0]), settings), appOf(sketch(c[1]), settings)
			for _, d := range []*compare.Result{judgeApps(t, one, other), judgeApps(t, other, one)} {
				told := slices.ContainsFunc(d.Changes, func(change compare.Change) bool {
					return strings.Contains(change.Fix, "withNumberOfPartitions")
				})
				if told != (c[2] != "") || told && topicsOfKind(d, "partitions-may-change") != c[2] {
					t.Errorf("%s, with %v: %+v", name, settings.Partitions, d.Changes)
				}
			}
		}
	}
}

func TestRepartitionsThatMergeOrSplitAreDrained(t *testing.T) {
	const (
		two    = "<a KEY-SELECT =k |x REDUCE[s] >o; @k FILTER |y REDUCE[t] >p"
		one    = "<a KEY-SELECT |both =k REDUCE[s] >o; @k FILTER REDUCE[t] >p"
		second = "<a KEY-SELECT |y =k REDUCE[s] >o; @k FILTER REDUCE[t] >p"
	)
	for name, c := range map[string]struct{ old, updated, drain, keyMayChange string }{
		"into a new topic": {two, one, "x y", ""},
		"into the second":  {two, second, "x y", ""},
		"split":            {one, two, "both", ""},
		"three":            {two + "; @k |z >q", one + "; @k >q", "x y z", ""},
		"two in a row": {
			"<a MAP |x =k REDUCE[s] >o; @k FILTER |y REDUCE[t] >p", "<a MAP |both =k REDUCE[s] >o; @k FILTER REDUCE[t] >p", "x y", "",
		},
		"beside a new named step": {
			two, "<a KEY-SELECT log |both =k REDUCE[s] >o; @k FILTER REDUCE[t] >p", "x y", "s-changelog t-changelog",
		},
		"before stateless steps": {
			"<a MAP =k |x one REDUCE[s]; @k |y two FOREACH", "<a MAP |both =k one REDUCE[s]; @k two FOREACH", "x y", "",
		},
		"across a step that moves": {
			"<a MAP =k |x one REDUCE[s]; @k |y two REDUCE[t]", "<a MAP =k two |both =k one REDUCE[s]; @k REDUCE[t]", "x y",
			"s-changelog t-changelog",
		},
		"behind a topic that feeds no state": {
			"<a |w MAP =k |x REDUCE[s] >o; @k |y REDUCE[t] >p", "<a |w MAP |both =k REDUCE[s] >o; @k REDUCE[t] >p", "x y", "",
		},
		"before a join": {
			"<t table[t]; <a MAP =k |x one REDUCE[s]; @k |y JOIN[t] MAP |z REDUCE[u]",
			"<t table[t]; <a MAP |both =k one REDUCE[s]; @k JOIN[t] MAP |z REDUCE[u]", "x y", "",
		},
		"two named key changes become one": {
			"<a =a first |x REDUCE[s] >o; @a second |y REDUCE[t] >p",
			"<a first |both =k REDUCE[s] >o; @k REDUCE[t] >p",
			"x y", "t-changelog",
		},
		"two key changes become one": {
			"<a =a KEY-SELECT |x REDUCE[s] >o; @a FILTER KEY-SELECT |y REDUCE[t] >p", one, "x y", "t-changelog",
		},
	} {
		d := judgeApps(t, appSketched(c.old), appSketched(c.updated))
		drain := strings.NewReplacer("app-", "", "-repartition", "").Replace(strings.Join(slices.Sorted(slices.Values(d.Plan.Drain)), " "))
		if d.Verdict != compare.Caution || drain != c.drain || d.Plan.Rolling || len(d.Plan.Calls) > 0 {
			t.Errorf("%s: drains %q: %+v", name, drain, d.Changes)
		}
		if topicsOfKind(d, "key-may-change") != c.keyMayChange {
			t.Errorf("%s: %+v", name, d.Changes)
		}
	}
}

func TestAStoreThatAMergeRenamesGetsItsPin(t *testing.T) {
	old := appSketched("<a =a KEY-SELECT |x REDUCE[s] >o; @a FILTER KEY-SELECT |y REDUCE[] >p")
	d := judgeApps(t, old, appSketched("<a KEY-SELECT |both =k REDUCE[s] >o; @k FILTER REDUCE[] >p"))
	// The old version uses 12 numbers before this store: a source, two key changes, a filter, a reduce, a sink and three for each topic.
	want := []string{`Materialized.as("KSTREAM-REDUCE-STATE-STORE-0000000012")`}
	if d.Verdict != compare.Breaking || !slices.Equal(d.Plan.Pins, want) {
		t.Errorf("%s, with %q: %+v", d.Verdict, d.Plan.Pins, d.Changes)
	}
}

func TestAMergeHidesNoLoss(t *testing.T) {
	const twoKeys = "<a =a KEY-SELECT |x REDUCE[s] >o; @a MAP |y REDUCE[t] >p"
	for name, c := range map[string][3]string{
		"a store is renamed too": {
			"<a MAP =k |x REDUCE[s] >o; @k |y REDUCE[t] >p", "<a MAP |both =k REDUCE[s] >o; @k REDUCE[u] >p", "store-replaced",
		},
		"a store moves to the topic of another key": {twoKeys, "<a KEY-SELECT |x =k REDUCE[s] >o; @k REDUCE[t] >p", "store-rekeyed"},
		"a split brings a key change":               {"<a KEY-SELECT |both =k REDUCE[s] >o; @k REDUCE[t] >p", twoKeys, "store-rekeyed"},
		"the second of two key changes goes": {
			"<a KEY-SELECT =k |x REDUCE[s] >o; @k MAP |y REDUCE[t] >p", "<a KEY-SELECT |both =k REDUCE[s] >o; @k REDUCE[t] >p",
			"store-rekeyed",
		},
		"a key change is new": {
			"<a MAP =k |x REDUCE[s] >o; @k |y REDUCE[t] >p", "<a MAP KEY-SELECT |both =k REDUCE[s] >o; @k REDUCE[t] >p", "store-rekeyed",
		},
		"a named key change goes, with the second of two topics in a row": {
			"<a MAP |x REDUCE[s] pick |y REDUCE[t]", "<a MAP |x REDUCE[s] REDUCE[t]", "store-rekeyed",
		},
		"the same, and the first is renamed": {
			"<a MAP |x REDUCE[s] pick |y REDUCE[t]", "<a MAP |z REDUCE[s] REDUCE[t]", "store-rekeyed",
		},
		"a named key change goes, with a topic beside one that stays": {
			"<a MAP =k |x REDUCE[s] >o; @k pick |y REDUCE[t] >p", "<a MAP |x =k REDUCE[s] >o; @k REDUCE[t] >p", "store-rekeyed",
		},
		"a named key change goes, and its two topics merge": {
			"<a pick =k |x REDUCE[s] >o; @k |y REDUCE[t] >p", "<a |both =k REDUCE[s] >o; @k REDUCE[t] >p", "store-rekeyed",
		},
		"a split brings a named step": {
			"<a MAP |both =k REDUCE[s] >o; @k REDUCE[t] >p", "<a MAP =k |x REDUCE[s] >o; @k pick |y REDUCE[t] >p", "store-rekeyed",
		},
		"both are only renamed": {
			"<a MAP =k |x REDUCE[s] >o; @k |y REDUCE[t] >p", "<a MAP =k |v REDUCE[s] >o; @k |w REDUCE[t] >p", "repartition-renamed",
		},
		"one is renamed, and another input's goes": {
			"<a MAP |x log =x; <b MAP |y +x REDUCE[s]", "<a MAP |z log =x; <b MAPVALUES +x REDUCE[s]", "repartition-renamed",
		},
		"the merged topic takes a third one's name": {
			"<a MAP =k |x REDUCE[s] >o; @k |y REDUCE[t] >p; <b MAP |z REDUCE[u]",
			"<a MAP |z =k REDUCE[s] >o; @k REDUCE[t] >p; <b MAP |w REDUCE[u]",
			"repartition-taken-over",
		},
	} {
		if d := judgeApps(t, appSketched(c[0]), appSketched(c[1])); d.Verdict != compare.Breaking || topicsOfKind(d, c[2]) == "" {
			t.Errorf("%s: %+v", name, d.Changes)
		}
	}
}

func TestAResetNeedsAKeyChangeThatTheDescriptionShows(t *testing.T) {
	for step, isShown := range map[string]bool{"KEY-SELECT": true, "pick": false, "PROCESSOR": false} {
		without, with := appSketched("<a REDUCE[s] >o"), appSketched("<a "+step+" |s REDUCE[s] >o")
		for _, d := range []*compare.Result{judgeApps(t, without, with), judgeApps(t, with, without)} {
			if d.Verdict != compare.Breaking || (len(d.Plan.Reset) > 0) != isShown || (len(d.Plan.MayNeedReset) > 0) == isShown {
				t.Errorf("%s: %+v", step, d.Plan)
			}
		}
	}
}
