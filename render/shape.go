package render

import (
	"topolens/internal/picture/geometry"
)

const (
	slant       = 9.0 // the width of a topic's pointed or leaning side
	cylinderCap = 5.0 // half the height of a store's top
	stackShift  = 3.0 // the offset between the copies of a stacked shape
)

// shapes returns the shapes for a style. Styles differ by outline as well as by colour.
func shapes(style Style, r geometry.Rect) []Shape {
	left, right := r.X, r.Right()
	top, bottom := r.Y, r.Bottom()
	middle := r.Centre().Y
	lean := min(slant, r.W/4)
	pt := geometry.Pt
	one := func(path geometry.Path) []Shape { return []Shape{{Style: style, Path: path}} }
	polygon := func(corners ...geometry.Point) []Shape { return one(geometry.Polygon(3, corners...)) }
	switch style {
	case Source, Sink, Junction:
		return []Shape{{Style: style, Rect: r, Radius: min(r.H/2, 14)}}
	case Frame, GlobalFrame, Card, GlobalCard, Application, Client:
		return []Shape{{Style: style, Rect: r, Radius: min(r.H/4, 10)}}
	case Store:
		return one(cylinder(r))
	case InputTopic:
		return polygon(pt(left, top), pt(right-lean, top), pt(right, middle), pt(right-lean, bottom), pt(left, bottom))
	case OutputTopic:
		return polygon(pt(left, top), pt(right, top), pt(right, bottom), pt(left, bottom), pt(left+lean, middle))
	case DynamicTopics:
		return polygon(pt(left+lean, top), pt(right, top), pt(right-lean, bottom), pt(left, bottom))
	case RepartitionTopic:
		return polygon(
			pt(left+lean, top), pt(right-lean, top), pt(right, middle),
			pt(right-lean, bottom), pt(left+lean, bottom), pt(left, middle),
		)
	case IntermediateTopic:
		bars := r.Outline(3).MoveTo(pt(left+5, top)).LineTo(pt(left+5, bottom)).MoveTo(pt(right-5, top)).LineTo(pt(right-5, bottom))
		return one(bars)
	case GlobalStore:
		return stacked(style, Store, r, stackShift)
	case Group:
		return stacked(style, Application, r, stackShift)
	case PatternTopics:
		return stacked(style, InputTopic, r, -stackShift)
	}
	return []Shape{{Style: style, Rect: r, Radius: 6}}
}

// stacked draws a second copy of a shape behind the first, on the side where no arrow meets it.
func stacked(style, like Style, r geometry.Rect, down float64) []Shape {
	both := append(shapes(like, r.Moved(geometry.Pt(stackShift, down))), shapes(like, r)...)
	both[0].Style, both[1].Style = style, style
	return both
}

func cylinder(r geometry.Rect) geometry.Path {
	left, right := r.X, r.Right()
	top, bottom := r.Y, r.Bottom()
	centre := r.Centre().X
	bulge := min(cylinderCap, r.H/6)
	pt := geometry.Pt
	body := geometry.Path{}.MoveTo(pt(left, top+bulge)).
		ArcTo(pt(left, top), pt(centre, top)).ArcTo(pt(right, top), pt(right, top+bulge)).LineTo(pt(right, bottom-bulge)).
		ArcTo(pt(right, bottom), pt(centre, bottom)).ArcTo(pt(left, bottom), pt(left, bottom-bulge)).Closed()
	// Add the front edge of the cylinder's top.
	return body.MoveTo(pt(right, top+bulge)).
		ArcTo(pt(right, top+2*bulge), pt(centre, top+2*bulge)).ArcTo(pt(left, top+2*bulge), pt(left, top+bulge))
}

// withArrowhead adds an open arrowhead to the end of the path. It avoids SVG markers, which are slow to paint.
func withArrowhead(path geometry.Path, weight int) geometry.Path {
	grown := max(0, weightWidths[weight]-1.3)
	length := 5 + grown/2
	halfWidth := 3.5 + grown/2
	last := path[len(path)-1]
	from := last.C2
	if last.Op != geometry.Curve {
		from = path[len(path)-2].To
	}
	tip := last.To.Towards(from, 1+grown/2)
	base := tip.Towards(last.To, -length)
	side := geometry.Pt((tip.Y-base.Y)*halfWidth/length, (base.X-tip.X)*halfWidth/length)
	path[len(path)-1].To = tip
	return path.MoveTo(base.Add(side)).LineTo(tip).LineTo(base.Add(geometry.Pt(-side.X, -side.Y)))
}
