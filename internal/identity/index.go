package identity

import (
	"slices"
	"strings"

	"topolens/internal/util/order"
)

// Index finds the items that match a subject, without comparing the subject with each of them. The zero Index is empty.
type Index[T any] struct {
	items    []T
	subjects []Subject
	// holders has, for each key, the positions of the items that have it.
	holders map[key][]int
	// vague has the positions of the items that can match a subject without sharing a key.
	vague          []int
	hasUnknownPath bool
}

type key struct {
	kind keyKind
	name string
}

type keyKind int

const (
	idKey keyKind = iota
	wholePathKey
	pathEndKey
	inputKey
	outputKey
	storeKey
)

// Candidate is an item that is, or may be, the same application as a subject.
type Candidate[T any] struct {
	Item T
	Answer
}

// Add adds an item to the index.
func (x *Index[T]) Add(item T, s Subject) {
	at := len(x.items)
	x.items = append(x.items, item)
	x.subjects = append(x.subjects, s)
	if s.isVague() {
		x.vague = append(x.vague, at)
		return
	}
	if x.holders == nil {
		x.holders = map[key][]int{}
	}
	hold := func(kind keyKind, names ...string) {
		for _, name := range names {
			x.holders[key{kind, name}] = append(x.holders[key{kind, name}], at)
		}
	}
	if s.ID != "" {
		hold(idKey, s.ID)
	}
	if s.Path == "" {
		x.hasUnknownPath = true
	} else {
		hold(wholePathKey, s.Path)
		hold(pathEndKey, endsOf(s.Path)...)
	}
	hold(inputKey, s.Inputs...)
	hold(outputKey, s.outputKeys()...)
	hold(storeKey, s.Stores...)
}

// Find lists each item for which Match says Same or Unsure. The strongest answers come first, and then the earliest items.
func (x *Index[T]) Find(s Subject) (found []Candidate[T]) {
	for _, at := range x.near(s) {
		if answer := Match(s, x.subjects[at]); answer.Verdict != Different {
			found = append(found, Candidate[T]{x.items[at], answer})
		}
	}
	order.Sort(found, StrongestFirst)
	return found
}

// StrongestFirst orders candidates by their answers.
func StrongestFirst[T any](a, b Candidate[T]) int {
	switch {
	case a.IsStrongerThan(b.Answer):
		return -1
	case b.IsStrongerThan(a.Answer):
		return 1
	}
	return 0
}

// near returns the sorted positions of the items that may match.
func (x *Index[T]) near(s Subject) []int {
	if s.isVague() {
		all := make([]int, len(x.items))
		for at := range all {
			all[at] = at
		}
		return all
	}
	keys := slices.Concat(keysOf(idKey, s.ID), keysOf(wholePathKey, endsOf(s.Path)...), keysOf(pathEndKey, s.Path))
	if s.Path == "" || x.hasUnknownPath {
		keys = append(keys, keysOf(inputKey, s.Inputs...)...)
	}
	return x.holdersOf(append(keys, x.rarerNames(s)...))
}

// rarerNames returns the keys for two of the three kinds of name: inputs, outputs and stores. Related topologies share names of two
// kinds, so the most common kind can be skipped. That keeps the search fast when a thousand applications read one topic.
func (x *Index[T]) rarerNames(s Subject) []key {
	kinds := s.nameKeys()
	commonest, mostHolders := 0, 0
	for i, keys := range kinds {
		holders := 0
		for _, k := range keys {
			holders += len(x.holders[k])
		}
		if holders > mostHolders {
			commonest, mostHolders = i, holders
		}
	}
	return slices.Concat(slices.Delete(kinds, commonest, commonest+1)...)
}

// holdersOf returns the sorted positions of the items that have one of the keys, and of the vague items.
func (x *Index[T]) holdersOf(keys []key) []int {
	positions := slices.Clone(x.vague)
	for _, k := range keys {
		positions = append(positions, x.holders[k]...)
	}
	slices.Sort(positions)
	return slices.Compact(positions)
}

func (s Subject) isVague() bool { return s.IsIncomplete || !s.HasTopology() }

// nameKeys returns the keys of the inputs, the outputs and the stores.
func (s Subject) nameKeys() [][]key {
	return [][]key{keysOf(inputKey, s.Inputs...), keysOf(outputKey, s.outputKeys()...), keysOf(storeKey, s.Stores...)}
}

// outputKeys returns a blank name for a topology with no output and no named store, so that two such topologies share a key.
func (s Subject) outputKeys() []string {
	if len(s.Outputs) == 0 && len(s.namedStores()) == 0 {
		return []string{""}
	}
	return s.Outputs
}

func keysOf(kind keyKind, names ...string) []key {
	keys := make([]key, len(names))
	for i, name := range names {
		keys[i] = key{kind, name}
	}
	return keys
}

// endsOf turns a/b/c into a/b/c, b/c and c.
func endsOf(path string) (ends []string) {
	for hasFolder := true; hasFolder; {
		ends = append(ends, path)
		_, path, hasFolder = strings.Cut(path, "/")
	}
	return ends
}
