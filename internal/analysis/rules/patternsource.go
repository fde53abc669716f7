package rules

import (
	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/util/words"
)

var patternSourceRule = Rule{
	Rule: finding.Rule{
		ID:       "pattern-source",
		Severity: finding.Info,
		Title:    "A subscription by pattern",
		Reason: "Any topic that anyone creates and that matches becomes an input. " +
			"If it has more partitions than the others, the number of tasks changes, " +
			"and the application fails on its existing internal topics. Under group.protocol=streams it is an error.",
		Fix: "List the topics if you can. Otherwise keep the pattern narrow, " +
			"and give all matching topics the same number of partitions." + CompareFirst,
		Before: `builder.stream(Pattern.compile("audit.*")).to("archive");`,
		After:  `builder.stream(List.of("audit.eu", "audit.us")).to("archive");`,
		Many:   "subscriptions by pattern",
	},
	Fires:      cases("pattern"),
	Silent:     cases("size-follows-the-largest-source"),
	mayBeError: true,
	check: func(a *analyzer.Analysis) (found []finding.Finding) {
		for node := range a.Topology.Nodes() {
			if node.IsPatternSource() {
				o := aboutNode(node, "Every topic that matches "+words.Quote(node.Pattern)+" is an input.", node.UnnamedTopicKey())
				if node.Pattern == "" {
					o = aboutNode(node, "The source ", node.UnnamedTopicKey())
					o = withName(o, node, " reads every topic that matches a pattern, which the text does not show.")
				}
				if a.Protocol() == analyzer.StreamsProtocol {
					o.Severity = finding.Error
					o.Message += " Under group.protocol=streams, Kafka Streams 4.4 does not start with a pattern."
				}
				found = append(found, o)
			}
		}
		return found
	},
}
