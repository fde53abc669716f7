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
	// Recordings are what has been read from logs, metrics and the output of Kafka's tools. A description is one too.
	Recordings []*recording.Recording

	// findNeighbours, if set, reads the other topolens.yaml files of the repository. Few answers need them.
	findNeighbours func() []*Project

	knownProjects lazy[[]*Project]
	withUsers     lazy[[]*recording.Recording]
	joins         map[joinKey]*lazy[*running.Joined]
}

type joinKey struct {
	// topologies stands for the description, whatever settings a copy of the application has.
	topologies   *workspace.Topology
	ownID, given string
	withUsers    bool
}

// Resolve gives an application that has been read its settings.
func (r *Resolver) Resolve(app *workspace.Application) *Resolved {
	return r.resolveAs(r.withEntry(app))
}

// resolveAs is for a caller that knows which entry of topolens.yaml is meant.
func (r *Resolver) resolveAs(a appWithEntry) *Resolved {
	if a.entry == nil {
		return r.resolve(a.app, nil)
	}
	return r.resolve(a.app, a.entry.settings())
}

// withoutRecordings is for a caller that weighs the recordings itself, or needs none.
func (r *Resolver) withoutRecordings() *Resolver {
	return &Resolver{r.Stated, &Evidence{Projects: r.Projects}}
}

// forSeveral resolves several applications, which share only what the recordings say of the cluster's topics.
// It also gives the join with the first of them.
func (r *Resolver) forSeveral(first *Resolved) (*Resolver, *running.Joined, error) {
	joined, err := running.Join(recording.OnlyTopics(r.Recordings), first.Application, r.Stated.ApplicationID)
	if err != nil {
		return nil, nil, err
	}
	shared := r.withoutRecordings()
	shared.Stated.Settings = joined.Options(r.Stated.Options).Settings // topolens.yaml has no listing that this could hide
	return shared, joined, nil
}

// record is the application with every setting in force, for a caller that takes no options beside it.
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
	joined, _ := r.Joined(resolved) // Running says what is wrong
	if joined == nil {
		return
	}
	recorded := joined.Options(resolved.Options)
	// This is more than filling in, as a listing is newer than the counts that a link or a workspace has kept.
	resolved.Options.Cluster = recorded.Cluster
	resolved.Options.Changelogs = recorded.Changelogs
	resolved.add(layer{source: FromRecording, options: recorded, provision: joined.Provision(provision.Options{})})
}

// Joined sorts the recordings into the application's and the rest. It is nil if none tells of a running application.
// It is for settings and sizes, and does not know who else uses a topic. Inspect does.
func (r *Resolver) Joined(resolved *Resolved) (*running.Joined, error) {
	if !slices.ContainsFunc(r.Recordings, (*recording.Recording).IsOfRunning) {
		return nil, nil
	}
	return r.joinOnce(resolved.Application, r.Stated.ApplicationID, false)
}

// join is for an inspection. It takes nil to let the files decide which description is the application's.
func (e *Evidence) join(app *workspace.Application, id string) (*running.Joined, error) {
	// Only a topic that may be a leftover is worth reading every description for.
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

// withApplication is the same join for a copy of its application that has other settings.
func withApplication(joined *running.Joined, app *workspace.Application) *running.Joined {
	copied := *joined
	copied.Application = app
	return &copied
}

// allRecordings adds what each topolens.yaml says: whose a description is, and if asked, who else uses a topic.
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

// allProjects has those of the rest of the repository too, each once.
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
	// evidence outlasts a session, as a new setting leaves the files as they are.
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

// deployed is the description that the files show to be the application's. It is nil if they do not.
func (s *Session) deployed(id string) *description {
	if s.isPlain() {
		return nil
	}
	joined, err := s.evidence().join(nil, id)
	if err != nil || joined.Application == nil {
		return nil
	}
	wanted, _ := joined.Application.Topologies[0].Description() // the first of an application is enough to find it
	for _, f := range s.Files {
		if f.label() != joined.Application.Origin.File {
			continue
		}
		all, _ := s.descriptionsIn(f) // a workspace has none
		for _, d := range all {
			if read, _ := d.app.Topologies[d.inApp].Description(); read == wanted {
				return d
			}
		}
	}
	return nil
}

// isOfMany reports whether the files describe many applications more than they tell of a running one.
func (s *Session) isOfMany() bool {
	joined, err := s.evidence().join(nil, "")
	if err == nil {
		return joined.IsOfMany()
	}
	// The user is asked which application, unless there is nothing but descriptions to go by.
	isUndescribed := func(r *recording.Recording) bool { return r.IsOfRunning() && !r.Is(input.Descriptions) }
	return !slices.ContainsFunc(s.evidence().Recordings, isUndescribed)
}
