package rules

import (
	"slices"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/util/words"
	"topolens/topology"
)

var copartitionRule = Rule{
	Rule: finding.Rule{
		ID:       "co-partitioning",
		Severity: finding.Info,
		Title:    "Joined topics must be co-partitioned",
		Reason: "A join looks for a key only in its own task. It finds the match only if both topics have the same number of " +
			"partitions, and their producers use the same key and partitioner.",
		Fix: "Keep the partition counts equal. If you cannot, call repartition() on one side, and Kafka Streams gives the " +
			"repartition topic the count of the other side.",
		Before: `orders.join(payments, Enriched::new, within, StreamJoined.as("paid"))
      .to("paid-orders");`,
		After: `orders.repartition(Repartitioned.as("orders-by-id"))
      .join(payments, Enriched::new, within, StreamJoined.as("paid"))
      .to("paid-orders");`,
		Many: "joins need co-partitioned topics",
	},
	Fires: cases("stream-join", "table-join"),
	Silent: cases(
		"stream-table-join", "global-table", "size-follows-the-largest-source",
		"processor-api", "self-join", "mismatch-with-a-repartition",
	),
	check: func(a *analyzer.Analysis) (found []finding.Finding) {
		for _, group := range a.CopartitionGroups {
			if fixed := fixedFeeds(a, group); len(fixed) > 1 && !countsDiffer(fixed) {
				names := make([]string, len(fixed))
				for i, f := range fixed {
					names[i] = f.Name
				}
				o := aboutGroup(group, fixed, words.QuoteList(names)+" must be co-partitioned, because they are joined in ")
				found = append(found, withNode(o, group.Join, "."))
			}
		}
		return found
	},
}

// fixedFeeds are the topics of a group that Kafka cannot resize to fit.
func fixedFeeds(a *analyzer.Analysis, group analyzer.CopartitionGroup) []*analyzer.Feed {
	return slices.DeleteFunc(a.FeedsOfGroup(group), func(f *analyzer.Feed) bool { return !f.Fixed })
}

func aboutGroup(group analyzer.CopartitionGroup, feeds []*analyzer.Feed, message string) finding.Finding {
	var topics []topology.Key
	for _, f := range feeds {
		if f.Topic != nil {
			topics = append(topics, f.Topic.Key())
		}
	}
	return aboutNode(group.Join, message, topics...)
}
