package rules

import (
	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/util/words"
	"topolens/topology"
)

const moveFilter = "Move the filter before the repartition."

var filterAfterRepartitionRule = Rule{
	Rule: finding.Rule{
		ID:       "filter-after-repartition",
		Severity: finding.Warning,
		Title:    "A filter comes directly after a repartition",
		Reason: "The records that the filter drops have already been written to the brokers and read back. " +
			"A repartition changes neither key nor value, so the filter would give the same result before it.",
		Fix: moveFilter + " If your code already has that order, merge.repartition.topics has moved the " +
			"repartition: call repartition() after the filter.",
		Before: `orders.repartition(Repartitioned.as("spread"))
      .filter((id, order) -> order.isPaid())
      .to("paid-orders");`,
		After: `orders.filter((id, order) -> order.isPaid())
      .repartition(Repartitioned.as("spread"))
      .to("paid-orders");`,
		Many: "filters come directly after a repartition",
	},
	Fires:  cases("repartition"),
	Silent: cases("repartition-with-a-count", "repartition-for-two-steps", "one-key-change-twice-optimised", "table-group-by"),
	check: func(a *analyzer.Analysis) (found []finding.Finding) {
		for _, topic := range a.TopicsThatAre(topology.Repartition) {
			// With a second successor, the records that the filter drops are still needed.
			if next := topic.Sources[0].Successors; len(next) == 1 && next[0].Operator() == topology.Filter {
				o := aboutNode(next[0], "The processor ", topic.Key())
				if next[0].RecordedOperator() == topology.Filter && a.IsMadeByRepartitionCall(topic) {
					o.Fix = moveFilter
				}
				found = append(found, withNode(o, next[0], " drops records that were just read from "+words.Quote(topic.Name)+"."))
			}
		}
		return found
	},
}
