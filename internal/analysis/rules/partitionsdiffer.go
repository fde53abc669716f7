package rules

import (
	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/util/words"
	"topolens/topology"
)

var partitionsDifferRule = Rule{
	Rule: finding.Rule{
		ID:       "partitions-differ",
		Severity: finding.Error,
		Title:    "An internal topic that exists with the wrong size",
		Reason: "Kafka Streams never resizes an internal topic. " +
			"If it finds one with another partition count than it needs, it fails at start-up. " +
			"That usually follows a change in the partitions of an input topic.",
		Fix: "If the code sets this count, correct the assumption. To keep the state, have repartition() set the count that " +
			"the topics have now, under the names they have now. Otherwise reset the application." + ResetCost + CompareFirst,
		Before: `// orders has grown from 3 partitions to 6
orders.groupBy((id, order) -> order.customer(), Grouped.as("by-customer"))
      .count(Materialized.as("counts"));`,
		After: `orders.selectKey((id, order) -> order.customer())
      .repartition(Repartitioned.<String, Order>as("by-customer").withNumberOfPartitions(3))
      .groupByKey()
      .count(Materialized.as("counts"));`,
		Many: "internal topics that exist with the wrong size",
	},
	Fires: []Fixture{{"aggregation", analyzer.Settings{Cluster: map[string]int{"aggregation-views-per-page-changelog": 2}}}},
	Silent: []Fixture{
		{"aggregation", analyzer.Settings{Cluster: map[string]int{"aggregation-views-per-page-changelog": 4}}},
		{"repartition", analyzer.Settings{Cluster: map[string]int{"repartition-KSTREAM-REPARTITION-0000000001-repartition": 2}}},
	},
	check: func(a *analyzer.Analysis) (found []finding.Finding) {
		for _, topic := range a.InternalTopics {
			actual := a.Settings.Cluster[topic.Name]
			count := topic.Count
			if actual > 0 && count.Expected() != nil && (actual < count.Low || actual > count.High) {
				rest := "has " + words.Count(actual, "partition") + " on the cluster, but is expected to need " + count.String() + "."
				found = append(found, aboutInternalTopic(topic, rest))
			}
		}
		return found
	},
}

func aboutInternalTopic(topic analyzer.InternalTopic, rest string) finding.Finding {
	return finding.Finding{
		Line:     topic.Line,
		Message:  words.Quote(topic.Name) + " " + rest,
		Subjects: []topology.Key{topic.Subject},
		Name:     topic.Name,
	}
}
