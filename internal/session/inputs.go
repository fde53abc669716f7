package session

import (
	"topolens/describe"
	"topolens/internal/input"
	"topolens/topology"
	"topolens/workspace"
)

// Inputs is all that the page shows of the session itself: its boxes, its list of files, and its form.
type Inputs struct {
	// Keys are the keys of the texts that the session needs.
	Keys []string `json:"keys"`
	// Stored has, by key, what the page stores for a reload instead of the full text.
	Stored map[string]string `json:"stored"`

	Main Box `json:"main"`
	Old  Box `json:"old"`
	// Files is empty if the text boxes already show every file.
	Files    []ListedFile      `json:"files"`
	Fields   map[string]Field  `json:"fields"`
	Question *SettingsQuestion `json:"question,omitempty"`

	// HasAnswer is true if there is enough input for an answer in this mode.
	HasAnswer bool `json:"hasAnswer"`
	// RunningFiles counts the runtime files of the shown application.
	RunningFiles int `json:"runningFiles"`
	// NeedsWholeCore is true if the first core cannot handle the session.
	NeedsWholeCore bool `json:"needsWholeCore"`
}

// Box is the content of a text box.
type Box struct {
	Key string `json:"key"`
	// Printed is the description, shown instead of a log whose full text is no longer kept.
	Printed string `json:"printed,omitempty"`
	Note    string `json:"note,omitempty"`
	// Snapshot says that the text is a snapshot, and whether it has lines of code. It is blank for a plain description.
	Snapshot string `json:"snapshot,omitempty"`
}

// ListedFile is a row of the list of files.
type ListedFile struct {
	Key  string `json:"key"`
	Name string `json:"name"`
	// Note says what the file contains, or why the file is not used.
	Note      string `json:"note"`
	IsLeftOut bool   `json:"isLeftOut"`
	// CanShow is true if the file has a description, and is not in a text box.
	CanShow bool `json:"canShow"`
}

// Field is one field of the form.
type Field struct {
	Text string `json:"text"`
	// InForce is the value in use. If the field is blank, the value may come from a file.
	InForce Setting `json:"inForce"`
	IsWrong bool    `json:"isWrong,omitempty"`
}

// A text longer than this is too large for a text box, and a reload keeps only its description.
const longestKept = 1_000_000

func (s *Session) inputs() Inputs {
	in := Inputs{Keys: []string{}, Stored: map[string]string{}, Files: []ListedFile{}, Fields: s.fields(), Question: s.question()}
	main := s.mainFile()
	old := s.file(s.Old)
	in.Main = s.box(main, &in)
	in.Old = s.box(old, &in)
	isListed := s.mode == Running || len(s.Sources) > 0
	for _, f := range s.Files {
		in.Keys = append(in.Keys, f.Key)
		in.NeedsWholeCore = in.NeedsWholeCore || s.content(f).isReduced()
		if f.Key != in.Main.Key && (f.Key != s.Old || s.mode != Compare) {
			isListed = true
		}
	}
	in.NeedsWholeCore = in.NeedsWholeCore || !s.isPlain()
	files := s.byLabel()
	for i := 0; isListed && i < len(files); i++ {
		in.Files = append(in.Files, s.listed(files[i], &in))
	}
	s.noteUses(&in)
	s.listSources(&in)

	holdsText := func(f *File) bool { return f != nil && !s.content(f).isBlank() }
	in.HasAnswer = map[Mode]bool{Analyze: holdsText(main), Compare: holdsText(main) && holdsText(old), Running: len(files) > 0}[s.mode]
	return in
}

func (s *Session) listed(f *File, in *Inputs) ListedFile {
	c := s.content(f)
	row := ListedFile{Key: f.Key, Name: f.label(), Note: "description"}
	if c.kind() == input.Config {
		row.Note = "settings"
		return row
	}
	if c.mayDescribe() {
		d, _ := s.pick(f, nil)
		if d != nil && c.isSnapshot() {
			row.Note = "snapshot"
		}
		row.CanShow = d != nil && f.Key != in.Main.Key && (f.Key != s.Old || s.mode != Compare)
	} else if c.kind() == input.Descriptions {
		row.Note = "no description"
		if !c.isOfRunning() {
			in.Stored[f.Key] = ""
		}
	}
	return row
}

func (s *Session) box(f *File, in *Inputs) Box {
	if f == nil {
		return Box{}
	}
	box := Box{Key: f.Key}
	c := s.content(f)
	d, _ := s.pick(f, nil)
	if shown := s.shown(); shown != nil && shown.file.Key == f.Key {
		d = shown
	}
	apps, _ := c.applications()
	switch {
	case c.isReduced() && d != nil:
		box.Printed = aligned(d.app.Text(), d.app)
	case c.isReduced():
		return Box{}
	case len(c.text) > longestKept && d != nil:
		in.Stored[f.Key] = d.app.Alone()
		box.Note = "This text is large. If you reload the page, only the description and its settings are kept."
	case !hasTopology(apps) && len(c.recorded()) == 0:
		in.Stored[f.Key] = "" // do not store unknown text, which may contain passwords
	}
	if d != nil {
		box.Snapshot = noteOfSnapshot(d, f.Key == s.Old)
	}
	return box
}

func hasTopology(apps []*workspace.Application) bool {
	for _, app := range apps {
		if len(app.Topologies) > 0 {
			return true
		}
	}
	return false
}

// aligned keeps the line numbers of the original text, so that "line 212" still means the same.
func aligned(printed string, app *workspace.Application) string {
	if !app.Origin.IsText {
		return printed
	}
	var originals []*topology.Topology
	for i := range app.Topologies {
		if read, err := app.Topologies[i].Description(); err == nil {
			originals = append(originals, read.Topology)
		}
	}
	return describe.Align(printed, originals)
}

// fields returns the fields of the form. A value from topolens.yaml appears as typed text, because the user wrote that file too.
func (s *Session) fields() map[string]Field {
	resolved, err := s.resolved()
	if err != nil {
		resolved = s.resolver().Resolve(&workspace.Application{IDIsLabel: true})
	}
	fields := map[string]Field{}
	for name, setting := range resolved.Settings() {
		field := Field{InForce: setting}
		if setting.From == FromProject || setting.Value == "true" {
			field.Text = setting.Value
		}
		fields[name] = field
	}
	for name, text := range s.settings().Form {
		fields[name] = Field{text, fields[name].InForce, isWrongCount(name, text)}
	}
	return fields
}
