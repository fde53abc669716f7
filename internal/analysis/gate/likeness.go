package gate

import (
	"maps"
	"slices"
	"strconv"

	"topolens/internal/util/nameset"
	"topolens/topology"
)

// The kinds of name by which an application is recognised.
const (
	inputNames = iota
	outputNames
	storeNames
	nameKinds
)

// traits are what is left to recognise an application by, once its id and its files are others.
type traits struct {
	*listing
	names      [nameKinds]map[string]bool
	isStateful bool
	// shape sums up its steps and their order, with no name that the user chose.
	shape uint64
}

func traitsOf(listings []*listing) (all []*traits) {
	for _, l := range listings {
		if l.loaded.Application == nil || len(l.loaded.Topologies) == 0 {
			continue
		}
		t := &traits{listing: l, names: [nameKinds]map[string]bool{{}, {}, {}}}
		for i := range l.loaded.Topologies {
			d, _ := l.loaded.Topologies[i].Description() // read already
			t.add(d.Topology)
		}
		all = append(all, t)
	}
	return all
}

func (t *traits) add(top *topology.Topology) {
	for _, topic := range top.Topics() {
		if topic.Role == topology.Input {
			t.names[inputNames][topic.Name] = true
		} else if !topic.IsInternal() {
			t.names[outputNames][topic.Name] = true
		}
	}
	for _, store := range top.Stores() {
		t.isStateful = true
		if !topology.HasGeneratedPart(store.Name) {
			t.names[storeNames][store.Name] = true
		}
	}
	for node := range top.Nodes() {
		if node.IsPatternSource() {
			t.names[inputNames][node.Pattern] = true
		}
		step := shapeOf(node)
		for _, next := range node.Successors {
			step += nameset.Mix(shapeOf(node), shapeOf(next))
		}
		t.shape += step
	}
}

func shapeOf(node *topology.Node) uint64 {
	return nameset.Hash(string(node.Kind) + " " + string(node.Operator()) + " " + strconv.Itoa(len(node.Stores)))
}

// fingerprint is equal for two that have just the same names of these kinds.
func (t *traits) fingerprint(kinds ...int) []string {
	var sum uint64
	for _, kind := range kinds {
		for name := range t.names[kind] {
			sum += nameset.Mix(uint64(kind), nameset.Hash(name))
		}
	}
	return []string{strconv.FormatUint(sum, 16)}
}

// sharing counts the names of each kind that two applications have in common.
type sharing [nameKinds]int

// mostly measures by the smaller set, so that an application may grow.
func (s sharing) mostly(kind int, a, b *traits) bool {
	return 2*s[kind] > min(len(a.names[kind]), len(b.names[kind]))
}

// hasSameEnds needs the outputs too, as many applications read the same topics.
func hasSameEnds(s sharing, a, b *traits) bool {
	writesNothing := len(a.names[outputNames])+len(b.names[outputNames]) == 0
	return s.mostly(inputNames, a, b) && (writesNothing || s.mostly(outputNames, a, b))
}

// mayHoldSameState asks for less, as a wrong match costs an acceptance and a missed one costs the state.
func mayHoldSameState(s sharing, a, b *traits) bool {
	return a.isStateful && b.isStateful &&
		(s.mostly(inputNames, a, b) || s.mostly(outputNames, a, b) || s.mostly(storeNames, a, b))
}

// matchAlike gives each listing of one version the one of the other that it most resembles, if there is any.
// With bySteps, two stateful ones that share no name match if they have just the same steps.
func matchAlike(these, those []*listing, bySteps bool) map[*listing]*listing {
	seekers, candidates := traitsOf(these), traitsOf(those)
	partners := map[*listing]*listing{}
	take := func(found map[*traits]*traits) {
		taken := map[*traits]bool{}
		for seeker, candidate := range found {
			partners[seeker.listing] = candidate.listing
			taken[seeker] = true
			taken[candidate] = true
		}
		seekers = slices.DeleteFunc(seekers, func(t *traits) bool { return taken[t] })
		candidates = slices.DeleteFunc(candidates, func(t *traits) bool { return taken[t] })
	}
	take(matchByKey(seekers, candidates, func(t *traits) []string { return t.fingerprint(inputNames, outputNames, storeNames) }))
	take(matchBySharing(seekers, candidates, hasSameEnds))
	take(matchBySharing(seekers, candidates, mayHoldSameState))
	take(matchByKey(seekers, candidates, func(t *traits) []string {
		if !t.isStateful || !bySteps {
			return nil
		}
		return []string{strconv.FormatUint(t.shape, 16)}
	}))
	return partners
}

// matchBySharing looks only at the candidates that share a name with a seeker, and takes the one that shares most.
func matchBySharing(seekers, candidates []*traits, isAlike func(s sharing, a, b *traits) bool) map[*traits]*traits {
	holders := [nameKinds]map[string][]int{{}, {}, {}}
	for at, candidate := range candidates {
		for kind, names := range candidate.names {
			for name := range names {
				holders[kind][name] = append(holders[kind][name], at)
			}
		}
	}
	partners := map[*traits]*traits{}
	isTaken := make([]bool, len(candidates))
	shared := make([]sharing, len(candidates))
	for _, seeker := range seekers {
		var near []int
		for kind, names := range seeker.names {
			for _, name := range slices.Sorted(maps.Keys(names)) {
				for _, at := range holders[kind][name] {
					if shared[at] == (sharing{}) {
						near = append(near, at)
					}
					shared[at][kind]++
				}
			}
		}
		best, most := 0, 0
		for _, at := range near {
			s := shared[at]
			shared[at] = sharing{}
			if count := s[inputNames] + s[outputNames] + s[storeNames]; count > most && !isTaken[at] && isAlike(s, seeker, candidates[at]) {
				best, most = at, count
			}
		}
		if most > 0 {
			partners[seeker] = candidates[best]
			isTaken[best] = true
		}
	}
	return partners
}
