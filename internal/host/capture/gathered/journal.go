package gathered

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// journalFormat changes whenever the agent's events do. The raw files are never stored, so only the current format is read.
const journalFormat = 1

// event is one line of a journal. Exactly one field is set.
type event struct {
	Started                   *start
	Loaded, Building, Refused *struct{}
	Given, Unstoppable        *struct{}
	Stopped                   *stop
	Failed                    *failure
	Class                     *rawClass
	Schema                    *rawSchema
	Topology                  *rawTopology
	Stacks                    *rawStacks
	Reached                   *rawReach
	Default                   *rawDefault
	Seen                      *rawSeen
}

type start struct {
	Format int
	Folder string
}

type stop struct {
	WasBusy   bool
	Unreached int
}

type failure struct{ Step, Exception string }

// rawTopology has nil for whatever the agent did not find in this release of Kafka.
type rawTopology struct {
	Number                         int
	Version, Description           string
	Given, Effective, TopicConfigs map[string]string
	Nodes                          map[string]rawNode
	Stores                         map[string]rawStore
	InternalTopics                 map[string]object
	Copartitioned                  [][]string

	// These come from later events.
	stacks   rawStacks
	reached  []rawReach
	defaults map[string]rawDefault // by side
	seen     []rawSeen
}

type rawNode struct {
	Factory, Supplier object
	Resets            map[string]string
}

type rawStore struct {
	Declared object
	Built    struct {
		Builder object
		Layers  []string
	}
	HasChangelog *bool
	SourceTopic  string
}

type rawStacks struct {
	Topology               int
	Rank                   string
	Frames                 []Frame
	Nodes, Windows, Stores map[string][]int
	Calls                  map[string]string
}

type rawReach struct {
	Topology    int
	Constructor string
	Stack       []Frame
}

type rawDefault struct {
	Topology     int
	Side         string
	IsConfigured bool
	Serde        object
}

type rawSeen struct {
	Topology               int
	Kind, Name, Side, Type string
}

// journal is all that the agent wrote in one JVM.
type journal struct {
	hasLoaded, hasBuilt, wasGiven, wasRefused, couldNotStop, isCutOff bool

	folder     string
	stop       *stop
	failures   []failure
	topologies []*rawTopology
	byNumber   map[int]*rawTopology
	classes    map[string][]*rawClass // several if class loaders disagree
	schemas    map[string]*rawSchema
}

func eachJournal(dir string, visit func(*journal) error) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".jsonl" {
			continue
		}
		j, err := readJournal(filepath.Join(dir, entry.Name()))
		if err == nil {
			err = visit(j)
		}
		if err != nil {
			return fmt.Errorf("the agent's file %s cannot be read: %w", entry.Name(), err)
		}
	}
	return nil
}

func readJournal(path string) (*journal, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	j := &journal{byNumber: map[int]*rawTopology{}, classes: map[string][]*rawClass{}, schemas: map[string]*rawSchema{}}
	lines := bufio.NewReader(file)
	for number := 1; ; number++ {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			j.isCutOff = len(line) > 0
			return j, nil
		}
		if err == nil {
			err = j.add(line)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
	}
}

func (j *journal) add(line []byte) error {
	var e event
	if err := json.Unmarshal(line, &e); err != nil {
		return err
	}
	switch {
	case e.Started != nil && e.Started.Format != journalFormat:
		return errors.New("the agent belongs to another release of Topolens; use the agent of this release")
	case e.Started != nil:
		j.folder = e.Started.Folder
	case e.Loaded != nil:
		j.hasLoaded = true
	case e.Building != nil:
		j.hasBuilt = true
	case e.Given != nil:
		j.wasGiven = true
	case e.Refused != nil:
		j.wasRefused = true
	case e.Unstoppable != nil:
		j.couldNotStop = true
	case e.Stopped != nil:
		j.stop = e.Stopped
	case e.Failed != nil:
		j.failures = append(j.failures, *e.Failed)
	case e.Class != nil:
		j.classes[e.Class.Name] = append(j.classes[e.Class.Name], e.Class)
	case e.Schema != nil:
		j.schemas[e.Schema.Name] = e.Schema
	case e.Topology != nil:
		e.Topology.defaults = map[string]rawDefault{}
		j.topologies = append(j.topologies, e.Topology)
		j.byNumber[e.Topology.Number] = e.Topology
	case e.Stacks != nil:
		return j.update(e.Stacks.Topology, func(t *rawTopology) { t.stacks = *e.Stacks })
	case e.Reached != nil:
		return j.update(e.Reached.Topology, func(t *rawTopology) { t.reached = append(t.reached, *e.Reached) })
	case e.Seen != nil:
		return j.update(e.Seen.Topology, func(t *rawTopology) { t.seen = append(t.seen, *e.Seen) })
	case e.Default != nil:
		return j.update(e.Default.Topology, func(t *rawTopology) { t.addDefault(*e.Default) })
	}
	return nil
}

func (j *journal) update(number int, change func(*rawTopology)) error {
	t := j.byNumber[number]
	if t == nil {
		return errors.New("it refers to a topology that the file does not have")
	}
	change(t)
	return nil
}

// addDefault prefers the serde that Kafka configured. If tests configure it for different types, it names all of them, and so none.
func (t *rawTopology) addDefault(d rawDefault) {
	old, isRepeated := t.defaults[d.Side]
	switch {
	case !isRepeated || d.IsConfigured && !old.IsConfigured:
		t.defaults[d.Side] = d
	case d.IsConfigured == old.IsConfigured:
		old.Serde = old.Serde.commonWith(d.Serde)
		t.defaults[d.Side] = old
	}
}

// isQuarkus reports whether Quarkus started Kafka Streams. It runs only one topology, but builds that topology more than once.
func (j *journal) isQuarkus() bool {
	return slices.ContainsFunc(j.topologies, func(t *rawTopology) bool {
		return slices.ContainsFunc(t.reached, func(reach rawReach) bool {
			return len(reach.Stack) > 0 && strings.HasPrefix(reach.Stack[0].Class, "io.quarkus.kafka.streams.")
		})
	})
}
