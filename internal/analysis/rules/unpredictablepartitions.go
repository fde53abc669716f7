package rules

import (
	"topolens/analyzer"
	"topolens/internal/analysis/finding"
)

var unpredictablePartitionsRule = Rule{
	Rule: finding.Rule{
		ID:       "unpredictable-partitions",
		Severity: finding.Warning,
		Title:    "A repartition topic whose size is down to chance",
		Reason: "Kafka Streams sizes a repartition topic from the sources of the sub-topology that writes it, " +
			"but counts another repartition topic only if it happens to have sized that one already. " +
			"The order is that of a hash set, so a new application id or store can change the result, " +
			"and the application then fails on the existing topic.",
		Fix: "Set the count with repartition(). " +
			"If the application runs already, keep the topic's name and the count it has now, which kafka-topics.sh --describe shows." +
			CompareFirst,
		Before: `orders.selectKey((id, order) -> order.customer())
      .join(customers, (order, name) -> order, Joined.as("known"))
      .groupBy((customer, order) -> order.region(), Grouped.as("by-region"))
      .count(Materialized.as("counts"));`,
		After: `orders.selectKey((id, order) -> order.customer())
      .join(customers, (order, name) -> order, Joined.as("known"))
      .selectKey((customer, order) -> order.region())
      .repartition(Repartitioned.<String, Order>as("by-region").withNumberOfPartitions(6))
      .groupByKey().count(Materialized.as("counts"));`,
		Many: "repartition topics whose size is down to chance",
	},
	Fires:  cases("size-is-not-passed-on-after-a-join", "foreign-key-join-then-group-by"),
	Silent: cases("size-follows-the-largest-source", "foreign-key-join", "stream-table-join"),
	check: func(a *analyzer.Analysis) (found []finding.Finding) {
		for _, topic := range a.InternalTopics {
			if topic.Kind != analyzer.Changelog && topic.Partitions != nil && !topic.Count.IsExact() {
				rest := "gets from " + topic.Count.String() + " partitions; the largest is assumed here."
				found = append(found, aboutInternalTopic(topic, rest))
			}
		}
		return found
	},
}
