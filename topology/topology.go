// Package topology is the model of a Kafka Streams topology, in Kafka's own words.
package topology

import (
	"iter"
	"strconv"
)

// Topology is what one call of Topology#describe() shows.
type Topology struct {
	Name          string         // set only for a named topology
	Line          int            // 1-based, in the user's text
	SubTopologies []*SubTopology // by id; global stores included
}

// SubTopology is a group of nodes joined by edges or shared stores, or the two nodes of a global store.
type SubTopology struct {
	ID     int
	Global bool
	Line   int
	Nodes  []*Node // in the order of the text
}

// Title is what the block is called in pictures and lists.
func (s *SubTopology) Title() string {
	if s.Global {
		return "Global store " + strconv.Itoa(s.ID)
	}
	return "Sub-topology " + strconv.Itoa(s.ID)
}

// TaskPrefix starts the id of each of its tasks, which ends in the task's partition.
func (s *SubTopology) TaskPrefix(of *Topology) string {
	if of.Name != "" {
		return of.Name + "__" + s.Key().TaskPrefix()
	}
	return s.Key().TaskPrefix()
}

// Kind tells sources, processors and sinks apart. Its value is the keyword in the text.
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

	// Topics are those a source reads, or the one a sink writes.
	// It is empty for a pattern source and for a dynamic sink.
	Topics    []string
	Pattern   string // a source's Java regular expression, where the text shows it
	Extractor string // a dynamic sink's TopicNameExtractor, where the text shows it
	Stores    []string

	Successors   []*Node
	Predecessors []*Node

	// Index is its place in the list that Numbered last made.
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

// Numbered lists the nodes in the order of Nodes and sets each one's Index, so that a slice can stand in for a map.
func (t *Topology) Numbered() []*Node {
	count := 0
	for _, sub := range t.SubTopologies {
		count += len(sub.Nodes)
	}
	nodes := make([]*Node, 0, count)
	for _, sub := range t.SubTopologies {
		for _, node := range sub.Nodes {
			if node.Index != len(nodes) { // a topology that is numbered already is only read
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
