package layout

import (
	"math"

	"topolens/internal/picture/geometry"
)

// grid fills as many columns as fit in the frame with the nodes, in the order of their layers. It only supports left to right.
func (l *layers) grid() Drawing {
	g := l.graph
	d := Drawing{Nodes: make([]geometry.Rect, len(g.Nodes)), Routes: make([]geometry.Path, len(g.Edges))}
	columns, widths, taken := l.fillColumns(g.Frame.H)
	for height := 0.9 * g.Frame.H; height > g.Frame.H/4; height *= 0.9 {
		moreColumns, moreWidths, moreTaken := l.fillColumns(height)
		if moreTaken+float64(len(moreColumns))*1.5*g.LayerGap <= g.Frame.W {
			columns = moreColumns
			widths = moreWidths
			taken = moreTaken
		}
	}
	gap := math.Floor(min(4*g.LayerGap, max(g.NodeGap, (g.Frame.W-taken)/float64(len(columns)))))
	for c, column := range columns {
		y := 0.0
		spare := g.Frame.H
		for _, v := range column {
			spare -= g.Nodes[v].H + g.NodeGap
		}
		spare = math.Floor(max(0, spare) / float64(len(column)))
		for _, v := range column {
			d.Nodes[v] = geometry.Rect{Point: geometry.Pt(d.W+(widths[c]-g.Nodes[v].W)/2, y+math.Floor(spare/2)), Size: g.Nodes[v].Size}
			y = y + g.Nodes[v].H + g.NodeGap + spare
			d.H = max(d.H, d.Nodes[v].Bottom())
		}
		d.W += widths[c] + gap
	}
	d.W -= gap
	for i, e := range g.Edges {
		d.Routes[i] = Direct(d.Nodes[e.From], d.Nodes[e.To])
	}
	return d
}

// fillColumns returns the nodes and the width of each column of that height, and the sum of the widths.
func (l *layers) fillColumns(height float64) (columns [][]int, widths []float64, taken float64) {
	y := math.Inf(1)
	for _, in := range l.layers {
		for _, v := range in.vertices {
			if l.isBend(v) {
				continue
			}
			node := l.graph.Nodes[v]
			if y+node.H > height {
				columns = append(columns, nil)
				widths = append(widths, 0)
				y = 0
			}
			last := len(columns) - 1
			taken += max(0, node.W-widths[last])
			columns[last] = append(columns[last], v)
			widths[last] = max(widths[last], node.W)
			y = y + node.H + l.graph.NodeGap
		}
	}
	return columns, widths, taken
}
