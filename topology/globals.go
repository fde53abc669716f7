package topology

// GlobalReads is what the description shows about the readers of global stores. Kafka does not list a global store on its readers.
type GlobalReads struct {
	Stores []*Store
	// Certain are the joins with a global table, if there is only one store that they can read.
	Certain []*Node
	// Possible are the processors that may read any of the stores.
	Possible []*Node
}

// GlobalReads finds the readers of the global stores.
// An incomplete description may be missing a global store, so none of its joins is certain.
func (t *Topology) GlobalReads(stores []*Store, isIncomplete bool) GlobalReads {
	var reads GlobalReads
	for _, store := range stores {
		if store.Global {
			reads.Stores = append(reads.Stores, store)
		}
	}
	if len(reads.Stores) == 0 {
		return reads
	}
	hasOneCandidate := len(reads.Stores) == 1 && !isIncomplete
	for node := range t.Nodes() {
		if node.Kind != Processor || node.SubTopology.Global {
			continue
		}
		isJoin := node.Operator() == GlobalJoin
		if isJoin && hasOneCandidate {
			reads.Certain = append(reads.Certain, node)
		} else if isJoin || node.Operator().IsCustom() {
			reads.Possible = append(reads.Possible, node)
		}
	}
	return reads
}
