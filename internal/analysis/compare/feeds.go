package compare

import (
	"topolens/internal/util/nameset"
	"topolens/internal/util/words"
	"topolens/topology"
)

// isLandmark is true of what the user can tell in both versions by its name: a topic of theirs, a named step or a store.
func isLandmark(v *vertex) bool {
	return v.partner != nil && (v.isEnd() || v.isNamed() && v.name == v.partner.name || len(v.owns) > 0 && len(v.partner.owns) > 0)
}

// compareFeeds finds a store that one landmark has stopped feeding, and another has started to.
func (c *Comparison) compareFeeds() {
	if len(c.rerouted) == 0 {
		return
	}
	// In a loop everything feeds everything, so the steps since the last topic of the user's are asked first.
	reaches := [][2]gathered{
		c.gatherBoth(upstream, func(v *vertex) (*nameset.Set, bool) { return idIf(v, isLandmark(v) && !v.isEnd()), !v.isEnd() }),
		c.gatherBoth(upstream, func(v *vertex) (*nameset.Set, bool) { return idIf(v, isLandmark(v)), true }),
	}
	for _, store := range c.New.Stores {
		old := c.Stores[store]
		if old == nil || c.misfit[store] != "" {
			continue
		}
		writers := c.writersOfBoth(old, store)
		for _, reach := range reaches {
			before, after := reach[0].beyond(writers[0]...), reach[1].beyond(writers[1]...)
			if lost, gained := before.Minus(after), after.Minus(before); lost != nil && gained != nil {
				c.misfit[store] = " was fed by " + c.oneOf(lost) + ", and would now be by " + c.oneOf(gained) + "."
				if old.Name == store.Name {
					message := "Store " + words.Quote(store.Name) + c.misfit[store] + " It would add the new records to state built from others."
					c.add(storeRewired, c.aboutStores(old, store, message).WithFacts(c.factsOf(lost, gained)...))
				}
				break
			}
		}
	}
}

// identities tells whether a store with a generated name is shown to be the same operator's. Such a name proves
// nothing, so only what the user named can: the topics and the steps around it.
type identities struct {
	*Comparison
	firm     [2][2]gathered // by side and version: the nearest names that both versions have
	inputs   [2]gathered
	outputs  [2]gathered
	named    [2]gathered     // the nearest named steps upstream, whether or not the other version has them
	stranger map[hash]string // by class: an operator with state that only one version has
}

func (c *Comparison) identities() *identities {
	ids := &identities{Comparison: c, stranger: map[hash]string{}}
	isFirm := func(v *vertex) bool {
		return v.partner != nil && v.sharesName(v.partner) && (v.node == nil || v.node.Kind != topology.Source)
	}
	for side := range ids.firm {
		ids.firm[side] = c.gatherBoth(side, func(v *vertex) (*nameset.Set, bool) { return idIf(v, isFirm(v)), !isFirm(v) && !v.isEnd() })
	}
	ends := func(v *vertex) (*nameset.Set, bool) { return idIf(v, v.isEnd()), !v.isEnd() }
	ids.inputs, ids.outputs = c.gatherBoth(upstream, ends), c.gatherBoth(downstream, ends)
	ids.named = c.gatherBoth(upstream, func(v *vertex) (*nameset.Set, bool) {
		if v.isNamed() {
			return nameset.Of(v.node.Name), false
		}
		return nil, !v.isEnd()
	})
	for version, g := range c.versions() {
		for _, v := range g.vertices {
			if v.partner == nil && len(v.owns) > 0 {
				ids.stranger[ids.class(version, v)] = v.located() + []string{" is gone", " is new"}[version]
			}
		}
	}
	return ids
}

// class is shared by the operators that nothing firm tells apart.
func (ids *identities) class(version int, v *vertex) hash {
	return mix(v.label, mix(ids.firm[upstream][version].beyond(v).Sum(), ids.firm[downstream][version].beyond(v).Sum()))
}

// doubt says why a store that keeps its generated name may have changed hands, or is "".
func (ids *identities) doubt(old, updated *topology.Store) string {
	before, after := ids.old.owner(old), ids.updated.owner(updated)
	if before.name != 0 && before.name == after.name {
		return ""
	}
	if after.byNumber {
		return "nothing around it is as it was"
	}
	for _, writer := range ids.updated.writers(updated) {
		if was := writer.partner; was != nil && len(was.node.Stores) == 1 && was.node.Stores[0] != old.Name {
			return "its step " + writer.String() + " seems to have written " + words.Quote(was.node.Stores[0])
		}
	}
	for version, v := range []*vertex{before, after} {
		if stranger := ids.stranger[ids.class(version, v)]; stranger != "" {
			return "its look-alike " + stranger + ", and the text does not show which of them is built first"
		}
	}
	var differing []string
	for i, reach := range [][2]gathered{ids.inputs, ids.named, ids.outputs} {
		if a, b := reach[0].beyond(before), reach[1].beyond(after); a != nil && b != nil && a.Common(b) == nil {
			differing = append(differing, []string{"its inputs", "the named steps before it", "its outputs"}[i])
		}
	}
	if len(differing) > 1 {
		return words.List(differing) + " are all different"
	}
	return ""
}
