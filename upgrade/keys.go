package upgrade

import (
	"strings"

	"topolens/analyzer"
	"topolens/internal/nameset"
	"topolens/internal/words"
	"topolens/topology"
)

// anotherInput stands for the key of each topic that only one version has, so that a renamed input is no new key.
var anotherInput = nameset.Of("another input")

func setsKey(v *vertex) bool {
	return v.operator().MayChangeKey() && !v.operator().IsCustom() || v.groups
}

// groups is true of a groupBy that Grouped.as has named, along with its topic.
func (g *version) groups(v *vertex) bool {
	if v.node == nil || len(v.next[downstream]) != 1 || len(v.node.Stores) > 0 {
		return false
	}
	next := v.next[downstream][0]
	if !next.isInternal() || strings.TrimSuffix(g.BareName(next.topic), "-repartition") != strings.TrimSuffix(v.node.Name, "-repartition") {
		return false
	}
	for _, reader := range next.next[downstream] {
		if len(reader.owns) == 0 || reader.operator() == topology.JoinWindow {
			return false // an unnamed join names its topic after whichever step came last
		}
	}
	return true
}

// maySetKey is true of a processor of the user's, and of a step whose name hides its operator.
func maySetKey(v *vertex) bool {
	return v.node != nil && v.node.Kind == topology.Processor && (v.operator() == topology.Unknown || v.operator().MayChangeKey())
}

// keys follows the keys of one version.
type keys struct {
	*version
	isOld bool

	origins    gathered // the steps and inputs that gave the records their keys
	partitions gathered // the same, when the records were last read from a topic
	doubts     gathered // steps that differ, and may have set the key by which the records were last partitioned
	rerouted   gathered // not empty behind a route that changed
}

// sets also knows a step by its partner: one that is now its key-keeping twin is taken to have kept the key all along.
func (k *keys) sets(v *vertex) bool {
	switch {
	case v.partner == nil:
		return setsKey(v)
	case k.isOld && isTwinOf(v.partner.operator(), v.operator()):
		return false
	}
	return setsKey(v) || v.operator() == topology.Unknown && setsKey(v.partner)
}

// differs is true of a step that may set the key, and that the other version lacks or has something else in place of.
func (k *keys) differs(v *vertex) bool {
	if !maySetKey(v) || v.partner == nil {
		return maySetKey(v)
	}
	if k.isOld && isTwinOf(v.partner.operator(), v.operator()) {
		return false
	}
	if v.operator() == topology.Unknown && v.partner.operator() == topology.Unknown {
		return v.isNamed() && v.partner.isNamed() && v.node.Name != v.partner.node.Name
	}
	// A key change that only gains or loses a name is taken to be the same one.
	return v.operator() != v.partner.operator() && (!maySetKey(v.partner) || v.operator() != topology.Unknown && v.partner.operator() != topology.Unknown)
}

func (c *Comparison) trace(g *version) *keys {
	k := &keys{version: g, isOld: g == c.old}
	inStretch := func(v *vertex) bool {
		return v.node != nil && (v.node.Kind == topology.Source || analyzer.PassesKeyOn(v.node) || maySetKey(v))
	}
	candidates := g.gather(upstream, func(v *vertex) (*nameset.Set, bool) {
		if maySetKey(v) {
			return anotherInput, false
		}
		return nil, inStretch(v)
	})
	// An aggregation or a join with no repartition before it shows that the key has not changed.
	pending := func(onlyLate bool) gathered {
		return g.gather(upstream, func(v *vertex) (*nameset.Set, bool) {
			if k.differs(v) && (!onlyLate || setsKey(v) || candidates.beyond(v) != nil) {
				return v.id, true
			}
			return nil, inStretch(v) && !k.sets(v)
		})
	}
	// If Kafka adds a repartition in both versions, a step that comes before all that may have caused it has no say.
	all, late := pending(false), pending(true)
	isAutomatic := func(v *vertex) bool {
		return v.isInternal() && v.topic.Role == topology.Repartition && !g.IsMadeByRepartitionCall(v.topic)
	}
	k.doubts = g.gather(upstream, func(v *vertex) (*nameset.Set, bool) {
		switch {
		case v.node != nil:
			return nil, !k.sets(v)
		case isAutomatic(v) && v.partner != nil:
			return late.beyond(v), true
		}
		return all.beyond(v), true
	})
	k.origins = g.gather(upstream, func(v *vertex) (*nameset.Set, bool) {
		switch {
		case v.isEnd() && v.partner == nil:
			return anotherInput, true
		case v.isEnd():
			return v.id, true // others may write a topic of the user's too
		case isAutomatic(v) && v.partner == nil && all.beyond(v) != nil:
			return all.beyond(v), false // it came or went with those steps, so they do change the key
		case v.isInternal():
			return nil, v.topic.Role != topology.Subscription
		case k.sets(v):
			return v.id, false
		}
		return nil, true
	})
	k.partitions = g.gather(upstream, func(v *vertex) (*nameset.Set, bool) {
		if v.node == nil {
			return k.origins.sets[v.at], false
		}
		return nil, true
	})
	k.rerouted = g.gather(upstream, func(v *vertex) (*nameset.Set, bool) {
		if c.rerouted[v] || v.isEnd() && v.partner == nil {
			return anotherInput, false
		}
		return nil, true
	})
	return k
}

// otherKey says how the key before some vertices differs, or is "". Where a route changed too, an origin
// that is only added or only dropped is a merge that changed, and compareRoutes has told it.
func (c *Comparison) otherKey(both [2]*keys, of func(*keys) gathered, vertices [2][]*vertex) string {
	before, after := of(both[0]).beyond(vertices[0]...), of(both[1]).beyond(vertices[1]...)
	lost, gained := before.Minus(after), after.Minus(before)
	if lost == nil || gained == nil {
		for version, k := range both {
			for _, v := range vertices[version] {
				if k.rerouted.sets[v.at] != nil {
					return ""
				}
			}
		}
	}
	if lost == gained || before == nil || after == nil {
		return ""
	}
	name := func(own, all *nameset.Set) string {
		if own == nil {
			own = all
		}
		switch v := c.byID[own.First()]; {
		case v == nil:
			return "the key of another input"
		case v.isEnd():
			return "the key of " + v.String()
		default:
			return "the key from " + v.String()
		}
	}
	return " by " + name(lost, before) + ", and would now be by " + name(gained, after) + "."
}

// compareKeys demands that what goes into each store and each topic is keyed, and spread, as it was.
func (c *Comparison) compareKeys() {
	both := [2]*keys{c.trace(c.old), c.trace(c.updated)}
	origins, partitions := func(k *keys) gathered { return k.origins }, func(k *keys) gathered { return k.partitions }
	for _, store := range c.New.Stores {
		old := c.Stores[store]
		if old == nil || store.Global {
			continue
		}
		writers, name := [2][]*vertex{c.old.writers(old), c.updated.writers(store)}, words.Quote(store.Name)
		if how := c.otherKey(both, origins, writers); how != "" {
			c.misfit[store] = " was keyed" + how
		} else if how := c.otherKey(both, partitions, writers); how != "" {
			c.misfit[store] = " was partitioned" + how
		}
		if old.Name != store.Name {
			continue // told with the rename
		}
		if c.misfit[store] != "" {
			c.add(storeRekeyed, c.aboutStores(old, store, "Store "+name+c.misfit[store]+" Its old entries would be in the wrong tasks, or under keys that no longer come."))
		} else if doubts := both[0].doubts.beyond(writers[0]...).Union(both[1].doubts.beyond(writers[1]...)); doubts != nil {
			change := c.aboutStores(old, store, "Store "+name+" may get other keys: the step "+c.oneOf(doubts)+" is in only one version, and may change the key.")
			change.Ambiguous = true
			c.add(keyMayChange, change)
		}
	}
	for _, v := range c.updated.vertices {
		if v.partner == nil || !v.isSink() && !v.isInternal() {
			continue
		}
		if how := c.otherKey(both, origins, [2][]*vertex{{v.partner}, {v}}); how != "" {
			topic := v
			if v.isSink() {
				topic = v.next[downstream][0]
			}
			change := c.about(v, "What goes to "+topic.String()+" was keyed"+how)
			change.Topics = c.about(topic, "").Topics
			c.add(topicRekeyed, change)
			c.mustDrain(topic)
			c.rekeyed[topic.topic] = true
		}
	}
}
