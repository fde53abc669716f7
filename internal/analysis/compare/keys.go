package compare

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"topolens/analyzer"
	"topolens/internal/util/nameset"
	"topolens/internal/util/words"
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
	hidden     gathered // the same, of the steps that both versions have
	moved      gathered // those among them that have changed places
	rerouted   gathered // not empty behind a route that changed
	refilled   gathered // not empty behind a topic of the user's that is new, gone or behind such a route
	inputs     neighbours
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
	// A key change and the named step in its place are left to unprovenKeyChanges.
	return v.operator() != v.partner.operator() && (!maySetKey(v.partner) || v.operator() != topology.Unknown && v.partner.operator() != topology.Unknown)
}

// isSurelyAutomatic is true where the topic's name shows that Kafka added it, and so that a step before it sets the key.
func (g *version) isSurelyAutomatic(v *vertex) bool {
	if v.serves == nil {
		return false
	}
	stem := strings.TrimSuffix(g.BareName(v.topic), "-repartition")
	return topology.HasGeneratedPart(stem) || stem == topology.JoinTopicStem(v.serves.node) || g.Store(stem) != nil
}

// inStretch is true of a step through which a stream keeps its need for a repartition. An aggregation or a join with
// none before it shows that the key has not changed.
func inStretch(v *vertex) bool {
	return v.node != nil && (v.node.Kind == topology.Source || analyzer.PassesKeyOn(v.node) || maySetKey(v))
}

// pending gathers the chosen steps since the last known key change, as far as the next topic.
func (k *keys) pending(chosen func(*vertex) bool) gathered {
	return k.gather(upstream, func(v *vertex) (*nameset.Set, bool) {
		if chosen(v) {
			return v.id, true
		}
		return nil, inStretch(v) && !k.sets(v)
	})
}

// carried takes what is pending at each topic on, as far as the next known key change.
func (k *keys) carried(pendingAt func(topic *vertex) gathered) gathered {
	return k.gather(upstream, func(v *vertex) (*nameset.Set, bool) {
		if v.node != nil {
			return nil, !k.sets(v)
		}
		return pendingAt(v).beyond(v), true
	})
}

func (c *Comparison) trace(g *version) *keys {
	k := &keys{version: g, isOld: g == c.old}
	candidates := g.gather(upstream, func(v *vertex) (*nameset.Set, bool) { return idIf(v, maySetKey(v)), !maySetKey(v) && inStretch(v) })
	differing := k.pending(k.differs)
	// If Kafka adds a repartition in both versions, a step that comes or goes before all that may have caused it has no say.
	late := k.pending(func(v *vertex) bool {
		return k.differs(v) && (v.partner != nil || setsKey(v) || candidates.beyond(v) != nil)
	})
	k.doubts = k.carried(func(topic *vertex) gathered {
		if topic.partner != nil && g.isSurelyAutomatic(topic) {
			return late
		}
		return differing
	})
	hidden := k.pending(func(v *vertex) bool { return v.partner != nil && maySetKey(v) && maySetKey(v.partner) && !k.sets(v) })
	moved := k.pending(func(v *vertex) bool { return v.moved && maySetKey(v) && !k.sets(v) })
	k.hidden, k.moved = k.carried(func(*vertex) gathered { return hidden }), k.carried(func(*vertex) gathered { return moved })
	// A key change is taken to be the named step in its place, unless its repartition goes with it.
	renamed := k.pending(func(v *vertex) bool {
		return v.partner != nil && setsKey(v) && !setsKey(v.partner) && v.partner.operator() == topology.Unknown
	})
	newCauses := sync.OnceValue(c.updated.causesOfRepartition)
	comesAndGoes := func(v *vertex) bool {
		isAutomatic := v.isInternal() && v.topic.Role == topology.Repartition && !g.IsMadeByRepartitionCall(v.topic)
		// A merge explains why a topic goes only if a step before the merged topic may still set the key.
		isMerged := c.mergesIntoNew(v) && (v.whole == nil || newCauses().beyond(v.whole) != nil)
		return isAutomatic && v.partner == nil && !isMerged
	}
	k.origins = g.gather(upstream, func(v *vertex) (*nameset.Set, bool) {
		switch {
		case v.isEnd() && v.partner == nil:
			return anotherInput, true
		case v.isEnd():
			return v.id, true // others may write a topic of the user's too
		case comesAndGoes(v) && differing.beyond(v) != nil:
			return differing.beyond(v), false // it came or went with those steps, so they do change the key
		case comesAndGoes(v) && renamed.beyond(v) != nil:
			return v.id, false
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
	k.refilled = g.gather(upstream, func(v *vertex) (*nameset.Set, bool) {
		if v.isEnd() {
			return k.rerouted.sets[v.at], false
		}
		return nil, true
	})
	k.inputs = g.neighbours(upstream, (*vertex).isEnd)
	return k
}

// getsOtherRecords is true behind a route that changed, unless each input still arrives by as many paths.
// Then steps have only moved, such as a key change from before a merge to behind it.
func getsOtherRecords(both [2]*keys, vertices [2][]*vertex) bool {
	var paths [2]hash
	isRerouted := false
	for version, k := range both {
		for _, v := range vertices[version] {
			if k.refilled.sets[v.at] != nil {
				return true
			}
			isRerouted = isRerouted || k.rerouted.sets[v.at] != nil
			paths[version] += k.inputs.paths[v.at]
		}
	}
	return isRerouted && paths[0] != paths[1]
}

// causesOfRepartition gathers the steps that may have set the key since the records were last read from a topic.
func (g *version) causesOfRepartition() gathered {
	return g.gather(upstream, func(v *vertex) (*nameset.Set, bool) { return idIf(v, maySetKey(v)), inStretch(v) })
}

// unprovenKeyChanges lists the named steps that stand where the other version has a key change. Each may be that key
// change under a name, or may keep the key. Only a repartition that Kafka added, with no other possible cause, settles it.
func (g *version) unprovenKeyChanges() *nameset.Set {
	var named, proven *nameset.Set
	for _, v := range g.vertices {
		if v.partner == nil || v.operator() != topology.Unknown || v.groups {
			continue
		}
		if v.partner.operator() != topology.Unknown && setsKey(v.partner) {
			named = named.Union(v.id)
		}
	}
	if named == nil {
		return nil
	}
	causes := g.causesOfRepartition()
	for _, v := range g.vertices {
		if g.isSurelyAutomatic(v) && causes.beyond(v).Len() == 1 {
			proven = proven.Union(causes.beyond(v))
		}
	}
	return named.Minus(proven)
}

// replacement says which step took the place of the first of the steps, and why that leaves the key in doubt.
func (c *Comparison) replacement(steps *nameset.Set) (how string, facts []string) {
	is := c.byID[steps.First()]
	if c.old.holds(is) {
		is = is.partner
	}
	how = "the step " + is.partner.String() + " is now " + is.String() + ", and the text does not show whether the named one changes the key."
	return how, slices.Concat(is.partner.facts(), is.facts())
}

// otherKey says how the key before some vertices differs, or is "". Where other records arrive, an origin
// that is only added or only dropped is a merge that changed, and compareRoutes has told it.
func (c *Comparison) otherKey(both [2]*keys, of func(*keys) gathered, vertices [2][]*vertex) (how string, facts []string) {
	before, after := of(both[0]).beyond(vertices[0]...), of(both[1]).beyond(vertices[1]...)
	lost, gained := before.Minus(after), after.Minus(before)
	if (lost == nil || gained == nil) && getsOtherRecords(both, vertices) {
		return "", nil
	}
	if lost == gained || before == nil || after == nil {
		return "", nil
	}
	was, is := c.byID[cmp.Or(lost, before).First()], c.byID[cmp.Or(gained, after).First()]
	name := func(v *vertex) string {
		switch {
		case v == nil:
			return "the key of another input"
		case v.isEnd():
			return "the key of " + v.String()
		default:
			return "the key from " + v.String()
		}
	}
	return " by " + name(was) + ", and would now be by " + name(is) + ".", slices.Concat(was.facts(), is.facts())
}

// restsOnHiddenStep is true where the key differs only by steps whose names do not show that they change it.
func (c *Comparison) restsOnHiddenStep(both [2]*keys, writers [2][]*vertex) bool {
	before, after := both[0].origins.beyond(writers[0]...), both[1].origins.beyond(writers[1]...)
	var steps []*vertex
	for _, id := range before.Minus(after).Union(after.Minus(before)).Sorted() {
		if v := c.byID[id]; v != nil && v.node != nil {
			steps = append(steps, v)
		}
	}
	isShown := func(v *vertex) bool { return setsKey(v) && v.partner == nil }
	return slices.ContainsFunc(steps, func(v *vertex) bool { return !setsKey(v) }) && !slices.ContainsFunc(steps, isShown)
}

// writersOfBoth leaves out a step that uses the store in only one version: it may only read, and compareAccess tells it.
func (c *Comparison) writersOfBoth(old, updated *topology.Store) (kept [2][]*vertex) {
	all := [2][]*vertex{c.old.writers(old), c.updated.writers(updated)}
	wrote := map[*vertex]bool{}
	for _, v := range all[0] {
		wrote[v] = true
	}
	for _, v := range all[1] {
		if wrote[v.partner] {
			kept[0], kept[1] = append(kept[0], v.partner), append(kept[1], v)
		}
	}
	if kept[0] == nil {
		return all
	}
	return kept
}

// compareKeys demands that what goes into each store and each topic is keyed, and spread, as it was.
func (c *Comparison) compareKeys() {
	both := [2]*keys{c.trace(c.old), c.trace(c.updated)}
	origins, partitions := func(k *keys) gathered { return k.origins }, func(k *keys) gathered { return k.partitions }
	merged := c.mergedKeys(both)
	unproven := c.old.unprovenKeyChanges().Union(c.updated.unprovenKeyChanges())
	for _, store := range c.New.Stores {
		old := c.Stores[store]
		if old == nil || store.Global {
			continue
		}
		writers, name := c.writersOfBoth(old, store), words.Quote(store.Name)
		if gone := merged.replacedFor(both, writers); gone != nil {
			if old.Name == store.Name { // a renamed one gets its pin first
				c.addMergedKey(old, store, gone)
			}
			continue
		}
		var facts []string
		if how, keys := c.otherKey(both, origins, writers); how != "" {
			c.misfit[store] = " was keyed" + how
			facts = append([]string{"key"}, keys...)
		} else if how, keys := c.otherKey(both, partitions, writers); how != "" {
			c.misfit[store] = " was partitioned" + how
			facts = append([]string{"partitioning"}, keys...)
		}
		if old.Name != store.Name {
			continue // told with the rename
		}
		if c.misfit[store] != "" {
			message := "Store " + name + c.misfit[store] + " Its old entries would be in the wrong tasks, or under keys that no longer come."
			change := c.aboutStores(old, store, message).WithFacts(facts...)
			change.Ambiguous = c.restsOnHiddenStep(both, writers)
			c.add(storeRekeyed, change)
			continue
		}
		before, after := both[0].hidden.beyond(writers[0]...), both[1].hidden.beyond(writers[1]...)
		doubts, how := both[0].doubts.beyond(writers[0]...).Union(both[1].doubts.beyond(writers[1]...)), " is in only one version"
		if doubts == nil {
			doubts, how = before.Minus(after).Union(after.Minus(before)), " comes before its repartition in only one version"
		}
		if moved := both[1].moved.beyond(writers[1]...); doubts == nil && moved.Len() > 1 {
			doubts, how = moved, " have changed places"
		}
		if doubts != nil {
			change := c.aboutStores(old, store, "Store "+name+" may get other keys: the step "+c.oneOf(doubts)+how+", and may change the key.")
			change.Ambiguous = true
			c.add(keyMayChange, change)
			continue
		}
		sources := both[1].origins.beyond(writers[1]...).Union(both[1].partitions.beyond(writers[1]...))
		if steps := sources.Common(unproven); steps != nil {
			how, facts := c.replacement(steps)
			change := c.aboutStores(old, store, "Store "+name+" may get other keys: "+how)
			change.Ambiguous = true
			c.add(keyMayChange, change.WithFacts(facts...))
		}
	}
	for _, v := range c.updated.vertices {
		if v.partner != nil && (v.isSink() || v.isInternal()) {
			c.compareKeysOfTopic(v, both, unproven)
		}
	}
}

// compareKeysOfTopic judges a sink or an internal topic that both versions have.
func (c *Comparison) compareKeysOfTopic(v *vertex, both [2]*keys, unproven *nameset.Set) {
	topic := v
	if v.isSink() {
		topic = v.next[downstream][0]
	}
	var change Change
	how, facts := c.otherKey(both, func(k *keys) gathered { return k.origins }, [2][]*vertex{{v.partner}, {v}})
	switch steps := both[1].origins.beyond(v).Common(unproven); {
	case how != "":
		change = c.about(v, "What goes to "+topic.String()+" was keyed"+how)
		c.rekeyed[topic.topic] = true
	case steps != nil:
		how, facts = c.replacement(steps)
		change = c.about(v, "What goes to "+topic.String()+" may get other keys: "+how)
		change.Ambiguous = true
	default:
		return
	}
	change.Topics = c.about(topic, "").Topics
	c.add(topicRekeyed, change.WithFacts(topic.facts()...).WithFacts("key").WithFacts(facts...))
	c.mustDrain(topic)
}
