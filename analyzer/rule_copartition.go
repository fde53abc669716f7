package analyzer

import (
	"slices"

	"topolens/internal/words"
	"topolens/topology"
)

var copartitionRule = Rule{
	ID:       "co-partitioning",
	Severity: Info,
	Title:    "Topics that must be co-partitioned",
	Reason:   "A join looks a key up in its own task only. That finds the match only if both topics have the same number of partitions, and their producers use the same key and partitioner.",
	Fix:      "Keep the counts equal. Where you cannot, call repartition() on one side, and Kafka Streams sizes it to fit." + CompareFirst,
	Before: `orders.join(payments, Enriched::new, within, StreamJoined.as("paid"))
      .to("paid-orders");`,
	After: `orders.repartition(Repartitioned.as("orders-by-id"))
      .join(payments, Enriched::new, within, StreamJoined.as("paid"))
      .to("paid-orders");`,
	Fires:  cases("stream-join", "table-join"),
	Silent: cases("stream-table-join", "global-table", "size-follows-the-largest-source", "processor-api", "self-join", "mismatch-with-a-repartition"),
	many:   "sets of topics that must be co-partitioned",
	check: func(a *Analysis) (found []Occurrence) {
		for _, group := range a.CopartitionGroups {
			if fixed := a.fixedFeeds(group); len(fixed) > 1 && !disagree(fixed) {
				names := make([]string, len(fixed))
				for i, f := range fixed {
					names[i] = f.name
				}
				found = append(found, aboutGroup(group, fixed, words.QuoteList(names)+" must be co-partitioned, for "+Step(group.Join)+"."))
			}
		}
		return found
	},
}

// fixedFeeds are the topics of a group that Kafka cannot resize to fit.
func (a *Analysis) fixedFeeds(group CopartitionGroup) []*feed {
	return slices.DeleteFunc(a.partitions.feedsOf(group), func(f *feed) bool { return !f.fixed })
}

func aboutGroup(group CopartitionGroup, feeds []*feed, message string) Occurrence {
	var topics []topology.Key
	for _, f := range feeds {
		if f.topic != nil {
			topics = append(topics, f.topic.Key())
		}
	}
	return aboutNode(group.Join, message, topics...)
}
