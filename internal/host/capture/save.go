package capture

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"topolens/describe"
	"topolens/internal/host/capture/codebase"
	"topolens/internal/host/capture/gathered"
	"topolens/internal/host/disk"
	"topolens/internal/identity"
	"topolens/internal/util/words"
	"topolens/topology"
	"topolens/workspace"
)

// saver writes the snapshots of one run.
type saver struct {
	Request
	code      *codebase.Codebase
	hasFailed bool
	result    Result
	// outdated says how the folder differs from the code, for Verify.
	outdated []string
}

func (s *saver) say(format string, args ...any) {
	s.result.Lines = append(s.result.Lines, fmt.Sprintf(format, args...))
}

// saveAll goes on after an application's error, so that one run shows every problem.
func (s *saver) saveAll(captured []*gathered.Topology) error {
	if err := s.checkTests(captured); err != nil {
		return err
	}
	named, err := s.withLastingIDs(captured)
	if err != nil {
		return err
	}
	var problems []error
	for _, variants := range byApplication(named) {
		t, err := s.choose(variants)
		if err == nil {
			err = s.save(t)
		}
		problems = append(problems, err)
	}
	s.mentionOthers(named)
	if len(s.outdated) > 0 {
		problems = append(problems, fmt.Errorf("%w\n%s\nrun this command without --verify, and commit the snapshots in %s",
			ErrOutdated, strings.Join(s.outdated, "\n"), s.Folder))
	}
	return errors.Join(problems...)
}

func (s *saver) withLastingIDs(captured []*gathered.Topology) (named []*gathered.Topology, err error) {
	var unnamed []*gathered.Topology
	for _, t := range captured {
		if s.hasLastingID(t) {
			named = append(named, t)
		} else {
			unnamed = append(unnamed, t)
		}
	}
	if len(named) == 0 {
		return nil, fmt.Errorf("no snapshot was written, because the application.id is missing or looks random in %s\n"+
			"give the id that production uses, for example: --app-id shop", s.builders(unnamed...))
	}
	if len(unnamed) > 0 {
		s.say("Left out %s whose application.id is missing or looks random, built by %s. To use such tests, add --app-id.",
			words.Count(len(unnamed), "topology"), s.builders(unnamed...))
	}
	return named, nil
}

func (s *saver) save(t *gathered.Topology) error {
	p, err := placeOf(s.Folder, idOf(t))
	if err != nil {
		return err
	}
	text := textOf(t)
	switch {
	case text == p.text:
		s.say("%s is up to date: %s.", p.path, sizeOf(t.Model))
	case s.hasFailed && (s.Verify || p.text != ""):
		s.say("Did not write %s, because the command did not succeed, and the capture may be incomplete. "+
			"Run capture again once the command succeeds.", p.path)
		return nil
	case s.Verify:
		s.outdated = append(s.outdated, whyOutdated(p, t))
		return nil
	default:
		if err := s.write(p, t); err != nil {
			return err
		}
	}
	for _, line := range slices.Concat(t.Notes, unknowns(t.Model.Snapshot, p.snapshot())) {
		s.say("  %s", line)
	}
	sourcesPath, err := s.saveSources(p, t)
	saved := Snapshot{Path: p.path, SourcesPath: sourcesPath, IsChanged: text != p.text, model: t.Model}
	s.result.Snapshots = append(s.result.Snapshots, saved)
	return err
}

func whyOutdated(p place, t *gathered.Topology) string {
	switch {
	case p.text == "":
		return p.path + " does not exist"
	case p.model == nil:
		return p.path + " is damaged"
	}
	return "the code differs from " + p.path + ": " + difference(p.model, t.Model)
}

func (s *saver) write(p place, t *gathered.Topology) error {
	if err := os.MkdirAll(s.Folder, 0o777); err != nil {
		return disk.InFile(s.Folder, err)
	}
	if err := disk.Write(p.path, textOf(t)); err != nil {
		return err
	}
	verb := "Wrote"
	if p.text != "" {
		verb = "Updated"
	}
	s.say("%s %s: %s.", verb, p.path, sizeOf(t.Model))
	if s.hasFailed {
		s.say("  The command did not succeed, so this snapshot may be incomplete.")
	}
	return nil
}

// saveSources returns the path of the sources file, or blank if no line was found.
func (s *saver) saveSources(p place, t *gathered.Topology) (string, error) {
	lines := s.code.Locate(t)
	t.Model.Snapshot.Locations = lines.Locations
	if lines.Outdated > 0 {
		s.say("  The compiled code does not match the source line of %s. Build the application again, and then run capture.",
			words.Count(lines.Outdated, "node"))
	}
	if text := describe.PrintSources(t.Model); text != "" {
		return p.sourcesPath, disk.Write(p.sourcesPath, text)
	}
	if lines.Outdated == 0 {
		s.say("  No source line was found. To get the lines, run capture in the repository that contains the code.")
	}
	// An earlier run's lines may have moved.
	if err := os.Remove(p.sourcesPath); !errors.Is(err, fs.ErrNotExist) {
		return "", disk.InFile(p.sourcesPath, err)
	}
	return "", nil
}

// mentionOthers names the folder's snapshots that this run did not build. With --app-id, the run is about one application only.
func (s *saver) mentionOthers(captured []*gathered.Topology) {
	others := snapshotsIn(s.Folder)
	maps.DeleteFunc(others, func(path string, other *topology.Topology) bool {
		id := other.Snapshot.ApplicationID
		own, _ := placeOf(s.Folder, id) // save has reported the error
		return own.path == path && slices.ContainsFunc(captured, func(t *gathered.Topology) bool { return idOf(t) == id })
	})
	s.findNewIDs(others)
	paths := words.List(slices.Sorted(maps.Keys(others)))
	switch {
	case len(others) == 0:
	case s.Verify && s.ApplicationID == "" && !s.hasFailed:
		s.outdated = append(s.outdated,
			"this run did not build "+paths+"; delete the snapshot of an application that is removed or renamed")
	case s.hasFailed || s.ApplicationID != "":
		s.say("This run did not build %s.", paths)
	default:
		s.say("This run did not build %s, which may be outdated. Delete the snapshot of an application that is removed or renamed.", paths)
	}
}

// findNewIDs looks for an application that this run built under another id. Its old snapshot would otherwise pass as unchanged.
func (s *saver) findNewIDs(notBuilt map[string]*topology.Topology) {
	withoutID := func(t *topology.Topology) identity.Subject {
		subject := identity.Of(workspace.Of("", &describe.Description{Topology: t}))
		subject.ID = ""
		return subject
	}
	for _, path := range slices.Sorted(maps.Keys(notBuilt)) {
		old := withoutID(notBuilt[path])
		for i, built := range s.result.Snapshots {
			if identity.Match(old, withoutID(built.model)).Verdict != identity.Different {
				s.result.Snapshots[i].MayReplace = path
			}
		}
	}
}
