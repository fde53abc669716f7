package layout

import (
	"slices"

	"topolens/internal/picture/geometry"
)

// placeComponents lays out each connected component separately, and packs the components into rows ("shelves").
func placeComponents(g Graph) Drawing {
	if len(g.Nodes) == 0 {
		return Drawing{}
	}
	components := successors(g).WeakComponents()
	parts := make([]Graph, len(components))
	partOf := make([]int, len(g.Nodes))
	local := make([]int, len(g.Nodes))
	for c, members := range components {
		slices.Sort(members)
		parts[c] = g
		parts[c].Nodes = make([]Node, len(members))
		parts[c].Edges = nil
		for i, v := range members {
			partOf[v] = c
			local[v] = i
			parts[c].Nodes[i] = g.Nodes[v]
		}
	}
	localEdge := make([]int, len(g.Edges))
	for i, e := range g.Edges {
		part := &parts[partOf[e.From]]
		e.From, e.To = local[e.From], local[e.To]
		localEdge[i] = len(part.Edges)
		part.Edges = append(part.Edges, e)
	}

	drawings := make([]Drawing, len(parts))
	for c, part := range parts {
		drawings[c] = placeConnected(part)
	}
	corners, size := bestShelves(drawings, g.Frame, g.NodeGap)
	for c, drawing := range drawings {
		drawing.shift(corners[c])
	}

	whole := Drawing{size, make([]geometry.Rect, len(g.Nodes)), make([]geometry.Path, len(g.Edges))}
	for v := range g.Nodes {
		whole.Nodes[v] = drawings[partOf[v]].Nodes[local[v]]
	}
	for i, e := range g.Edges {
		whole.Routes[i] = drawings[partOf[e.From]].Routes[localEdge[i]]
	}
	return whole
}

// bestShelves tries increasing shelf widths, and keeps the result that appears largest in the frame.
func bestShelves(drawings []Drawing, frame geometry.Size, gap float64) (corners []geometry.Point, size geometry.Size) {
	const step = 1.15
	widest := 1.0
	total := 1.0
	for _, d := range drawings {
		widest = max(widest, d.W)
		total = total + d.W + gap
	}
	for width := widest; width < total*step; width *= step {
		tried, triedSize := shelve(drawings, width, gap)
		if corners == nil || triedSize.ScaleToFit(frame) > size.ScaleToFit(frame) {
			corners = tried
			size = triedSize
		}
	}
	return corners, size
}

func shelve(drawings []Drawing, width, gap float64) ([]geometry.Point, geometry.Size) {
	corners := make([]geometry.Point, len(drawings))
	var at geometry.Point
	var size geometry.Size
	for i, d := range drawings {
		if at.X > 0 && at.X+d.W > width {
			at = geometry.Pt(0, size.H+gap)
		}
		corners[i] = at
		size = geometry.Size{W: max(size.W, at.X+d.W), H: max(size.H, at.Y+d.H)}
		at.X += d.W + gap
	}
	return corners, size
}
