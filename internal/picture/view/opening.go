package view

import (
	"topolens/analyzer"
	"topolens/internal/picture/geometry"
	"topolens/render"
)

// fewNodes is the most nodes that are easy to read at once, even in small type.
const fewNodes = 30

// Opening returns the first view to show: Detail if it is readable in the window, and otherwise Flow.
func Opening(a *analyzer.Analysis, window geometry.Size) View {
	const leastArea = 6000 // the area of a node, with the room around it
	nodes := a.Summary.Nodes
	if nodes <= fewNodes || float64(nodes)*leastArea < window.W*window.H && detail(a, false).Scale(window) >= render.Legible {
		return Detail
	}
	return Flow
}
