package compare

import (
	"strings"

	"topolens/internal/util/nameset"
	"topolens/internal/util/words"
	"topolens/topology"
)

// isLandmark reports whether the user can recognise the vertex in both versions: a user's topic, a named processor or a store's owner.
func isLandmark(v *vertex) bool {
	if v.partner == nil {
		return false
	}
	// The name of a branch starts with the name of its split, which may be generated.
	isNamedBranch := v.operator() == topology.Branch && !v.isNumberedBranch && v.label == v.partner.label &&
		len(v.node.Predecessors) == 1 && strings.HasPrefix(v.node.Name, v.node.Predecessors[0].Name)
	return v.isEnd() || isNamedBranch || v.isNamed() && v.name == v.partner.name || len(v.owns) > 0 && len(v.partner.owns) > 0
}

// compareFeeds finds a store that no longer gets records from one landmark, and now gets records from another.
func (c *Comparison) compareFeeds() {
	if len(c.rerouted) == 0 {
		return
	}
	// In a loop every node feeds every other node, so first compare only the processors after the last user's topic.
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
				c.misfit[store] = " would get its records from " + c.oneOf(gained) + " instead of " + c.oneOf(lost) + "."
				if old.Name == store.Name {
					message := "Store " + words.Quote(store.Name) + c.misfit[store] +
						" The store would mix the new records with the state from the old ones."
					c.add(storeRewired, c.aboutStores(old, store, message).WithFacts(c.factsOf(lost, gained)...))
				}
				break
			}
		}
	}
}
