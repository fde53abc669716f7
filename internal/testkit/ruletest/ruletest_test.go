package ruletest_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"topolens/internal/analysis/finding"
	"topolens/internal/testkit/ruletest"
)

type recorder struct {
	testing.TB
	failures []string
}

func (r *recorder) Errorf(format string, args ...any) {
	r.failures = append(r.failures, fmt.Sprintf(format, args...))
}

func TestTheDemandCanFail(t *testing.T) {
	var whole []ruletest.Trial
	for _, rule := range finding.Rules(finding.ManyApplications) {
		whole = append(whole, ruletest.Trial{Rule: rule.ID, Hit: true, Found: []string{rule.ID}}, ruletest.Trial{Rule: rule.ID})
	}
	first := whole[0].Rule
	with := func(trial ruletest.Trial) []ruletest.Trial { return append(slices.Clone(whole), trial) }
	for want, trials := range map[string][]ruletest.Trial{
		"":                            whole,
		first + " has no hit":         whole[1:],
		first + " has no near miss":   slices.Concat(whole[:1], whole[2:]),
		first + ", hit":               with(ruletest.Trial{Rule: first, Hit: true}),
		first + ", near miss":         with(ruletest.Trial{Rule: first, Found: []string{first}}),
		"store-renamed is not a rule": with(ruletest.Trial{Rule: "store-renamed"}),
	} {
		r := &recorder{TB: t}
		ruletest.Demand(r, finding.ManyApplications, trials)
		if len(r.failures) != min(1, len(want)) || !strings.HasPrefix(strings.Join(r.failures, ""), want) {
			t.Errorf("got %q, want %q", r.failures, want)
		}
	}
}
