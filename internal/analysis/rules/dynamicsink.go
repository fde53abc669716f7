package rules

import (
	"topolens/analyzer"
	"topolens/internal/analysis/finding"
)

var dynamicSinkRule = Rule{
	Rule: finding.Rule{
		ID:       "dynamic-sink",
		Severity: finding.Info,
		Title:    "A sink chooses its topic at run time",
		Reason: "The description does not show which topics the sink writes. Kafka Streams does not create those topics. " +
			"If a topic is missing, or the application may not write it, the task fails.",
		Fix: "If there are few topics, split the stream and write each topic by name. " +
			"Otherwise make the TopicNameExtractor return only topics that exist.",
		Before: `orders.to((id, order, context) -> "orders-" + order.region());`,
		After: `orders.split()
      .branch((id, order) -> order.isEuropean(), Branched.withConsumer(s -> s.to("orders-eu")))
      .defaultBranch(Branched.withConsumer(s -> s.to("orders-us")));`,
		Many: "sinks choose their topics at run time",
	},
	Fires:  cases("dynamic-sink"),
	Silent: cases("stateless-filter"),
	check: func(a *analyzer.Analysis) (found []finding.Finding) {
		for node := range a.Topology.Nodes() {
			if node.IsDynamicSink() {
				o := aboutNode(node, "The sink ", node.UnnamedTopicKey())
				found = append(found, withName(o, node, " chooses a topic for each record."))
			}
		}
		return found
	},
}
