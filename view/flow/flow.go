// Package flow folds the detail of a topology into what its owner would draw on a whiteboard: inputs on one side,
// outputs on the other, and between them the stores, the joins and the trips through the brokers.
//
// No fold gains or loses a way: an input that it names reaches an output or a store that it names just when it does in
// the detail. It folds as little as lets every name be read in the window.
package flow

import (
	"slices"
	"strconv"
	"strings"

	"topolens/internal/words"
	"topolens/render"
	"topolens/render/geometry"
	"topolens/topology"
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

// mostNamed is how many inputs, outputs and stores are all named. Past that, stacks and branches say what they hold.
const mostNamed = 50

// Options say what to draw for.
type Options struct {
	Window    geometry.Size
	Direction render.Direction
	// Folding has the level of an earlier Flow, so that opening one fold moves no other.
	render.Folding
}

// Flow is the folded picture.
type Flow struct {
	*render.Diagram
	graph *flowGraph
}

type folder struct {
	Options
	base    *flowGraph
	prefix  string
	crowded bool
	// hubs are those of the picture with nothing opened, if something is: opening a fold must not take other lines away.
	hubs   map[topology.Key]bool
	folded map[[3]int]*flowGraph
}

// New folds a diagram of the detail. What is marked in it stays open.
func New(detail *render.Diagram, options Options) *Flow {
	f := &folder{Options: options, base: newGraph(detail, options.Opened).withStepsInStores().without(stateless).withRunsOfJoins(), folded: map[[3]int]*flowGraph{}}
	f.Opened = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(f.Opened))), func(key topology.Key) bool {
		_, isKnown := detail.Find(key)
		return !isKnown
	})
	var names []string
	ends := 0
	for _, part := range detail.Parts {
		if own := kinds[part.Style]; own >= through {
			names, ends = append(names, part.Name), ends+min(1, int(own-through))
		}
	}
	f.prefix, f.crowded = sharedPrefix(names), ends > mostNamed
	if len(f.Opened) > 0 {
		options.Opened = nil
		closed := New(detail, options)
		f.hubs, f.Level = hubsOf(closed.Diagram), closed.Folding.Level
	}
	if f.Level > 0 && f.Level <= len(levels) {
		return f.at(f.Level)
	}
	var best *Flow
	bestScale := -1.0
	for i, l := range levels {
		// A grid is hard to follow, and is only for keeping the promise that every name shows.
		if l.pendantSize > 0 && !f.crowded || l.arrangement == render.Grid && f.crowded {
			continue
		}
		// No window holds so many, so the work of wording and placing them is spared.
		if len(f.graphAt(l).vertices) > 3*mostNamed && i < len(levels)-1 && (f.crowded || l.arrangement != render.Grid) {
			continue
		}
		flow := f.at(i + 1)
		scale := flow.Scale(options.Window)
		if scale >= render.Legible {
			return flow
		}
		// If none fits, a more compact one must gain much to be worth what it hides.
		if scale > 1.25*bestScale {
			best, bestScale = flow, scale
		}
	}
	return best
}

func (f *folder) graphAt(l level) *flowGraph {
	id := [3]int{len(l.folds), l.leastStack, l.pendantSize}
	if f.folded[id] != nil {
		return f.folded[id]
	}
	if whole := l; l.pendantSize > 0 {
		whole.pendantSize = 0
		f.folded[id] = f.graphAt(whole).withPendantsFolded(l.pendantSize)
	} else {
		f.folded[id] = f.base.without(l.folds...).withTwinsStacked(l.leastStack).without(stateless).withLanesStacked(l.leastStack)
	}
	return f.folded[id]
}

func (f *folder) at(number int) *Flow {
	l := levels[number-1]
	g := f.graphAt(l)
	w := &drawer{flowGraph: g, level: l, prefix: f.prefix, work: g.workAfter(), crowded: f.crowded, hubs: f.hubs}
	d := w.diagram()
	if len(f.Opened) > 0 && d.Arrangement == render.Grid {
		d.Arrangement = render.Rows
	}
	d.Direction, d.Incomplete, d.Note = f.Direction, g.detail.Incomplete, g.detail.Note
	d.AddNote(w.note())
	d.Folding = render.Folding{Level: number, Opened: f.Opened}
	return &Flow{d, g}
}

// note says what is folded.
func (w *drawer) note() string {
	hidden := map[kind]int{}
	for _, part := range w.detail.Parts {
		hidden[kinds[part.Style]]++
	}
	for _, v := range w.vertices {
		for _, i := range v.named() {
			if own := kinds[w.detail.Parts[i].Style]; v.kind != pendant && (v.kind != stateless || v.fixed) {
				hidden[own]--
			}
		}
	}
	var folded, notes []string
	for i, count := range []int{hidden[stateless], hidden[trip]} {
		if count > 0 {
			folded = append(folded, words.Count(count, []string{"node", "repartition topic"}[i]))
		}
	}
	if w.unnamed > 0 {
		folded = append(folded, strconv.Itoa(w.unnamed)+" of the inputs, outputs and stores")
	}
	if folded != nil {
		notes = append(notes, "Folded: "+words.List(folded))
	}
	if w.prefix != "" {
		notes = append(notes, "A leading … is "+w.prefix)
	}
	if w.arrangement == render.Grid {
		notes = append(notes, "To fit, lines pass behind parts")
	}
	return strings.Join(notes, ". ")
}
