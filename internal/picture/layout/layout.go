// Package layout places a directed graph in layers. It knows nothing about Kafka.
//
// The phases are the usual ones.
// It reverses back edges and ranks the nodes (rank.go), splits long edges at each layer (layers.go), and reduces crossings (order.go).
// It then aligns the nodes (align.go), wraps a long drawing into rows (rows.go), and routes the edges (route.go).
// All phases work top-down. A left-to-right drawing is transposed.
package layout

import "topolens/internal/picture/geometry"

// Node is a rectangle to place.
type Node struct {
	geometry.Size

	// Pin puts the node in a layer before (below 0) or after (above 0) all the nodes whose Pin is 0.
	Pin int
	// Lead and Trail reserve room before and after the node's layer. Every edge runs straight there.
	Lead, Trail float64
	// Minor keeps the node in the row of the layer before it.
	Minor bool
}

// Edge joins two different nodes, by index.
type Edge struct {
	From, To int
	// FromPort and ToPort move the ends off the middle of their sides.
	FromPort, ToPort float64
	// Aside marks a side edge. The layout does not bend the main flow to straighten a side edge.
	Aside bool
}

// Graph is what to lay out, and how.
type Graph struct {
	Nodes []Node
	Edges []Edge

	LeftToRight       bool
	NodeGap, LayerGap float64
	// Frame is the size of the target window.
	// If it is set, a long drawing wraps into rows, and unconnected components are packed side by side.
	Frame geometry.Size
	// Compact allows more bends to stay within the frame's width, and bundles long edges that end at the same node.
	// A compact drawing wraps into rows only if Folds is set. Packed also ignores the layers, and lets edges pass behind nodes.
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
