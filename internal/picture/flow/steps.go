package flow

import (
	"slices"

	"topolens/internal/util/graph"
	"topolens/render"
	"topolens/topology"
)

// withStepsInStores draws a store with the step that fills it, or with all that share it. They are reached by the same
// records, so no way is gained. A store that several steps only write stays apart, as it does not join their outputs.
func (g *flowGraph) withStepsInStores() *flowGraph {
	writers := make([]int, len(g.vertices))
	for _, e := range g.edges {
		writers[e.to]++
	}
	groups := newUnionFind(len(g.vertices))
	for _, e := range g.edges {
		if g.vertices[e.to].kind == store && (e.style == render.SharedStoreLink || writers[e.to] == 1) {
			groups.join(e.to, e.from)
		}
	}
	hosts := groups.hosts()
	isOpen := map[int]bool{}
	shares := map[int]bool{}
	for v, host := range hosts {
		isOpen[host] = isOpen[host] || g.vertices[v].fixed && v != host
	}
	for _, e := range g.edges {
		if e.style == render.SharedStoreLink && isOpen[hosts[e.to]] {
			shares[e.from], shares[e.to] = true, true
		}
	}
	for v, host := range hosts {
		if isOpen[host] {
			// A line with no head leads both ways, which nothing after this allows for.
			hosts[v] = v
			g.vertices[v].fixed = g.vertices[v].fixed || shares[v]
		}
	}
	return g.merge(hosts, func(host, other *vertex) {
		if other.kind == store {
			joinInOneLane(host, other)
		} else {
			host.held = append(host.held, other.first())
		}
	})
}

// without folds the vertices of some kinds into their edges. One that several edges both enter and leave stays,
// as it would take an edge for each pair.
func (g *flowGraph) without(folds ...kind) *flowGraph {
	// Each round is linear, and few are needed. What a crafted graph has left after them stays as junctions.
	const mostRounds = 8
	for range mostRounds {
		before := len(g.vertices)
		g = g.foldIntoNeighbours(folds, false).foldIntoNeighbours(folds, true)
		if len(g.vertices) == before {
			break
		}
	}
	return g
}

// foldIntoNeighbours merges each vertex of those kinds into its only predecessor, or if forwards into its only successor.
// The edges that are left remember whether they now run through a repartition topic.
func (g *flowGraph) foldIntoNeighbours(folds []kind, forwards bool) *flowGraph {
	ends := func(e edge) (own, neighbour int) {
		if forwards {
			return e.from, e.to
		}
		return e.to, e.from
	}
	only := make([]int, len(g.vertices))
	count := make([]int, len(g.vertices))
	for i, e := range g.edges {
		own, _ := ends(e)
		only[own] = i
		count[own]++
	}
	into := slices.Repeat([]int{graph.Stays}, len(g.vertices))
	for v := range into {
		if own := &g.vertices[v]; count[v] == 1 && !own.fixed && !own.loops && slices.Contains(folds, own.kind) {
			_, into[v] = ends(g.edges[only[v]])
		}
	}
	viaRepartition := make([]bool, len(g.vertices))
	hosts := graph.Contract(into, func(v int) {
		viaRepartition[v] = viaRepartition[into[v]] || g.edges[only[v]].viaRepartition || g.vertices[v].kind == repartition
	})
	rest := &flowGraph{detail: g.detail, vertices: slices.Clone(g.vertices)}
	for i, e := range g.edges {
		own, neighbour := ends(e)
		if hosts[own] != own && only[own] == i {
			continue
		}
		if hosts[neighbour] != neighbour && e.style != render.RepartitionLink {
			e.style = render.Flow
		}
		e.viaRepartition = e.viaRepartition || viaRepartition[neighbour]
		rest.edges = append(rest.edges, e)
		if hosts[e.from] == hosts[e.to] {
			rest.vertices[hosts[e.from]].loops = true
		}
	}
	return rest.merge(hosts, nil)
}

// withRunsOfJoins makes one vertex of joins with global tables that follow each other.
func (g *flowGraph) withRunsOfJoins() *flowGraph {
	next := g.successors()
	previous := next.Reversed()
	runs := newUnionFind(len(g.vertices))
	isJoin := func(v int) bool {
		own := &g.vertices[v]
		return own.kind == step && !own.fixed && g.detail.Parts[own.first()].Does == string(topology.GlobalJoin)
	}
	for _, e := range g.edges {
		if len(next[e.from]) == 1 && len(previous[e.to]) == 1 && !e.viaRepartition && isJoin(e.from) && isJoin(e.to) {
			runs.join(e.from, e.to)
		}
	}
	return g.merge(runs.hosts(), joinInOneLane)
}
