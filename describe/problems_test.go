package describe_test

import (
	"strings"
	"testing"

	"topolens/describe"
)

func TestTwentyProblemsAreListedAndTheRestAreCounted(t *testing.T) {
	var problems []describe.Problem
	for i := range 23 {
		problems = append(problems, describe.Problem{Line: i + 1, Message: "damaged"})
	}
	if lines := describe.ListProblems(problems[:20]); len(lines) != 20 || lines[19] != "line 20: damaged" {
		t.Errorf("20 problems give %q", lines)
	}
	if lines := describe.ListProblems(problems); len(lines) != 21 || !strings.HasPrefix(lines[20], "and 3 more") {
		t.Errorf("23 problems give %q", lines)
	}
}
