package view

import (
	"topolens/analyzer"
	"topolens/internal/picture/geometry"
	"topolens/render"
)

// fewNodes are taken in at a glance, even in small type.
const fewNodes = 30

// Opening is Detail if that can be read in the window, and else Flow.
func Opening(a *analyzer.Analysis, window geometry.Size) View {
	const leastArea = 6000 // of a node, with the room around it
	nodes := a.Summary.Nodes
	if nodes <= fewNodes || float64(nodes)*leastArea < window.W*window.H && detail(a, false).Scale(window) >= render.Legible {
		return Detail
	}
	return Flow
}
