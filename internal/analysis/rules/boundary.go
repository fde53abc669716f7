package rules

import (
	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/util/words"
	"topolens/topology"
)

var boundaryRule = Rule{
	Rule: finding.Rule{
		ID:       "sub-topology-boundary",
		Severity: finding.Info,
		Title:    "Records pass from one sub-topology to another",
		Reason: "Each sub-topology runs as its own tasks, possibly on another machine. " +
			"A record that passes between them is serialized, written to the brokers and read back, which adds latency. " +
			"With exactly-once, the record also waits for the commit.",
		Fix: "To join the two sub-topologies, remove the topic between them: do not change the key, or have the producer of the " +
			"input use the key that you need." + hiddenCountWarning,
		Before: `orders.groupBy((id, order) -> order.customer()).count();`,
		After: `// the producer keys orders by customer
builder.stream("orders-by-customer").groupByKey().count();`,
		Many: "connections between sub-topologies",
	},
	drops:  allSubjects,
	Fires:  cases("group-by", "through-a-topic", "foreign-key-join"),
	Silent: cases("unrelated-pipelines", "global-table", "one-store-on-both-sides-of-a-repartition"),
	check: func(a *analyzer.Analysis) (found []finding.Finding) {
		type pair struct{ from, to *topology.SubTopology }
		var pairs []pair
		between := map[pair][]*topology.Topic{}
		for _, topic := range a.Topics {
			for _, sink := range topic.Sinks {
				for _, source := range topic.Sources {
					p := pair{sink.SubTopology, source.SubTopology}
					known := between[p]
					if p.from == p.to || p.to.Global || len(known) > 0 && known[len(known)-1] == topic {
						continue
					}
					if known == nil {
						pairs = append(pairs, p)
					}
					between[p] = append(known, topic)
				}
			}
		}
		for _, p := range pairs {
			topics := between[p]
			through := words.QuoteList(topicNames(topics))
			found = append(found, finding.Finding{
				Line:     p.to.Line,
				Message:  "Records pass from " + subTopology(p.from) + " to " + subTopology(p.to) + " through " + through + ".",
				Fix:      boundaryFixes[topics[0].Role],
				Subjects: append(topology.Keys(topics), p.from.Key(), p.to.Key()),
			})
		}
		return found
	},
}

var boundaryFixes = map[topology.Role]string{
	topology.Subscription: "A foreign-key join needs this topic. " + joinGlobalTable,
	topology.Intermediate: "If no other application uses the topic and the key does not change, remove the topic and connect the two " +
		"operators directly.",
}
