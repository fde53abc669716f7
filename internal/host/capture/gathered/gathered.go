// Package gathered turns the raw files that the Java agent wrote into snapshots. The agent only reports what it saw in the JVM.
// This package decides what that means.
package gathered

import (
	"fmt"
	"slices"

	"topolens/internal/util/words"
	"topolens/topology"
)

// The environment variables that the agent reads.
const (
	// DirVariable names the folder for the raw files. The agent does nothing unless that folder exists.
	DirVariable = "TOPOLENS_CAPTURE_DIR"
	// StopVariable, if it is "true", ends an application once it is captured, before it contacts a broker.
	StopVariable = "TOPOLENS_CAPTURE_STOP"
)

// Frame is one line of a stack trace.
type Frame struct {
	Class  string // the binary name, such as shop.Shop$Totals
	Method string
	File   string // the bare file name in the class file, or blank
	Line   int    // 0 if the class file has no line numbers
}

// Class helps to find the declaration of a class or an enum.
type Class struct {
	Name string // the binary name, such as shop.Shop$Total
	// Members has an entry for each fact key that starts with field., hidden. or constant.
	Members map[string]Member
}

// Member is a field, a getter or a constant, by its name in the code.
type Member struct {
	Name  string
	Class string // the binary name of the class that declares it, which may be a superclass
}

// Target is the class of Kafka that received a topology.
type Target string

// The classes that receive a topology.
const (
	KafkaStreams Target = "KafkaStreams"
	TestDriver   Target = "TopologyTestDriver"
)

// Reach is one place where the code passed a topology to Kafka.
type Reach struct {
	Target Target
	Stack  []Frame // innermost first, starting at the caller of Kafka
	Folder string  // the name of the JVM's working folder; Maven and Gradle run a test in its module's folder
}

// Topology is one distinct combination of an application id, a description and facts.
type Topology struct {
	// Description is the output of describe(), without the addresses of lambdas and objects.
	Description string
	// Model has a Snapshot without Locations. The snapshot's file is Description + describe.PrintFacts(Model.Snapshot).
	Model *topology.Topology
	// Stacks has the keys topology.SourceKey and topology.WindowKey. Each stack is innermost first, and starts at the caller of Kafka.
	Stacks map[topology.Subject]map[string][]Frame
	// Classes has an entry for each type of kind class or enum, by the type's name.
	Classes map[string]Class
	Reached []Reach
	// HasID is false if the test set no application.id, and the driver invented one.
	HasID bool
	// Notes are whole sentences for the user.
	Notes []string
}

// Activity says what the agent saw in all JVMs. It explains an empty result.
type Activity struct {
	JVMs        int // that loaded the agent
	WithStreams int // the JVMs that loaded Kafka Streams
	WithBuilder int // the JVMs that began to build a topology, whether or not it reached Kafka
	WithReach   int // the JVMs that gave a topology to Kafka, whether or not Kafka could build it
	Stopped     int // the JVMs that the agent ended because of StopVariable
	// Notes are whole sentences for the user, such as a failure of the agent.
	Notes []string
}

// Read returns the distinct topologies in the agent's folder. Their order does not depend on the order of the tests.
func Read(dir string) ([]*Topology, error) { return ReadAs(dir, "") }

// ReadAs is like Read, but gives every topology this application id, unless the id is blank.
func ReadAs(dir, id string) ([]*Topology, error) {
	var drafts []*draft
	err := eachJournal(dir, func(j *journal) error {
		for _, raw := range j.topologies {
			d, err := newDraft(j, raw, id)
			if err != nil {
				return err
			}
			drafts = append(drafts, d)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return finishAll(unite(drafts)), nil
}

// ReadActivity returns what the agent saw besides topologies.
func ReadActivity(dir string) (Activity, error) {
	var a Activity
	err := eachJournal(dir, func(j *journal) error {
		a.add(j)
		return nil
	})
	slices.Sort(a.Notes)
	a.Notes = slices.Compact(a.Notes)
	return a, err
}

func (a *Activity) add(j *journal) {
	note := func(format string, values ...any) { a.Notes = append(a.Notes, fmt.Sprintf(format, values...)) }
	a.JVMs++
	if j.hasLoaded {
		a.WithStreams++
	}
	if j.hasBuilt {
		a.WithBuilder++
	}
	if j.wasGiven {
		a.WithReach++
	}
	if j.isCutOff {
		note("A JVM was killed or the disk was full while the agent was writing, so a topology or a type may be missing.")
	}
	for _, f := range j.failures {
		note("The agent failed with %s at the step %s, so some facts may be unknown. Please report this.", f.Exception, words.Quote(f.Step))
	}
	if j.wasRefused && len(j.topologies) == 0 {
		note("The application tried to contact a broker before it created KafkaStreams, and --stop refused that. " +
			"If the application creates or checks its topics when it starts, turn that off for the capture.")
	}
	if j.couldNotStop {
		note("The agent cannot keep this release of Kafka away from the broker, so it ended the application at once. " +
			"Capture a test instead of using --stop, or upgrade Topolens.")
	}
	if j.stop == nil {
		return
	}
	a.Stopped++
	if j.stop.WasBusy {
		note("The application was still working or sleeping when it was stopped. " +
			"If it creates another KafkaStreams later, that one is missing.")
	}
	if j.stop.Unreached > 0 && !j.isQuarkus() {
		note("The application also built a topology that had not reached KafkaStreams when it was stopped, so that one has no snapshot.")
	}
}
