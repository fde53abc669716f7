package session

import (
	"cmp"
	"slices"
	"strings"

	"topolens/describe"
	"topolens/internal/identity"
	"topolens/internal/util/words"
)

// This file pairs the page's snapshots with their sources files. A sources file is never shown, and decides nothing but lines of code.

func (s *Session) isSources(f *File) bool {
	return strings.HasSuffix(f.Name, describe.SourcesExtension) && !s.plainContent(f).mayDescribe() || s.plainContent(f).isSources()
}

func (c *content) isSources() bool {
	is, _ := c.knownIsSources.get(func() (bool, error) { return describe.IsSources(c.text) && !c.mayDescribe(), nil })
	return is
}

func (c *content) isSnapshot() bool {
	is, _ := c.knownIsSnapshot.get(func() (bool, error) { return !c.isReduced() && describe.IsSnapshot(c.text), nil })
	return is
}

func (c *content) asSources() *describe.Sources {
	sources, _ := c.knownSources.get(func() (*describe.Sources, error) { return describe.ReadSources(c.text), nil })
	return sources
}

// sourcesKeys identify the sources files that fit the snapshots in the text.
func (c *content) sourcesKeys() []string {
	keys, _ := c.knownSourcesKeys.get(func() ([]string, error) {
		if !c.isSnapshot() {
			return nil, nil
		}
		var keys []string
		apps, err := c.applications()
		for _, app := range apps {
			for i := range app.Topologies {
				keys = append(keys, app.Topologies[i].SourcesKey())
			}
		}
		return words.WithoutBlanks(keys), err
	})
	return keys
}

// sourcesFile returns the sources file with that key, or nil.
func (s *Session) sourcesFile(key string) *File { return withKey(s.Sources, key) }

// content returns a file's text, with the sources files that fit it.
// Each such combination is cached, because several sessions use one text, and descriptions are compared by pointer.
func (s *Session) content(f *File) *content {
	c := s.plainContent(f)
	paired := s.sourcesOf(f)
	if paired == nil {
		return c
	}
	file := c.file
	var keys []string
	for _, sources := range paired {
		keys = append(keys, sources.Key)
		file.Sources = append(file.Sources, s.plainContent(sources).asSources())
	}
	if c.withSources == nil {
		c.withSources = map[string]*content{}
	}
	key := strings.Join(keys, "\n")
	c.withSources[key] = cmp.Or(c.withSources[key], &content{text: c.text})
	c.withSources[key].file = file
	return c.withSources[key]
}

// sourcesOf returns the sources file of each snapshot in a file. Two versions may have the same description, and then the names decide.
func (s *Session) sourcesOf(f *File) (paired []*File) {
	if len(s.Sources) == 0 {
		return nil
	}
	for _, key := range s.plainContent(f).sourcesKeys() {
		fitting, _ := split(s.Sources, func(sources *File) bool { return s.plainContent(sources).asSources().Key() == key })
		if fitting != nil {
			paired = append(paired, slices.MaxFunc(fitting, func(a, b *File) int {
				return cmp.Or(closeness(f, a)-closeness(f, b), a.Number-b.Number, strings.Compare(a.Name, b.Name))
			}))
		}
	}
	return paired
}

// closeness says how well the name of a sources file matches the name of a snapshot. Higher is better.
func closeness(snapshot, sources *File) int {
	switch wanted := sourcesName(snapshot); {
	case sources.Name == wanted && sources.Number == snapshot.Number:
		return 3
	case sources.Name == wanted:
		return 2
	case identity.PathsAgree(sources.Name, wanted):
		return 1
	}
	return 0
}

func sourcesName(snapshot *File) string {
	return describe.SourcesPath(cmp.Or(snapshot.Name, pastedName))
}

// pasteSources adds a sources file that was pasted into a text box, and leaves the box alone.
// The file is named after the text in the box, so that each of two versions keeps its own lines.
func (s *Session) pasteSources(key string, inBox *File) (Outcome, error) {
	pasted := &File{Key: key, Name: sourcesName(&File{})}
	next := s.copy()
	if inBox != nil && slices.Contains(s.plainContent(inBox).sourcesKeys(), s.plainContent(pasted).asSources().Key()) {
		pasted.Name = sourcesName(inBox)
		pasted.Number = inBox.Number
		_, next.Sources = split(s.Sources, func(f *File) bool { return f.label() == pasted.label() })
	}
	next, added := next.withSources([]*File{pasted})
	return s.finish(next, Outcome{Message: tellAdded(added, 0)})
}

// withSources returns a copy of the session with the sources files added, and the session's record of each.
func (s *Session) withSources(files []*File) (next *Session, held []*File) {
	onlySources := &Session{value: value{Files: s.Sources}, texts: s.texts}
	onlySources, held = onlySources.withFiles(files)
	next = s.copy()
	next.Sources = onlySources.Files
	return next, held
}

// usedSources lists the sources files that give lines of code to one of the files.
func (s *Session) usedSources(files []*File) map[string]bool {
	isUsed := map[string]bool{}
	for _, f := range files {
		for _, sources := range s.sourcesOf(f) {
			isUsed[sources.Key] = true
		}
	}
	return isUsed
}

// withoutSourcesOf removes the dropped sources files that go to the map with their snapshots.
func (s *Session) withoutSourcesOf(files, dropped []*File) *Session {
	isUsed := s.usedSources(files)
	next := s.copy()
	_, next.Sources = split(s.Sources, func(f *File) bool { return isUsed[f.Key] && slices.Contains(dropped, f) })
	return next
}

// listSources adds the sources files to what the page keeps and lists.
func (s *Session) listSources(in *Inputs) {
	isUsed := s.usedSources(s.Files)
	for _, f := range slices.SortedFunc(slices.Values(s.Sources), func(a, b *File) int { return strings.Compare(a.label(), b.label()) }) {
		in.Keys = append(in.Keys, f.Key)
		row := ListedFile{Key: f.Key, Name: f.label(), Note: "lines of code", IsLeftOut: !isUsed[f.Key]}
		switch sources := s.plainContent(f).asSources(); {
		case sources.Key() == "":
			row.Note = "this sources file " + sources.Fault.Cause + "; " + sources.Fault.Advice
			in.Stored[f.Key] = "" // do not store unknown text, which may contain passwords
		case row.IsLeftOut:
			row.Note = "not used; add the snapshot that topolens capture wrote together with this file"
		}
		in.Files = append(in.Files, row)
	}
}

// noteOfSnapshot says under a text box that the text is a snapshot. It is blank for a plain description.
func noteOfSnapshot(d *description, isOld bool) string {
	read, _ := d.app.Topologies[d.inApp].Description() // read already
	switch {
	case read.Topology.Snapshot == nil:
		return ""
	case read.Topology.HasSources():
		return "This is a snapshot, with the lines of your code."
	case isOld: // the answers name the lines of the new version, so do not ask for the old version's
		return "This is a snapshot."
	}
	return "This is a snapshot. To see the lines of your code, add its " + describe.SourcesExtension + " file."
}
