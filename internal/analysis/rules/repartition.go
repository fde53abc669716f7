package rules

import (
	"slices"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/topology"
)

var repartitionRule = Rule{
	Rule: finding.Rule{
		ID:       "repartition-topic",
		Severity: finding.Info,
		Title:    "Records pass through a repartition topic",
		Reason: "Every record is written to the brokers, replicated and read back. That costs network traffic, " +
			"disk space and latency. The application purges the records after it has read them.",
		Fix: "Avoid changing the key, or have the producer of the input use the key that you need. " +
			"Otherwise filter the records and shrink their values before the repartition." + hiddenCountWarning,
		Before: `orders.groupBy((id, order) -> order.customer(), Grouped.as("by-customer"))
      .count(Materialized.as("counts"));`,
		After: `orders.mapValues(Order::customer)
      .groupBy((id, customer) -> customer, Grouped.as("by-customer"))
      .count(Materialized.as("counts"));`,
		Many: "repartition topics",
	},
	drops:  allSubjects,
	Fires:  cases("group-by", "repartition", "table-group-by", "foreign-key-join"),
	Silent: cases("map-then-to", "aggregation", "through-a-topic"),
	check: func(a *analyzer.Analysis) (found []finding.Finding) {
		known := countRanges{}
		for _, topic := range a.Topics {
			if topic.IsInternal() {
				found = append(found, explainRepartition(a, topic, known))
			}
		}
		return found
	},
}

func explainRepartition(a *analyzer.Analysis, topic *topology.Topic, known countRanges) finding.Finding {
	sink := topic.Sinks[0]
	key := a.KeyBefore(sink)
	var o finding.Finding
	switch {
	case topic.Role == topology.Subscription:
		o = aboutTopic(topic, "is one of the two repartition topics of a foreign-key join.", topology.Keys(sink.Predecessors)...)
		o.Fix = "The join needs both topics: one carries requests to the other table, and one carries the replies. " + joinGlobalTable
	case a.IsMadeByRepartitionCall(topic):
		o = aboutTopic(topic, "is a repartition topic that your code creates with repartition().", a.PathFromKeyChange(sink)...)
		o.Fix = adviceOnCall(topic, key)
	case key.Named != nil && key.Nearest != nil:
		o = withCause(aboutTopic(topic, "is a repartition topic, caused by ", a.PathFromKeyChange(sink)...), key.Nearest, " or ")
		o = withNode(o, key.Named, ": both may change the key.")
	case key.Named != nil && !key.SeveralNamed:
		o = aboutTopic(topic, "is a repartition topic, caused by ", key.Named.Key(), sink.Key())
		o = withCause(o, key.Named, ": no other operator before it can change the key.")
	case key.Named != nil:
		o = aboutTopic(topic, "is a repartition topic, caused by ", key.Named.Key())
		o = withCause(o, key.Named, " or an earlier operator. The description does not show which named operator changes the key.")
	case key.Nearest == nil:
		o = aboutTopic(topic, "is a repartition topic with no key change before it, so your code probably calls repartition().")
	default:
		o = withCause(aboutTopic(topic, "is a repartition topic, caused by ", a.PathFromKeyChange(sink)...), key.Nearest, ".")
		o.Fix = keyAdvice(a, topic, key, known)
	}
	return o
}

// adviceOnCall says whether a repartition() call is needed.
func adviceOnCall(topic *topology.Topic, key analyzer.KeyHistory) string {
	keep := "Keep the repartition() if it sets the partition count, or if a custom processor or several later operators use it. "
	switch count := topic.Facts.Value(topology.PartitionsKey); {
	case count != "":
		return "Keep the repartition(): it sets the partition count to " + count + "."
	case topic.Facts.Value(topology.PartitionerKey) != "":
		return "Keep the repartition(): it has your own partitioner."
	case topic.IsRecordedAsInternal():
		keep = "Keep the repartition() if a custom processor or several later operators use it. "
	}
	if key.Nearest != nil {
		return keep + "Otherwise remove the call: after a key change, joins and aggregations repartition by themselves."
	}
	return keep + "No operator before it changes the key, so Kafka Streams would add no repartition of its own: remove the call only " +
		"if the input is already partitioned as the later operators need."
}

// keyAdvice suggests groupByKey only where that one change would remove the topic.
func keyAdvice(a *analyzer.Analysis, topic *topology.Topic, key analyzer.KeyHistory, known countRanges) string {
	const trim = "filter the records and shrink their values before the repartition."
	cause := key.Nearest
	consumer := analyzer.KeyedProcessor(topic)
	switch {
	case cause.Operator() == topology.TableGroupBy:
		return "Regrouping a table always repartitions, so " + trim
	case cause.Operator() == topology.Process && key.Hard:
		return "Keep the repartition if the key changes here. " + avoidMerging
	case cause.Operator() != topology.SelectKey || key.Several || consumer == nil:
		return ""
	case changesPartitionCount(a, topic, known):
		return "The partition counts differ here, so the repartition is needed even if the key does not change: " + trim
	case cause.Call() == "toStream":
		return ""
	case cause.Call() == "groupBy" || cause.Call() == "" && consumer.Operator().IsAggregation() && feedsDirectly(cause, topic):
		return "If the records already have the key that you group by, use groupByKey instead of groupBy. Otherwise " +
			trim + copartitioningAdvice(a, topic)
	}
	return "If the records already have the key that you need, remove the selectKey. Otherwise " + trim + copartitioningAdvice(a, topic)
}

// feedsDirectly reports whether only Kafka's null-key filter is between the node and the topic's sink.
func feedsDirectly(node *topology.Node, topic *topology.Topic) bool {
	return slices.Contains(topic.Sinks[0].Predecessors[0].Predecessors, node)
}

// changesPartitionCount reports whether a topic that feeds the repartition is known to have another partition count than it.
// Without the repartition, a key would then lie in different tasks.
func changesPartitionCount(a *analyzer.Analysis, topic *topology.Topic, known countRanges) bool {
	before := countRangeBefore(a, topic.Sinks[0], known)
	own := a.FeedOf(topic)
	return before.least != nil && (before.least.High != before.most.High || own.IsExact() && own.High != before.most.High)
}

// copartitioningAdvice says what the user must ensure after removing the topic. It is blank if only one topic feeds the store.
func copartitioningAdvice(a *analyzer.Analysis, topic *topology.Topic) string {
	before := a.FeedsOfSubTopology(topic.Sinks[0].SubTopology)
	after := a.FeedsOfSubTopology(topic.Sources[0].SubTopology)
	if len(before) == 1 && before[0].Topic != nil && len(after) == 1 {
		return ""
	}
	return " Without the repartition, the topics that feed the same join or store must be co-partitioned."
}

const joinGlobalTable = "If the other table is small and its updates do not have to update the results, join a stream to a global table " +
	"instead."
