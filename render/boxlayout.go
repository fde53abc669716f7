package render

import (
	"cmp"
	"math"
	"slices"

	"topolens/internal/picture/geometry"
	"topolens/internal/picture/layout"
)

const (
	boxPadding  = 16.0
	headingRoom = 32.0
	laneGap     = 8.0
	laneLead    = 18.0 // between a node and the nearest lane
)

// layerPins put inputs above a box and outputs below it, with sources in its first row and sinks in its last.
var layerPins = map[Style]int{InputTopic: -2, PatternTopics: -2, Source: -1, Sink: 1, OutputTopic: 2, DynamicTopics: 2}

// boxLayout places a box and its content, with the box's own inputs above and its own outputs below.
// A link from another box enters along a lane above the sources. A link to another box leaves along a lane below the sinks.
type boxLayout struct {
	index          int
	box            Box
	parts, links   []int
	entries, exits []int // sources and sinks with a link that leaves the box

	size    geometry.Size
	frame   geometry.Rect
	drawing layout.Drawing
	inset   geometry.Point  // the position of the drawing within the layout
	indent  float64         // the indent of the title
	lanes   map[int]float64 // the y of each entry's and exit's lane
}

func laneRoom(lanes int) float64 {
	if lanes == 0 {
		return 0
	}
	return laneLead + float64(lanes-1)*laneGap
}

func (l *boxLayout) place(p *placer) {
	slices.Sort(l.entries)
	slices.Sort(l.exits)
	l.entries = slices.Compact(l.entries)
	l.exits = slices.Compact(l.exits)
	titleWidth := 0.0
	titleHeight := headingRoom + float64(len(l.box.About))*noteHeight
	for _, text := range l.titles(geometry.Point{}) {
		titleWidth = max(titleWidth, math.Ceil(text.Width())+boxPadding+8)
	}
	if len(l.parts) == 0 {
		l.size = p.transpose(geometry.R(0, 0, titleWidth+8, titleHeight+boxPadding)).Size
		l.frame.Size = l.size
		return
	}
	above := titleHeight + laneRoom(len(l.entries))
	below := boxPadding + laneRoom(len(l.exits))
	if slices.ContainsFunc(l.parts, func(part int) bool { return p.parts[part].Style == Source && p.parts[part].Mark != "" }) {
		above += laneGap // room for the sign on the source's corner
	}
	if p.transposed {
		// The title is on the side where the lanes enter, so it starts after the lanes.
		above -= titleHeight - boxPadding
		l.indent = laneRoom(len(l.entries))
	}
	l.drawing = layout.Place(l.graph(p, above, below))

	top, bottom := math.Inf(1), 0.0
	for i, r := range l.drawing.Nodes {
		if p.parts[l.parts[i]].Box != Outside {
			top, bottom = min(top, r.Y), max(bottom, r.Bottom())
		}
	}
	// Arrows from the inputs pass to the right of the title.
	l.inset.X = boxPadding
	for n, i := range l.links {
		if p.parts[p.diagram.Links[i].From].Box == Outside {
			l.inset.X = max(l.inset.X, titleWidth-l.drawing.Routes[n].End().X)
		}
	}
	width := max(l.inset.X+l.drawing.W+min(l.inset.X, 2*boxPadding), titleWidth+8)
	l.inset.X = max(l.inset.X, math.Round((width-l.drawing.W)/2))
	if p.transposed {
		l.inset.X = titleHeight
		width = titleHeight + l.drawing.W + boxPadding
		if missing := titleWidth - (bottom - top); missing > 0 {
			below += missing
			l.drawing = layout.Place(l.graph(p, above, below))
		}
	}
	l.inset.Y = max(0, above-top) // a damaged box may have no sources to reserve this room
	top, bottom = top+l.inset.Y, bottom+l.inset.Y
	l.frame = geometry.R(0, top-above, width, bottom+below-top+above)
	l.size = geometry.Size{W: width, H: max(l.drawing.H+l.inset.Y, l.frame.Bottom())}

	// The node nearest to the side where links usually enter or leave gets the nearest lane, so that lanes do not cross.
	x := func(part int) float64 { return l.drawing.Nodes[p.local[part]].X }
	slices.SortFunc(l.entries, func(a, b int) int { return cmp.Compare(x(a), x(b)) })
	slices.SortFunc(l.exits, func(a, b int) int { return cmp.Compare(x(b), x(a)) })
	for n, part := range l.entries {
		l.lanes[part] = top - laneRoom(n+1)
	}
	for n, part := range l.exits {
		l.lanes[part] = bottom + laneRoom(n+1)
	}
}

func (l *boxLayout) graph(p *placer, above, below float64) layout.Graph {
	g := layout.Graph{NodeGap: 18, LayerGap: 20, Nodes: make([]layout.Node, len(l.parts)), Edges: make([]layout.Edge, len(l.links))}
	for i, part := range l.parts {
		sized := &p.parts[part]
		g.Nodes[i] = layout.Node{Size: sized.size, Pin: layerPins[sized.Style]}
		switch sized.Style {
		case Source:
			g.Nodes[i].Lead = above
		case Sink:
			g.Nodes[i].Trail = below
		}
	}
	for n, i := range l.links {
		link := p.diagram.Links[i]
		isAside := link.Style != Flow && link.Style != PatternLink || link.Mark == RemovedLink
		g.Edges[n] = layout.Edge{From: p.local[link.From], To: p.local[link.To], Aside: isAside}
	}
	return g
}

// corner is where the origin of the box's drawing lies in the scene.
func (l *boxLayout) corner(outer layout.Drawing, origin geometry.Point) geometry.Point {
	return outer.Nodes[l.index].Add(origin).Add(l.inset)
}

func (l *boxLayout) element(p *placer, corner geometry.Point) Element {
	frame := p.transpose(l.frame.Moved(corner.Add(geometry.Pt(-l.inset.X, -l.inset.Y))))
	outline := shapes(l.box.Style, frame)
	if l.box.Mark != "" {
		outline = append(outline, markSign(l.box.Mark, frame.Point)...)
	}
	return Element{
		Key:    l.box.Key,
		Name:   l.box.Title,
		Bounds: frame,
		Shapes: outline,
		Texts:  l.titles(frame.Add(geometry.Pt(l.indent+boxPadding-3, 21))),
	}
}

// titles returns the heading, which starts at the point, and the lines under it.
func (l *boxLayout) titles(at geometry.Point) []Text {
	texts := []Text{textFrom(at, title, l.box.Heading())}
	for _, line := range l.box.About {
		at.Y += noteHeight
		texts = append(texts, textFrom(at, note, line))
	}
	return texts
}
