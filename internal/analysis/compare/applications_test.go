package compare_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/internal/analysis/compare"
	"topolens/workspace"
)

func TestChangesOutsideTheTopologies(t *testing.T) {
	type app = workspace.Application
	text := workspace.Origin{IsText: true}
	const renamed = "breaking: prefix-changed; drain shop-r-repartition"
	for name, c := range map[string]struct {
		old, updated  app
		givenID, want string
	}{
		"two ids":                    {app{ID: "shop"}, app{ID: "store"}, "", renamed},
		"two ids, and one is given":  {app{ID: "shop"}, app{ID: "store"}, "shop", renamed},
		"the given id wins over one": {app{ID: "shop"}, app{ID: "file", IDIsLabel: true}, "store", "compatible:"},
		"and over the new one":       {app{ID: "file", IDIsLabel: true}, app{ID: "shop"}, "store", "compatible:"},
		"a label and an id":          {app{ID: "file", IDIsLabel: true}, app{ID: "shop"}, "", "caution: prefix-changed?"},
		"an id and a label":          {app{ID: "shop"}, app{ID: "file", IDIsLabel: true}, "", "caution: prefix-changed?"},
		"one label":                  {app{ID: "file", IDIsLabel: true}, app{ID: "file", IDIsLabel: true}, "", "compatible:"},
		"a text says nothing else": {app{ID: "shop", Reads: []string{"x"}}, app{ID: "new", IDIsLabel: true, Origin: text}, "",
			"compatible:"},
		"a plain consumer": {app{ID: "shop"}, app{ID: "shop", Reads: []string{"x"}}, "", "caution: input-added"},
		"a plain producer": {app{ID: "shop", Writes: []string{"x"}}, app{ID: "shop"}, "", "caution: output-removed"},
		"a text takes the other's settings": {
			app{ID: "shop", Origin: text}, app{ID: "shop",
				Settings: analyzer.Settings{Stores: map[string]string{"s": "unlogged"}}}, "", "compatible:",
		},
	} {
		c.old.Topologies = []workspace.Topology{{Text: sketch("<a MAP |r REDUCE[s]")}}
		c.updated.Topologies = c.old.Topologies
		d, err := compare.Judge(&c.old, &c.updated, analyzer.Options{ApplicationID: c.givenID})
		if err != nil {
			t.Fatal(err)
		}
		if got := outcome(d); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
		if c.givenID == "store" && d.Comparisons[0].Old.ApplicationID != "store" {
			t.Errorf("%s: the id is %s", name, d.Comparisons[0].Old.ApplicationID)
		}
	}
}

// named makes an application of named topologies, each given as "name: sketch".
func named(topologies ...string) *workspace.Application {
	app := &workspace.Application{ID: "app"}
	for _, one := range topologies {
		name, chains, _ := strings.Cut(one, ": ")
		text := strings.Replace(sketch(chains), "Topologies:", "Topology: "+name+":", 1)
		app.Topologies = append(app.Topologies, workspace.Topology{Text: text})
	}
	return app
}

// A topology's name is in the prefix of its internal topics.
func TestNamedTopologiesArePairedByNameOrElseByAnInput(t *testing.T) {
	const sums, copies = "sums: <a REDUCE[s]", "copies: <b >o"
	for _, c := range []struct {
		old, updated *workspace.Application
		want         string
	}{
		{named(sums, copies), named(copies, sums), "compatible:"},
		{named(sums, copies), named("totals: <a REDUCE[s]", copies), "breaking: prefix-changed"},
		{named(sums, copies), named(sums, "mirrors: <b >o"), "compatible:"},
		{named(sums), named("totals: <c REDUCE[s]"), "breaking: input-added input-removed prefix-changed; drain a"},
		{named(sums), named(copies, sums), "caution: input-added output-added"},
		{named(copies, sums), named(sums), "caution: input-removed output-removed; drain b"},
		{named(sums, copies), named(sums, "mirrors: <c >p"), "caution: input-added input-removed output-added output-removed; drain b"},
		{named(sums), named("mirrors: <a >p", sums), "caution: input-added output-added"},
	} {
		if got := outcome(judgeApps(t, c.old, c.updated)); got != c.want {
			t.Errorf("from %v to %v:\ngot  %s\nwant %s", c.old.Topologies, c.updated.Topologies, got, c.want)
		}
	}
}

func TestAVersionThatCannotBeReadGetsNoVerdict(t *testing.T) {
	whole := appSketched("<a PEEK >o")
	cut, _, _ := strings.Cut(sketch("<a PEEK >o"), "Sink:")
	twice := appSketched("<a >o")
	twice.Topologies = append(twice.Topologies, whole.Topologies...)
	for name, bad := range map[string]*workspace.Application{"cut short": appOf(cut, analyzer.Settings{}), "two descriptions": twice} {
		pairs := map[string][2]*workspace.Application{compare.OldVersion: {bad, whole}, compare.NewVersion: {whole, bad}}
		for version, pair := range pairs {
			var faults compare.Faults
			d, err := compare.Judge(pair[0], pair[1], analyzer.Options{})
			if d != nil || !errors.As(err, &faults) || faults[0].Version != version {
				t.Fatalf("%s in the %s version: got %v", name, version, err)
			}
			if line := fmt.Sprint("line ", faults[0].Line); !strings.Contains(faults.Error(), line) {
				t.Errorf("%q lacks %s", faults.Error(), line)
			}
		}
	}
	if d, err := compare.Judge(whole, appOf("no description", analyzer.Settings{}), analyzer.Options{}); d != nil || err == nil {
		t.Errorf("a text with no description gives %+v", d)
	}
}

func TestTheStateAtRiskIsInTheChangelogsThatAreLostOrLeft(t *testing.T) {
	sizes := map[string]float64{"app-s-changelog": 100, "app-t-changelog": 20, "app-r-repartition": 3}
	const old = "<a MAP |r REDUCE[s]; <b REDUCE[t]"
	for updated, want := range map[string]float64{
		"<a MAP |r REDUCE[x]; <b REDUCE[t]":           100,
		"<a MAP |q REDUCE[x]; <b REDUCE[y]":           120,
		"<a MAP |r REDUCE[s]; <b":                     20,
		"<a MAP |q REDUCE[s]; <b REDUCE[t]":           0,
		"<c >o; <a MAP |r REDUCE[s]; <b REDUCE[t] >p": 0,
	} {
		for _, isWhole := range []bool{true, false} {
			d := judgeApps(t, appSketched(old), appSketched(updated))
			d.Weigh(func(topic string) (float64, bool, []string) { return sizes[topic], isWhole, []string{"log-dirs.txt"} })
			if want == 0 {
				if d.StateAtRisk != nil {
					t.Errorf("%s: got %v, want none", updated, *d.StateAtRisk)
				}
				continue
			}
			figure := fmt.Sprint(want, " B")
			if d.StateAtRisk == nil || *d.StateAtRisk != want || !strings.Contains(d.Changes[0].Message, figure) {
				t.Errorf("%s: got %q, want %s", updated, d.Changes[0].Message, figure)
			}
			if strings.Contains(d.Meaning, "at least "+figure) == isWhole {
				t.Errorf("%s: the sizes are whole: %v, but got %q", updated, isWhole, d.Meaning)
			}
		}
	}
}

func TestTheTasksAndRoundTripsOfBothVersions(t *testing.T) {
	for _, c := range []struct {
		old, updated string
		tasks        [2]string
		roundTrips   [2]int
	}{
		{"<a >o; !g", "<a MAP |r REDUCE[s]; <b >o; !g", [2]string{"3", "10"}, [2]int{0, 1}},
		{"<a,b >o", "<a >o; <b >o", [2]string{"4", "7"}, [2]int{0, 0}},
		{"!g", "<a >o; !g", [2]string{"0", "3"}, [2]int{0, 0}},
	} {
		settings := counts(map[string]int{"a": 3, "b": 4, "g": 50})
		d := judgeApps(t, appOf(sketch(c.old), settings), appOf(sketch(c.updated), settings))
		if d.Plan.Tasks != c.tasks || d.Plan.RoundTrips != c.roundTrips || !strings.Contains(d.Cost, c.tasks[0]+" to "+c.tasks[1]) {
			t.Errorf("%+v: got %v and %v: %s", c, d.Plan.Tasks, d.Plan.RoundTrips, d.Cost)
		}
	}
	// With no partition counts, the terms that both versions have cancel out.
	p := judgeApps(t, appSketched("<a >o; <b >o"), appSketched("<a MAP |r REDUCE[s]; <c >o")).Plan
	if got := []string{analyzer.Sum(p.TasksLost), analyzer.Sum(p.TasksGained)}; p.TasksKnown || !slices.Equal(got, []string{"b", "a + c"}) {
		t.Errorf("lost and gained: %q", got)
	}
}

func TestAChangePointsToItsLinesInBothVersions(t *testing.T) {
	old, updated := sketch("<a PEEK MAP |r REDUCE[s] >o"), "\n\n"+sketch("<a MAP |q REDUCE[s] ?Picker")
	lineOf := func(text, part string) int {
		before, _, isThere := strings.Cut(text, part)
		if part == "" || !isThere {
			return 0
		}
		return 1 + strings.Count(before, "\n")
	}
	changes := compareTexts(t, old, updated).Changes
	for kind, parts := range map[string][2]string{
		"steps-removed":       {"Processor: KSTREAM-PEEK", ""},
		"repartition-renamed": {"topic: r-repartition", "topic: q-repartition"},
		"output-removed":      {"topic: o", ""},
		"output-added":        {"", "Picker"},
	} {
		at := slices.IndexFunc(changes, func(change compare.Change) bool { return change.Kind == kind })
		if at < 0 || changes[at].OldLine != lineOf(old, parts[0]) || changes[at].Line != lineOf(updated, parts[1]) {
			t.Errorf("%s: %+v", kind, changes)
		}
	}
}
