package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"topolens/internal/testkit/fixture"
)

func upgradeFiles(example string) []string {
	return []string{"web/examples/upgrades/" + example + ".old.txt", "web/examples/upgrades/" + example + ".new.txt"}
}

type change struct {
	Kind, Severity string
	Line           int // in the new file
}

var diffs = map[string]struct {
	code    int
	changes []change // worst first, so the first has the verdict
	plans   string
	added   []string // in the picture
	renamed int
}{
	// A new first filter raises each generated number by one.
	// The store's name contains such a number, and the repartition topic is named after the store.
	"name-shifts": {1,
		[]change{{"store-renamed", "breaking", 20}, {"repartition-renamed", "breaking", 14}, {"steps-added", "compatible", 5}},
		`Materialized.as("KSTREAM-AGGREGATE-STATE-STORE-0000000003")`, []string{"KSTREAM-FILTER-0000000001"}, 2},
	// A new pipeline is built first. It has its own topics and becomes sub-topology 0.
	"pipeline-first": {0,
		[]change{{"input-added", "caution", 3}, {"output-added", "caution", 5}, {"sub-topologies-renumbered", "caution", 8}},
		"Do not use a rolling deploy",
		[]string{"KSTREAM-SINK-0000000001", "KSTREAM-SOURCE-0000000000", "Sub-topology 0", "refunds", "refunds.audit"}, 0},
	// The same filter, but the store and the topic have names.
	"named-store": {0, []change{{"steps-added", "compatible", 5}}, "You can use a rolling deploy",
		[]string{"KSTREAM-FILTER-0000000001"}, 0},
}

func TestEachFormatOfDiffTellsTheSameChanges(t *testing.T) {
	levels := map[string]string{"breaking": "error", "caution": "warning", "compatible": "note"}
	for example, want := range diffs {
		files := upgradeFiles(example)
		verdict := want.changes[0].Severity
		as := func(format string) outcome {
			o := topolens(t, "", append([]string{"diff", "--verbose", "--format", format}, files...)...)
			if o.code != want.code {
				t.Errorf("%s as %s exits with %d", example, format, o.code)
			}
			return o
		}
		check := func(format string, got []string, write func(change) string) {
			if !slices.EqualFunc(got, want.changes, func(line string, c change) bool { return line == write(c) }) {
				t.Errorf("%s as %s: got %q, want %v", example, format, got, want.changes)
			}
		}
		text := as("text").stdout
		markdown := fixture.OutsideDetails(as("markdown").stdout)
		check("text", regexp.MustCompile(`\S+:\d+: .*`).FindAllString(text, -1), func(c change) string {
			return fmt.Sprintf("%s:%d: %s: %s", files[1], c.Line, c.Severity, c.Kind)
		})
		check("markdown", regexp.MustCompile(`(?m)^- [^:]*`).FindAllString(markdown, -1), func(c change) string {
			return fmt.Sprintf("- **%s** `%s`", c.Severity, c.Kind)
		})
		byHeading := map[string]string{strings.ToUpper(verdict) + ": ": text, "## Topology change: " + verdict + "\n": markdown}
		for heading, output := range byHeading {
			_, plan, _ := strings.Cut(strings.Replace(output, "**What to do**", "Deploy plan", 1), "Deploy plan\n")
			if !strings.HasPrefix(output, heading) || !strings.Contains(plan, want.plans) {
				t.Errorf("%s: want %q, and %q in the plan:\n%s", example, heading, want.plans, output)
			}
		}

		var results []string
		for _, r := range decode[sarif](t, as("sarif")).Runs[0].Results {
			results = append(results, fmt.Sprintln(r.RuleID, r.Level, r.Locations[0].PhysicalLocation.Region.StartLine))
		}
		check("sarif", results, func(c change) string { return fmt.Sprintln(c.Kind, levels[c.Severity], c.Line) })

		if got := decode[struct {
			Verdict string
			Changes []change
		}](t, as("json")); got.Verdict != verdict || !slices.Equal(got.Changes, want.changes) {
			t.Errorf("%s as json: %+v", example, got)
		}

		svg := as("svg").stdout
		added, renamed := marked(svg, "added"), marked(svg, "renamed")
		if !slices.Equal(added, want.added) || len(renamed) != want.renamed {
			t.Errorf("%s as svg: added %q, renamed %q", example, added, renamed)
		}
	}
}

// marked lists the shapes in a picture that have the sign of the given mark. The legend's signs are in groups without a title.
func marked(svg, mark string) (names []string) {
	for _, part := range regexp.MustCompile(`<title>(.*?)</title>(.*?)</g>`).FindAllStringSubmatch(svg, -1) {
		if strings.Contains(part[2], `class="`+mark+`-sign"`) {
			names = append(names, part[1])
		}
	}
	slices.Sort(names)
	return names
}

func TestOneTopologyUnderTwoFileNamesHasNoChanges(t *testing.T) {
	o := topolens(t, "", "diff", "--format=json", clean, "testdata/forms/inside-a-log.txt")
	if o.code != 0 || !strings.Contains(o.stdout, `"changes": []`) {
		t.Errorf("%+v", o)
	}
}

func TestEveryFormatSaysThatADescriptionMayBeTruncated(t *testing.T) {
	whole := fixture.Text(t, clean)
	for _, as := range []string{"text", "json", "markdown", "sarif", "svg"} {
		for text, isCut := range map[string]bool{whole[:strings.LastIndex(whole, "Sub-topology")]: true, whole: false} {
			o := topolens(t, text, "diff", "--format", as, clean, "-")
			if o.code != 0 || strings.Contains(o.stdout, "The new description may be truncated") != isCut {
				t.Errorf("%s: %+v", as, o)
			}
		}
	}
}
