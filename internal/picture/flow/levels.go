package flow

import (
	"topolens/render"
)

// level is how far to fold, and how to arrange what is left.
type level struct {
	folds             []kind // the kinds to fold into edges, in addition to stateless processors
	leastStack        int
	hubSize           int
	namesRepartitions bool
	terse             bool // omit the notes about processors
	lineCells         int
	branchSize        int
	arrangement       render.Arrangement
}

var (
	repartitions              = []kind{stateless, repartition}
	repartitionsAndProcessors = []kind{stateless, repartition, step}
	// levels are ordered from the most detailed to the most compact.
	levels = []level{
		{leastStack: 3, hubSize: 6, namesRepartitions: true, lineCells: 30, arrangement: render.Columns},
		{leastStack: 3, hubSize: 6, namesRepartitions: true, lineCells: 16, arrangement: render.Columns},
		{leastStack: 3, hubSize: 5, lineCells: 30, arrangement: render.Columns},
		{leastStack: 2, hubSize: 5, lineCells: 16, arrangement: render.Columns},
		{folds: repartitions, leastStack: 2, hubSize: 5, lineCells: 30, arrangement: render.Columns},
		{folds: repartitions, leastStack: 2, hubSize: 5, lineCells: 16, arrangement: render.Columns},
		{folds: repartitionsAndProcessors, leastStack: 2, hubSize: 4, lineCells: 30, arrangement: render.Columns},
		{folds: repartitionsAndProcessors, leastStack: 2, hubSize: 4, lineCells: 16, arrangement: render.Columns},
		{folds: repartitionsAndProcessors, leastStack: 2, hubSize: 4, lineCells: 16, arrangement: render.Loose},
		{folds: repartitionsAndProcessors, leastStack: 2, hubSize: 3, lineCells: 12, arrangement: render.Columns},
		{folds: repartitionsAndProcessors, leastStack: 2, hubSize: 4, lineCells: 56, arrangement: render.Columns},
		{folds: repartitions, leastStack: 2, hubSize: 4, lineCells: 16, arrangement: render.Rows},
		{folds: repartitionsAndProcessors, leastStack: 2, hubSize: 4, lineCells: 16, arrangement: render.Rows},
		{folds: repartitionsAndProcessors, leastStack: 2, hubSize: 3, lineCells: 16, terse: true, arrangement: render.Rows},
		{folds: repartitionsAndProcessors, leastStack: 2, hubSize: 2, lineCells: 12, terse: true, arrangement: render.Loose},
		{folds: repartitionsAndProcessors, leastStack: 2, hubSize: 2, lineCells: 24, terse: true, arrangement: render.Rows},
		{folds: repartitionsAndProcessors, leastStack: 2, hubSize: 3, lineCells: 18, terse: true, arrangement: render.Grid},
		{folds: repartitionsAndProcessors, leastStack: 2, hubSize: 4, lineCells: 16, terse: true, branchSize: 2, arrangement: render.Rows},
		{folds: repartitionsAndProcessors, leastStack: 2, hubSize: 4, lineCells: 16, terse: true, branchSize: 6, arrangement: render.Rows},
		{folds: repartitionsAndProcessors, leastStack: 2, hubSize: 4, lineCells: 16, terse: true, branchSize: 16, arrangement: render.Rows},
	}
)

// cannotFit is a cheap check that a level is far too large for the window. It avoids labelling and placing that level.
func (c *levelChooser) cannotFit(l level) bool {
	const leastArea, leastNamed, leastBare = 9000, 80, 35 // minimum area per vertex, and minimum column widths
	g := c.graphAt(l)
	if float64(len(g.vertices))*leastArea > c.Window.W*c.Window.H {
		return true
	}
	if l.arrangement == render.Rows || c.Direction == render.TopDown {
		return false
	}
	next := g.successors()
	lengths := make([]float64, len(next))
	for _, v := range next.PostOrder(next.Vertices()) {
		for _, w := range next[v] {
			lengths[v] = max(lengths[v], lengths[w])
		}
		lengths[v] += leastBare
		if g.vertices[v].kind > repartition {
			lengths[v] += leastNamed - leastBare
		}
		if lengths[v]*render.Legible > c.Window.W {
			return true
		}
	}
	return false
}
