package session_test

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"topolens/internal/session"
	"topolens/internal/testkit/fixture"
)

func TestMain(m *testing.M) { fixture.RunSeededSequences(m) }

// failer is a test, or one run of a property test.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// tab does what the page's store does: it keeps the encoded session and the texts, and sends events.
type tab struct {
	failer
	store
	core  *session.Texts
	last  session.Outcome
	steps []step
	keys  int
}

type store struct {
	mode    session.Mode
	encoded string
	texts   map[string]string
}

type step struct {
	before store
	after  string
}

type file struct{ name, text string }

func newTab(t failer, mode session.Mode) *tab {
	return &tab{failer: t, store: store{mode: mode, texts: map[string]string{}}, core: session.NewTexts()}
}

// The folders of three running applications.
const (
	fares = "testdata/running/fares/"
	eos   = "testdata/running/eos/"
	large = "testdata/running/large/"
)

// filesAt gives each file only its name, because a browser may not give the path.
func filesAt(tb testing.TB, patterns ...string) (files []file) {
	for _, pattern := range patterns {
		for _, name := range fixture.Glob(tb, pattern) {
			if slices.Contains([]string{".txt", ".log", ".prom"}, path.Ext(name)) {
				files = append(files, file{path.Base(name), fixture.Text(tb, name)})
			}
		}
	}
	return files
}

func (t *tab) session() *session.Session {
	t.Helper()
	s, err := t.core.Session(t.encoded, t.mode)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return s
}

// ask sends a request, which reaches the core as JSON.
func ask[Request, Answer any](t *tab, op func(*session.Session, Request) (Answer, error), request Request) Answer {
	t.Helper()
	var received Request
	encoded, _ := json.Marshal(request)
	if err := json.Unmarshal(encoded, &received); err != nil {
		t.Fatalf("%v", err)
	}
	answer, err := op(t.session(), received)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return answer
}

// send applies an event, and reports whether it has become a step of Undo.
func send[Request any](t *tab, event func(*session.Session, Request) (session.Outcome, error), request Request) bool {
	t.Helper()
	before := t.store
	t.last = ask(t, event, request)
	t.encoded = t.last.BodyText()
	if t.last.Mode != "" {
		t.mode = t.last.Mode
	}
	t.texts = map[string]string{}
	for _, key := range t.last.Inputs.Keys {
		t.texts[key] = t.core.Text(key)
	}
	isProcessor := t.last.Message != "" && t.encoded != before.encoded
	if isProcessor {
		t.steps = append(t.steps, step{before, t.encoded})
	}
	return isProcessor
}

func (t *tab) put(text string) (key string) {
	t.keys++
	key = "key " + strconv.Itoa(t.keys)
	t.core.Put(key, text)
	return key
}

func (t *tab) dropOf(files ...file) (drop session.Drop) {
	for _, f := range files {
		drop.Files = append(drop.Files, &session.File{Key: t.put(f.text), Name: f.name})
	}
	return drop
}

func (t *tab) drop(files ...file) bool {
	t.Helper()
	return send(t, (*session.Session).Add, t.dropOf(files...))
}

// paste replaces the whole text of the main box.
func (t *tab) paste(text string) bool {
	t.Helper()
	return send(t, (*session.Session).Edit, session.Edit{Key: t.put(text), IsWhole: true})
}

func (t *tab) edit(text string) bool {
	t.Helper()
	return send(t, (*session.Session).Edit, session.Edit{Key: t.put(text)})
}

func (t *tab) set(field, text string) {
	t.Helper()
	send(t, (*session.Session).Set, session.Typed{Field: field, Text: text})
}

func (t *tab) open(mode session.Mode) {
	t.Helper()
	t.mode = mode
	send(t, (*session.Session).Refresh, struct{}{})
}

// files lists all files, including those that the page shows only in a text box.
func (t *tab) files() []session.ListedFile {
	t.Helper()
	asRunning := *t
	asRunning.mode = session.Running
	return ask(&asRunning, (*session.Session).Refresh, struct{}{}).Inputs.Files
}

func (t *tab) file(name string) session.ListedFile {
	t.Helper()
	files := t.files()
	at := slices.IndexFunc(files, func(f session.ListedFile) bool { return f.Name == name })
	if at < 0 {
		t.Fatalf("there is no %s in %+v", name, files)
	}
	return files[at]
}

func (t *tab) remove(name string) bool {
	t.Helper()
	return send(t, (*session.Session).Remove, session.Pick{Key: t.file(name).Key})
}

func (t *tab) undo() {
	t.Helper()
	undone := t.steps[len(t.steps)-1]
	t.steps = t.steps[:len(t.steps)-1]
	for key, text := range undone.before.texts {
		t.core.Put(key, text)
	}
	send(t, (*session.Session).Undo, session.UndoStep{Before: undone.before.encoded, After: undone.after, Mode: undone.before.mode})
}

// reload starts a new core, which has only what the browser has kept.
func (t *tab) reload() {
	t.Helper()
	kept := maps.Clone(t.texts)
	maps.Copy(kept, t.last.Inputs.Stored)
	t.core = session.NewTexts()
	t.steps = nil
	for key, text := range kept {
		t.core.Put(key, text)
	}
	send(t, (*session.Session).Refresh, struct{}{})
}

// box is what the main text box shows.
func (t *tab) box() string {
	if t.last.Inputs.Main.Printed != "" {
		return t.last.Inputs.Main.Printed
	}
	return t.texts[t.last.Inputs.Main.Key]
}

func (t *tab) id() string { return t.last.Inputs.Fields["app-id"].InForce.Value }

// answer is all that the page would show in its mode: the figures, the findings, the picture and the form, or the error.
func (t *tab) answer() string {
	t.Helper()
	if !t.last.Inputs.HasAnswer {
		return "nothing"
	}
	frame := session.Frame{Width: 1000, Height: 560}
	var answer interface{ BodyText() string }
	var err error
	switch t.mode {
	case session.Running:
		answer, err = t.session().Running(frame)
	case session.Compare:
		answer, err = t.session().Compare(frame)
	default:
		answer, err = t.session().Analyze(frame)
	}
	if err != nil {
		return "error: " + err.Error()
	}
	encoded, _ := json.MarshalIndent([]any{answer, t.last.Inputs.Fields, t.last.Inputs.Question}, "", " ")
	return string(encoded) + "\n" + answer.BodyText()
}

// headline is one of the figures at the top of Running.
func (t *tab) headline(label string) string {
	t.Helper()
	for _, headline := range ask(t, (*session.Session).Running, session.Frame{}).Headlines {
		if strings.HasPrefix(headline.Label, label) {
			return headline.Text
		}
	}
	return ""
}

// expectSame names the first line in which two answers differ.
func expectSame(t failer, got, want string) {
	t.Helper()
	gotLines := strings.Split(got+"\n(end)", "\n")
	wantLines := strings.Split(want+"\n(end)", "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Fatalf("line %d\ngot  %.300s\nwant %.300s", i+1, gotLines[i], wantLines[i])
		}
	}
}
