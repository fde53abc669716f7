package graphviz

import "math"

type point struct{ x, y float64 }

func (p point) towards(q point, share float64) point {
	return point{p.x + (q.x-p.x)*share, p.y + (q.y-p.y)*share}
}

func (p point) distance(q point) float64 { return math.Sqrt((q.x-p.x)*(q.x-p.x) + (q.y-p.y)*(q.y-p.y)) }

type box struct{ low, high point }

func (b box) overlaps(o box) bool {
	return b.low.x <= o.high.x && o.low.x <= b.high.x && b.low.y <= o.high.y && o.low.y <= b.high.y
}

type polyline []point

func (l polyline) bounds() box {
	b := box{l[0], l[0]}
	for _, p := range l {
		b = box{point{min(b.low.x, p.x), min(b.low.y, p.y)}, point{max(b.high.x, p.x), max(b.high.y, p.y)}}
	}
	return b
}

// fromEnd is the distance of a point from the nearer end.
func (l polyline) fromEnd(p point) float64 { return min(p.distance(l[0]), p.distance(l[len(l)-1])) }

// locate says how far a point is from the line, and on which side.
func (l polyline) locate(p point) (distance float64, left bool) {
	distance = math.Inf(1)
	for i, to := range l[1:] {
		from := l[i]
		dx, dy, px, py := to.x-from.x, to.y-from.y, p.x-from.x, p.y-from.y
		if from == to {
			continue
		}
		share := min(max((px*dx+py*dy)/(dx*dx+dy*dy), 0), 1)
		if d := p.distance(from.towards(to, share)); d < distance {
			distance, left = d, dx*py < dy*px
		}
	}
	return distance, left
}
