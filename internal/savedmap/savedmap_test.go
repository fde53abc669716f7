package savedmap_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"topolens/describe"
	"topolens/internal/input"
	"topolens/internal/savedmap"
	"topolens/internal/testkit/fixture"
	"topolens/internal/util/words"
	"topolens/workspace"
)

func TestMain(m *testing.M) { fixture.RunSeeded(m) }

type tester interface {
	Helper()
	Fatal(...any)
}

// pipe is a description. Two with the same topics and another store are versions of one application.
func pipe(from, to, store string) string {
	return fmt.Sprintf("Sub-topology: 0\nSource: in (topics: [%s])\n--> p\nProcessor: p (stores: [%s])\n--> out\n<-- in\nSink: out (topic: %s)\n<-- p\n", from, store, to)
}

func stating(id, text string) string { return describe.PrintStated(id, "") + text }

// read takes names and texts in turn.
func read(t tester, files ...string) (all []*workspace.Application) {
	t.Helper()
	for file := range slices.Chunk(files, 2) {
		apps, err := input.Read(input.File{Name: file[0], Label: input.LabelFromPath(file[0]), Text: file[1]})
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, apps...)
	}
	return all
}

func open(t tester, saved, published string) *savedmap.Catalogue {
	t.Helper()
	c, err := savedmap.Open(saved, published)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func saved(t tester, c *savedmap.Catalogue) string {
	t.Helper()
	text, err := c.Saved()
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// drop adds files, and reloads.
func drop(t tester, c *savedmap.Catalogue, files ...string) savedmap.Added {
	t.Helper()
	added := c.Add(read(t, files...), false)
	*c = *open(t, saved(t, c), "")
	return added
}

func edit(t tester, c *savedmap.Catalogue, before *workspace.Application, change func(*workspace.Application)) []workspace.Change {
	t.Helper()
	after := *before
	change(&after)
	changes, err := c.Save(before, &after)
	if err != nil {
		t.Fatal(err)
	}
	return changes
}

// summary has each application's title, its domain and its stores.
func summary(apps []*workspace.Application) string {
	var lines []string
	for _, app := range apps {
		line := []string{app.Title(), app.Domain}
		for i := range app.Topologies {
			d, _ := app.Topologies[i].Description()
			line = append(line, d.Topology.Stores()[0].Name)
		}
		lines = append(lines, strings.Join(words.WithoutBlanks(line), " "))
	}
	return strings.Join(lines, "; ")
}

func TestWhatIsANewVersion(t *testing.T) {
	v1, v2, other := pipe("a", "b", "v1"), pipe("a", "b", "v2"), pipe("x", "y", "other")
	named := func(name, text string) string { return "Topology: " + name + ":\n" + text }
	rename := func(app *workspace.Application) {
		app.ID, app.IDIsLabel, app.Site, app.Domain = "mine", false, "eu", "sales"
	}
	for name, c := range map[string]struct {
		first []string
		edit  func(*workspace.Application)
		then  []string
		want  string
	}{
		"the same file":            {[]string{"claims.txt", v1}, nil, []string{"claims.txt", v2}, "claims v2"},
		"after edits":              {[]string{"claims.txt", v1}, rename, []string{"claims.txt", v2}, "mine@eu sales v2"},
		"first in a folder":        {[]string{"all/claims.txt", v1}, rename, []string{"claims.txt", v2}, "mine@eu sales v2"},
		"the same name, unrelated": {[]string{"describe.txt", v1}, nil, []string{"describe.txt", other}, "describe v1; describe.2 other"},
		"two folders":              {[]string{"x/a/describe.txt", v1, "x/b/describe.txt", v1}, nil, nil, "a/describe v1; b/describe v1"},
		"two folders, in turn":     {[]string{"a/describe.txt", v1}, nil, []string{"b/describe.txt", v2}, "describe v1; b/describe v2"},
		"one of two folders":       {[]string{"a/d.txt", v1, "b/d.txt", v1}, nil, []string{"b/d.txt", v2}, "a/d v1; b/d v2"},
		"one of two, by likeness":  {[]string{"a/d.txt", other, "b/d.txt", v1}, nil, []string{"d.txt", v2}, "a/d other; b/d v2"},
		"either of two":            {[]string{"a/d.txt", v1, "b/d.txt", v1}, nil, []string{"d.txt", v2}, "a/d v1; b/d v1; 1 unplaced"},
		"another name":             {[]string{"eu.txt", v1}, nil, []string{"us.txt", v1}, "eu v1; us v1"},
		"a stated id":              {[]string{"a.log", stating("shop", v1)}, nil, []string{"b.log", stating("shop", other)}, "shop other"},
		"a stated id, after edits": {[]string{"a.log", stating("shop", v1)}, rename, []string{"b.log", stating("shop", v2)}, "mine@eu sales v2"},
		"another stated id":        {[]string{"a.log", stating("shop", v1)}, nil, []string{"a.log", stating("bank", v1)}, "shop v1; bank v1"},
		"an id for a label":        {[]string{"a.log", v1}, nil, []string{"a.log", stating("shop", v2)}, "shop v2"},
		"a label for an id":        {[]string{"a.log", stating("shop", v1)}, nil, []string{"shop.txt", v2}, "shop v2"},
		"two instances":            {[]string{"a.log", stating("shop", v1), "b.log", stating("shop", v1)}, nil, nil, "shop v1"},
		"one named topology":       {[]string{"n.txt", named("p", other) + named("q", v1)}, nil, []string{"n.txt", named("q", v2)}, "n other v2"},
		"two in one file":          {[]string{"n.txt", "Topologies:\n" + other + "Topologies:\n" + v1}, nil, []string{"n.txt", "Topologies:\n" + v2 + "Topologies:\n" + other}, "n.1 other; n.2 v2"},
	} {
		all := open(t, "", "")
		if drop(t, all, c.first...); c.edit != nil {
			edit(t, all, all.Applications[0], c.edit)
		}
		added := drop(t, all, c.then...)
		got := summary(all.Applications)
		if len(added.Unplaced) > 0 {
			got += fmt.Sprintf("; %d unplaced", len(added.Unplaced))
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAnIDOnTwoSitesIsNotGuessed(t *testing.T) {
	c := open(t, "", "")
	for _, site := range []string{"eu", "us"} {
		app := read(t, "a.log", stating("shop", pipe("a", "b", site)))[0]
		app.Site = site
		c.Add([]*workspace.Application{app}, true)
	}
	added := drop(t, c, "a.log", stating("shop", pipe("a", "b", "new")))
	if got := summary(c.Applications); got != "shop@eu eu; shop@us us" || len(added.Unplaced) != 1 || !strings.Contains(added.Unplaced[0].Error(), "“shop@eu” and “shop@us”") {
		t.Errorf("%s; %v", got, added.Unplaced)
	}
}

func TestAWorkspaceOpensOverAnEditedMap(t *testing.T) {
	fresh := open(t, "", "")
	drop(t, fresh, "claims.txt", pipe("a", "b", "v1"))
	// The second was saved before applications had a UID.
	for _, file := range []string{saved(t, fresh), fixture.Text(t, "testdata/map/browser-v1.json")} {
		c := open(t, "", "")
		drop(t, c, "workspace.json", file)
		count, id := len(c.Applications), c.Applications[0].ID
		edit(t, c, c.Applications[0], func(app *workspace.Application) { app.Version, app.Site, app.Writes = "7", "far", []string{"audit"} })
		drop(t, c, "workspace.json", file)
		if app := c.Applications[0]; len(c.Applications) != count || app.ID != id || app.Version != "7" || len(app.Writes) != 1 {
			t.Errorf("%s: %+v", summary(c.Applications[:1]), app)
		}
	}
}

func TestTwoTabsEditOneApplication(t *testing.T) {
	c := open(t, "", "")
	drop(t, c, "shop.txt", pipe("a", "b", "s"))
	opened := c.Applications[0]
	edit(t, c, opened, func(app *workspace.Application) { app.ID, app.Settings.Partitions = "renamed", map[string]int{"a": 3} })
	mine := edit(t, c, opened, func(app *workspace.Application) {
		app.Domain, app.Settings.Partitions = "sales", map[string]int{"b": 6}
	})
	if got := fmt.Sprint(summary(c.Applications), c.Applications[0].Settings.Partitions); got != "renamed sales smap[a:3 b:6]" {
		t.Error(got)
	}
	edit(t, c, c.Applications[0], func(app *workspace.Application) { app.Site = "eu" })
	c.Undo(mine)
	if got := fmt.Sprint(summary(c.Applications), c.Applications[0].Settings.Partitions); got != "renamed@eu smap[a:3]" {
		t.Errorf("after Undo: %s", got)
	}

	if _, err := c.Delete(opened.UID); err != nil || len(c.Applications) > 0 {
		t.Fatal(err, summary(c.Applications))
	}
	_, deleting := c.Delete(opened.UID)
	_, saving := c.Save(opened, opened)
	if !errors.Is(deleting, workspace.ErrGone) || !errors.Is(saving, workspace.ErrGone) || len(c.Applications) > 0 {
		t.Error(deleting, saving, summary(c.Applications))
	}
}

func TestAVisitorFollowsThePublishedMapUntilTheyChangeIt(t *testing.T) {
	first := fixture.Text(t, "testdata/map/workspace-v1.json")
	second := strings.Replace(first, `"1.4"`, `"1.5"`, 1)
	c := open(t, "", first)
	if changes := edit(t, c, c.Applications[0], func(*workspace.Application) {}); len(changes) > 0 || saved(t, c) != "" {
		t.Errorf("saving nothing made a copy: %v", changes)
	}
	changes := edit(t, c, c.Applications[0], func(app *workspace.Application) { app.Provision.Principal = "User:me" })
	own := saved(t, c)
	if c.Undo(changes); saved(t, c) != "" {
		t.Error("Undo left a copy")
	}
	if c = open(t, own, strings.ReplaceAll(first, "\n", "\r\n")); !c.IsOwnCopy() || c.IsBehind() {
		t.Error("the same map was taken for a new one")
	}
	if c = open(t, own, second); !c.IsBehind() {
		t.Error("the new map went unnoticed")
	}
	c.CatchUp()
	if c = open(t, saved(t, c), second); c.IsBehind() || len(c.Applications) != 2 || c.Applications[0].Version != "1.5" || c.Applications[0].Provision.Principal != "User:me" {
		t.Errorf("%+v", c.Applications[0])
	}
	if c.GoBack(); saved(t, c) != "" {
		t.Error("going back left a copy")
	}
}

func TestASavedMapOfEachReleaseOpensWhole(t *testing.T) {
	for _, file := range []string{"testdata/map/browser-v1.json", "testdata/map/workspace-v1.json"} {
		c := open(t, fixture.Text(t, file), "")
		for _, app := range c.Applications {
			if app.UID == "" {
				t.Errorf("%s has no UID", app.ID)
			}
			app.UID = ""
		}
		var stored, again any
		if json.Unmarshal([]byte(fixture.Text(t, file)), &stored) != nil || json.Unmarshal([]byte(saved(t, c)), &again) != nil || !reflect.DeepEqual(stored, again) {
			t.Errorf("%s is saved again as %s", file, saved(t, c))
		}
	}
}

func TestEveryEditCanBeUndoneAndRedone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pick := func(from ...string) string { return rapid.SampledFrom(from).Draw(t, "word") }
		c := open(t, "", "")
		var states []string
		var steps [][]workspace.Change
		for range 12 {
			states = append(states, saved(t, c))
			var changes []workspace.Change
			switch action := pick("drop", "drop", "drop", "edit", "edit", "delete", "clear", "open"); {
			case action == "drop" || len(c.Applications) == 0:
				file := []string{pick("d.txt", "a/d.txt", "b/d.txt", "shop.txt"), stating(pick("", "", "shop", "bank"), pipe(pick("a", "x"), "b", pick("v1", "v2")))}
				changes = drop(t, c, file...).Changes
				if again := drop(t, c, file...).Changes; len(again) > 0 {
					t.Fatalf("dropping it twice changed %s", summary(c.Applications))
				}
			case action == "edit":
				changes = edit(t, c, rapid.SampledFrom(c.Applications).Draw(t, "app"), func(app *workspace.Application) {
					app.ID, app.Site, app.Settings.Stores = pick(app.ID, "shop"), pick("", "eu"), map[string]string{pick("v1", "v2"): pick("unlogged", "window")}
				})
			case action == "delete":
				changes, _ = c.Delete(rapid.SampledFrom(c.Applications).Draw(t, "app").UID)
			case action == "clear":
				changes = c.Clear()
			default:
				if again := drop(t, c, "workspace.json", saved(t, c)).Changes; len(again) > 0 {
					t.Fatalf("its own file changed %s", summary(c.Applications))
				}
			}
			steps = append(steps, changes)
		}
		end := saved(t, c)
		for i := range slices.Backward(steps) {
			if steps[i] = c.Undo(steps[i]).Changes; saved(t, c) != states[i] {
				t.Fatalf("step %d undone: %s\nwant %s", i, saved(t, c), states[i])
			}
		}
		for _, undone := range steps {
			c.Undo(undone)
		}
		if saved(t, c) != end {
			t.Fatalf("redone: %s\nwant %s", saved(t, c), end)
		}
	})
}

func TestGatherTellsLabelsApart(t *testing.T) {
	one, two := pipe("a", "b", "one"), pipe("x", "y", "two")
	apps := read(t, "a/describe.txt", one, "b/describe.txt", two, "a/describe.txt", one, "eu/shop/topology.txt", one, "us/shop/topology.txt", one, "solo/only.txt", two)
	if got, want := summary(savedmap.Gather(apps)), "a/describe one; b/describe two; eu/shop one; us/shop one; only two"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
