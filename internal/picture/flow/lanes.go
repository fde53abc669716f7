package flow

import (
	"slices"

	"topolens/internal/util/graph"
	"topolens/internal/util/nameset"
)

// withLanesStacked stacks similar pipelines that each have their own inputs, stores or outputs. Hashes only propose the stacks.
// A stack is made if each of its edges connects every lane to every lane, or each lane to the matching lane.
func (g *flowGraph) withLanesStacked(least int) *flowGraph {
	const tries = 8
	single := make([]bool, len(g.vertices))
	for v := range single {
		single[v] = g.vertices[v].alone
	}
	for range tries {
		hosts := g.similarVertices(single, least)
		lanes, lanewise, faulty := g.checkLanes(hosts)
		if len(faulty) == 0 {
			return g.stackLanes(hosts, lanes, lanewise)
		}
		// Unstack what only some lanes share. In the next try, that distinguishes those lanes from the others.
		for v, host := range hosts {
			single[v] = single[v] || faulty[host]
		}
	}
	return g
}

// similarVertices gives the same host to vertices that have the same structure upstream and downstream.
func (g *flowGraph) similarVertices(single []bool, least int) []int {
	looks := make([]uint64, len(g.vertices))
	for v := range looks {
		looks[v] = g.styleHash(v)
		if single[v] {
			looks[v] = nameset.Mix(looks[v], uint64(v))
		}
	}
	shapes := func(next graph.Directed) []uint64 {
		shape := slices.Clone(looks)
		for _, v := range next.PostOrder(next.Vertices()) {
			var sum uint64
			for _, w := range next[v] {
				sum += nameset.Mix(shape[w], 1)
			}
			shape[v] = nameset.Mix(looks[v], sum)
		}
		return shape
	}
	next := g.successors()
	after, before := shapes(next), shapes(next.Reversed())
	hosts := make([]int, len(looks))
	firsts := map[uint64]int{}
	sizes := make([]int, len(looks))
	for v := range hosts {
		shape := nameset.Mix(after[v], before[v])
		if _, known := firsts[shape]; !known {
			firsts[shape] = v
		}
		hosts[v] = firsts[shape]
		sizes[hosts[v]]++
	}
	for v, host := range hosts {
		if sizes[host] < least {
			hosts[v] = v
		}
	}
	return hosts
}

// checkLanes gives each vertex its lane, and lists the pairs of hosts that are connected lane by lane.
// faulty contains the hosts that must not become stacks.
func (g *flowGraph) checkLanes(hosts []int) (lanes []int, lanewise map[[2]int]bool, faulty map[int]bool) {
	sizes := make([]int, len(hosts))
	between := map[[2]int][]edge{}
	for _, host := range hosts {
		sizes[host]++
	}
	for _, e := range g.edges {
		if pair := [2]int{hosts[e.from], hosts[e.to]}; sizes[pair[0]] > 1 || sizes[pair[1]] > 1 {
			between[pair] = append(between[pair], e)
		}
	}
	ofLane := newUnionFind(len(hosts))
	lanewise = map[[2]int]bool{}
	faulty = map[int]bool{}
	for pair, edges := range between {
		from, to := sizes[pair[0]], sizes[pair[1]]
		switch {
		case pair[0] != pair[1] && len(edges) == from*to:
		case pair[0] != pair[1] && from == to && len(edges) == from && isOneToOne(edges):
			lanewise[pair] = true
			for _, e := range edges {
				ofLane.join(e.from, e.to)
			}
		case from == 1 || to > 1 && to < from:
			faulty[pair[1]] = true
		default:
			faulty[pair[0]] = true
		}
	}
	// A lane is identified by its first vertex, and contains at most one vertex of each stack.
	lanes = make([]int, len(hosts))
	firsts := map[int]int{}
	seen := map[[2]int]bool{}
	for v, lane := range ofLane.hosts() {
		if _, known := firsts[lane]; !known {
			firsts[lane] = v
		}
		lanes[v] = firsts[lane]
		if seen[[2]int{lane, hosts[v]}] {
			faulty[hosts[v]] = true
		}
		seen[[2]int{lane, hosts[v]}] = true
	}
	return lanes, lanewise, faulty
}

func isOneToOne(edges []edge) bool {
	from, to := map[int]bool{}, map[int]bool{}
	for _, e := range edges {
		from[e.from], to[e.to] = true, true
	}
	return len(from) == len(edges) && len(to) == len(edges)
}

func (g *flowGraph) stackLanes(hosts, lanes []int, lanewise map[[2]int]bool) *flowGraph {
	marked := &flowGraph{g.detail, slices.Clone(g.vertices), slices.Clone(g.edges)}
	for i, e := range marked.edges {
		marked.edges[i].lanewise = lanewise[[2]int{hosts[e.from], hosts[e.to]}]
	}
	inOrder := g.successors().Vertices()
	slices.SortStableFunc(inOrder, func(a, b int) int { return lanes[a] - lanes[b] })
	stacked := make([][][]int, len(hosts))
	for _, v := range inOrder {
		stacked[hosts[v]] = append(stacked[hosts[v]], g.vertices[v].lanes[0])
	}
	for v, host := range hosts {
		if host == v {
			marked.vertices[v].lanes = stacked[v]
		}
	}
	return marked.merge(hosts, func(host, other *vertex) { host.held = append(host.held, other.held...) })
}
