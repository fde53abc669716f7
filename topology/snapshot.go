package topology

import (
	"strconv"
	"strings"
)

// Snapshot contains the facts that describe() hides, as topolens capture recorded them. docs/snapshot.md lists the keys.
type Snapshot struct {
	ApplicationID string
	Facts         map[Subject]Facts
	// Locations come from the snapshot's sources file. They are nil without that file, and are never compared.
	Locations map[Subject]map[string]Location
}

// SubjectKind says what a fact is about. Its value is the first word of the fact's line.
type SubjectKind string

// The kinds of subject.
const (
	OfApplication SubjectKind = "application"
	OfNode        SubjectKind = "node"
	OfStore       SubjectKind = "store"
	OfTopic       SubjectKind = "topic" // a repartition or subscription topic, by its printed name
	OfType        SubjectKind = "type"  // a class, an Avro schema or a Protobuf message
)

// Subject is the application, or one node, store, internal topic or type.
type Subject struct {
	Kind SubjectKind
	Name string
}

// Facts are the facts about one subject, by key. A nil map has no facts.
type Facts map[string]string

// The values that any fact can have.
const (
	UnknownFact = "unknown" // the fact could not be read
	NoneFact    = "none"    // the application does not set it
)

// Get returns a fact. It reports false if the fact is missing or unknown.
func (f Facts) Get(key string) (string, bool) {
	value, isThere := f[key]
	if !isThere || value == UnknownFact {
		return "", false
	}
	return value, true
}

// Number returns a fact that is a whole number. It reports false for any other value.
func (f Facts) Number(key string) (int64, bool) {
	n, err := strconv.ParseInt(f[key], 10, 64)
	return n, err == nil
}

// WithPrefix returns the facts whose keys start with the prefix, and removes the prefix from their keys.
func (f Facts) WithPrefix(prefix string) Facts {
	found := Facts{}
	for key, value := range f {
		if rest, hasPrefix := strings.CutPrefix(key, prefix); hasPrefix {
			found[rest] = value
		}
	}
	return found
}

// Location is a line of the user's code. The zero value means that the line is unknown.
type Location struct {
	File string `json:"file"` // relative to the root of the repository, with slashes
	Line int    `json:"line"`
}

// String returns the path and the line, such as "src/main/kotlin/OrderFlow.kt:84".
func (l Location) String() string { return l.File + ":" + strconv.Itoa(l.Line) }

// Short returns the file's name and the line, such as "OrderFlow.kt:84".
func (l Location) Short() string { return l.String()[strings.LastIndex(l.File, "/")+1:] }

// IsKnown reports whether the location has a file.
func (l Location) IsKnown() bool { return l.File != "" }

// Of returns the facts about one subject. A plain description has a nil Snapshot, and so no facts.
func (s *Snapshot) Of(kind SubjectKind, name string) Facts {
	if s == nil {
		return nil
	}
	return s.Facts[Subject{kind, name}]
}

// Application returns Kafka's version and the application's settings.
func (s *Snapshot) Application() Facts {
	if s == nil {
		return nil
	}
	return s.Of(OfApplication, s.ApplicationID)
}

// Location returns one line of the sources file, or the zero value.
func (s *Snapshot) Location(kind SubjectKind, name, key string) Location {
	if s == nil {
		return Location{}
	}
	return s.Locations[Subject{kind, name}][key]
}

// Attach gives the topology its snapshot, and each node its facts and its location. It also calls Finish.
func (t *Topology) Attach(s *Snapshot) {
	t.Snapshot = s
	for node := range t.Nodes() {
		node.Facts = s.Of(OfNode, node.Name)
		node.Location = s.Location(OfNode, node.Name, SourceKey)
		node.Via = s.Location(OfNode, node.Name, ViaKey)
		node.Caller = s.Location(OfNode, node.Name, CallerKey)
	}
	t.Finish()
}

// HasSources reports whether the topology is a snapshot with its sources file.
func (t *Topology) HasSources() bool { return t.Snapshot != nil && len(t.Snapshot.Locations) > 0 }
