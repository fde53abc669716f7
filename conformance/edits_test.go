package conformance_test

import (
	"flag"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/internal/analysis/compare"
	"topolens/internal/testkit/fixture"
	"topolens/report"
	"topolens/topology"
)

var atLeast = flag.Int("edits", 0, "the minimum number of edits; one in twenty must be large")

// edit is what Edits.java records; Fate.java explains the fates.
type edit struct {
	ID, Old, Updated, Fate string
	Edits                  []string
	Nodes                  int
	Harmless, CouldKeep    bool
	Pinned                 *struct {
		Pins, Unkept, Misplaced, Needless []string
		Describe, Failure                 string
	}
}

// share counts the cases of one class, and how many of them got a wrong answer.
type share struct{ of, wrong int }

func (s *share) count(t *testing.T, e edit, wrong bool, what string, why any) {
	t.Helper()
	s.of++
	if wrong {
		s.wrong++
		t.Logf("%s %v: %s: %v", e.ID, e.Edits, what, why)
	}
}

func (s *share) under(t *testing.T, percent int, what string) {
	t.Helper()
	t.Logf("%s: %d of %d", what, s.wrong, s.of)
	oneInASample := *atLeast+*capturedAtLeast == 0 && percent > 0 && s.wrong == 1
	if s.of == 0 || s.wrong > 0 && s.wrong*100 >= s.of*percent && !oneInASample {
		t.Errorf("too many: %s", what)
	}
}

func firstMessage(c *report.Comparison) string {
	if len(c.Changes) == 0 {
		return "no change"
	}
	return c.Changes[0].Kind + ": " + c.Changes[0].Each()[0].Message
}

func without(names []string, drop ...[]string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(slices.Concat(drop...), name) })
}

// reportedGone lists the stores and topics that have no partner in the comparison, or that are filled again.
func reportedGone(c *report.Comparison) (names []string) {
	kinds := []string{"store-removed", "store-replaced", "store-rebuilt", "repartition-removed"}
	for _, change := range c.Changes {
		if slices.Contains(kinds, change.Kind) || change.Kind == "store-taken-over" && change.Ambiguous {
			names = append(names, change.Stores...)
			for _, topic := range change.Topics {
				names = append(names, strings.TrimPrefix(topic, "app-"))
			}
		}
	}
	return names
}

// findKind returns the first change of one of the kinds, in words, or "" if there is none.
func findKind(c *report.Comparison, kinds ...string) string {
	for _, change := range c.Changes {
		if slices.Contains(kinds, change.Kind) {
			return change.Kind + ": " + change.Each()[0].Message
		}
	}
	return ""
}

// falseCautions counts warnings about keys and routes, for edits that change the key and the route of no existing record.
// Such an edit often needs caution for another reason, such as a new input, so the verdict alone would not show a false warning.
type falseCautions struct{ pipelines, splits, others share }

func (f *falseCautions) count(t *testing.T, e edit, c *report.Comparison) {
	t.Helper()
	if len(e.Edits) > 1 || e.Fate != "KEEPS" {
		return
	}
	kinds := []string{"key-may-change", "store-rekeyed", "topic-rekeyed", "store-rewired", "route-changed", "step-crosses-repartition"}
	var class *share
	switch e.Edits[0] {
	case "SIMILAR_PIPELINE":
		class = &f.pipelines
		kinds = append(kinds, "steps-rewired")
	case "BRANCH_ORDER", "HIDDEN_BRANCH_ORDER":
		class = &f.splits
		kinds = append(kinds, "route-added", "route-removed", "steps-added", "steps-removed", "steps-replaced")
	case "SIDE_EFFECT", "OUTPUT", "AGGREGATION", "MERGE", "PIPELINE", "LOOK_ALIKE", "REORDER":
		class = &f.others
		kinds = append(kinds, "steps-rewired")
	default:
		return
	}
	warning := findKind(c, kinds...)
	class.count(t, e, warning != "", "false caution", warning)
}

// verdicts counts the wrong verdicts for structural edits.
type verdicts struct {
	missed, passed, alarms, cautions share
	unfounded                        falseCautions
}

func (v *verdicts) count(t *testing.T, e edit, c *report.Comparison) {
	t.Helper()
	switch e.Fate {
	case "LOSES":
		v.missed.count(t, e, c.Verdict != compare.Breaking, "loses state", firstMessage(c))
	case "KEEPS":
		v.alarms.count(t, e, c.Verdict == compare.Breaking, "keeps its state", firstMessage(c))
	case "UP_TO_THE_PROCESSOR":
	default:
		v.passed.count(t, e, c.Verdict == compare.Compatible, e.Fate, firstMessage(c))
	}
	v.unfounded.count(t, e, c)
	if e.Fate == "LOSES_UNSEEN" && c.Verdict != compare.Breaking && findKind(c, "key-may-change") == "" {
		t.Errorf("%s %v changes a store's key, and gets no warning about that: %s", e.ID, e.Edits, firstMessage(c))
	}
	if e.Harmless {
		v.cautions.count(t, e, c.Verdict != compare.Compatible, "is harmless", firstMessage(c))
	}
}

func (v *verdicts) byName() map[string]share {
	return map[string]share{
		"lose state, and are not breaking":                   v.missed,
		"are harmful, and are compatible":                    v.passed,
		"keep their state, and are breaking":                 v.alarms,
		"are harmless, and are not compatible":               v.cautions,
		"add a similar pipeline, and get a false warning":    v.unfounded.pipelines,
		"add or reorder other code, and get a false warning": v.unfounded.others,
	}
}

// taskLayout returns the sub-topology of each topic that is read, and of each store. Instances with different layouts cannot run together.
func taskLayout(t *testing.T, text string) map[topology.Key]int {
	t.Helper()
	layout := map[topology.Key]int{}
	for node := range fixture.Parse(t, text).Nodes() {
		if node.SubTopology.Global {
			continue
		}
		for _, store := range node.Stores {
			layout[topology.StoreKey(store)] = node.SubTopology.ID
		}
		for _, topic := range node.Topics {
			if node.Kind == topology.Source {
				layout[topology.TopicKey(topic)] = node.SubTopology.ID
			}
		}
	}
	return layout
}

// TestEdits checks the verdicts and the pins against what real Kafka built for random edits.
func TestEdits(t *testing.T) {
	edits := fixture.Records[edit](t, filepath.Join(*records, "edits", "sample.jsonl"))
	var failed, needless, unpaired, breaksStill, denied, unseenOrder share
	var v verdicts
	large := 0
	for _, e := range edits {
		c := compareTexts(t, e.Old, e.Updated, analyzer.Settings{})
		if e.Nodes >= 500 {
			large++
		}
		v.count(t, e, c)
		if e.Edits[0] == "BRANCH_ORDER" {
			unseenOrder.count(t, e, findKind(c, "steps-rewired") == "", "reorders branches", firstMessage(c))
		}
		hasSteps := !c.Plan.Rolling || c.Plan.NewGroup || len(c.Plan.Drain)+len(c.Plan.Created)+len(c.Plan.Orphaned) > 0
		if c.Verdict == compare.Compatible && hasSteps {
			t.Errorf("%s is compatible, with steps: %+v", e.ID, c.Steps)
		}
		if c.Plan.Rolling && !maps.Equal(taskLayout(t, e.Old), taskLayout(t, e.Updated)) {
			t.Errorf("%s gets a rolling deploy, although its tasks differ: %v", e.ID, firstMessage(c))
		}
		if len(c.Plan.Reset) > 0 && c.Verdict != compare.Breaking {
			t.Errorf("%s is not breaking, but its plan has a reset", e.ID)
		}
		if len(c.Plan.Unkept) > 0 {
			denied.count(t, e, e.CouldKeep, "could be kept", c.Plan.Unkept)
		}
		if e.Pinned == nil {
			continue
		}
		var offered []string
		for _, call := range c.Plan.Calls {
			offered = append(offered, call.Call)
		}
		if !slices.Equal(offered, e.Pinned.Pins) {
			t.Errorf("%s: offers %q, but %q were tried", e.ID, offered, e.Pinned.Pins)
		}
		lost := without(e.Pinned.Unkept, c.Plan.Unkept, c.Plan.Unfit)
		unpaired.count(t, e, len(lost) > 0, "not recognised", lost)
		lost = without(lost, reportedGone(c), e.Pinned.Misplaced)
		failed.count(t, e, e.Pinned.Failure != "" || len(lost) > 0, "pins fail", []any{e.Pinned.Failure, lost})
		needless.count(t, e, len(e.Pinned.Needless) > 0, "needless pins", e.Pinned.Needless)
		if e.Pinned.Failure == "" && len(c.Plan.Pins) > 0 {
			again := compareTexts(t, e.Old, e.Pinned.Describe, analyzer.Settings{})
			breaksStill.count(t, e, len(again.Plan.Calls)+len(again.Plan.Unkept) > 0, "asks again", firstMessage(again))
		}
	}
	if *atLeast > 0 && (len(edits) < *atLeast || large*20 < *atLeast) {
		t.Errorf("too few edits, or too few large ones")
	}
	t.Logf("%d edits, %d of them of 500 nodes or more", len(edits), large)
	v.missed.under(t, 0, "lose state, and are not breaking")
	v.passed.under(t, 0, "strand records, change a store's input or hide a key change, and are compatible")
	v.alarms.under(t, 1, "keep their state, and are breaking")
	v.cautions.under(t, 5, "are harmless, and are not compatible")
	v.unfounded.pipelines.under(t, 2, "add or remove a similar pipeline, and get a false warning about a key or a route")
	v.unfounded.splits.under(t, 1, "reorder the branches of a split, and get a false warning about a key or a route")
	v.unfounded.others.under(t, 1, "only add, remove or reorder other code, and get a false warning about a key or a route")
	unseenOrder.under(t, 0, "reorder numbered branches, and get no warning about it")
	failed.under(t, 0, "do not build with the pins, or lose a name that they were to keep")
	unpaired.under(t, 2, "have a renamed operator that is paired with nothing, or with a similar operator")
	denied.under(t, 5, "are told that no pins keep a name, though some do")
	needless.under(t, 5, "are offered a pin that they could do without")
	breaksStill.under(t, 2, "are asked for more pins once they have those")
}
