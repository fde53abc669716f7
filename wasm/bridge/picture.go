package bridge

import (
	"topolens/internal/picture/geometry"
	"topolens/internal/picture/view"
	"topolens/render"
	"topolens/topology"
)

// Picture goes with the SVG in the body.
type Picture struct {
	View    view.View            `json:"view"`
	Legend  []render.LegendEntry `json:"legend"`
	Note    string               `json:"note"`
	Outline [2]string            `json:"outline"`
	Width   float64              `json:"width"`
	Height  float64              `json:"height"`
	Parts   int                  `json:"parts"`
	Start   [4]float64           `json:"start"` // x, y, width, height

	Insides map[topology.Key]view.Inside `json:"insides"`
	// Folding goes into the next request, for the Flow view to stay as it is.
	Folding render.Folding `json:"folding"`
	// Holders has the part that stands for each that is folded into one.
	Holders map[topology.Key]topology.Key `json:"holders"`
	// Warning is about an export: why its reader may refuse it.
	Warning string `json:"warning,omitempty"`
}

// Glance asks for no more than the first frame shows. The page then asks again, for all of it.
type Glance struct {
	Whole float64 `json:"whole"` // the least scale at which the page shows all of a picture
	Scale float64 `json:"scale"` // the least at which it opens any other, with the start in view
}

// sight is the part of the scene that may be in view.
func (g *Glance) sight(scene *render.Scene, window geometry.Size) geometry.Rect {
	if g == nil || scene.ScaleToFit(window) >= g.Whole {
		return geometry.Rect{Size: scene.Size}
	}
	start, w, h := scene.Start(window), window.W/g.Scale, window.H/g.Scale
	return geometry.R(start.X-w, start.Y-h, 2*w, 2*h)
}

func (req Request) window() geometry.Size {
	const least = 200 // a hidden window measures 0
	return geometry.Size{W: max(req.Width, least), H: max(req.Height, least)}
}

// show writes the diagram for the page, or in the format of an export.
func (b *Bridge) show(req Request, diagram *render.Diagram) (Picture, error) {
	window := req.Room(req.window())
	if req.Format != "" {
		return b.export(req, diagram, window)
	}
	scene := diagram.Place(window)
	start := scene.Start(window)
	b.body = scene.InlineSVGOf(req.Glance.sight(scene, window))
	return Picture{
		req.View, scene.Legend(), diagram.Note, scene.Outline(), scene.W, scene.H, len(scene.Parts),
		[4]float64{start.X, start.Y, start.W, start.H}, view.Insides(diagram, req.Look), diagram.Folding, diagram.Holders(), "",
	}, nil
}
