package compare

import (
	"cmp"
	"slices"
	"strings"

	"topolens/internal/util/nameset"
)

type hash = uint64

func hashOf(parts ...string) hash { return nameset.Hash(strings.Join(parts, "\x00")) }
func mix(a, b hash) hash          { return nameset.Mix(a, b) }

// candidate is an unmatched vertex, with five hashes of the vertices upstream and downstream of it.
type candidate struct {
	*vertex
	exact   [2]hash // every vertex, as far as the nearest matched ones
	bare    [2]hash // as exact, without the numbers of branches
	anchors [2]hash // only those nearest matched ones, and the ends
	common  [2]hash // as anchors, without the ends that only one version has
	shape   [2]hash // as anchors, but through every stateless processor, and with the role of each unmatched vertex
}

// ties says what a criterion does when several vertices have the same key.
type ties int

const (
	leave    ties = iota // leave them for a later criterion
	inOrder              // pair them in order, if both versions have the same number of them
	byNumber             // as leave, and the pair is marked as a guess
	aligned              // see align
	alike                // as aligned, but a store's owner or a named branch needs an equal label
)

// criterion gives a key to each vertex that it can judge, and 0 to the rest. Equal keys match.
type criterion struct {
	key  func(*candidate) hash
	ties ties
	// always applies the criterion to topics that Kafka added too. Otherwise such a topic follows the processor that it serves.
	always bool
}

// hashIf is 0 unless the condition holds.
func hashIf(holds bool, parts ...hash) hash {
	if !holds {
		return 0
	}
	var key hash = 1
	for _, part := range parts {
		key = mix(key, part)
	}
	return key
}

// matters reports whether the vertex keeps state, is a topic, or may change the key.
func (v *candidate) matters() bool {
	return !v.isStateless() || v.operator().MayChangeKey() || v.isNamedGroupBy
}

// sharesName reports whether the user gave the same name to both vertices, or to their stores.
func (v *vertex) sharesName(other *vertex) bool {
	return v.name != 0 && v.name == other.name || v.stores != 0 && v.stores == other.stores
}

// served is equal for two internal topics that lead to the same processor. The topic of a repartition() call may lead to any node.
func (v *candidate) served() hash {
	step := v.serves
	if v.isInternal() && step == nil && len(v.next[downstream]) == 1 {
		step = v.next[downstream][0]
	}
	if step == nil || step.partner == nil {
		return 0
	}
	return mix(v.role, step.pair)
}

func betweenAnchors(v *candidate) hash {
	return hashIf(true, v.anchors[upstream], v.anchors[downstream])
}

func betweenCommon(v *candidate) hash {
	return hashIf(v.common[upstream] != 0 && v.common[downstream] != 0, v.common[upstream], v.common[downstream])
}

// criteria are ordered from the most reliable to the least reliable. Only the last one uses generated numbers.
var criteria = []criterion{
	{key: func(v *candidate) hash { return v.name }, always: true},
	// A branch is recognised by where it leads. Its number only decides between branches that lead to the same place.
	{key: func(v *candidate) hash { return hashIf(true, v.bareLabel, v.bare[upstream], v.bare[downstream]) }, ties: inOrder, always: true},
	{key: func(v *candidate) hash { return hashIf(true, v.label, v.exact[upstream], v.exact[downstream]) }, ties: inOrder, always: true},
	{key: (*candidate).served, always: true},
	// The position of a store is tried before its name. Otherwise two stores that swap names would look unchanged.
	{key: func(v *candidate) hash {
		return hashIf(len(v.owns) > 0 && v.anchors[downstream] != 0, v.role, v.exact[upstream], v.exact[downstream])
	}},
	{key: func(v *candidate) hash { return v.stores }},
	{key: func(v *candidate) hash {
		return hashIf(v.matters(), v.label, v.anchors[upstream], v.anchors[downstream])
	}},
	{key: func(v *candidate) hash { return hashIf(v.matters(), v.label, v.shape[upstream], v.shape[downstream]) }},
	{key: func(v *candidate) hash {
		return hashIf(!v.isStateless(), v.label, v.exact[upstream], v.anchors[downstream])
	}},
	{key: func(v *candidate) hash {
		return hashIf(!v.isStateless(), v.label, v.anchors[upstream], v.exact[downstream])
	}},
	// A key change keeps its partner when a branch with its own key change is merged in before it, or is removed.
	{key: func(v *candidate) hash {
		return hashIf(setsKey(v.vertex) && v.anchors[downstream] != 0, v.label, v.anchors[downstream])
	}},
	{key: betweenCommon, ties: alike},
	{key: func(v *candidate) hash { return hashIf(true, v.label, v.exact[upstream]) }},
	{key: func(v *candidate) hash { return hashIf(v.isSink(), v.exact[upstream]) }},
	{key: func(v *candidate) hash { return hashIf(v.anchors[downstream] != 0, v.label, v.exact[downstream]) }},
	{key: betweenAnchors, ties: aligned},
	{key: func(v *candidate) hash { return v.common[upstream] }, ties: alike},
	{key: func(v *candidate) hash { return v.common[downstream] }, ties: alike},
	{key: func(v *candidate) hash { return hashIf(v.matters(), v.label, v.shape[upstream]) }},
	{key: func(v *candidate) hash {
		return hashIf(v.matters() && v.shape[downstream] != 0, v.label, v.shape[downstream])
	}},
	{key: func(v *candidate) hash { return hashIf(len(v.owns) > 0 && v.name == 0, v.label, hashOf(string(v.key))) }, ties: byNumber},
}

// match assigns partners to the vertices of both versions. The later checks are valid for any pairing, so a wrong pair can
// cause a false alarm but cannot hide a difference.
func match(versions [2]*version) {
	// A new pair makes the hashes of its neighbours more specific, so each success restarts from the most reliable criteria.
	// After this many restarts, each remaining criterion runs once, which keeps the time linear.
	restarts := 40
	candidates := [2][]candidate{versions[0].candidates(), versions[1].candidates()}
	for next := 0; next < len(criteria) && len(candidates[0]) > 0 && len(candidates[1]) > 0; {
		if !criteria[next].apply(candidates) {
			next++
			continue
		}
		candidates = [2][]candidate{versions[0].candidates(), versions[1].candidates()}
		restarts--
		if restarts > 0 {
			next = 1
		} else {
			next++
		}
	}
}

func (c criterion) apply(candidates [2][]candidate) (matched bool) {
	var classes [][2][]*candidate
	byKey := map[hash]int{}
	for version := range candidates {
		for i := range candidates[version] {
			v := &candidates[version][i]
			key := c.key(v)
			if v.serves != nil && !c.always {
				continue
			}
			at, known := byKey[key]
			if key == 0 || version == 1 && !known {
				continue
			}
			if !known {
				at = len(classes)
				byKey[key] = at
				classes = append(classes, [2][]*candidate{})
			}
			classes[at][version] = append(classes[at][version], v)
		}
	}
	pair := func(old, updated *candidate) {
		old.partner, updated.partner = updated.vertex, old.vertex
		old.pair = mix(1, hash(old.at))
		updated.pair = old.pair
		updated.byNumber = c.ties == byNumber
		matched = true
	}
	for _, class := range classes {
		switch old, updated := class[0], class[1]; {
		case c.ties >= aligned:
			align(old, updated, c.ties == alike, pair)
		case len(old) == len(updated) && (len(old) == 1 || c.ties == inOrder):
			sortTies(old)
			sortTies(updated)
			for i := range old {
				if old[i].sharesName(updated[i].vertex) || similarity(old[i], updated[i], false) > 0 {
					pair(old[i], updated[i])
				}
			}
		}
	}
	return matched
}

// sortTies orders identical candidates by the matched vertices that feed them. Identical chains are then paired as whole
// chains, even if the two versions number their processors in different orders.
func sortTies(tied []*candidate) {
	if len(tied) < 2 {
		return
	}
	feeders := func(v *candidate) (sum hash) {
		for _, before := range v.next[upstream] {
			sum += before.pair
		}
		return sum
	}
	slices.SortStableFunc(tied, func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(feeders(a), feeders(b)), byBranchNumber(a.vertex, b.vertex))
	})
}

// candidates lists the unmatched vertices.
func (g *version) candidates() []candidate {
	all := make([]candidate, len(g.vertices))
	sum := func(v *vertex, side int) {
		own := &all[v.at]
		own.vertex = v
		for _, next := range v.next[side] {
			beyond := &all[next.at]
			id := next.name
			if next.partner != nil && !next.isEnd() {
				id = next.pair
			}
			switch {
			case next.partner == nil && !next.isEnd():
				own.exact[side] += mix(next.label, beyond.exact[side])
				own.bare[side] += mix(next.bareLabel, beyond.bare[side])
				own.anchors[side] += beyond.anchors[side]
				own.common[side] += beyond.common[side]
			case next.partner != nil:
				own.common[side] += id
				fallthrough
			default:
				own.exact[side] += id
				own.bare[side] += id
				own.anchors[side] += id
			}
			switch {
			case next.isStateless() || next.isInternal():
				own.shape[side] += beyond.shape[side]
			case next.partner == nil && !next.isEnd():
				own.shape[side] += mix(next.role, beyond.shape[side])
			default:
				own.shape[side] += id
			}
		}
	}
	for side := range 2 {
		for v := range g.from(side) {
			sum(v, side)
		}
	}
	return slices.DeleteFunc(all, func(v candidate) bool { return v.partner != nil })
}
