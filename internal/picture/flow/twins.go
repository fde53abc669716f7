package flow

import (
	"encoding/binary"
	"slices"
)

// withTwinsStacked stacks twins: similar vertices with the same successors, and then similar vertices with the same predecessors.
// The first kind reach the same outputs and stores, and the second kind are reached by the same inputs, so this adds no path.
func (g *flowGraph) withTwinsStacked(least int) *flowGraph {
	return g.twins(least, false).twins(least, true)
}

// twins works from the end of the graph towards its start, because a new stack can turn the vertices before it into twins.
func (g *flowGraph) twins(least int, backwards bool) *flowGraph {
	next := g.successors()
	previous := next.Reversed()
	if backwards {
		next, previous = previous, next
	}
	heights := make([]int, len(next))
	var byHeight [][]int
	for _, v := range next.PostOrder(next.Vertices()) {
		for _, w := range next[v] {
			heights[v] = max(heights[v], heights[w]+1)
		}
		for len(byHeight) <= heights[v] {
			byHeight = append(byHeight, nil)
		}
		byHeight[heights[v]] = append(byHeight[heights[v]], v)
	}
	hosts := newUnionFind(len(next))
	for _, level := range byHeight {
		alike := map[string][]int{}
		for _, v := range level {
			if len(level) > 1 && len(next[v]) > 0 && g.mayBeTwin(v, backwards) {
				sign := g.twinKey(v, hosts, next[v], previous[v], backwards)
				alike[sign] = append(alike[sign], v)
			}
		}
		for _, twins := range alike {
			// To the user, the two sides of a join are one operator.
			if len(twins) >= least || len(twins) > 1 && g.vertices[twins[0]].kind <= step {
				first := slices.Min(twins)
				for _, v := range twins {
					hosts[v] = first
				}
			}
		}
	}
	return g.merge(hosts, joinInOneLane)
}

// mayBeTwin reports whether this pass may stack the vertex. The forward pass must not stack stores or outputs, because paths end there.
func (g *flowGraph) mayBeTwin(v int, backwards bool) bool {
	kind := g.vertices[v].kind
	return !g.vertices[v].alone && !g.vertices[v].loops && kind != intermediate && (backwards || kind != store && kind != output)
}

// twinKey is equal for twins. Joins must also read the same stores, or the stack would suggest that each join reads every store.
func (g *flowGraph) twinKey(v int, hosts, next, previous []int, backwards bool) string {
	sign := binary.AppendUvarint(nil, g.styleHash(v))
	neighbours := make([]int, len(next))
	for i, w := range next {
		neighbours[i] = 2 * hosts[w]
	}
	for _, w := range previous {
		if !backwards && g.vertices[v].kind == step && g.vertices[w].kind == store {
			neighbours = append(neighbours, 2*w+1)
		}
	}
	slices.Sort(neighbours)
	for _, w := range slices.Compact(neighbours) {
		sign = binary.AppendUvarint(sign, uint64(w))
	}
	return string(sign)
}
