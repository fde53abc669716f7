package format_test

import (
	"testing"

	"topolens/internal/analysis/finding"
	"topolens/internal/format"
	"topolens/report"
)

func TestTopicsPrintsEachRulesWhyAndFixOnce(t *testing.T) {
	found := func(rule, message string) finding.Finding {
		return finding.Finding{Kind: rule, Severity: finding.Error, Message: message, Why: "Why " + rule + ".", Fix: "Fix " + rule + "."}
	}
	table := &report.TopicTable{Findings: []finding.Finding{found("a", "First."), found("b", "Second."), found("a", "Third.")}}
	const want = `
error: a
  - First.
  - Third.
  Why: Why a.
  Fix: Fix a.

error: b
  - Second.
  Why: Why b.
  Fix: Fix b.
`
	if got := format.TopicsText(table); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
