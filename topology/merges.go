package topology

import "slices"

// WithMergesCollapsed returns a copy in which each chain of merges is one merge.
// Kafka merges two streams at a time, so merging five streams takes four nodes. The first merge of a chain gives its name to the result.
// A merge that also feeds another node stays.
func (t *Topology) WithMergesCollapsed() *Topology {
	isMerge := func(n *Node) bool { return n.Operator() == Merge && len(n.Stores) == 0 }
	// last maps each node to the last merge of its chain. The copy of that merge later gets the name of the first merge.
	last := map[*Node]*Node{}
	for node := range t.Nodes() {
		var chain []*Node
		at := node
		for ; last[at] == nil && isMerge(at) && len(at.Successors) == 1 && isMerge(at.Successors[0]); at = at.Successors[0] {
			last[at] = at // mark it as visited, as a damaged description may contain a cycle
			chain = append(chain, at)
		}
		if last[at] == nil {
			last[at] = at
		}
		for _, member := range chain {
			last[member] = last[at]
		}
	}

	out := &Topology{Name: t.Name, Line: t.Line, Snapshot: t.Snapshot}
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
				stand.Facts = node.Facts
				stand.Location = node.Location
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
