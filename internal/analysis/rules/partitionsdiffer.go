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
		Title:    "An internal topic exists with a different partition count",
		Reason: "Kafka Streams never changes the partition count of an internal topic. " +
			"If the topic exists with another count than the application needs, the application fails at start-up. " +
			"The usual cause is that partitions were added to an input topic.",
		Fix: "If your code sets this partition count, give Topolens that count. To keep the state, make repartition() set the " +
			"count that the topics have now, and keep their names. Otherwise reset the application." + ResetCost,
		Before: `// orders has grown from 3 partitions to 6
orders.groupBy((id, order) -> order.customer(), Grouped.as("by-customer"))
      .count(Materialized.as("counts"));`,
		After: `orders.selectKey((id, order) -> order.customer())
      .repartition(Repartitioned.<String, Order>as("by-customer").withNumberOfPartitions(3))
      .groupByKey()
      .count(Materialized.as("counts"));`,
		Many: "internal topics have the wrong partition count",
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
				rest := "has " + words.Count(actual, "partition") + " on the cluster, but the application is expected to need " +
					count.String() + "."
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
