// Package layout places a directed graph in layers. It knows nothing of Kafka.
//
// The steps are the usual ones: turn back edges round and rank the nodes (rank.go), cut long edges at each
// layer (layers.go), reduce crossings (order.go), line nodes up (align.go), fold a long drawing into rows
// (rows.go) and route the edges (route.go). All of them work top-down; a left-to-right drawing is transposed.
package layout

import "topolens/internal/picture/geometry"

// Node is a rectangle to place.
type Node struct {
	geometry.Size

	// Pin puts the node in a layer before (below 0) or after (above 0) all nodes without one.
	Pin int
	// Lead and Trail keep room before and after the node's layer, where every edge runs straight.
	Lead, Trail float64
	// Minor keeps the node in the row of the layer before it.
	Minor bool
}

// Edge joins two different nodes, by index.
type Edge struct {
	From, To int
	// FromPort and ToPort move the ends off the middle of their sides.
	FromPort, ToPort float64
	// Aside keeps the edge from bending the main flow into line with it.
	Aside bool
}

// Graph is what to lay out, and how.
type Graph struct {
	Nodes []Node
	Edges []Edge

	LeftToRight       bool
	NodeGap, LayerGap float64
	// Frame is the window that the drawing is for. If set, a long drawing folds into rows to suit it,
	// and unconnected parts are packed side by side.
	Frame geometry.Size
	// Compact gives up straight lines to keep within the frame's breadth, and joins long edges that have one end.
	// Such a drawing folds into rows only with Folds. Packed gives up the layers too, and lets edges pass behind nodes.
	Compact, Folds, Packed bool
}

// Drawing is a graph with a place for everything. Its top left corner is at 0, 0.
type Drawing struct {
	geometry.Size
	Nodes  []geometry.Rect
	Routes []geometry.Path // from each edge's From to its To
}

// Place lays the graph out. The same graph always gives the same drawing.
func Place(g Graph) Drawing {
	if g.Frame != (geometry.Size{}) && (!g.Compact || g.Folds || len(g.Nodes) == 0) {
		return placeComponents(g)
	}
	return placeConnected(g)
}

func placeConnected(g Graph) Drawing {
	l := newLayers(g)
	l.order()
	if g.Packed {
		return l.grid()
	}
	if g.Compact {
		l.alignCompact()
		l.straighten()
	} else {
		l.align()
	}
	l.placeLayers()
	d := l.draw()
	if g.LeftToRight {
		d.Size = d.Transposed()
		for i, r := range d.Nodes {
			d.Nodes[i] = r.Transposed()
		}
		for _, route := range d.Routes {
			route.Transform(geometry.Point.Transposed)
		}
	}
	return d
}

func (d Drawing) shift(by geometry.Point) {
	for i, r := range d.Nodes {
		d.Nodes[i] = r.Moved(by)
	}
	for _, route := range d.Routes {
		route.Shift(by)
	}
}
