package analyzer

import (
	"slices"

	"topolens/topology"
)

var avoidableRepartitionRule = Rule{
	ID:       "avoidable-repartition",
	Severity: Warning,
	Title:    "A repartition that may be needless",
	Reason:   "Kafka Streams cannot see inside map, flatMap, process or transform, so it assumes that they change the key and repartitions before the next join or aggregation. If the key stays the same, every record goes through the brokers for nothing.",
	Fix:      "If the key stays the same, use mapValues, flatMapValues or processValues." + CompareFirst,
	Before: `orders.map((id, order) -> KeyValue.pair(id, order.total()))
      .groupByKey()
      .count();`,
	After: `orders.mapValues(Order::total)
      .groupByKey()
      .count();`,
	Fires: cases("needless-map", "flat-map", "process-then-aggregate"),
	Silent: append(cases("map-then-to", "map-then-group-by", "map-then-named-group-by", "select-key-then-map", "map-then-repartition", "group-by", "table-group-by", "map-then-join-of-another-size"),
		Fixture{"window-then-map", Settings{Stores: map[string]string{"hourly": "window"}}}),
	many: "repartition topics that may be needless",
	check: func(a *Analysis) (found []Occurrence) {
		known := spans{}
		for _, topic := range a.topicsThatAre(topology.Repartition) {
			key := a.keyBefore(topic.Sinks[0])
			if key.nearest == nil || key.hard || key.named != nil || a.IsMadeByRepartitionCall(topic) || a.evensOut(topic, known) {
				continue
			}
			window := a.aggregationBehind(key.nearest)
			if window == Window || window == Session {
				continue // the step takes the window off the key
			}
			o := aboutTopic(topic, "is there because "+Step(key.nearest)+" may change the key.", a.pathFromKeyChange(topic.Sinks[0])...)
			o.Fix = "If the key stays the same, use " + valueOnly[key.nearest.Operator()] + " instead."
			if key.several {
				o.Fix += " Do likewise for the other such steps before it."
			}
			if key.anyNamed {
				o.Fix += " The topic stays if a named step before it may change the key."
			}
			o.Fix += a.withoutRepartition(topic)
			if window == UnknownStore {
				o.Fix += " After a windowed aggregation the key does change; correct the store's kind if that is the case."
			}
			found = append(found, o)
		}
		return found
	},
}

// aggregationBehind is the kind of store of the aggregation whose results the node takes, or KeyValue if there is none.
func (a *Analysis) aggregationBehind(node *topology.Node) StoreKind {
	const mostSteps = 20
	for range mostSteps {
		if len(node.Predecessors) != 1 {
			break
		}
		node = node.Predecessors[0]
		if slices.Contains(aggregations, node.Operator()) && len(node.Stores) == 1 {
			return a.StoreType(a.Store(node.Stores[0])).Kind
		}
		if node.Operator().MayChangeKey() {
			break
		}
	}
	return KeyValue
}
