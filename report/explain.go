package report

import (
	"fmt"
	"strings"

	"topolens/analyzer"
	"topolens/internal/words"
)

// ifDeployed is why so many fixes end by asking for a comparison.
const ifDeployed = "Adding, moving or removing a step can shift generated names, strand records in a topic, and change " +
	"partition counts or the numbers of sub-topologies. Run topolens diff on the old and the new description, and follow its plan. " +
	"It cannot see a change in the type of what a topic or a store holds."

// Explain writes a rule for a terminal.
func Explain(rule *analyzer.Rule) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s (%s): %s\n\n", rule.ID, rule.Severity, rule.Title)
	paragraph(&out, "Why: ", rule.Reason)
	paragraph(&out, "Fix: ", rule.Fix)
	if strings.HasSuffix(rule.Fix, analyzer.CompareFirst) {
		paragraph(&out, "If deployed: ", ifDeployed)
	}
	indent := strings.NewReplacer("\n", "\n    ").Replace
	fmt.Fprintf(&out, "\nBefore:\n    %s\n\nAfter:\n    %s\n", indent(rule.Before), indent(rule.After))
	return out.String()
}

// RuleList writes one line for each rule.
func RuleList() string {
	var out strings.Builder
	for _, rule := range analyzer.Rules {
		fmt.Fprintf(&out, "%-26s %-8s %s\n", rule.ID, rule.Severity, rule.Title)
	}
	return out.String()
}

// RulesPage writes docs/rules.md.
func RulesPage() string {
	var out strings.Builder
	out.WriteString(`<!-- Written by "make docs" from analyzer/rule_*.go. Edit those. -->

# Rules

An **error** means that the application fails or gives wrong results. A **warning** is a cost or a risk that is often
avoidable. **Info** is a cost or a demand that the design probably needs; a well-made topology has nothing worse. When a
rule applies more than four times, its findings are grouped into one.

**If the application is deployed.** ` + strings.Join(words.Wrap(ifDeployed, 120), "\n") + `

The examples are compiled and run as they stand here, [against real Kafka](conformance.md#advice).

| Rule | Severity | Finds |
|---|---|---|
`)
	for _, rule := range analyzer.Rules {
		fmt.Fprintf(&out, "| [%s](#%s) | %s | %s |\n", rule.ID, rule.ID, rule.Severity, rule.Title)
	}
	for _, rule := range analyzer.Rules {
		fmt.Fprintf(&out, "\n## %s\n\n%s\n\n**Fix.** %s\n\n```java\n// before\n%s\n\n// after\n%s\n```\n", rule.ID, rule.Reason, rule.Fix, rule.Before, rule.After)
	}
	return out.String()
}
