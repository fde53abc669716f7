package topology_test

import (
	"testing"

	"topolens/internal/testkit/fixture"
	"topolens/topology"
)

func TestOperators(t *testing.T) {
	for file, operators := range map[string]map[string]topology.Operator{
		"testdata/recorded/joins.txt": {
			"KSTREAM-FILTER-0000000010":   topology.NullKeyFilter,
			"KSTREAM-WINDOWED-0000000012": topology.JoinWindow,
			"KTABLE-SOURCE-0000000004":    topology.Table,
			"KTABLE-SELECT-0000000031":    topology.TableGroupBy,
		},
		"testdata/recorded/foreign-key-join-unnamed.txt": {
			"KTABLE-SOURCE-0000000009":                         topology.Unknown, // a source, despite its name
			"KTABLE-FK-JOIN-SUBSCRIPTION-PROCESSOR-0000000011": topology.ForeignKeyReceive,
			"KTABLE-FK-JOIN-SUBSCRIPTION-PROCESSOR-0000000012": topology.ForeignKeyLookup,
		},
		"testdata/forms/clean.txt":             {"KSTREAM-LEFTJOIN-0000000010": topology.GlobalJoin},
		"web/examples/stateless-filter.txt":    {"KSTREAM-FILTER-0000000001": topology.Filter},
		"web/examples/payments-reconciler.txt": {"mark-reconciled": topology.Unknown},
	} {
		for node := range fixture.Topology(t, file).Nodes() {
			if want, ok := operators[node.Name]; ok && node.Operator() != want {
				t.Errorf("%s: got %q, want %q", node.Name, node.Operator(), want)
			}
			delete(operators, node.Name)
		}
		if len(operators) > 0 {
			t.Errorf("not in %s: %v", file, operators)
		}
	}
}

func TestParseGenerated(t *testing.T) {
	for name, want := range map[string]topology.GeneratedName{
		"KSTREAM-SOURCE-0000000000":  {Prefix: "KSTREAM-SOURCE", Index: "0"},
		"KSTREAM-BRANCH-00000000270": {Prefix: "KSTREAM-BRANCH", Index: "27", Suffix: "0"},
		"KSTREAM-SOURCE-XXXX":        {},
		"my-filter-0000000001":       {},
	} {
		if got, ok := topology.ParseGenerated(name); got != want || ok != (want.Prefix != "") {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestASnapshotRevealsTheOperatorOfANamedProcessor(t *testing.T) {
	described := fixture.Parse(t, fixture.Sketch("<in by-customer FILTER later unread >out"))
	facts := func(operator string) topology.Facts { return topology.Facts{topology.OperatorKey: operator} }
	described.Attach(&topology.Snapshot{Facts: map[topology.Subject]topology.Facts{
		{Kind: topology.OfNode, Name: "by-customer"}:               facts("selectKey"),
		{Kind: topology.OfNode, Name: "KSTREAM-FILTER-0000000002"}: facts(topology.UnknownFact),
		{Kind: topology.OfNode, Name: "later"}:                     facts("an operator of a later release"),
		{Kind: topology.OfNode, Name: "unread"}:                    facts(topology.UnknownFact),
	}})
	want := map[string]topology.Operator{"by-customer": topology.SelectKey, "KSTREAM-FILTER-0000000002": topology.Filter}
	for node := range described.Nodes() {
		if node.Operator() != want[node.Name] {
			t.Errorf("%s: got %q, want %q", node.Name, node.Operator(), want[node.Name])
		}
	}
}
