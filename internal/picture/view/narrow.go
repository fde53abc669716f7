package view

import (
	"topolens/analyzer"
	"topolens/internal/util/words"
	"topolens/render"
	"topolens/topology"
)

// withoutStatelessSteps lets the lines run through each unmarked processor that has no store.
// One that several lines both enter and leave stays, as it would take a line for each pair.
func withoutStatelessSteps(d *render.Diagram) *render.Diagram {
	out := absorb(absorb(d, false), true)
	if hidden := len(d.Parts) - len(out.Parts); hidden > 0 {
		out.AddNote("Hidden: " + words.Count(hidden, "stateless step"))
	}
	return out
}

// absorb merges each stateless step into its only predecessor, or else into its only successor.
func absorb(d *render.Diagram, intoSuccessor bool) *render.Diagram {
	neighbour, count := make([]int, len(d.Parts)), make([]int, len(d.Parts))
	for _, link := range d.Links {
		step, other := link.To, link.From
		if intoSuccessor {
			step, other = other, step
		}
		neighbour[step] = other
		if count[step]++; link.Style != render.Flow {
			count[step], count[other] = count[step]+2, count[other]+2
		}
	}
	host := make(map[int]int, len(d.Parts))
	var find func(int) int
	find = func(i int) int {
		if _, known := host[i]; !known {
			host[i] = i // which also ends a circle in a damaged description
			if part := d.Parts[i]; part.Style == render.Processor && part.Mark == "" && count[i] == 1 {
				host[i] = find(neighbour[i])
			}
		}
		return host[i]
	}
	return remap(d, func(i int, _ render.Part) (render.Part, bool) { return d.Parts[find(i)], true })
}

// oneSide keeps what is upstream or downstream of a part, and says so.
func oneSide(d *render.Diagram, of *analyzer.Details, isUpstream bool) *render.Diagram {
	side := "downstream"
	keys, possible := of.Downstream, of.PossiblyDownstream
	if isUpstream {
		side = "upstream"
		keys, possible = of.Upstream, of.PossiblyUpstream
	}
	keep := make(map[topology.Key]bool, len(keys))
	for _, key := range keys {
		keep[key] = true
	}
	out := remap(d, func(_ int, part render.Part) (render.Part, bool) { return part, keep[part.Key] })
	out.AddNote("Only " + side + " of " + of.Name)
	if len(possible) > 0 {
		out.AddNote("Parts that only may be " + side + " are left out")
	}
	return out
}
