package session

import (
	"slices"

	"topolens/internal/identity"
	"topolens/internal/input"
	"topolens/workspace"
)

// This file decides which description the page shows.

// description is one of the descriptions in a file.
type description struct {
	file          *File
	app           *workspace.Application
	inFile, inApp int
	// isGuess is true if there are several applications, and neither the user nor the files have picked this one.
	isGuess bool
}

// subject returns an empty subject if d is nil.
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

// pick returns the description with that index, or else the first complete description.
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

// opening returns the description that decides which settings apply, or nil if there is no description.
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

// shown returns the opening description, unless the id in its settings belongs to another description.
func (s *Session) shown() *description {
	d, _ := s.known.shown.get(func() (*description, error) {
		if id := s.settings().Form.id(); id != "" {
			return s.find(id), nil
		}
		return s.opening(), nil
	})
	return d
}

// find picks a description: the user's choice, or else the one that the files show to be deployed with that id, or else the first
// by file name.
func (s *Session) find(id string) *description {
	if f := s.file(s.Main); f != nil {
		d, _ := s.pick(f, s.Description) // the answer reports the error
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

// mainFile returns the file in the main text box, or nil.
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

// described returns the description for Analyze, or an error that says why there is none.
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

// showing returns a copy of the session that shows d. It records the choice only if the files alone would select another description.
// The session then stays equal to a session that got the same files in another order.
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

// stillShowing keeps the same application shown after the other files have changed.
func (s *Session) stillShowing(before *description) *Session {
	if before == nil || before.isGuess || s.Main != "" || s.file(before.file.Key) == nil || before.file.Key == s.Old {
		return s
	}
	return s.showing(before, before.isOfSameApplicationAs)
}
