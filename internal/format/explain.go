package format

import (
	"cmp"
	"fmt"
	"strings"

	"topolens/internal/analysis/finding"
	"topolens/internal/util/words"
)

// ifDeployed is the reason for compareFirst.
const ifDeployed = "Adding, moving or removing an operator can change generated names, partition counts and the ids of sub-topologies, " +
	"and can leave unread records in a topic. Run topolens diff on the old and the new description, and follow its deploy plan. " +
	"It cannot see a change in the type of the data in a topic or a store."

var headings = map[finding.Scope]string{
	finding.OneTopology:      "About one topology",
	finding.TwoVersions:      "About a change",
	finding.ManyApplications: "Across applications",
	finding.Repository:       "About a repository",
	finding.Running:          "About a running application",
}

func fixOf(rule *finding.Rule) string { return cmp.Or(rule.Fix, "You do not need to do anything.") }

// Explain writes a rule for a terminal.
func Explain(rule *finding.Rule) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s (%s): %s\n\n", rule.ID, rule.Severity, rule.Title)
	paragraph(&out, "Why: ", rule.Reason)
	paragraph(&out, "Fix: ", fixOf(rule))
	if rule.Before != "" {
		paragraph(&out, "If deployed: ", ifDeployed)
	}
	if indent := strings.NewReplacer("\n", "\n    ").Replace; rule.Before != "" {
		fmt.Fprintf(&out, "\nBefore:\n    %s\n\nAfter:\n    %s\n", indent(rule.Before), indent(rule.After))
	}
	return out.String()
}

// RuleList writes one line for each rule, under the heading of its scope.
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
	out.WriteString(`<!-- Written by "make generate" from the rules in the Go code. Edit them there. -->

# Rules

To learn why Topolens reports a finding or a change, and how to fix it, look up its rule here, or run
` + "`topolens explain RULE`" + `.

## ` + headings[finding.OneTopology] + `

An **error** means that the application fails or gives wrong results. A **warning** is a cost or a risk that you
can usually avoid. An **info** is a cost or a requirement that is probably intended. In JSON and in the page, more than four
findings of one rule form one group.

**If the application is deployed.** ` + strings.Join(words.Wrap(ifDeployed, 120), "\n") + `

Tests compile and run each example, exactly as it is shown here, [against real Kafka](conformance.md#advice).

| Rule | Severity | Meaning |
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
		fmt.Fprintf(&out, "\n## %s\n\n%s\n\n| Rule | Severity | Meaning | Fix |\n|---|---|---|---|\n", headings[scope], lead)
		for _, rule := range finding.Rules(scope) {
			fmt.Fprintf(&out, "| `%s` | %s | %s | %s |\n", rule.ID, rule.Severity, means(rule), fixOf(rule))
		}
	}
	reason := func(r *finding.Rule) string { return r.Reason }
	titleAndReason := func(r *finding.Rule) string { return r.Title + ". " + r.Reason }
	table(finding.TwoVersions, reason, "These are the kinds of change in a [comparison](compare.md#verdicts).")
	table(finding.ManyApplications, titleAndReason, "These are the findings of [the map](map.md).")
	table(finding.Repository, titleAndReason, "[`topolens check`](gate.md) uses these rules, and all the rules above.")
	table(finding.Running, titleAndReason,
		"These are the findings about [a running application](running.md). Its report also has the errors and the unnecessary "+
			"repartitions of the first section.")
	return out.String()
}
