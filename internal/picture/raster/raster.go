// Package raster paints a scene as PNG. The page uses a canvas instead, so this package is not in the wasm build.
package raster

import (
	"bytes"
	"image"
	"image/png"
	"math"

	"topolens/internal/picture/geometry"
	"topolens/render"
)

// A picture is painted at twice its size, or smaller if it would exceed these limits. Image viewers can open pictures within the limits.
const (
	mostPixels  = 64e6
	longestSide = 16384
)

// PNG paints the scene with its legend.
func PNG(scene *render.Scene, theme render.Theme) ([]byte, error) {
	s := scene.Standalone()
	scale := min(2, math.Sqrt(mostPixels/(s.W*s.H)), longestSide/max(s.W, s.H))
	picture := image.NewRGBA(image.Rect(0, 0, max(1, int(s.W*scale)), max(1, int(s.H*scale))))
	p := newPainter(picture, theme, scale)
	if err := p.elements(s.Boxes); err != nil {
		return nil, err
	}
	for _, line := range s.Lines {
		p.path(line.Look(), line.Path)
	}
	if err := p.elements(s.Parts); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err := png.Encode(&out, picture)
	return out.Bytes(), err
}

func (p *painter) elements(elements []render.Element) error {
	for _, e := range elements {
		for _, shape := range e.Shapes {
			if shape.Path == nil {
				shape.Path = shape.Rect.Outline(shape.Radius)
			}
			p.path(shape.Style, shape.Path)
		}
		for _, text := range e.Texts {
			at := text.At.Add(geometry.Pt(-text.Width()/2, 0))
			if err := p.text(text.Style, text.Text, at); err != nil {
				return err
			}
			at.X += render.TextWidth(text.Text, text.Style.Paint().FontSize)
			if err := p.text(render.SmallStyle, text.Small, at); err != nil {
				return err
			}
		}
	}
	return nil
}
