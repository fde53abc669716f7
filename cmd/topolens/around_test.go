package main

import (
	"strings"
	"testing"
)

func TestAroundLeavesOutWhatOnlyAGuessReaches(t *testing.T) {
	const around = " --around acme.fleet.depots.indexed.v1 testdata/large/feedback.txt"
	for command, want := range map[string]string{
		"topics":                              "possibly      profiles in feedback and tariffs in feedback",
		"draw --view topics --format mermaid": "acme.fleet.depots.v2",
	} {
		got := topolens(t, "", strings.Fields(command+around)...).stdout
		if !strings.Contains(got, want) || strings.Contains(got, "raw.v1") {
			t.Errorf("%s wrote:\n%s", command, got)
		}
	}
}
