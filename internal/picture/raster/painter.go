package raster

import (
	"image"
	"image/color"
	"math"
	"strconv"

	"github.com/srwiley/rasterx"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/gomonobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"topolens/internal/picture/geometry"
	"topolens/render"
)

// painter paints paths and texts in their styles.
type painter struct {
	picture *image.RGBA
	theme   render.Theme
	scale   float64
	faces   map[render.Style]font.Face

	outline *outline // what filler and dasher trace
	filler  *rasterx.Filler
	dasher  *rasterx.Dasher
}

func newPainter(picture *image.RGBA, theme render.Theme, scale float64) *painter {
	o := &outline{}
	size := picture.Rect.Size()
	return &painter{
		picture: picture,
		theme:   theme,
		scale:   scale,
		faces:   map[render.Style]font.Face{},
		outline: o,
		filler:  rasterx.NewFiller(size.X, size.Y, o),
		dasher:  rasterx.NewDasher(size.X, size.Y, o),
	}
}

func (p *painter) path(style render.Style, path geometry.Path) {
	paint := style.Paint()
	if fill := paint.Fill[p.theme]; fill != "" {
		p.trace(p.filler, path)
		p.outline.fill(p.picture, parseColour(fill))
	}
	if stroke := paint.Stroke[p.theme]; stroke != "" {
		var dashes []float64
		if paint.Dashed {
			dashes = []float64{4 * p.scale, 4 * p.scale}
		}
		p.dasher.SetStroke(p.length(paint.StrokeWidth), 0, rasterx.RoundCap, rasterx.RoundCap, rasterx.RoundGap, rasterx.Round, dashes, 0)
		p.trace(p.dasher, path)
		p.outline.fill(p.picture, parseColour(stroke))
	}
}

func (p *painter) trace(to rasterx.Adder, path geometry.Path) {
	for _, s := range path {
		switch s.Op {
		case geometry.Move:
			to.Stop(false)
			to.Start(p.point(s.To))
		case geometry.Line:
			to.Line(p.point(s.To))
		case geometry.Curve:
			to.CubeBezier(p.point(s.C1), p.point(s.C2), p.point(s.To))
		case geometry.Close:
			to.Stop(true)
		}
	}
	to.Stop(false)
}

func (p *painter) text(style render.Style, text string, left geometry.Point) error {
	paint := style.Paint()
	if p.faces[style] == nil {
		file := gomono.TTF
		if paint.Bold {
			file = gomonobold.TTF
		}
		parsed, err := opentype.Parse(file)
		if err != nil {
			return err
		}
		p.faces[style], err = opentype.NewFace(parsed, &opentype.FaceOptions{Size: paint.FontSize * p.scale, DPI: 72})
		if err != nil {
			return err
		}
	}
	pen := font.Drawer{Dst: p.picture, Src: image.NewUniform(parseColour(paint.Fill[p.theme])), Face: p.faces[style], Dot: p.point(left)}
	pen.DrawString(text)
	return nil
}

func (p *painter) length(units float64) fixed.Int26_6 {
	return fixed.Int26_6(math.Round(units * p.scale * 64))
}

func (p *painter) point(at geometry.Point) fixed.Point26_6 {
	return fixed.Point26_6{X: p.length(at.X), Y: p.length(at.Y)}
}

// parseColour reads #rrggbb, the only form that the styles use.
func parseColour(hex string) color.RGBA {
	rgb, _ := strconv.ParseUint(hex[1:], 16, 24)
	return color.RGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 0xff}
}
