package compare

import (
	"slices"

	"topolens/internal/util/nameset"
	"topolens/topology"
)

// findMerges finds the repartition topics that merge into one, and those that split into several. The match can only
// pair one topic with one, so it takes a merge for a rename, though no name could keep the records of every part.
// The whole keeps a partner only if a part has its name. The others are gone or new, so they get drained.
func findMerges(old, updated *version) {
	for _, direction := range [][2]*version{{old, updated}, {updated, old}} {
		apart, joined := direction[0], direction[1]
		parts := partsOfEach(apart, joined)
		for _, whole := range joined.vertices {
			if isWholeOf(whole, parts[whole]) {
				pairByNameOnly(apart, joined, whole, parts[whole])
			}
		}
	}
}

func isWholeOf(whole *vertex, parts []*vertex) bool {
	hasOtherPartner := whole.partner != nil
	for _, part := range parts {
		if part.partner != nil && part.partner != whole {
			return false
		}
		hasOtherPartner = hasOtherPartner && part.partner == nil
	}
	return len(parts) > 1 && !hasOtherPartner
}

func pairByNameOnly(apart, joined *version, whole *vertex, parts []*vertex) {
	whole.partner = nil
	whole.parts = parts
	for _, part := range parts {
		part.partner = nil
		part.whole = whole
		if apart.BareName(part.topic) == joined.BareName(whole.topic) {
			part.partner, whole.partner = whole, part
		}
	}
}

// partsOfEach lists, for a repartition topic of one version, those of the other that carried records from the same
// input to the same step.
func partsOfEach(apart, joined *version) map[*vertex][]*vertex {
	isRepartition := func(v *vertex) bool { return v.isInternal() && v.topic.Role == topology.Repartition }
	byKey := map[string]*vertex{}
	for _, v := range joined.vertices {
		byKey[string(v.key)] = v
	}
	keyIf := func(v *vertex, holds bool) *nameset.Set {
		if holds {
			return nameset.Of(string(v.key))
		}
		return nil
	}
	// Each set holds the keys of the version that has the whole.
	inputs := apart.gather(upstream, func(v *vertex) (*nameset.Set, bool) {
		return keyIf(v.partner, v.isEnd() && v.partner != nil), !v.isEnd()
	})
	readers := apart.gather(downstream, func(v *vertex) (*nameset.Set, bool) {
		// A stateless step may move to the other side of the topic in a merge, so it shows nothing.
		isReader := v.node != nil && v.partner != nil && (len(v.node.Stores) > 0 || v.isSink() || len(v.next[downstream]) == 0)
		return keyIf(v.partner, isReader), v.node != nil && !isReader
	})
	lastTopics := joined.gather(upstream, func(v *vertex) (*nameset.Set, bool) { return keyIf(v, isRepartition(v)), v.node != nil })
	laterTopics := joined.gather(downstream, func(v *vertex) (*nameset.Set, bool) { return keyIf(v, isRepartition(v)), !v.isEnd() })

	parts := map[*vertex][]*vertex{}
	keysOfParts := map[*vertex]*nameset.Set{}
	for _, v := range apart.vertices {
		if !isRepartition(v) {
			continue
		}
		input, reader := byKey[inputs.beyond(v).First()], byKey[readers.beyond(v).First()]
		if input == nil || reader == nil {
			continue
		}
		if between := lastTopics.beyond(reader).Common(laterTopics.beyond(input)); between.Len() == 1 {
			whole := byKey[between.First()]
			parts[whole] = append(parts[whole], v)
			keysOfParts[whole] = keysOfParts[whole].Union(keyIf(v, true))
		}
	}
	// A topic behind another one is no part of it if it was there for a later key.
	earlierTopics := apart.gather(upstream, func(v *vertex) (*nameset.Set, bool) { return keyIf(v, isRepartition(v)), !v.isEnd() })
	keyChanges := apart.gather(upstream, func(v *vertex) (*nameset.Set, bool) {
		return keyIf(v, setsKey(v) || maySetKey(v) && v.partner == nil), v.node != nil
	})
	for whole, all := range parts {
		parts[whole] = slices.DeleteFunc(all, func(v *vertex) bool {
			return earlierTopics.beyond(v).Common(keysOfParts[whole]) != nil && keyChanges.beyond(v) != nil
		})
	}
	return parts
}

// mergesIntoNew is true of the parts and the whole of a merge into a topic that the old version lacks.
func (c *Comparison) mergesIntoNew(v *vertex) bool {
	if c.old.holds(v) {
		return v.whole != nil && v.whole.partner == nil
	}
	return v.parts != nil && v.partner == nil
}

// mergedKeys knows the key changes that a merge into a new topic replaces with one. Two groupBy calls become one
// selectKey in such a merge, and the text does not show whether they picked the same key.
type mergedKeys struct {
	gone, shared *nameset.Set
	before       gathered // every step upstream, in the old version
}

func (c *Comparison) mergedKeys(both [2]*keys) *mergedKeys {
	m := &mergedKeys{}
	var replaced *nameset.Set
	for _, whole := range c.updated.vertices {
		if c.mergesIntoNew(whole) {
			replaced = replaced.Union(both[0].origins.beyond(whole.parts...))
			m.shared = m.shared.Union(both[1].origins.beyond(whole))
		}
	}
	for _, id := range replaced.Sorted() {
		if v := c.byID[id]; v != nil && v.node != nil && v.partner == nil {
			m.gone = m.gone.Union(v.id)
		}
	}
	if m.gone != nil {
		m.before = c.old.gather(upstream, func(v *vertex) (*nameset.Set, bool) { return v.id, !v.isEnd() })
	}
	return m
}

// replacedFor lists the steps that set a store's key and are gone, if such a merge is all that changes its key. It is
// nil where the store falls back to an earlier key, as a step that went from a chain of key changes leaves it.
func (m *mergedKeys) replacedFor(both [2]*keys, writers [2][]*vertex) *nameset.Set {
	before, after := both[0].origins.beyond(writers[0]...), both[1].origins.beyond(writers[1]...)
	lost, gained := before.Minus(after), after.Minus(before)
	if lost == nil || gained == nil || lost.Minus(m.gone) != nil || gained.Minus(m.shared) != nil {
		return nil
	}
	if gained.Common(m.before.beyond(writers[0]...)) != nil {
		return nil
	}
	return lost
}

func (c *Comparison) addMergedKey(old, store *topology.Store, gone *nameset.Set) {
	why := "a shared key change and repartition replace its own key change, " + c.oneOf(gone) +
		". The description does not show whether both produce the same key."
	c.add(keyMayChange, c.mayGetOtherKeys(old, store, why))
}
