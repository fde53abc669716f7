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

// pins put inputs above a box and outputs below it, with sources in its first row and sinks in its last.
var pins = map[Style]int{InputTopic: -2, PatternTopics: -2, Source: -1, Sink: 1, OutputTopic: 2, DynamicTopics: 2}

// unit is a box with what is inside it, its own inputs above and its own outputs below.
// A link from another unit comes in along a lane above the sources, and leaves along one below the sinks.
type unit struct {
	index          int
	box            Box
	parts, links   []int
	entries, exits []int // sources and sinks with a link that leaves the unit

	size    geometry.Size
	frame   geometry.Rect
	drawing layout.Drawing
	inset   geometry.Point  // of the drawing, within the unit
	indent  float64         // of the title
	lanes   map[int]float64 // the y of each entry's and exit's lane
}

func laneRoom(lanes int) float64 {
	if lanes == 0 {
		return 0
	}
	return laneLead + float64(lanes-1)*laneGap
}

func (u *unit) place(p *placer) {
	slices.Sort(u.entries)
	slices.Sort(u.exits)
	u.entries = slices.Compact(u.entries)
	u.exits = slices.Compact(u.exits)
	titleWidth := 0.0
	titleHeight := headingRoom + float64(len(u.box.About))*noteHeight
	for _, text := range u.titles(geometry.Point{}) {
		titleWidth = max(titleWidth, math.Ceil(text.Width())+boxPadding+8)
	}
	if len(u.parts) == 0 {
		u.size = p.turn(geometry.R(0, 0, titleWidth+8, titleHeight+boxPadding)).Size
		u.frame.Size = u.size
		return
	}
	above := titleHeight + laneRoom(len(u.entries))
	below := boxPadding + laneRoom(len(u.exits))
	if slices.ContainsFunc(u.parts, func(part int) bool { return p.figures[part].Style == Source && p.figures[part].Mark != "" }) {
		above += laneGap // for the sign on its corner
	}
	if p.turned {
		// The title lies along the side where the lanes come in, and starts behind them.
		above -= titleHeight - boxPadding
		u.indent = laneRoom(len(u.entries))
	}
	u.drawing = layout.Place(u.graph(p, above, below))

	top, bottom := math.Inf(1), 0.0
	for i, r := range u.drawing.Nodes {
		if p.figures[u.parts[i]].Box != Outside {
			top, bottom = min(top, r.Y), max(bottom, r.Bottom())
		}
	}
	// Lines from the inputs pass to the right of the title.
	u.inset.X = boxPadding
	for n, i := range u.links {
		if p.figures[p.diagram.Links[i].From].Box == Outside {
			u.inset.X = max(u.inset.X, titleWidth-u.drawing.Routes[n].End().X)
		}
	}
	width := max(u.inset.X+u.drawing.W+min(u.inset.X, 2*boxPadding), titleWidth+8)
	u.inset.X = max(u.inset.X, math.Round((width-u.drawing.W)/2))
	if p.turned {
		u.inset.X = titleHeight
		width = titleHeight + u.drawing.W + boxPadding
		if missing := titleWidth - (bottom - top); missing > 0 {
			below += missing
			u.drawing = layout.Place(u.graph(p, above, below))
		}
	}
	u.inset.Y = max(0, above-top) // a damaged box may lack the sources that make this room
	top, bottom = top+u.inset.Y, bottom+u.inset.Y
	u.frame = geometry.R(0, top-above, width, bottom+below-top+above)
	u.size = geometry.Size{W: width, H: max(u.drawing.H+u.inset.Y, u.frame.Bottom())}

	// The node nearest to the usual side gets the nearest lane, so that lanes do not cross.
	x := func(part int) float64 { return u.drawing.Nodes[p.local[part]].X }
	slices.SortFunc(u.entries, func(a, b int) int { return cmp.Compare(x(a), x(b)) })
	slices.SortFunc(u.exits, func(a, b int) int { return cmp.Compare(x(b), x(a)) })
	for n, part := range u.entries {
		u.lanes[part] = top - laneRoom(n+1)
	}
	for n, part := range u.exits {
		u.lanes[part] = bottom + laneRoom(n+1)
	}
}

func (u *unit) graph(p *placer, above, below float64) layout.Graph {
	g := layout.Graph{NodeGap: 18, LayerGap: 20, Nodes: make([]layout.Node, len(u.parts)), Edges: make([]layout.Edge, len(u.links))}
	for i, part := range u.parts {
		f := &p.figures[part]
		g.Nodes[i] = layout.Node{Size: f.size, Pin: pins[f.Style]}
		switch f.Style {
		case Source:
			g.Nodes[i].Lead = above
		case Sink:
			g.Nodes[i].Trail = below
		}
	}
	for n, i := range u.links {
		link := p.diagram.Links[i]
		isAside := link.Style != Flow && link.Style != PatternLink || link.Mark == RemovedLink
		g.Edges[n] = layout.Edge{From: p.local[link.From], To: p.local[link.To], Aside: isAside}
	}
	return g
}

// corner is where the origin of the unit's drawing lies in the scene.
func (u *unit) corner(outer layout.Drawing, origin geometry.Point) geometry.Point {
	return outer.Nodes[u.index].Add(origin).Add(u.inset)
}

func (u *unit) element(p *placer, corner geometry.Point) Element {
	frame := p.turn(u.frame.Moved(corner.Add(geometry.Pt(-u.inset.X, -u.inset.Y))))
	outline := shapes(u.box.Style, frame)
	if u.box.Mark != "" {
		outline = append(outline, sign(u.box.Mark, frame.Point)...)
	}
	return Element{
		Key:    u.box.Key,
		Name:   u.box.Title,
		Bounds: frame,
		Shapes: outline,
		Texts:  u.titles(frame.Add(geometry.Pt(u.indent+boxPadding-3, 21))),
	}
}

// titles are the heading, which starts at the point, and the lines under it.
func (u *unit) titles(at geometry.Point) []Text {
	texts := []Text{textFrom(at, title, u.box.Heading())}
	for _, line := range u.box.About {
		at.Y += noteHeight
		texts = append(texts, textFrom(at, note, line))
	}
	return texts
}
