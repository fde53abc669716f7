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
		Title:    "A repartition topic",
		Reason: "Every record that passes is written to the brokers, replicated and read back: network, disk and latency. " +
			"The application purges the records once it has read them.",
		Fix: "Keep the key where you can, or have the input written with the key you need. Otherwise filter and trim values " +
			"first, so that less crosses." + hiddenCountWarning + CompareFirst,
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
		o.Fix = "The join needs both: one carries requests to the other table, one brings replies back. " + joinGlobalTable
	case a.IsMadeByRepartitionCall(topic):
		o = aboutTopic(topic, "is a repartition topic, asked for with repartition().", a.PathFromKeyChange(sink)...)
		o.Fix = "Keep it if it sets the partition count, feeds a custom processor or serves several later steps. "
		if key.Nearest != nil {
			o.Fix += "Otherwise drop the call: after a key change, joins and aggregations repartition by themselves."
		} else {
			o.Fix += "With no key change before it, nothing takes its place: " +
				"drop it only if the input is already partitioned as the later steps need."
		}
	case key.Named != nil && key.Nearest != nil:
		o = withCause(aboutTopic(topic, "is a repartition topic, after ", a.PathFromKeyChange(sink)...), key.Nearest, " and ")
		o = withStep(o, key.Named, ", either of which may change the key.")
	case key.Named != nil && !key.SeveralNamed:
		o = aboutTopic(topic, "is a repartition topic, caused by ", key.Named.Key(), sink.Key())
		o = withCause(o, key.Named, ": no other step before it can change the key.")
	case key.Named != nil:
		o = aboutTopic(topic, "is a repartition topic. Its cause is hidden by a name: ", key.Named.Key())
		o = withCause(o, key.Named, " or a step before it may change the key.")
	case key.Nearest == nil:
		o = aboutTopic(topic, "is a repartition topic with no key change in sight, so repartition() probably asked for it.")
	default:
		o = withCause(aboutTopic(topic, "is a repartition topic, caused by ", a.PathFromKeyChange(sink)...), key.Nearest, ".")
		o.Fix = keyAdvice(a, topic, key, known)
	}
	return o
}

// keyAdvice suggests groupByKey only where that one change would remove the topic.
func keyAdvice(a *analyzer.Analysis, topic *topology.Topic, key analyzer.KeyHistory, known countRanges) string {
	const trim = "filter and trim values first, so that less crosses."
	cause := key.Nearest
	consumer := analyzer.KeyedStep(topic)
	switch {
	case cause.Operator() == topology.TableGroupBy:
		return "Regrouping a table always repartitions, so " + trim
	case cause.Operator() == topology.Process && key.Hard:
		return "Keep it if the key changes here. " + avoidMerging
	case cause.Operator() != topology.SelectKey || key.Several || consumer == nil:
		return ""
	case changesPartitionCount(a, topic, known):
		return "Partition counts differ here, so it is needed whatever the key: " + trim
	case consumer.Operator().IsAggregation() && slices.Contains(topic.Sinks[0].Predecessors[0].Predecessors, cause):
		return "If records already have the key you group by, use groupByKey in place of groupBy. Otherwise " +
			trim + copartitioningAdvice(a, topic)
	}
	return "If records already have the key you need, drop the selectKey. Otherwise " + trim + copartitioningAdvice(a, topic)
}

// changesPartitionCount reports whether a topic that feeds the repartition is known to have another partition count than it.
// Without the repartition, a key would then lie in different tasks.
func changesPartitionCount(a *analyzer.Analysis, topic *topology.Topic, known countRanges) bool {
	before := countRangeBefore(a, topic.Sinks[0], known)
	own := a.FeedOf(topic)
	return before.least != nil && (before.least.High != before.most.High || own.IsExact() && own.High != before.most.High)
}

// copartitioningAdvice is what the user must see to once the topic is gone. It is blank where one topic feeds one store.
func copartitioningAdvice(a *analyzer.Analysis, topic *topology.Topic) string {
	before := a.FeedsOfSubTopology(topic.Sinks[0].SubTopology)
	after := a.FeedsOfSubTopology(topic.Sources[0].SubTopology)
	if len(before) == 1 && before[0].Topic != nil && len(after) == 1 {
		return ""
	}
	return " Without the repartition, topics that meet in a join or a store must be co-partitioned."
}

const joinGlobalTable = "If the other table is small and its updates need not refresh results, join a stream to a global table instead."
