package analyzer

import (
	"cmp"
	"slices"

	"topolens/internal/util/graph"
	"topolens/topology"
)

// CopartitionGroup is a set of sources whose topics must have the same number of partitions.
type CopartitionGroup struct {
	Sources []*topology.Node
	Join    *topology.Node // the first processor that needs the co-partitioning
}

// mayJoin reports whether the user named the node and it shares a store with another node.
// The description does not show whether this node is a stream-table join or a custom processor.
func (a *Analysis) mayJoin(node *topology.Node) bool {
	if node.Kind != topology.Processor || node.Operator() != topology.Unknown {
		return false
	}
	return slices.ContainsFunc(node.Stores, func(name string) bool {
		store := a.storeByName[name]
		return !store.Global && len(store.Processors) > 1
	})
}

// assumedNode assumes that a node is a join if it uses another node's store and the topology was built with the DSL.
func (a *Analysis) assumedNode(node *topology.Node) string {
	if a.usesDSL && slices.ContainsFunc(node.Stores, func(name string) bool { return a.ownerOf(name) != node }) {
		return JoinNode
	}
	return ProcessorNode
}

func usesDSL(a *Analysis) bool {
	for node := range a.Topology.Nodes() {
		_, generated := topology.ParseGenerated(node.Name)
		if generated || node.FeedsInternalTopic() || node.Operator() == topology.Table || !node.RecordedOperator().IsCustom() {
			return true
		}
	}
	return false
}

// Joins reports whether the node is a join, or is assumed to be a join.
func (a *Analysis) Joins(node *topology.Node) bool {
	switch node.Operator() {
	case topology.Join, topology.LeftJoin, topology.WindowJoin, topology.OuterWindowJoin, topology.TableJoin,
		topology.Cogroup, topology.ForeignKeyLookup, topology.ForeignKeyResolve:
		return true
	case topology.Merge:
		return len(node.Stores) > 0 // an optimised self-join
	case topology.Unknown:
		return len(node.Stores) > 0 && cmp.Or(a.Settings.Nodes[node.Name], a.assumedNode(node)) == JoinNode
	}
	return false
}

// copartitionGroups groups all the sources upstream of the sides of each join, and merges groups that share a source.
// sides returns the nodes whose sources a node inherits.
func (a *Analysis) copartitionGroups(sides func(*topology.Node) []*topology.Node) []CopartitionGroup {
	nodes := a.Topology.Numbered()
	var joins, sources []int
	for i, node := range nodes {
		if a.Joins(node) {
			joins = append(joins, i)
		} else if node.Kind == topology.Source {
			sources = append(sources, i)
		}
	}
	if len(joins) == 0 {
		return nil
	}
	edges := make([]graph.Edge, 0, len(nodes))
	for i, node := range nodes {
		for _, other := range sides(node) {
			edges = append(edges, graph.Edge{From: i, To: other.Index})
		}
	}
	inherits := graph.Of(len(nodes), edges)
	// A node with no source upstream must not connect two groups.
	fed := make([]bool, len(nodes))
	for _, v := range inherits.Reversed().Reach(sources...) {
		fed[v] = true
	}
	tied := make(graph.Directed, len(nodes))
	for _, v := range inherits.Reach(joins...) {
		tied[v] = slices.DeleteFunc(inherits[v], func(w int) bool { return !fed[w] })
	}

	var groups []CopartitionGroup
	for _, component := range tied.WeakComponents() {
		var group CopartitionGroup
		if len(component) > 1 {
			slices.Sort(component)
		}
		for _, v := range component {
			if _, isJoin := slices.BinarySearch(joins, v); isJoin {
				group.Join = cmp.Or(group.Join, nodes[v])
			}
			if nodes[v].Kind == topology.Source {
				group.Sources = append(group.Sources, nodes[v])
			}
		}
		if group.Join != nil && len(group.Sources) > 0 {
			groups = append(groups, group)
		}
	}
	return groups
}

// neededSides returns the nodes that must be co-partitioned for a correct result: the node's inputs and, for a join, the
// writers of the stores that it reads.
func (a *Analysis) neededSides(node *topology.Node) []*topology.Node {
	sides := slices.Clip(node.Predecessors)
	if a.Joins(node) {
		for _, name := range node.Stores {
			if owner := a.ownerOf(name); !owner.SubTopology.Global && !topology.IsSharedJoinStore(name) {
				sides = append(sides, owner)
			}
		}
	}
	return sides
}
