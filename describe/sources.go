package describe

import (
	"path"
	"strconv"
	"strings"

	"topolens/internal/util/words"
	"topolens/topology"
)

// Sources is a sources file that was given beside its snapshot. It is read by itself, so that no damage in it can affect the snapshot.
type Sources struct {
	sections []*section
	// Fault explains the file if it fits no snapshot.
	Fault SourcesFault
}

// SourcesFault says why a sources file gives no lines.
type SourcesFault struct {
	Cause  string // continues a sentence that starts with the file
	Advice string
}

const captureAgain = "run topolens capture again"

var damagedSources = SourcesFault{"is damaged or outdated", captureAgain}

// ReadSources never fails. A damaged text gives Sources that fit no snapshot.
func ReadSources(text string) *Sources {
	if len(text) > MaxBytes {
		return &Sources{Fault: damagedSources}
	}
	_, sections := cutSections(unwrap(text))
	if _, has := mergeConflict(text); has {
		return &Sources{Fault: SourcesFault{"has a Git merge conflict", captureAgain}}
	}
	for _, s := range sections {
		if s.isSources && s.version != "" && s.version != sectionVersion {
			cause := "has version " + words.Quote(s.version) + ", and this Topolens reads only version " + sectionVersion
			return &Sources{sections, SourcesFault{cause, "upgrade Topolens"}}
		}
	}
	return &Sources{sections, damagedSources}
}

// IsSnapshot is a quick test for a text that may have a sources file.
func IsSnapshot(text string) bool { return strings.Contains(text, snapshotHeader) }

// SourcesPath returns the path of the sources file beside a snapshot.
func SourcesPath(snapshot string) string {
	extension := path.Ext(snapshot)
	if strings.Contains(extension, `\`) { // the dot is in a Windows folder's name
		extension = ""
	}
	return strings.TrimSuffix(snapshot, extension) + SourcesExtension
}

// Key is the same as the SourcesKey of the first snapshot that the file was written for. It is blank for a damaged file.
func (s *Sources) Key() string {
	for _, one := range s.sections {
		if one.isUsableSources() {
			return one.sourcesKey()
		}
	}
	return ""
}

// SourcesKey identifies the sources file that fits a snapshot. It is blank for a plain description.
func SourcesKey(t *topology.Topology) string {
	if t.Snapshot == nil {
		return ""
	}
	return t.Snapshot.ApplicationID + " " + checksum(t)
}

// AttachTo gives the lines to each snapshot that they were written for.
func (s *Sources) AttachTo(found []*Description) {
	attachSources(s.sections, found)
	for _, d := range found {
		d.UnusedSources = SourcesFault{}
		if d.Topology.Snapshot != nil && !d.Topology.HasSources() {
			d.UnusedSources = s.Fault
		}
	}
}

func (s *section) isUsableSources() bool {
	return s.isSources && len(s.problems) == 0 && s.version == sectionVersion
}

func (s *section) sourcesKey() string {
	return s.id + " " + s.facts[topology.Subject{Kind: topology.OfApplication, Name: s.id}][checksumKey]
}

// attachSources ignores a damaged or outdated section, because no verdict depends on it and a wrong line is worse than none.
func attachSources(sections []*section, found []*Description) {
	byChecksum := map[string]*section{}
	for _, s := range sections {
		if s.isUsableSources() {
			byChecksum[s.sourcesKey()] = s
		}
	}
	for _, d := range found {
		snapshot := d.Topology.Snapshot
		if snapshot == nil || len(byChecksum) == 0 {
			continue
		}
		if s := byChecksum[SourcesKey(d.Topology)]; s != nil {
			snapshot.Locations = s.locations()
			d.Topology.Attach(snapshot)
		}
	}
}

func (s *section) locations() map[topology.Subject]map[string]topology.Location {
	all := map[topology.Subject]map[string]topology.Location{}
	for subject, facts := range s.facts {
		for key, value := range facts {
			colon := strings.LastIndex(value, ":")
			line, err := strconv.Atoi(value[colon+1:])
			if colon <= 0 || err != nil || line < 1 || !isPrintablePath(value) {
				continue
			}
			if all[subject] == nil {
				all[subject] = map[string]topology.Location{}
			}
			all[subject][key] = topology.Location{File: value[:colon], Line: line}
		}
	}
	return all
}

// isPrintablePath rejects a path that could start a new line of an answer, or end a quoted name in a message.
func isPrintablePath(file string) bool {
	const longest = 1000
	return len(file) <= longest && words.OnOneLine(file) == file && !strings.ContainsAny(file, "“”")
}
