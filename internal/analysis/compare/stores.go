package compare

import (
	"cmp"
	"sync"

	"topolens/analyzer"
	"topolens/internal/analysis/rules"
	"topolens/internal/util/words"
	"topolens/topology"
)

// rebuilds is true of a store that is filled from its source topic, and so has no changelog to lose or to take over.
func (g *version) rebuilds(store *topology.Store) bool {
	return g.StoreType(store).Kind == analyzer.SourceTopic
}

// compareStores demands that each store keeps its name, its operator and its kind.
func (c *Comparison) compareStores() {
	ids := sync.OnceValue(c.identities)
	var added []*topology.Store
	for _, store := range c.New.Stores {
		old, other, name := c.Stores[store], c.Old.Store(store.Name), words.Quote(store.Name)
		owner := c.updated.owner(store)
		if old != nil && old.Name == store.Name {
			c.compareRetention(old, store)
		}
		switch {
		case other != nil && other != old && !c.updated.rebuilds(store):
			change := c.aboutStores(old, store, "Store "+name+" now belongs to "+owner.located()+", but holds the state of another operator, "+c.old.owner(other).located()+" of the old version.")
			if old != nil {
				change.Message += " Its own state, in " + words.Quote(old.Name) + ", is lost."
			}
			if change = c.withPin(change, store.Key(), old != nil && c.misfit[store] == ""); old == nil && !c.Stores.Has(other) {
				change.Ambiguous, change.Fix = true, change.Fix+" But if it is the same operator, connected elsewhere, leave it: it keeps its entries."
			}
			c.add(storeTakenOver, change)
		case old == nil:
			added = append(added, store)
		case old.Name != store.Name:
			c.addRename(old, store)
		case c.compareKinds(old, store), c.misfit[store] != "":
		default:
			if topology.HasGeneratedPart(store.Name) && !c.updated.rebuilds(store) {
				if doubt := ids().doubt(old, store); doubt != "" {
					change := c.aboutStores(old, store, "Store "+name+" of "+owner.located()+" keeps its name, but may be another operator’s: "+doubt+". The match is a guess.")
					change.Ambiguous = true
					c.add(storeAmbiguous, change)
					continue
				}
			}
			if before := c.old.owner(old); changesOperator(before.operator(), owner.operator()) {
				c.add(storeOperatorChanged, c.aboutStores(old, store, "Store "+name+" was written by "+before.String()+", and would now be by "+owner.located()+", which takes over its entries."))
			}
		}
	}
	c.compareUnpaired(added)
}

func (c *Comparison) addRename(old, store *topology.Store) {
	kind, renamed := storeRenamed, "Store "+words.Quote(old.Name)+" of "+c.updated.owner(store).located()+" is now called "+words.Quote(store.Name)
	change := c.withPin(c.aboutStores(old, store, renamed+". It would start empty, with no error."), store.Key(), true)
	change.Cause = causeOfRename(old.Name, store.Name)
	switch {
	case c.updated.rebuilds(store):
		kind, change.Message = storeRebuilt, renamed+", so it is filled again from its source topic."
		if change.Pin == "" {
			change.Fix = "Allow time for that."
		}
	case c.misfit[store] != "":
		change.Message, change.Pin, change.Cause = renamed+", and would start empty. It"+c.misfit[store], "", "What goes into them changes too."
		change.Fix = "If that is not meant, put it back as it was, and compare again. " +
			"If it is, keep the new name, and rebuild the store with a reset." + rules.ResetCost
	}
	c.add(kind, change)
}

// compareKinds matters where each version has its own settings, as in two workspace files, or where a store turns global.
func (c *Comparison) compareKinds(old, store *topology.Store) (differs bool) {
	before, after := c.Old.StoreType(old).Kind, c.New.StoreType(store).Kind
	name := words.Quote(store.Name)
	change := c.aboutStores(old, store, "Store "+name+" was "+string(before)+", and is now "+string(after)+".")
	change.Facts = []string{string(before), string(after)}
	switch {
	case old.Global != store.Global:
		change.Facts = []string{"global"}
		change.Message = "Store " + name + " is global in only one version, so it is filled again from its source topic."
		if c.Old.IsSourceTable(old) || c.New.IsSourceTable(store) {
			change.Severity, change.Fix = Caution, "Allow time for that."
		} else {
			change.Message = "Store " + name + " is global in only one version. A global store is filled from its source topic " +
				"and any other from its changelog, so it would lose what it holds."
		}
	case !before.HasChangelog() && after.HasChangelog():
		change.Facts = []string{"changelog-added"}
		change.Message = "Store " + name + " now restores from a changelog, which would start empty."
	case before.HasChangelog() && !after.HasChangelog():
		change.Facts = []string{"changelog-removed"}
		change.Severity, change.Message, change.Fix = Caution, "Store "+name+" no longer has a changelog.", "Check that it can do without one whenever its task moves."
	case before == after || !c.Old.IsKindSaid(old) || !c.New.IsKindSaid(store):
		return false
	case before == analyzer.KeyValue && after == analyzer.Versioned:
		c.addWipe(storeVersioned, change, "Keep its kind")
		return true
	}
	c.add(storeKindChanged, change)
	return true
}

// compareRetention reports a store of one kind whose retention is known in both versions, and differs.
func (c *Comparison) compareRetention(old, store *topology.Store) {
	before, after := c.Old.StoreType(old), c.New.StoreType(store)
	if before.Kind != after.Kind || before.RetentionMs == nil || after.RetentionMs == nil || *before.RetentionMs == *after.RetentionMs {
		return
	}
	was, is := analyzer.FormatRetention(*before.RetentionMs), analyzer.FormatRetention(*after.RetentionMs)
	change := c.aboutStores(old, store, "The retention of store "+words.Quote(store.Name)+" goes from "+was+" to "+is+".").WithFacts(was, is)
	if *after.RetentionMs < *before.RetentionMs {
		change.Message += " The store drops what is older than " + is + "."
		c.addWipe(retentionShortened, change, "Keep the retention")
	} else {
		change.Message += " Its changelog keeps the old retention, so a restore would lose the older entries."
		c.addWipe(retentionLengthened, change, "Keep the retention")
	}
}

// compareUnpaired does not rest on the match: a changelog that is lost while a store starts empty may be that store's.
func (c *Comparison) compareUnpaired(added []*topology.Store) {
	var removed []*topology.Store
	var lost, empty *topology.Store
	for _, old := range c.Old.Stores {
		heir := c.New.Store(old.Name)
		if heir != nil && !c.updated.rebuilds(heir) {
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
		if !c.updated.rebuilds(store) {
			empty = cmp.Or(empty, store)
		}
	}
	for _, old := range removed {
		kind, change := storeRemoved, c.aboutStores(old, nil, "Store "+words.Quote(old.Name)+" is gone, and with it the use of its state.")
		if empty != nil && c.Old.StoreType(old).Kind.HasChangelog() {
			kind, change.Message, change.Ambiguous = storeReplaced, "Store "+words.Quote(old.Name)+" of "+c.old.owner(old).located()+" is gone.", true
		}
		c.add(kind, change)
	}
	for _, store := range added {
		kind, change := storeAdded, c.aboutStores(nil, store, "Store "+words.Quote(store.Name)+" of "+c.updated.owner(store).located()+" is new, and starts empty: records that were already read are not read again.")
		switch {
		case c.updated.rebuilds(store):
			change.Message, change.Fix = "Store "+words.Quote(store.Name)+" is new, and is filled from its source topic.", "Allow for the time that it takes to read the whole topic."
		case lost != nil && (!c.Stores.Has(lost) || c.updated.rebuilds(c.Stores[lost]) || len(removed) > 0):
			kind, change.Ambiguous = storeReplaced, true
		}
		c.add(kind, change)
	}
}

func changesOperator(old, updated topology.Operator) bool {
	return old != updated && !old.IsCustom() && !updated.IsCustom() && old != topology.OuterWindowJoin && updated != topology.OuterWindowJoin
}
