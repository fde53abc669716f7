package session

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"topolens/analyzer"
	"topolens/internal/analysis/provision"
	"topolens/internal/identity"
	"topolens/workspace"
)

// Settings are what the user has entered for one application.
// They apply whenever the shown description matches that application, so they never have to be moved, removed or restored.
type Settings struct {
	// For identifies the application. It is empty if the user typed the settings before adding a description.
	For  identity.Subject `json:"for"`
	Form Form             `json:"form,omitempty"`
	// Opened has the settings from a link or from the map that have no field in the form.
	Opened workspace.Draft `json:"opened,omitzero"`
	// Entry is the application of topolens.yaml that the user picked. It is blank for "None of them", and nil until the user answers.
	Entry *string `json:"entry,omitempty"`
}

// settingsFrom splits a draft into the fields of the form and the rest.
func settingsFrom(draft workspace.Draft) Settings {
	all := draft.Settings
	return Settings{
		Form: formOf(analyzer.Options{ApplicationID: draft.ApplicationID, Settings: draft.Settings}, draft.Provision),
		Opened: workspace.Draft{
			Settings:  analyzer.Settings{Cluster: all.Cluster, Changelogs: all.Changelogs, Ignored: all.Ignored},
			Provision: provision.Options{TopicsOf: draft.Provision.TopicsOf},
			Record:    draft.Record,
			Former:    draft.Former,
			Readers:   draft.Readers,
		},
	}
}

func (s *Settings) hasFigures() bool {
	for field, text := range s.Form {
		if strings.HasPrefix(field, figureField+":") && text != "" {
			return true
		}
	}
	return false
}

func (s *Settings) isBlank() bool {
	for _, text := range s.Form {
		if text != "" {
			return false
		}
	}
	return s.Opened.Record == nil
}

// transferable returns the settings without anything that identifies the application.
func (s *Settings) transferable() *Settings {
	form := maps.Clone(s.Form)
	delete(form, idField)
	return &Settings{Form: form}
}

func (s *Settings) isWaiting() bool { return s.For.ID == "" && !s.For.HasTopology() }

// match also uses the id that the user has typed, so that a log with a different id counts as another application.
func (s *Settings) match(subject identity.Subject) identity.Answer {
	if s.isWaiting() {
		return identity.Answer{Verdict: identity.Different}
	}
	own := s.For
	if own.ID == "" {
		own.ID = s.Form.id()
	}
	return identity.Match(own, subject)
}

func isSameSubject(a, b identity.Subject) bool { return reflect.DeepEqual(a, b) }

// settingsOf returns the settings that were typed for exactly this description, or else the latest of the best matches, or nil.
func (s *Session) settingsOf(subject identity.Subject) (best *Settings) {
	var strongest identity.Answer
	for _, settings := range slices.Backward(s.Settings) {
		if isSameSubject(settings.For, subject) {
			return settings
		}
		if answer := settings.match(subject); answer.Verdict == identity.Same && answer.IsStrongerThan(strongest) {
			best = settings
			strongest = answer
		}
	}
	return best
}

// subjects identify the applications whose settings apply: the shown description, or the new and then the old version.
func (s *Session) subjects() []identity.Subject {
	subjects, _ := s.known.subjects.get(func() (subjects []identity.Subject, _ error) {
		if d := s.opening(); d != nil && (!d.isGuess || s.Main != "" || s.mode != Running) {
			subjects = append(subjects, d.subject())
		}
		for _, key := range []string{s.Main, s.Old} {
			f := s.file(key)
			if f == nil || s.mode != Compare || key == s.Main && subjects != nil {
				continue
			}
			if apps, _ := s.content(f).applications(); len(apps) > 0 {
				subjects = append(subjects, subjectOf(apps[0], f))
			}
		}
		if subjects == nil {
			subjects = []identity.Subject{{}}
		}
		return subjects, nil
	})
	return subjects
}

// settings returns the settings that apply, which are blank if the user has entered none. The caller must not change them.
func (s *Session) settings() *Settings {
	if found := s.ownSettings(); found != nil {
		return found
	}
	if waiting := s.settingsOf(identity.Subject{}); waiting != nil {
		return waiting
	}
	return &Settings{}
}

func (s *Session) ownSettings() *Settings {
	for _, subject := range s.subjects() {
		if found := s.settingsOf(subject); found != nil {
			return found
		}
	}
	return nil
}

// with returns a copy of the session that has these settings for the subject. The settings of similar subjects do not change.
func (s *Session) with(subject identity.Subject, settings Settings) *Session {
	next := s.copy()
	next.Settings = slices.DeleteFunc(next.Settings, func(other *Settings) bool { return isSameSubject(other.For, subject) })
	settings.For = subject
	next.Settings = append(next.Settings, &settings)
	return next
}

// withWaitingSettings assigns settings that were typed before there was a description to the first description that is added.
func (s *Session) withWaitingSettings() *Session {
	waiting := s.settingsOf(identity.Subject{})
	subject := s.subjects()[0]
	if waiting == nil || !subject.HasTopology() {
		return s
	}
	next := s.copy()
	if id := waiting.Form.id(); s.ownSettings() == nil && (id == "" || subject.ID == "" || id == subject.ID) {
		next = s.with(subject, *waiting)
	}
	next.Settings = slices.DeleteFunc(next.Settings, (*Settings).isWaiting)
	return next.stillShowing(s.shown())
}

func (s *Session) stated() (Stated, error) {
	return s.known.stated.get(func() (Stated, error) {
		settings := s.settings()
		stated, err := settings.Form.stated()
		stated.Settings = stated.Settings.Over(settings.Opened.Settings)
		stated.Provision = stated.Provision.Over(settings.Opened.Provision)
		stated.Readers = settings.Opened.Readers
		if settings.Entry != nil {
			stated.Entry = *settings.Entry
		}
		return stated, err
	})
}
