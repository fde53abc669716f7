package compare_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/internal/analysis/compare"
	"topolens/internal/analysis/provision"
)

func TestABreakingPlanOpensWithAWarning(t *testing.T) {
	const sum, more = "<a REDUCE[s] >o", "<a REDUCE[s] >o; <b >p"
	for _, c := range []struct {
		updated, protocol      string
		warnings, afterTheLoss int
	}{
		// Three steps come first: the warning, the pin, and the note that the remaining steps accept the loss.
		{"<a REDUCE[t] >o", "classic", 1, 3},
		{"<a REDUCE[t] >o", "streams", 1, 3},
		// Only the streams group refuses the new version, so no state is lost.
		{more, "streams", 1, 0},
		{more, "", 0, 0},
		{more, "classic", 0, 0},
	} {
		settings := analyzer.Settings{Protocol: c.protocol}
		d := judgeApps(t, appOf(sketch(sum), settings), appOf(sketch(c.updated), settings))
		warnings := slices.IndexFunc(d.Steps, func(step compare.Step) bool { return len(step.Items) > 0 })
		if warnings != c.warnings || d.AfterTheLoss() != c.afterTheLoss {
			t.Errorf("%+v: the loss starts at %d of %+v", c, d.AfterTheLoss(), d.Steps)
		}
	}
}

func TestTheCommandsThatReplaceAGroupNeedItsIDAndNoReset(t *testing.T) {
	const sum, more = "<a MAP |r REDUCE[s] >o", "<a MAP |r REDUCE[s] >o; <b >p"
	for name, c := range map[string]struct {
		updated, protocol string
		isLabel, want     bool
	}{
		"a streams group":           {more, "streams", false, true},
		"it may be one":             {more, "", false, true},
		"a classic group":           {more, "classic", false, false},
		"no id":                     {more, "streams", true, false},
		"the reset replaces it too": {strings.Replace(more, "MAP", "MAP KEY-SELECT", 1), "streams", false, false},
	} {
		settings := analyzer.Settings{Protocol: c.protocol}
		old, updated := appOf(sketch(sum), settings), appOf(sketch(c.updated), settings)
		old.IDIsLabel, updated.IDIsLabel = c.isLabel, c.isLabel
		d := judgeApps(t, old, updated)
		commands := provision.NewGroupCommands(d.Comparisons[0].New.ApplicationID)
		if slices.ContainsFunc(d.Steps, func(step compare.Step) bool { return slices.Equal(step.Items, commands) }) != c.want {
			t.Errorf("%s: %+v", name, d.Steps)
		}
	}
}

func TestTasksOfUnknownNumberAreReportedAsTerms(t *testing.T) {
	settings := counts(map[string]int{"three": 3, "also-three": 3})
	d := judgeApps(t, appOf(sketch("<three >o; <gone >o"), settings), appOf(sketch("<also-three >o; <come >o"), settings))
	last := d.Steps[len(d.Steps)-1].Text
	lost, gained := analyzer.Sum(d.Plan.TasksLost), analyzer.Sum(d.Plan.TasksGained)
	if lost != "gone" || gained != "come" || !strings.Contains(d.Plan.Tasks[0], "gone") {
		t.Errorf("%+v", d.Plan)
	}
	if !strings.Contains(last, "gone") || !strings.Contains(last, "come") {
		t.Errorf("the last step lacks a term: %s", last)
	}
}

func TestTheSummaryFollowsTheVerdictAndCountsItsChanges(t *testing.T) {
	const sum = "<a REDUCE[s] >o"
	seen := map[string]string{}
	for _, c := range []struct{ updated, protocol, count string }{
		{"<a FILTER REDUCE[t] >o >p", "classic", "1 change"},
		{"<a REDUCE[s] >o >p", "classic", "1 change"},
		{"<a FILTER REDUCE[s] >o; <b >p", "classic", "2 changes"},
		{"<a FILTER REDUCE[s] >o; <b >p", "", "2 changes"},
		{"<a FILTER REDUCE[s] >o", "classic", ""},
		{sum, "classic", ""},
	} {
		settings := analyzer.Settings{Protocol: c.protocol}
		summary := judgeApps(t, appOf(sketch(sum), settings), appOf(sketch(c.updated), settings)).Meaning
		if other, isSeen := seen[summary]; isSeen || regexp.MustCompile(`-?\d+ changes?`).FindString(summary) != c.count {
			t.Errorf("%+v: got %q, as for %q", c, summary, other)
		}
		seen[summary] = c.updated
	}
}

// Kafka takes the partition count of r from b alone, or from a and b. The order of a hash set decides which.
func TestAPartitionCountThatKafkaLeavesToChanceMayChange(t *testing.T) {
	text := sketch("<a MAP |q =q; <b +q MAP |r REDUCE[s]")
	d := judgeApps(t, appOf(text, counts(map[string]int{"a": 6, "b": 3})), appOf(text, counts(map[string]int{"a": 6, "b": 4})))
	if topicsOfKind(d, "partitions-may-change") != "r-repartition s-changelog" || d.Plan.Tasks != [2]string{"15 to 18", "16 to 18"} {
		t.Errorf("%s, with the tasks %q", outcome(d), d.Plan.Tasks)
	}
}
