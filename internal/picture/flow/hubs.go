package flow

import (
	"slices"

	"topolens/internal/util/words"
	"topolens/render"
	"topolens/topology"
)

// liftHubs hides the arrows of each hub: an output with many writers, or a store with many readers.
// A letter at each end replaces the arrows until the user points at them.
func liftHubs(d *render.Diagram, isHub func(part *render.Part, links int) bool) {
	const letters = "ABCDEFGHJKLMNPQRSTUVWXYZ"
	byHub := make([][]int, len(d.Parts))
	for i, link := range d.Links {
		switch {
		case link.Mark != "" || link.Style == render.Lanes || link.Style == render.RepartitionLanes:
		case kinds[d.Parts[link.To].Style] == output:
			byHub[link.To] = append(byHub[link.To], i)
		case (link.Style == render.StoreLink || link.Style == render.LookupLink) && kinds[d.Parts[link.From].Style] == store:
			byHub[link.From] = append(byHub[link.From], i)
		}
	}
	hubs := 0
	writes := make([]string, len(d.Parts))
	reads := make([]string, len(d.Parts))
	for hub, links := range byHub {
		if len(links) < 2 || hubs == len(letters) || !isHub(&d.Parts[hub], len(links)) {
			continue
		}
		letter := letters[hubs : hubs+1]
		hubs++
		for _, i := range links {
			link := &d.Links[i]
			link.Lifted = true
			if link.To == hub {
				writes[link.From] += " " + letter
				d.Parts[hub].Tag = letter + ": from " + words.Count(len(links), "place")
			} else {
				reads[link.To] += " " + letter
				d.Parts[hub].Tag = letter + ": read in " + words.Count(len(links), "place")
			}
		}
	}
	for i := range d.Parts {
		tags := []string{d.Parts[i].Tag}
		if reads[i] != "" {
			tags = append(tags, "reads"+reads[i])
		}
		if writes[i] != "" {
			tags = append(tags, "to"+writes[i])
		}
		d.Parts[i].Tag = words.Commas(tags...)
	}
}

// isHub requires more links for a store while there is room, because the arrows from a store fan out without crossing.
func (b *diagramBuilder) isHub(part *render.Part, links int) bool {
	const whenOpened = 16
	if b.hubs != nil {
		return links >= whenOpened || slices.ContainsFunc(part.Holds, func(key topology.Key) bool { return b.hubs[key] })
	}
	return links >= b.hubSize && (kinds[part.Style] != store || links >= 2*b.hubSize || b.arrangement != render.Columns)
}

// hubsOf returns the topics and stores whose links are lifted.
func hubsOf(d *render.Diagram) map[topology.Key]bool {
	hubs := map[topology.Key]bool{}
	for _, link := range d.Links {
		hub := link.From
		if kinds[d.Parts[link.To].Style] == output {
			hub = link.To
		}
		if link.Lifted {
			for _, key := range d.Parts[hub].Holds {
				hubs[key] = true
			}
		}
	}
	return hubs
}
