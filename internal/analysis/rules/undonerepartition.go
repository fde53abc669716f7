package rules

import (
	"cmp"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/util/words"
	"topolens/topology"
)

var undoneRepartitionRule = Rule{
	Rule: finding.Rule{
		ID:       "undone-repartition",
		Severity: finding.Info,
		Title:    "Records are repartitioned twice in a row",
		Reason: "The records make a broker round trip, but no store or join uses that partitioning before the next repartition. " +
			"An explicit repartition() is often intended, for example to set a partition count.",
		Fix: "If you do not need the first repartition(), remove it. Keep it if it sets a partition count for slow operators " +
			"between the two repartitions, or if your code there needs all records of a key in one task. " +
			"Note that repartition() also drops records with a null key." + hiddenCountWarning,
		Before: `orders.selectKey((id, order) -> order.customer())
      .repartition(Repartitioned.as("by-customer"))
      .groupBy((customer, order) -> order.region(), Grouped.as("by-region"))
      .count(Materialized.as("counts"));`,
		After: `orders.selectKey((id, order) -> order.customer())
      .groupBy((customer, order) -> order.region(), Grouped.as("by-region"))
      .count(Materialized.as("counts"));`,
		Many: "repartition topics may be unnecessary, because their records are repartitioned again before any store or join uses them",
	},
	drops: func(f finding.Finding) []topology.Key { return f.Subjects[:1] },
	Fires: cases("repartition-then-group-by", "repartition-merge-then-join", "repartition-then-named-steps", "repartition-twice"),
	Silent: append(
		cases("repartition-then-state-then-group-by", "repartition-for-an-output-too", "repartition-for-a-store-too",
			"named-to-table-then-group-by", "repartition", "size-is-not-passed-on-after-a-join", "foreign-key-join-then-group-by"),
		Fixture{"repartition-then-group-by", analyzer.Settings{Partitions: map[string]int{"first-repartition": 12}}},
	),
	asksForCheck: true,
	check: func(a *analyzer.Analysis) (found []finding.Finding) {
		if a.Incomplete {
			return nil // the part that is missing may keep state
		}
		ends := map[*topology.Node]*topology.Topic{}
		for _, topic := range a.TopicsThatAre(topology.Repartition) {
			// An explicit partition count shows that the repartition is there to spread the work.
			if own := a.FeedOf(topic); own.Fixed && own.High != a.Tasks(topic.Sinks[0].SubTopology).High {
				continue
			}
			if topic.Facts.Value(topology.PartitionerKey) != "" {
				continue // the user's own partitioner shows the same
			}
			if next := nextRepartition(a, topic.Sources[0], ends); next != nil {
				rest := "feeds no store or join before its records are repartitioned again, through " + words.Quote(next.Name) + "."
				found = append(found, aboutTopic(topic, rest, next.Key()))
			}
		}
		return found
	},
}

// nextRepartition returns a repartition topic after the node, if every path from the node reaches one through stateless processors.
func nextRepartition(a *analyzer.Analysis, node *topology.Node, known map[*topology.Node]*topology.Topic) (next *topology.Topic) {
	if next, ok := known[node]; ok {
		return next
	}
	known[node] = nil // A damaged description may have a cycle of nodes.
	if node.Kind == topology.Sink && len(node.Topics) == 1 && a.Topic(node.Topics[0]).Role == topology.Repartition {
		next = a.Topic(node.Topics[0])
	}
	isStateless := len(node.Stores) == 0 && (analyzer.PassesKeyOn(node) || node.Operator().MayChangeKey()) && !isNamedToTable(a, node)
	if node.Kind == topology.Source || isStateless {
		for _, successor := range node.Successors {
			end := nextRepartition(a, successor, known)
			if end == nil {
				return nil
			}
			next = cmp.Or(next, end)
		}
	}
	known[node] = next
	return next
}

// isNamedToTable recognises a named toTable, which may have no store, by the repartition topic that is named after it.
func isNamedToTable(a *analyzer.Analysis, node *topology.Node) bool {
	if node.RecordedOperator() != topology.Unknown {
		return false
	}
	topic := a.TopicByBareName(node.Name + "-repartition")
	return topic != nil && topic.Role == topology.Repartition && topic.Sources[0].SubTopology == node.SubTopology
}
