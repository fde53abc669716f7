package system

import (
	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/rules"
)

func register(rule *finding.Rule) *finding.Rule {
	return finding.Register(finding.ManyApplications, rule)
}

// The map's rules, worst first. incomplete and dynamicSink also apply to a single topology.
var (
	incomplete  = register(rules.Incomplete)
	duplicateID = register(&finding.Rule{
		ID: "duplicate-application-id", Severity: finding.Error, Title: "Two applications on one site have the same id",
		Reason: "The applications would share one consumer group, and any internal topics that have the same name.",
		Fix: "Give each application its own id, or put them on different sites. " +
			"If they are two versions of one application, remove the older version from the map.",
	})
	foreignTopic = register(&finding.Rule{
		ID: "foreign-internal-topic", Severity: finding.Warning, Title: "An application uses an internal topic of another application",
		Reason: "The application that owns an internal topic may purge, rename or reset the topic at any time.",
		Fix: "Make the owning application write these records to an output topic, and use that topic instead. " +
			"If a pattern matches the internal topic, narrow the pattern.",
	})
	idPrefix = register(&finding.Rule{
		ID: "application-id-prefix", Severity: finding.Warning, Title: "An application id is a prefix of another application id",
		Reason: "The reset tool finds internal topics by prefix. " +
			"For example, resetting “orders” also deletes the internal topics of “orders-v2”.",
		Fix: "Always pass --internal-topics to the reset tool. Do not grant prefixed ACLs on the shorter id.",
	})
	loop = register(&finding.Rule{
		ID: "application-loop", Severity: finding.Warning, Title: "Records can loop through several applications",
		Reason: "No single topology shows the loop, and Kafka does not stop a record that loops forever.",
		Fix:    "Make sure that one of the applications ends the loop.",
	})
	unknownPattern = register(&finding.Rule{
		ID: "pattern-not-evaluated", Severity: finding.Warning, Title: "Topolens cannot evaluate a topic pattern",
		Reason: "The description does not show the pattern, or the pattern uses Java syntax that Topolens does not support, " +
			"such as a look-ahead or &&. Readers may be missing from the map.",
		Fix: "Add the matching topics to the application’s “reads” list, in Map or in topolens.yaml.",
	})
	dynamicSink = register(finding.RuleByID("dynamic-sink"))
)

// IsBlindSpot reports whether a finding means that the map may be missing a reader or writer of any topic.
func IsBlindSpot(f finding.Finding) bool {
	return f.Kind == incomplete.ID || f.Kind == unknownPattern.ID || f.Kind == dynamicSink.ID
}
