// Package grapher converts a topology to graph data, with the same ids as Funding Circle's topology-grapher.
package grapher

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/google/uuid"

	"topolens/analyzer"
	"topolens/internal/input/graphdata"
	"topolens/internal/util/order"
	"topolens/topology"
)

func v5(namespace uuid.UUID, name string) uuid.UUID { return uuid.NewSHA1(namespace, []byte(name)) }

// New makes the graphs of a topology, with its merge chains collapsed. The caller fills in the owner.
// A named topology gets the id APPLICATION-NAME, which is the prefix of its internal topics.
func New(a *analyzer.Analysis) graphdata.Topology {
	id := a.ApplicationID
	if a.Topology.Name != "" {
		id += "-" + a.Topology.Name
	}
	own := v5(uuid.Nil, id)
	topics := v5(uuid.Nil, "topics")
	t := graphdata.Topology{Application: a.ApplicationID, Topology: id, ID: own.String(), Graphs: []graphdata.Graph{}}
	node := func(kind, name string) graphdata.Node {
		if kind == graphdata.TopicNode {
			return graphdata.Node{Type: kind, Name: name, ID: v5(topics, name).String()}
		}
		return graphdata.Node{Type: kind, Name: name, ID: v5(own, name).String()}
	}
	for _, sub := range a.Topology.WithMergesCollapsed().SubTopologies {
		g := graphdata.Graph{Type: graphdata.StreamGraph, Nodes: []graphdata.Node{}, Edges: []graphdata.Edge{}}
		if sub.Global {
			g.Type = graphdata.GlobalGraph
		}
		g.Name = g.Type + "-" + strconv.Itoa(sub.ID)
		g.ID = v5(own, g.Name).String()
		connect := func(from, to graphdata.Node) {
			g.Nodes = append(g.Nodes, from, to)
			g.Edges = append(g.Edges, graphdata.Edge{From: from.Name, FromID: from.ID, To: to.Name, ToID: to.ID})
		}
		for _, n := range sub.Nodes {
			self := node(graphdata.NodeTypes[n.Kind], n.Name)
			g.Nodes = append(g.Nodes, self)
			for _, next := range n.Successors {
				connect(self, node(graphdata.NodeTypes[next.Kind], next.Name))
			}
			for _, store := range n.Stores {
				connect(self, node(graphdata.StoreNode, graphdata.StorePrefix+store))
			}
			for _, name := range n.Topics {
				// topology-grapher knows only what describe() prints, which for an internal topic is the bare name.
				topic := node(graphdata.TopicNode, a.BareName(a.Topic(name)))
				if a.Topic(name).IsInternal() {
					topic.FullName = a.ClusterName(a.Topic(name))
				}
				if n.Kind == topology.Source {
					connect(topic, self)
				} else {
					connect(self, topic)
				}
			}
			if n.Pattern != "" {
				pattern := node(graphdata.TopicNode, n.Pattern)
				pattern.Pattern = true
				connect(pattern, self)
			}
		}
		order.Sort(g.Nodes, func(a, b graphdata.Node) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Type, b.Type)) })
		order.Sort(g.Edges, func(a, b graphdata.Edge) int {
			return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To), cmp.Compare(a.FromID+a.ToID, b.FromID+b.ToID))
		})
		g.Nodes = slices.Compact(g.Nodes)
		t.Graphs = append(t.Graphs, g)
	}
	return t
}
