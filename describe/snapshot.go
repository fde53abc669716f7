package describe

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"topolens/internal/util/order"
	"topolens/internal/util/words"
	"topolens/topology"
)

// A snapshot is a description, followed by a section of facts. Its sources file is a second section with the same grammar.
// Users commit these files, so the words must not change.
const (
	snapshotHeader = "Topolens snapshot, version "
	sourcesHeader  = "Topolens sources, version "
	snapshotEnd    = "End of snapshot."
	sourcesEnd     = "End of sources."
	sectionVersion = "1"
	// checksumKey ties a sources file to a description. After an edit, the same generated name can mean another operator.
	checksumKey = "description"
)

// SourcesExtension replaces the extension of a snapshot's file, to give the name of its sources file.
const SourcesExtension = ".sources"

// section is the lines from a header to its end line.
type section struct {
	isSources bool
	line      int
	version   string
	id        string // of the application
	facts     map[topology.Subject]topology.Facts
	lines     map[topology.Subject]int // the first line about each subject
	problems  []Problem
}

// cutSections removes the sections from the lines, because a fact can look like a part of a description.
func cutSections(lines []line) (rest []line, sections []*section) {
	first := slices.IndexFunc(lines, startsSection)
	if first < 0 {
		return lines, nil
	}
	rest = slices.Clone(lines[:first])
	for lines = lines[first:]; len(lines) > 0; {
		if !startsSection(lines[0]) {
			rest = append(rest, lines[0])
			lines = lines[1:]
			continue
		}
		s, length := readSection(lines)
		sections = append(sections, s)
		lines = lines[length:]
	}
	return rest, sections
}

// startsSection is also true for a damaged header, and for an end line that has lost its header.
// Otherwise the snapshot would silently become a plain description.
func startsSection(l line) bool {
	return strings.Contains(l.text, " s") && containsAny(l.text, "Topolens snapshot,", sourcesHeader, snapshotEnd)
}

// readSection reads the section that starts at the first line, and returns its number of lines.
func readSection(lines []line) (s *section, length int) {
	s = &section{line: lines[0].number, facts: map[topology.Subject]topology.Facts{}, lines: map[topology.Subject]int{}}
	header, end := snapshotHeader, snapshotEnd
	if strings.Contains(lines[0].text, sourcesHeader) && !strings.Contains(lines[0].text, snapshotHeader) {
		s.isSources = true
		header, end = sourcesHeader, sourcesEnd
	}
	before, after, _ := strings.Cut(lines[0].text, header)
	s.version = after[:len(after)-len(strings.TrimLeft(after, "0123456789"))]
	prefix := strings.TrimSpace(before)
	suffix := strings.TrimSpace(after[len(s.version):])
	if s.version == "" {
		s.problems = []Problem{{s.line, "the line “" + header + sectionVersion + "” is missing or damaged; run topolens capture again"}}
		return s, 1
	}
	if strings.Contains(before, "Sub-topology") || strings.Contains(after, " = ") {
		s.problems = []Problem{{s.line, "the snapshot has lost its line breaks; use the file that topolens capture wrote"}}
		return s, 1
	}
	for length = 1; length < len(lines); length++ {
		l := lines[length]
		if strings.Contains(l.text, end) {
			return s, length + 1
		}
		if startsSection(l) || containsAny(l.text, "Topologies:", "Sub-topology: ") {
			break
		}
		s.add(l, prefix, suffix)
	}
	last := lines[length-1].number
	s.problems = append(s.problems, Problem{last, "the snapshot is cut off: the line " + words.Quote(end) + " is missing"})
	return s, length
}

// add reads one line. The prefix and the suffix surround the header too, as a comment sign or a log's format does.
func (s *section) add(l line, prefix, suffix string) {
	text, hasSuffix := strings.CutSuffix(strings.TrimSpace(l.text), suffix)
	subject, key, value, isFact := parseFact(text)
	if !isFact || !hasSuffix {
		if strings.TrimSpace(text) != prefix {
			s.problems = append(s.problems, Problem{l.number, "this line of the snapshot is damaged; run topolens capture again"})
		}
		return
	}
	if s.facts[subject] == nil {
		s.facts[subject] = topology.Facts{}
		s.lines[subject] = l.number
	}
	if other, isRepeated := s.facts[subject][key]; isRepeated && other != value {
		s.problems = append(s.problems, Problem{l.number, "the snapshot has two values for this fact; run topolens capture again"})
	}
	s.facts[subject][key] = value
	if subject.Kind == topology.OfApplication {
		s.id = subject.Name
	}
}

var subjectKinds = []topology.SubjectKind{topology.OfApplication, topology.OfNode, topology.OfStore, topology.OfTopic, topology.OfType}

// parseFact reads "KIND NAME KEY = VALUE". It ignores what stands before KIND, such as a log's timestamp.
func parseFact(text string) (subject topology.Subject, key, value string, isFact bool) {
	left, value, hasValue := strings.Cut(text, " = ")
	fields := strings.Fields(left)
	if !hasValue || len(fields) < 3 {
		return subject, "", "", false
	}
	fields = fields[len(fields)-3:]
	name, badName := url.PathUnescape(fields[1])
	key, badKey := url.PathUnescape(fields[2])
	value, badValue := url.PathUnescape(strings.TrimSpace(value))
	subject = topology.Subject{Kind: topology.SubjectKind(fields[0]), Name: name}
	return subject, key, value, slices.Contains(subjectKinds, subject.Kind) && errors.Join(badName, badKey, badValue) == nil
}

// whyOnlySections explains a text that has a section but no description.
func whyOnlySections(sections []*section) error {
	switch {
	case len(sections) == 0:
		return nil
	case sections[0].isSources:
		return errors.New("no topology description found: this is a sources file; give it together with the .txt file of the same name")
	case len(sections[0].problems) > 0:
		return errors.New(sections[0].problems[0].Message)
	}
	return errors.New("no topology description found: this is only the end of a snapshot; copy the file from its first line")
}

// IsSources reports whether the text is a sources file without its snapshot.
func IsSources(text string) bool {
	return strings.Contains(text, sourcesHeader) && !strings.Contains(text, snapshotHeader)
}

// attachSections gives each section of facts to the description before it, and each sources section to its snapshot.
func attachSections(sections []*section, found []*Description) error {
	for _, s := range sections {
		if !s.isSources && s.version != sectionVersion && s.version != "" {
			return fmt.Errorf("line %d: the snapshot has version %s, and this Topolens reads only version %s; upgrade Topolens",
				s.line, words.Quote(s.version), sectionVersion)
		}
	}
	for _, s := range sections {
		if !s.isSources {
			s.attachFacts(descriptionBefore(s.line, found))
		}
	}
	attachSources(sections, found)
	return nil
}

// descriptionBefore returns the last description that starts before the line and has no facts yet.
// Line numbers alone are not enough, because one line of JSON can contain several snapshots.
func descriptionBefore(line int, found []*Description) *Description {
	best := found[0]
	for _, d := range found[1:] {
		if d.Topology.Line <= line && (d.Topology.Line > best.Topology.Line || best.Topology.Snapshot != nil) {
			best = d
		}
	}
	return best
}

func (s *section) attachFacts(d *Description) {
	if d.Topology.Snapshot != nil || d.Topology.Line > s.line {
		d.Problems = append(d.Problems, Problem{s.line, "these facts follow no description; copy the snapshot from its first line"})
		return
	}
	if len(d.Problems) == 0 {
		s.checkSubjects(d.Topology)
	}
	d.Problems = append(d.Problems, s.problems...)
	order.Sort(d.Problems, func(a, b Problem) int { return a.Line - b.Line })
	snapshot := &topology.Snapshot{ApplicationID: s.id, Facts: s.facts}
	d.Topology.Attach(snapshot)
	// An id in the text around the snapshot wins, because a test may make up its id.
	d.ApplicationID = cmp.Or(d.ApplicationID, s.id)
}

// checkSubjects reports facts that belong to another description, as happens after an edit by hand or a bad merge.
func (s *section) checkSubjects(t *topology.Topology) {
	isPrinted := map[topology.Subject]bool{}
	for node := range t.Nodes() {
		isPrinted[topology.Subject{Kind: topology.OfNode, Name: node.Name}] = true
		for _, store := range node.Stores {
			isPrinted[topology.Subject{Kind: topology.OfStore, Name: store}] = true
		}
		for _, topic := range node.Topics {
			isPrinted[topology.Subject{Kind: topology.OfTopic, Name: topic}] = true
		}
	}
	for subject, line := range s.lines {
		if !isPrinted[subject] && subject.Kind != topology.OfApplication && subject.Kind != topology.OfType {
			s.problems = append(s.problems, Problem{line, "the description has no " + string(subject.Kind) + " " +
				words.Quote(subject.Name) + ", but the snapshot has facts about it; run topolens capture again"})
		}
	}
}
