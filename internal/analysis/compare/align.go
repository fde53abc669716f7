package compare

import "topolens/topology"

// family groups the operators that developers often replace with each other.
func family(operator topology.Operator) string {
	switch operator {
	case topology.MapValues, topology.FlatMapValues, topology.ProcessValues, topology.TransformValues:
		return "value"
	case topology.SelectKey, topology.Map, topology.FlatMap, topology.Process, topology.Transform:
		return "key"
	case topology.Aggregate, topology.Reduce, topology.TableAggregate, topology.TableReduce:
		return "aggregation"
	case topology.Join, topology.LeftJoin:
		return "join"
	case topology.WindowJoin, topology.OuterWindowJoin:
		return "window join"
	case topology.Peek, topology.Foreach, topology.Print:
		return "effect"
	}
	return string(operator)
}

// showsThroughNames reports whether the description still shows the operator when the user names it.
func showsThroughNames(operator topology.Operator) bool {
	switch operator {
	case topology.JoinWindow, topology.WindowJoin, topology.OuterWindowJoin, topology.TableJoin, topology.Cogroup, topology.CogroupMerge,
		topology.ForeignKeySubscribe, topology.ForeignKeyReceive, topology.ForeignKeyLookup, topology.ForeignKeyResolve:
		return true
	}
	return false
}

// keyChangingForms maps each operator that keeps the key to the equivalent operator that may change the key.
var keyChangingForms = map[topology.Operator]topology.Operator{
	topology.MapValues:       topology.Map,
	topology.FlatMapValues:   topology.FlatMap,
	topology.ProcessValues:   topology.Process,
	topology.TransformValues: topology.Transform,
}

// isValueOnlyFormOf is true for mapValues and map, for example. A mapValues can replace a map only if the map kept the key.
func isValueOnlyFormOf(valueOnly, other topology.Operator) bool {
	if other == topology.Unknown {
		return false
	}
	return keyChangingForms[valueOnly] == other || valueOnly == topology.ProcessValues && other == topology.Transform
}

func differOnlyInKeyChange(a, b topology.Operator) bool {
	return isValueOnlyFormOf(a, b) || isValueOnlyFormOf(b, a)
}

func hasTwoSides(operator topology.Operator) bool {
	return operator == topology.TableJoin || family(operator) == "window join"
}

// similarity scores two vertices as partners. A score of 0 means that they cannot be partners.
func similarity(old, updated *candidate, strict bool) int32 {
	before, after := old.operator(), updated.operator()
	var weight int32
	switch {
	case old.isEnd() || updated.isEnd() || old.isInternal() != updated.isInternal():
	case old.label == updated.label:
		weight = 16
	case old.isInternal():
		if old.role == updated.role && !strict {
			weight = 8
		}
	case old.node.Kind != updated.node.Kind || old.node.SubTopology.Global != updated.node.SubTopology.Global:
	case old.node.Kind != topology.Processor:
		weight = 6 // a sink or a source whose topic changed
	case strict && len(old.owns)+len(updated.owns) > 0:
	case strict && before == topology.Branch && after == topology.Branch && (!old.isNumberedBranch || !updated.isNumberedBranch):
		// The name of a branch identifies it, even if the name starts with the generated name of its split.
	case hasTwoSides(before) && old.node.IsOtherSideOfJoin() != updated.node.IsOtherSideOfJoin():
	case before == after && before != topology.Unknown:
		weight = 12
	case len(old.node.Stores) > 0 != (len(updated.node.Stores) > 0) && !differOnlyInKeyChange(before, after):
	case family(before) == family(after) && before != topology.Unknown, differOnlyInKeyChange(before, after):
		weight = 8
	case showsThroughNames(before) || showsThroughNames(after):
	case before == topology.Unknown || after == topology.Unknown:
		// A named processor may be any operator. Prefer a key change, because an unmatched key change raises warnings elsewhere.
		weight = 4
		if setsKey(old.vertex) || setsKey(updated.vertex) {
			weight = 7
		}
	}
	if weight == 0 {
		return 0
	}
	// If processors have changed places, assume that the least important processor is the one that moved.
	if old.matters() && updated.matters() || setsKey(old.vertex) && setsKey(updated.vertex) {
		weight *= 3
	}
	if old.exact[upstream] == updated.exact[upstream] {
		weight += 2 // of two consecutive key changes, this makes the later one the new one, which is the safer assumption
	}
	if old.exact[downstream] == updated.exact[downstream] {
		weight++
	}
	return weight
}

// align pairs two sequences in order, as a text diff does. It then pairs the remaining vertices with equal labels, which have moved.
func align(old, updated []*candidate, strict bool, pair func(old, updated *candidate)) {
	inSequence(old, updated, strict, pair)
	left := map[hash][]*candidate{}
	for _, v := range old {
		if v.partner == nil {
			left[v.label] = append(left[v.label], v)
		}
	}
	for _, v := range updated {
		if same := left[v.label]; v.partner == nil && len(same) > 0 && (!strict || same[0].anchors == v.anchors) {
			pair(same[0], v)
			left[v.label] = same[1:]
		}
	}
}

// inSequence finds the pairs with the highest total score that keep both orders. It halves very long sequences to keep the time linear.
func inSequence(old, updated []*candidate, strict bool, pair func(old, updated *candidate)) {
	const mostCells = 1 << 20
	m, n := len(old), len(updated)
	if m*n > mostCells {
		inSequence(old[:m/2], updated[:n/2], strict, pair)
		inSequence(old[m/2:], updated[n/2:], strict, pair)
		return
	}
	best := make([]int32, (m+1)*(n+1)) // the best score for old[i:] and updated[j:]
	at := func(i, j int) int { return i*(n+1) + j }
	for i := m - 1; i >= 0; i-- {
		for j := n - 1; j >= 0; j-- {
			best[at(i, j)] = max(best[at(i+1, j)], best[at(i, j+1)], best[at(i+1, j+1)]+similarity(old[i], updated[j], strict))
		}
	}
	for i, j := 0, 0; i < m && j < n; {
		switch weight := similarity(old[i], updated[j], strict); {
		case weight > 0 && best[at(i, j)] == best[at(i+1, j+1)]+weight:
			pair(old[i], updated[j])
			i, j = i+1, j+1
		case best[at(i, j)] == best[at(i+1, j)]:
			i++
		default:
			j++
		}
	}
}
