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
		Title:    "A source subscribes to a pattern",
		Reason: "Every new topic that matches the pattern becomes an input. If it has more partitions than the other inputs, " +
			"the number of tasks changes, and the application fails because its internal topics have the old partition count. " +
			"With group.protocol=streams, a pattern is not allowed.",
		Fix: "List the topics by name if you can. Otherwise keep the pattern narrow, and give all matching topics the same number " +
			"of partitions.",
		Before: `builder.stream(Pattern.compile("audit.*")).to("archive");`,
		After:  `builder.stream(List.of("audit.eu", "audit.us")).to("archive");`,
		Many:   "sources subscribe to a pattern",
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
					o = withName(o, node, " reads every topic that matches a pattern. The description does not show the pattern.")
				}
				if a.Protocol() == analyzer.StreamsProtocol {
					o.Severity = finding.Error
					o.Message += " With group.protocol=streams, Kafka Streams 4.4 does not start with a pattern."
				}
				found = append(found, o)
			}
		}
		return found
	},
}
