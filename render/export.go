package render

import (
	"encoding/json"
	"fmt"

	"topolens/internal/picture/geometry"
)

// DefaultWindow is the size that a picture is laid out for when there is no real window.
var DefaultWindow = geometry.Size{W: 1600, H: 1000}

// ThemeCalled is the dark theme for "dark", and else the light one.
func ThemeCalled(name string) Theme {
	if name == "dark" {
		return Dark
	}
	return Light
}

// Export writes the diagram in one of the text formats: svg, dot or mermaid; or as a table in JSON.
func (d *Diagram) Export(format string, window geometry.Size, theme Theme) (string, error) {
	switch format {
	case "svg":
		return d.Place(window).SVG(theme), nil
	case "dot":
		return d.DOT(), nil
	case "mermaid":
		return d.Mermaid(), nil
	case "table":
		rows, err := json.Marshal(d.Table())
		return string(rows), err
	}
	return "", fmt.Errorf("unknown format %q", format)
}
