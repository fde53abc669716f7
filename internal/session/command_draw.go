//go:build !first

package session

import (
	"fmt"

	"topolens/internal/picture/view"
	"topolens/render"
	"topolens/system"
)

// DrawRequest has the arguments of the draw command.
type DrawRequest struct {
	Files []string
	// Format is svg, png, dot or mermaid.
	Format, Theme string
	// Direction and GroupBy are blank for the default.
	View, Direction, GroupBy                 string
	CollapseMerges, HideStateless, HideLines bool
	Filter                                   MapFilter
	// Around names a topic or an application. If it is set, only the neighbours of that topic or application are drawn.
	Around string
	// PaintPNG is supplied by the command line, so that its fonts are not part of the page's download.
	PaintPNG func(*render.Scene, render.Theme) ([]byte, error)
}

// Draw draws the applications in one picture.
func (c *CommandLine) Draw(request DrawRequest) (string, error) {
	apps, unusable := c.readMap(request.Files)
	if len(apps) == 0 {
		return "", unusable
	}
	m := system.New(apps)
	frame, err := request.frameFor(m)
	if err != nil {
		return "", err
	}
	drawing, err := request.draw(view.OfMap(m, frame.Look), frame)
	if err != nil {
		return "", err
	}
	if drawing.Picture.Warning != "" {
		c.warn(drawing.Picture.Warning)
	}
	return drawing.Text, unusable
}

func (r DrawRequest) frameFor(m *system.Map) (frame Frame, err error) {
	frame = frameOfFile(r.Format)
	frame.Theme = r.Theme
	frame.Look = view.Look{
		View:           view.View(r.View),
		Direction:      render.Direction(r.Direction),
		GroupBy:        r.GroupBy,
		CollapseMerges: r.CollapseMerges,
		HideStateless:  r.HideStateless,
		HideLines:      r.HideLines,
		Standalone:     true,
	}
	if keys := m.Named(r.Around); len(keys) > 0 {
		frame.Focus = keys[0]
	} else if r.Around != "" {
		return frame, fmt.Errorf("no topic or application is called %q", r.Around)
	}
	frame.Filter, err = r.Filter.on(m)
	return frame, err
}

func (r DrawRequest) draw(diagram *render.Diagram, frame Frame) (Drawing, error) {
	if r.Format != "png" {
		return frame.draw(diagram)
	}
	data, err := r.PaintPNG(diagram.Place(frame.Room(frame.window())), render.ThemeCalled(r.Theme))
	return Drawing{Body: Body{string(data)}}, err
}

// frameOfFile returns the frame for a picture that is written to a file, where no window gives the size.
func frameOfFile(as string) Frame {
	return Frame{Format: as, Width: render.DefaultWindow.W, Height: render.DefaultWindow.H}
}
