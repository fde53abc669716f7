package compare_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/internal/analysis/compare"
	"topolens/internal/input"
	"topolens/internal/testkit/fixture"
)

// suspect returns the version that may be truncated, "" if neither may be, or "refused" if there is no verdict.
func suspect(t *testing.T, old, updated string) string {
	t.Helper()
	before, oldErr := input.Read(input.File{Text: old})
	after, newErr := input.Read(input.File{Text: updated})
	if oldErr != nil || newErr != nil {
		t.Fatal(oldErr, newErr)
	}
	switch d, err := compare.Judge(before[0], after[0], analyzer.Options{}); {
	case err != nil:
		return "refused"
	case d.Cut != nil:
		return d.Cut.Version
	}
	return ""
}

func TestADescriptionTruncatedBetweenSubTopologiesIsRefusedOrSuspected(t *testing.T) {
	header := regexp.MustCompile(`Sub-topology: \d`)
	suspected := 0
	texts := []string{fixture.Text(t, "testdata/large/claims.txt"), fixture.Text(t, "testdata/forms/clean.txt")}
	for _, c := range fixture.Written(t) {
		texts = append(texts, c.Describe)
	}
	for _, whole := range texts {
		for i, at := range header.FindAllStringIndex(whole, -1) {
			if i == 0 {
				continue
			}
			switch got := suspect(t, whole, whole[:at[0]]) + " " + suspect(t, whole[:at[0]], whole); got {
			case "new old":
				suspected++
			case "refused refused":
			default:
				t.Errorf("%q, cut at %d:\n%s", got, at[0], whole)
			}
		}
	}
	if suspected == 0 {
		t.Error("every cut was refused")
	}
}

func TestOnlyALostEndIsSuspected(t *testing.T) {
	pipes := func(names string) (text string) {
		for i, name := range strings.Fields(names) {
			text += fmt.Sprintf("Sub-topology: %d\n"+
				"Source: from-%s (topics: [%[2]s])\n--> to-%[2]s\n"+
				"Sink: to-%[2]s (topic: %[2]s-out)\n<-- from-%[2]s\n", i, name)
		}
		return text
	}
	for names, want := range map[string]string{
		"a": "new", "a b": "new", "a b c d": "old",
		"a b c": "", "b c": "", "a c": "", "a d": "", "a b d": "", "d a b c": "",
	} {
		if got := suspect(t, pipes("a b c"), pipes(names)); got != want {
			t.Errorf("from a b c to %s: got %q, want %q", names, got, want)
		}
	}
	if got := suspect(t, pipes("a b c"), strings.ReplaceAll(pipes("a b"), "to-b", "renamed")); got != "new" {
		t.Errorf("edited, and cut too: got %q", got)
	}
	first := "Topology: first:\n" + pipes("a")
	if got := suspect(t, first+"Topology: second:\n"+pipes("b"), first); got != "new" {
		t.Errorf("without the last named topology: got %q", got)
	}
}
