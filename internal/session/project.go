//go:build !first

package session

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"topolens/analyzer"
	"topolens/internal/identity"
	"topolens/internal/input"
	"topolens/internal/input/config"
	"topolens/internal/input/recording"
	"topolens/workspace"
)

// Project is a topolens.yaml, with functions that read its descriptions in the page or on the command line.
type Project struct {
	*config.File
	Path string
	// Listing returns the entries that list the file as a description.
	Listing func(file string) []*config.Application
	// Open reads an entry's descriptions. It fails with ErrNotGiven if the user may simply not have added a description.
	Open func(*config.Application) (*workspace.Application, error)
	// WithCounts, if set, returns the settings of an entry's application with the partition counts of the files under cluster.
	WithCounts func(*config.Application, *workspace.Application) analyzer.Settings
	// IsNeighbour is true if the project supplies no settings, and only shows which other applications use a topic.
	IsNeighbour bool
	// RealPath is the same for two paths of one file. It is set only for a project on a disk.
	RealPath string

	// unread says why a neighbour could not be read. Such a project has no applications.
	unread error
	opened map[*config.Application]*lazy[*workspace.Application]
}

func (p *Project) isSameFileAs(other *Project) bool { return p.RealPath == other.RealPath }

// openOnce is Open for a caller that does not change the application.
func (p *Project) openOnce(entry *config.Application) (*workspace.Application, error) {
	if p.opened == nil {
		p.opened = map[*config.Application]*lazy[*workspace.Application]{}
	}
	p.opened[entry] = cmp.Or(p.opened[entry], &lazy[*workspace.Application]{})
	return p.opened[entry].get(func() (*workspace.Application, error) { return p.Open(entry) })
}

// ErrNotGiven is the error for a description that topolens.yaml lists, and that is not among the files.
var ErrNotGiven = errors.New("topolens.yaml lists this file, but you have not added it; add the file, or a folder that contains both files")

// Entry is an application of a project.
type Entry struct {
	*config.Application
	Project *Project
}

// Title is the id, with the site if there is one.
func (e Entry) Title() string { return e.Project.Title(e.Application) }

func (e Entry) settings() *projectSettings {
	isOff := func(own, byDefault *bool) bool { return !*cmp.Or(own, byDefault, new(true)) }
	defaults := e.Project.Defaults
	return &projectSettings{e.Project.Record(e.Application), map[string]bool{
		ReuseSourceTopics: isOff(e.ReuseSourceTopics, defaults.ReuseSourceTopics),
		ExactlyOnce:       isOff(e.ExactlyOnce, defaults.ExactlyOnce),
		CreatesTopics:     isOff(e.CreatesTopics, defaults.CreatesTopics),
	}}
}

// appWithEntry is an application as it was read, and its entry of topolens.yaml, which may be nil.
type appWithEntry struct {
	app   *workspace.Application
	entry *Entry
}

// withEntry pairs an application with its entry. The entry is nil unless exactly one entry matches.
func (r *Resolver) withEntry(app *workspace.Application) appWithEntry {
	if entries := r.Entries(app); len(entries) == 1 {
		return appWithEntry{app, &entries[0]}
	}
	return appWithEntry{app: app}
}

func (e *Evidence) entries(of func(*Project) []*config.Application) (all []Entry) {
	for _, p := range e.Projects {
		if p.IsNeighbour {
			continue
		}
		for _, app := range of(p) {
			all = append(all, Entry{app, p})
		}
	}
	return all
}

func (e *Evidence) called(id string) []Entry {
	return e.entries(func(p *Project) []*config.Application { return p.Called(id) })
}

// Entries finds the entries of topolens.yaml for a description: by the user's id, by the file's path, or by the id in the text.
// It returns several entries if the application runs on several sites.
func (r *Resolver) Entries(app *workspace.Application) []Entry {
	if !app.Origin.IsText || len(r.Projects) == 0 {
		return nil
	}
	byPath := r.entries(func(p *Project) []*config.Application { return p.Listing(app.Origin.File) })
	id := cmp.Or(r.Stated.Entry, r.Stated.ApplicationID)
	if id == "" && len(byPath) == 0 {
		id = app.Options().ApplicationID
	}
	byID := r.called(id)
	both := slices.DeleteFunc(slices.Clone(byPath), func(e Entry) bool { return !slices.Contains(byID, e) })
	if len(both) > 0 {
		return both
	}
	if len(byID) == 1 || len(byPath) == 0 {
		return byID
	}
	return byPath
}

func (p *Project) asRecording(given []*recording.Recording, withDescriptions bool) *recording.Recording {
	if p.unread != nil {
		return recording.Unreadable(p.Path, p.unread)
	}
	files := map[*config.Application][]string{}
	for _, r := range given {
		for _, entry := range p.Listing(r.File) {
			files[entry] = append(files[entry], r.File)
		}
	}
	r := &recording.Recording{File: p.Path, Sum: p.Path, Kinds: []input.Kind{input.Config}}
	for _, entry := range p.Applications {
		app := p.Record(entry)
		if withDescriptions {
			opened, err := p.openOnce(entry)
			app = cmp.Or(opened, app)
			if err != nil && files[entry] == nil {
				r.Unread = append(r.Unread, err.Error())
			}
		}
		r.Project = append(r.Project, recording.Listed{Application: app, Files: files[entry]})
	}
	return r
}

// The rest of this file is for the page, where the browser may give only the last part of each path.

// project parses a topolens.yaml. It returns nil for a damaged topolens.yaml, and for any other file.
func (s *Session) project(f *File) *config.File {
	parsed, _ := s.parseProject(f)
	return parsed
}

func (s *Session) parseProject(f *File) (*config.File, error) {
	c := s.content(f)
	if !s.isProject(f) {
		return nil, nil
	}
	return c.knownProject.get(func() (*config.File, error) { return config.Parse(c.text) })
}

func (s *Session) projects(projects, others []*File) (all []*Project) {
	var wanted []string
	for _, f := range projects {
		for _, entry := range s.project(f).Applications {
			for _, name := range entry.Descriptions {
				wanted = append(wanted, path.Join(path.Dir(f.Name), name))
			}
		}
	}
	given := filesAt(wanted, others)
	for _, f := range projects {
		all = append(all, s.newProject(f, func(name string) []*File { return given[path.Join(path.Dir(f.Name), name)] }))
	}
	return all
}

// filesAt finds the files for each path: files with exactly that path, or else files whose partial path matches no other path.
func filesAt(paths []string, files []*File) map[string][]*File {
	byBase := map[string][]string{}
	for _, wanted := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		byBase[path.Base(wanted)] = append(byBase[path.Base(wanted)], wanted)
	}
	exact := map[string][]*File{}
	alike := map[string][]*File{}
	for _, f := range files {
		isOther := func(wanted string) bool { return !identity.PathsAgree(wanted, f.Name) }
		fitting := slices.DeleteFunc(slices.Clone(byBase[path.Base(f.Name)]), isOther)
		switch {
		case slices.Contains(fitting, f.Name):
			exact[f.Name] = append(exact[f.Name], f)
		case len(fitting) == 1:
			alike[fitting[0]] = append(alike[fitting[0]], f)
		}
	}
	for wanted, found := range alike {
		isRival := func(f *File) bool { return f.Name != found[0].Name }
		if exact[wanted] == nil && !slices.ContainsFunc(found, isRival) {
			exact[wanted] = found
		}
	}
	return exact
}

func (s *Session) newProject(f *File, given func(name string) []*File) *Project {
	p := &Project{File: s.project(f), Path: f.label()}
	listing := map[string][]*config.Application{}
	for _, entry := range p.Applications {
		for _, name := range entry.Descriptions {
			for _, described := range given(name) {
				listing[described.label()] = append(listing[described.label()], entry)
			}
		}
	}
	p.Listing = func(file string) []*config.Application { return listing[file] }
	p.Open = func(entry *config.Application) (*workspace.Application, error) {
		read := &workspace.Application{Origin: workspace.Origin{IsText: true}}
		for _, name := range entry.Descriptions {
			versions := given(name)
			if len(versions) == 0 {
				return nil, fmt.Errorf("%s: %w", name, ErrNotGiven)
			}
			apps, err := s.content(versions[len(versions)-1]).applications()
			if err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			for _, app := range apps {
				read.Topologies = append(read.Topologies, app.Topologies...)
				read.Settings = read.Settings.Over(app.Settings)
				read.Origin.File = cmp.Or(read.Origin.File, app.Origin.File)
			}
		}
		return p.Over(entry, read), nil
	}
	return p
}

// withListedParts combines the files of an application that has a separate file for each named topology.
func (s *Session) withListedParts(d *description) *workspace.Application {
	entries := s.resolver().Entries(d.app)
	if len(entries) != 1 || len(entries[0].Descriptions) < 2 {
		return d.app
	}
	opened, err := entries[0].Project.Open(entries[0].Application)
	own, _ := d.app.Topologies[d.inApp].Description() // read already
	isOwn := func(t workspace.Topology) bool {
		read, _ := t.Description()
		return read == own
	}
	if err != nil || !slices.ContainsFunc(opened.Topologies, isOwn) {
		return d.app
	}
	whole := *d.app
	whole.Topologies = opened.Topologies
	return &whole
}

// listedIn returns a function that finds the entries of the session's projects that list a file as a description.
func (s *Session) listedIn(files []*File) func(*File) []Entry {
	projects, _ := split(s.Files, func(f *File) bool { return s.project(f) != nil })
	evidence := &Evidence{Projects: s.projects(projects, files)}
	return func(f *File) []Entry {
		return evidence.entries(func(p *Project) []*config.Application { return p.Listing(f.label()) })
	}
}

// countListed counts the applications that the files describe. It returns 0 unless topolens.yaml lists every file.
func (s *Session) countListed(files []*File) int {
	entriesOf := s.listedIn(files)
	listed := map[Entry]bool{}
	for _, f := range files {
		if len(entriesOf(f)) == 0 {
			return 0
		}
		for _, entry := range entriesOf(f) {
			listed[entry] = true
		}
	}
	return len(listed)
}

// withoutEarlierVersionsOf removes each topolens.yaml that one of the projects replaces.
// A project replaces a file if they have the same path and share an application.
func (s *Session) withoutEarlierVersionsOf(projects []*File) *Session {
	next := s.copy()
	for _, f := range projects {
		next.Files = slices.DeleteFunc(next.Files, func(held *File) bool {
			if held.Name != f.Name || s.project(held) == nil || s.project(f) == nil {
				return false
			}
			return slices.ContainsFunc(s.project(held).Applications, func(app *config.Application) bool {
				return len(s.project(f).Called(app.ID)) > 0
			})
		})
	}
	return next
}

// leaveOutUnlisted skips the files of a dropped repository folder that topolens.yaml does not list. It fails on a damaged topolens.yaml.
func (s *Session) leaveOutUnlisted(projects, files []*File) (kept []*File, leftOut int, err error) {
	for _, f := range projects {
		if _, err := s.parseProject(f); err != nil {
			return nil, 0, fmt.Errorf("%s: %w", f.label(), err)
		}
	}
	entriesOf := s.listedIn(files)
	isListed := func(f *File) bool { return len(entriesOf(f)) > 0 }
	if len(projects) == 0 || !slices.ContainsFunc(files, isListed) {
		return files, 0, nil
	}
	kept, others := split(files, func(f *File) bool {
		return isListed(f) || !strings.Contains(f.Name, "/") || s.mode == Running && len(s.content(f).recorded()) > 0
	})
	return kept, len(others), nil
}

// openEntries returns the entries that the shown description may belong to. It returns none if the entry is already known.
func (s *Session) openEntries() []Entry {
	d := s.shown()
	if d == nil || s.settings().Entry != nil {
		return nil
	}
	r := s.resolver()
	switch entries := r.Entries(d.app); {
	case len(entries) > 1:
		return entries
	case len(entries) == 1, r.Stated.ApplicationID != "", d.app.Options().ApplicationID != "":
		return nil
	}
	return slices.DeleteFunc(r.entries(func(p *Project) []*config.Application { return p.Applications }), func(e Entry) bool {
		_, err := e.Project.Open(e.Application)
		return !errors.Is(err, ErrNotGiven)
	})
}

// withOnlyEntry assigns the shown description to the entry of topolens.yaml, if only one entry has descriptions.
func (s *Session) withOnlyEntry() *Session {
	described := s.evidence().entries(func(p *Project) []*config.Application {
		return slices.DeleteFunc(slices.Clone(p.Applications), func(app *config.Application) bool { return len(app.Descriptions) == 0 })
	})
	if len(described) != 1 || len(s.openEntries()) != 1 {
		return s
	}
	settings := *s.settings()
	settings.Entry = new(described[0].Title())
	return s.with(s.subjects()[0], settings)
}

func (s *Session) whichEntry() *SettingsQuestion {
	const mostOptions = 12
	entries := s.openEntries()
	if len(entries) == 0 {
		return nil
	}
	q := &SettingsQuestion{Text: "Which application in topolens.yaml does this description belong to?"}
	if len(entries) > mostOptions {
		q.Text += " If the application is not listed here, type its application id."
	}
	for _, entry := range entries[:min(len(entries), mostOptions)] {
		q.Options = append(q.Options, Option{entry.Title(), Decision{Entry: new(entry.Title())}})
	}
	q.Options = append(q.Options, Option{"None of them", Decision{Entry: new("")}})
	return q
}
