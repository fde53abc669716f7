package flow

import (
	"slices"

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
	groups := newSets(len(g.vertices))
	for _, e := range g.edges {
		if g.vertices[e.to].kind == store && (e.style == render.SharedStoreLink || writers[e.to] == 1) {
			groups.join(e.to, e.from)
		}
	}
	hosts, isOpen, shares := groups.hosts(), map[int]bool{}, map[int]bool{}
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
			hosts[v], g.vertices[v].fixed = v, g.vertices[v].fixed || shares[v]
		}
	}
	return g.merge(hosts, func(host, other *vertex) {
		if other.kind == store {
			together(host, other)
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
		if g = g.absorb(folds, false).absorb(folds, true); len(g.vertices) == before {
			break
		}
	}
	return g
}

// absorb takes each into its only predecessor, or else into its only successor.
func (g *flowGraph) absorb(folds []kind, forwards bool) *flowGraph {
	ends := func(e edge) (own, neighbour int) {
		if forwards {
			return e.from, e.to
		}
		return e.to, e.from
	}
	only, count := make([]int, len(g.vertices)), make([]int, len(g.vertices))
	for i, e := range g.edges {
		own, _ := ends(e)
		only[own], count[own] = i, count[own]+1
	}
	hosts, isTrip, seen := newSets(len(g.vertices)), make([]bool, len(g.vertices)), make([]bool, len(g.vertices))
	var settle func(v int)
	settle = func(v int) {
		if seen[v] || count[v] != 1 || g.vertices[v].fixed || g.vertices[v].loops || !slices.Contains(folds, g.vertices[v].kind) {
			return
		}
		seen[v] = true // which also ends a circle
		e := g.edges[only[v]]
		_, neighbour := ends(e)
		settle(neighbour)
		hosts[v], isTrip[v] = hosts.find(neighbour), isTrip[neighbour] || e.isTrip || g.vertices[v].kind == trip
	}
	for v := range g.vertices {
		settle(v)
	}
	rest := &flowGraph{detail: g.detail, vertices: slices.Clone(g.vertices)}
	hosts.hosts()
	for i, e := range g.edges {
		own, neighbour := ends(e)
		if hosts[own] != own && only[own] == i {
			continue
		}
		if hosts[neighbour] != neighbour && e.style != render.RepartitionLink {
			e.style = render.Flow
		}
		e.isTrip = e.isTrip || isTrip[neighbour]
		if rest.edges = append(rest.edges, e); hosts[e.from] == hosts[e.to] {
			rest.vertices[hosts[e.from]].loops = true
		}
	}
	return rest.merge(hosts, nil)
}

// withRunsOfJoins makes one vertex of joins with global tables that follow each other.
func (g *flowGraph) withRunsOfJoins() *flowGraph {
	next := g.successors()
	previous, runs := next.Reversed(), newSets(len(g.vertices))
	isJoin := func(v int) bool {
		return g.vertices[v].kind == step && !g.vertices[v].fixed && g.detail.Parts[g.vertices[v].first()].Does == string(topology.GlobalJoin)
	}
	for _, e := range g.edges {
		if len(next[e.from]) == 1 && len(previous[e.to]) == 1 && !e.isTrip && isJoin(e.from) && isJoin(e.to) {
			runs.join(e.from, e.to)
		}
	}
	return g.merge(runs.hosts(), together)
}
