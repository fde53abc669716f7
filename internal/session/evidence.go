//go:build !first

package session

import (
	"cmp"
	"slices"

	"topolens/internal/analysis/provision"
	"topolens/internal/analysis/running"
	"topolens/internal/input"
	"topolens/internal/input/recording"
	"topolens/workspace"
)

// Evidence is what other files say about an application.
type Evidence struct {
	Projects []*Project
	// Recordings are the parsed runtime files: logs, metrics and Kafka tool output. A description also counts as a recording.
	Recordings []*recording.Recording

	// findNeighbours, if set, reads the other topolens.yaml files of the repository. Few answers need them.
	findNeighbours func() []*Project

	knownProjects lazy[[]*Project]
	withUsers     lazy[[]*recording.Recording]
	joins         map[joinKey]*lazy[*running.Joined]
}

type joinKey struct {
	// topologies identifies the description. Copies of an application with different settings share this pointer.
	topologies   *workspace.Topology
	ownID, given string
	withUsers    bool
}

// Resolve gives an application that has been read its settings.
func (r *Resolver) Resolve(app *workspace.Application) *Resolved {
	return r.resolveAs(r.withEntry(app))
}

// resolveAs is Resolve for a caller that already knows the entry of topolens.yaml.
func (r *Resolver) resolveAs(a appWithEntry) *Resolved {
	if a.entry == nil {
		return r.resolve(a.app, nil)
	}
	listed := a.entry.settings()
	if withCounts := a.entry.Project.WithCounts; withCounts != nil {
		described := *listed.record
		described.Topologies = a.app.Topologies
		listed.record.Settings = withCounts(a.entry.Application, &described)
	}
	return r.resolve(a.app, listed)
}

// withoutRecordings returns a resolver that ignores the recordings, for a caller that applies them itself or does not need them.
func (r *Resolver) withoutRecordings() *Resolver {
	return &Resolver{r.Stated, &Evidence{Projects: r.Projects}}
}

// forSeveral returns a resolver for several applications. From the recordings, they share only the cluster's topics.
// It also returns the join with the first application.
func (r *Resolver) forSeveral(first *Resolved) (*Resolver, *running.Joined, error) {
	joined, err := running.Join(recording.OnlyTopics(r.Recordings), first.Application, r.Stated.ApplicationID)
	if err != nil {
		return nil, nil, err
	}
	shared := r.withoutRecordings()
	shared.Stated.Settings = joined.Options(r.Stated.Options).Settings // topolens.yaml has no topic list to override
	return shared, joined, nil
}

// record returns the application with every resolved setting, for a caller that takes no separate options.
func (r *Resolved) record() *workspace.Application {
	app := *r.Application
	app.Settings = r.Options.Settings
	app.Provision = r.Provision
	if r.Options.ApplicationID != "" {
		app.ID = r.Options.ApplicationID
		app.IDIsLabel = false
	}
	return &app
}

func (r *Resolver) addRecorded(resolved *Resolved) {
	joined, _ := r.Joined(resolved) // Running reports the error
	if joined == nil {
		return
	}
	recorded := joined.Options(resolved.Options)
	// Overwrite these, because a topic list is newer than the partition counts in a link or a workspace.
	resolved.Options.Cluster = recorded.Cluster
	resolved.Options.Changelogs = recorded.Changelogs
	resolved.add(layer{source: FromRecording, options: recorded, provision: joined.Provision(provision.Options{})})
}

// Joined separates the application's recordings from the others. It returns nil if there is no runtime file.
// The result is for settings and sizes. Unlike Inspect, it does not know which other applications use a topic.
func (r *Resolver) Joined(resolved *Resolved) (*running.Joined, error) {
	if !slices.ContainsFunc(r.Recordings, (*recording.Recording).IsOfRunning) {
		return nil, nil
	}
	return r.joinOnce(resolved.Application, r.Stated.ApplicationID, false)
}

// join joins the recordings for an inspection. If app is nil, the files decide which description belongs to the application.
func (e *Evidence) join(app *workspace.Application, id string) (*running.Joined, error) {
	// Reading every listed description is slow, so do it only if a recording names a topic that may be a leftover.
	namesTopics := func(r *recording.Recording) bool { return r.NamesTopics() || r.Groups != nil }
	return e.joinOnce(app, id, len(e.Projects) > 0 && slices.ContainsFunc(e.Recordings, namesTopics))
}

func (e *Evidence) joinOnce(app *workspace.Application, id string, withUsers bool) (*running.Joined, error) {
	key := joinKey{given: id, withUsers: withUsers}
	if app != nil {
		key.ownID = app.Options().ApplicationID
	}
	if app != nil && len(app.Topologies) > 0 {
		key.topologies = &app.Topologies[0]
	} else {
		app = nil
		id = cmp.Or(id, key.ownID)
	}
	if e.joins == nil {
		e.joins = map[joinKey]*lazy[*running.Joined]{}
	}
	e.joins[key] = cmp.Or(e.joins[key], &lazy[*running.Joined]{})
	joined, err := e.joins[key].get(func() (*running.Joined, error) { return running.Join(e.allRecordings(withUsers), app, id) })
	if err != nil || app == nil {
		return joined, err
	}
	return withApplication(joined, app), nil
}

// withApplication returns the same join for a copy of its application that has other settings.
func withApplication(joined *running.Joined, app *workspace.Application) *running.Joined {
	copied := *joined
	copied.Application = app
	return &copied
}

// allRecordings adds a recording for each topolens.yaml, which says which application each description belongs to.
// With withUsers, it also says which other applications use a topic.
func (e *Evidence) allRecordings(withUsers bool) []*recording.Recording {
	with := func(projects []*Project) []*recording.Recording {
		all := slices.Clone(e.Recordings)
		for _, p := range projects {
			all = append(all, p.asRecording(e.Recordings, withUsers))
		}
		return all
	}
	if !withUsers {
		return with(e.Projects)
	}
	all, _ := e.withUsers.get(func() ([]*recording.Recording, error) { return with(e.allProjects()), nil })
	return all
}

// allProjects returns the given projects and the other projects in the repository, each once.
func (e *Evidence) allProjects() []*Project {
	if e.findNeighbours == nil {
		return e.Projects
	}
	all, _ := e.knownProjects.get(func() ([]*Project, error) {
		found := e.findNeighbours()
		isFound := func(p *Project) bool { return slices.ContainsFunc(found, p.isSameFileAs) }
		return append(slices.DeleteFunc(slices.Clone(e.Projects), isFound), found...), nil
	})
	return all
}

type wholeCache struct {
	// evidence is kept from one session to the next, because a new setting does not change the files.
	evidence   *Evidence
	evidenceOf []*content
	openMap    *openMap
}

func (s *Session) evidence() *Evidence {
	if s.isPlain() {
		return &Evidence{}
	}
	files := s.byLabel()
	contents := make([]*content, len(files))
	for i, f := range files {
		contents[i] = s.content(f)
	}
	if t := s.texts; t.evidence == nil || !slices.Equal(t.evidenceOf, contents) {
		projects, others := split(files, func(f *File) bool { return s.project(f) != nil })
		t.evidence = &Evidence{Projects: s.projects(projects, others), Recordings: s.readAll(others)}
		t.evidenceOf = contents
	}
	return s.texts.evidence
}

// deployed returns the description that the files show to be deployed, or nil if the files do not show that.
func (s *Session) deployed(id string) *description {
	if s.isPlain() {
		return nil
	}
	joined, err := s.evidence().join(nil, id)
	if err != nil || joined.Application == nil {
		return nil
	}
	wanted, _ := joined.Application.Topologies[0].Description() // the first topology is enough to find the application
	for _, f := range s.Files {
		if f.label() != joined.Application.Origin.File {
			continue
		}
		all, _ := s.descriptionsIn(f) // fails for a workspace, which has no descriptions to show
		for _, d := range all {
			if read, _ := d.app.Topologies[d.inApp].Description(); read == wanted {
				return d
			}
		}
	}
	return nil
}

// isOfMany reports whether the files are mainly descriptions of many applications, rather than runtime files of one application.
func (s *Session) isOfMany() bool {
	joined, err := s.evidence().join(nil, "")
	if err == nil {
		return joined.IsOfMany()
	}
	// The application is ambiguous. Ask the user to choose, unless every runtime file contains a description.
	isUndescribed := func(r *recording.Recording) bool { return r.IsOfRunning() && !r.Is(input.Descriptions) }
	return !slices.ContainsFunc(s.evidence().Recordings, isUndescribed)
}
