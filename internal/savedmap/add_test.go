package savedmap_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"topolens/internal/savedmap"
	"topolens/internal/testkit/fixture"
	"topolens/workspace"
)

// pasted is the name of a text that comes from no file.
const pasted = ""

// outcome is the summary of the map, and then each question with the titles of its candidates.
func outcome(c *savedmap.Map, added savedmap.Added) string {
	return summary(c.Applications) + questionsIn(added)
}

func questionsIn(added savedmap.Added) (text string) {
	for _, question := range added.Questions {
		var titles []string
		for _, app := range question.Candidates {
			titles = append(titles, app.Title())
		}
		text += "; is it " + strings.Join(titles, " or ") + "?"
	}
	return text
}

// mapOf makes a map with an application for each description in the files, however similar they are.
func mapOf(t *testing.T, files ...string) *savedmap.Map {
	c := open(t, "", "")
	for _, app := range savedmap.Gather(read(t, files...)) {
		c.Place(app, "")
	}
	return open(t, saved(t, c), "")
}

func TestWhatIsANewVersion(t *testing.T) {
	type files = []string
	v1, v2 := pipe("a", "b", "v1"), pipe("a", "b", "v2")
	other := pipe("x", "y", "other")
	rerouted := pipe("a", "renamed", "v1")
	lookAlike := pipe("a", "c", "own")
	named := func(name, text string) string { return "Topology: " + name + ":\n" + text }
	inOneFile := func(texts ...string) string { return "Topologies:\n" + strings.Join(texts, "Topologies:\n") }
	rename := func(app *workspace.Application) {
		app.ID, app.IDIsLabel = "mine", false
		app.Site = "eu"
		app.Domain = "sales"
	}
	for name, c := range map[string]struct {
		first files
		edit  func(*workspace.Application)
		then  files
		want  string
	}{
		"the same file":            {files{"claims.txt", v1}, nil, files{"claims.txt", v2}, "claims v2"},
		"after edits":              {files{"claims.txt", v1}, rename, files{"claims.txt", v2}, "mine@eu sales v2"},
		"first in a folder":        {files{"all/claims.txt", v1}, rename, files{"claims.txt", v2}, "mine@eu sales v2"},
		"the same name, unrelated": {files{"describe.txt", v1}, nil, files{"describe.txt", other}, "describe v1; describe.2 other"},
		"one of two folders":       {files{"a/d.txt", v1, "b/d.txt", v1}, nil, files{"b/d.txt", v2}, "a/d v1; b/d v2"},
		"one of two, by likeness":  {files{"a/d.txt", other, "b/d.txt", v1}, nil, files{"d.txt", v2}, "a/d other; b/d v2"},
		"a stated id":              {files{"a.log", stating("shop", v1)}, nil, files{"b.log", stating("shop", other)}, "shop other"},
		"a stated id, after edits": {files{"a.log", stating("shop", v1)}, rename, files{"b.log", stating("shop", v2)}, "mine@eu sales v2"},
		"another stated id":        {files{"a.log", stating("shop", v1)}, nil, files{"a.log", stating("bank", v1)}, "shop v1; bank v1"},
		"an id for a label":        {files{"a.log", v1}, nil, files{"a.log", stating("shop", v2)}, "shop v2"},
		"a label for an id":        {files{"a.log", stating("shop", v1)}, nil, files{"shop.txt", v2}, "shop v2"},
		"two instances":            {nil, nil, files{"a.log", stating("shop", v1), "b.log", stating("shop", v1)}, "shop v1"},
		"one named topology":       {files{"n.txt", named("p", other) + named("q", v1)}, nil, files{"n.txt", named("q", v2)}, "n other v2"},
		"two in one file":          {files{"n.txt", inOneFile(other, v1)}, nil, files{"n.txt", inOneFile(v2, other)}, "n.1 other; n.2 v2"},

		"a copy":                    {files{"eu.txt", v1}, nil, files{"us.txt", v1}, "eu v1; is it eu?"},
		"a pasted copy":             {files{"eu.txt", v1}, nil, files{pasted, v1}, "eu v1"},
		"a copy that states the id": {files{"a.txt", v1}, nil, files{"b.log", stating("shop", v1)}, "shop v1"},
		"the two at once":           {nil, nil, files{"a.txt", v1, "b.log", stating("shop", v1)}, "shop v1"},
		"copies with two ids": {
			files{"a.txt", v1}, nil, files{"b.log", stating("shop", v1), "c.log", stating("bank", v1)}, "shop v1; bank v1",
		},

		"its output is renamed":     {files{"spend.txt", v1}, nil, files{"spend.txt", rerouted}, "spend v1; is it spend?"},
		"and its store too":         {files{"spend.txt", v1}, nil, files{"spend.txt", lookAlike}, "spend v1; is it spend?"},
		"named after the id":        {files{"a.log", stating("shop", v1)}, nil, files{"shop.txt", lookAlike}, "shop v1; is it shop?"},
		"another folder":            {files{"a/describe.txt", v1}, nil, files{"b/describe.txt", v2}, "describe v1; is it describe?"},
		"either of two":             {files{"a/d.txt", v1, "b/d.txt", v1}, nil, files{"d.txt", v2}, "a/d v1; b/d v1; is it a/d or b/d?"},
		"pasted":                    {files{"a.txt", v1}, nil, files{pasted, v2}, "a v1; is it a?"},
		"pasted, and rerouted":      {files{"a.txt", v1}, nil, files{pasted, rerouted}, "a v1; is it a?"},
		"beside its unchanged file": {files{"a.txt", v1}, nil, files{"b.txt", v2, "a.txt", v1}, "a v1; is it a?"},
		"two versions in one file":  {nil, nil, files{"n.txt", inOneFile(v1, v2)}, "n.1 v1; is it n.1?"},
		"two texts with one id":     {nil, nil, files{"a", stating("shop", v1), "b", stating("shop", other)}, "shop v1; is it shop?"},

		"a look-alike":            {files{"a.txt", v1}, nil, files{"b.txt", lookAlike}, "a v1; b own"},
		"a pasted look-alike":     {files{"a.txt", v1}, nil, files{pasted, stating("bank", lookAlike)}, "a v1; bank own"},
		"look-alikes of one name": {files{"a/d.txt", v1}, nil, files{"b/d.txt", lookAlike}, "d v1; b/d own"},
		"look-alikes in one file": {nil, nil, files{"n.txt", inOneFile(v1, lookAlike)}, "n.1 v1; n.2 own"},
	} {
		all := mapOf(t, c.first...)
		if c.edit != nil {
			edit(t, all, all.Applications[0], c.edit)
		}
		if got := outcome(all, drop(t, all, c.then...)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAnIDOnTwoSitesIsNotGuessed(t *testing.T) {
	c := open(t, "", "")
	for _, site := range []string{"eu", "us"} {
		app := read(t, "a.log", stating("shop", pipe("a", "b", site)))[0]
		app.Site = site
		c.Place(app, "")
	}
	got := outcome(c, drop(t, c, "a.log", stating("shop", pipe("a", "b", "new"))))
	if got != "shop@eu eu; shop@us us; is it shop@eu or shop@us?" {
		t.Error(got)
	}
}

func TestALargeVersionUnderAnotherNameIsAQuestion(t *testing.T) {
	claims := fixture.Text(t, "testdata/large/claims.txt")
	texts := map[string]string{"claims": claims, "next": strings.Replace(claims, "(topic: ", "(topic: rerouted-", 1)}
	for first, second := range map[string]string{"claims": "next", "next": "claims"} {
		atOnce := open(t, "", "")
		inTurn := mapOf(t, first+".txt", texts[first])
		for c, added := range map[*savedmap.Map]savedmap.Added{
			atOnce: drop(t, atOnce, first+".txt", texts[first], second+".txt", texts[second]),
			inTurn: drop(t, inTurn, second+".txt", texts[second]),
		} {
			if got := questionsIn(added); len(c.Applications) != 1 || got != "; is it "+first+"?" {
				t.Errorf("%s first: %d applications%s", first, len(c.Applications), got)
			}
		}
	}
}

func TestServicesThatOnlyLookAlikeRaiseNoQuestion(t *testing.T) {
	for name, textOf := range map[string]func(own, next string) string{
		"a chain":              func(own, next string) string { return pipe(own, next, "counts") },
		"a hub":                func(own, _ string) string { return pipe("hub", own, own) },
		"a hub with no stores": func(own, _ string) string { return pipe("hub", own, "") },
		"a common output":      func(own, _ string) string { return pipe(own, "audit", own) },
	} {
		var files []string
		for i := range 200 {
			files = append(files, fmt.Sprintf("s%d/describe.txt", i), textOf(fmt.Sprint("t", i), fmt.Sprint("t", i+1)))
		}
		c := open(t, "", "")
		added := drop(t, c, files[:200]...)
		later := drop(t, c, files...)
		if got := questionsIn(added) + questionsIn(later); len(c.Applications) != 200 || later.Known != 100 || got != "" {
			t.Errorf("%s: %d applications, %d known%s", name, len(c.Applications), later.Known, got)
		}
	}
}

func TestAnsweringAQuestion(t *testing.T) {
	ask := func() (*savedmap.Map, savedmap.Question) {
		c := mapOf(t, "spend.txt", pipe("a", "b", "v1"))
		edit(t, c, c.Applications[0], func(app *workspace.Application) { app.Domain = "sales" })
		return c, drop(t, c, "next.txt", pipe("a", "b", "v2")).Questions[0]
	}
	expect := func(c *savedmap.Map, added savedmap.Added, want string) {
		t.Helper()
		if got := outcome(c, added); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	c, question := ask()
	expect(c, c.Place(question.Arrival, ""), "spend sales v1; next v2")

	c, question = ask()
	expect(c, c.Place(question.Arrival, question.Candidates[0].UID), "spend sales v2")
	expect(c, drop(t, c, "next.txt", pipe("a", "b", "v3")), "spend sales v3")
	expect(c, drop(t, c, "spend.txt", pipe("a", "b", "v1")), "spend sales v3; is it spend?")

	c, question = ask()
	c.Clear()
	added := c.Place(question.Arrival, question.Candidates[0].UID)
	expect(c, added, "next v2")
	if len(added.Clashes) != 1 {
		t.Errorf("nothing says that the candidate has gone: %q", added.Clashes)
	}
}

func TestAWrongUpdateCanBeTakenBackToKeepBoth(t *testing.T) {
	c := mapOf(t, "d.txt", pipe("a", "b", "v1"))
	arrivals := read(t, "d.txt", pipe("a", "b", "v2"))
	added := c.Add(arrivals)
	if added.UIDOf[arrivals[0]] != c.Applications[0].UID {
		t.Errorf("it went to %v", added.UIDOf)
	}
	c.Undo(added.Changes)
	if got := outcome(c, c.Place(arrivals[0], "")); got != "d v1; d.2 v2" {
		t.Error(got)
	}
}

func TestTheApplicationsOfOneWorkspaceAreNotTakenForEachOther(t *testing.T) {
	file := saved(t, mapOf(t, "eu.txt", pipe("a", "b", "v1"), "us.txt", pipe("a", "b", "v1"), "next.txt", pipe("a", "b", "v2")))
	c := open(t, "", "")
	if got := outcome(c, drop(t, c, "workspace.json", file)); got != "eu v1; us v1; next v2" {
		t.Error(got)
	}
}

func TestLogsOfARollingDeployAreOneApplication(t *testing.T) {
	log := func(store, startedAt string) *workspace.Application {
		app := read(t, store+".log", stating("shop", pipe("a", "b", store)))[0]
		app.Origin.IsLog = true
		app.Origin.StartedAt = startedAt
		return app
	}
	cut := log("cut", "12:00")
	cut.Topologies[0].Incomplete = true
	for name, logs := range map[string][]*workspace.Application{
		"the later in the list": {log("old", ""), log("new", "")},
		"the later start":       {log("new", "11:00"), log("old", "10:00")},
		"a rollback":            {log("new", "10:00"), log("old", "11:00"), log("new", "12:00")},
		"not one that is cut":   {log("new", "11:00"), cut},
	} {
		for _, c := range []*savedmap.Map{open(t, "", ""), mapOf(t, "a.log", stating("shop", pipe("a", "b", "old")))} {
			if got := outcome(c, c.Add(logs)); got != "shop new" {
				t.Errorf("%s: Add gives %q", name, got)
			}
		}
		if got := summary(savedmap.Gather(slices.Clone(logs))); got != "shop new" {
			t.Errorf("%s: Gather gives %q", name, got)
		}
	}
}
