package main

import (
	"strings"
	"testing"
)

func TestDrawWarnsOfWhatMermaidWouldRefuse(t *testing.T) {
	for flags, warns := range map[string]bool{
		"--view detail --format mermaid":                  true,
		"--view detail --hide-stateless --format mermaid": false,
		"--view detail --format dot":                      false,
	} {
		o := topolens(t, "", strings.Fields("draw testdata/large/claims.txt "+flags)...)
		if o.code != 0 || o.stdout == "" || strings.Contains(o.stderr, "545 edges (the limit is 500)") != warns {
			t.Errorf("%s: exit code %d, and %q", flags, o.code, o.stderr)
		}
	}
}
