package rules

import (
	"slices"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/topology"
)

var deadEndRule = Rule{
	Rule: finding.Rule{
		ID:       "dead-end",
		Severity: finding.Warning,
		Title:    "A branch that ends nowhere",
		Reason: "The step produces records, and nothing takes them: no sink, no store, no foreach. " +
			"Often the result of a call was dropped, as each DSL call returns a new stream. " +
			"A foreach, a peek, a table or a custom processor may rightly come last.",
		Fix: "Use the step's result, or remove the step. If it is there for a side effect, use foreach." + CompareFirst,
		Before: `orders.filter((id, order) -> order.isPaid());
orders.to("paid-orders");`,
		After: `orders.filter((id, order) -> order.isPaid())
      .to("paid-orders");`,
		Many: "branches that end nowhere",
	},
	Fires:  cases("branch-that-ends-nowhere", "named-branch-that-ends-nowhere", "result-that-is-dropped"),
	Silent: cases("stateless-operators", "source-table", "table-join", "flat-map", "processor-api", "global-table"),
	check: func(a *analyzer.Analysis) (found []finding.Finding) {
		if a.Incomplete {
			return nil // the rest of the branch may be in the part that is missing
		}
		for node := range a.Topology.Nodes() {
			if len(node.Successors) == 0 && (node.Kind == topology.Source || slices.Contains(onlyProduce, node.Operator())) {
				found = append(found, withStep(aboutNode(node, "Nothing takes the records that leave "), node, "."))
			}
		}
		return found
	},
}

// onlyProduce are the stream operators that have no purpose but their output.
var onlyProduce = []topology.Operator{
	topology.Filter, topology.SelectKey, topology.Map, topology.FlatMap, topology.MapValues, topology.FlatMapValues, topology.Split,
	topology.Branch, topology.Merge, topology.ToStream, topology.Join, topology.LeftJoin, topology.GlobalJoin,
}
