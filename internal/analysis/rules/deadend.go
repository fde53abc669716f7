package rules

import (
	"slices"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/topology"
)

// deadEndRule does not report a foreach, a peek, a table or a custom processor, which may be last on purpose.
var deadEndRule = Rule{
	Rule: finding.Rule{
		ID:       "dead-end",
		Severity: finding.Warning,
		Title:    "The output of an operator is not used",
		Reason: "The operator produces records, but no sink, store or foreach receives them. Each DSL call returns a new stream, " +
			"so often the code ignores the result of a call by mistake. If your code returns the result to Spring Cloud Stream, " +
			"the code is right, and the description lacks the output binding. Then write it again with topolens capture --stop.",
		// The advice is never to remove the operator, because a description can lack a sink that production has.
		Fix: "Use the result of the operator. If you call it only for a side effect, use foreach.",
		Before: `orders.filter((id, order) -> order.isPaid());
orders.to("paid-orders");`,
		After: `orders.filter((id, order) -> order.isPaid())
      .to("paid-orders");`,
		Many: "operators have an output that is not used",
	},
	Fires:  cases("branch-that-ends-nowhere", "named-branch-that-ends-nowhere", "result-that-is-dropped"),
	Silent: cases("stateless-operators", "source-table", "table-join", "flat-map", "processor-api", "global-table"),
	check: func(a *analyzer.Analysis) (found []finding.Finding) {
		if a.Incomplete {
			return nil // the rest of the branch may be in the part that is missing
		}
		for node := range a.Topology.Nodes() {
			if len(node.Successors) == 0 && (node.Kind == topology.Source || slices.Contains(onlyProduce, node.Operator())) {
				found = append(found, withNode(aboutNode(node, "No node receives the records from "), node, "."))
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
