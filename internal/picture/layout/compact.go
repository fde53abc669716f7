package layout

import (
	"cmp"
	"math"
	"slices"

	"topolens/internal/picture/geometry"
)

// compactRanks moves each movable node into a layer that is already deep enough for it.
// It then splits the layers that are too wide for the frame.
func compactRanks(g Graph, ranks []int) []int {
	count := slices.Max(ranks) + 1
	limit := g.oriented(g.Frame).W
	neighbours := successors(g)
	for v, previous := range neighbours.Reversed() {
		neighbours[v] = append(neighbours[v], previous...)
	}
	first, last := 0, count-1
	for v, node := range g.Nodes {
		if node.Pin < 0 {
			first = max(first, ranks[v]+1)
		} else if node.Pin > 0 {
			last = min(last, ranks[v]-1)
		}
	}
	deepestFirst := neighbours.Vertices()
	slices.SortStableFunc(deepestFirst, func(a, b int) int {
		return cmp.Compare(g.oriented(g.Nodes[b].Size).H, g.oriented(g.Nodes[a].Size).H)
	})
	taken := make([]geometry.Size, count)
	for _, v := range deepestFirst {
		size := g.oriented(g.Nodes[v].Size)
		low, high := first, last
		for _, w := range neighbours[v] {
			if ranks[w] < ranks[v] {
				low = max(low, ranks[w]+1)
			} else {
				high = min(high, ranks[w]-1)
			}
		}
		cost := func(r int) float64 {
			const ofALayer = 12 // the cost of stretching the node's edges by one layer
			if taken[r].W+size.W > limit {
				return size.H + g.LayerGap
			}
			return max(0, size.H-taken[r].H) + ofALayer*math.Abs(float64(r-ranks[v]))
		}
		best := ranks[v]
		reach := 4
		if g.Folds && len(neighbours[v]) == 1 {
			reach = 1 // a longer move could put the node in another row
		}
		for r := max(low, ranks[v]-reach); r <= min(high, ranks[v]+reach) && g.Nodes[v].Pin == 0; r++ {
			if cost(r) < cost(best) {
				best = r
			}
		}
		ranks[v] = best
		taken[best] = geometry.Size{W: taken[best].W + size.W + g.NodeGap, H: max(taken[best].H, size.H)}
	}

	// The nodes of a split layer alternate between the new layers, so that each node's edges pass between the other nodes.
	starts := make([]int, count+1)
	turns := make([]int, count)
	for r, size := range taken {
		starts[r+1] = starts[r] + int(math.Ceil(size.W/max(limit+g.NodeGap, 1)))
	}
	for v, r := range ranks {
		ranks[v] = starts[r] + turns[r]%(starts[r+1]-starts[r])
		turns[r]++
	}
	return withoutEmptyLayers(ranks)
}

// alignCompact gives each vertex its x: as near to its neighbours as the others in its layer and the frame allow.
func (l *layers) alignCompact() {
	const sweeps = 12
	offsets := make([]float64, len(l.vertices))
	breadth := 0.0
	for _, in := range l.layers {
		for i, v := range in.vertices {
			offsets[v] = l.vertices[v].W / 2
			if i > 0 {
				offsets[v] = offsets[in.vertices[i-1]] + l.separation(in.vertices[i-1], v)
			}
			breadth = max(breadth, offsets[v]+l.vertices[v].W/2)
		}
	}
	// Spread the drawing out if it has spare room. A drawing that wraps into rows has no spare room.
	spread := 1.0
	if !l.graph.Folds {
		spread = max(1, min(1.7, l.frame.W*0.9/breadth))
		breadth = max(breadth, min(l.frame.W, 1.3*spread*breadth))
	}
	for v := range offsets {
		offsets[v] *= spread
	}
	for sweep := range sweeps {
		for depth := range l.layers {
			if sweep%2 == 1 {
				depth = len(l.layers) - 1 - depth
			}
			l.shiftLayer(l.layers[depth].vertices, offsets, breadth, sweep == 0)
		}
	}
}

// shiftLayer shifts the vertices from their offsets.
// Shifts must not decrease along the layer, so neighbours that would pass each other move as one block, by their weighted mean.
func (l *layers) shiftLayer(vertices []int, offsets []float64, breadth float64, isFirst bool) {
	type block struct {
		sum, weight float64
		count       int
	}
	end := vertices[len(vertices)-1]
	room := max(0, breadth-offsets[end]-l.vertices[end].W/2)
	blocks := make([]block, 0, len(vertices))
	for _, v := range vertices {
		const slight = 0.01
		b := block{slight * room / 2, slight, 1}
		for side, links := range [][]int{l.vertices[v].up, l.vertices[v].down} {
			for i := 0; i < len(links) && (side == 0 || !isFirst); i++ {
				k := l.links[links[i]]
				weight := 1.0
				if l.isBend(k.upper) && l.isBend(k.lower) {
					weight = 6 // keeping a long edge straight has priority
				}
				b.sum += weight * (l.vertices[k.upper+k.lower-v].x - offsets[v])
				b.weight += weight
			}
		}
		for len(blocks) > 0 && blocks[len(blocks)-1].sum/blocks[len(blocks)-1].weight > b.sum/b.weight {
			before := blocks[len(blocks)-1]
			b = block{before.sum + b.sum, before.weight + b.weight, before.count + b.count}
			blocks = blocks[:len(blocks)-1]
		}
		blocks = append(blocks, b)
	}
	for _, b := range blocks {
		for _, v := range vertices[:b.count] {
			l.vertices[v].x = math.Round(offsets[v] + min(max(b.sum/b.weight, 0), room))
		}
		vertices = vertices[b.count:]
	}
}

// straighten removes the small bends from long edges. Each edge runs straight for as long as its neighbours in the layers allow.
func (l *layers) straighten() {
	room := func(v int) (low, high float64) {
		vertices := l.layers[l.vertices[v].layer].vertices
		at := l.vertices[v].position
		low, high = min(0, l.vertices[v].x), math.Inf(1)
		if at > 0 {
			low = l.vertices[vertices[at-1]].x + l.separation(vertices[at-1], v)
		}
		if at+1 < len(vertices) {
			high = l.vertices[vertices[at+1]].x - l.separation(v, vertices[at+1])
		}
		return min(low, l.vertices[v].x), max(high, l.vertices[v].x)
	}
	for range 3 { // an edge that moved can make room for another
		for _, c := range l.chains {
			links := l.links[c.first : c.first+c.count]
			for end := len(links) - 1; end > 0; {
				start := end
				low, high := room(links[end].upper)
				for ; start > 1; start-- {
					nextLow, nextHigh := room(links[start-1].upper)
					if nextLow > high || nextHigh < low {
						break
					}
					low, high = max(low, nextLow), min(high, nextHigh)
				}
				x := l.vertices[links[end].lower].x
				if from := l.vertices[links[start-1].upper].x; (x < low || x > high) && low <= from && from <= high {
					x = from
				}
				for _, k := range links[start : end+1] {
					l.vertices[k.upper].x = min(max(x, low), high)
				}
				end = start - 1
			}
		}
	}
}
