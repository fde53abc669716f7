package session

import (
	"errors"
	"path"
	"slices"

	"topolens/internal/input"
	"topolens/internal/util/words"
)

// Drop is a set of files that the user dropped, pasted or picked together.
type Drop struct {
	Files []*File `json:"files"`
	// Box is "old" or "main" if the files were dropped on one of the text boxes.
	Box string `json:"box"`
	// Old is the key of the old version, after the user has said which of two versions is the old one.
	Old string `json:"old"`
	// IsArchive is true if the files came from a zip.
	IsArchive bool `json:"isArchive"`
}

// A drop of at least this many files is treated as a complete set, even if only its logs contain a description.
const wholeSet = 3

// Add adds files to the session, and decides which description to show. It removes no file.
func (s *Session) Add(drop Drop) (Outcome, error) {
	if first := drop.Files[0]; len(drop.Files) == 1 && first.Error != "" && s.mode != Running && s.mode != Map {
		return s.finish(s, Outcome{Message: first.Name + ": " + first.Error})
	}
	sources, others := split(drop.Files, s.isSources)
	next, sources := s.withSources(sources)
	if len(others) == 0 {
		return s.finish(next, Outcome{Message: tellAdded(sources, 0), ForMap: s.mode == Map})
	}
	projects, others := split(others, s.isProject)
	if !isWholeCore && len(projects) > 0 {
		return Outcome{}, ErrNeedsWholeCore
	}
	next, projects = next.withoutEarlierVersionsOf(projects).withFiles(projects)
	others = slices.DeleteFunc(others, isAcceptances)
	others, leftOut, err := next.leaveOutUnlisted(projects, others)
	if err != nil {
		return s.finish(s, Outcome{Message: err.Error()})
	}
	withProjects := next
	next, added := next.withFiles(others)
	isForMap, err := next.isForMap(added, drop.IsArchive && len(sources) == 0)
	if err != nil {
		return Outcome{}, err
	}
	if isForMap {
		outcome, err := s.finish(withProjects.withoutSourcesOf(added, sources), Outcome{ForMap: true})
		outcome.Mode = Map
		return outcome, err
	}

	before := s.shown()
	if s.mode == Compare {
		versions, _ := split(added, next.isVersion)
		if len(versions) == 2 && drop.Old == "" {
			return s.finish(s, Outcome{Versions: []string{drop.keyOf(versions[0], next), drop.keyOf(versions[1], next)}})
		}
		next = next.withVersions(versions, drop, s.mainFile())
	} else {
		next, err = next.withAddedShown(added, before)
	}
	if err != nil {
		return Outcome{}, err
	}
	if len(projects) > 0 || before == nil {
		next = next.withOnlyEntry()
	}
	outcome := Outcome{IsNewPicture: s.mode == Running || !before.is(next.shown()) || s.Old != next.Old, Offer: s.offerToKeepSettings(next)}
	if len(s.byLabel())+len(projects) > 0 {
		outcome.Message = tellAdded(slices.Concat(projects, added, sources), leftOut)
	}
	return s.finish(next, outcome)
}

// keyOf returns the key under which a file was dropped. The session may already have the same file under another key.
func (d Drop) keyOf(held *File, s *Session) string {
	at := slices.IndexFunc(d.Files, func(f *File) bool { return f.Key == held.Key || s.isSameFile(f, held) })
	return d.Files[at].Key
}

func (s *Session) isProject(f *File) bool {
	return s.content(f).kind() == input.Config || f.Error == "" && path.Base(f.Name) == "topolens.yaml"
}

// isAcceptances is true for topolens.accepted.yaml, which only the check command reads.
func isAcceptances(f *File) bool { return path.Base(f.Name) == "topolens.accepted.yaml" }

func split(files []*File, is func(*File) bool) (those, others []*File) {
	for _, f := range files {
		if is(f) {
			those = append(those, f)
		} else {
			others = append(others, f)
		}
	}
	return those, others
}

func tellAdded(files []*File, leftOut int) string {
	message := "Added " + words.Count(len(files), "file") + "."
	if len(files) == 1 {
		message = "Added " + files[0].label() + "."
	}
	if leftOut > 0 {
		message += " Skipped " + words.Count(leftOut, "file") + " that topolens.yaml does not list."
	}
	return message
}

func (s *Session) isSameFile(a, b *File) bool {
	return a.Name == b.Name && a.Error == b.Error && s.content(a).isSameAs(s.content(b))
}

// withFiles returns a copy of the session with the files added, and the session's record of each file.
// A file that the session already has is not added again.
func (s *Session) withFiles(files []*File) (next *Session, held []*File) {
	next = s.copy()
	for _, f := range files {
		// The file replaces an earlier file of the same name whose text was lost in a reload.
		isLost := func(other *File) bool { return other.Name == f.Name && errors.Is(s.content(other).unread, errNotKept) }
		next.Files = slices.DeleteFunc(next.Files, isLost)
		if at := slices.IndexFunc(next.Files, func(other *File) bool { return s.isSameFile(f, other) }); at >= 0 {
			held = append(held, next.Files[at])
			continue
		}
		f = next.numbered(*f)
		if f.Number > 0 {
			s.texts.reread(f.Key)
		}
		next.Files = append(next.Files, f)
		held = append(held, f)
	}
	return next, held
}

// numbered numbers a file if another file already has its label.
func (s *Session) numbered(f File) *File {
	for slices.ContainsFunc(s.Files, func(other *File) bool { return other.label() == f.label() }) {
		f.Number = max(2, f.Number+1)
	}
	return &f
}

// isVersion is true if the file can go in one of Compare's boxes.
func (s *Session) isVersion(f *File) bool {
	return !s.content(f).isOfRunning() || s.content(f).mayDescribe()
}

// isForMap is true if the files describe many applications, and so belong on the map.
func (s *Session) isForMap(files []*File, isArchive bool) (bool, error) {
	if s.mode == Running || s.mode == Map || len(files) == 0 {
		return s.mode == Map, nil
	}
	_, files = split(files, func(f *File) bool { return s.content(f).isOnlyListing() })
	versions, _ := split(files, s.isVersion)
	has := func(is func(*content) bool) bool {
		return slices.ContainsFunc(files, func(f *File) bool { return is(s.content(f)) })
	}
	if s.mode == Compare {
		return len(versions) > 2 || has(func(c *content) bool { return c.kind() == input.Hetida }), nil
	}
	if !has(func(c *content) bool { return len(c.recorded()) > 0 }) {
		isMany := (len(files) > 1 || isArchive) && s.countListed(files) != 1
		return isMany || has(func(c *content) bool { return c.kind() != input.Descriptions }), nil
	}
	if len(files) == 1 {
		return false, nil
	}
	alone := s.alone(files)
	return alone.isOfMany(), alone.checkCore()
}

// alone returns a session with only these files and the topolens.yaml files of s.
func (s *Session) alone(files []*File) *Session {
	projects, _ := split(s.Files, s.isProject)
	return &Session{value: value{Files: slices.Concat(projects, files), Sources: s.Sources}, mode: s.mode, texts: s.texts}
}

// withVersions fills Compare's boxes. A single file goes where it was dropped, or else in the first empty box.
func (s *Session) withVersions(versions []*File, drop Drop, main *File) *Session {
	next := s.copy()
	if len(versions) == 2 && drop.keyOf(versions[0], s) != drop.Old {
		slices.Reverse(versions)
	}
	old := s.file(s.Old)
	switch {
	case len(versions) == 0:
		return s.withOld(s.Old, main)
	case len(versions) == 2:
		next.Old = versions[0].Key
		next.Main = versions[1].Key
	case drop.Box == "old", drop.Box == "" && (old == nil || s.content(old).isBlank()):
		return s.withOld(versions[0].Key, main)
	default:
		next.Main = versions[0].Key
	}
	next.Description = nil
	return next
}

// withAddedShown shows the description in the added files, and opens Running if they are runtime files.
func (s *Session) withAddedShown(added []*File, before *description) (*Session, error) {
	if len(added) == 0 {
		return s.stillShowing(before), nil
	}
	alone := s.alone(added)
	if err := alone.checkCore(); err != nil {
		return nil, err
	}
	brought := alone.shown()
	isInLog := brought != nil && len(s.Files) > 1 && s.content(brought.file).isLog()
	isAnother := before != nil && brought != nil && !before.isOfSameApplicationAs(brought)

	next := s.copy()
	tellsOfRunning := func(f *File) bool {
		c := s.content(f)
		return len(c.recorded()) > 0 && !c.isOnlyListing() && (!c.mayDescribe() || len(added) > 1 || before != nil && !isAnother)
	}
	if (brought == nil || len(s.Files) > 1) && slices.ContainsFunc(added, tellsOfRunning) {
		next.mode = Running
	}
	if err := next.checkCore(); err != nil {
		return nil, err
	}
	switch {
	case brought == nil && len(added) == 1 && next.mode != Running && !s.content(added[0]).isOfRunning():
		next.Main = added[0].Key // the answer then explains what is wrong with the file
		next.Description = nil
	case brought == nil, brought.isGuess && len(added) > 1:
		next = next.stillShowing(before)
	case !isInLog:
		next = next.showing(brought, brought.is)
	case before == nil, isAnother && (s.mode == Analyze || len(added) >= wholeSet):
		next = next.showing(brought, brought.isOfSameApplicationAs)
	default:
		next = next.stillShowing(before)
	}
	return next, nil
}
