// Package topology is the model of a Kafka Streams topology, in Kafka's own words.
package topology

import (
	"iter"
	"strconv"
)

// Topology is what one call of Topology#describe() shows.
type Topology struct {
	Name          string         // set only for a named topology
	Line          int            // the line in the user's input, counted from 1
	SubTopologies []*SubTopology // by id; global stores included
	Snapshot      *Snapshot      // nil for a plain description
}

// SubTopology is a group of nodes joined by edges or shared stores, or the two nodes of a global store.
type SubTopology struct {
	ID     int
	Global bool
	Line   int
	Nodes  []*Node // in the order of the description
}

// Title is what the block is called in pictures and lists.
func (s *SubTopology) Title() string {
	if s.Global {
		return "Global store " + strconv.Itoa(s.ID)
	}
	return "Sub-topology " + strconv.Itoa(s.ID)
}

// TaskPrefix returns the prefix of the sub-topology's task ids. The partition number follows the prefix.
func (s *SubTopology) TaskPrefix(of *Topology) string {
	if of.Name != "" {
		return of.Name + "__" + s.Key().TaskPrefix()
	}
	return s.Key().TaskPrefix()
}

// Kind distinguishes sources, processors and sinks. Its value is the keyword in the description.
type Kind string

// The kinds of node.
const (
	Source    Kind = "Source"
	Processor Kind = "Processor"
	Sink      Kind = "Sink"
)

// Node is a source, a processor or a sink.
type Node struct {
	Kind        Kind
	Name        string
	Line        int
	SubTopology *SubTopology

	// Topics lists the topics that a source reads, or the topic that a sink writes. It is empty for a pattern source and a dynamic sink.
	Topics    []string
	Pattern   string // a source's Java regular expression, if the description shows it
	Extractor string // a dynamic sink's TopicNameExtractor, if the description shows it
	Stores    []string

	Successors   []*Node
	Predecessors []*Node

	// Facts and the lines of code are set only in a snapshot. Via is in a library that Location calls. Caller calls Location's method.
	Facts                 Facts
	Location, Via, Caller Location

	// Index is the node's position in the list that Numbered last returned.
	Index int

	operator *Operator // set by Finish
}

// IsPatternSource reports whether the node subscribes by regular expression.
func (n *Node) IsPatternSource() bool { return n.Kind == Source && len(n.Topics) == 0 }

// IsDynamicSink reports whether the node picks a topic for each record at run time.
func (n *Node) IsDynamicSink() bool { return n.Kind == Sink && len(n.Topics) == 0 }

// Connect adds the edge from one node to the next.
func Connect(from, to *Node) {
	from.Successors = append(from.Successors, to)
	to.Predecessors = append(to.Predecessors, from)
}

// Numbered lists the nodes in the order of Nodes and sets each node's Index, so that callers can use a slice instead of a map.
func (t *Topology) Numbered() []*Node {
	count := 0
	for _, sub := range t.SubTopologies {
		count += len(sub.Nodes)
	}
	nodes := make([]*Node, 0, count)
	for _, sub := range t.SubTopologies {
		for _, node := range sub.Nodes {
			if node.Index != len(nodes) { // do not write to a topology that is already numbered
				node.Index = len(nodes)
			}
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// Nodes yields every node, those of global stores included.
func (t *Topology) Nodes() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for _, sub := range t.SubTopologies {
			for _, node := range sub.Nodes {
				if !yield(node) {
					return
				}
			}
		}
	}
}

// Clone copies the topology and its nodes, so that the copy can get different facts.
func (t *Topology) Clone() *Topology {
	clone := *t
	clone.SubTopologies = make([]*SubTopology, len(t.SubTopologies))
	copies := map[*Node]*Node{}
	for i, sub := range t.SubTopologies {
		clone.SubTopologies[i] = &SubTopology{ID: sub.ID, Global: sub.Global, Line: sub.Line}
		for _, node := range sub.Nodes {
			copied := *node
			copied.SubTopology = clone.SubTopologies[i]
			copied.SubTopology.Nodes = append(copied.SubTopology.Nodes, &copied)
			copies[node] = &copied
		}
	}
	copiesOf := func(nodes []*Node) (copied []*Node) {
		for _, node := range nodes {
			copied = append(copied, copies[node])
		}
		return copied
	}
	for _, node := range copies {
		node.Successors = copiesOf(node.Successors)
		node.Predecessors = copiesOf(node.Predecessors)
	}
	return &clone
}
