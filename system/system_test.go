package system_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"topolens/internal/analysis/finding"
	"topolens/internal/testkit/fixture"
	"topolens/internal/testkit/ruletest"
	"topolens/system"
	"topolens/workspace"
)

// pipes is an application with a sub-topology for each "SOURCE>TOPIC", where a source is "[topics]" or a pattern.
func pipes(id string, pipelines ...string) *workspace.Application {
	var text strings.Builder
	for i, pipeline := range pipelines {
		from, to, _ := strings.Cut(pipeline, ">")
		fmt.Fprintf(&text, "Sub-topology: %d\n"+
			"Source: in%[1]d (topics: %s)\n--> KSTREAM-SINK-%010[1]d\n"+
			"Sink: KSTREAM-SINK-%010[1]d (topic: %[3]s)\n<-- in%[1]d\n", i, from, to)
	}
	return &workspace.Application{ID: id, Topologies: []workspace.Topology{{Text: text.String()}}}
}

func on(site string, app *workspace.Application) *workspace.Application {
	app.Site = site
	return app
}

func mapOf(apps ...*workspace.Application) *system.Map { return system.New(apps) }

func TestWritersAndReaders(t *testing.T) {
	m := mapOf(
		pipes("a", "[in]>x-repartition", "[x-repartition]>orders.eu"),
		pipes("b", `orders\..*>x-repartition`, "[x-repartition]>retry", "[retry]>out"),
		on("test", pipes("c", "[orders.eu]>out")),
		&workspace.Application{ID: "audit", Reads: []string{"ret.*"}},
		&workspace.Application{ID: "shop", Writes: []string{"in", "old-orders.eu"}},
	)
	type row struct{ topic, writers, readers string }
	want := []row{
		{"a-x-repartition", "a", "a"}, // one printed name, two topics
		{"b-x-repartition", "b", "b"},
		{"in", "shop", "a"},
		{"old-orders.eu", "shop", ""}, // a pattern must match the whole name
		{"orders.eu", "a", "b"},
		{"orders.eu@test", "", "c@test"}, // and only on its own site
		{"out", "b", ""},
		{"out@test", "c@test", ""},
		{"retry", "b", "b audit"},
	}
	var got []row
	for _, topic := range m.Topics {
		writers, readers := system.Titles(topic.Writers), system.Titles(topic.Readers)
		got = append(got, row{topic.Title(), strings.Join(writers, " "), strings.Join(readers, " ")})
	}
	if !slices.Equal(got, want) || len(m.Findings) > 0 {
		t.Errorf("got %q\n%+v", got, m.Findings)
	}
}

func TestEachRuleHasAHitAndANearMiss(t *testing.T) {
	counter := func(id string) *workspace.Application { return pipes(id, "[in]>x-repartition", "[x-repartition]>out") }
	saved := func(file string) *workspace.Application {
		return &workspace.Application{ID: "a", Topologies: []workspace.Topology{{Text: fixture.Text(t, "testdata/"+file+".txt")}}}
	}
	const hit, miss = true, false
	var trials []ruletest.Trial
	for i, c := range []struct {
		rule string
		hit  bool
		m    *system.Map
	}{
		{"application-loop", hit, mapOf(pipes("a", "[x]>y"), pipes("b", "[y]>x"))},
		// The pipelines of a are unrelated.
		{"application-loop", miss, mapOf(pipes("a", "[in]>request", "[reply]>out"), pipes("b", "[request]>reply"))},
		{"application-loop", miss, mapOf(pipes("a", "[x]>y"), on("test", pipes("b", "[y]>x")))},
		{"application-loop", miss, mapOf(pipes("a", "[x]>y", "[y]>x"), pipes("b", "[y]>out"))},
		{"foreign-internal-topic", hit, mapOf(counter("a"), pipes("spy", "[a-x-repartition]>copy"))},
		{"foreign-internal-topic", hit, mapOf(counter("a"), pipes("spy", ".*-repartition>copy"))},
		{"foreign-internal-topic", miss, mapOf(counter("a"), pipes("spy", "[x-repartition]>copy"))}, // not its name on the cluster
		{"duplicate-application-id", hit, mapOf(counter("a"), counter("a"))},
		{"duplicate-application-id", miss, mapOf(counter("a"), on("test", counter("a")))},
		{"application-id-prefix", hit, mapOf(counter("orders"), counter("orders-v2"))},
		{"application-id-prefix", miss, mapOf(counter("orders"), counter("orders2"))},
		{"pattern-not-evaluated", hit, mapOf(pipes("a", "(?!test).*>out"))},
		{"pattern-not-evaluated", hit, mapOf(pipes("a", "s[a-z&&[^o]].*>out"))}, // Go would compile it, as something else
		{"pattern-not-evaluated", miss, mapOf(pipes("a", `s[a-z\[]+[0-9]>out`))},
		{"incomplete-description", hit, mapOf(saved("bad/cut-off"))},
		{"incomplete-description", miss, mapOf(saved("forms/newlines-lost"))},
		{"dynamic-sink", hit, mapOf(saved("cases/pattern-and-dynamic-sink"))},
		{"dynamic-sink", miss, mapOf(pipes("a", "clicks-.*>extractor"))}, // it reads by pattern, but its output is fixed
	} {
		found := ruletest.IDs(c.m.Findings)
		trials = append(trials, ruletest.Trial{Rule: c.rule, Hit: c.hit, Input: fmt.Sprint("case ", i), Found: found})
		if len(found) > 1 || len(found) == 1 && found[0] != c.rule {
			t.Errorf("case %d is about %s alone, but gave %v", i, c.rule, found)
		}
	}
	ruletest.Demand(t, finding.ManyApplications, trials)
}

func TestANodesLineageCrossesApplications(t *testing.T) {
	m := mapOf(pipes("a", "[x]>y", "[other]>z"), pipes("b", "[y]>out"))
	upstream := m.Inspect(m.Apps[1].PartKey(0, "node:KSTREAM-SINK-0000000000")).Upstream
	if !slices.Contains(upstream, "topic:x") || slices.Contains(upstream, "topic:other") {
		t.Errorf("got %v", upstream)
	}
}

func ExampleMap_Around() {
	m := system.New([]*workspace.Application{
		{ID: "web-shop", Writes: []string{"orders"}},
		{ID: "billing", Reads: []string{"orders"}, Writes: []string{"invoices"}},
		{ID: "mailer", Reads: []string{"invoices"}},
		{ID: "search", Reads: []string{"products"}},
	})
	upstream, downstream := m.Around(m.Topic("orders", "").Key())
	fmt.Println(system.Titles(upstream.Apps), system.Titles(downstream.Apps), system.Titles(downstream.Topics))
	// Output: [web-shop] [billing mailer] [invoices]
}
