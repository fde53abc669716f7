package topology

import (
	"slices"

	"topolens/internal/util/graph"
)

// globalStoresKey is a helper vertex between the global stores and their possible readers. It avoids an edge for each pair.
const globalStoresKey Key = "global-stores"

// guesses contains the edges of a lineage that are possible, but that the description does not show. Both fields use vertex indexes.
type guesses struct {
	possible  []graph.Edge
	junctions map[int]bool // helper vertices that only connect possible edges
}

// mayConnect adds an edge that the description allows but does not show.
func (l *Lineage) mayConnect(from, to Key) {
	l.possible = append(l.possible, graph.Edge{From: l.Vertex(from), To: l.Vertex(to)})
}

func (l *Lineage) markJunction(v int) {
	if l.junctions == nil {
		l.junctions = map[int]bool{}
	}
	l.junctions[v] = true
}

func (l *Lineage) connectGlobalStores(reads GlobalReads) {
	for _, join := range reads.Certain {
		l.Connect(reads.Stores[0].Key(), join.Key())
	}
	if len(reads.Possible) == 0 {
		return
	}
	l.markJunction(l.Vertex(globalStoresKey))
	for _, store := range reads.Stores {
		l.mayConnect(store.Key(), globalStoresKey)
	}
	for _, node := range reads.Possible {
		l.mayConnect(globalStoresKey, node.Key())
	}
}

// WithGuesses returns the graph with every possible edge added. It is for checks that must not miss a path.
func (l *Lineage) WithGuesses() graph.Directed {
	edges := slices.Clone(l.possible)
	for from, next := range l.Edges {
		for _, to := range next {
			edges = append(edges, graph.Edge{From: from, To: to})
		}
	}
	return graph.Of(len(l.Keys), edges)
}

// Possible takes the two Sides of a part, and lists for each side the parts that one possible edge would add.
// It does not continue from those parts, because in a service that writes its global store's topic that would reach everything.
func (l *Lineage) Possible(upstream, downstream []Key) (before, after []Key) {
	forwards := graph.Of(len(l.Keys), l.possible)
	return l.oneEdgeFrom(upstream, forwards.Reversed()), l.oneEdgeFrom(downstream, forwards)
}

func (l *Lineage) oneEdgeFrom(side []Key, possible graph.Directed) []Key {
	seen := make([]bool, len(l.Keys))
	starts := make([]int, len(side))
	for i, key := range side {
		starts[i] = l.Index[key]
		seen[starts[i]] = true
	}
	found := []Key{}
	for i := 0; i < len(starts); i++ {
		for _, v := range possible[starts[i]] {
			if seen[v] {
				continue
			}
			seen[v] = true
			if l.junctions[v] {
				starts = append(starts, v)
			} else {
				found = append(found, l.Keys[v])
			}
		}
	}
	return found
}

// WithWholes lists the parts, and then the sub-topologies and applications that contain them.
func (l *Lineage) WithWholes(parts []Key) []Key {
	all := slices.Clone(parts)
	seen := map[int]bool{}
	for _, part := range parts {
		for _, whole := range listAt(l.wholes, l.Index[part]) {
			if !seen[whole] {
				seen[whole] = true
				all = append(all, l.Keys[whole])
			}
		}
	}
	return all
}
