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

// Settings are what the user has said about one application. They are in force whenever the matcher takes the description on
// show for that application, so they never have to be moved, dropped or brought back.
type Settings struct {
	// For is empty if they were typed before there was a description.
	For  identity.Subject `json:"for"`
	Form Form             `json:"form,omitempty"`
	// Opened has what came with a link or from the map, and has no field in the form.
	Opened workspace.Draft `json:"opened,omitzero"`
	// Entry is the application of topolens.yaml that the user has picked. It is blank for none of them, and nil until asked.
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

// transferable leaves out all that says which application it is.
func (s *Settings) transferable() *Settings {
	form := maps.Clone(s.Form)
	delete(form, idField)
	return &Settings{Form: form}
}

func (s *Settings) isWaiting() bool { return s.For.ID == "" && !s.For.HasTopology() }

// match counts an id that the user has typed, so that a log which states another one is another application.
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

// settingsOf prefers those that were typed for just this description, and then the latest of the best matches. It may be nil.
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

// subjects are what the settings in force are about: the description on show, or the new and then the old version.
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

// settings are those in force, and must not be changed. They are blank if the user has said nothing about this application.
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

// with is a copy that has the settings for the subject. Those of a look-alike stay as they were.
func (s *Session) with(subject identity.Subject, settings Settings) *Session {
	next := s.copy()
	next.Settings = slices.DeleteFunc(next.Settings, func(other *Settings) bool { return isSameSubject(other.For, subject) })
	settings.For = subject
	next.Settings = append(next.Settings, &settings)
	return next
}

// withWaitingSettings gives those that were typed before there was a description to the first one that comes.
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
