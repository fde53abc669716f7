package flow

import (
	"topolens/render"
)

// level is how far to fold, and how to arrange what is left.
type level struct {
	folds       []kind // into the edges, beside the stateless steps
	leastStack  int
	hubSize     int
	namesTrips  bool
	terse       bool // with no notes on what steps do
	lineCells   int
	pendantSize int
	arrangement render.Arrangement
}

var (
	trips         = []kind{stateless, trip}
	tripsAndSteps = []kind{stateless, trip, step}
	// levels go from the most telling to the most compact.
	levels = []level{
		{leastStack: 3, hubSize: 6, namesTrips: true, lineCells: 30, arrangement: render.Columns},
		{leastStack: 3, hubSize: 6, namesTrips: true, lineCells: 16, arrangement: render.Columns},
		{leastStack: 3, hubSize: 5, lineCells: 30, arrangement: render.Columns},
		{leastStack: 2, hubSize: 5, lineCells: 16, arrangement: render.Columns},
		{folds: trips, leastStack: 2, hubSize: 5, lineCells: 30, arrangement: render.Columns},
		{folds: trips, leastStack: 2, hubSize: 5, lineCells: 16, arrangement: render.Columns},
		{folds: tripsAndSteps, leastStack: 2, hubSize: 4, lineCells: 30, arrangement: render.Columns},
		{folds: tripsAndSteps, leastStack: 2, hubSize: 4, lineCells: 16, arrangement: render.Columns},
		{folds: tripsAndSteps, leastStack: 2, hubSize: 4, lineCells: 16, arrangement: render.Loose},
		{folds: tripsAndSteps, leastStack: 2, hubSize: 3, lineCells: 12, arrangement: render.Columns},
		{folds: tripsAndSteps, leastStack: 2, hubSize: 4, lineCells: 56, arrangement: render.Columns},
		{folds: trips, leastStack: 2, hubSize: 4, lineCells: 16, arrangement: render.Rows},
		{folds: tripsAndSteps, leastStack: 2, hubSize: 4, lineCells: 16, arrangement: render.Rows},
		{folds: tripsAndSteps, leastStack: 2, hubSize: 3, lineCells: 16, terse: true, arrangement: render.Rows},
		{folds: tripsAndSteps, leastStack: 2, hubSize: 2, lineCells: 12, terse: true, arrangement: render.Loose},
		{folds: tripsAndSteps, leastStack: 2, hubSize: 2, lineCells: 24, terse: true, arrangement: render.Rows},
		{folds: tripsAndSteps, leastStack: 2, hubSize: 3, lineCells: 18, terse: true, arrangement: render.Grid},
		{folds: tripsAndSteps, leastStack: 2, hubSize: 4, lineCells: 16, terse: true, pendantSize: 2, arrangement: render.Rows},
		{folds: tripsAndSteps, leastStack: 2, hubSize: 4, lineCells: 16, terse: true, pendantSize: 6, arrangement: render.Rows},
		{folds: tripsAndSteps, leastStack: 2, hubSize: 4, lineCells: 16, terse: true, pendantSize: 16, arrangement: render.Rows},
	}
)

// isHopeless spares the work of wording and placing what is far too much for the window.
func (f *folder) isHopeless(l level) bool {
	const leastArea, leastNamed, leastBare = 9000, 80, 35 // of a vertex with its share of the lines; and of its column
	g := f.graphAt(l)
	if float64(len(g.vertices))*leastArea > f.Window.W*f.Window.H {
		return true
	}
	if l.arrangement == render.Rows || f.Direction == render.TopDown {
		return false
	}
	next := g.successors()
	lengths := make([]float64, len(next))
	for _, v := range next.PostOrder(next.Vertices()) {
		for _, w := range next[v] {
			lengths[v] = max(lengths[v], lengths[w])
		}
		lengths[v] += leastBare
		if g.vertices[v].kind > trip {
			lengths[v] += leastNamed - leastBare
		}
		if lengths[v]*render.Legible > f.Window.W {
			return true
		}
	}
	return false
}
