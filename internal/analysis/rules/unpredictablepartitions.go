package rules

import (
	"topolens/analyzer"
	"topolens/internal/analysis/finding"
)

var unpredictablePartitionsRule = Rule{
	Rule: finding.Rule{
		ID:       "unpredictable-partitions",
		Severity: finding.Warning,
		Title:    "The partition count of a repartition topic is unpredictable",
		Reason: "Kafka Streams gives a repartition topic the largest partition count among the sources of the sub-topology that " +
			"writes it. If one of those sources is a repartition topic too, it counts only if Kafka Streams has sized it first. " +
			"That order comes from a hash set, so a new application id or a new store can change it. " +
			"The application then fails at start-up, because the existing topic has another count.",
		Fix: "Set the partition count with repartition(). If the application is deployed, keep the current name and partition " +
			"count of the topic, which kafka-topics.sh --describe shows.",
		Before: `orders.selectKey((id, order) -> order.customer())
      .join(customers, (order, name) -> order, Joined.as("known"))
      .groupBy((customer, order) -> order.region(), Grouped.as("by-region"))
      .count(Materialized.as("counts"));`,
		After: `orders.selectKey((id, order) -> order.customer())
      .join(customers, (order, name) -> order, Joined.as("known"))
      .selectKey((customer, order) -> order.region())
      .repartition(Repartitioned.<String, Order>as("by-region").withNumberOfPartitions(6))
      .groupByKey().count(Materialized.as("counts"));`,
		Many: "repartition topics have an unpredictable partition count",
	},
	Fires:  cases("size-is-not-passed-on-after-a-join", "foreign-key-join-then-group-by"),
	Silent: cases("size-follows-the-largest-source", "foreign-key-join", "stream-table-join"),
	check: func(a *analyzer.Analysis) (found []finding.Finding) {
		for _, topic := range a.InternalTopics {
			if topic.Kind != analyzer.Changelog && topic.Partitions != nil && !topic.Count.IsExact() {
				rest := "may get from " + topic.Count.String() + " partitions. Topolens assumes the largest count."
				found = append(found, aboutInternalTopic(topic, rest))
			}
		}
		return found
	},
}
