package compare_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/internal/analysis/compare"
	"topolens/internal/testkit/fixture"
	"topolens/workspace"
)

// keyWarnings lists the kinds of change that doubt a key, a feed or an existing route.
func keyWarnings(d *compare.Result) string {
	warnings := []string{"key-may-change", "store-rekeyed", "topic-rekeyed", "store-rewired", "route-changed", "steps-rewired"}
	found := slices.DeleteFunc(warnings, func(kind string) bool {
		return !slices.ContainsFunc(d.Changes, func(change compare.Change) bool { return change.Kind == kind })
	})
	return strings.Join(found, " ")
}

// checkKeyWarnings compares the versions in both directions. No edit here is compatible.
func checkKeyWarnings(t *testing.T, old, updated, want string) {
	t.Helper()
	for _, texts := range [][2]string{{old, updated}, {updated, old}} {
		d := judgeApps(t, appOf(texts[0], analyzer.Settings{}), appOf(texts[1], analyzer.Settings{}))
		if got := keyWarnings(d); got != want || d.Verdict == compare.Compatible {
			t.Errorf("got %q, want %q: %s", got, want, outcome(d))
		}
	}
}

// pipelines sketches one pipeline for each name, with the name in the place of "$". The name of the previous one replaces "^".
func pipelines(names, first, others, end string) string {
	var chains []string
	previous := ""
	for name := range strings.FieldsSeq(names) {
		chain := others
		if previous == "" {
			chain = first
		}
		chains = append(chains, strings.NewReplacer("$", name, "^", previous).Replace(chain))
		previous = name
	}
	return sketch(strings.Join(chains, "; ") + "; " + strings.ReplaceAll(end, "^", previous))
}

func TestASixthPipelineChangesNoKey(t *testing.T) {
	const hub = "<$ FILTER MAP MAPVALUES >hub"
	const shared = "<$ KEY-SELECT |$ keep-$[s] >o"
	for shape, c := range map[string]struct{ first, others, end string }{
		"merged into a store":       {"<$ KEY-SELECT =$", "<$ KEY-SELECT +^ =$", "@^ |s REDUCE[s] >o"},
		"with named processors":     {"<$ pick-$ tidy-$ =$", "<$ pick-$ tidy-$ +^ =$", "@^ |s REDUCE[s] >o"},
		"each with a repartition":   {"<$ PROCESSOR |$ =$", "<$ PROCESSOR |$ +^ =$", "@^ REDUCE[s] >o"},
		"through a shared topic":    {hub, hub, "<hub REDUCE[s] >o"},
		"sharing a processor store": {shared, shared, "<other >p"},
		"from one shared stream":    {"<in =in FILTER pick-$ =$", "@in FILTER pick-$ +^ =$", "@^ |s REDUCE[s] >o"},
	} {
		for _, names := range []string{"a b c e f g", "b c d e f g", "b c e f g h"} {
			t.Run(shape+"/"+names, func(t *testing.T) {
				checkKeyWarnings(t, pipelines("b c e f g", c.first, c.others, c.end), pipelines(names, c.first, c.others, c.end), "")
			})
		}
	}
}

func TestANewPipelineHidesNoKeyChange(t *testing.T) {
	const old, store = "<a pick =m; @m |s REDUCE[s]", " |s REDUCE[s]"
	for name, c := range map[string]struct{ old, updated string }{
		"a processor in the old pipeline":  {old, "<a pick tidy =m; <b pick-b +m" + store},
		"a processor after the merge":      {old, "<a pick =m; <b pick-b +m tidy" + store},
		"an input that replaces the other": {"<a pick =m; <c pick-c +m" + store, "<a pick =m; <b +m; <d PROCESSOR PEEK +m" + store},
		"a shared stream, and a processor": {old, "<a =a pick tidy =m; @a pick-b +m" + store},
		"a shared stream, and a filter":    {old, "<a =a pick FILTER =m; @a pick-b tidy-b +m" + store},
		"a processor before a shared topic": {
			"<a pick >hub; <hub REDUCE[s]", "<a pick tidy >hub; <b pick-b >hub; <hub REDUCE[s]",
		},
	} {
		d := judgeApps(t, appSketched(c.old), appSketched(c.updated))
		if got := keyWarnings(d); !strings.Contains(got, "key-may-change") && !strings.Contains(got, "store-rekeyed") {
			t.Errorf("%s: got %s", name, outcome(d))
		}
	}
	d := judgeApps(t, appSketched("<b keep-b[s]; <c keep-c[s]"), appSketched("<a keep-a[s]; <b MAP keep-b[s]; <c keep-c[s]"))
	if keyWarnings(d) != "store-rekeyed" {
		t.Errorf("a shared store: got %s", outcome(d))
	}
}

// A new branch takes records that went to the other branches, and may give them other keys.
func TestANewBranchMayChangeKeys(t *testing.T) {
	const old = "<a by- =s; @s by-1 pick =x; @s by-2 PEEK +x =m; @m |s REDUCE[s]"
	checkKeyWarnings(t, sketch(old), sketch(strings.Replace(old, "@m", "@s by-3 pick-3 +m", 1)), "key-may-change")
}

// Only the DSL's merge has two predecessors and is followed by a DSL node. A node of the Processor API may change the key.
func TestANamedMergeKeepsTheKey(t *testing.T) {
	named := func(text string) string {
		return regexp.MustCompile(`KSTREAM-MERGE-\d+`).ReplaceAllString(sketch(text), "both")
	}
	checkKeyWarnings(t, sketch("<a pick |s REDUCE[s]"), named("<a pick =m; <b +m |s REDUCE[s]"), "")

	namedSink := regexp.MustCompile(`KSTREAM-SINK-\d+`)
	old := namedSink.ReplaceAllString(sketch("<a pick >hub; <hub keep[s]"), "write")
	checkKeyWarnings(t, old, namedSink.ReplaceAllString(named("<a pick =m; <b +m >hub; <hub keep[s]"), "write"), "key-may-change")
}

// Kafka printed these descriptions of a service in the shape of testdata/large/claims.txt.
func TestSimilarPipelinesOfALargeService(t *testing.T) {
	text := func(name string) string { return fixture.Text(t, "testdata/changes/similar-pipelines."+name+".txt") }
	checkKeyWarnings(t, text("old"), text("new"), "")
	checkKeyWarnings(t, text("old"), text("reordered"), "steps-rewired")
}

func TestReorderedBranches(t *testing.T) {
	const reordered, same = "caution: steps-rewired?", "compatible:"
	edits := []edit{
		{"by-1 MAPVALUES >x; @s by-2 MAPVALUES >y", "by-1 MAPVALUES >y; @s by-2 MAPVALUES >x", reordered},
		{"by-1 MAPVALUES >x; @s by-2 MAPVALUES >y", "by-2 MAPVALUES >x; @s by-1 MAPVALUES >y", reordered},
		{"by-1 REDUCE[s] >x; @s by-2 REDUCE[t] >y", "by-1 REDUCE[t] >y; @s by-2 REDUCE[s] >x", reordered},
		{"by-1 MAPVALUES >x; @s by-0 MAPVALUES >y", "by-1 MAPVALUES >y; @s by-0 MAPVALUES >x", reordered},
		// The new number shows that the branch has passed a named one.
		{"by-1 MAPVALUES >x; @s by-big MAPVALUES >y", "by-big MAPVALUES >y; @s by-2 MAPVALUES >x", reordered},
		{"by-1 MAPVALUES >x; @s by-2 MAPVALUES >y", "by-1 MAPVALUES >y; @s by-2 FILTER MAPVALUES >x",
			"caution: steps-added steps-rewired?"},
		// A new branch explains the new numbers.
		{"by-1 >x; @s by-2 >y", "by-1 >z; @s by-2 >x; @s by-3 >y", "caution: output-added steps-added"},
		{"by-1 >x; @s by-2 >y", "by-big >z; @s by-2 >x; @s by-3 >y", "caution: output-added steps-added"},
		// The description does not show the order of named branches. Only the generated numbers after them differ.
		{"by-big MAPVALUES >x; @s by-small MAPVALUES >y", "by-small MAPVALUES >y; @s by-big MAPVALUES >x", same},
		{"by-1 MAPVALUES >x; @s by-2 MAPVALUES >x", "by-2 MAPVALUES >x; @s by-1 MAPVALUES >x", same},
		// A name identifies its branch, so these are real changes of route.
		{"by-big MAPVALUES >x; @s by-small MAPVALUES >y", "by-big MAPVALUES >y; @s by-small MAPVALUES >x", "caution: route-changed"},
		{"by-404 REDUCE[s]; @s by-500 REDUCE[t]", "by-404 REDUCE[t]; @s by-500 REDUCE[s]", "breaking: route-changed store-rewired"},
		// Generated store names follow the order of the code.
		{"by-1 REDUCE[] >x; @s by-2 REDUCE[] >y", "by-1 REDUCE[] >y; @s by-2 REDUCE[] >x", "breaking: steps-rewired? store-taken-over"},
	}
	for _, split := range []string{"route-", "KSTREAM-BRANCH-0000000099"} {
		app := func(branches string) *workspace.Application {
			return appOf(strings.ReplaceAll(sketch("<a by- =s "+branches), "by-", split), analyzer.Settings{})
		}
		for _, e := range edits {
			if got := outcome(judgeApps(t, app(e.old), app(e.updated))); got != e.want {
				t.Errorf("%s from %q to %q:\ngot  %s\nwant %s", split, e.old, e.updated, got, e.want)
			}
		}
	}
}
