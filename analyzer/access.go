package analyzer

import (
	"slices"

	"topolens/topology"
)

// Accesses says what each of the store's Processors does with it.
func (a *Analysis) Accesses(store *topology.Store) []topology.Access {
	accesses := make([]topology.Access, len(store.Processors))
	writers := 0
	for i, node := range store.Processors {
		namedJoin := node.Operator() == topology.Unknown && a.Joins(node) && node != a.Owner(store)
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

// Owner is the processor that best explains why the store exists, leaving out those that the user says are joins.
func (a *Analysis) Owner(store *topology.Store) *topology.Node {
	if a.owners[store] == nil {
		rest := *store
		if others := slices.DeleteFunc(slices.Clone(store.Processors), func(n *topology.Node) bool { return a.Settings.Nodes[n.Name] == JoinNode }); len(others) > 0 {
			rest.Processors = others
		}
		a.owners[store] = rest.Owner()
	}
	return a.owners[store]
}

func (a *Analysis) ownerOf(store string) *topology.Node { return a.Owner(a.Store(store)) }

// Lineage is the topology's, with what is known or assumed about who writes each store.
func (a *Analysis) Lineage() *topology.Lineage {
	return a.Topology.Lineage(a.Topics, a.Stores, a.Accesses)
}
