package gate

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"topolens/internal/input/config"
	"topolens/internal/input/inventory"
	"topolens/internal/util/lfs"
)

// Version is the repository in the working tree (the head) or in the base commit.
// Every path is relative to the top of the repository, and uses slashes.
type Version struct {
	// Projects has every topolens.yaml, so that an application is found even if it moves to another file.
	Projects []*Project
	// Accepted has the entries of every topolens.accepted.yaml, by its folder.
	Accepted map[string][]*config.Acceptance
	// Read returns a file's content, or fs.ErrNotExist. It is called from several goroutines.
	Read func(path string) (string, error)
	// Clusters reads the files that a topolens.yaml names under cluster.
	Clusters *inventory.Reader
	// Touched lists the files that the change adds, edits or deletes, and that may contain a description in this version.
	Touched []string
	// Reverted is set only for the base. It lists the acceptances that the base branch has had since a commit, and no longer has.
	Reverted func(since string) ([]*config.Acceptance, error)
}

// Project is one topolens.yaml. If it cannot be read, it has an Err and no Config.
type Project struct {
	Path   string
	Config *config.File
	Err    error
}

func (p *Project) folder() string { return path.Dir(p.Path) }

// contains reports whether the file is in the project's folder, or below it.
func (p *Project) contains(file string) bool {
	return p.folder() == "." || strings.HasPrefix(file, p.folder()+"/")
}

// nearest returns the project that a command would use if it ran in the file's folder, or nil.
func (v *Version) nearest(file string) (found *Project) {
	for _, p := range v.Projects {
		if path.Base(p.Path) == config.Name && p.contains(file) && (found == nil || found.contains(p.Path)) {
			found = p
		}
	}
	return found
}

// hasText reports whether the file exists in this version and is not blank. It is also true if the file cannot be read.
func (v *Version) hasText(file string) bool {
	text, err := v.Read(file)
	return !errors.Is(err, fs.ErrNotExist) && (err != nil || strings.TrimSpace(text) != "")
}

// listing is an application as one version lists it.
type listing struct {
	// Application is a copy of the entry. The paths in its Descriptions are relative to the top of the repository.
	*config.Application
	project *Project
	version *Version
	loaded  config.Loaded
}

func (v *Version) listings() (all []*listing) {
	for _, p := range v.Projects {
		if p.Config == nil {
			continue
		}
		for _, entry := range p.Config.Applications {
			files := make([]string, len(entry.Descriptions))
			for i, name := range entry.Descriptions {
				files[i] = path.Join(p.folder(), name)
			}
			all = append(all, (&listing{Application: entry, project: p}).with(v, files...))
		}
	}
	return all
}

// with returns a copy of the listing for the given version and descriptions.
func (l *listing) with(version *Version, descriptions ...string) *listing {
	entry := *l.Application
	entry.Descriptions = descriptions
	return &listing{Application: &entry, project: l.project, version: version}
}

func (l *listing) title() string { return l.project.Config.Title(l.Application) }

func (l *listing) ignores() []*config.Ignore { return l.project.Config.Ignores(l.Application) }

// load reads the descriptions once, and fails if one is damaged.
func (l *listing) load() error {
	if l.loaded.Application != nil {
		return nil
	}
	loaded, err := l.project.Config.Load(l.Application, l.version.Read)
	if err == nil {
		err = loaded.Check()
	}
	if err == nil {
		l.loaded = loaded
	}
	return err
}

// listedFiles returns the set of the listings' description files.
func listedFiles(listings []*listing) map[string]bool {
	files := map[string]bool{}
	for _, l := range listings {
		for _, file := range l.Descriptions {
			files[file] = true
		}
	}
	return files
}

// scope says which applications one run is responsible for. Other applications are read only when they are needed.
type scope struct {
	head, base *Version // base may be nil
	// own is the topolens.yaml that is checked. earlier is the file that the same job would read in the base commit, or nil.
	own, earlier *Project
	// remains has the path of each project of the head.
	remains map[string]bool
}

func newScope(head, base *Version, ownPath string) *scope {
	s := &scope{head: head, base: base, remains: map[string]bool{}}
	for _, p := range head.Projects {
		s.remains[p.Path] = true
		if p.Path == ownPath {
			s.own = p
		}
	}
	if base != nil {
		s.earlier = cmp.Or(base.project(ownPath), base.nearest(ownPath))
	}
	return s
}

func (v *Version) project(file string) *Project {
	if at := slices.IndexFunc(v.Projects, func(p *Project) bool { return p.Path == file }); at >= 0 {
		return v.Projects[at]
	}
	return nil
}

// isResponsibleFor is true for the checked topolens.yaml in both versions.
// It is also true for each file that the change deletes or moves, because the change may also delete the job that checked that file.
func (s *scope) isResponsibleFor(p *Project) bool {
	return p == s.own || p == s.earlier || !s.remains[p.Path]
}

func (s *scope) judges(app *Application) bool {
	return app.entry != nil && s.isResponsibleFor(app.entry.project) || app.oldEntry != nil && s.isResponsibleFor(app.oldEntry.project)
}

// owns reports whether the checked topolens.yaml lists the application in either version.
func (s *scope) owns(app *Application) bool {
	return app.entry != nil && app.entry.project == s.own || app.oldEntry != nil && app.oldEntry.project.Path == s.own.Path
}

// unreadable returns an error for each topolens.yaml that this change touches and that cannot be read, because an application may have
// moved there. If mayHaveMoved is false, it covers only the files that this run is responsible for.
func (s *scope) unreadable(mayHaveMoved bool) error {
	if s.base == nil {
		return nil
	}
	var errs []error
	for _, p := range s.head.Projects {
		if p.Err != nil && mayHaveMoved && s.isEdited(p.Path) {
			errs = append(errs, p.Err)
		}
	}
	for _, p := range s.base.Projects {
		// No check can have passed with an invalid topolens.yaml, so deleting another check's invalid file hides nothing.
		mayHide := s.remains[p.Path] && mayHaveMoved || errors.Is(p.Err, lfs.ErrPointer)
		if p.Err != nil && (p.Path == s.own.Path || p == s.earlier && !s.remains[p.Path] || mayHide && s.isEdited(p.Path)) {
			errs = append(errs, InBase(p.Err))
		}
	}
	return errors.Join(errs...)
}

// wasNeverChecked reports whether the application cannot be read, and belongs to another topolens.yaml that this change deletes or moves.
// No check can have passed with that application, so it is a sample or a test fixture.
func (s *scope) wasNeverChecked(old *listing) bool {
	if s.remains[old.project.Path] || old.project == s.earlier {
		return false
	}
	err := old.load()
	return err != nil && !errors.Is(err, lfs.ErrPointer)
}

func (s *scope) isEdited(file string) bool {
	text, err := s.head.Read(file)
	oldText, oldErr := s.base.Read(file)
	return err != nil || oldErr != nil || text != oldText
}
