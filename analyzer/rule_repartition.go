package analyzer

import (
	"slices"

	"topolens/topology"
)

var repartitionRule = Rule{
	ID:       "repartition-topic",
	Severity: Info,
	Title:    "A repartition topic",
	Reason:   "Every record that passes is written to the brokers, replicated and read back: network, disk and latency. The application purges the records once it has read them.",
	Fix:      "Keep the key where you can, or have the input written with the key you need. Otherwise filter and trim values first, so that less crosses." + CompareFirst,
	Before: `orders.groupBy((id, order) -> order.customer(), Grouped.as("by-customer"))
      .count(Materialized.as("counts"));`,
	After: `orders.mapValues(Order::customer)
      .groupBy((id, customer) -> customer, Grouped.as("by-customer"))
      .count(Materialized.as("counts"));`,
	Fires:  cases("group-by", "repartition", "table-group-by", "foreign-key-join"),
	Silent: cases("map-then-to", "aggregation", "through-a-topic"),
	many:   "repartition topics",
	check: func(a *Analysis) (found []Occurrence) {
		known := spans{}
		for _, topic := range a.Topics {
			if topic.IsInternal() {
				found = append(found, a.explainRepartition(topic, known))
			}
		}
		return found
	},
}

func (a *Analysis) explainRepartition(topic *topology.Topic, known spans) Occurrence {
	sink := topic.Sinks[0]
	key := a.keyBefore(sink)
	var o Occurrence
	switch {
	case topic.Role == topology.Subscription:
		o = aboutTopic(topic, "is one of the two repartition topics of a foreign-key join.", topology.Keys(sink.Predecessors)...)
		o.Fix = "The join needs both: one carries requests to the other table, one brings replies back. " + joinGlobalTable
	case a.IsMadeByRepartitionCall(topic):
		o = aboutTopic(topic, "is a repartition topic, asked for with repartition().", a.pathFromKeyChange(sink)...)
		o.Fix = "Keep it if it sets the partition count, feeds a custom processor or serves several later steps. "
		if key.nearest != nil {
			o.Fix += "Otherwise drop the call: after a key change, joins and aggregations repartition by themselves."
		} else {
			o.Fix += "With no key change before it, nothing takes its place: drop it only if the input is already partitioned as the later steps need."
		}
	case key.named != nil && key.nearest != nil:
		o = aboutTopic(topic, "is a repartition topic, after "+Step(key.nearest)+" and "+Step(key.named)+", either of which may change the key.", a.pathFromKeyChange(sink)...)
	case key.named != nil && !key.severalNamed:
		o = aboutTopic(topic, "is a repartition topic, caused by "+Step(key.named)+": no other step before it can change the key.", key.named.Key(), sink.Key())
	case key.named != nil:
		o = aboutTopic(topic, "is a repartition topic. Its cause is hidden by a name: "+Step(key.named)+" or a step before it may change the key.", key.named.Key())
	case key.nearest == nil:
		o = aboutTopic(topic, "is a repartition topic with no key change in sight, so repartition() probably asked for it.")
	default:
		o = aboutTopic(topic, "is a repartition topic, caused by "+Step(key.nearest)+".", a.pathFromKeyChange(sink)...)
		o.Fix = a.keyAdvice(topic, key, known)
	}
	return o
}

// keyAdvice suggests groupByKey only where that one change would remove the topic.
func (a *Analysis) keyAdvice(topic *topology.Topic, key keyHistory, known spans) string {
	const trim = "filter and trim values first, so that less crosses."
	cause, consumer := key.nearest, KeyedStep(topic)
	switch {
	case cause.Operator() == topology.TableGroupBy:
		return "Regrouping a table always repartitions, so " + trim
	case cause.Operator() == topology.Process && key.hard:
		return "Keep it if the key changes here. " + avoidMerging
	case cause.Operator() != topology.SelectKey || key.several || consumer == nil:
		return ""
	case a.evensOut(topic, known):
		return "Partition counts differ here, so it is needed whatever the key: " + trim
	case slices.Contains(aggregations, consumer.Operator()) && slices.Contains(topic.Sinks[0].Predecessors[0].Predecessors, cause):
		return "If records already have the key you group by, use groupByKey in place of groupBy. Otherwise " + trim + a.withoutRepartition(topic)
	}
	return "If records already have the key you need, drop the selectKey. Otherwise " + trim + a.withoutRepartition(topic)
}

// evensOut reports whether a topic that feeds the repartition is known to have another partition count than it.
// Without the repartition, a key would then lie in different tasks.
func (a *Analysis) evensOut(topic *topology.Topic, known spans) bool {
	before, own := a.spanBefore(topic.Sinks[0], known), a.partitions.ofTopic[topic]
	return before.least != nil && (before.least.High != before.most.High || own.IsExact() && own.High != before.most.High)
}

// withoutRepartition is what the user must see to once the topic is gone. It is blank where one topic feeds one store.
func (a *Analysis) withoutRepartition(topic *topology.Topic) string {
	feeds := a.partitions.ofSub
	if before := feeds[topic.Sinks[0].SubTopology]; len(before) == 1 && before[0].topic != nil && len(feeds[topic.Sources[0].SubTopology]) == 1 {
		return ""
	}
	return " Without the repartition, topics that meet in a join or a store must be co-partitioned."
}

const joinGlobalTable = "If the other table is small and its updates need not refresh results, join a stream to a global table instead."

var aggregations = []topology.Operator{topology.Aggregate, topology.Reduce, topology.Cogroup}
