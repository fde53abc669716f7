package analyzer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/internal/analysis/rules"
	"topolens/internal/testkit/fixture"
	"topolens/topology"
)

func analyze(t *testing.T, source string) *analyzer.Analysis {
	t.Helper()
	if strings.HasSuffix(source, ".txt") {
		source = fixture.Text(t, source)
	}
	return analyzer.Analyze(fixture.Parse(t, source), analyzer.Options{ApplicationID: "app"})
}

// pipes describes one sub-topology for each "SOURCE>SINK,SINK". A source in parentheses is a pattern.
func pipes(all ...string) string {
	var out strings.Builder
	for id, pipe := range all {
		source, sinks, _ := strings.Cut(pipe, ">")
		if !strings.HasPrefix(source, "(") {
			source = "[" + source + "]"
		}
		var names, nodes []string
		for topic := range strings.SplitSeq(sinks, ",") {
			name := fmt.Sprintf("write-%d-%d", id, len(names))
			names = append(names, name)
			nodes = append(nodes, fmt.Sprintf("Sink: %s (topic: %s)\n<-- read-%d\n", name, topic, id))
		}
		fmt.Fprintf(&out, "Sub-topology: %d\nSource: read-%d (topics: %s)\n--> %s\n%s",
			id, id, source, strings.Join(names, ", "), strings.Join(nodes, ""))
	}
	return out.String()
}

func internalNames(a *analyzer.Analysis) []string {
	var names []string
	for _, topic := range a.InternalTopics {
		names = append(names, string(topic.Kind)+" "+topic.Name)
	}
	slices.Sort(names)
	return names
}

func TestSummary(t *testing.T) {
	for name, want := range map[string]analyzer.Summary{
		"testdata/forms/clean.txt": {
			SubTopologies: 2, GlobalStores: 1, Nodes: 12, Stores: 2, RoundTrips: 1,
			RepartitionTopics: 1, ChangelogTopics: 1, Inputs: 3, Outputs: 1,
		},
		"testdata/cases/pattern-and-dynamic-sink.txt": {SubTopologies: 1, Nodes: 2, Inputs: 1, Outputs: 1},
		"testdata/cases/one-name-three-things.txt":    {SubTopologies: 1, Nodes: 3, Stores: 1, ChangelogTopics: 1, Inputs: 1, Outputs: 1},
		"testdata/cases/unrelated-pipelines.txt":      {SubTopologies: 2, Nodes: 4, Inputs: 2, Outputs: 2},
		"testdata/cases/retry-loop.txt": {
			SubTopologies: 1, Nodes: 4, Stores: 1, RoundTrips: 1,
			ChangelogTopics: 1, Inputs: 1, Outputs: 1,
		},
		"web/examples/foreign-key-join.txt": {
			SubTopologies: 2, Nodes: 16, Stores: 3, RoundTrips: 2,
			RepartitionTopics: 2, ChangelogTopics: 3, Inputs: 2, Outputs: 1,
		},
		"web/examples/payments-reconciler.txt": {
			SubTopologies: 3, Nodes: 18, Stores: 1, RoundTrips: 1,
			RepartitionTopics: 2, ChangelogTopics: 1, Inputs: 2, Outputs: 2,
		},
	} {
		if got := analyze(t, name).Summary; got != want {
			t.Errorf("%s:\ngot  %+v\nwant %+v", name, got, want)
		}
	}
}

func TestRoundTrips(t *testing.T) {
	for _, c := range []struct {
		pipes []string
		want  int
	}{
		{[]string{"a>b", "b>c", "c>d"}, 2},
		{[]string{"a>b,c", "b>x", "c>y"}, 1},        // side by side
		{[]string{"a>b,c", "b>c", "c>d"}, 2},        // the longer path counts
		{[]string{"a>b", "b>c", "c>b,d", "d>e"}, 3}, // b and c loop, and count once each
		{[]string{"a>out.1", `(out\..*)>z`}, 1},     // a pattern reads an output back
		{[]string{"a>out.1", `(out)>z`}, 0},         // a pattern must match the whole name
	} {
		if got := analyze(t, pipes(c.pipes...)).Summary.RoundTrips; got != c.want {
			t.Errorf("%v: got %d, want %d", c.pipes, got, c.want)
		}
	}
}

func TestInternalTopics(t *testing.T) {
	_, jobs, _ := strings.Cut(fixture.Text(t, "testdata/cases/two-named-topologies.txt"), "Topology: jobs:")
	for source, want := range map[string][]string{
		"testdata/forms/clean.txt":                 {"changelog app-spend-changelog", "repartition app-by-customer-repartition"},
		"testdata/cases/one-name-three-things.txt": {"changelog app-orders-changelog"},
		"Topology: jobs:" + jobs:                   {"changelog app-jobs-attempts-changelog"},
		"testdata/recorded/foreign-key-join-unnamed.txt": {
			"changelog app-KTABLE-FK-JOIN-SUBSCRIPTION-STATE-STORE-0000000010-changelog",
			"changelog app-customers-STATE-STORE-0000000003-changelog",
			"changelog app-orders-STATE-STORE-0000000000-changelog",
			"subscription app-KTABLE-FK-JOIN-SUBSCRIPTION-REGISTRATION-0000000006-topic",
			"subscription app-KTABLE-FK-JOIN-SUBSCRIPTION-RESPONSE-0000000014-topic",
		},
	} {
		if got := internalNames(analyze(t, source)); !slices.Equal(got, want) {
			t.Errorf("%s:\ngot  %q\nwant %q", source, got, want)
		}
	}
}

func TestTheProcessorAPIMakesNoInternalTopic(t *testing.T) {
	text := fixture.Text(t, "testdata/cases/papi-own-topic-named-repartition.txt")
	namedLikeKafkas := strings.NewReplacer(
		"Source: depot-repartition", "Source: depot-repartition-source",
		"<-- depot-repartition\n", "<-- depot-repartition-source\n",
	)
	for _, text := range []string{
		text,
		namedLikeKafkas.Replace(text),
		strings.ReplaceAll(text, "Rekey", "depot"),
		strings.ReplaceAll(text, "depot-repartition", "depot-subscription-response-topic"),
	} {
		a := analyze(t, text)
		got := internalNames(a)
		if !slices.Equal(got, []string{"changelog app-totals-changelog"}) || a.Summary.RoundTrips != 1 || a.Summary.RepartitionTopics != 0 {
			t.Errorf("%q of\n%s", got, text)
		}
	}
	corrected := analyzer.Settings{Topics: map[string]string{"depot-repartition": analyzer.AskedTopic}}
	if got := analyzer.Analyze(fixture.Parse(t, text), analyzer.Options{Settings: corrected}).Summary; got.RepartitionTopics != 1 {
		t.Errorf("corrected: %+v", got)
	}
}

func TestAFullyNamedDSLTopologyKeepsItsInternalTopics(t *testing.T) {
	const table = `Sub-topology: 0
Source: prices-source (topics: [prices])
--> prices
Processor: prices (stores: [latest])
--> by-shop
<-- prices-source
Processor: by-shop (stores: [])
--> total-sink
<-- prices
Sink: total-sink (topic: by-shop-repartition)
<-- by-shop
Sub-topology: 1
Source: total-source (topics: [by-shop-repartition])
--> total
Processor: total (stores: [totals])
--> none
<-- total-source`
	stream := strings.NewReplacer(
		"--> by-shop\n", "--> by-shop-repartition-filter\n",
		"Processor: by-shop ", "Processor: by-shop-repartition-filter ",
		"<-- by-shop\n", "<-- by-shop-repartition-filter\n",
		"total-sink", "by-shop-repartition-sink",
		"total-source", "by-shop-repartition-source",
	).Replace(table)
	for _, text := range []string{table, stream} {
		if got := internalNames(analyze(t, text)); !slices.Contains(got, "repartition app-by-shop-repartition") {
			t.Errorf("%q of\n%s", got, text)
		}
	}
}

func TestApplicationIDIsNotAddedTwice(t *testing.T) {
	tool := fixture.Text(t, "testdata/recorded/streams-groups-4.4.txt")
	ownName := strings.ReplaceAll(fixture.Text(t, "testdata/forms/clean.txt"), "by-customer", "shop-by-customer")
	inNameOrder := strings.ReplaceAll(pipes("a>shop-x-repartition", "shop-x-repartition>b"), "write-0-0", "z-KSTREAM-SINK-0000000001")
	for name, c := range map[string]struct {
		text    string
		options analyzer.Options
		want    string
	}{
		"id given":              {tool, analyzer.Options{ApplicationID: "shop"}, "shop-by-customer-repartition"},
		"id from the text":      {tool, analyzer.Options{}, "shop-by-customer-repartition"},
		"another id given":      {tool, analyzer.Options{ApplicationID: "staging"}, "staging-by-customer-repartition"},
		"only the order tells":  {inNameOrder, analyzer.Options{ApplicationID: "shop"}, "shop-x-repartition"},
		"a name starts like it": {ownName, analyzer.Options{ApplicationID: "shop"}, "shop-shop-by-customer-repartition"},
		"no id is known at all": {ownName, analyzer.Options{}, "<application.id>-shop-by-customer-repartition"},
	} {
		if got := analyzer.Analyze(fixture.Parse(t, c.text), c.options).InternalTopics[0].Name; got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestEveryFindingExplainsItselfAndCanBeShown(t *testing.T) {
	checked := 0
	for _, name := range fixture.Whole(t) {
		a := analyze(t, name)
		for _, one := range rules.Check(a) {
			checked++
			if one.Line == 0 || one.Message == "" || one.Why == "" || one.Fix == "" || len(one.Each()[0].Subjects) == 0 {
				t.Errorf("%s: %+v", name, one)
			}
			for _, key := range one.Each()[0].Subjects {
				if a.Inspect(key) == nil {
					t.Errorf("%s: %s is not in the topology", name, key)
				}
			}
		}
	}
	if checked == 0 {
		t.Error("no sample has a finding")
	}
}

func TestLineageCrossesTopicsAndStores(t *testing.T) {
	upstream, downstream := analyze(t, "web/examples/payments-reconciler.txt").Lineage().Sides("node:by-reference")
	for _, c := range []struct {
		in   []topology.Key
		key  topology.Key
		want bool
	}{
		{upstream, "topic:repayments", true},
		{upstream, "topic:bank-transactions", false}, // the join only reads the store
		{downstream, "topic:payments.reconciled", true},
		{downstream, "node:match-repayment-repartition-sink", false},
	} {
		if slices.Contains(c.in, c.key) != c.want {
			t.Errorf("%s in %v: want %t", c.key, c.in, c.want)
		}
	}
}

func TestMeaning(t *testing.T) {
	for name, want := range map[string]string{
		"testdata/cases/unrelated-pipelines.txt": "The 2 sub-topologies pass no records to each other. " +
			"The application creates no internal topics.",
		"web/examples/foreign-key-join.txt": "A record is written to the brokers and read back at most twice. " +
			"The application is expected to create 2 repartition topics and 3 changelog topics.",
	} {
		if got := analyze(t, name).Meaning(); got != want {
			t.Errorf("%s: %s", name, got)
		}
	}
}
