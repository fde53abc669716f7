package analyzer

import (
	"slices"

	"topolens/topology"
)

// roundTrips finds the path with the most topics that are written and read back, and the loops.
// It treats a loop as one vertex, so that each topic of the loop counts once.
func (a *Analysis) roundTrips() (longest []*topology.Topic, loops [][]*topology.Topic) {
	flow := a.Topology.FlowEdges(a.Topics)
	components := flow.StrongComponents()
	componentOf := make([]int, len(flow))
	hops := make([][]*topology.Topic, len(components))
	for c, vertices := range components {
		if len(vertices) > 1 {
			slices.Sort(vertices)
		}
		for _, v := range vertices {
			componentOf[v] = c
			if v < len(a.Topics) && a.Topics[v].IsReadBack() {
				hops[c] = append(hops[c], a.Topics[v])
			}
		}
		if len(vertices) > 1 && len(hops[c]) > 0 {
			loops = append(loops, hops[c])
		}
	}

	end := len(components) // one past the last, with no hops
	most := make([]int, end+1)
	next := make([]int, end+1)
	start := end
	for c, vertices := range slices.Backward(components) {
		next[c] = end
		for _, v := range vertices {
			for _, w := range flow[v] {
				if after := componentOf[w]; after != c && most[after] > most[next[c]] {
					next[c] = after
				}
			}
		}
		most[c] = len(hops[c]) + most[next[c]]
		if most[c] >= most[start] {
			start = c
		}
	}
	for c := start; c != end; c = next[c] {
		longest = append(longest, hops[c]...)
	}
	return longest, loops
}
