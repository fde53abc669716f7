package render

import (
	"math"
	"slices"

	"topolens/internal/picture/geometry"
)

const (
	paddingX = 11.0
	paddingY = 6.0
	baseline = 0.76 // of a line's height
	nameGap  = 3.0  // between two names of a list, and more if any takes several lines
)

var whatIsNamed = map[Style]string{
	InputTopic:        "topic",
	OutputTopic:       "topic",
	IntermediateTopic: "topic",
	RepartitionTopic:  "topic",
	PatternTopics:     "topic",
	Store:             "store",
	GlobalStore:       "store",
}

// figure is a part with its texts set, around the origin, and its size known.
type figure struct {
	*Part
	texts []Text
	size  geometry.Size
	faint bool
}

// newFigure sets a list that is taller than the room in columns.
func (d *Diagram) newFigure(part *Part, room float64) figure {
	f := figure{Part: part}
	height := f.setNames(d.LineCells)
	if len(part.Names) > 1 {
		const notesAndPadding = 90
		height = inColumns(f.texts, height, room-notesAndPadding)
	}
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
		f.texts = nil
		f.size = geometry.Size{W: 26, H: 18}
		if part.Style == Junction {
			f.size = geometry.Size{W: 10, H: 10}
		}
		return f
	}
	padding := geometry.Size{W: 2 * paddingX, H: 2 * paddingY}
	drop := 0.0
	width := 0.0
	if d.LineCells > 0 {
		padding = geometry.Size{W: 14, H: 8}
	}
	switch part.Style {
	case Store, GlobalStore:
		padding.H += 2 * lid
		drop = 0.7 * lid
	case Card, GlobalCard, Application, Client, Group:
		padding.H += paddingY
	case Processor, Source, Sink, Steps, StepStack, Junction:
	default:
		padding.W += 1.5 * slant
	}
	for i := range f.texts {
		f.texts[i].At.Y += drop - height/2
		width = max(width, f.texts[i].Width()+2*math.Abs(f.texts[i].At.X))
	}
	// Even sizes keep middles on whole pixels, and so lines sharp.
	f.size = geometry.Size{W: 2 * math.Ceil((width+padding.W)/2), H: 2 * math.Ceil((height+padding.H)/2)}
	return f
}

// set adds a line below those that take up so much, and returns what all take up then.
func (f *figure) set(height, lineHeight float64, text Text) float64 {
	text.At.Y = height + lineHeight*baseline
	f.texts = append(f.texts, text)
	return height + lineHeight
}

func (f *figure) setNames(cells int) (height float64) {
	style := label
	names := f.Names
	if f.IsCard() {
		style = title
	}
	if names == nil {
		names = []Name{{Full: f.Name, Label: f.Label, Index: f.Index}}
	}
	gap := nameGap
	if len(names) > 1 && slices.ContainsFunc(names, func(name Name) bool { return textCells(name.Label) > cells }) {
		gap += nameGap - 1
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
			text := Text{Style: style, Text: line, Faint: name.faint}
			if what := whatIsNamed[f.Style]; what != "" && !f.Nameless {
				text.Continues = i > 0
				if i == 0 {
					text.Names = &Named{what, name.Full, name.Key}
				}
			}
			if i == len(lines)-1 && name.Index != "" {
				text.Small = " #" + name.Index
			}
			height = f.set(height, lineHeight, text)
		}
	}
	return height
}

// inColumns makes a list of the lines, flush left, so that what names share stands in line. It returns its height.
func inColumns(texts []Text, height, room float64) (tallest float64) {
	const gap = 16
	share := height / math.Ceil(height/max(room, 10*lineHeight))
	left := 0.0
	for rest := texts; len(rest) > 0; {
		top := rest[0].At.Y - lineHeight*baseline
		widest := 0.0
		count := 0
		for ; count < len(rest) && (rest[count].Continues || rest[count].At.Y-top < share+lineHeight/2); count++ {
			text := &rest[count]
			text.At = geometry.Pt(left+text.Width()/2, text.At.Y-top)
			widest = max(widest, text.Width())
			tallest = max(tallest, text.At.Y+lineHeight*(1-baseline))
		}
		rest = rest[count:]
		left = left + widest + gap
	}
	for i := range texts {
		texts[i].At.X -= (left - gap) / 2
	}
	return tallest
}

func (f *figure) element(r geometry.Rect) Element {
	style := f.Style
	if style == Junction && f.texts != nil {
		style = StepStack
	}
	e := Element{
		Key:    f.Key,
		Name:   f.Name,
		IsNode: f.IsNode(),
		Opens:  f.Opens,
		Faint:  f.faint,
		Mark:   f.Mark,
		Bounds: r,
		Shapes: shapes(style, r),
		Texts:  f.texts,
	}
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
