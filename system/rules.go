package system

import (
	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/rules"
)

func register(rule *finding.Rule) *finding.Rule {
	return finding.Register(finding.ManyApplications, rule)
}

// The rules that hold only when applications are seen together, worst first, and two that hold for one topology too.
var (
	incomplete  = register(rules.Incomplete)
	duplicateID = register(&finding.Rule{
		ID: "duplicate-application-id", Severity: finding.Error, Title: "Two applications on one site have one id",
		Reason: "They would share one consumer group, and any internal topics of one name.",
		Fix:    "Give each an id of its own, or put them on different sites. If one is an older version of the other, take it off the map.",
	})
	foreignTopic = register(&finding.Rule{
		ID: "foreign-internal-topic", Severity: finding.Warning, Title: "An application uses another's internal topic",
		Reason: "Its owner may purge, rename or reset it at any time.",
		Fix:    "Have the owner write an output topic for this, or narrow the pattern that matches it.",
	})
	idPrefix = register(&finding.Rule{
		ID: "application-id-prefix", Severity: finding.Warning, Title: "One application's id starts another's",
		Reason: "The reset tool goes by prefix, so resetting orders also deletes the internal topics of orders-v2.",
		Fix:    "Always pass --internal-topics to the reset tool, and do not grant ACLs by that prefix.",
	})
	loop = register(&finding.Rule{
		ID: "application-loop", Severity: finding.Warning, Title: "Records can go round more than one application",
		Reason: "No one application's topology shows the loop, and Kafka does not stop a record that keeps going round.",
		Fix:    "Make sure that one of them ends the loop.",
	})
	unknownPattern = register(&finding.Rule{
		ID: "pattern-not-evaluated", Severity: finding.Warning, Title: "A pattern that cannot be matched against the topics",
		Reason: "It is not printed, or uses Java syntax that Go lacks, such as a look-ahead or &&. Readers may be missing from the map.",
		Fix:    "List those topics under what the application reads.",
	})
	dynamicSink = register(finding.RuleByID("dynamic-sink"))
)

// IsBlindSpot reports whether a finding says where the map cannot see, which may hide a user of any topic.
func IsBlindSpot(f finding.Finding) bool {
	return f.Kind == incomplete.ID || f.Kind == unknownPattern.ID || f.Kind == dynamicSink.ID
}
