package session

import (
	"slices"

	"topolens/internal/identity"
	"topolens/internal/input"
	"topolens/workspace"
)

// This file decides which description the page shows.

// description is one of those in a file.
type description struct {
	file          *File
	app           *workspace.Application
	inFile, inApp int
	// isGuess says that neither the user nor the files have picked it among several applications.
	isGuess bool
}

// subject is empty for no description.
func (d *description) subject() identity.Subject {
	if d == nil {
		return identity.Subject{}
	}
	return subjectOf(d.app, d.file)
}

func subjectOf(app *workspace.Application, f *File) identity.Subject {
	subject := identity.Of(app)
	subject.Path = f.Name
	return subject
}

func (d *description) is(other *description) bool {
	return d != nil && other != nil && d.file.Key == other.file.Key && d.inFile == other.inFile
}

func (d *description) isOfSameApplicationAs(other *description) bool {
	return d != nil && other != nil && identity.Match(d.subject(), other.subject()).Verdict == identity.Same
}

func (s *Session) descriptionsIn(f *File) (all []*description, err error) {
	apps, err := s.content(f).applications()
	if err != nil {
		return nil, err
	}
	if len(apps) == 0 || !apps[0].Origin.IsText {
		return nil, input.ErrNoText
	}
	for _, app := range apps {
		for i := range app.Topologies {
			all = append(all, &description{file: f, app: app, inFile: len(all), inApp: i})
		}
	}
	return all, nil
}

// pick takes the description with that index, or else the first whole one.
func (s *Session) pick(f *File, index *int) (*description, error) {
	all, err := s.descriptionsIn(f)
	if err != nil {
		return nil, err
	}
	if index != nil && *index >= 0 && *index < len(all) {
		return all[*index], nil
	}
	isWhole := func(d *description) bool { return !d.app.Topologies[d.inApp].Incomplete }
	d := all[max(0, slices.IndexFunc(all, isWhole))]
	d.isGuess = all[0].app != all[len(all)-1].app
	return d, nil
}

// opening is the description whose settings are in force. It is nil if there is none.
func (s *Session) opening() *description {
	d, _ := s.known.opening.get(func() (*description, error) {
		id := ""
		if waiting := s.settingsOf(identity.Subject{}); waiting != nil {
			id = waiting.Form.id()
		}
		return s.find(id), nil
	})
	return d
}

// shown is the opening description, unless the id in its settings is that of another one.
func (s *Session) shown() *description {
	d, _ := s.known.shown.get(func() (*description, error) {
		if id := s.settings().Form.id(); id != "" {
			return s.find(id), nil
		}
		return s.opening(), nil
	})
	return d
}

// find goes by the user's choice, then by what the files show of the application with that id, and last by their names.
func (s *Session) find(id string) *description {
	if f := s.file(s.Main); f != nil {
		d, _ := s.pick(f, s.Description) // the answer says what is wrong with the text
		if d != nil && !d.isGuess || d == nil && s.mode != Running {
			return d
		}
		if running := s.deployed(id); running != nil && (d == nil || running.file.Key == f.Key) {
			return running
		}
		return d
	}
	if running := s.deployed(id); running != nil {
		return running
	}
	var found *description
	for _, f := range s.byLabel() {
		if f.Key == s.Old || len(s.Files) > 1 && !s.content(f).mayDescribe() {
			continue
		}
		d, _ := s.pick(f, nil)
		switch {
		case found == nil:
			found = d
		case d != nil:
			found.isGuess = true
		}
	}
	return found
}

// mainFile is the one in the main text box, or nil.
func (s *Session) mainFile() *File {
	if f := s.file(s.Main); f != nil {
		return f
	}
	d := s.shown()
	if d == nil || d.isGuess && s.mode == Running || d.file.Key == s.Old && s.mode == Compare {
		return nil
	}
	return d.file
}

// described is the description that Analyze is about, or why there is none.
func (s *Session) described() (*description, error) {
	if d := s.shown(); d != nil {
		return d, nil
	}
	if f := s.file(s.Main); f != nil {
		return s.pick(f, nil)
	}
	_, err := input.ReadText(input.File{}, input.Descriptions)
	return nil, err
}

// showing is a copy that shows the description. It records a choice only where the files would lead to another one,
// so that it stays equal to a session that was given the same files in another order.
func (s *Session) showing(d *description, isGoodEnough func(found *description) bool) *Session {
	next := s.copy()
	next.Main = ""
	next.Description = nil
	if found := next.shown(); found != nil && !found.isGuess && isGoodEnough(found) {
		return next.copy()
	}
	next = next.copy()
	next.Main = d.file.Key
	if first, _ := next.pick(d.file, nil); !d.isGuess && (first.isGuess || !first.is(d)) {
		next.Description = new(d.inFile)
	}
	return next
}

// stillShowing keeps a change to the other files from bringing up another application.
func (s *Session) stillShowing(before *description) *Session {
	if before == nil || before.isGuess || s.Main != "" || s.file(before.file.Key) == nil || before.file.Key == s.Old {
		return s
	}
	return s.showing(before, before.isOfSameApplicationAs)
}
