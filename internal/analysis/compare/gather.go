package compare

import (
	"slices"

	"topolens/internal/util/nameset"
)

// gathered holds a set for each vertex of one version.
type gathered struct {
	side int
	sets []*nameset.Set
}

// gather gives each vertex its own set. If the vertex passes sets on, it also gets the sets of its neighbours on one side.
func (g *version) gather(side int, own func(*vertex) (set *nameset.Set, passes bool)) gathered {
	sets := make([]*nameset.Set, len(g.vertices))
	passes := make([]bool, len(g.vertices))
	inOrder := true
	for v := range g.from(side) {
		sets[v.at], passes[v.at] = own(v)
		if !passes[v.at] {
			continue
		}
		for _, next := range v.next[side] {
			sets[v.at] = sets[v.at].Union(sets[next.at])
			inOrder = inOrder && next.at < v.at == (side == upstream)
		}
	}
	if inOrder {
		return gathered{side, sets}
	}
	// Through a topic that is read back, a vertex can be fed by a later one, or by itself.
	edges := g.edges(side, func(v *vertex) bool { return passes[v.at] })
	for _, component := range slices.Backward(edges.StrongComponents()) {
		var all *nameset.Set
		for _, at := range component {
			all = all.Union(sets[at])
			for _, next := range edges[at] {
				all = all.Union(sets[next])
			}
		}
		for _, at := range component {
			sets[at] = all
		}
	}
	return gathered{side, sets}
}

func (c *Comparison) gatherBoth(side int, own func(*vertex) (*nameset.Set, bool)) [2]gathered {
	return [2]gathered{c.old.gather(side, own), c.updated.gather(side, own)}
}

func idIf(v *vertex, holds bool) *nameset.Set {
	if holds {
		return v.id
	}
	return nil
}

// beyond joins the sets of the vertices' neighbours, without their own.
func (s gathered) beyond(vertices ...*vertex) (all *nameset.Set) {
	for _, v := range vertices {
		for _, next := range v.next[s.side] {
			all = all.Union(s.sets[next.at])
		}
	}
	return all
}
