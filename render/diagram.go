// Package render turns a diagram into a picture. It knows nothing of the analyses.
//
// Package view says what to show, as a Diagram. DOT and Mermaid are written from that.
// Place gives everything a position, as a Scene, from which SVG is written and package raster paints.
package render

import (
	"cmp"
	"slices"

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

	Direction Direction

	index map[topology.Key]int
}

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
	Mark  Style // how it differs from an older version, if it does
}

// IsNode reports whether the part is a source, a processor or a sink.
func (p Part) IsNode() bool { return p.Style == Source || p.Style == Processor || p.Style == Sink }

var cardStyles = []Style{Card, GlobalCard, Application, Client, Group}

// IsCard reports whether the part stands for a whole sub-topology, application or group.
func (p Part) IsCard() bool { return slices.Contains(cardStyles, p.Style) }

// IsEnd reports whether the part is where records enter or leave: a source, a sink, an input or an output.
func (p Part) IsEnd() bool { return pins[p.Style] != 0 }

// Link joins two parts, by index.
type Link struct {
	From, To int
	Style    Style
	Mark     Style // is drawn in place of Style, if set
}

// Look is the style to draw the link in.
func (l Link) Look() Style { return cmp.Or(l.Mark, l.Style) }

// Append adds another diagram, unconnected. An owner's name, if given, goes before its titles.
func (d *Diagram) Append(other *Diagram, owner string) {
	d.Note = cmp.Or(d.Note, other.Note)
	boxes, parts := len(d.Boxes), len(d.Parts)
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
		d.Parts = append(d.Parts, part)
	}
	for _, link := range other.Links {
		link.From, link.To = link.From+parts, link.To+parts
		d.Links = append(d.Links, link)
	}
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
	slices.SortFunc(d.Links, func(a, b Link) int { return cmp.Or(a.From-b.From, a.To-b.To, cmp.Compare(a.Mark, b.Mark)) })
	d.Links = slices.Compact(d.Links)
}
