package bridge

import (
	"encoding/json"

	"topolens/internal/picture/geometry"
	"topolens/render"
)

// export writes the diagram in the format that is asked for.
func (b *Bridge) export(req Request, diagram *render.Diagram, window geometry.Size) (answer Picture, err error) {
	if req.Format == "table" {
		rows, err := json.Marshal(findables(diagram))
		b.body = string(rows)
		return answer, err
	}
	b.body, err = diagram.Export(req.Format, window, render.ThemeCalled(req.Theme))
	if req.Format == "mermaid" {
		answer.Warning = diagram.MermaidWarning(b.body)
	}
	return answer, err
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
