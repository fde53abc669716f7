// Package graphdata is the format of Funding Circle's topology-grapher, as JSON or EDN. Package grapher fills it.
package graphdata

import (
	"topolens/topology"
)

// Topology is one application's graphs.
type Topology struct {
	Domain      string  `json:"domain"`
	Subdomain   string  `json:"subdomain"`
	Application string  `json:"application"`
	Topology    string  `json:"topology"` // the application id
	ID          string  `json:"id"`
	Graphs      []Graph `json:"graphs"`
	// IDIsLabel is true if Topology is only a file name. topology-grapher has no such key.
	IDIsLabel bool `json:"id-is-label,omitempty"`
	// PartOf is the application id, if the application has several topologies or a named topology.
	// For a named topology, Topology is this id followed by the name. topology-grapher has no such key.
	PartOf string `json:"part-of,omitempty"`
}

// Graph is a sub-topology or a global store, with the topics that it reads and writes.
type Graph struct {
	Type  string `json:"type"`
	Name  string `json:"name"`
	ID    string `json:"id"`
	Nodes []Node `json:"nodes"`
	Edges []Edge `json:"edges"`
}

// Node is a topic, a source, a processor, a sink or a store.
type Node struct {
	Type string `json:"type"`
	Name string `json:"name"`
	ID   string `json:"id"`
	// Pattern marks a topic that is a source's pattern. topology-grapher has no such key.
	Pattern bool `json:"pattern,omitempty"`
	// FullName is an internal topic's name on the cluster.
	// It distinguishes the topics of two applications, which can have the same Name and so the same ID. topology-grapher has no such key.
	FullName string `json:"full-name,omitempty"`
}

// Edge connects two nodes. Use the ids, because a file with collapsed merges may contain stale names.
type Edge struct {
	From   string `json:"from"`
	FromID string `json:"from-id"`
	To     string `json:"to"`
	ToID   string `json:"to-id"`
}

// NodeTypes are the format's words for the kinds of node.
var NodeTypes = map[topology.Kind]string{topology.Source: "source", topology.Processor: "processor", topology.Sink: "sink"}

// The format's other words.
const (
	StreamGraph = "stream"
	GlobalGraph = "globalstore"
	TopicNode   = "topic"
	StoreNode   = "store"
	StorePrefix = "localstore-"
)
