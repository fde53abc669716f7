package analyzer

import (
	"slices"

	"topolens/topology"
)

// Accesses says what each of the store's Processors does with it, or is assumed to do.
func (a *Analysis) Accesses(store *topology.Store) []topology.Access {
	return a.accesses(store, a.Joins)
}

// ShownAccesses is Accesses for pictures and the lineage.
// It treats a named processor as a join only if the user says so, or if the store's owner looks like a table.
// Otherwise the alphabetical order of the names would decide which processor is the writer.
func (a *Analysis) ShownAccesses(store *topology.Store) []topology.Access {
	if a.Owner(store).MayBeTable() {
		return a.Accesses(store)
	}
	return a.accesses(store, func(node *topology.Node) bool { return a.statedNode(node) == JoinNode })
}

func (a *Analysis) accesses(store *topology.Store, joins func(*topology.Node) bool) []topology.Access {
	accesses := make([]topology.Access, len(store.Processors))
	writers := 0
	for i, node := range store.Processors {
		namedJoin := node.Operator() == topology.Unknown && joins(node) && node != a.Owner(store)
		if namedJoin || node.OnlyReads(store.Name) || store.Global && !node.SubTopology.Global {
			accesses[i] = topology.Reads
		} else {
			writers++
		}
	}
	for i, node := range store.Processors {
		if writers > 1 && accesses[i] == topology.Writes && node.Operator().IsCustom() {
			accesses[i] = topology.Uses
		}
	}
	return accesses
}

// Owner returns the processor that best explains why the store exists. It skips processors that the user says are joins.
func (a *Analysis) Owner(store *topology.Store) *topology.Node {
	if a.owners[store] == nil {
		rest := *store
		isJoin := func(n *topology.Node) bool { return a.statedNode(n) == JoinNode }
		if others := slices.DeleteFunc(slices.Clone(store.Processors), isJoin); len(others) > 0 {
			rest.Processors = others
		}
		a.owners[store] = rest.Owner()
	}
	return a.owners[store]
}

// statedNode returns the user's setting for a node. A snapshot that records the operator leaves nothing to set.
func (a *Analysis) statedNode(node *topology.Node) string {
	if node.RecordedOperator() != topology.Unknown {
		return ""
	}
	return a.Settings.Nodes[node.Name]
}

func (a *Analysis) ownerOf(store string) *topology.Node { return a.Owner(a.Store(store)) }
