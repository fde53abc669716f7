package view

import (
	"topolens/analyzer"
	"topolens/internal/analysis/compare"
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

// OpeningOfChange is Flow for a large service, unless so much has changed that little would stay folded.
func OpeningOfChange(d *compare.Result) View {
	const mostChanged = 60
	nodes := 0
	changed := 0
	for _, c := range d.Comparisons {
		kept := 0
		for node := range c.New.Topology.Nodes() {
			if c.Nodes[node] != nil {
				kept++
			}
		}
		added, removed := c.New.Summary.Nodes-kept, c.Old.Summary.Nodes-kept
		nodes += c.New.Summary.Nodes
		changed += added + removed
	}
	if nodes > 2*fewNodes && changed <= mostChanged {
		return Flow
	}
	return Overview
}
