// Package grapher reads and writes topologies as data, in the format of Funding Circle's topology-grapher.
package grapher

import (
	"cmp"
	"crypto/sha1"
	"fmt"
	"slices"
	"strconv"

	"topolens/analyzer"
	"topolens/internal/order"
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
	// IDIsLabel says that Topology is only a file's name. topology-grapher has no such key.
	IDIsLabel bool `json:"id-is-label,omitempty"`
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
}

// Edge joins two nodes. The ids count: a file with collapsed merges may hold stale names.
type Edge struct {
	From   string `json:"from"`
	FromID string `json:"from-id"`
	To     string `json:"to"`
	ToID   string `json:"to-id"`
}

const (
	streamGraph = "stream"
	globalGraph = "globalstore"
	topicNode   = "topic"
	storeNode   = "store"
	storePrefix = "localstore-"
)

var nodeTypes = map[topology.Kind]string{topology.Source: "source", topology.Processor: "processor", topology.Sink: "sink"}

// uuid is written here because the usual library would add a twentieth of a megabyte to the page.
type uuid [16]byte

// v5 is the name-based UUID of RFC 9562.
func v5(namespace uuid, name string) uuid {
	sum := sha1.Sum(append(namespace[:], name...))
	sum[6], sum[8] = sum[6]&0x0f|0x50, sum[8]&0x3f|0x80
	return uuid(sum[:16])
}

func (u uuid) String() string {
	return fmt.Sprintf("%x-%x-%x-%x-%x", u[:4], u[4:6], u[6:8], u[8:10], u[10:])
}

// New makes the graphs of a topology, with its merge chains collapsed. The caller fills in who owns it.
// A named topology gets the id APPLICATION-NAME, which is what its internal topics start with.
func New(a *analyzer.Analysis) Topology {
	id := a.TopicPrefix()[:len(a.TopicPrefix())-1]
	own, topics := v5(uuid{}, id), v5(uuid{}, "topics")
	t := Topology{Application: a.ApplicationID, Topology: id, ID: own.String(), Graphs: []Graph{}}
	node := func(kind, name string) Node {
		if kind == topicNode {
			return Node{Type: kind, Name: name, ID: v5(topics, name).String()}
		}
		return Node{Type: kind, Name: name, ID: v5(own, name).String()}
	}
	for _, sub := range a.Topology.WithMergesCollapsed().SubTopologies {
		g := Graph{Type: streamGraph, Nodes: []Node{}, Edges: []Edge{}}
		if sub.Global {
			g.Type = globalGraph
		}
		g.Name = g.Type + "-" + strconv.Itoa(sub.ID)
		g.ID = v5(own, g.Name).String()
		connect := func(from, to Node) {
			g.Nodes, g.Edges = append(g.Nodes, from, to), append(g.Edges, Edge{from.Name, from.ID, to.Name, to.ID})
		}
		for _, n := range sub.Nodes {
			self := node(nodeTypes[n.Kind], n.Name)
			g.Nodes = append(g.Nodes, self)
			for _, next := range n.Successors {
				connect(self, node(nodeTypes[next.Kind], next.Name))
			}
			for _, store := range n.Stores {
				connect(self, node(storeNode, storePrefix+store))
			}
			for _, name := range n.Topics {
				if topic := node(topicNode, a.ClusterName(a.Topic(name))); n.Kind == topology.Source {
					connect(topic, self)
				} else {
					connect(self, topic)
				}
			}
			if n.Pattern != "" {
				pattern := node(topicNode, n.Pattern)
				pattern.Pattern = true
				connect(pattern, self)
			}
		}
		order.Sort(g.Nodes, func(a, b Node) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Type, b.Type)) })
		order.Sort(g.Edges, func(a, b Edge) int {
			return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To), cmp.Compare(a.FromID+a.ToID, b.FromID+b.ToID))
		})
		g.Nodes = slices.Compact(g.Nodes)
		t.Graphs = append(t.Graphs, g)
	}
	return t
}
