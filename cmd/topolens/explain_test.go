package main

import (
	"strings"
	"testing"

	"topolens/internal/analysis/finding"
)

func unwrapped(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestExplainKnowsEveryRule(t *testing.T) {
	list := unwrapped(topolens(t, "", "explain").stdout)
	titled := map[string]string{}
	for _, scope := range finding.Scopes {
		for _, rule := range finding.Rules(scope) {
			if other := titled[rule.Title]; other != "" && other != rule.ID || rule.Title == "" || rule.Reason == "" {
				t.Errorf("%s needs a reason, and a title of its own: %q", rule.ID, rule.Title)
			}
			titled[rule.Title] = rule.ID
			want := unwrapped(rule.ID + " (" + string(rule.Severity) + "): " + rule.Title + " Why: " + rule.Reason + " Fix: " + rule.Fix)
			if o := topolens(t, "", "explain", rule.ID); o.code != 0 || !strings.HasPrefix(unwrapped(o.stdout), want) {
				t.Errorf("%s: %+v", rule.ID, o)
			}
			if !strings.Contains(list, rule.ID+" "+string(rule.Severity)+" "+rule.Title) {
				t.Errorf("%s is not listed", rule.ID)
			}
		}
	}
}

// These rules are listed by name, because the test above would pass on an empty registry.
func TestExplainKnowsARuleOfEachScope(t *testing.T) {
	for id, says := range map[string]string{
		"avoidable-repartition": "After:\n    orders.mapValues",
		"store-renamed":         "(breaking): A store is renamed\n",
		"steps-added":           "Fix: You do not need to do anything.",
		"application-loop":      "(warning): Records can loop",
	} {
		if o := topolens(t, "", "explain", id); o.code != 0 || !strings.Contains(o.stdout, says) {
			t.Errorf("%s: %+v", id, o)
		}
	}
}
