package analyzer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"topolens/topology"
)

// Pin is one call that gives a store or an internal topic a name.
type Pin struct {
	Call        string `json:"call"`
	NodeInWords string `json:"step"` // the name of the node whose operator gets the call
	Name        string `json:"name"` // the name of the store or topic in the description
	// Source is the line of the user's code that gets the call.
	Source topology.Location `json:"source,omitzero"`

	Node *topology.Node `json:"-"`
	// hint says how to pass the call, where that is not obvious.
	hint string `json:"-"`
	// IsNew is true if the pin only stops a new store or topic from getting an old name, and restores no name.
	IsNew bool `json:"-"`
	// Keys lists all the stores and topics that the pin names.
	Keys []topology.Key `json:"-"`
}

// Place says where to put the pin in the code. The argument is a phrase that names the pin's Node.
func (p *Pin) Place(step string) string {
	switch p.Node.Operator() {
	case topology.JoinWindow:
		// One join has two such processors. Their numbers would make it look like two joins.
		switch {
		case !topology.HasGeneratedPart(p.Node.Name):
			step = " that includes " + step
		case p.Node.Location.IsKnown():
			step = strings.TrimPrefix(step, WhatNodeIs(p.Node))
		default:
			step = strings.TrimPrefix(step, NodeInWords(p.Node))
		}
		return p.hint + " in the StreamJoined of the stream-stream join" + step +
			". In persistentWindowStore(), set windowSize to JoinWindows.size(), and retention to windowSize plus the grace period"
	case topology.ForeignKeyReceive:
		step = "the join that includes " + step
	}
	if p.hint != "" {
		step += ", " + p.hint
	}
	return step
}

// callSite is one DSL call, with the stores and topics that get their names from it.
type callSite struct {
	parts []namedPart
	// saves is how many fewer numbers the call uses once it is pinned. Every later generated name shifts by that amount.
	saves  int
	unsure bool // saves is a guess
	// mayBePinned is true if a name that looks generated may already be a pin. Pinning it would then save no numbers.
	mayBePinned bool
	// needsPin is true if the other pins would change this site's current name.
	needsPin bool
	hint     string // the default hint of this site's pins
	// pins returns the calls that give the parts those names, or nil if no call can. A blank name means that any name is fine.
	pins func(names []string) []Pin
	// partialPins is an optional fallback for when pins returns nil. It names every part except the last.
	partialPins func(names []string) []Pin
}

// namedPart is a store or an internal topic.
type namedPart struct {
	key   topology.Key
	name  string
	index int // the generated number in the name; -1 if the user gave it
}

func (s *callSite) position() int {
	return slices.MaxFunc(s.parts, func(a, b namedPart) int { return a.index - b.index }).index
}

// pin writes a Java call with one string argument. For the characters that a name can contain, Go's quoting matches Java's.
func (s *callSite) pin(method, argument string, step *topology.Node, hint string) []Pin {
	keys := make([]topology.Key, len(s.parts))
	for i, p := range s.parts {
		keys[i] = p.key
	}
	return []Pin{{
		Call:        fmt.Sprintf("%s(%q)", method, argument),
		NodeInWords: step.Name,
		Name:        s.parts[0].name,
		Source:      step.Location,
		Node:        step,
		hint:        cmp.Or(hint, s.hint),
		Keys:        keys,
	}}
}

// newName returns a name that cannot clash with a generated name.
func (s *callSite) newName() string {
	if s.position() < 0 {
		return "new-" + s.parts[0].name
	}
	return fmt.Sprint("new-", s.position())
}

// pinWithSuffixes pins parts whose names Kafka builds from one stem, with a different suffix for each part.
func (s *callSite) pinWithSuffixes(method string, step *topology.Node, names []string, suffixes ...string) []Pin {
	stem := ""
	for i, name := range names {
		if own, ok := strings.CutSuffix(name, suffixes[i]); name != "" && (!ok || own != cmp.Or(stem, own)) {
			return nil
		} else if name != "" {
			stem = own
		}
	}
	return s.pin(method, cmp.Or(stem, s.newName()), step, "")
}

// siteFinder groups a topology's stores and internal topics by call site.
type siteFinder struct {
	*nameCounter
	wanted map[topology.Key]string
	placed map[topology.Key]bool
}

func (a *Analysis) callSites(wanted map[topology.Key]string) (sites []*callSite) {
	f := &siteFinder{a.nameCounter(), wanted, map[topology.Key]bool{}}
	add := func(s *callSite) {
		sites = append(sites, s)
		for _, p := range s.parts {
			f.placed[p.key] = true
		}
	}
	for _, store := range a.Stores {
		if !f.placed[store.Key()] && !topology.IsSharedJoinStore(store.Name) {
			add(f.storeSite(store))
		}
	}
	for _, store := range a.Stores {
		if !f.placed[store.Key()] {
			add(&callSite{parts: []namedPart{f.store(store)}, pins: noPins})
		}
	}
	for _, topic := range a.Topics {
		if topic.IsInternal() && !f.placed[topic.Key()] {
			add(f.topicSite(topic))
		}
	}
	slices.SortStableFunc(sites, func(a, b *callSite) int { return a.position() - b.position() })
	return sites
}

func noPins([]string) []Pin { return nil }

func (f *siteFinder) store(store *topology.Store) namedPart {
	return namedPart{store.Key(), store.Name, f.numberOfStore(store)}
}

func (f *siteFinder) topic(topic *topology.Topic) namedPart {
	_, index := topology.Unnumbered(f.BareName(topic))
	return namedPart{topic.Key(), f.BareName(topic), index}
}
