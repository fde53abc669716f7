package conformance_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/rules"
	"topolens/internal/testkit/fixture"
)

// TestNaming checks the rule generated-name against ensure.explicit.internal.resource.naming, and checks that its pins rename nothing.
func TestNaming(t *testing.T) {
	type naming struct {
		edit
		Describe                string
		Refused, RefusedByBuild bool
	}
	var missed, alarms, renames share
	for _, c := range fixture.Records[naming](t, filepath.Join(*records, "naming.jsonl")) {
		findings := rules.Check(analyzer.Analyze(fixture.Parse(t, c.Describe), analyzer.Options{}))
		var found []finding.Finding
		for _, f := range findings {
			if f.Kind == "generated-name" {
				found = append(found, f.Each()...)
			}
		}
		if c.RefusedByBuild {
			t.Errorf("%s: the setting works in build() too, which the rule denies", c.ID)
		}
		if c.Refused {
			missed.count(t, c.edit, found == nil, "refused by Kafka", "no finding")
		} else {
			// Kafka's check ignores the names of a foreign-key join, although they shift too.
			checked := slices.ContainsFunc(found, func(o finding.Finding) bool {
				return !strings.Contains(o.Message, "FK-JOIN-SUBSCRIPTION")
			})
			alarms.count(t, c.edit, checked, "taken by Kafka", found)
		}
		if c.Pinned == nil {
			continue
		}
		fails := c.Pinned.Failure != "" || len(c.Pinned.Unkept) > 0
		renames.count(t, c.edit, fails, "the calls fail", []any{c.Pinned.Failure, c.Pinned.Unkept})
		for _, pin := range c.Pinned.Pins {
			if !slices.ContainsFunc(found, func(o finding.Finding) bool { return strings.Contains(o.Fix, pin) }) {
				t.Errorf("%s: %s was tried, and is no longer offered", c.ID, pin)
			}
		}
	}
	// A named toTable with no store looks like any other named processor.
	missed.under(t, 3, "are refused by Kafka, with no finding")
	alarms.under(t, 0, "are taken by Kafka, with a finding")
	renames.under(t, 0, "do not build with the rule's calls, or lose a name")
}
