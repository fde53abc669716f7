package view

import (
	"slices"

	"topolens/analyzer"
	"topolens/internal/util/graph"
	"topolens/internal/util/words"
	"topolens/render"
	"topolens/topology"
)

// withoutStatelessProcessors replaces each unmarked stateless processor with direct links.
// A processor with several incoming and several outgoing links stays, because hiding it would need a link for each pair.
func withoutStatelessProcessors(d *render.Diagram) *render.Diagram {
	out := hideInNeighbours(hideInNeighbours(d, false), true)
	if hidden := len(d.Parts) - len(out.Parts); hidden > 0 {
		out.AddNote("Hidden: " + words.Count(hidden, "stateless processor"))
	}
	return out
}

// hideInNeighbours merges each stateless processor into its only predecessor, or into its only successor if intoSuccessor is true.
func hideInNeighbours(d *render.Diagram, intoSuccessor bool) *render.Diagram {
	into := make([]int, len(d.Parts))
	count := make([]int, len(d.Parts))
	onlyFlows := slices.Repeat([]bool{true}, len(d.Parts))
	for _, link := range d.Links {
		step, other := link.To, link.From
		if intoSuccessor {
			step, other = other, step
		}
		into[step] = other
		count[step]++
		if link.Style != render.Flow {
			onlyFlows[step], onlyFlows[other] = false, false
		}
	}
	for i := range into {
		if part := &d.Parts[i]; part.Style != render.Processor || part.Mark != "" || count[i] != 1 || !onlyFlows[i] {
			into[i] = graph.Stays
		}
	}
	hosts := graph.Contract(into, nil)
	return remap(d, func(i int, _ render.Part) (render.Part, bool) { return d.Parts[hosts[i]], true })
}

// oneSide keeps only what is upstream or downstream of a part, and adds a note about that.
func oneSide(d *render.Diagram, of *analyzer.Details, isUpstream bool) *render.Diagram {
	side := "downstream"
	keys := of.Downstream
	possible := of.PossiblyDownstream
	if isUpstream {
		side = "upstream"
		keys = of.Upstream
		possible = of.PossiblyUpstream
	}
	keep := make(map[topology.Key]bool, len(keys))
	for _, key := range keys {
		keep[key] = true
	}
	out := remap(d, func(_ int, part render.Part) (render.Part, bool) { return part, keep[part.Key] })
	out.AddNote("Showing only what is " + side + " of " + of.Name)
	if len(possible) > 0 {
		out.AddNote("Shapes that may or may not be " + side + " are hidden")
	}
	return out
}
