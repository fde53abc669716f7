package session_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"topolens/internal/session"
	"topolens/internal/testkit/fixture"
)

// pastedName is how the page lists a text that came from no file.
const pastedName = "pasted text"

// user makes random actions in a tab, and separately tracks which files the session must still have.
type user struct {
	*tab
	// given has the texts by their names. earlier has a copy of it for each step of Undo.
	given   map[string]string
	earlier []map[string]string

	files  []file
	pastes []string
}

func (u *user) do(event func() (isProcessor bool), change func()) {
	before := maps.Clone(u.given)
	if event() {
		u.earlier = append(u.earlier, before)
	}
	change()
}

func (u *user) dropSome(t *rapid.T) {
	// A file that the user has edited would come back under a second name.
	isUnedited := func(f file) bool { return u.given[f.name] == "" || u.given[f.name] == f.text }
	files := rapid.SliceOfNDistinct(rapid.SampledFrom(u.files).Filter(isUnedited), 1, 4, file.GoString).Draw(t, "drop")
	u.do(func() bool { return u.drop(files...) }, func() {
		for _, f := range files {
			u.given[f.name] = f.text
		}
	})
	if u.mode == session.Map {
		u.mode = session.Running
		u.do(func() bool { return u.drop(files...) }, func() {})
	}
}

// inBox returns the name of the file in the main box, or "" if there is none.
func (u *user) inBox() string {
	for _, f := range u.tab.files() {
		if f.Key == u.last.Inputs.Main.Key {
			return f.Name
		}
	}
	return ""
}

func (u *user) pasteOver(t *rapid.T) {
	if _, hasPasted := u.given[pastedName]; hasPasted && u.inBox() != pastedName {
		t.Skip("it would get a second name")
	}
	text := u.pastes[rapid.IntRange(0, len(u.pastes)-1).Draw(t, "paste")]
	u.do(func() bool { return u.paste(text) }, func() { u.given[pastedName] = text })
}

func (u *user) editBox(t *rapid.T) {
	name := u.inBox()
	if name == "" || strings.HasSuffix(name, ".log") {
		t.Skip("a log is not edited")
	}
	text := u.box() + "\n"
	if rapid.Bool().Draw(t, "renames a store") {
		text = strings.ReplaceAll(text, "[owners]", "[drivers]")
	}
	u.do(func() bool { return u.edit(text) }, func() { u.given[name] = text })
}

func (u *user) removeOne(t *rapid.T) {
	if len(u.given) == 0 {
		t.Skip("there is no file")
	}
	name := rapid.SampledFrom(slices.Sorted(maps.Keys(u.given))).Draw(t, "remove")
	u.do(func() bool { return u.remove(name) }, func() { delete(u.given, name) })
}

func (u *user) undoLast(t *rapid.T) {
	if len(u.steps) == 0 {
		t.Skip("there is no step")
	}
	u.undo()
	u.given = u.earlier[len(u.earlier)-1]
	u.earlier = u.earlier[:len(u.earlier)-1]
}

func (u *user) reloadTab(*rapid.T) {
	u.reload()
	u.earlier = nil
}

func (u *user) openMode(t *rapid.T) {
	u.open(rapid.SampledFrom([]session.Mode{session.Analyze, session.Running}).Draw(t, "mode"))
}

// fresh returns a new tab that gets the remaining files at once, in a random order, and then the user's choice of description.
// If all files belong to one version of one application, there is nothing to choose.
func (u *user) fresh(t *rapid.T, choosesDescription bool) *tab {
	var files []file
	for _, name := range rapid.Permutation(slices.Sorted(maps.Keys(u.given))).Draw(t, "order") {
		files = append(files, file{strings.TrimPrefix(name, pastedName), u.given[name]})
	}
	fresh := newTab(t, session.Running)
	if len(files) > 0 {
		fresh.drop(files...)
	}
	fresh.open(u.mode)
	if name := u.inBox(); name != "" && choosesDescription {
		send(fresh, (*session.Session).Show, session.Pick{Key: fresh.file(name).Key})
	}
	return fresh
}

func (u *user) check(t *rapid.T, choosesDescription bool) {
	var names []string
	for _, f := range u.tab.files() {
		names = append(names, f.Name)
	}
	if want := slices.Sorted(maps.Keys(u.given)); !slices.Equal(names, want) {
		t.Fatalf("the session has %q, want %q", names, want)
	}
	expectSame(t, u.answer(), u.fresh(t, choosesDescription).answer())
}

func (f file) GoString() string { return f.name }

func newUser(t *rapid.T, files []file, pastes ...string) *user {
	return &user{tab: newTab(t, session.Analyze), given: map[string]string{}, files: files, pastes: pastes}
}

func TestTheOrderOfOneApplicationsFilesDoesNotMatter(t *testing.T) {
	files := filesAt(t, "internal/session/example/*", fares+"topology.txt", fares+"pod-b.log")
	rapid.Check(t, func(t *rapid.T) {
		u := newUser(t, files)
		t.Repeat(map[string]func(*rapid.T){
			"drop":   u.dropSome,
			"remove": u.removeOne,
			"undo":   u.undoLast,
			"reload": u.reloadTab,
			"mode":   u.openMode,
			"":       func(t *rapid.T) { u.check(t, false) },
		})
	})
}

func TestTheAnswerIsThatOfAFreshSessionWithTheRemainingFiles(t *testing.T) {
	files := filesAt(t, "internal/session/example/*", fares+"topology.txt", fares+"pod-b.log")
	for _, f := range filesAt(t, eos+"topology.txt", eos+"lag.txt", eos+"pod-b.log", eos+"topics.txt") {
		files = append(files, file{"ledger-" + f.name, f.text})
	}
	files = append(files, file{"topolens.yaml", project})
	pastes := []string{
		fixture.Text(t, fares+"topology.txt"),
		fixture.Text(t, "testdata/forms/clean.txt"),
		fixture.Text(t, "testdata/bad/cut-off.txt"),
	}
	rapid.Check(t, func(t *rapid.T) {
		u := newUser(t, files, pastes...)
		t.Repeat(map[string]func(*rapid.T){
			"drop":   u.dropSome,
			"paste":  u.pasteOver,
			"edit":   u.editBox,
			"remove": u.removeOne,
			"undo":   u.undoLast,
			"reload": u.reloadTab,
			"mode":   u.openMode,
			"":       func(t *rapid.T) { u.check(t, true) },
		})
	})
}

const project = `version: 1
applications:
  - id: fares
    descriptions: topology.txt
    partitions: {fares.events: 12}
  - id: ledger
    descriptions: ledger-topology.txt
`
