// Package graph contains the general graph algorithms that several packages need.
package graph

import "slices"

// Directed lists, for each vertex, the vertices its edges lead to.
type Directed [][]int

// Edge leads from one vertex to another.
type Edge struct{ From, To int }

// Of makes a graph with that many vertices. Each vertex lists its edges in the given order.
func Of(vertices int, edges []Edge) Directed {
	degrees := make([]int, vertices)
	for _, e := range edges {
		degrees[e.From]++
	}
	// All the lists share one array, because an allocation for each vertex would cost more than most searches.
	g := make(Directed, vertices)
	room := make([]int, len(edges))
	for v, degree := range degrees {
		if degree > 0 {
			g[v] = room[:0:degree]
			room = room[degree:]
		}
	}
	for _, e := range edges {
		g[e.From] = append(g[e.From], e.To)
	}
	return g
}

// Reversed returns the graph with every edge reversed.
func (g Directed) Reversed() Directed {
	count := 0
	for _, next := range g {
		count += len(next)
	}
	edges := make([]Edge, 0, count)
	for from, next := range g {
		for _, to := range next {
			edges = append(edges, Edge{to, from})
		}
	}
	return Of(len(g), edges)
}

// Reach lists the starts and every vertex that can be reached from them.
func (g Directed) Reach(starts ...int) []int {
	s := search{graphs: []Directed{g}, seen: make([]bool, len(g))}
	return s.from(starts...)
}

// search goes breadth first along the edges of all its graphs, and finds each vertex once.
type search struct {
	graphs []Directed
	seen   []bool
	found  []int
}

// from lists the vertices reachable from the starts that no earlier call has found.
func (s *search) from(starts ...int) []int {
	first := len(s.found)
	s.visit(starts)
	for i := first; i < len(s.found); i++ {
		for _, g := range s.graphs {
			s.visit(g[s.found[i]])
		}
	}
	return s.found[first:len(s.found):len(s.found)]
}

func (s *search) visit(vertices []int) {
	for _, v := range vertices {
		if !s.seen[v] {
			s.seen[v] = true
			s.found = append(s.found, v)
		}
	}
}

// components searches from each root in turn. roots must list every vertex.
func components(roots []int, graphs ...Directed) (all [][]int) {
	s := search{graphs, make([]bool, len(roots)), make([]int, 0, len(roots))}
	for _, v := range roots {
		if !s.seen[v] {
			all = append(all, s.from(v))
		}
	}
	return all
}

// PostOrder lists the vertices in depth-first post-order, trying roots in the given order.
// It uses its own stack, because a chain may have tens of thousands of vertices.
func (g Directed) PostOrder(roots []int) []int {
	order := make([]int, 0, len(g))
	seen := make([]bool, len(g))
	tried := make([]int, len(g))
	var stack []int
	for _, root := range roots {
		if seen[root] {
			continue
		}
		seen[root] = true
		for stack = append(stack, root); len(stack) > 0; {
			v := stack[len(stack)-1]
			if tried[v] == len(g[v]) {
				order = append(order, v)
				stack = stack[:len(stack)-1]
				continue
			}
			next := g[v][tried[v]]
			tried[v]++
			if !seen[next] {
				seen[next] = true
				stack = append(stack, next)
			}
		}
	}
	return order
}

// Vertices lists every vertex.
func (g Directed) Vertices() []int {
	all := make([]int, len(g))
	for v := range all {
		all[v] = v
	}
	return all
}

// StrongComponents groups the vertices that can reach one another. Edges between groups only lead to later groups.
func (g Directed) StrongComponents() [][]int {
	order := g.PostOrder(g.Vertices())
	slices.Reverse(order)
	return components(order, g.Reversed())
}

// WeakComponents groups the vertices that are joined by edges in either direction.
func (g Directed) WeakComponents() [][]int { return components(g.Vertices(), g.Reversed(), g) }

// Stays tells Contract not to merge a vertex into another vertex.
const Stays = -1

// Contract merges each vertex v into the vertex into[v], and returns the vertex in which each ends up.
// In a cycle, the vertex that is reached first stays. If merged is set, it is called for each merged v, after the call for into[v].
func Contract(into []int, merged func(v int)) (hosts []int) {
	const unknown = -1
	hosts = slices.Repeat([]int{unknown}, len(into))
	var visit func(v int)
	visit = func(v int) {
		if hosts[v] != unknown {
			return
		}
		hosts[v] = v
		if into[v] == Stays {
			return
		}
		visit(into[v])
		hosts[v] = hosts[into[v]]
		if merged != nil {
			merged(v)
		}
	}
	for v := range into {
		visit(v)
	}
	return hosts
}

// Keyed builds a graph whose vertices have names. The zero value is empty.
type Keyed[K comparable] struct {
	Keys  []K
	Index map[K]int
	Edges Directed
}

// Vertex returns the vertex with that key, and adds it if it is new.
func (g *Keyed[K]) Vertex(key K) int {
	v, ok := g.Index[key]
	if !ok {
		if g.Index == nil {
			g.Index = map[K]int{}
		}
		v = len(g.Keys)
		g.Index[key] = v
		g.Keys = append(g.Keys, key)
		g.Edges = append(g.Edges, nil)
	}
	return v
}

// Connect adds an edge, and its ends if they are new.
func (g *Keyed[K]) Connect(from, to K) {
	u, v := g.Vertex(from), g.Vertex(to)
	g.Edges[u] = append(g.Edges[u], v)
}
