package compare_test

import (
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
	lost, gained := analyzer.Sum(d.Plan.TasksLost), analyzer.Sum(d.Plan.TasksGained)
	if lost != "gone" || gained != "come" || !strings.Contains(d.Plan.Tasks[0], "gone") {
		t.Errorf("%+v", d.Plan)
	}
	if !strings.Contains(d.Cost, "The task count may change") {
		t.Error(d.Cost)
	}
}

func TestTheSummaryFollowsTheVerdict(t *testing.T) {
	const sum = "<a REDUCE[s] >o"
	for _, c := range []struct{ updated, protocol, ending string }{
		{"<a FILTER REDUCE[t] >o", "classic", "not safe to deploy. A store is renamed."},
		{"<a REDUCE[s] >o; <b >p", "streams", "cannot join the existing streams group."},
		{"<a FILTER REDUCE[s] >o; <b >p", "classic", "check the changes below."},
		{"<a FILTER REDUCE[s] >o; <b >p", "", "only if you use group.protocol=streams."},
		{"<a FILTER REDUCE[s] >o", "classic", "the routes of the records are the same."},
		{sum, "classic", "was added, removed or moved."},
	} {
		settings := analyzer.Settings{Protocol: c.protocol}
		summary := judgeApps(t, appOf(sketch(sum), settings), appOf(sketch(c.updated), settings)).Meaning
		if !strings.HasSuffix(summary, c.ending) {
			t.Errorf("%+v: got %q", c, summary)
		}
	}
}

func TestStatelessEditsAreSummedUpByPipeline(t *testing.T) {
	old := appSketched("<a PEEK |r MAPVALUES >o; <b =b >p; @b >q; <c >x")
	updated := appSketched("<a FILTER MAPVALUES |r >o; <b =b FILTER >p; @b PEEK >q; @b >s; <c FLATMAPVALUES >x")
	d := judgeApps(t, appSketched("<a |r >o; <b =b >p; @b >q; @b TRANSFORMVALUES >s; <c >x"), updated)
	var got []string
	for _, sum := range compare.SumUpEdits(d.Changes) {
		got = append(got, sum.Message)
	}
	want := []string{
		"2 operators were added between “a” and “r-repartition”.",
		"3 operators changed after “b”: 2 added and 1 removed.",
	}
	if len(got) != 3 || !slices.Equal(got[:2], want) || !strings.HasPrefix(got[2], "Added: flatMapValues") {
		t.Errorf("%q", got)
	}
	// A change that is more than a stateless edit stays as it is, and comes first.
	if first := compare.SumUpEdits(judgeApps(t, old, updated).Changes)[0]; first.Kind != "step-crosses-repartition" {
		t.Errorf("%+v", first)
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
