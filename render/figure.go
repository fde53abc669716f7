package render

import (
	"math"
	"slices"

	"topolens/render/geometry"
)

const (
	paddingX = 11.0
	paddingY = 6.0
	nameGap  = 3.0 // between two names of a list, if any takes several lines
)

var whatIsNamed = map[Style]string{
	InputTopic: "topic", OutputTopic: "topic", IntermediateTopic: "topic", RepartitionTopic: "topic", PatternTopics: "topic", Store: "store", GlobalStore: "store",
}

// figure is a part with its texts set, around the origin, and its size known.
type figure struct {
	*Part
	texts []Text
	size  geometry.Size
	faint bool
}

func (d *Diagram) newFigure(part *Part) figure {
	f := figure{Part: part}
	height := f.setNames(d.LineCells)
	noteStyle := note
	if part.Style == Store || part.Style == GlobalStore {
		noteStyle = storeNote
	}
	for _, line := range part.Notes {
		height = f.set(height, noteHeight, Text{Style: noteStyle, Text: line})
	}
	if part.Tag != "" {
		height = f.set(height, noteHeight, Text{Style: tag, Text: part.Tag})
	}
	if len(f.texts) == 0 || part.Label == "" && part.Names == nil && d.LineCells == 0 {
		if f.texts, f.size = nil, (geometry.Size{W: 26, H: 18}); part.Style == Junction {
			f.size = geometry.Size{W: 10, H: 10}
		}
		return f
	}
	padding, drop, width := geometry.Size{W: 2 * paddingX, H: 2 * paddingY}, 0.0, 0.0
	if d.LineCells > 0 {
		padding = geometry.Size{W: 14, H: 8}
	}
	switch part.Style {
	case Store, GlobalStore:
		padding.H, drop = padding.H+2*lid, 0.7*lid
	case Card, GlobalCard, Application, Client, Group:
		padding.H += paddingY
	case Processor, Source, Sink, Steps, StepStack, Junction:
	default:
		padding.W += 1.5 * slant
	}
	for i := range f.texts {
		f.texts[i].At.Y += drop - height/2
		width = max(width, f.texts[i].Width())
	}
	// Even sizes keep middles on whole pixels, and so lines sharp.
	f.size = geometry.Size{W: 2 * math.Ceil((width+padding.W)/2), H: 2 * math.Ceil((height+padding.H)/2)}
	return f
}

// set adds a line below those that take up so much, and returns what all take up then.
func (f *figure) set(height, lineHeight float64, text Text) float64 {
	const baseline = 0.76 // of a line's height
	text.At.Y = height + lineHeight*baseline
	f.texts = append(f.texts, text)
	return height + lineHeight
}

func (f *figure) setNames(cells int) (height float64) {
	style, names := label, f.Names
	if f.IsCard() {
		style = title
	}
	if names == nil {
		names = []Name{{Full: f.Name, Label: f.Label, Index: f.Index}}
	}
	gap := 1.0
	if len(names) > 1 && slices.ContainsFunc(names, func(name Name) bool { return textCells(name.Label) > cells }) {
		gap += nameGap
	}
	for n, name := range names {
		var lines []string
		if cells > 0 {
			lines = wrapWhole(name.Label, cells)
		} else {
			lines = Wrap(name.Label)
		}
		if n > 0 {
			height += gap
		}
		for i, line := range lines {
			text := Text{Style: style, Text: line}
			if what := whatIsNamed[f.Style]; what != "" && !f.Nameless {
				if text.Continues = i > 0; i == 0 {
					text.Names = &Named{what, name.Full, name.Key}
				}
			}
			if i == len(lines)-1 && name.Index != "" {
				text.Small = " #" + name.Index
			}
			height = f.set(height, lineHeight, text)
		}
	}
	if len(names) > 1 {
		alignLeft(f.texts)
	}
	return height
}

// alignLeft makes a list of the lines, in which what names share stands in one column.
func alignLeft(texts []Text) {
	widest := 0.0
	for _, text := range texts {
		widest = max(widest, text.Width())
	}
	for i, text := range texts {
		texts[i].At.X = (text.Width() - widest) / 2
	}
}

func (f *figure) element(r geometry.Rect) Element {
	style := f.Style
	if style == Junction && f.texts != nil {
		style = StepStack
	}
	e := Element{Key: f.Key, Name: f.Name, IsNode: f.IsNode(), Opens: f.Opens, Faint: f.faint, Mark: f.Mark, Bounds: r, Shapes: shapes(style, r), Texts: f.texts}
	if f.Count > 1 && len(e.Shapes) == 1 {
		e.Shapes = stacked(style, style, r, stackShift)
	}
	if f.Mark != "" {
		e.Shapes = append(e.Shapes, marking(f.Mark, r)...)
	}
	for i := range e.Texts {
		e.Texts[i].At = e.Texts[i].At.Add(r.Centre())
	}
	return e
}
