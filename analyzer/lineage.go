package analyzer

import (
	"slices"

	"topolens/internal/util/words"
	"topolens/topology"
)

// Lineage returns the topology's lineage, including what is known about the writers and readers of each store.
func (a *Analysis) Lineage() *topology.Lineage {
	return a.Topology.Lineage(a.Topics, a.Stores, a.ShownAccesses, a.globalReads())
}

func (a *Analysis) globalReads() topology.GlobalReads {
	return a.Topology.GlobalReads(a.Stores, a.Incomplete)
}

// HasUnknownWriters reports whether several processors share the store, and the description does not show which of them write it.
func (a *Analysis) HasUnknownWriters(store *topology.Store) bool {
	accesses := a.ShownAccesses(store)
	return slices.Contains(accesses, topology.Uses) && !slices.Contains(accesses, topology.Writes)
}

// AddPossible adds the parts that one guessed edge would add to Upstream and Downstream.
// It adds a row for the parts that no row lists yet.
func (d *Details) AddPossible(lineage *topology.Lineage, name func(topology.Key) string) {
	before, after := lineage.Possible(d.Upstream, d.Downstream)
	d.PossiblyUpstream = lineage.WithWholes(before)
	d.PossiblyDownstream = lineage.WithWholes(after)

	listed := map[topology.Key]bool{d.Key: true}
	for _, fact := range d.Facts {
		for _, value := range fact.Values {
			listed[value.Key] = true
		}
	}
	row := func(label string, keys []topology.Key) Fact {
		fact := Fact{Label: label}
		for _, key := range keys {
			if !listed[key] {
				fact.Values = append(fact.Values, Value{name(key), key})
			}
		}
		return fact
	}
	d.AddFacts(row("May be upstream", before), row("May be downstream", after))
}

// AddFacts appends the rows that have values.
func (d *Details) AddFacts(facts ...Fact) {
	for _, fact := range facts {
		if len(fact.Values) > 0 {
			d.Facts = append(d.Facts, fact)
		}
	}
}

// SharedStoresNote says what the lineage assumes about stores with unknown writers. It is blank if there are none.
func SharedStoresNote(stores []string) string {
	if len(stores) == 0 {
		return ""
	}
	return "The description does not show which processors write " + words.QuoteList(stores) +
		". Topolens assumes that every processor that uses a shared store both writes and reads it."
}

func (a *Analysis) sharedStoresFact(d *Details) Fact {
	var shared []string
	reached := map[topology.Key]bool{}
	for _, key := range slices.Concat(d.Upstream, d.Downstream) {
		reached[key] = true
	}
	for _, store := range a.Stores {
		if reached[store.Key()] && a.HasUnknownWriters(store) {
			shared = append(shared, store.Name)
		}
	}
	return TextFact("Assumption", SharedStoresNote(shared))
}

// globalStoresFact says which global stores the node reads or may read.
func (a *Analysis) globalStoresFact(node *topology.Node) Fact {
	reads := a.globalReads()
	var fact Fact
	switch {
	case slices.Contains(reads.Certain, node):
		fact.Label = "Reads the global store"
	case !slices.Contains(reads.Possible, node):
		return fact
	case node.Operator() == topology.GlobalJoin && !a.Incomplete:
		fact.Label = "Reads one of the global stores"
	default:
		fact.Label = "May read a global store"
	}
	for _, store := range reads.Stores {
		fact.Values = append(fact.Values, Value{store.Name, store.Key()})
	}
	return fact
}
