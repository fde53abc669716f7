// Package ruletest checks that each rule in the registry has a test for a hit and a test for a near miss.
package ruletest

import (
	"slices"
	"testing"

	"topolens/internal/analysis/finding"
	_ "topolens/internal/format" // links every package that enters a rule, wherever the test runs
)

// demandedIn names the package whose tests call Demand for each scope.
var demandedIn = map[finding.Scope]string{
	finding.OneTopology:      "internal/analysis/rules",
	finding.TwoVersions:      "internal/analysis/compare",
	finding.ManyApplications: "system",
	finding.Repository:       "internal/analysis/gate",
	finding.Running:          "internal/analysis/running",
}

// Trial is an input that a rule must report, or a near miss that it must not.
type Trial struct {
	Rule  string
	Hit   bool
	Input string   // describes the input in the failure message
	Found []string // the ids of the rules that reported it
}

// Demand fails unless each trial gave the intended result, and each rule of the scope has both a hit and a near miss.
func Demand(tb testing.TB, scope finding.Scope, trials []Trial) {
	tb.Helper()
	for _, other := range finding.Scopes {
		if demandedIn[other] == "" {
			tb.Errorf("no test demands cases for the scope %q; write one, and list it in demandedIn", other)
		}
	}
	for _, trial := range trials {
		if !slices.Contains(finding.Rules(scope), finding.RuleByID(trial.Rule)) {
			tb.Errorf("%s is not a rule of the scope %q", trial.Rule, scope)
		} else if slices.Contains(trial.Found, trial.Rule) != trial.Hit {
			tb.Errorf("%s, %s: %s gave %v", trial.Rule, kindOf(trial.Hit), trial.Input, trial.Found)
		}
	}
	for _, rule := range finding.Rules(scope) {
		for _, hit := range []bool{true, false} {
			if !slices.ContainsFunc(trials, func(trial Trial) bool { return trial.Rule == rule.ID && trial.Hit == hit }) {
				tb.Errorf("%s has no %s in the tests of %s", rule.ID, kindOf(hit), demandedIn[scope])
			}
		}
	}
}

func kindOf(hit bool) string {
	if hit {
		return "hit"
	}
	return "near miss"
}

// IDs lists the rule of each finding.
func IDs(findings []finding.Finding) (ids []string) {
	for _, f := range findings {
		ids = append(ids, f.Kind)
	}
	return ids
}
