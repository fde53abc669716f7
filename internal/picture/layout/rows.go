package layout

import (
	"math"
	"slices"

	"topolens/internal/picture/geometry"
)

// laneGap is the distance between edges that run side by side.
const laneGap = 8.0

// extent is the room that a layer takes, and the gap that it leaves for the links to the next layer.
type extent struct {
	left, right, depth float64
	gapAfter           float64
	linksAfter         int
	mayStartRow        bool
}

// placeLayers gives each layer its y. A drawing that is too long for its frame wraps into rows, like lines of text.
func (l *layers) placeLayers() {
	extents := l.extents()
	starts := l.bestRowStarts(extents)
	edge := 0.0
	for row, start := range starts[:len(starts)-1] {
		span := measureRow(extents[start:starts[row+1]])
		y := 0.0
		for depth := start; depth < starts[row+1]; depth++ {
			in := &l.layers[depth]
			in.row = row
			in.top = y
			in.bottom = y + extents[depth].depth
			y = in.bottom + extents[depth].gapAfter
			for _, v := range in.vertices {
				l.vertices[v].x += math.Round(edge - span.left)
			}
		}
		edge += span.right - span.left + l.returnLanesWidth(span)
	}
}

func (l *layers) extents() []extent {
	extents := make([]extent, len(l.layers))
	for depth := range l.layers {
		in := &l.layers[depth]
		e := extent{left: math.Inf(1), right: math.Inf(-1)}
		reach := 0.0
		for _, v := range in.vertices {
			vx := &l.vertices[v]
			e.left = min(e.left, vx.x-vx.W/2)
			e.right = max(e.right, vx.x+vx.W/2)
			e.depth = max(e.depth, vx.H)
			e.linksAfter += len(vx.down)
			for _, i := range vx.down {
				k := l.links[i]
				reach = max(reach, math.Abs(l.vertices[k.lower].x+k.lowerPort-vx.x-k.upperPort))
			}
			if !l.isBend(v) {
				node := l.graph.Nodes[v]
				in.lead = max(in.lead, node.Lead)
				in.trail = max(in.trail, node.Trail)
				e.mayStartRow = e.mayStartRow || !node.Minor
			}
		}
		e.depth += in.lead + in.trail
		// Links that move far sideways need a larger gap, or they overlap.
		e.gapAfter = l.graph.LayerGap + math.Round(min(reach/12, 2*l.graph.LayerGap))
		extents[depth] = e
	}
	if excess := measureRow(extents).depth - l.frame.H; l.graph.Compact && !l.graph.Folds {
		fitGaps(extents[:len(extents)-1], excess)
	}
	return extents
}

// fitGaps narrows the gaps if that is enough to remove the excess. If there is spare room, it uses some of it to widen the gaps.
func fitGaps(extents []extent, excess float64) {
	const leastGap, mostAdded = 17, 70 // leastGap has room for a bend and an arrowhead
	if excess <= 0 {
		for i := range extents {
			extents[i].gapAfter += math.Floor(min(mostAdded, -0.4*excess/float64(len(extents))))
		}
		return
	}
	spare := 0.0
	for _, e := range extents {
		spare += e.gapAfter - leastGap
	}
	for i := 0; i < len(extents) && excess <= spare; i++ {
		extents[i].gapAfter -= math.Ceil((extents[i].gapAfter - leastGap) * excess / spare)
	}
}

// measureRow sums up a run of layers as one extent.
func measureRow(extents []extent) extent {
	row := extents[0]
	for _, e := range extents[1:] {
		row = extent{
			left:       min(row.left, e.left),
			right:      max(row.right, e.right),
			depth:      row.depth + row.gapAfter + e.depth,
			gapAfter:   e.gapAfter,
			linksAfter: e.linksAfter,
		}
	}
	return row
}

// returnLanesWidth is the room beside a row for the links that run back to the start of the next.
func (l *layers) returnLanesWidth(row extent) float64 {
	return 1.5*l.graph.NodeGap + float64(row.linksAfter)*laneGap
}

// bestRowStarts returns the first layer of each row, and then the number of layers.
func (l *layers) bestRowStarts(extents []extent) []int {
	const (
		readable = 0.62 // a drawing that fits at this scale stays in one row
		gain     = 1.2  // wrapping must enlarge the drawing by this factor to be worth it
	)
	best := []int{0, len(extents)}
	if l.frame == (geometry.Size{}) || l.graph.Compact && !l.graph.Folds {
		return best
	}
	whole := measureRow(extents)
	unfolded := geometry.Size{W: whole.right - whole.left, H: whole.depth}.ScaleToFit(l.frame)
	if unfolded >= 1 || unfolded >= readable && !l.graph.Compact {
		return best
	}
	bestScale := unfolded * gain
	if l.graph.Compact {
		bestScale = unfolded
	}
	for limit := whole.depth * 0.7; limit > l.frame.H/2; limit *= 0.9 {
		starts := rowStarts(extents, limit)
		var size geometry.Size
		for row, start := range starts[:len(starts)-1] {
			span := measureRow(extents[start:starts[row+1]])
			size.W += span.right - span.left + l.returnLanesWidth(span)
			size.H = max(size.H, span.depth+2*float64(span.linksAfter+1)*laneGap)
		}
		if scale := min(size.ScaleToFit(l.frame), 1); scale > bestScale {
			best = starts
			bestScale = scale
		}
	}
	return best
}

func rowStarts(extents []extent, limit float64) []int {
	starts := []int{0}
	length := 0.0
	for first := 0; first < len(extents); {
		// A layer stays in the same row as the minor layers that follow it.
		count := 1 + slices.IndexFunc(extents[first+1:], func(e extent) bool { return e.mayStartRow })
		if count == 0 {
			count = len(extents) - first
		}
		group := measureRow(extents[first : first+count])
		if length > 0 && length+group.depth > limit {
			starts = append(starts, first)
			length = 0
		}
		length += group.depth + group.gapAfter
		first += count
	}
	return append(starts, len(extents))
}
