package topology

import (
	"cmp"
	"slices"
)

// Store is a state store and the processors connected to it.
type Store struct {
	Name       string
	Global     bool
	Processors []*Node
	Facts      Facts // set only in a snapshot
}

// Stores lists the distinct stores, in order of first mention.
func (t *Topology) Stores() []*Store {
	var stores []*Store
	byName := map[string]*Store{}
	for node := range t.Nodes() {
		for _, name := range node.Stores {
			store := byName[name]
			if store == nil {
				store = &Store{Name: name, Facts: t.Snapshot.Of(OfStore, name)}
				byName[name] = store
				stores = append(stores, store)
			}
			store.Global = store.Global || node.SubTopology.Global
			store.Processors = append(store.Processors, node)
		}
	}
	return stores
}

// Owner is the processor that best explains why the store exists.
func (s *Store) Owner() *Node {
	rank := func(n *Node) int {
		switch {
		case s.Global && n.SubTopology.Global:
			return 0
		case n.OnlyReads(s.Name):
			return 4
		case !n.Operator().IsCustom():
			return 1
		case n.endsLikeTable():
			return 2 // prefer a named table to a named join
		}
		return 3
	}
	return slices.MinFunc(s.Processors, func(a, b *Node) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Name, b.Name)) })
}

// MayBeTable is false for a custom processor, and for a named processor whose successors show no sign of a table.
func (n *Node) MayBeTable() bool {
	if n.Operator() == Unknown {
		return n.endsLikeTable()
	}
	return !n.Operator().IsCustom() || n.Operator() == TableTransformValues
}

func (n *Node) endsLikeTable() bool {
	return len(n.Successors) == 0 || slices.ContainsFunc(n.Successors, takesTable)
}

func takesTable(n *Node) bool {
	switch n.Operator() {
	case ToStream, TableFilter, TableMapValues, TableTransformValues, TableGroupBy, TableJoin, Suppress, ForeignKeySubscribe:
		return true
	}
	return false
}

// Access is what a processor does with a store.
type Access int

// The kinds of access.
const (
	Writes Access = iota
	Reads
	Uses // the store is shared, and the name does not show whether this processor writes it
)
