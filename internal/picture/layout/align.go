package layout

import (
	"math"
	"slices"
)

// align gives each vertex its x by the method of Brandes and Köpf: join vertices into straight columns
// leaning towards each of the four corners, pack each result tight, and take the median of the four.
func (l *layers) align() {
	if !slices.ContainsFunc(l.layers, func(in layer) bool { return len(in.vertices) > 1 }) {
		return // one column, at x = 0
	}
	skip := l.linksNotToStraighten()
	var results [4]packing
	narrowest := 0
	for i := range results {
		lean := corner{fromBelow: i&1 != 0, fromRight: i&2 != 0}
		results[i] = l.pack(l.columns(lean, skip), lean)
		if results[i].right-results[i].left < results[narrowest].right-results[narrowest].left {
			narrowest = i
		}
	}
	for v := range l.vertices {
		var xs [4]float64
		for i, result := range results {
			xs[i] = result.x[v] + results[narrowest].left - result.left
			if i&2 != 0 {
				xs[i] = result.x[v] + results[narrowest].right - result.right
			}
		}
		slices.Sort(xs[:])
		l.vertices[v].x = math.Round((xs[1] + xs[2]) / 2)
	}
}

type corner struct{ fromBelow, fromRight bool }

// place is the position of v, counted from the corner's side.
func (l *layers) place(v int, lean corner) int {
	if lean.fromRight {
		return len(l.layers[l.vertices[v].layer].vertices) - 1 - l.vertices[v].position
	}
	return l.vertices[v].position
}

// vertexAt returns the vertex at that position in the layer, or -1.
func (l *layers) vertexAt(depth, place int, lean corner) int {
	vertices := l.layers[depth].vertices
	switch {
	case place < 0 || place >= len(vertices):
		return -1
	case lean.fromRight:
		return vertices[len(vertices)-1-place]
	}
	return vertices[place]
}

// linksNotToStraighten marks side links, and links that cross the middle of a long edge. Keeping a long edge straight has priority.
func (l *layers) linksNotToStraighten() []bool {
	skip := make([]bool, len(l.links))
	for i, k := range l.links {
		skip[i] = k.aside && (len(l.vertices[k.upper].down) > 1 || len(l.vertices[k.lower].up) > 1)
	}
	for depth, in := range l.layers {
		for _, lean := range []corner{{}, {fromRight: true}} {
			reached := -1
			for place := range in.vertices {
				v := l.vertexAt(depth, place, lean)
				for _, i := range l.vertices[v].up {
					upper := l.links[i].upper
					if l.isBend(v) && l.isBend(upper) {
						reached = max(reached, l.place(upper, lean))
					} else if l.place(upper, lean) < reached {
						skip[i] = true
					}
				}
			}
		}
	}
	return skip
}

// columns records, for each vertex, the first vertex of its column and the next vertex in that column (-1 for none).
type columns struct{ head, next []int }

func (l *layers) columns(lean corner, skip []bool) columns {
	c := columns{make([]int, len(l.vertices)), make([]int, len(l.vertices))}
	for v := range l.vertices {
		c.head[v] = v
		c.next[v] = -1
	}
	var neighbours []int
	for depth := range l.layers {
		if lean.fromBelow {
			depth = len(l.layers) - 1 - depth
		}
		taken := -1
		for place := range l.layers[depth].vertices {
			v := l.vertexAt(depth, place, lean)
			links := l.vertices[v].up
			if lean.fromBelow {
				links = l.vertices[v].down
			}
			neighbours = neighbours[:0]
			for _, i := range links {
				if !skip[i] {
					neighbours = append(neighbours, l.links[i].upper+l.links[i].lower-v)
				}
			}
			if len(neighbours) == 0 {
				continue
			}
			slices.SortFunc(neighbours, func(a, b int) int { return l.place(a, lean) - l.place(b, lean) })
			for _, median := range neighbours[(len(neighbours)-1)/2 : len(neighbours)/2+1] {
				if l.place(median, lean) > taken {
					c.head[v] = c.head[median]
					c.next[median] = v
					taken = l.place(median, lean)
					break
				}
			}
		}
	}
	return c
}

type packing struct {
	x           []float64
	left, right float64
}

// pack pushes the columns towards the corner's side. It then moves each column that has room back towards its neighbours.
func (l *layers) pack(c columns, lean corner) packing {
	waiting := make([]int, len(l.vertices))
	for v := range l.vertices {
		if l.place(v, lean) > 0 {
			waiting[c.head[v]]++
		}
	}
	ready := make([]int, 0, len(l.vertices))
	for v := range l.vertices {
		if c.head[v] == v && waiting[v] == 0 {
			ready = append(ready, v)
		}
	}
	beside := func(v int) int { return l.vertexAt(l.vertices[v].layer, l.place(v, lean)+1, lean) }
	x := make([]float64, len(l.vertices))
	for i := 0; i < len(ready); i++ {
		for v := ready[i]; v >= 0; v = c.next[v] {
			if w := beside(v); w >= 0 {
				x[c.head[w]] = max(x[c.head[w]], x[ready[i]]+l.separation(v, w))
				waiting[c.head[w]]--
				if waiting[c.head[w]] == 0 {
					ready = append(ready, c.head[w])
				}
			}
		}
	}
	for _, head := range slices.Backward(ready) {
		limit := math.Inf(1)
		for v := head; v >= 0; v = c.next[v] {
			if w := beside(v); w >= 0 {
				limit = min(limit, x[c.head[w]]-l.separation(v, w))
			}
		}
		if !math.IsInf(limit, 1) {
			x[head] = limit
		}
	}

	p := packing{make([]float64, len(x)), math.Inf(1), math.Inf(-1)}
	for v := range x {
		p.x[v] = x[c.head[v]]
		if lean.fromRight {
			p.x[v] = -p.x[v]
		}
		p.left = min(p.left, p.x[v]-l.vertices[v].W/2)
		p.right = max(p.right, p.x[v]+l.vertices[v].W/2)
	}
	return p
}

// separation is the least distance between the middles of two neighbours in a layer.
func (l *layers) separation(v, w int) float64 {
	gap := l.graph.NodeGap
	if l.isBend(v) || l.isBend(w) {
		gap = min(gap, 2*laneGap)
		if l.graph.Compact {
			gap = laneGap - 2
		}
	}
	return (l.vertices[v].W+l.vertices[w].W)/2 + gap
}
