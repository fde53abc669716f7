package gathered

import (
	"cmp"
	"errors"
	"regexp"
	"strings"

	"topolens/describe"
	"topolens/topology"
)

const (
	unknown = topology.UnknownFact
	none    = topology.NoneFact

	// inventedID is the start of the id that TopologyTestDriver invents.
	inventedID = "dummy-topology-test-driver-app-id"
)

// draft is one topology as one JVM saw it. Its types are chosen only after it is united with its equals.
type draft struct {
	Topology
	id    string
	facts map[topology.Subject]topology.Facts
	slots map[slot]*candidates
	types *catalog
	rank  string // the draft with the lowest rank gives the stacks

	wantedDefaults map[string]bool // the default serdes that are used, but of which the agent saw no instance
	isUnfamiliar   bool            // Kafka lacks a field or has a class that the agent does not know
}

// reader fills in a draft.
type reader struct {
	*draft
	journal *journal
	raw     *rawTopology
}

func newDraft(j *journal, raw *rawTopology, id string) (*draft, error) {
	d := &draft{facts: map[topology.Subject]topology.Facts{}, slots: map[slot]*candidates{}, types: newCatalog(), rank: raw.stacks.Rank}
	d.wantedDefaults = map[string]bool{}
	d.Description = withoutAddresses(raw.Description)
	d.id = cmp.Or(id, raw.Given["application.id"], inventedID)
	d.HasID = d.id != inventedID
	var err error
	if d.Model, err = parse(d.Description); err != nil {
		return nil, err
	}
	r := reader{d, j, raw}
	r.readSettings()
	r.readNodes()
	r.readStores()
	r.readSeen()
	r.readStacks()
	return d, nil
}

func parse(description string) (*topology.Topology, error) {
	if strings.TrimSpace(description) == "Topologies:" {
		return &topology.Topology{}, nil
	}
	found, err := describe.Read(description)
	if err != nil {
		return nil, err
	}
	if problems := found[0].Problems; len(problems) > 0 {
		return nil, errors.New("the output of describe() is not understood: " + problems[0].Message)
	}
	return found[0].Topology, nil
}

var (
	extractor = regexp.MustCompile(`\(extractor class: .*`)
	address   = regexp.MustCompile(`(\$\$Lambda)[$/][0-9a-fx/$.]*|@[0-9a-f]{1,8}\b`)
)

func withoutAddresses(description string) string {
	return extractor.ReplaceAllStringFunc(description, func(text string) string { return address.ReplaceAllString(text, "$1") })
}

func (d *draft) of(kind topology.SubjectKind, name string) topology.Facts {
	subject := topology.Subject{Kind: kind, Name: name}
	if d.facts[subject] == nil {
		d.facts[subject] = topology.Facts{}
	}
	return d.facts[subject]
}

// missing returns the value of a fact that the agent should have found in Kafka's classes.
func (d *draft) missing() string {
	d.isUnfamiliar = true
	return unknown
}

// scalar returns a number or a boolean.
func (d *draft) scalar(o object) string {
	switch {
	case o.isNull():
		return none
	case o.scalar == "":
		return d.missing()
	}
	return o.scalar
}

func (d *draft) className(o object) string {
	switch {
	case o.isNull():
		return none
	case o.Class == "":
		return d.missing()
	}
	return o.name()
}

func (r reader) readStacks() {
	r.Stacks = map[topology.Subject]map[string][]Frame{}
	add := func(kind topology.SubjectKind, key string, paths map[string][]int) {
		for name, path := range paths {
			subject := topology.Subject{Kind: kind, Name: name}
			if r.facts[subject] == nil || r.facts[subject][topology.CallKey] == unknown {
				continue
			}
			if r.Stacks[subject] == nil {
				r.Stacks[subject] = map[string][]Frame{}
			}
			r.Stacks[subject][key] = r.raw.stacks.frames(path)
		}
	}
	add(topology.OfNode, topology.SourceKey, r.raw.stacks.Nodes)
	add(topology.OfNode, topology.WindowKey, r.raw.stacks.Windows)
	add(topology.OfStore, topology.SourceKey, r.raw.stacks.Stores)
	// The repartition that an aggregation causes has no window, although it is made in the same call.
	for subject, stacks := range r.Stacks {
		if r.facts[subject][topology.WindowKey] == "" {
			delete(stacks, topology.WindowKey)
		}
	}
	for _, reach := range r.raw.reached {
		target := TestDriver
		if strings.Contains(reach.Constructor, "."+string(KafkaStreams)+".") {
			target = KafkaStreams
		}
		r.Reached = append(r.Reached, Reach{target, reach.Stack, r.journal.folder})
	}
}

func (s rawStacks) frames(path []int) []Frame {
	frames := make([]Frame, 0, len(path))
	for _, index := range path {
		if index >= 0 && index < len(s.Frames) {
			frames = append(frames, s.Frames[index])
		}
	}
	return frames
}
