package rules

import (
	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/util/words"
	"topolens/topology"
)

var filterAfterRepartitionRule = Rule{
	Rule: finding.Rule{
		ID:       "filter-after-repartition",
		Severity: finding.Warning,
		Title:    "A filter straight after a repartition",
		Reason: "Records that the filter drops have already been written to the brokers and read back. " +
			"A repartition changes neither key nor value, so the filter would decide the same before it.",
		Fix: "Move the filter before the repartition. If it is written so already, merge.repartition.topics has moved it: " +
			"call repartition() after the filter." + CompareFirst,
		Before: `orders.repartition(Repartitioned.as("spread"))
      .filter((id, order) -> order.isPaid())
      .to("paid-orders");`,
		After: `orders.filter((id, order) -> order.isPaid())
      .repartition(Repartitioned.as("spread"))
      .to("paid-orders");`,
		Many: "filters straight after a repartition",
	},
	Fires:  cases("repartition"),
	Silent: cases("repartition-with-a-count", "repartition-for-two-steps", "one-key-change-twice-optimised", "table-group-by"),
	check: func(a *analyzer.Analysis) (found []finding.Finding) {
		for _, topic := range a.TopicsThatAre(topology.Repartition) {
			// With a second successor, the records that the filter drops are still needed.
			if next := topic.Sources[0].Successors; len(next) == 1 && next[0].Operator() == topology.Filter {
				o := aboutNode(next[0], "The step ", topic.Key())
				found = append(found, withStep(o, next[0], " drops records that have just crossed "+words.Quote(topic.Name)+"."))
			}
		}
		return found
	},
}
