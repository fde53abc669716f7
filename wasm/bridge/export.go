package bridge

import (
	"topolens/render"
	"topolens/render/geometry"
)

// export writes the diagram in the format that is asked for.
func (b *Bridge) export(req Request, diagram *render.Diagram, window geometry.Size) (answer Picture, err error) {
	b.body, err = diagram.Export(req.Format, window, render.ThemeCalled(req.Theme))
	if req.Format == "mermaid" {
		answer.Warning = diagram.MermaidWarning(b.body)
	}
	return answer, err
}
