package analyzer

import (
	"cmp"
	"strings"

	"topolens/topology"
)

// SourceOf returns the line of the user's code that makes a node, store, topic or sub-topology. It is the zero value if that is unknown.
func (a *Analysis) SourceOf(key topology.Key) topology.Location { return a.sources[key] }

// SourceAmong is SourceOf for the named topologies of one application. A key that means two different lines has no line.
func SourceAmong(analyses []*Analysis) func(topology.Key) topology.Location {
	return func(key topology.Key) (found topology.Location) {
		for _, a := range analyses {
			source := a.SourceOf(key)
			if source.IsKnown() && found.IsKnown() && source != found {
				return topology.Location{}
			}
			found = cmp.Or(found, source)
		}
		return found
	}
}

func (a *Analysis) findSources() map[topology.Key]topology.Location {
	if !a.Topology.HasSources() {
		return nil
	}
	sources := map[topology.Key]topology.Location{}
	for node := range a.Topology.Nodes() {
		sources[node.Key()] = node.Location
		if node.IsPatternSource() || node.IsDynamicSink() {
			sources[node.UnnamedTopicKey()] = node.Location
		}
	}
	for _, sub := range a.Topology.SubTopologies {
		sources[sub.Key()] = FirstSource(sub.Nodes)
	}
	for _, topic := range a.Topics {
		sources[topic.Key()] = cmp.Or(FirstSource(topic.Sinks), FirstSource(topic.Sources))
	}
	for _, store := range a.Stores {
		own := a.Topology.Snapshot.Location(topology.OfStore, store.Name, topology.SourceKey)
		sources[store.Key()] = cmp.Or(own, a.Owner(store).Location)
	}
	return sources
}

// FirstSource returns the line of the first node whose line is known.
func FirstSource(nodes []*topology.Node) topology.Location {
	for _, node := range nodes {
		if node.Location.IsKnown() {
			return node.Location
		}
	}
	return topology.Location{}
}

// addSource adds the line of the user's code to the details, and for a node the other lines that lead to its call.
func (a *Analysis) addSource(d *Details) {
	d.Source = a.SourceOf(d.Key)
	for node := range a.Topology.Nodes() {
		if d.Source.IsKnown() && node.Key() == d.Key {
			d.Via = node.Via
			d.Caller = node.Caller
		}
	}
}

// nameOrLine names a node in a list. A generated name gives way to the line of code, because the user cannot find that name in the code.
func nameOrLine(node *topology.Node) string {
	if node.Location.IsKnown() && topology.HasGeneratedPart(node.Name) {
		return strings.Trim(WhatNodeIs(node), "“”") + " at " + node.Location.Short()
	}
	return node.Name
}
