//go:build !first

package view

import (
	"fmt"
	"maps"
	"slices"

	"topolens/internal/analysis/compare"
	"topolens/internal/util/words"
	"topolens/render"
	"topolens/topology"
)

const (
	// mostPartsInComment is the size of a picture that a reviewer can read in a comment.
	mostPartsInComment = 20
	// mostPartsToSearch bounds the search for routes, which takes quadratic time if many inputs reach many outputs.
	mostPartsToSearch = 3000
)

// AroundChanges is a small picture of a change: the topics and stores that changed, the routes that changed, and their neighbours.
// It has no single nodes. It is nil if none of these changed, or if the topology is very large.
func AroundChanges(d *compare.Result) *render.Diagram {
	whole := OfChange(d, Look{View: Detail, HideLines: true})
	if len(whole.Parts) > mostPartsToSearch {
		return nil
	}
	picture := nearChanges(topicsAndStores(d, whole))
	if len(picture.Parts) == 0 {
		return nil
	}
	// A large change is summed up, and never cut: first similar shapes with the same neighbours are stacked, and then all similar shapes.
	for _, byNeighbours := range []bool{true, false} {
		if len(picture.Parts) > mostPartsInComment {
			picture = stacked(picture, byNeighbours)
		}
	}
	picture.Direction = render.LeftToRight
	return picture
}

// subjectsOf has the index of the main subject of each wanted change.
func subjectsOf(d *compare.Result, whole *render.Diagram, isWanted func(compare.Change) bool) map[int]bool {
	subjects := map[int]bool{}
	for _, c := range d.Comparisons {
		for _, change := range c.Changes {
			if !isWanted(change) {
				continue
			}
			if at, ok := whole.Find(change.Subjects[0]); ok {
				subjects[at] = true
			}
		}
	}
	return subjects
}

// routesIn lists the successors of each part in one version. A processor that writes stores is replaced by those stores.
func routesIn(whole *render.Diagram, otherVersion render.Style) [][]int {
	links := slices.DeleteFunc(slices.Clone(whole.Links), func(link render.Link) bool { return link.Mark == otherVersion })
	isWrite := func(link render.Link) bool {
		return whole.Parts[link.From].IsNode() && (link.Style == render.StoreLink || link.Style == render.SharedStoreLink)
	}
	stores := map[int][]int{}
	for _, link := range links {
		if isWrite(link) {
			stores[link.From] = append(stores[link.From], link.To)
		}
	}
	standIns := func(part int) []int {
		if stores[part] != nil {
			return stores[part]
		}
		return []int{part}
	}
	next := make([][]int, len(whole.Parts))
	for _, link := range slices.DeleteFunc(links, isWrite) {
		for _, from := range standIns(link.From) {
			next[from] = append(next[from], standIns(link.To)...)
		}
	}
	return next
}

// reach has the topics and stores that come next after one topic or store.
type reach struct {
	ends       map[int]bool
	afterEdits map[int]bool // the ends that have an edited operator on the way
	rerouted   map[int]bool // the ends that a sink writes in only one version
	edits      map[int]bool
}

func reachFrom(start int, whole *render.Diagram, next [][]int, edited, rerouted map[int]bool) reach {
	r := reach{map[int]bool{}, map[int]bool{}, map[int]bool{}, map[int]bool{}}
	type visit struct {
		part        int
		isAfterEdit bool
	}
	seen := map[visit]bool{}
	for queue := []visit{{part: start}}; len(queue) > 0; queue = queue[1:] {
		for _, part := range next[queue[0].part] {
			v := visit{part, queue[0].isAfterEdit || edited[part]}
			switch {
			case seen[v] || part == start:
			case whole.Parts[part].IsNode():
				queue = append(queue, v)
			default:
				r.ends[part] = true
				last := whole.Parts[queue[0].part]
				r.rerouted[part] = r.rerouted[part] || last.Style == render.Sink && rerouted[queue[0].part]
				r.afterEdits[part] = r.afterEdits[part] || v.isAfterEdit
			}
			if edited[part] {
				r.edits[part] = true
			}
			seen[v] = true
		}
	}
	return r
}

// topicsAndStores replaces the nodes by arrows. The edited operators after a topic or a store become one shape.
func topicsAndStores(d *compare.Result, whole *render.Diagram) *render.Diagram {
	edited := subjectsOf(d, whole, func(c compare.Change) bool { return compare.IsEdit(c) || c.Kind == "steps-rewired" })
	rerouted := subjectsOf(d, whole, func(c compare.Change) bool { return c.Kind == "route-changed" })
	out := &render.Diagram{}
	add := func(part render.Part) int {
		part.Box = render.Outside
		if part.Mark != render.Moved { // The other notes, such as an old name, would make the shape hard to read.
			part.Notes = nil
		}
		return out.Add(part)
	}
	oldRoutes := routesIn(whole, render.AddedLink)
	newRoutes := routesIn(whole, render.RemovedLink)
	for i, part := range whole.Parts {
		if part.IsNode() {
			continue
		}
		from := add(part)
		old := reachFrom(i, whole, oldRoutes, edited, rerouted)
		updated := reachFrom(i, whole, newRoutes, edited, rerouted)
		maps.Copy(updated.edits, old.edits)
		editsAt := from
		if edits := slices.Sorted(maps.Keys(updated.edits)); len(edits) > 0 && part.Mark != render.Added && part.Mark != render.Removed {
			label := words.Count(len(edits), "operator")
			editsAt = add(render.Part{Key: topology.Key(fmt.Sprint(edits)), Style: render.Processors, Label: label, Mark: render.Moved})
			out.Links = append(out.Links, render.Link{From: from, To: editsAt, Style: render.Flow})
		}
		ends := maps.Clone(old.ends)
		maps.Copy(ends, updated.ends)
		for _, end := range slices.Sorted(maps.Keys(ends)) {
			link := render.Link{From: from, To: add(whole.Parts[end]), Style: render.Flow}
			switch {
			case !old.ends[end] || updated.rerouted[end] && !old.rerouted[end]:
				link.Mark = render.AddedLink
			case !updated.ends[end] || old.rerouted[end] && !updated.rerouted[end]:
				link.Mark = render.RemovedLink
			case old.afterEdits[end] || updated.afterEdits[end]:
				link.From = editsAt
			}
			out.Links = append(out.Links, link)
		}
	}
	out.SortLinks()
	return out
}

// nearChanges keeps the changed arrows, and the arrows to and from a changed shape.
func nearChanges(d *render.Diagram) *render.Diagram {
	d.Links = slices.DeleteFunc(d.Links, func(link render.Link) bool {
		return link.Mark == "" && d.Parts[link.From].Mark == "" && d.Parts[link.To].Mark == ""
	})
	isLinked := make([]bool, len(d.Parts))
	for _, link := range d.Links {
		isLinked[link.From] = true
		isLinked[link.To] = true
	}
	return remap(d, func(i int, part render.Part) (render.Part, bool) { return part, isLinked[i] || part.Mark != "" })
}

var stackNouns = map[render.Style]string{
	render.InputTopic:        "input",
	render.PatternTopics:     "pattern",
	render.OutputTopic:       "output",
	render.DynamicTopics:     "dynamic output",
	render.IntermediateTopic: "intermediate topic",
	render.RepartitionTopic:  "repartition topic",
	render.Store:             "store",
	render.GlobalStore:       "global store",
}

// stacked joins the shapes that have the same style and mark, and if asked, the same neighbours too.
func stacked(d *render.Diagram, byNeighbours bool) *render.Diagram {
	keys := make([]topology.Key, len(d.Parts))
	for i, part := range d.Parts {
		keys[i] = topology.Key(fmt.Sprint("stack ", part.Style, " ", part.Mark))
	}
	if byNeighbours {
		for _, link := range d.Links {
			keys[link.From] += topology.Key(fmt.Sprint(" to ", link.To, link.Mark))
		}
		for _, link := range d.Links {
			keys[link.To] += topology.Key(fmt.Sprint(" from ", link.From, link.Mark))
		}
	}
	sizes := map[topology.Key]int{}
	members := map[topology.Key]int{}
	for i, part := range d.Parts {
		sizes[keys[i]] += max(1, part.Count)
		members[keys[i]]++
	}
	return remap(d, func(i int, part render.Part) (render.Part, bool) {
		if members[keys[i]] == 1 {
			return part, true
		}
		size := sizes[keys[i]]
		stack := render.Part{Key: keys[i], Style: part.Style, Box: render.Outside, Mark: part.Mark, Count: size}
		stack.Label = "operators"
		if noun := stackNouns[part.Style]; noun != "" {
			stack.Label = words.Count(size, noun)
		}
		return stack, true
	})
}
