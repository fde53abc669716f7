package rules

import (
	"slices"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/topology"
)

var readsOwnOutputRule = Rule{
	Rule: finding.Rule{
		ID:       "reads-own-output",
		Severity: finding.Info,
		Title:    "The application reads its own output",
		Reason: "The topic costs a broker round trip, like a repartition topic. But you must create it, size it and clean it up " +
			"yourself: Kafka Streams does not purge it, and does not match its partition count to a join.",
		Fix: "If no other application uses the topic, and you never replay it, use repartition(), or connect the two operators " +
			"directly.",
		Before: `orders.selectKey((id, order) -> order.customer()).to("staged");
builder.stream("staged").groupByKey().count(Materialized.as("counts"));`,
		After: `orders.selectKey((id, order) -> order.customer())
      .repartition(Repartitioned.as("staged"))
      .groupByKey().count(Materialized.as("counts"));`,
		Many: "outputs are read back",
	},
	Fires:  cases("through-a-topic"),
	Silent: cases("group-by", "unrelated-pipelines", "retry-loop", "own-output-fills-a-global-table"),
	check: func(a *analyzer.Analysis) (found []finding.Finding) {
		looping := map[*topology.Topic]bool{}
		for _, topic := range slices.Concat(a.Loops...) {
			looping[topic] = true
		}
		for _, topic := range a.TopicsThatAre(topology.Intermediate) {
			// A global store can be filled in no other way.
			if !looping[topic] && !topic.Sources[0].SubTopology.Global {
				found = append(found, aboutTopic(topic, "is an output that this application reads back."))
			}
		}
		return found
	},
}
