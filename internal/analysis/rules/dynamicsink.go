package rules

import (
	"topolens/analyzer"
	"topolens/internal/analysis/finding"
)

var dynamicSinkRule = Rule{
	Rule: finding.Rule{
		ID:       "dynamic-sink",
		Severity: finding.Info,
		Title:    "A sink that picks its topic at run time",
		Reason: "The text cannot show where records go. " +
			"Kafka Streams does not create those topics, so a record that leads to a missing or forbidden one stops its task.",
		Fix:    "If the topics are few, branch to each by name. Otherwise have the extractor return only topics that exist." + CompareFirst,
		Before: `orders.to((id, order, context) -> "orders-" + order.region());`,
		After: `orders.split()
      .branch((id, order) -> order.isEuropean(), Branched.withConsumer(s -> s.to("orders-eu")))
      .defaultBranch(Branched.withConsumer(s -> s.to("orders-us")));`,
		Many: "sinks that pick their topics at run time",
	},
	Fires:  cases("dynamic-sink"),
	Silent: cases("stateless-filter"),
	check: func(a *analyzer.Analysis) (found []finding.Finding) {
		for node := range a.Topology.Nodes() {
			if node.IsDynamicSink() {
				o := aboutNode(node, "The sink ", node.UnnamedTopicKey())
				found = append(found, withName(o, node, " picks a topic for each record."))
			}
		}
		return found
	},
}
