package view

import (
	"slices"

	"topolens/internal/util/words"
	"topolens/render"
)

// remap returns a diagram in which each part is replaced by the result of to, or removed if to returns false.
// Parts with the same key are merged, and the links are updated.
func remap(d *render.Diagram, to func(i int, part render.Part) (render.Part, bool)) *render.Diagram {
	out := &render.Diagram{Incomplete: d.Incomplete, Note: d.Note}
	boxes := map[int]int{render.Outside: render.Outside}
	at := make([]int, len(d.Parts))
	for i, part := range d.Parts {
		part, ok := to(i, part)
		if !ok {
			at[i] = -1
			continue
		}
		if _, known := boxes[part.Box]; !known {
			boxes[part.Box] = len(out.Boxes)
			out.Boxes = append(out.Boxes, d.Boxes[part.Box])
		}
		part.Box = boxes[part.Box]
		at[i] = out.Add(part)
	}
	for _, link := range d.Links {
		link.From, link.To = at[link.From], at[link.To]
		if link.From >= 0 && link.To >= 0 && link.From != link.To {
			out.Links = append(out.Links, link)
		}
	}
	out.SortLinks()
	return out
}

// keepNear keeps the parts that are at most that many links from a seed.
func keepNear(d *render.Diagram, links int, isSeed func(render.Part) bool) *render.Diagram {
	keep := make([]bool, len(d.Parts))
	for i, part := range d.Parts {
		keep[i] = isSeed(part)
	}
	for range links {
		before := slices.Clone(keep)
		for _, link := range d.Links {
			if before[link.From] || before[link.To] {
				keep[link.From], keep[link.To] = true, true
			}
		}
	}
	return remap(d, func(i int, part render.Part) (render.Part, bool) { return part, keep[i] })
}

// foldBoxes turns boxes into cards.
func foldBoxes(d *render.Diagram, folds func(render.Box) bool) *render.Diagram {
	nodes := make([]int, len(d.Boxes))
	stores := make([]int, len(d.Boxes))
	for _, part := range d.Parts {
		if part.IsNode() {
			nodes[part.Box]++
		} else if part.Box != render.Outside {
			stores[part.Box]++
		}
	}
	cards := map[int]render.Part{}
	for i, box := range d.Boxes {
		if folds(box) {
			card := render.Part{Key: box.Key, Style: render.Card, Box: render.Outside, Name: box.Title, Label: box.Title, Mark: box.Mark}
			if box.Style == render.GlobalFrame {
				card.Style = render.GlobalCard
			}
			if box.Owner != "" {
				card.Name = box.Heading()
				card.Label = box.Owner
				card.Notes = []string{box.Title}
			}
			size := words.Commas(countOrBlank(nodes[i], "node"), countOrBlank(stores[i], "store"))
			card.Notes = words.WithoutBlanks(slices.Concat(card.Notes, box.About, []string{size, box.Note}))
			cards[i] = card
		}
	}
	return remap(d, func(_ int, part render.Part) (render.Part, bool) {
		if card, folded := cards[part.Box]; folded {
			return card, true
		}
		return part, true
	})
}

// withoutEndsOfCards leaves out the inputs and outputs that only cards use, unless they are marked.
func withoutEndsOfCards(d *render.Diagram) *render.Diagram {
	needed := make([]bool, len(d.Parts))
	for _, link := range d.Links {
		needed[link.From] = needed[link.From] || !d.Parts[link.To].IsCard()
		needed[link.To] = needed[link.To] || !d.Parts[link.From].IsCard()
	}
	return remap(d, func(i int, part render.Part) (render.Part, bool) {
		return part, part.Box != render.Outside || needed[i] || part.Mark != "" || !part.IsEnd()
	})
}

// foldRuns turns each straight run of processors into one part. It skips processors that have a store, or for which keep returns true.
func foldRuns(d *render.Diagram, keep func(render.Part) bool) *render.Diagram {
	next := make([]int, len(d.Parts))
	in := make([]int, len(d.Parts))
	out := make([]int, len(d.Parts))
	free := make([]bool, len(d.Parts))
	for i, part := range d.Parts {
		free[i] = part.Style == render.Processor && !keep(part)
	}
	for _, link := range d.Links {
		next[link.From] = link.To
		out[link.From]++
		in[link.To]++
		if link.Look() != render.Flow {
			free[link.From], free[link.To] = false, false
		}
	}
	follows := make([]bool, len(d.Parts))
	continues := func(i int) bool { return free[i] && out[i] == 1 && free[next[i]] && in[next[i]] == 1 }
	for i := range d.Parts {
		if continues(i) {
			follows[next[i]] = true
		}
	}
	runs := map[int]render.Part{}
	for first, part := range d.Parts {
		if follows[first] || !continues(first) {
			continue
		}
		members := []int{first}
		for last := first; continues(last); last = next[last] {
			members = append(members, next[last])
		}
		label := words.Count(len(members), "processor")
		name := label + ", starting at " + part.Name
		for _, i := range members {
			runs[i] = render.Part{Key: part.Key, Style: render.Processors, Box: part.Box, Name: name, Label: label}
		}
	}
	return remap(d, func(i int, part render.Part) (render.Part, bool) {
		if run, ok := runs[i]; ok {
			return run, true
		}
		return part, true
	})
}
