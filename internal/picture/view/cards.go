package view

import (
	"topolens/render"
	"topolens/topology"
)

// Inside is what a click on a card opens: a closer view, or one group of a map.
type Inside struct {
	View View `json:"view,omitempty"`
	// Group is a value of the field that the map is grouped by. It is blank for the applications that have no value.
	Group string `json:"group,omitempty"`
}

// Insides says what a click on each card of a diagram opens. A click on any other part shows that part's details.
func Insides(d *render.Diagram, look Look) map[topology.Key]Inside {
	all := map[topology.Key]Inside{}
	for _, part := range d.Parts {
		switch {
		case part.Style == render.Group:
			all[part.Key] = Inside{Group: string(part.Key[len(groupKey("")):])}
		case part.Style == render.Application && look.View == Topics:
			all[part.Key] = Inside{View: Overview}
		case part.Style == render.Card || part.Style == render.GlobalCard:
			all[part.Key] = Inside{View: Detail}
		}
	}
	return all
}
