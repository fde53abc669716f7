package rules

import (
	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/util/words"
	"topolens/topology"
)

var unevenSourcesRule = Rule{
	Rule: finding.Rule{
		ID:       "uneven-sources",
		Severity: finding.Warning,
		Title:    "A store is fed from topics with different partition counts",
		Reason: "The same key reaches a different task from each topic, and each task has its own part of the store. " +
			"Kafka Streams checks the partition counts for joins, but not for merge, a list of topics or the Processor API.",
		Fix: "If no key occurs in more than one of the topics, nothing is wrong. Otherwise call repartition() before the store." +
			rebuildState,
		Before: `visits.merge(mobileVisits) // 6 and 3 partitions
      .groupByKey().count(Materialized.as("counts"));`,
		After: `visits.merge(mobileVisits)
      .repartition(Repartitioned.as("all-visits"))
      .groupByKey().count(Materialized.as("counts"));`,
		Many: "stores are fed from topics with different partition counts",
	},
	Fires:  cases("uneven-sources-of-one-store", "processor-api"),
	Silent: cases("size-follows-the-largest-source", "stream-join", "mismatch-without-a-repartition", "merge-keeps-the-flag"),
	check: func(a *analyzer.Analysis) (found []finding.Finding) {
		known := countRanges{}
		for _, store := range a.Stores {
			// A join has a rule of its own.
			var s countRange
			for _, node := range store.Processors {
				if !a.Joins(node) {
					s = s.with(countRangeBefore(a, node, known))
				}
			}
			if s.least != nil && s.least.High != s.most.High {
				rest := "is fed from " + words.Quote(s.most.Name) + ", with " + s.most.String() + " partitions, and from " +
					words.Quote(s.least.Name) + ", with " + s.least.String() + "."
				found = append(found, aboutStore(a, store, rest))
			}
		}
		return found
	},
}

// countRange has the smallest and the largest of the topics before a node, among those whose partition count is known.
type countRange struct{ least, most *analyzer.Feed }

// countRanges remembers the range before each node.
type countRanges map[*topology.Node]countRange

func (s countRange) with(other countRange) countRange {
	if other.least != nil && (s.least == nil || other.least.High < s.least.High) {
		s.least = other.least
	}
	if other.most != nil && (s.most == nil || other.most.High > s.most.High) {
		s.most = other.most
	}
	return s
}

func countRangeBefore(a *analyzer.Analysis, node *topology.Node, known countRanges) countRange {
	if !a.HasCounts() {
		return countRange{}
	}
	if s, ok := known[node]; ok {
		return s
	}
	var s countRange
	known[node] = s // A damaged description may have a cycle of nodes.
	for _, f := range a.FeedsOfSource(node) {
		if f.IsExact() {
			s = s.with(countRange{f, f})
		}
	}
	for _, previous := range node.Predecessors {
		s = s.with(countRangeBefore(a, previous, known))
	}
	known[node] = s
	return s
}
