package format_test

import (
	"regexp"
	"strings"
	"testing"

	"topolens/internal/analysis/rules"
	"topolens/internal/testkit/fixture"
)

// The rules page has the fix of every rule, whichever package registers it.
func TestEveryFixThatAdvisesAResetSaysWhatThatCosts(t *testing.T) {
	advisesReset, advised := regexp.MustCompile(`(?i)reset the application|with a reset`), 0
	for line := range strings.Lines(fixture.Text(t, "docs/rules.md")) {
		if !advisesReset.MatchString(line) {
			continue
		}
		advised++
		if !strings.Contains(line, rules.ResetCost) {
			t.Error(line)
		}
	}
	if advised == 0 {
		t.Error("no fix advises a reset")
	}
}
