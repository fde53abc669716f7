package compare

import (
	"slices"

	"topolens/internal/util/nameset"
	"topolens/topology"
)

// findMerges finds repartition topics that merge into one topic, and topics that split into several. The match pairs topics
// one to one, so it sees a merge as a rename, although no name could keep the records of every part. The merged topic keeps
// a partner only if a part has the same name. The other topics count as removed or added, so the plan drains them.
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
	// Each set contains keys of the version that has the merged topic.
	inputs := apart.gather(upstream, func(v *vertex) (*nameset.Set, bool) {
		return keyIf(v.partner, v.isEnd() && v.partner != nil), !v.isEnd()
	})
	readers := apart.gather(downstream, func(v *vertex) (*nameset.Set, bool) {
		// A merge may move a stateless processor to the other side of the topic, so such a processor is no evidence.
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
	// A topic that follows another part is not part of the merge if it exists for a later key change.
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

// mergesIntoNew reports whether the topic takes part in a merge into a topic that the old version does not have.
func (c *Comparison) mergesIntoNew(v *vertex) bool {
	if c.old.holds(v) {
		return v.whole != nil && v.whole.partner == nil
	}
	return v.parts != nil && v.partner == nil
}

// mergedKeys has the key changes that a merge into a new topic replaces with one shared key change. For example, two groupBy
// calls become one selectKey, and the description does not show whether they chose the same key.
type mergedKeys struct {
	gone, shared *nameset.Set
	before       gathered // every node upstream, in the old version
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

// replacedFor lists the removed processors that set a store's key, if such a merge is the only change to that key. It
// returns nil if the store now gets an earlier key, which happens when the last of several key changes is removed.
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
