package compare_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/internal/analysis/compare"
	"topolens/internal/analysis/provision"
	"topolens/internal/testkit/fixture"
	"topolens/workspace"
)

func appOf(text string, settings analyzer.Settings) *workspace.Application {
	return &workspace.Application{ID: "app", Settings: settings, Topologies: []workspace.Topology{{Text: text}}}
}

func appSketched(chains string) *workspace.Application {
	return appOf(sketch(chains), analyzer.Settings{})
}

func judgeApps(t *testing.T, old, updated *workspace.Application) *compare.Result {
	t.Helper()
	result, err := compare.Judge(old, updated, analyzer.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func diffOfSaved(t *testing.T, name string, settings analyzer.Settings) *compare.Result {
	t.Helper()
	version := func(which string) *workspace.Application {
		return appOf(fixture.Text(t, "testdata/changes/"+name+"."+which+".txt"), settings)
	}
	return judgeApps(t, version("old"), version("new"))
}

// stepThatSays returns the step of the plan that contains the phrase, or an empty step.
func stepThatSays(d *compare.Result, phrase string) compare.Step {
	if at := slices.IndexFunc(d.Steps, func(step compare.Step) bool { return strings.Contains(step.Text, phrase) }); at >= 0 {
		return d.Steps[at]
	}
	return compare.Step{}
}

func TestATableThatBecomesGlobalNeedsAWipeAndNoReset(t *testing.T) {
	d := diffOfSaved(t, "table-to-global-table", analyzer.Settings{Protocol: analyzer.ClassicProtocol})
	for i, start := range []string{"Stop every instance", "Delete the local state", "Start the new version"} {
		if !strings.HasPrefix(d.Steps[i].Text, start) {
			t.Errorf("step %d is %q", i+1, d.Steps[i].Text)
		}
	}
	if d.Verdict != compare.Caution || strings.Contains(strings.ToLower(fmt.Sprint(d.Steps)), "reset") || len(d.Plan.Reset) > 0 {
		t.Errorf("%s: %+v", d.Verdict, d.Steps)
	}
	if !strings.Contains(d.Steps[1].Text, "withLoggingDisabled") {
		t.Errorf("the wipe does not say what it may lose: %s", d.Steps[1].Text)
	}
}

func TestAResetNeedsAKeptTopicThatDoesNotFit(t *testing.T) {
	const sum = "<a AGGREGATE[s] >o"
	kind := func(kind string) analyzer.Settings { return analyzer.Settings{Stores: map[string]string{"s": kind}} }
	all := func(count int) analyzer.Settings {
		return analyzer.Settings{Partitions: map[string]int{analyzer.Any: count}}
	}
	var none analyzer.Settings
	for name, c := range map[string]struct {
		old, updated   string
		before, after  analyzer.Settings
		shown, guessed string
		wipes          bool
	}{
		"other keys":    {"<a MAP |s REDUCE[s]", "<a MAP KEY-SELECT |s REDUCE[s]", none, none, "app-s-changelog", "", true},
		"other records": {"<a =a eu REDUCE[s]; @a us >o", "<a =a us REDUCE[s]; @a eu >o", none, none, "app-s-changelog", "", true},
		"swapped stores": {"<a REDUCE[s] >x; <b REDUCE[t] >y", "<a REDUCE[t] >x; <b REDUCE[s] >y", none, none,
			"app-s-changelog app-t-changelog", "", true},
		"another kind":           {sum, sum, kind("key-value"), kind("window"), "app-s-changelog", "", true},
		"another size":           {sum, sum, all(3), all(6), "app-s-changelog", "", true},
		"a size that may be set": {"<a |r REDUCE[s]", "<a |r REDUCE[s]", all(3), all(6), "", "app-r-repartition app-s-changelog", false},
		"other keys, no log": {"<a MAP |s REDUCE[s]", "<a MAP KEY-SELECT |s REDUCE[s]", kind("unlogged"), kind("unlogged"), "",
			"", false},
		"loses its changelog":   {sum, sum, none, kind("unlogged"), "", "", false},
		"gains a changelog":     {sum, sum, kind("unlogged"), none, "", "", false},
		"becomes versioned":     {sum, sum, kind("key-value"), kind("versioned"), "", "", true},
		"a longer retention":    {sum, sum, kind("window:1h"), kind("window:2h"), "", "", true},
		"renamed":               {sum, "<a AGGREGATE[t] >o", none, none, "", "", false},
		"a key that may change": {"<a MAP |r REDUCE[s]", "<a MAP tidy |r REDUCE[s]", none, none, "", "", false},
	} {
		d := judgeApps(t, appOf(sketch(c.old), c.before), appOf(sketch(c.updated), c.after))
		if p := d.Plan; p.WipeLocalState != c.wipes || p.Rolling || (stepThatSays(d, "Delete the local state").Text != "") != c.wipes {
			t.Errorf("%s: %+v", name, d.Steps)
		}
		for phrase, want := range map[string]string{"Reset the application, because": c.shown, "Reset the application only if": c.guessed} {
			step := stepThatSays(d, phrase)
			if strings.Join(slices.Sorted(slices.Values(step.Items)), " ") != want {
				t.Errorf("%s: want %q in: %+v", name, want, d.Steps)
			}
			if want != "" && (d.Verdict != compare.Breaking || !strings.Contains(step.Text, "writes every output again")) {
				t.Errorf("%s: %s, with: %s", name, d.Verdict, step.Text)
			}
		}
	}
}

func TestOnlyWhatIsShownToBeUnusedIsDeletedOrRevoked(t *testing.T) {
	const (
		changelog = "app-s-changelog"
		readLog   = "Read on " + changelog
		writeLog  = "Write on " + changelog
		wholeLog  = changelog + ", " + readLog + ", " + writeLog
	)
	withPattern := func(chains, pattern string) *workspace.Application {
		return appOf(strings.Replace(sketch(chains), "[PATTERN]", pattern, 1), analyzer.Settings{})
	}
	with := func(app *workspace.Application, edit func(*workspace.Application)) *workspace.Application {
		edit(app)
		return app
	}
	hasNoID := func(app *workspace.Application) { app.IDIsLabel = true }
	sum, dynamic := "<a REDUCE[s] >o", strings.Replace(sketch("<a >o"), "(topic: o)", "(extractor class: Router)", 1)
	hop := "<a >hop-repartition; <hop-repartition >o"
	for name, c := range map[string]struct {
		old, updated           *workspace.Application
		removed, kept, doubted string
		reason                 string
	}{
		"a store goes":     {old: appSketched(sum), updated: appSketched("<a >o"), removed: wholeLog},
		"read as a global": {old: appSketched(sum), updated: appSketched("<a >o; !" + changelog), removed: writeLog, kept: changelog},
		"beside one that stays": {
			old:     appSketched("<a REDUCE[t] REDUCE[s] >o"),
			updated: appSketched("<a REDUCE[t] >o"),
			removed: wholeLog,
		},
		"a repartition goes": {old: appSketched("<a |r >o"), updated: appSketched("<a >o"), removed: aclsOfRepartition("r")},
		"said to be a repartition": {
			old:     appOf(sketch(hop), analyzer.Settings{Topics: map[string]string{"hop-repartition": analyzer.AskedTopic}}),
			updated: appSketched("<a PEEK >o"), removed: aclsOfRepartition("hop"),
		},
		"written as an output": {old: appSketched(sum), updated: appSketched("<a >o >" + changelog), removed: readLog, kept: changelog},
		"read by a pattern": {old: appSketched(sum), updated: withPattern("<a >o; <PATTERN >o", ".*-changelog"),
			removed: writeLog, kept: changelog},
		"not that pattern":      {old: appSketched(sum), updated: withPattern("<a >o; <PATTERN >o", "other-.*"), removed: wholeLog},
		"an input in a pattern": {old: appSketched("<eu-1 >o"), updated: withPattern("<PATTERN >o", "(eu|us)-[0-9]")},
		"read by a plain consumer": {
			old: appSketched(sum), removed: writeLog, kept: changelog,
			updated: with(appSketched("<a >o"), func(app *workspace.Application) { app.Reads = []string{changelog} }),
		},
		"written by a plain producer": {
			old:     appSketched("<a >o >p"),
			updated: with(appSketched("<a >o"), func(app *workspace.Application) { app.Writes = []string{"p"} }),
		},
		"now the dead-letter topic": {
			old: appSketched("<a >o >p"),
			updated: with(appSketched("<a >o"),
				func(app *workspace.Application) { app.Provision = provision.Options{DeadLetterTopic: "p"} }),
		},
		"a pattern only Java reads": {
			old: appSketched("<a,b REDUCE[s] >o"), updated: withPattern("<a >o; <PATTERN >o", "(?!x).*"),
			doubted: changelog + ", Read on b, " + readLog + ", " + writeLog, reason: "cannot evaluate",
		},
		"a pattern goes": {old: withPattern("<PATTERN >o", "eu-.*"), updated: appSketched("<eu-1 >o"), doubted: "Read on eu-*",
			reason: "several topics"},
		"a dynamic sink": {
			old: appSketched("<a,b >o"), updated: appOf(dynamic, analyzer.Settings{}),
			removed: "Read on b", doubted: "Write on o", reason: "at run time",
		},
		"no id": {
			old: with(appSketched("<a REDUCE[s] >o >p"), hasNoID), updated: with(appSketched("<a >o"), hasNoID),
			removed: "Write on p", doubted: strings.ReplaceAll(wholeLog, "app", analyzer.UnknownApplicationID), reason: "--app-id",
		},
		"the new text may be cut": {
			old: appSketched("<b >o; <a REDUCE[s]"), updated: appSketched("<b >o"),
			doubted: changelog + ", Read on a, " + readLog + ", " + writeLog, reason: "truncated",
		},
		"only settings drop the changelog": {
			old: appSketched(sum), updated: appOf(sketch(sum), analyzer.Settings{Stores: map[string]string{"s": "unlogged"}}),
			doubted: wholeLog, reason: "your settings",
		},
		"internal by its name alone": {old: appSketched(hop), updated: appSketched("<a PEEK >o"), doubted: aclsOfRepartition("hop"),
			reason: "Only their names"},
		"now taken for the user's": {
			old: appSketched("<a |hop >o"), updated: appSketched("<a >o >hop-repartition; <b >p"),
			doubted: aclsOfRepartition("hop"), reason: "do not seem to be internal",
		},
	} {
		d := judgeApps(t, c.old, c.updated)
		removed := slices.Concat(stepThatSays(d, "leftover topic").Items, stepThatSays(d, "unused ACL").Items)
		doubted := stepThatSays(d, "seem unused")
		got := [3]string{strings.Join(removed, ", "), strings.Join(stepThatSays(d, "still reads or writes").Items, ", "),
			strings.Join(doubted.Items, ", ")}
		if want := [3]string{c.removed, c.kept, c.doubted}; got != want || !strings.Contains(doubted.Text, c.reason) {
			t.Errorf("%s:\n got %q\nwant %q\n%s", name, got, want, doubted.Text)
		}
	}
}

func aclsOfRepartition(stem string) string {
	return strings.ReplaceAll("T, Read on T, Write on T, Delete on T", "T", "app-"+stem+"-repartition")
}

// A new join changes no task, but a streams group refuses it.
func TestAPlanThatReplacesTheGroupIsNotRolling(t *testing.T) {
	const table = "<t table[t] =t; <a PROCESSVALUES[t] =a >o"
	for protocol, rolls := range map[string]bool{"": false, analyzer.ClassicProtocol: true} {
		settings := analyzer.Settings{Protocol: protocol}
		d := judgeApps(t, appOf(sketch(table), settings), appOf(sketch(table+"; @a JOIN[t] >p"), settings))
		if d.Plan.Rolling != rolls || (stepThatSays(d, "You can use a rolling deploy").Text != "") != rolls {
			t.Errorf("under %q: %+v", protocol, d.Steps)
		}
	}
}

func TestAPlainConsumersNewTopicCanBeRolled(t *testing.T) {
	updated := appSketched("<a >o")
	updated.Reads = []string{"b"}
	if d := judgeApps(t, appSketched("<a >o"), updated); d.Verdict != compare.Caution || !d.Plan.Rolling {
		t.Errorf("%s: %+v", d.Verdict, d.Steps)
	}
	if d := judgeApps(t, appSketched("<a >o"), appSketched("<a,b >o")); d.Plan.Rolling {
		t.Errorf("a topology's new input: %+v", d.Steps)
	}
}
