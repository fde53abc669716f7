package rules

import (
	"cmp"
	"strconv"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/util/words"
	"topolens/topology"
)

var repeatedRepartitionRule = Rule{
	Rule: finding.Rule{
		ID:       "repeated-repartition",
		Severity: finding.Warning,
		Title:    "One key change causes several repartitions",
		Reason: "After a key change, each join or aggregation on the stream gets its own repartition topic. " +
			"The same records are then written to the brokers several times.",
		Fix: "Call repartition() once after the key change, and use its result for each join and aggregation. " +
			"All topics that you join to it must then have the same partition count. " + avoidMerging + hiddenCountWarning,
		Before: `var byCustomer = orders.selectKey((id, order) -> order.customer());
byCustomer.groupByKey().count();
byCustomer.join(customers, Enriched::new).to("named-orders");`,
		After: `var byCustomer = orders.selectKey((id, order) -> order.customer())
                       .repartition(Repartitioned.as("by-customer"));
byCustomer.groupByKey().count();
byCustomer.join(customers, Enriched::new).to("named-orders");`,
		Many: "key changes each cause several repartitions",
	},
	drops: allSubjects,
	Fires: cases("one-key-change-twice", "optimiser-stops-at-map-values", "key-change-then-process-values"),
	Silent: cases(
		"one-key-change-twice-optimised", "repartition-for-two-steps", "stream-outer-join",
		"one-key-change-for-tables-of-two-sizes", "key-change-then-merge", "key-change-then-process",
	),
	check: func(a *analyzer.Analysis) (found []finding.Finding) {
		var causes []*topology.Node
		caused := map[*topology.Node][]*topology.Topic{}
		for _, topic := range a.TopicsThatAre(topology.Repartition) {
			key := a.KeyBefore(topic.Sinks[0])
			cause := cmp.Or(key.Named, key.Nearest)
			if cause == nil || cause.Operator() == topology.TableGroupBy || a.IsMadeByRepartitionCall(topic) {
				continue
			}
			// Another stream that is merged in may need the repartition too.
			cause = cmp.Or(key.Merge, cause)
			caused[cause] = append(caused[cause], topic)
			if len(caused[cause]) == 2 {
				causes = append(causes, cause)
			}
		}
		for _, cause := range causes {
			topics := caused[cause]
			if joinDifferentSizes(a, topics) {
				continue
			}
			rest := " are repartitioned " + strconv.Itoa(len(topics)) + " times, through " + words.QuoteList(topicNames(topics)) + "."
			found = append(found, withNode(aboutNode(cause, "The records from ", topology.Keys(topics)...), cause, rest))
		}
		return found
	},
}

// joinDifferentSizes reports whether the topics are known to be joined to others of different partition counts.
// One topic could not serve them all.
func joinDifferentSizes(a *analyzer.Analysis, topics []*topology.Topic) bool {
	var joined []*analyzer.Feed
	for _, topic := range topics {
		if f := a.FeedOf(topic); f.IsExact() && len(a.FeedsOfSubTopology(topic.Sources[0].SubTopology)) > 1 {
			joined = append(joined, f)
		}
	}
	return countsDiffer(joined)
}
