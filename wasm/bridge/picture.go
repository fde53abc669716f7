package bridge

import (
	"topolens/render"
	"topolens/render/geometry"
	"topolens/topology"
	"topolens/view"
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
	// Warning is about an export: why its reader may refuse it.
	Warning string `json:"warning,omitempty"`
}

// show writes the diagram for the page, or in the format of an export.
func (b *Bridge) show(req Request, diagram *render.Diagram) (Picture, error) {
	const least = 200 // a hidden window measures 0
	window := geometry.Size{W: max(req.Width, least), H: max(req.Height, least)}
	if req.Format != "" {
		return b.export(req, diagram, window)
	}
	scene := diagram.Place(window)
	start := scene.Start()
	b.body = scene.InlineSVG()
	return Picture{
		req.View, scene.Legend(), diagram.Note, scene.Outline(), scene.W, scene.H, len(scene.Parts),
		[4]float64{start.X, start.Y, start.W, start.H}, view.Insides(diagram, req.Look), "",
	}, nil
}
