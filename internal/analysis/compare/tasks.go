package compare

import (
	"fmt"
	"slices"
	"strconv"

	"topolens/analyzer"
	"topolens/internal/util/words"
	"topolens/topology"
)

// compareTasks finds the task ids that get a different meaning. Old and new instances must agree on these ids, and the folders in state.dir
// are named after them.
func (c *Comparison) compareTasks() {
	restored := c.compareTasksOfStores()
	c.compareSubTopologyIDs(restored)
	c.compareTasksOfSources()
	c.compareGlobalStores()
}

// compareTasksOfStores reports the stores that change their sub-topology. It returns those whose sub-topology only gets another id.
func (c *Comparison) compareTasksOfStores() map[*topology.SubTopology][]string {
	restored := map[*topology.SubTopology][]string{}
	for _, store := range c.New.Stores {
		old := c.Stores[store]
		if old == nil || store.Global || old.Global {
			continue
		}
		from, to := c.Old.Owner(old).SubTopology, c.New.Owner(store).SubTopology
		moves := fmt.Sprintf("Store %s moves from sub-topology %d to %d", words.Quote(store.Name), from.ID, to.ID)
		switch {
		case from.ID == to.ID:
		case c.New.StoreType(store).Kind == analyzer.Unlogged:
			c.add(unloggedStoreMoved, c.aboutStores(old, store, moves+". It has no changelog, so it would start empty."))
		case c.Subs[from] != to:
			c.add(storeMoved, c.aboutStores(old, store, moves+", so it is restored in full from its changelog."))
		default:
			restored[to] = append(restored[to], store.Name)
		}
	}
	return restored
}

func (c *Comparison) compareSubTopologyIDs(restored map[*topology.SubTopology][]string) {
	for _, sub := range c.New.Topology.SubTopologies {
		old := c.Subs[sub]
		if old == nil || old.ID == sub.ID || sub.Global {
			continue
		}
		stores := restored[sub]
		change := Change{
			Message:  fmt.Sprintf("Sub-topology %d is now sub-topology %d.", old.ID, sub.ID),
			Line:     sub.Line,
			OldLine:  old.Line,
			Subjects: []topology.Key{sub.Key()},
			Stores:   stores,
		}
		if len(stores) == 1 {
			change.Message += " Its store " + words.Quote(stores[0]) + " is restored from its changelog, or starts empty if logging is " +
				"disabled."
		} else if stores != nil {
			change.Message += fmt.Sprintf(" Its %d stores are restored from their changelogs, or start empty if logging is "+
				"disabled.", len(stores))
		}
		if sub.ID > old.ID && len(c.New.Topology.SubTopologies) > len(c.Old.Topology.SubTopologies) {
			change.Fix = stopAll + " To keep the old ids, define a new stream after all existing streams in your code."
		}
		c.add(renumbered, change.WithFacts(strconv.Itoa(old.ID), strconv.Itoa(sub.ID)))
	}
}

func (c *Comparison) compareTasksOfSources() {
	for _, v := range c.updated.vertices {
		if v.node != nil || v.partner == nil {
			continue
		}
		from, to := v.partner.readIn(), v.readIn()
		if from == nil || to == nil {
			continue
		}
		if from.Global != to.Global || from.ID != to.ID && c.Subs[from] != to && !to.Global {
			change := c.about(v, capitalized(v.String())+" was read by "+from.Title()+", and is now read by "+to.Title()+".")
			c.add(sourceMoved, change.WithFacts(v.facts()...).WithFacts(strconv.Itoa(from.ID), strconv.Itoa(to.ID)))
		}
	}
}

// readIn is the sub-topology that reads a topic or a pattern, or nil.
func (v *vertex) readIn() *topology.SubTopology {
	switch {
	case v.topic != nil && len(v.topic.Sources) > 0:
		return v.topic.Sources[0].SubTopology
	case v.topic == nil && len(v.next[downstream]) > 0:
		return v.next[downstream][0].node.SubTopology
	}
	return nil
}

// compareGlobalStores finds what in state.dir would stop the new version.
func (c *Comparison) compareGlobalStores() {
	tasks := map[int]*topology.SubTopology{}
	for _, store := range c.Old.Stores {
		if sub := c.Old.Owner(store).SubTopology; !sub.Global {
			tasks[sub.ID] = sub // a stateless task leaves nothing behind
		}
	}
	for _, sub := range c.New.Topology.SubTopologies {
		if !sub.Global {
			delete(tasks, sub.ID) // some tools number the global stores apart
		}
	}
	clashes := func(change Change) {
		c.addWipe(localStateClashes, change, "Keep the global stores and their sub-topology ids")
	}
	hasGlobal := false
	for _, sub := range c.New.Topology.SubTopologies {
		hasGlobal = hasGlobal || sub.Global
		if sub.Global && tasks[sub.ID] != nil {
			id := strconv.Itoa(sub.ID)
			clashes(Change{
				Message: "A global store now has the sub-topology id " + id + ", which belonged to a stateful sub-topology. " +
					"In some Kafka versions, including 4.4, an instance fails at start-up if the old task folders are still in " +
					"state.dir (KAFKA-13009).",
				Line:     sub.Line,
				OldLine:  tasks[sub.ID].Line,
				Subjects: []topology.Key{sub.Key()},
				Facts:    []string{id},
			})
		}
	}
	for _, v := range c.old.vertices {
		isGlobal := func(v *vertex) bool { return v != nil && v.isEnd() && v.readIn() != nil && v.readIn().Global }
		if hasGlobal && isGlobal(v) && !isGlobal(v.partner) {
			message := "No global store reads " + v.String() + " any more. In some Kafka versions, including 3.9, an instance fails at " +
				"start-up if that topic is still in its checkpoint file."
			clashes(c.about(v, message))
		}
	}
}

// addWipe adds a change that needs the local state to be deleted. It is breaking if that would empty a store with no changelog.
func (c *Comparison) addWipe(k *kind, change Change, howToAvoid string) {
	unlogged := slices.IndexFunc(c.New.Stores, func(store *topology.Store) bool {
		return c.Stores.Has(store) && c.New.StoreType(store).Kind == analyzer.Unlogged
	})
	if unlogged >= 0 {
		change.Severity = Breaking
		change.Fix = howToAvoid + ". Deleting the local state would empty " + words.Quote(c.New.Stores[unlogged].Name) +
			", which has no changelog."
	}
	c.add(k, change)
}
