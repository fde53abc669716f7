package compare

import (
	"cmp"
	"slices"

	"topolens/internal/util/nameset"
	"topolens/internal/util/words"
	"topolens/topology"
)

// getsOtherRecords reports whether the vertices are downstream of a changed route. It is false if each input still arrives
// by the same number of paths, because then processors have only moved, such as a key change from before a merge to after
// it.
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

// replacement says which processor replaced the first of the given processors, and why the key is then uncertain.
func (c *Comparison) replacement(steps *nameset.Set) (how string, facts []string) {
	is := c.byID[steps.First()]
	if c.old.holds(is) {
		is = is.partner
	}
	how = is.String() + " replaces " + is.partner.String() + ". The description does not show whether a named processor changes the key."
	return how, slices.Concat(is.partner.facts(), is.facts())
}

// otherKey says how the key that reaches the vertices differs, or returns "". If different records arrive and a key origin
// is only added or only removed, a merge has changed. compareRoutes reports that case.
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
		if v == nil {
			return "another input"
		}
		return v.String()
	}
	return " from " + name(is) + " instead of " + name(was) + ".", slices.Concat(was.facts(), is.facts())
}

// restsOnHiddenProcessor reports whether the key differs only because of processors whose names hide whether they change the key.
func (c *Comparison) restsOnHiddenProcessor(both [2]*keys, writers [2][]*vertex) bool {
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

// writersOfBoth omits a processor that uses the store in only one version. That processor may only read, and compareAccess reports it.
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
	if kept[0] != nil {
		return kept
	}
	// Among named processors that share a store, the order of the names decides which one is taken as the writer.
	// A version that only adds a processor may change that choice, so the writers of the other version are compared.
	users := [2]*nameset.Set{c.old.users(old), c.updated.users(updated)}
	for version, writers := range all {
		if users[version].Minus(users[1-version]) == nil && users[version].Len() < users[1-version].Len() {
			kept[version] = writers
			for _, v := range writers {
				kept[1-version] = append(kept[1-version], v.partner)
			}
			return kept
		}
	}
	return all
}

// compareKeys checks that the records for each store and each topic keep their keys and their partitioning.
func (c *Comparison) compareKeys() {
	both := [2]*keys{c.traceKeys(c.old), c.traceKeys(c.updated)}
	merged := c.mergedKeys(both)
	unproven := c.old.unprovenKeyChanges().Union(c.updated.unprovenKeyChanges())
	for _, store := range c.New.Stores {
		if old := c.Stores[store]; old != nil && !store.Global {
			c.compareKeysOfStore(old, store, both, merged, unproven)
		}
	}
	for _, v := range c.updated.vertices {
		if v.partner != nil && (v.isSink() || v.isInternal()) {
			c.compareKeysOfTopic(v, both, unproven)
		}
	}
}

func originsOf(k *keys) gathered    { return k.origins }
func partitionsOf(k *keys) gathered { return k.partitions }

// compareKeysOfStore judges a store that both versions have.
func (c *Comparison) compareKeysOfStore(old, store *topology.Store, both [2]*keys, merged *mergedKeys, unproven *nameset.Set) {
	writers := c.writersOfBoth(old, store)
	if gone := merged.replacedFor(both, writers); gone != nil {
		if old.Name == store.Name { // a renamed store is offered its pin first
			c.addMergedKey(old, store, gone)
		}
		return
	}
	var facts []string
	if how, keys := c.otherKey(both, originsOf, writers); how != "" {
		c.misfit[store] = " would get its keys" + how
		facts = append([]string{"key"}, keys...)
	} else if how, keys := c.otherKey(both, partitionsOf, writers); how != "" {
		c.misfit[store] = " would be partitioned by the key" + how
		facts = append([]string{"partitioning"}, keys...)
	}
	if old.Name != store.Name {
		return // reported with the rename
	}
	if c.misfit[store] != "" {
		message := "Store " + words.Quote(store.Name) + c.misfit[store] +
			" Its existing entries would be in the wrong tasks, or have keys that no longer arrive."
		change := c.aboutStores(old, store, message).WithFacts(facts...)
		change.Ambiguous = c.restsOnHiddenProcessor(both, writers)
		c.add(storeRekeyed, change)
		return
	}
	if steps, how := c.doubtfulProcessors(both, writers); steps != nil {
		c.add(keyMayChange, c.mayGetOtherKeys(old, store, c.explainDoubt(steps, how)))
		return
	}
	sources := both[1].origins.beyond(writers[1]...).Union(both[1].partitions.beyond(writers[1]...))
	if steps := sources.Common(unproven); steps != nil {
		how, facts := c.replacement(steps)
		c.add(keyMayChange, c.mayGetOtherKeys(old, store, how).WithFacts(facts...))
	}
}

// doubtfulProcessors finds the processors before a store's writers that may set the key and that differ between the versions. It
// also says how they differ.
func (c *Comparison) doubtfulProcessors(both [2]*keys, writers [2][]*vertex) (steps *nameset.Set, how doubt) {
	onSharedRoutes := func(old, updated *nameset.Set) *nameset.Set {
		return c.withoutExtraRoutes(old, 0, both, writers).Union(c.withoutExtraRoutes(updated, 1, both, writers))
	}
	if steps := onSharedRoutes(both[0].doubts.beyond(writers[0]...), both[1].doubts.beyond(writers[1]...)); steps != nil {
		return steps, doubt{"is in only one version", "are in only one version"}
	}
	before, after := both[0].hidden.beyond(writers[0]...), both[1].hidden.beyond(writers[1]...)
	if steps := onSharedRoutes(before.Minus(after), after.Minus(before)); steps != nil {
		return steps, doubt{
			"comes before the store’s repartition in only one version",
			"come before the store’s repartition in only one version",
		}
	}
	if moved := both[1].moved.beyond(writers[1]...); moved.Len() > 1 {
		return moved, doubt{several: "have changed places"}
	}
	return nil, doubt{}
}

// doubt says how one processor differs between the versions, and how several do.
type doubt struct{ one, several string }

func (c *Comparison) explainDoubt(steps *nameset.Set, how doubt) string {
	if steps.Len() > 1 {
		return c.oneOf(steps) + " " + how.several + ". The description does not show whether these processors change the key."
	}
	return c.oneOf(steps) + " " + how.one + ". The description does not show whether this processor changes the key."
}

func (c *Comparison) mayGetOtherKeys(old, store *topology.Store, why string) Change {
	change := c.aboutStores(old, store, "Store "+words.Quote(store.Name)+" may get different keys, because "+why)
	change.Ambiguous = true
	return change
}

// compareKeysOfTopic judges a sink or an internal topic that both versions have.
func (c *Comparison) compareKeysOfTopic(v *vertex, both [2]*keys, unproven *nameset.Set) {
	topic := v
	if v.isSink() {
		topic = v.next[downstream][0]
	}
	var change Change
	how, facts := c.otherKey(both, originsOf, [2][]*vertex{{v.partner}, {v}})
	switch steps := both[1].origins.beyond(v).Common(unproven); {
	case how != "":
		change = c.about(v, "The records written to "+topic.String()+" would get their keys"+how)
		c.rekeyed[topic.topic] = true
	case steps != nil:
		how, facts = c.replacement(steps)
		change = c.about(v, "The records written to "+topic.String()+" may get different keys, because "+how)
		change.Ambiguous = true
	default:
		return
	}
	change.Topics = c.about(topic, "").Topics
	c.add(topicRekeyed, change.WithFacts(topic.facts()...).WithFacts("key").WithFacts(facts...))
	c.mustDrain(topic)
}
