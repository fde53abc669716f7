package session_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"topolens/describe"
	"topolens/internal/session"
	"topolens/internal/testkit/fixture"
	"topolens/workspace"
)

// captured returns NAME.txt and NAME.sources. In name-shifts.new.txt, the aggregate is on line 20, and so gets the line 20 + shift.
func captured(t *testing.T, name, path, id string, shift int) (snapshot, sources file) {
	snapshot.text, sources.text = fixture.Located(t, fixture.Text(t, path), id, shift)
	snapshot.name = name + ".txt"
	sources.name = name + ".sources"
	return snapshot, sources
}

const (
	shiftsOld = "web/examples/upgrades/name-shifts.old.txt"
	shiftsNew = "web/examples/upgrades/name-shifts.new.txt"
)

// dropInAnyOrder drops the files in random groups, and sometimes reloads the page in between.
func dropInAnyOrder(t *rapid.T, tab *tab, files []file, after func(dropped []file)) {
	files = rapid.Permutation(files).Draw(t, "order")
	for len(files) > 0 {
		count := rapid.IntRange(1, len(files)).Draw(t, "together")
		tab.drop(files[:count]...)
		after(files[:count])
		files = files[count:]
		if rapid.Bool().Draw(t, "reload") {
			saved := tab.core.Text("saved")
			tab.reload()
			tab.core.Put("saved", saved)
		}
	}
}

func expectText(t failer, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Fatalf("no %q in %.2000s", want, text)
	}
}

func TestASnapshotFindsItsSourcesInAnyOrder(t *testing.T) {
	snapshot, sources := captured(t, "shop", shiftsNew, "shop", 100)
	_, stale := captured(t, "stale", shiftsOld, "shop", 500)
	for _, mode := range []session.Mode{session.Analyze, session.Running} {
		rapid.Check(t, func(t *rapid.T) {
			tab := newTab(t, mode)
			dropInAnyOrder(t, tab, []file{snapshot, sources, stale}, func([]file) {})
			expectText(t, tab.answer(), "OrderFlow.kt:120")
			if tab.mode != mode || tab.box() != snapshot.text || tab.file(sources.name).IsLeftOut || !tab.file(stale.name).IsLeftOut {
				t.Fatalf("%s: %+v", tab.mode, tab.last.Inputs)
			}

			tab.remove(sources.name)
			fresh := newTab(t, mode)
			fresh.drop(snapshot)
			expectSame(t, tab.answer(), fresh.answer())
			tab.undo()
			expectText(t, tab.answer(), "OrderFlow.kt:120")
		})
	}
}

func TestTheNamesPairTwoVersionsThatHaveTheSameDescription(t *testing.T) {
	old, oldSources := captured(t, "old/shop", shiftsNew, "shop", 500)
	updated, sources := captured(t, "new/shop", shiftsNew, "shop", 100)
	rapid.Check(t, func(t *rapid.T) {
		tab := newTab(t, session.Compare)
		drop := tab.dropOf(rapid.Permutation([]file{old, oldSources, updated, sources}).Draw(t, "order")...)
		send(tab, (*session.Session).Add, drop)
		if len(tab.last.Versions) != 2 {
			t.Fatalf("%+v", tab.last)
		}
		drop.Old = drop.Files[slices.IndexFunc(drop.Files, func(f *session.File) bool { return f.Name == old.name })].Key
		send(tab, (*session.Session).Add, drop)
		part := session.Place{Key: "node:KSTREAM-AGGREGATE-0000000005"}
		line := ask(tab, (*session.Session).ComparePart, part).Details.Source.Line
		send(tab, (*session.Session).Swap, struct{}{})
		if oldLine := ask(tab, (*session.Session).ComparePart, part).Details.Source.Line; line != 120 || oldLine != 520 {
			t.Fatalf("line %d, and %d in the old version", line, oldLine)
		}
	})
}

func TestALinkKeepsTheFactsAndTheLines(t *testing.T) {
	old, _ := captured(t, "old", shiftsOld, "test-1", 500)
	snapshot, sources := captured(t, "shop", shiftsNew, "test-2", 100)
	tab := newTab(t, session.Analyze)
	tab.paste(snapshot.text)
	tab.drop(sources)
	tab.set("app-id", "shop")
	for _, mode := range []session.Mode{session.Analyze, session.Compare} {
		tab.open(mode)
		if mode == session.Compare {
			tab.drop(old)
		}
		opened := newTab(t, session.Analyze)
		opened.follow(tab.link())
		expectText(t, opened.answer(), "aggregate at OrderFlow.kt:120")
		expectText(t, opened.box(), "kafka.version = 4.1.0")
		if strings.Contains(opened.answer(), "test-2-") || opened.id() != "shop" {
			t.Errorf("%s: the made-up id is used", mode)
		}
	}
}

func TestTheMapKeepsTheFactsAndTheLinesInAnyOrder(t *testing.T) {
	snapshot, sources := captured(t, "shop", shiftsNew, "shop", 100)
	log := file{"pod.log", describe.PrintStated("shop", "") + fixture.Text(t, shiftsNew)}
	rapid.Check(t, func(t *rapid.T) {
		tab := newTab(t, session.Map)
		dropInAnyOrder(t, tab, []file{snapshot, sources, log}, func(dropped []file) {
			if edited := tab.addToMap(dropped...); len(edited.Versions)+len(edited.Questions) > 0 {
				t.Fatalf("%+v", edited)
			}
		})
		saved, err := workspace.Parse(tab.core.Text("saved"))
		if err != nil || len(saved.Applications) != 1 {
			t.Fatalf("%v: %s", err, tab.core.Text("saved"))
		}
		expectText(t, saved.Applications[0].Text(), "kafka.version = 4.1.0")
		expectText(t, saved.Applications[0].Text(), "OrderFlow.kt:120")
	})
}

func TestOtherFactsAreANewVersionOnTheMap(t *testing.T) {
	snapshot, sources := captured(t, "shop", shiftsNew, "shop", 100)
	_, moved := captured(t, "shop", shiftsNew, "shop", 200)
	tab := newTab(t, session.Map)
	tab.addToMap(snapshot, sources)
	if edited := tab.addToMap(snapshot, moved); len(edited.Versions) != 0 {
		t.Errorf("moved lines: %+v", edited.Versions)
	}
	expectText(t, tab.core.Text("saved"), "OrderFlow.kt:220")
	snapshot.text = strings.Replace(snapshot.text, "4.1.0", "4.2.0", 1)
	if edited := tab.addToMap(snapshot); len(edited.Versions) != 1 {
		t.Errorf("another fact: %+v", edited)
	}
}

func TestSavingAddsTheLinesToAnApplicationOfTheMap(t *testing.T) {
	snapshot, sources := captured(t, "shop", shiftsNew, "shop", 100)
	tab := openFromMap(t, &workspace.Application{ID: "shop", UID: "u", Topologies: []workspace.Topology{{Text: snapshot.text}}})
	tab.drop(sources)
	tab.saveToMap()
	expectText(t, tab.core.Text("saved"), "OrderFlow.kt:120")
}

func TestPastedSourcesBelongToTheirBoxAndLeaveItAlone(t *testing.T) {
	old, oldSources := captured(t, "old", shiftsNew, "shop", 500)
	updated, sources := captured(t, "new", shiftsNew, "shop", 100)
	tab := newTab(t, session.Compare)
	send(tab, (*session.Session).Edit, session.Edit{Key: tab.put(old.text), IsOld: true, IsWhole: true})
	tab.paste(updated.text)
	tab.paste(sources.text)
	atCaret := session.Edit{Key: tab.put(oldSources.text + old.text), Pasted: tab.put(oldSources.text), IsOld: true}
	send(tab, (*session.Session).Edit, atCaret)
	for _, want := range []int{120, 520} {
		line := ask(tab, (*session.Session).ComparePart, session.Place{Key: "node:KSTREAM-AGGREGATE-0000000005"}).Details.Source.Line
		if line != want || tab.box() != updated.text {
			t.Errorf("line %d, want %d, in %s", line, want, tab.box())
		}
		expectText(t, tab.last.Inputs.Old.Snapshot, "with the lines of your code")
		send(tab, (*session.Session).Swap, struct{}{})
	}
}

func TestTheListNamesASourcesFileOfALaterVersion(t *testing.T) {
	snapshot, sources := captured(t, "shop", shiftsNew, "shop", 100)
	sources.text = strings.Replace(sources.text, "version 1", "version 2", 1)
	tab := newTab(t, session.Analyze)
	tab.drop(snapshot, sources)
	expectText(t, tab.file(sources.name).Note, "reads only version 1; upgrade Topolens")
}
