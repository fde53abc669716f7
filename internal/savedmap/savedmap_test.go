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

// pipe returns a description. Two descriptions with the same topics and different stores are versions of one application.
func pipe(from, to, store string) string {
	const text = "Sub-topology: 0\nSource: in (topics: [%s])\n--> p\n" +
		"Processor: p (stores: [%s])\n--> out\n<-- in\nSink: out (topic: %s)\n<-- p\n"
	return fmt.Sprintf(text, from, store, to)
}

func stating(id, text string) string { return describe.PrintStated(id, "") + text }

// read takes alternating file names and texts.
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

func open(t tester, saved, published string) *savedmap.Map {
	t.Helper()
	c, err := savedmap.Open(saved, published)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func saved(t tester, c *savedmap.Map) string {
	t.Helper()
	text, err := c.Saved()
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// drop adds files, and reloads.
func drop(t tester, c *savedmap.Map, files ...string) savedmap.Added {
	t.Helper()
	added := c.Add(read(t, files...))
	*c = *open(t, saved(t, c), "")
	return added
}

func edit(t tester, c *savedmap.Map, before *workspace.Application, change func(*workspace.Application)) []workspace.Change {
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

func TestAWorkspaceOpensOverAnEditedMap(t *testing.T) {
	fresh := open(t, "", "")
	drop(t, fresh, "claims.txt", pipe("a", "b", "v1"))
	// The second map was saved before applications had a UID.
	for _, file := range []string{saved(t, fresh), fixture.Text(t, "testdata/map/browser-v1.json")} {
		c := open(t, "", "")
		drop(t, c, "workspace.json", file)
		count, id := len(c.Applications), c.Applications[0].ID
		edit(t, c, c.Applications[0], func(app *workspace.Application) {
			app.Version = "7"
			app.Site = "far"
			app.Writes = []string{"audit"}
		})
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
	edit(t, c, opened, func(app *workspace.Application) {
		app.ID = "renamed"
		app.Settings.Partitions = map[string]int{"a": 3}
	})
	mine := edit(t, c, opened, func(app *workspace.Application) {
		app.Domain = "sales"
		app.Settings.Partitions = map[string]int{"b": 6}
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

func TestTwoTabsEditOneListOfTopics(t *testing.T) {
	for name, listOf := range map[string]func(*workspace.Application) *[]string{
		"reads":  func(app *workspace.Application) *[]string { return &app.Reads },
		"writes": func(app *workspace.Application) *[]string { return &app.Writes },
	} {
		opened := &workspace.Application{ID: "client", UID: "u"}
		*listOf(opened) = []string{"a", "b"}
		c := &savedmap.Map{Applications: []*workspace.Application{opened}}
		set := func(topics ...string) []workspace.Change {
			return edit(t, c, opened, func(app *workspace.Application) { *listOf(app) = topics })
		}
		expect := func(want string, clashes ...string) {
			t.Helper()
			if got := strings.Join(*listOf(c.Applications[0]), " "); got != want || len(clashes) > 0 {
				t.Errorf("%s: got %q and %q, want %q", name, got, clashes, want)
			}
		}
		first := set("a", "b", "x")
		second := set("b", "y")
		expect("b x y")
		expect("b y", c.Undo(first).Clashes...)
		expect("b a", c.Undo(second).Clashes...)

		// A file says which topics the client has now.
		arrival := &workspace.Application{ID: "client"}
		*listOf(arrival) = []string{"z"}
		c.Add([]*workspace.Application{arrival})
		expect("z")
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
	c.Undo(changes)
	if saved(t, c) != "" {
		t.Error("Undo left a copy")
	}
	c = open(t, own, strings.ReplaceAll(first, "\n", "\r\n"))
	if !c.IsOwnCopy() || c.IsBehind() {
		t.Error("the same map was taken for a new one")
	}
	c = open(t, own, second)
	if !c.IsBehind() {
		t.Error("the new map went unnoticed")
	}
	c.CatchUp()
	c = open(t, saved(t, c), second)
	if app := c.Applications[0]; c.IsBehind() || len(c.Applications) != 2 || app.Version != "1.5" || app.Provision.Principal != "User:me" {
		t.Errorf("%+v", app)
	}
	c.GoBack()
	c = open(t, saved(t, c), strings.Replace(first, `"1.4"`, `"1.6"`, 1))
	if c.IsOwnCopy() || c.Applications[0].Version != "1.6" {
		t.Errorf("after going back, it does not follow the next publication: %+v", c.Applications[0])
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
		err := errors.Join(json.Unmarshal([]byte(fixture.Text(t, file)), &stored), json.Unmarshal([]byte(saved(t, c)), &again))
		if err != nil || !reflect.DeepEqual(stored, again) {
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
				text := stating(pick("", "", "shop", "bank"), pipe(pick("a", "x"), "b", pick("v1", "v2")))
				file := []string{pick("d.txt", "a/d.txt", "b/d.txt", "shop.txt", ""), text}
				added := drop(t, c, file...)
				changes = added.Changes
				for _, question := range added.Questions {
					changes = c.Place(question.Arrival, pick("", question.Candidates[0].UID)).Changes
				}
				if again := drop(t, c, file...).Changes; len(again) > 0 {
					t.Fatalf("dropping it twice changed %s", summary(c.Applications))
				}
			case action == "edit":
				changes = edit(t, c, rapid.SampledFrom(c.Applications).Draw(t, "app"), func(app *workspace.Application) {
					app.ID = pick(app.ID, "shop")
					app.Site = pick("", "eu")
					app.Reads = strings.Fields(pick("", "p", "p q", "q p", "r"))
					app.Settings.Stores = map[string]string{pick("v1", "v2"): pick("unlogged", "window")}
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
			steps[i] = c.Undo(steps[i]).Changes
			if saved(t, c) != states[i] {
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
	apps := read(t, "a/describe.txt", one, "b/describe.txt", two, "a/describe.txt", one,
		"eu/shop/topology.txt", one, "us/shop/topology.txt", one, "solo/only.txt", two)
	if got, want := summary(savedmap.Gather(apps)), "a/describe one; b/describe two; eu/shop one; us/shop one; only two"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
