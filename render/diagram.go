// Package render turns a diagram into a picture. It knows nothing of the analyses.
//
// Package view says what to show, as a Diagram. DOT and Mermaid are written from that.
// Place gives everything a position, as a Scene, from which SVG is written and package raster paints.
package render

import (
	"cmp"
	"slices"
	"strings"

	"topolens/internal/util/words"
	"topolens/topology"
)

// Diagram is what a picture shows, without positions.
type Diagram struct {
	Boxes []Box
	Parts []Part
	Links []Link

	// Incomplete marks the picture of a damaged description.
	Incomplete bool
	// Note says what the picture leaves out.
	Note string

	Direction   Direction
	Arrangement Arrangement
	// LineCells, if set, is the most characters on a line of a label. No name is then cut, however many lines it takes.
	LineCells int
	// Lit are groups of keys that stand out in an export, with the links inside each. If there are any, the rest is faint.
	Lit [][]topology.Key
	// Folding is what to ask for to get this picture again, if it has folds.
	Folding Folding

	index map[topology.Key]int
}

// Folding says how far a picture is folded, and which parts are kept out of the folds.
type Folding struct {
	Level  int            `json:"level,omitempty"` // 0 leaves it to the window
	Opened []topology.Key `json:"opened,omitempty"`
}

// Arrangement is how the parts of a diagram without boxes are placed. Blank gives each as much room as it likes.
type Arrangement string

// The arrangements that keep within the window's height.
const (
	Columns Arrangement = "columns" // inputs in the first, and outputs in the last
	Loose   Arrangement = "loose"   // an output stands right after what writes it
	Rows    Arrangement = "rows"    // columns, folded like lines of text
	Grid    Arrangement = "grid"    // packed tight, with lines that pass behind parts
)

// NewDiagram has room for so many parts.
func NewDiagram(parts int) *Diagram {
	return &Diagram{Parts: make([]Part, 0, parts), Links: make([]Link, 0, parts+parts/4), index: make(map[topology.Key]int, parts)}
}

// Direction is the way that records run inside the boxes, or between the parts if there are no boxes.
// Blank leaves it to the format.
type Direction string

// The directions.
const (
	LeftToRight Direction = "left-right"
	TopDown     Direction = "top-down"
)

// Box is the frame round a sub-topology.
type Box struct {
	Key   topology.Key
	Title string
	Style Style
	Mark  Style // how it differs from an older version, if it does
	Note  string
	Owner string // the application or named topology, in a picture of several
	// About are short lines on what it reads and keeps.
	About []string
}

// Heading is the title with the note.
func (b Box) Heading() string {
	heading := b.Title
	if b.Owner != "" {
		heading = b.Owner + ": " + heading
	}
	if b.Note != "" {
		heading += " (" + b.Note + ")"
	}
	return heading
}

// Outside is the Box of a part that stands in none.
const Outside = -1

// Part is a node, a topic, a store, or a sub-topology shown as one card.
type Part struct {
	Key   topology.Key
	Style Style
	Box   int
	Name  string // in full
	Label string // may be empty
	Index string // the number in a generated name
	Notes []string
	Mark  Style  // how it differs from an older version, if it does
	Does  string // what a step does, where its name shows that

	// The rest is for a part that stands for several of a closer view.
	Holds    []topology.Key
	Opens    bool   // a click shows them
	Count    int    // above 1, it is drawn as a stack
	Names    []Name // in place of Label
	Nameless bool   // Label is not the name of a topic or a store
	Tag      string // stands for its Lifted links
}

// Name is one of several topics or stores that a part names.
type Name struct {
	Key                topology.Key
	Full, Label, Index string
	faint              bool // though others of its list are lit
}

// IsNode reports whether the part is a source, a processor or a sink.
func (p Part) IsNode() bool { return p.Style == Source || p.Style == Processor || p.Style == Sink }

var cardStyles = []Style{Card, GlobalCard, Application, Client, Group}

// IsCard reports whether the part stands for a whole sub-topology, application or group.
func (p Part) IsCard() bool { return slices.Contains(cardStyles, p.Style) }

// IsEnd reports whether the part is where records enter or leave: a source, a sink, an input or an output.
func (p Part) IsEnd() bool { return layerPins[p.Style] != 0 }

// Link joins two parts, by index.
type Link struct {
	From, To int
	Style    Style
	Mark     Style // is drawn in place of Style, if set
	// Key is set if it stands for steps that can be opened.
	Key topology.Key
	// Lifted keeps it out of the layout and out of sight, until one of its ends is lit.
	Lifted bool
	// Weight, from 1 to MostWeight, sets its width.
	Weight int
}

// Look is the style to draw the link in.
func (l Link) Look() Style { return cmp.Or(l.Mark, l.Style) }

// Append adds another diagram, unconnected. An owner's name, if given, goes before its titles.
func (d *Diagram) Append(other *Diagram, owner string) {
	d.Note = cmp.Or(d.Note, other.Note)
	boxes := len(d.Boxes)
	parts := len(d.Parts)
	for _, box := range other.Boxes {
		box.Owner = owner
		d.Boxes = append(d.Boxes, box)
	}
	for _, part := range other.Parts {
		if part.Box != Outside {
			part.Box += boxes
		}
		if owner != "" && part.IsCard() {
			part.Label = owner + ": " + part.Label
		}
		if d.index == nil {
			d.index = map[topology.Key]int{}
		}
		d.index[part.Key] = len(d.Parts)
		d.Parts = append(d.Parts, part)
	}
	for _, link := range other.Links {
		link.From, link.To = link.From+parts, link.To+parts
		d.Links = append(d.Links, link)
	}
}

// AddNote adds a sentence, if it is not blank, to the Note.
func (d *Diagram) AddNote(note string) {
	d.Note = strings.Join(words.WithoutBlanks([]string{d.Note, note}), ". ")
}

// Add returns the index of the part with that key, and adds the part if there is none.
func (d *Diagram) Add(part Part) int {
	if d.index == nil {
		d.index = map[topology.Key]int{}
	}
	at, ok := d.index[part.Key]
	if !ok {
		at = len(d.Parts)
		d.index[part.Key] = at
		d.Parts = append(d.Parts, part)
	}
	return at
}

// Connect adds a link.
func (d *Diagram) Connect(from, to int, style Style) {
	d.Links = append(d.Links, Link{From: from, To: to, Style: style})
}

// Find returns the index of the part with that key.
func (d *Diagram) Find(key topology.Key) (at int, found bool) {
	at, found = d.index[key]
	return at, found
}

// IndexOf is Find for a part that is known to be there.
func (d *Diagram) IndexOf(key topology.Key) int { return d.index[key] }

// SortLinks makes the picture independent of the order of the text, and drops repeats.
func (d *Diagram) SortLinks() {
	// Sorting indexes moves far fewer bytes.
	places := indexes(d.Links)
	sorted := make([]Link, len(d.Links))
	slices.SortFunc(places, func(i, j int) int {
		a, b := &d.Links[i], &d.Links[j]
		if a.From != b.From {
			return a.From - b.From
		}
		return cmp.Or(a.To-b.To, cmp.Compare(a.Mark, b.Mark))
	})
	for n, i := range places {
		sorted[n] = d.Links[i]
	}
	d.Links = slices.Compact(sorted)
}
