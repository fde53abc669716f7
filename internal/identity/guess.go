package identity

import (
	"slices"
	"strconv"
	"strings"

	"topolens/internal/util/nameset"
	"topolens/topology"
	"topolens/workspace"
)

// Guess pairs each open seeker with the free candidate that has the most similar topology, and ignores ids and paths.
// It is for a caller that compares the pair, and that the user can overrule.
// A wrong guess costs little, but a missed pair may hide a loss of state.
func (p *Pairing[T]) Guess(candidates []T, subjectOf func(T) Subject) {
	subjects := map[T]Subject{}
	for _, item := range slices.Concat(p.Open(), candidates) {
		subjects[item] = subjectOf(item)
	}
	p.TakeFirst(ByKeys(candidates, func(item T) []string { return []string{subjects[item].allNames()} }))

	var index Index[T]
	for _, candidate := range p.Free(candidates) {
		index.Add(candidate, subjects[candidate])
	}
	p.TakeFirst(func(seeker T) []T {
		return p.closest(&index, subjects[seeker], index.rarerNames(subjects[seeker]), AreAlike)
	})
	p.TakeFirst(func(seeker T) []T {
		return p.closest(&index, subjects[seeker], slices.Concat(subjects[seeker].nameKeys()...), mayHoldSameState)
	})
}

// closest returns the free candidate that has one of the keys, passes fits, and shares the most names with the subject, if there is one.
func (p *Pairing[T]) closest(index *Index[T], s Subject, keys []key, fits func(a, b Subject) bool) (found []T) {
	named := s.namedStores()
	mostShared := 0
	for _, at := range index.holdersOf(keys) {
		other := index.subjects[at]
		shared := countShared(s.Inputs, other.Inputs) + countShared(s.Outputs, other.Outputs) + countShared(named, other.Stores)
		if shared > mostShared && !p.isTaken[index.items[at]] && fits(s, other) {
			found = index.items[at : at+1]
			mostShared = shared
		}
	}
	return found
}

// mayHoldSameState assumes that an application with no output has state, because it must keep its results somewhere.
func mayHoldSameState(a, b Subject) bool {
	haveState := len(a.Stores) > 0 && len(b.Stores) > 0 || len(a.Outputs)+len(b.Outputs) == 0
	return haveState && likenessOf(a, b) != unrelated
}

// allNames is equal for two subjects with exactly the same inputs, outputs and named stores.
func (s Subject) allNames() string {
	return strings.Join(slices.Concat(s.Inputs, []string{"\x01"}, s.Outputs, []string{"\x01"}, s.namedStores()), "\x00")
}

// NodeKeys returns keys for ByKeys, and is the weakest evidence. Two applications with stores share a key if they have the same
// operators in the same order, whatever their names are. An application with no store has no key.
func NodeKeys(app *workspace.Application) []string {
	var sum uint64
	hasStore := false
	for i := range app.Topologies {
		d, err := app.Topologies[i].Description()
		if err != nil {
			return nil
		}
		hasStore = hasStore || len(d.Topology.Stores()) > 0
		for node := range d.Topology.Nodes() {
			sum += hashOfProcessor(node)
			for _, next := range node.Successors {
				sum += nameset.Mix(hashOfProcessor(node), hashOfProcessor(next))
			}
		}
	}
	if !hasStore {
		return nil
	}
	return []string{strconv.FormatUint(sum, 16)}
}

func hashOfProcessor(node *topology.Node) uint64 {
	return nameset.Hash(string(node.Kind) + " " + string(node.OperatorByName()) + " " + strconv.Itoa(len(node.Stores)))
}
