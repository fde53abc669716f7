package system_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"topolens/system"
	"topolens/testkit/fixture"
	"topolens/workspace"
)

// pipes is an application with a sub-topology for each "SOURCE>TOPIC", where a source is "[topics]" or a pattern.
func pipes(id string, pipelines ...string) *workspace.Application {
	var text strings.Builder
	for i, pipeline := range pipelines {
		from, to, _ := strings.Cut(pipeline, ">")
		fmt.Fprintf(&text, "Sub-topology: %d\nSource: in%[1]d (topics: %s)\n--> KSTREAM-SINK-%010[1]d\nSink: KSTREAM-SINK-%010[1]d (topic: %[3]s)\n<-- in%[1]d\n", i, from, to)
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
	var got []string
	for _, topic := range m.Topics {
		got = append(got, fmt.Sprint(topic.Title(), system.Titles(topic.Writers), system.Titles(topic.Readers)))
	}
	want := "a-x-repartition[a] [a], b-x-repartition[b] [b], in[shop] [a], old-orders.eu[shop] [], orders.eu[a] [b], orders.eu@test[] [c@test], out[b] [], out@test[c@test] [], retry[b] [b audit]"
	if strings.Join(got, ", ") != want || len(m.Findings) > 0 {
		t.Errorf("got %s\n%+v", strings.Join(got, ", "), m.Findings)
	}
}

func TestFindings(t *testing.T) {
	counter := func(id string) *workspace.Application { return pipes(id, "[in]>x-repartition", "[x-repartition]>out") }
	cutOff := &workspace.Application{ID: "a", Topologies: []workspace.Topology{{Text: fixture.Text(t, "testdata/bad/cut-off.txt")}}}
	for i, c := range []struct {
		m    *system.Map
		want string
	}{
		{mapOf(pipes("a", "[x]>y"), pipes("b", "[y]>x")), "application-loop"},
		{mapOf(pipes("a", "[in]>request", "[reply]>out"), pipes("b", "[request]>reply")), ""}, // a's pipelines are unrelated
		{mapOf(pipes("a", "[x]>y"), on("test", pipes("b", "[y]>x"))), ""},
		{mapOf(counter("a"), pipes("spy", "[a-x-repartition]>copy")), "foreign-internal-topic"},
		{mapOf(counter("a"), pipes("spy", ".*-repartition>copy")), "foreign-internal-topic"},
		{mapOf(counter("a"), counter("a")), "duplicate-application-id"},
		{mapOf(counter("a"), on("test", counter("a"))), ""},
		{mapOf(counter("orders"), counter("orders-v2")), "application-id-prefix"},
		{mapOf(counter("orders"), counter("orders2")), ""},
		{mapOf(pipes("a", "(?!test).*>out")), "pattern-not-evaluated"},
		{mapOf(pipes("a", "s[a-z&&[^o]].*>out")), "pattern-not-evaluated"}, // Go would compile it, as something else
		{mapOf(pipes("a", `s[a-z\[]+[0-9]>out`)), ""},
		{mapOf(cutOff), "incomplete-description"},
	} {
		var kinds []string
		for _, one := range c.m.Findings {
			kinds = append(kinds, one.Kind)
		}
		if got := strings.Join(kinds, " "); got != c.want {
			t.Errorf("case %d: got %q, want %q", i, got, c.want)
		}
	}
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
