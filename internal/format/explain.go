package format

import (
	"cmp"
	"fmt"
	"strings"

	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/rules"
	"topolens/internal/util/words"
)

// ifDeployed is why so many fixes end by asking for a comparison.
const ifDeployed = "Adding, moving or removing a step can shift generated names, strand records in a topic, and change " +
	"partition counts or the numbers of sub-topologies. Run topolens diff on the old and the new description, and follow its plan. " +
	"It cannot see a change in the type of what a topic or a store holds."

var headings = map[finding.Scope]string{
	finding.OneTopology:      "About one topology",
	finding.TwoVersions:      "About a change",
	finding.ManyApplications: "Across applications",
	finding.Repository:       "About a repository",
	finding.Running:          "About a running application",
}

func fixOf(rule *finding.Rule) string { return cmp.Or(rule.Fix, "Nothing needs doing.") }

// Explain writes a rule for a terminal.
func Explain(rule *finding.Rule) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s (%s): %s\n\n", rule.ID, rule.Severity, rule.Title)
	paragraph(&out, "Why: ", rule.Reason)
	paragraph(&out, "Fix: ", fixOf(rule))
	if strings.HasSuffix(rule.Fix, rules.CompareFirst) {
		paragraph(&out, "If deployed: ", ifDeployed)
	}
	if indent := strings.NewReplacer("\n", "\n    ").Replace; rule.Before != "" {
		fmt.Fprintf(&out, "\nBefore:\n    %s\n\nAfter:\n    %s\n", indent(rule.Before), indent(rule.After))
	}
	return out.String()
}

// RuleList writes one line for each rule, under what it is about.
func RuleList() string {
	var out strings.Builder
	for _, scope := range finding.Scopes {
		out.WriteString("\n" + headings[scope] + "\n")
		for _, rule := range finding.Rules(scope) {
			fmt.Fprintf(&out, "%-26s %-10s %s\n", rule.ID, rule.Severity, rule.Title)
		}
	}
	return out.String()[1:]
}

// rulesPage writes docs/rules.md.
func rulesPage() string {
	var out strings.Builder
	out.WriteString(`<!-- Written by "make generate" from the registry in finding/. Edit the rules where they are entered. -->

# Rules

Each finding is of one rule, and ` + "`topolens explain RULE`" + ` prints what this page says of it.

## ` + headings[finding.OneTopology] + `

An **error** means that the application fails or gives wrong results. A **warning** is a cost or a risk that is often
avoidable. **Info** is a cost or a demand that the design probably needs; a well-made topology has nothing worse. When a
rule applies more than four times, its findings are grouped into one.

**If the application is deployed.** ` + strings.Join(words.Wrap(ifDeployed, 120), "\n") + `

The examples are compiled and run as they stand here, [against real Kafka](conformance.md#advice).

| Rule | Severity | Finds |
|---|---|---|
`)
	for _, rule := range finding.Rules(finding.OneTopology) {
		fmt.Fprintf(&out, "| [%s](#%s) | %s | %s |\n", rule.ID, rule.ID, rule.Severity, rule.Title)
	}
	for _, rule := range finding.Rules(finding.OneTopology) {
		fmt.Fprintf(&out, "\n### %s\n\n%s\n\n**Fix.** %s\n", rule.ID, rule.Reason, rule.Fix)
		if rule.Before != "" {
			fmt.Fprintf(&out, "\n```java\n// before\n%s\n\n// after\n%s\n```\n", rule.Before, rule.After)
		}
	}
	table := func(scope finding.Scope, means func(*finding.Rule) string, lead string) {
		fmt.Fprintf(&out, "\n## %s\n\n%s\n\n| Rule | Severity | Means | Fix |\n|---|---|---|---|\n", headings[scope], lead)
		for _, rule := range finding.Rules(scope) {
			fmt.Fprintf(&out, "| `%s` | %s | %s | %s |\n", rule.ID, rule.Severity, means(rule), fixOf(rule))
		}
	}
	reason := func(r *finding.Rule) string { return r.Reason }
	titleAndReason := func(r *finding.Rule) string { return r.Title + ". " + r.Reason }
	table(finding.TwoVersions, reason, "These are the kinds of change in a [comparison](compare.md#verdicts).")
	table(finding.ManyApplications, titleAndReason, "These are the findings of [the map](map.md).")
	table(finding.Repository, titleAndReason, "These are what [the gate](gate.md) adds to all of the above.")
	table(finding.Running, titleAndReason,
		"These are the findings of [an inspection](running.md), beside the errors and the needless repartitions above.")
	return out.String()
}
