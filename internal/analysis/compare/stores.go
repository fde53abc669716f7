package compare

import (
	"cmp"
	"sync"

	"topolens/analyzer"
	"topolens/internal/analysis/rules"
	"topolens/internal/util/words"
	"topolens/topology"
)

const allowTimeToFill = "Allow time for the application to read the whole source topic."

// restoresFromSource reports whether the store is filled from its source topic. Such a store has no changelog to lose or to take over.
func (g *version) restoresFromSource(store *topology.Store) bool {
	return g.StoreType(store).Kind == analyzer.SourceTopic
}

// compareStores checks that each store keeps its name, its operator and its kind.
func (c *Comparison) compareStores() {
	ids := sync.OnceValue(c.storeIdentities)
	var added []*topology.Store
	for _, store := range c.New.Stores {
		old := c.Stores[store]
		sameName := c.Old.Store(store.Name)
		if old != nil && old.Name == store.Name && !c.rewindowed[store] {
			c.compareRetention(old, store)
		}
		switch {
		case sameName != nil && sameName != old && !c.updated.restoresFromSource(store):
			c.addTakeOver(old, store, sameName)
		case old == nil:
			added = append(added, store)
		case old.Name != store.Name:
			c.addRename(old, store)
		case !c.rewindowed[store]:
			kindDiffers := c.compareKinds(old, store)
			if !kindDiffers && c.misfit[store] == "" {
				c.compareOperators(old, store, ids)
			}
		}
	}
	c.compareUnpaired(added)
}

// addTakeOver reports a store that has the name of another operator's old store. old is nil if the store is new.
func (c *Comparison) addTakeOver(old, store, sameName *topology.Store) {
	message := "Store " + words.Quote(store.Name) + " now belongs to " + c.updated.owner(store).located() +
		", but contains the state of a different operator: " + c.old.owner(sameName).located() + " in the old version."
	if old != nil {
		message += " The new owner loses its own state, which is in " + words.Quote(old.Name) + "."
	}
	change := c.withPin(c.aboutStores(old, store, message), store.Key(), old != nil && c.misfit[store] == "")
	if old == nil && !c.Stores.Has(sameName) {
		change.Ambiguous = true
		change.Fix += " If both are the same operator with different connections, change nothing: the store keeps its entries."
	}
	c.add(storeTakenOver, change)
}

// compareOperators checks that the same operator still writes to a store that keeps its name.
func (c *Comparison) compareOperators(old, store *topology.Store, ids func() *storeIdentities) {
	before, after := c.old.owner(old), c.updated.owner(store)
	if topology.HasGeneratedPart(store.Name) && !c.updated.restoresFromSource(store) {
		if doubt := ids().doubt(old, store); doubt != "" {
			message := "Store " + words.Quote(store.Name) + " of " + after.located() +
				" keeps its name, but may now belong to a different operator. " + doubt
			change := c.aboutStores(old, store, message)
			change.Ambiguous = true
			c.add(storeAmbiguous, change)
			return
		}
	}
	if changesOperator(before.operator(), after.operator()) {
		message := "Store " + words.Quote(store.Name) + " is now written by " + after.located() + " instead of " + before.String() +
			". The new operator takes over the existing entries."
		c.add(storeOperatorChanged, c.aboutStores(old, store, message))
	}
}

func (c *Comparison) addRename(old, store *topology.Store) {
	kind := storeRenamed
	renamed := "Store " + words.Quote(old.Name) + " of " + c.updated.owner(store).located() + " is renamed to " + words.Quote(store.Name)
	message := renamed + ". The store would start empty, and Kafka Streams would report no error."
	change := c.withPin(c.aboutStores(old, store, message), store.Key(), true)
	change.Cause = causeOfRename(old.Name, store.Name)
	switch {
	case c.updated.restoresFromSource(store):
		kind = storeRebuilt
		change.Message = renamed + ". Kafka Streams fills the store again from its source topic."
		if change.Pin == "" {
			change.Fix = allowTimeToFill
		}
	case c.misfit[store] != "":
		change.Message = renamed + ", and would start empty. In addition, the store" + c.misfit[store]
		change.Pin = ""
		change.Cause = "Their keys or their records change too."
		change.Fix = "If the different keys or records are not intended, undo that change and compare again. " +
			"If they are intended, keep the new name, and rebuild the store with a reset." + rules.ResetCost
	}
	c.add(kind, change)
}

// compareKinds reports a store whose kind changes. That happens with two snapshots, if each version has its own settings,
// or if a store is global in only one version.
func (c *Comparison) compareKinds(old, store *topology.Store) (differs bool) {
	before, after := c.Old.StoreType(old).Kind, c.New.StoreType(store).Kind
	name := words.Quote(store.Name)
	change := c.aboutStores(old, store, "The type of store "+name+" changes from "+string(before)+" to "+string(after)+".")
	change.Facts = []string{string(before), string(after)}
	switch {
	case old.Global != store.Global:
		change.Facts = []string{"global"}
		becomes := "Store " + name + " was a global store and is now a local store"
		if store.Global {
			becomes = "Store " + name + " was a local store and is now a global store"
		}
		change.Message = becomes + ", so it is filled again from its source topic."
		if c.Old.IsSourceTable(old) || c.New.IsSourceTable(store) {
			change.Severity = Caution
			change.Fix = allowTimeToFill
		} else {
			change.Message = becomes + ", so it would lose its entries. A global store restores from its source topic, " +
				"but other stores restore from their changelogs."
		}
	case !before.HasChangelog() && after.HasChangelog():
		change.Facts = []string{"changelog-added"}
		change.Message = "Store " + name + " now restores from a changelog topic, and that topic would start empty. " +
			"The existing entries would be lost at the first restore."
	case before.HasChangelog() && after == analyzer.SourceTopic:
		change.Facts = []string{"changelog-removed"}
		change.Severity = Caution
		change.Message = "Store " + name + " now restores from its source topic, and no longer has a changelog."
		change.Fix = "Check that the source topic is compacted, and still has a record for every key of the store."
	case before.HasChangelog() && !after.HasChangelog():
		change.Facts = []string{"changelog-removed"}
		change.Severity = Caution
		change.Message = "Store " + name + " no longer has a changelog, so it starts empty wherever its local files are missing."
		change.Fix = "Check that the application can lose the entries of this store whenever its task moves to another instance."
	case before == after || !c.Old.IsKindSaid(old) || !c.New.IsKindSaid(store):
		return false
	case before == analyzer.KeyValue && after == analyzer.Versioned:
		change.Message += " The new version fails at start-up if it finds the old local state."
		c.addWipe(storeVersioned, change, "Keep the type of the store")
		return true
	case before == analyzer.Versioned && after == analyzer.KeyValue:
		change.Message += " The new version would silently ignore the local state, but it can restore the store from the changelog."
		c.addWipe(storeFormatChanged, change, "Keep the type of the store")
		return true
	}
	c.add(storeKindChanged, change)
	return true
}

// compareRetention reports a changed retention, if the store keeps its kind and both versions state a retention.
func (c *Comparison) compareRetention(old, store *topology.Store) {
	before, after := c.Old.StoreType(old), c.New.StoreType(store)
	if before.Kind != after.Kind || before.RetentionMs == nil || after.RetentionMs == nil || *before.RetentionMs == *after.RetentionMs {
		return
	}
	was, is := analyzer.FormatRetention(*before.RetentionMs), analyzer.FormatRetention(*after.RetentionMs)
	change := c.aboutStores(old, store, "The retention of store "+words.Quote(store.Name)+" changes from "+was+" to "+is+".")
	change = change.WithFacts(was, is)
	if *after.RetentionMs < *before.RetentionMs {
		if c.resized[store] {
			return // That change already deletes the local state, and the changelog keeps more than the store needs.
		}
		change.Message += " The store deletes entries that are older than " + is + "."
		if c.hasNewGrace[store] {
			change.Severity = Caution // The window no longer needs those entries.
			change.Fix = deleteForRetention
		}
		c.addWipe(retentionShortened, change, "Keep the retention")
	} else {
		change.Message += " Its changelog keeps the old retention, so a restore would lose the older entries."
		c.addWipe(retentionLengthened, change, "Keep the retention")
	}
}

// compareUnpaired reports added and removed stores. It does not trust the match: if a changelog is lost while a store starts
// empty, the changelog may belong to that store.
func (c *Comparison) compareUnpaired(added []*topology.Store) {
	var removed []*topology.Store
	var lost, empty *topology.Store
	for _, old := range c.Old.Stores {
		sameName := c.New.Store(old.Name)
		if sameName != nil && !c.updated.restoresFromSource(sameName) {
			continue
		}
		if c.Old.StoreType(old).Kind.HasChangelog() {
			lost = cmp.Or(lost, old)
		}
		if !c.Stores.Has(old) {
			removed = append(removed, old)
		}
	}
	for _, store := range added {
		if !c.updated.restoresFromSource(store) {
			empty = cmp.Or(empty, store)
		}
	}
	for _, old := range removed {
		c.addRemovedStore(old, empty != nil)
	}
	mayReplace := lost != nil && (!c.Stores.Has(lost) || c.updated.restoresFromSource(c.Stores[lost]) || len(removed) > 0)
	for _, store := range added {
		c.addNewStore(store, mayReplace)
	}
}

func (c *Comparison) addRemovedStore(old *topology.Store, anotherStartsEmpty bool) {
	name := words.Quote(old.Name)
	if anotherStartsEmpty && c.Old.StoreType(old).Kind.HasChangelog() {
		change := c.aboutStores(old, nil, "Store "+name+" of "+c.old.owner(old).located()+" is removed, while another store starts empty.")
		change.Ambiguous = true
		c.add(storeReplaced, change)
		return
	}
	c.add(storeRemoved, c.aboutStores(old, nil, "Store "+name+" is removed, so the application no longer uses its state."))
}

// addNewStore reports a store that only the new version has. mayReplace says that a changelog is lost in the same change.
func (c *Comparison) addNewStore(store *topology.Store, mayReplace bool) {
	name := words.Quote(store.Name)
	if c.updated.restoresFromSource(store) {
		change := c.aboutStores(nil, store, "Store "+name+" is new. Kafka Streams fills it from its source topic.")
		change.Fix = allowTimeToFill
		c.add(storeAdded, change)
		return
	}
	message := "Store " + name + " of " + c.updated.owner(store).located() +
		" is new, and starts empty. The application does not read its earlier input again."
	change := c.aboutStores(nil, store, message)
	if mayReplace {
		change.Ambiguous = true
		c.add(storeReplaced, change)
		return
	}
	c.add(storeAdded, change)
}

func changesOperator(old, updated topology.Operator) bool {
	canBeCompared := func(operator topology.Operator) bool {
		return !operator.IsCustom() && operator != topology.OuterWindowJoin
	}
	return old != updated && canBeCompared(old) && canBeCompared(updated)
}
