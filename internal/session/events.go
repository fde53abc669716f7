package session

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"topolens/internal/identity"
	"topolens/internal/input/link"
)

// Outcome is the result of an event.
type Outcome struct {
	Session *Session `json:"-"`
	Inputs  Inputs   `json:"inputs"`
	// Texts are new texts, or replace the texts with the same keys.
	Texts map[string]string `json:"texts,omitempty"`
	// Mode is set if the event opens another mode.
	Mode Mode `json:"mode,omitempty"`
	// IsNewPicture is true if the view, the folds and the selection no longer apply. Sight replaces them.
	IsNewPicture bool       `json:"isNewPicture"`
	Sight        link.Sight `json:"sight"`

	// Message says what happened. If the session has changed, the event becomes a step of Undo. Offer is shown with the message.
	Message string  `json:"message"`
	Offer   *Option `json:"offer,omitempty"`

	// ForMap is true if the added files belong on the map. Of those files, the session has kept only topolens.yaml.
	ForMap bool `json:"forMap,omitempty"`
	// Versions has the keys of two files if the user must say which file is the old version. Nothing has been added yet.
	Versions []string `json:"versions,omitempty"`
	// SetAside is true if Undo has also discarded later changes.
	SetAside bool `json:"setAside,omitempty"`
}

// BodyText is the encoded session.
func (o Outcome) BodyText() string { return o.Session.Encode() }

// finish does the work that ends every event. next is the session after the event.
func (s *Session) finish(next *Session, outcome Outcome) (Outcome, error) {
	next = next.copy()
	next.Files = slices.DeleteFunc(next.Files, func(f *File) bool { return !next.isInBox(f) && next.content(f).isBlank() })
	if err := next.checkCore(); err != nil {
		return Outcome{}, err
	}
	if reduced := next.reduce(); outcome.Texts == nil {
		outcome.Texts = reduced
	} else {
		maps.Copy(outcome.Texts, reduced)
	}
	next = next.withWaitingSettings()
	if next.mode != s.mode {
		outcome.Mode = next.mode
	}
	outcome.Session = next
	outcome.Inputs = next.inputs()
	return outcome, nil
}

// Refresh changes nothing. It returns what the page shows of the session, for example after a reload or a change of mode.
func (s *Session) Refresh(struct{}) (Outcome, error) { return s.finish(s, Outcome{}) }

// Edit is a new text in one of the boxes.
type Edit struct {
	Key   string `json:"key"`
	IsOld bool   `json:"isOld"`
	// IsWhole is true if the user replaced all of the text at once.
	IsWhole bool `json:"isWhole"`
	// Pasted is the key of the text that was pasted, if that is only a part of the new text.
	Pasted string `json:"pasted,omitempty"`
}

// Edit changes the file in the box. If the new text replaces a dropped file instead of editing it, the dropped file stays in the session.
func (s *Session) Edit(edit Edit) (Outcome, error) {
	former := s.mainFile()
	if edit.IsOld {
		former = s.file(s.Old)
	}
	if key := cmp.Or(edit.Pasted, edit.Key); (edit.IsWhole || edit.Pasted != "") && s.plainContent(&File{Key: key}).isSources() {
		return s.pasteSources(key, former)
	}
	next := s.copy()
	edited := &File{Key: edit.Key}
	var before, after *description
	if former != nil {
		before, _ = s.pick(former, s.Description)
		edited.Name = former.Name
		edited.Number = former.Number
		edited.Source = former.Source
	}
	if s.content(edited).mayDescribe() || len(s.Files) < 2 {
		after, _ = s.pick(edited, s.Description)
	}
	isAnother := before != nil && after != nil && identity.Match(before.subject(), after.subject()).Verdict == identity.Different
	isReplaced := edit.IsWhole || isAnother || s.content(edited).isBlank()
	staysBeside := former != nil && (isReplaced && former.Name != "" || s.content(former).isReduced())

	outcome := Outcome{IsNewPicture: isReplaced || former == nil || differMuchInSize(s.content(former), s.content(edited))}
	if former != nil && !staysBeside {
		next.Files = slices.DeleteFunc(next.Files, func(f *File) bool { return f.Key == former.Key })
	}
	if unnamed := next.numbered(File{Key: edit.Key}); (former == nil || staysBeside || isReplaced) && *unnamed != *edited {
		s.texts.reread(edit.Key)
		edited = unnamed
	}
	next.Files = append(next.Files, edited)
	if former != nil && isReplaced && !s.content(former).isBlank() {
		outcome.Message = "The text was replaced."
	}
	switch {
	case edit.IsOld:
		next = next.withOld(edit.Key, s.mainFile())
	case former != nil && former.Key == s.Old:
		next.Main = edit.Key
		next.Old = ""
	default:
		next.Main = edit.Key
	}
	if isReplaced && !edit.IsOld {
		next.Description = nil
	}
	if !isReplaced && before != nil && after != nil {
		after.file = edited
		next = next.withSettingsCarried(before.subject(), after.subject())
	}
	if s.shown() == nil {
		next = next.withOnlyEntry()
	}
	outcome.Offer = s.offerToKeepSettings(next)
	return s.finish(next, outcome)
}

// differMuchInSize is true if the texts differ so much in size that they should not open in the same view.
func differMuchInSize(a, b *content) bool {
	return 2*max(len(a.text), len(b.text)) > 3*min(len(a.text), len(b.text))
}

// withOld puts a file in the old version's box, and leaves the other box as it is.
func (s *Session) withOld(key string, main *File) *Session {
	next := s.copy()
	next.Old = key
	if found := next.copy().mainFile(); main != nil && main.Key != key && (found == nil || found.Key != main.Key) {
		next.Main = main.Key
	}
	if next.Main == key {
		next.Main = ""
		next.Description = nil
	}
	return next
}

// withSettingsCarried moves the settings to the edited description. An edit implies that both texts are the same application.
func (s *Session) withSettingsCarried(before, after identity.Subject) *Session {
	settings := s.settingsOf(before)
	if settings == nil || isSameSubject(before, after) {
		return s
	}
	next := s.with(after, *settings)
	if after.IsIncomplete && !before.IsIncomplete {
		return next // keep the old settings too: a half-typed text cannot identify the application
	}
	next.Settings = slices.DeleteFunc(next.Settings, func(other *Settings) bool { return isSameSubject(other.For, before) })
	return next
}

// Pick names a file, and one of its descriptions.
type Pick struct {
	// Key is blank for the file in the main box.
	Key         string `json:"key"`
	Description *int   `json:"description,omitempty"`
}

// Show puts a file in the main box.
func (s *Session) Show(pick Pick) (Outcome, error) {
	next := s.copy()
	next.Main = pick.Key
	next.Description = pick.Description
	if f := s.mainFile(); pick.Key == "" && f != nil {
		next.Main = f.Key
	}
	if next.Old == next.Main {
		next.Old = ""
	}
	return s.finish(next, Outcome{IsNewPicture: true})
}

// Remove removes a file, and everything that came from the file.
func (s *Session) Remove(pick Pick) (Outcome, error) {
	f := cmp.Or(s.file(pick.Key), s.sourcesFile(pick.Key))
	if f == nil {
		return s.finish(s, Outcome{})
	}
	next := s.copy()
	_, next.Sources = split(s.Sources, func(other *File) bool { return other.Key == f.Key })
	next.Files = slices.DeleteFunc(next.Files, func(other *File) bool { return other.Key == f.Key })
	if next.Main == f.Key {
		next.Main = ""
		next.Description = nil
	}
	if next.Old == f.Key {
		next.Old = ""
	}
	before := s.shown()
	next = next.stillShowing(before)
	return s.finish(next, Outcome{Message: "Removed " + f.label() + ".", IsNewPicture: !before.is(next.shown())})
}

// Swap exchanges the two versions.
func (s *Session) Swap(struct{}) (Outcome, error) {
	next := s.copy()
	next.Main = s.Old
	next.Old = ""
	next.Description = nil
	if f := s.mainFile(); f != nil {
		next.Old = f.Key
	}
	return s.finish(next, Outcome{IsNewPicture: true})
}

// Typed is the new content of one field of the form.
type Typed struct {
	Field string `json:"field"`
	Text  string `json:"text"`
}

// Set changes a setting of the shown application.
func (s *Session) Set(typed Typed) (Outcome, error) {
	settings := *s.settings()
	settings.Form = maps.Clone(settings.Form)
	if settings.Form == nil {
		settings.Form = Form{}
	}
	settings.Form[typed.Field] = typed.Text
	return s.finish(s.with(s.subjects()[0], settings), Outcome{})
}

// UndoStep is one step of Undo: the encoded sessions before and after an event.
type UndoStep struct {
	Before string `json:"before"`
	After  string `json:"after"`
	Mode   Mode   `json:"mode"`
}

// Undo goes back to the session before a step. Settings that were typed since then stay, unless the step itself changed the settings.
func (s *Session) Undo(step UndoStep) (Outcome, error) {
	var before, after value
	_ = json.Unmarshal([]byte(step.Before), &before) // a blank text is the empty session
	_ = json.Unmarshal([]byte(step.After), &after)
	if reflect.DeepEqual(before.Settings, after.Settings) {
		before.Settings = s.Settings
		after.Settings = s.Settings
	}
	present, _ := json.Marshal(s.value) // plain data always encodes
	expected, _ := json.Marshal(after)
	outcome := Outcome{IsNewPicture: true, SetAside: len(s.Files) > 0 && string(present) != string(expected)}
	return s.finish(&Session{value: before, mode: step.Mode, texts: s.texts}, outcome)
}
