package topology

import "slices"

// WithMergesCollapsed returns a copy in which each chain of merges is one merge. Kafka merges two streams at a
// time, so merging five takes four nodes. The first of a chain stands for it; a merge that also feeds another step stays.
func (t *Topology) WithMergesCollapsed() *Topology {
	isMerge := func(n *Node) bool { return n.Operator() == Merge && len(n.Stores) == 0 }
	// Each node's stand-in is the last merge of its chain at first, and takes the name of the first.
	last := map[*Node]*Node{}
	for node := range t.Nodes() {
		var chain []*Node
		at := node
		for ; last[at] == nil && isMerge(at) && len(at.Successors) == 1 && isMerge(at.Successors[0]); at = at.Successors[0] {
			last[at] = at // marked, as a damaged text may hold a circle
			chain = append(chain, at)
		}
		if last[at] == nil {
			last[at] = at
		}
		for _, member := range chain {
			last[member] = last[at]
		}
	}

	out := &Topology{Name: t.Name, Line: t.Line}
	copies := map[*Node]*Node{}
	for _, sub := range t.SubTopologies {
		block := &SubTopology{ID: sub.ID, Global: sub.Global, Line: sub.Line}
		out.SubTopologies = append(out.SubTopologies, block)
		for _, node := range sub.Nodes {
			if stand := copies[last[node]]; stand == nil {
				fresh := *node
				fresh.SubTopology = block
				fresh.Successors = nil
				fresh.Predecessors = nil
				copies[last[node]] = &fresh
				block.Nodes = append(block.Nodes, &fresh)
			} else if node.Name < stand.Name {
				stand.Name = node.Name
				stand.Line = node.Line
			}
		}
	}
	for node := range t.Nodes() {
		for _, next := range node.Successors {
			if from, to := copies[last[node]], copies[last[next]]; from != to && (!isMerge(next) || !slices.Contains(from.Successors, to)) {
				Connect(from, to)
			}
		}
	}
	out.Finish()
	return out
}
