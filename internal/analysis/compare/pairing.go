package compare

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"topolens/internal/util/nameset"
	"topolens/internal/util/order"
	"topolens/topology"
)

// pairVertices turns the match into pairs of nodes and topics, and gives each vertex its id.
func (c *Comparison) pairVertices() {
	c.Nodes = Pairs[*topology.Node]{}
	c.Topics = Pairs[*topology.Topic]{}
	c.byID = map[string]*vertex{}
	identify := func(v *vertex, key topology.Key) {
		v.id = nameset.Of(string(key))
		c.byID[string(key)] = v
	}
	for _, v := range c.updated.vertices {
		identify(v, v.key)
	}
	for _, old := range c.old.vertices {
		if old.partner == nil {
			identify(old, OldKey(old.key))
			continue
		}
		updated := old.partner
		old.id = updated.id
		if old.node != nil {
			c.Nodes.add(old.node, updated.node)
		} else if old.topic != nil {
			c.Topics.add(old.topic, updated.topic)
		}
		if old.isInternal() {
			c.pairPlumbing(old.topic.Sources, updated.topic.Sources)
			c.pairPlumbing(old.topic.Sinks, updated.topic.Sinks)
			c.pairPlumbing(old.topic.Sinks[0].Predecessors, updated.topic.Sinks[0].Predecessors)
		}
	}
}

func (c *Comparison) pairPlumbing(old, updated []*topology.Node) {
	for i := range min(len(old), len(updated)) {
		arePlumbing := c.old.ofNode[old[i]].isInternal() && c.updated.ofNode[updated[i]].isInternal()
		if arePlumbing && !c.Nodes.Has(old[i]) && !c.Nodes.Has(updated[i]) {
			c.Nodes.add(old[i], updated[i])
		}
	}
}

// pairStores pairs the stores whose writers are partners. It then pairs the remaining stores by the names that the user gave.
func (c *Comparison) pairStores() {
	c.Stores = Pairs[*topology.Store]{}
	type place struct {
		writer *vertex
		like   string
	}
	byName := func(a, b *topology.Store) int { return strings.Compare(a.Name, b.Name) }
	old, updated := slices.SortedFunc(slices.Values(c.Old.Stores), byName), slices.SortedFunc(slices.Values(c.New.Stores), byName)
	for _, like := range []func(name string) string{
		func(name string) string { return name },
		unnumbered,
		func(name string) string {
			if topology.IsSharedJoinStore(name) {
				return "shared"
			}
			return ""
		},
	} {
		waiting := map[place][]*topology.Store{}
		for _, store := range updated {
			for _, writer := range c.updated.writers(store) {
				at := place{writer, like(store.Name)}
				waiting[at] = append(waiting[at], store)
			}
		}
		for _, store := range old {
			for _, writer := range c.old.writers(store) {
				at := place{writer.partner, like(store.Name)}
				for len(waiting[at]) > 0 && c.Stores.Has(waiting[at][0]) {
					waiting[at] = waiting[at][1:]
				}
				if len(waiting[at]) > 0 && !c.Stores.Has(store) && !c.isAnotherTable(store, waiting[at][0]) {
					c.Stores.add(store, waiting[at][0])
				}
			}
		}
		old, updated = slices.DeleteFunc(old, c.Stores.Has), slices.DeleteFunc(updated, c.Stores.Has)
	}
	for _, store := range old {
		if sameName := c.New.Store(store.Name); sameName != nil && !topology.HasGeneratedPart(store.Name) && !c.Stores.Has(sameName) {
			c.Stores.add(store, sameName)
		}
	}
}

// isAnotherTable reports whether both the topic of a table and the name of its store changed. The old rows then do not belong in the store.
func (c *Comparison) isAnotherTable(old, updated *topology.Store) bool {
	before, after := c.Old.Owner(old), c.New.Owner(updated)
	isTable := func(node *topology.Node) bool {
		return node.Operator() == topology.Table && len(node.Predecessors) == 1
	}
	return old.Name != updated.Name && isTable(before) && isTable(after) &&
		!slices.Equal(before.Predecessors[0].Topics, after.Predecessors[0].Topics)
}

// pairSubTopologies pairs the sub-topologies that share the most nodes. In a tie, it prefers a pair that keeps its id.
func (c *Comparison) pairSubTopologies() {
	type subPair struct{ old, updated *topology.SubTopology }
	shared := map[subPair]int{}
	for node := range c.Old.Topology.Nodes() {
		if partner := c.Nodes[node]; partner != nil {
			shared[subPair{node.SubTopology, partner.SubTopology}]++
		}
	}
	moves := func(c subPair) int { return max(c.old.ID-c.updated.ID, c.updated.ID-c.old.ID) }
	c.Subs = Pairs[*topology.SubTopology]{}
	pairs := slices.Collect(maps.Keys(shared))
	order.Sort(pairs, func(a, b subPair) int {
		return cmp.Or(shared[b]-shared[a], moves(a)-moves(b), a.old.Line-b.old.Line, a.old.ID-b.old.ID, a.updated.ID-b.updated.ID)
	})
	for _, best := range pairs {
		if !c.Subs.Has(best.old) && !c.Subs.Has(best.updated) {
			c.Subs.add(best.old, best.updated)
		}
	}
}
