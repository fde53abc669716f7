package compare

import (
	"topolens/internal/util/nameset"
	"topolens/internal/util/words"
	"topolens/topology"
)

// storeIdentities decides whether a store with a generated name still belongs to the same operator. The generated name is no
// evidence, so it uses the topics and the named processors around the operator.
type storeIdentities struct {
	*Comparison
	sharedNames [2][2]gathered // by side and version: the nearest names that both versions have
	inputs      [2]gathered
	outputs     [2]gathered
	named       [2]gathered     // the nearest named processors upstream, whether or not the other version has them
	unpaired    map[hash]string // by class: an operator with state that only one version has
}

func (c *Comparison) storeIdentities() *storeIdentities {
	ids := &storeIdentities{Comparison: c, unpaired: map[hash]string{}}
	hasSharedName := func(v *vertex) bool {
		return v.partner != nil && v.sharesName(v.partner) && (v.node == nil || v.node.Kind != topology.Source)
	}
	for side := range ids.sharedNames {
		ids.sharedNames[side] = c.gatherBoth(side, func(v *vertex) (*nameset.Set, bool) {
			return idIf(v, hasSharedName(v)), !hasSharedName(v) && !v.isEnd()
		})
	}
	ends := func(v *vertex) (*nameset.Set, bool) { return idIf(v, v.isEnd()), !v.isEnd() }
	ids.inputs = c.gatherBoth(upstream, ends)
	ids.outputs = c.gatherBoth(downstream, ends)
	ids.named = c.gatherBoth(upstream, func(v *vertex) (*nameset.Set, bool) {
		if v.isNamed() {
			return nameset.Of(v.node.Name), false
		}
		return nil, !v.isEnd()
	})
	for version, g := range c.versions() {
		for _, v := range g.vertices {
			if v.partner == nil && len(v.owns) > 0 {
				ids.unpaired[ids.class(version, v)] = v.located() + []string{" is removed", " is added"}[version]
			}
		}
	}
	return ids
}

// class is equal for operators that no name in both versions distinguishes.
func (ids *storeIdentities) class(version int, v *vertex) hash {
	before, after := ids.sharedNames[upstream][version].beyond(v), ids.sharedNames[downstream][version].beyond(v)
	return mix(v.label, mix(before.Sum(), after.Sum()))
}

// doubt says why a store that keeps its generated name may now belong to a different operator, or returns "".
func (ids *storeIdentities) doubt(old, updated *topology.Store) string {
	before, after := ids.old.owner(old), ids.updated.owner(updated)
	if before.name != 0 && before.name == after.name {
		return ""
	}
	if after.byNumber {
		return "Everything around the operator has changed, so only the generated number matches."
	}
	for _, writer := range ids.updated.writers(updated) {
		if was := writer.partner; was != nil && len(was.node.Stores) == 1 && was.node.Stores[0] != old.Name {
			return "In the old version, " + writer.String() + " seems to have written to " + words.Quote(was.node.Stores[0]) + "."
		}
	}
	for version, v := range []*vertex{before, after} {
		if unpaired := ids.unpaired[ids.class(version, v)]; unpaired != "" {
			return "The similar operator " + unpaired + ", and the description does not show which of the two is built first."
		}
	}
	var differing []string
	for i, reach := range [][2]gathered{ids.inputs, ids.named, ids.outputs} {
		if a, b := reach[0].beyond(before), reach[1].beyond(after); a != nil && b != nil && a.Common(b) == nil {
			differing = append(differing, []string{"inputs", "preceding named processors", "outputs"}[i])
		}
	}
	if len(differing) > 1 {
		return "The operator now has different " + words.List(differing) + "."
	}
	return ""
}
