// Package view chooses what to show of a topology, a change or a map, and makes a diagram of it.
package view

import (
	"cmp"
	"slices"

	"topolens/analyzer"
	"topolens/render"
	"topolens/system"
	"topolens/topology"
	"topolens/upgrade"
)

// View is a level of detail.
type View string

// The views, from the closest.
const (
	Detail   View = "detail"
	Overview View = "overview"
	Topics   View = "topics"
)

// Look says how to draw.
type Look struct {
	View           View             `json:"view"`
	CollapseMerges bool             `json:"collapseMerges"`
	HideStateless  bool             `json:"hideStateless"`
	Direction      render.Direction `json:"direction"`

	Folded []topology.Key `json:"folded"` // sub-topologies to show as cards
	// UpstreamOf and DownstreamOf name a part, to show only that side of it.
	UpstreamOf   topology.Key `json:"upstreamOf"`
	DownstreamOf topology.Key `json:"downstreamOf"`

	// The rest apply to a map.
	Filter  system.Filter `json:"filter"`
	GroupBy string        `json:"groupBy"` // domain, subdomain or site; for the Topics view
	Focus   topology.Key  `json:"focus"`   // an application or a topic, to show only its neighbourhood
	// Standalone draws a map of one topology as that topology, with no application's name on it.
	Standalone bool `json:"-"`
}

// narrow leaves out what the user does not want to see. With no way to inspect a part, both its sides stay.
func (look Look) narrow(d *render.Diagram, inspect func(topology.Key) *analyzer.Details) *render.Diagram {
	if key := cmp.Or(look.UpstreamOf, look.DownstreamOf); key != "" && inspect != nil {
		if details := inspect(key); details != nil && key == look.UpstreamOf {
			d = only(d, details.Upstream)
		} else if details != nil {
			d = only(d, details.Downstream)
		}
	}
	if len(look.Folded) > 0 {
		d = fold(d, func(box render.Box) bool { return slices.Contains(look.Folded, box.Key) })
	}
	if look.HideStateless {
		d = withoutStatelessSteps(d)
	}
	d.Direction = look.Direction
	return d
}

// Opening is the most detailed view that can be read at first glance.
func Opening(a *analyzer.Analysis) View {
	const mostNodes, leastCards = 60, 3
	if a.Summary.Nodes > mostNodes && a.Summary.SubTopologies >= leastCards {
		return Overview
	}
	return Detail
}

// Of shows one topology, marked if its description is incomplete.
func Of(a *analyzer.Analysis, name string, look Look) *render.Diagram {
	var d *render.Diagram
	if look.View == Topics {
		d = OfMap(system.Of(a, name), look)
	} else {
		d = look.narrow(alone(a, look), a.Inspect)
	}
	d.Incomplete = a.Incomplete
	return d
}

func alone(a *analyzer.Analysis, look Look) *render.Diagram {
	if look.View == Overview {
		return overview(a)
	}
	return detail(a, look.CollapseMerges)
}

// OfChange shows both versions in one picture: in Detail all of them, and else only around what changed.
func OfChange(d *upgrade.Diff, look Look) *render.Diagram {
	whole := &render.Diagram{}
	for _, c := range d.Comparisons {
		owner := ""
		if len(d.Comparisons) > 1 {
			owner = c.New.Topology.Name
		}
		whole.Append(merged(c, look.View == Detail), owner)
	}
	return look.narrow(whole, nil)
}
