package rules

import (
	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/topology"
)

var avoidableRepartitionRule = Rule{
	Rule: finding.Rule{
		ID:       "avoidable-repartition",
		Severity: finding.Warning,
		Title:    "A repartition that may be needless",
		Reason: "Kafka Streams cannot see inside map, flatMap, process or transform, " +
			"so it assumes that they change the key and repartitions before the next join or aggregation. " +
			"If the key stays the same, every record goes through the brokers for nothing.",
		Fix: "If the key stays the same, use mapValues, flatMapValues or processValues." + CompareFirst,
		Before: `orders.map((id, order) -> KeyValue.pair(id, order.total()))
      .groupByKey()
      .count();`,
		After: `orders.mapValues(Order::total)
      .groupByKey()
      .count();`,
		Many: "repartition topics that may be needless",
	},
	Fires: cases("needless-map", "flat-map", "process-then-aggregate"),
	Silent: append(
		cases("map-then-to", "map-then-group-by", "map-then-named-group-by", "select-key-then-map", "map-then-repartition",
			"group-by", "table-group-by", "map-then-join-of-another-size"),
		Fixture{"window-then-map", analyzer.Settings{Stores: map[string]string{"hourly": "window"}}},
	),
	check: func(a *analyzer.Analysis) (found []finding.Finding) {
		known := countRanges{}
		for _, topic := range a.TopicsThatAre(topology.Repartition) {
			key := a.KeyBefore(topic.Sinks[0])
			if key.Nearest == nil || key.Hard || key.Named != nil {
				continue
			}
			if a.IsMadeByRepartitionCall(topic) || changesPartitionCount(a, topic, known) {
				continue
			}
			window := aggregationBehind(a, key.Nearest)
			if window == analyzer.Window || window == analyzer.Session {
				continue // the step takes the window off the key
			}
			o := aboutTopic(topic, "is there because ", a.PathFromKeyChange(topic.Sinks[0])...)
			o = withCause(o, key.Nearest, " may change the key.")
			o.Fix = "If the key stays the same, use " + analyzer.ValueOnly[key.Nearest.Operator()] + " instead."
			if key.Several {
				o.Fix += " Do likewise for the other such steps before it."
			}
			if key.AnyNamed {
				o.Fix += " The topic stays if a named step before it may change the key."
			}
			o.Fix += copartitioningAdvice(a, topic)
			if window == analyzer.UnknownStore {
				o.Fix += " After a windowed aggregation the key does change; correct the store's kind if that is the case."
			}
			found = append(found, o)
		}
		return found
	},
}

// aggregationBehind is the kind of store of the aggregation whose results the node takes, or KeyValue if there is none.
func aggregationBehind(a *analyzer.Analysis, node *topology.Node) analyzer.StoreKind {
	const mostSteps = 20
	for range mostSteps {
		if len(node.Predecessors) != 1 {
			break
		}
		node = node.Predecessors[0]
		if node.Operator().IsAggregation() && len(node.Stores) == 1 {
			return a.StoreType(a.Store(node.Stores[0])).Kind
		}
		if node.Operator().MayChangeKey() {
			break
		}
	}
	return analyzer.KeyValue
}
