package session

import (
	"encoding/json"

	"topolens/internal/picture/geometry"
	"topolens/internal/picture/view"
	"topolens/render"
	"topolens/topology"
)

// Frame says how a picture is wanted.
type Frame struct {
	view.Look // a blank view is the one that opens best

	Width  float64 `json:"width"`
	Height float64 `json:"height"`
	// Format is that of an export. It is blank for the page's own picture.
	Format  string   `json:"format"`
	Theme   string   `json:"theme"`
	Preview *Preview `json:"preview,omitempty"`
}

// Body is a picture or a file. It travels apart from the JSON of an answer, which spares escaping it.
type Body struct {
	Text string `json:"-"`
}

// BodyText lets a shell take the body of any answer.
func (b Body) BodyText() string { return b.Text }

// Picture goes with an SVG in the body.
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

// Drawing is the part of an answer that is a picture or an export.
type Drawing struct {
	Body
	Picture Picture `json:"picture"`
}

// Preview asks for no more than the first frame shows. The page then asks again, for all of it.
type Preview struct {
	Whole float64 `json:"whole"` // the least scale at which the page shows all of a picture
	Scale float64 `json:"scale"` // the least at which it opens any other, with the start in view
}

// visible is the part of the scene that may be in view.
func (p *Preview) visible(scene *render.Scene, window geometry.Size) geometry.Rect {
	if p == nil || scene.ScaleToFit(window) >= p.Whole {
		return geometry.Rect{Size: scene.Size}
	}
	start := scene.Start(window)
	w := window.W / p.Scale
	h := window.H / p.Scale
	return geometry.R(start.X-w, start.Y-h, 2*w, 2*h)
}

func (f Frame) window() geometry.Size {
	const least = 200 // a hidden window measures 0
	return geometry.Size{W: max(f.Width, least), H: max(f.Height, least)}
}

// draw writes the diagram for the page, or in the format of an export.
func (f Frame) draw(diagram *render.Diagram) (Drawing, error) {
	window := f.Room(f.window())
	if f.Format != "" {
		return f.export(diagram, window)
	}
	scene := diagram.Place(window)
	start := scene.Start(window)
	return Drawing{Body{scene.InlineSVGOf(f.Preview.visible(scene, window))}, Picture{
		View:    f.View,
		Legend:  scene.Legend(),
		Note:    diagram.Note,
		Outline: scene.Outline(),
		Width:   scene.W,
		Height:  scene.H,
		Parts:   len(scene.Parts),
		Start:   [4]float64{start.X, start.Y, start.W, start.H},
		Insides: view.Insides(diagram, f.Look),
		Folding: diagram.Folding,
		Holders: diagram.Holders(),
	}}, nil
}

func (f Frame) export(diagram *render.Diagram, window geometry.Size) (drawing Drawing, err error) {
	if f.Format == "table" {
		rows, err := json.Marshal(findables(diagram))
		drawing.Text = string(rows)
		return drawing, err
	}
	drawing.Text, err = diagram.Export(f.Format, window, render.ThemeCalled(f.Theme))
	if f.Format == "mermaid" {
		drawing.Picture.Warning = diagram.MermaidWarning(drawing.Text)
	}
	return drawing, err
}

// Findable is a row of the table, with what a search ranks it by.
type Findable struct {
	render.Row
	// Leads is set for a topic or a store: many steps are named after one, and would bury it.
	Leads bool `json:"leads,omitempty"`
	// Numbered, with a number after it, finds the row too: a task's id finds its sub-topology.
	Numbered string `json:"numbered,omitempty"`
}

func findables(diagram *render.Diagram) []Findable {
	rows := diagram.Table()
	all := make([]Findable, len(rows))
	for i, row := range rows {
		all[i].Row, all[i].Numbered = row, row.Key.TaskPrefix()
	}
	for i, part := range diagram.Parts { // the table starts with these
		all[i].Leads = !part.IsNode() && !part.IsCard() && part.Style != render.Steps
	}
	return all
}
