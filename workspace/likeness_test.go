package workspace_test

import (
	"strings"
	"testing"

	"topolens/internal/input"
	"topolens/internal/testkit/fixture"
	"topolens/workspace"
)

func TestWhichTextsAreOfOneApplication(t *testing.T) {
	text := func(name string) string { return fixture.Text(t, name) }
	shop, fares := text("testdata/forms/clean.txt"), text("testdata/logs/pod-a.log")
	pipe := func(from, to string) string {
		return "Sub-topology: 0\nSource: in (topics: [" + from + "])\n--> out\nSink: out (topic: " + to + ")\n<-- in\n"
	}
	for name, c := range map[string]struct {
		first, second string
		want          workspace.Likeness
	}{
		"in a log":             {shop, text("testdata/forms/inside-a-log.txt"), workspace.Same},
		"renumbered":           {text("web/examples/upgrades/name-shifts.old.txt"), text("web/examples/upgrades/name-shifts.new.txt"), workspace.Same},
		"a pipeline more":      {text("web/examples/upgrades/pipeline-first.old.txt"), text("web/examples/upgrades/pipeline-first.new.txt"), workspace.Same},
		"a store renamed":      {shop, strings.ReplaceAll(shop, "[spend]", "[spent]"), workspace.Same},
		"one id, new topics":   {fares, strings.ReplaceAll(fares, "fares.", "v2."), workspace.Same},
		"one topology, ids":    {fares, strings.Replace(fares, "id = fares", "id = fares-eu", 1), workspace.Other},
		"unrelated":            {shop, fares, workspace.Other},
		"the same input":       {pipe("orders", "mails"), pipe("orders", "bills"), workspace.Other},
		"the same output":      {pipe("orders", "audit"), pipe("bills", "audit"), workspace.Other},
		"downstream":           {pipe("orders", "bills"), pipe("bills", "mails"), workspace.Other},
		"another, cut off":     {fares, shop[:300], workspace.Other},
		"cut off":              {shop, shop[:300], workspace.Unclear},
		"mended":               {shop[:300], shop, workspace.Same},
		"after no description": {"hello", shop, workspace.Other},
		"no description":       {shop, "hello", workspace.Unclear},
	} {
		first, _ := input.Read(input.File{Label: "file", Text: c.first})
		second, _ := input.Read(input.File{Label: "file", Text: c.second})
		if got := workspace.Compare(first, second); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
