package rules

import (
	"slices"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/util/words"
)

var copartitionMismatchRule = Rule{
	Rule: finding.Rule{
		ID:       "co-partition-mismatch",
		Severity: finding.Error,
		Title:    "A join reads topics with different partition counts",
		Reason: "The same key reaches a different task on each side of the join. If Kafka Streams detects the mismatch, " +
			"it fails at start-up. Otherwise it starts, and misses matches with no error. It does not detect the mismatch in two cases. " +
			"In the first case, one side comes from suppress or cogroup. In the second case, you use version 3.2 or later with the " +
			"classic group protocol, and the application has no repartition topic.",
		Fix: "Before the join, repartition() one side to the partition count of the other side. " +
			"To repartition a table, call toStream(), repartition() and toTable(). Do not just add partitions to a topic, " +
			"because its existing records would stay in the wrong partitions.",
		Before: `visits.join(customers, Enriched::new) // 6 and 3 partitions
      .to("named-visits");`,
		After: `visits.repartition(Repartitioned.<String, String>as("visits").withNumberOfPartitions(3))
      .join(customers, Enriched::new)
      .to("named-visits");`,
		Many: "joins have topics with different partition counts",
	},
	Fires: cases(
		"mismatch-with-a-repartition", "mismatch-without-a-repartition", "mismatch-all-named",
		"cogroup", "join-after-suppress", "join-after-cogroup",
	),
	Silent: cases("stream-join", "stream-table-join", "processor-api", "size-follows-the-largest-source", "global-table"),
	check: func(a *analyzer.Analysis) (found []finding.Finding) {
		reported := map[*analyzer.Feed]bool{}
		report := func(group analyzer.CopartitionGroup, feeds []*analyzer.Feed, outcome string) {
			feeds = slices.DeleteFunc(feeds, func(f *analyzer.Feed) bool { return !f.IsExact() })
			if !countsDiffer(feeds) || slices.ContainsFunc(feeds, func(f *analyzer.Feed) bool { return reported[f] }) {
				return
			}
			counts := make([]string, len(feeds))
			facts := []string{analyzer.NodeFact(group.Join)}
			for i, f := range feeds {
				facts = append(facts, f.Name)
				if f.Expected() != nil {
					facts = append(facts, f.Facts()...)
				}
				counts[i] = words.Quote(f.Name) + " has " + f.String()
				reported[f] = true
			}
			rest := " needs equal partition counts, but " + words.List(counts) + ". " + outcome
			found = append(found, withNode(aboutGroup(group, feeds, "The processor "), group.Join, rest).WithFacts(facts...))
		}
		for _, group := range a.EnforcedGroups {
			report(group, fixedFeeds(a, group), enforcedOutcome(a))
		}
		unnoticed := "The application is expected to start, and to miss matches."
		if a.Protocol() == analyzer.StreamsProtocol {
			unnoticed = "The application is expected to start, and to miss matches or stall."
		}
		for _, group := range a.CopartitionGroups {
			report(group, a.FeedsOfGroup(group), unnoticed)
		}
		return found
	},
}

// enforcedOutcome says what happens after a mismatch between topics that Kafka knows to be joined.
func enforcedOutcome(a *analyzer.Analysis) string {
	version := a.KafkaVersion()
	if a.Summary.RepartitionTopics > 0 || a.Protocol() == analyzer.StreamsProtocol || version.IsBefore(3, 2) {
		return "The application is expected to fail at start-up."
	}
	if version.IsKnown() && (a.Protocol() == analyzer.ClassicProtocol || version.IsBefore(4, 1)) {
		return "With Kafka Streams " + version.String() + ", the application starts, but the join misses matches with no error."
	}
	andClassic, orStreams := "", ""
	if a.Protocol() == "" {
		andClassic = " and the classic group protocol"
		orStreams = " or with group.protocol=streams"
	}
	return "The result depends on your Kafka Streams version. With 3.2 (2022) or later" + andClassic + ", the application starts, " +
		"but the join misses matches with no error. With an older Kafka Streams version" + orStreams + ", the application does not start."
}

func countsDiffer(feeds []*analyzer.Feed) bool {
	seen := 0
	for _, f := range feeds {
		if f.Expected() == nil {
			continue
		}
		if seen != 0 && f.High != seen {
			return true
		}
		seen = f.High
	}
	return false
}
