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
	table := &report.TopicTable{Findings: []finding.Finding{
		found("topic-loop", "First."), found("dead-end", "Second."), found("topic-loop", "Third."),
	}}
	const want = `
  error: topic-loop
    2 loops through topics.
    1. First.
    2. Third.
    Why: Why topic-loop.
    Fix: Fix topic-loop.

  error: dead-end
    Second.
    Why: Why dead-end.
    Fix: Fix dead-end.
`
	if got := format.TopicsText(table); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
