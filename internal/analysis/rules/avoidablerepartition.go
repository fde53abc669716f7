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
		Title:    "A repartition may be unnecessary",
		Reason: "Kafka Streams cannot see inside map, flatMap, process or transform. It assumes that they change the key, " +
			"and repartitions before the next join or aggregation. If the key does not change, every record makes an unnecessary broker " +
			"round trip.",
		Fix: "If your code does not change the key, use mapValues, flatMapValues or processValues.",
		Before: `orders.map((id, order) -> KeyValue.pair(id, order.total()))
      .groupByKey()
      .count();`,
		After: `orders.mapValues(Order::total)
      .groupByKey()
      .count();`,
		Many: "repartition topics may be unnecessary",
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
				continue // The operator removes the window from the key, so the key does change.
			}
			o := aboutTopic(topic, "exists because Kafka Streams assumes that ", a.PathFromKeyChange(topic.Sinks[0])...)
			o = withCause(o, key.Nearest, " changes the key.")
			o.Fix = "If your code does not change the key, use " + a.ValueOnly(key.Nearest.Operator()) + " instead."
			if key.Several {
				o.Fix += " Do the same for the earlier operators that may change the key."
			}
			if key.AnyNamed {
				o.Fix += " The topic remains if an earlier operator that you have named may change the key."
			}
			o.Fix += copartitioningAdvice(a, topic)
			if window == analyzer.UnknownStore {
				o.Fix += " If the aggregation before it is windowed, the key does change: set the kind of that store to window."
			}
			found = append(found, o)
		}
		return found
	},
}

// aggregationBehind returns the kind of store of the aggregation before the node, or KeyValue if there is no aggregation.
func aggregationBehind(a *analyzer.Analysis, node *topology.Node) analyzer.StoreKind {
	const mostNodes = 20
	for range mostNodes {
		if len(node.Predecessors) != 1 {
			break
		}
		node = node.Predecessors[0]
		if node.Operator().IsAggregation() && len(node.Stores) == 1 {
			return kindOfAggregation(a, node)
		}
		if node.Operator().MayChangeKey() {
			break
		}
	}
	return analyzer.KeyValue
}

// kindOfAggregation prefers the snapshot's window, because the type of a store without a changelog does not show a window.
func kindOfAggregation(a *analyzer.Analysis, aggregation *topology.Node) analyzer.StoreKind {
	switch window, isKnown := aggregation.Facts.Get(topology.WindowKey); {
	case !isKnown:
		return a.StoreType(a.Store(aggregation.Stores[0])).Kind
	case window == topology.NoneFact:
		return analyzer.KeyValue
	}
	return analyzer.Window
}
