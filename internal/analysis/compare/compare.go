// Package compare says whether one version of a topology can safely replace another.
//
// It works in two stages. match.go proposes which nodes and topics of the two versions are the same. The checks then verify
// that nothing differs under that pairing: each store and topic, the predecessors of each node, each key and each task.
// Anything that they cannot show to be unchanged becomes a Change. Only the rest is compatible.
package compare

import (
	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/topology"
)

// Verdict is how safe a change is.
type Verdict = finding.Severity

// The verdicts, worst first.
const (
	Breaking   = finding.Breaking
	Caution    = finding.Caution
	Compatible = finding.Compatible
)

// verdictOf returns the worst severity among the changes.
func verdictOf(changes []Change) Verdict {
	verdict := Compatible
	for _, change := range changes {
		if change.Severity.Rank() < verdict.Rank() {
			verdict = change.Severity
		}
	}
	return verdict
}

// OldKey returns the key, in the merged picture, of a node, topic or store that only the old version has.
func OldKey(key topology.Key) topology.Key { return "old/" + key }

// Comparison is two versions of a topology, matched.
type Comparison struct {
	Old, New *analyzer.Analysis

	// Changes has one entry for each node, topic or store that differs. Result groups the entries that have the same cause.
	Changes []Change

	Nodes  Pairs[*topology.Node]
	Stores Pairs[*topology.Store]
	Topics Pairs[*topology.Topic]
	Subs   Pairs[*topology.SubTopology]

	old, updated  *version
	byID          map[string]*vertex
	pins          analyzer.PinSet
	pinFor        map[topology.Key]*analyzer.Pin // nil for a name that cannot be kept
	unkept, unfit []string                       // see Plan

	rerouted map[*vertex]bool           // vertices of either version whose predecessors changed
	misfit   map[*topology.Store]string // for a new store, why its old entries would be wrong
	rekeyed  map[*topology.Topic]bool   // by new topic
	drain    []string
	newGroup bool // see Plan

	rewindowed  map[*topology.Store]bool // new stores whose window has a different kind
	resized     map[*topology.Store]bool // new stores whose window has a different size or advance
	hasNewGrace map[*topology.Store]bool // new stores whose retention follows a changed grace period, gap or join window
	unchecked   []string                 // the facts that are unknown in a snapshot

	sharedSerdeChanges sharedSerdeChanges
}

// Pairs maps each element that both versions have to its partner, in both directions.
type Pairs[T comparable] map[T]T

func (p Pairs[T]) add(old, updated T) { p[old], p[updated] = updated, old }

// Has reports whether the element has a partner.
func (p Pairs[T]) Has(part T) bool {
	_, ok := p[part]
	return ok
}

// Compare matches the versions and judges each difference.
func Compare(old, updated *analyzer.Analysis) *Comparison {
	old, updated = withSharedFacts(old, updated)
	old, updated = old.WithoutSettingsThatHide(updated), updated.WithoutSettingsThatHide(old)
	c := &Comparison{
		Old:      old,
		New:      updated,
		old:      newVersion(old),
		updated:  newVersion(updated),
		rerouted: map[*vertex]bool{},
		misfit:   map[*topology.Store]string{},
		rekeyed:  map[*topology.Topic]bool{},

		rewindowed:  map[*topology.Store]bool{},
		resized:     map[*topology.Store]bool{},
		hasNewGrace: map[*topology.Store]bool{},
	}
	match(c.versions())
	findMerges(c.old, c.updated)
	c.pairVertices()
	c.nameByLines()
	c.pairStores()
	c.pairSubTopologies()

	c.compareRoutes()
	c.compareKeys()
	c.compareFeeds()
	c.compareFacts()
	c.findPins()
	c.compareStores()
	c.compareInternalTopics()
	c.compareCrossings()
	c.comparePartitions()
	c.compareTasks()
	c.compareEnds()
	c.compareStatelessProcessors()
	c.compareConsumerGroup()
	c.compareErrors()
	return c
}

func (c *Comparison) versions() [2]*version { return [2]*version{c.old, c.updated} }

func (c *Comparison) add(k *kind, change Change) {
	c.Changes = append(c.Changes, c.located(k.of(change)))
}

// Moved reports whether a matched node of either version is now in a different sub-topology.
func (c *Comparison) Moved(node *topology.Node) bool {
	partner := c.Nodes[node]
	return partner != nil && c.Subs[node.SubTopology] != partner.SubTopology
}
