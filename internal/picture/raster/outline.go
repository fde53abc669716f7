package raster

import (
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"

	"github.com/srwiley/rasterx"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"

	"topolens/internal/picture/geometry"
)

const bandHeight = 16 // pixels

// outline collects the edges of a shape from rasterx, and fills it.
//
// Package vector visits every pixel of its bounds, and a thin line can span the whole picture. So the edges are
// cut into low bands, and only the stretches of each band that the shape touches are rasterised.
type outline struct {
	rasterx.Scanner // nil: tracing calls only the methods below

	pen    geometry.Point
	edges  []edge
	raster vector.Rasterizer
	mask   image.Alpha
}

// edge is a straight piece of an outline that lies within one band.
type edge struct {
	from, to geometry.Point
	band     int
}

func (e edge) left() float64  { return min(e.from.X, e.to.X) }
func (e edge) right() float64 { return max(e.from.X, e.to.X) }

func (o *outline) SetBounds(int, int) {}
func (o *outline) SetWinding(bool)    {}
func (o *outline) Clear()             { o.edges = o.edges[:0] }

func (o *outline) Start(at fixed.Point26_6) { o.pen = geometry.Pt(float64(at.X)/64, float64(at.Y)/64) }

func (o *outline) Line(end fixed.Point26_6) {
	from := o.pen
	o.Start(end)
	to := o.pen
	within := func(p geometry.Point, band int) geometry.Point {
		y := min(max(p.Y, float64(band*bandHeight)), float64((band+1)*bandHeight))
		if y == p.Y {
			return p
		}
		return geometry.Pt(from.X+(to.X-from.X)*(y-from.Y)/(to.Y-from.Y), y)
	}
	for band := int(max(0, min(from.Y, to.Y))) / bandHeight; float64(band*bandHeight) <= max(from.Y, to.Y); band++ {
		o.edges = append(o.edges, edge{within(from, band), within(to, band), band})
	}
}

// fill paints the inside of the outline, and then clears the outline.
func (o *outline) fill(picture *image.RGBA, colour color.RGBA) {
	slices.SortFunc(o.edges, func(a, b edge) int {
		if a.band != b.band {
			return a.band - b.band
		}
		return cmp.Compare(a.left(), b.left())
	})
	for edges := o.edges; len(edges) > 0; {
		count, bounds := firstStretch(edges)
		bounds = bounds.Intersect(picture.Rect)
		if !bounds.Empty() {
			o.rasterise(edges[:count], bounds)
			blend(picture, bounds, &o.mask, colour)
		}
		edges = edges[count:]
	}
	o.Clear()
}

// firstStretch counts the sorted edges up to the end of their band, or up to a gap that lies outside the shape.
func firstStretch(edges []edge) (count int, bounds image.Rectangle) {
	first := edges[0]
	top, bottom := first.from.Y, first.from.Y
	right := first.right()
	descent := 0.0 // returns to 0 when as many edges have left the shape as have entered it
	for _, e := range edges {
		if e.band != first.band || e.left() > math.Ceil(right) && descent == 0 {
			break
		}
		top = min(top, e.from.Y, e.to.Y)
		bottom = max(bottom, e.from.Y, e.to.Y)
		right = max(right, e.right())
		descent += e.to.Y - e.from.Y // exact, as each y is a multiple of 1/64
		count++
	}
	return count, image.Rect(int(math.Floor(first.left())), int(top), int(math.Ceil(right)), int(math.Ceil(bottom)))
}

// rasterise sets the mask to how much of each pixel within the bounds is covered.
func (o *outline) rasterise(edges []edge, bounds image.Rectangle) {
	w, h := bounds.Dx(), bounds.Dy()
	x, y := float64(bounds.Min.X), float64(bounds.Min.Y)
	o.raster.Reset(w, h)
	for _, e := range edges {
		o.raster.MoveTo(float32(e.from.X-x), float32(e.from.Y-y))
		o.raster.LineTo(float32(e.to.X-x), float32(e.to.Y-y))
	}
	o.mask = image.Alpha{Pix: slices.Grow(o.mask.Pix[:0], w*h)[:w*h], Stride: w, Rect: image.Rect(0, 0, w, h)}
	o.raster.DrawOp = draw.Src
	o.raster.Draw(&o.mask, o.mask.Rect, image.Opaque, image.Point{})
}
