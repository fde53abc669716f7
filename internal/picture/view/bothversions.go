//go:build !first

package view

import (
	"strconv"

	"topolens/internal/analysis/compare"
	"topolens/internal/util/words"
	"topolens/render"
	"topolens/topology"
)

// versionOverlay lays the old version's diagram over the new one's.
type versionOverlay struct {
	*render.Diagram
	c       *compare.Comparison
	partner map[topology.Key]topology.Key // maps an old key to its new key
	boxOf   map[topology.Key]int
}

// newVersionOverlay starts with the new version, marked.
func newVersionOverlay(c *compare.Comparison) *versionOverlay {
	m := &versionOverlay{Diagram: detail(c.New, false), c: c, partner: map[topology.Key]topology.Key{}, boxOf: map[topology.Key]int{}}
	m.markNew()
	return m
}

// bothVersions shows both versions in one picture, with the changes marked.
// Unless whole is set, it folds unchanged sub-topologies and runs of unchanged processors.
func bothVersions(c *compare.Comparison, whole bool) *render.Diagram {
	m := newVersionOverlay(c)
	m.markFacts()
	changed := m.addOld(detail(c.Old, false))
	m.SortLinks()
	if whole {
		return m.Diagram
	}
	for _, part := range m.Parts {
		if part.Mark != "" && part.Box != render.Outside {
			changed[m.Boxes[part.Box].Key] = true
		}
	}
	withCards := foldBoxes(m.Diagram, func(box render.Box) bool { return !changed[box.Key] })
	folded := foldRuns(withoutEndsOfCards(withCards), func(part render.Part) bool { return part.Mark != "" })
	if len(m.Boxes)-len(folded.Boxes) <= mostRoomyCards {
		return folded
	}
	// Do not show the neighbours of a card whose only change is its number.
	nearby := keepNear(folded, 2, func(part render.Part) bool { return part.Box != render.Outside || part.Mark != "" && !part.IsCard() })
	if len(nearby.Parts) == 0 {
		return folded
	}
	if hidden := countCards(folded) - countCards(nearby); hidden > 0 {
		nearby.Note = "Not shown: " + words.Count(hidden, "unchanged sub-topology") + " with no change nearby"
	}
	return nearby
}

func (m *versionOverlay) mark(key topology.Key, mark render.Style, note string) {
	if at, ok := m.Find(key); ok {
		part := &m.Parts[at]
		if part.Mark == "" {
			part.Mark = mark
			part.Notes = nil
		}
		part.Notes = append(part.Notes, render.Wrap(note)...)
	}
}

func (m *versionOverlay) markNew() {
	c := m.c
	for i, box := range m.Boxes {
		m.boxOf[box.Key] = i
	}
	for _, sub := range c.New.Topology.SubTopologies {
		box := &m.Boxes[m.boxOf[sub.Key()]]
		switch old := c.Subs[sub]; {
		case old == nil:
			box.Mark = render.Added
			box.Note = "new"
		case old.ID != sub.ID && !sub.Global:
			box.Mark = render.Moved
			box.Note = "was " + strconv.Itoa(old.ID)
			fallthrough
		default:
			m.partner[old.Key()] = sub.Key()
		}
	}
	for node := range c.New.Topology.Nodes() {
		old := c.Nodes[node]
		if old == nil {
			m.mark(node.Key(), render.Added, "")
			m.mark(node.UnnamedTopicKey(), render.Added, "")
			continue
		}
		m.partner[old.Key()] = node.Key()
		if len(old.Topics) == 0 && len(node.Topics) == 0 && old.Pattern == node.Pattern {
			m.partner[old.UnnamedTopicKey()] = node.UnnamedTopicKey()
		} else {
			m.mark(node.UnnamedTopicKey(), render.Added, "")
		}
		if c.Moved(node) {
			m.mark(node.Key(), render.Moved, "was in sub-topology "+strconv.Itoa(old.SubTopology.ID))
		}
	}
	pair := func(old, key topology.Key, oldName, name string) {
		m.partner[old] = key
		if oldName != name {
			m.mark(key, render.Renamed, "was "+oldName)
		}
	}
	for _, store := range c.New.Stores {
		if old := c.Stores[store]; old == nil {
			m.mark(store.Key(), render.Added, "")
		} else {
			pair(old.Key(), store.Key(), old.Name, store.Name)
		}
	}
	for _, topic := range c.New.Topics {
		if old := c.Topics[topic]; old == nil {
			m.mark(topic.Key(), render.Added, "")
		} else {
			pair(old.Key(), topic.Key(), c.Old.BareName(old), c.New.BareName(topic))
		}
	}
	notes := map[string]string{
		"store-rekeyed":            "key changed",
		"store-rewired":            "input changed",
		"route-changed":            "route changed",
		"steps-rewired":            "moved",
		"step-crosses-repartition": "processor moved across",
		"store-taken-over":         "has other store's state",
		"store-moved":              "restores again",
		"partitions-changed":       "partition count changes",
	}
	for _, change := range c.Changes {
		if note := notes[change.Kind]; note != "" {
			m.mark(change.Subjects[0], render.Moved, note)
		}
	}
}

// addOld adds the parts that only the old version has, and marks the links that differ. It returns the boxes that those links touch.
func (m *versionOverlay) addOld(old *render.Diagram) (changed map[topology.Key]bool) {
	boxes := map[int]int{render.Outside: render.Outside}
	for i, box := range old.Boxes {
		if key, stays := m.partner[box.Key]; stays {
			boxes[i] = m.boxOf[key]
		} else {
			boxes[i] = len(m.Boxes)
			m.Boxes = append(m.Boxes, render.Box{
				Key:   compare.OldKey(box.Key),
				Title: box.Title,
				About: box.About,
				Style: box.Style,
				Mark:  render.Removed,
				Note:  "removed",
			})
		}
	}
	at := make([]int, len(old.Parts))
	for i, part := range old.Parts {
		if key, stays := m.partner[part.Key]; stays {
			at[i] = m.IndexOf(key)
		} else {
			part.Key = compare.OldKey(part.Key)
			part.Box = boxes[part.Box]
			part.Mark = render.Removed
			part.Notes = nil
			part.Source = "" // that line now contains other code
			at[i] = m.Add(part)
		}
	}

	changed = map[topology.Key]bool{}
	touch := func(link render.Link) {
		for _, end := range []int{link.From, link.To} {
			if box := m.Parts[end].Box; box != render.Outside {
				changed[m.Boxes[box].Key] = true
			}
		}
	}
	before := map[[2]int]bool{}
	for _, link := range old.Links {
		before[[2]int{at[link.From], at[link.To]}] = true
	}
	for i, link := range m.Links {
		ends := [2]int{link.From, link.To}
		if !before[ends] {
			m.Links[i].Mark = render.AddedLink
			touch(link)
		}
		delete(before, ends)
	}
	for _, link := range old.Links {
		link.From, link.To = at[link.From], at[link.To]
		link.Mark = render.RemovedLink
		// An arrow can leave a box only from a sink, so an old link to a node that moved to another box is not drawn.
		from, to := m.Parts[link.From].Box, m.Parts[link.To].Box
		if before[[2]int{link.From, link.To}] && (from == to || from == render.Outside || to == render.Outside) {
			m.Links = append(m.Links, link)
			touch(link)
		}
	}
	return changed
}

func countCards(d *render.Diagram) (count int) {
	for _, part := range d.Parts {
		if part.IsCard() {
			count++
		}
	}
	return count
}
