package conformance_test

import (
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/describe"
	"topolens/internal/analysis/compare"
	"topolens/internal/testkit/fixture"
	"topolens/report"
)

func compareTexts(t *testing.T, old, updated string, settings analyzer.Settings) *report.Comparison {
	t.Helper()
	read := func(text string) []*describe.Description {
		return []*describe.Description{{Topology: fixture.Parse(t, text)}}
	}
	result, err := report.Compare(read(old), read(updated), analyzer.Options{ApplicationID: "app", Settings: settings})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func settingsOf(flags []string) analyzer.Settings {
	s := analyzer.Settings{Partitions: map[string]int{}, Stores: map[string]string{}}
	for pair := range slices.Chunk(flags, 2) {
		name, value, _ := strings.Cut(pair[1], "=")
		if pair[0] == "--store" {
			s.Stores[name] = value
		} else {
			s.Partitions[name], _ = strconv.Atoi(value)
		}
	}
	return s
}

// TestUpgrades checks each verdict against what happened on the broker, and checks that each suggested fix keeps the state.
func TestUpgrades(t *testing.T) {
	type run struct{ Old, Updated, Observed string }
	type pair struct {
		ID          string
		Deserves    compare.Verdict
		Flags, Pins []string
		Run         run
		Fixed       *run
	}
	allowed := map[compare.Verdict][]string{
		compare.Compatible: {"kept"},
		compare.Caution:    {"kept", "restored"},
		compare.Breaking:   {"lost", "mixed up", "failure"},
	}
	pairs := fixture.Records[pair](t, filepath.Join(*records, "upgrades", "pairs.jsonl"))
	for _, p := range pairs {
		c := compareTexts(t, p.Run.Old, p.Run.Updated, settingsOf(p.Flags))
		if c.Verdict != p.Deserves || !slices.Contains(allowed[c.Verdict], p.Run.Observed) {
			t.Errorf("%s: verdict %s, deserves %s, observed %s: %+v", p.ID, c.Verdict, p.Deserves, p.Run.Observed, c.Changes)
		}
		if pins := c.Plan.Pins; !slices.Equal(pins, p.Pins) {
			t.Errorf("%s: suggests %q, but %q was tried", p.ID, pins, p.Pins)
		}
		if p.Run.Observed == "failure" && strings.HasPrefix(p.ID, "count-") {
			demandWarningOfHiddenCount(t, p.ID, compareTexts(t, p.Run.Old, p.Run.Updated, analyzer.Settings{}))
		}
		if len(c.Plan.Reset) > 0 && (p.Run.Observed == "kept" || p.Run.Observed == "restored") {
			t.Errorf("%s keeps its state, and gets a reset", p.ID)
		}
		if p.Fixed != nil {
			after := compareTexts(t, p.Fixed.Old, p.Fixed.Updated, analyzer.Settings{})
			if !slices.Contains(allowed[after.Verdict], p.Fixed.Observed) || after.Verdict == compare.Breaking {
				t.Errorf("%s with the fix: verdict %s, observed %s: %+v", p.ID, after.Verdict, p.Fixed.Observed, after.Changes)
			}
		}
	}
	if len(pairs) < 15 {
		t.Errorf("only %d pairs", len(pairs))
	}
}

func demandWarningOfHiddenCount(t *testing.T, id string, withoutCounts *report.Comparison) {
	t.Helper()
	if !slices.ContainsFunc(withoutCounts.Changes, func(change compare.Change) bool { return change.Kind == "partitions-may-change" }) {
		t.Errorf("%s fails at start-up, and has no warning while its count is not given: %+v", id, withoutCounts.Changes)
	}
}

// TestPlans checks that a plan has the steps without which a deploy went wrong, in both Kafka releases.
func TestPlans(t *testing.T) {
	type deploy struct{ ID, Old, Updated, Ignored, Followed string }
	needsSteps, hasSteps := map[string]bool{}, map[string]bool{}
	for _, file := range []string{"plans-kafka3.jsonl", "plans-kafka4.jsonl"} {
		for _, d := range fixture.Records[deploy](t, filepath.Join(*records, "upgrades", file)) {
			// Each input is counted once. The processor that moves across the repartition puts it in brackets.
			if d.Followed != "13" && d.Followed != "(1)(2)(3)" {
				t.Errorf("%s gives %s with the plan", d.ID, d.Followed)
			}
			plan := compareTexts(t, d.Old, d.Updated, analyzer.Settings{}).Plan
			needsSteps[d.ID] = needsSteps[d.ID] || d.Ignored != d.Followed
			hasSteps[d.ID] = !plan.Rolling && (plan.WipeLocalState || slices.Contains(plan.Drain, "app-hop-repartition"))
		}
	}
	if len(needsSteps) < 4 || !maps.Equal(needsSteps, hasSteps) {
		t.Errorf("steps are needed for %v, and planned for %v", needsSteps, hasSteps)
	}
}

// TestProtocol checks each verdict against what a streams group did with the change.
func TestProtocol(t *testing.T) {
	type change struct{ ID, Old, Updated, Observed string }
	changes := fixture.Records[change](t, filepath.Join(*records, "protocol.jsonl"))
	for _, c := range changes {
		refuses := func(protocol string) bool {
			found := compareTexts(t, c.Old, c.Updated, analyzer.Settings{Protocol: protocol}).Changes
			return slices.ContainsFunc(found, func(change compare.Change) bool {
				return change.Kind == "group-refuses" && change.Severity == compare.Breaking
			})
		}
		refused := c.Observed == "refused"
		if refuses(analyzer.StreamsProtocol) != refused || refuses(analyzer.ClassicProtocol) {
			t.Errorf("%s was %s", c.ID, c.Observed)
		}
		// An application with a pattern source cannot use the streams protocol at all.
		if unknown := compareTexts(t, c.Old, c.Updated, analyzer.Settings{}); unknown.Plan.NewGroup != refused && c.ID != "pattern-source" {
			t.Errorf("%s was %s, but with no protocol given: %+v", c.ID, c.Observed, unknown.Steps)
		}
	}
	if len(changes) < 20 {
		t.Errorf("only %d changes", len(changes))
	}
}
