package flow

import (
	"encoding/binary"
	"slices"
)

// withTwinsStacked stacks look-alikes that lead to just the same vertices, and then those that are fed by just the same.
// The first reach the same outputs and stores, and the second are reached by the same inputs, so no way is gained.
func (g *flowGraph) withTwinsStacked(least int) *flowGraph {
	return g.twins(least, false).twins(least, true)
}

// twins works inwards from the far end, so that one stack makes twins of the vertices before it.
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
			// The two sides of a join are one step to the user.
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

// mayBeTwin is false for an end of the ways that this pass does not compare.
func (g *flowGraph) mayBeTwin(v int, backwards bool) bool {
	kind := g.vertices[v].kind
	return !g.vertices[v].fixed && !g.vertices[v].loops && kind != intermediate && (backwards || kind != store && kind != output)
}

// twinKey is equal for twins. Joins must also read the same stores, or the stack would seem to join all with all.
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
