package compare

import (
	"strings"
	"sync"

	"topolens/analyzer"
	"topolens/internal/util/nameset"
	"topolens/topology"
)

// anotherInput represents the key of every topic that only one version has, so that a renamed input does not count as a new key.
var anotherInput = nameset.Of("another input")

func setsKey(v *vertex) bool {
	return v.operator().MayChangeKey() && !v.operator().IsCustom() || v.isNamedGroupBy
}

// isNamedGroupBy reports whether the vertex is a groupBy that Grouped.as has named, together with its repartition topic.
func (g *version) isNamedGroupBy(v *vertex) bool {
	if v.node == nil || len(v.next[downstream]) != 1 || len(v.node.Stores) > 0 {
		return false
	}
	next := v.next[downstream][0]
	if !next.isInternal() || strings.TrimSuffix(g.BareName(next.topic), "-repartition") != strings.TrimSuffix(v.node.Name, "-repartition") {
		return false
	}
	for _, reader := range next.next[downstream] {
		if len(reader.owns) == 0 || reader.operator() == topology.JoinWindow {
			return false // an unnamed join names its topic after the last processor before it
		}
	}
	return true
}

// maySetKey reports whether the vertex is a key-changing operator, a custom processor, or a processor whose name hides its operator.
func maySetKey(v *vertex) bool {
	if v.node == nil || v.node.Kind != topology.Processor || v.isNamedMerge {
		return false
	}
	return v.operator() == topology.Unknown || v.operator().MayChangeKey()
}

// keys records where the keys of one version come from.
type keys struct {
	*version
	isOld bool

	origins    gathered // the processors and inputs that gave the records their keys
	partitions gathered // the same, when the records were last read from a topic
	doubts     gathered // processors that differ, and may have set the key by which the records were last partitioned
	hidden     gathered // the same, for the processors that both versions have
	moved      gathered // the hidden processors that have changed places
	rerouted   gathered // not empty downstream of a changed route
	refilled   gathered // not empty downstream of a user's topic that is added, removed or rerouted
	inputs     neighbours
	routes     func() *routes
}

// sets is like setsKey, but also uses the operator of the partner. If the new version has the value-only form of an
// operator, sets assumes that the old operator kept the key.
func (k *keys) sets(v *vertex) bool {
	switch {
	case v.partner == nil:
		return setsKey(v)
	case k.isOld && isValueOnlyFormOf(v.partner.operator(), v.operator()):
		return false
	}
	return setsKey(v) || v.operator() == topology.Unknown && setsKey(v.partner)
}

// differs reports whether the processor may set the key, and is missing or replaced in the other version.
func (k *keys) differs(v *vertex) bool {
	if !maySetKey(v) || v.partner == nil {
		return maySetKey(v)
	}
	if k.isOld && isValueOnlyFormOf(v.partner.operator(), v.operator()) {
		return false
	}
	if v.operator() == topology.Unknown && v.partner.operator() == topology.Unknown {
		return v.isNamed() && v.partner.isNamed() && v.node.Name != v.partner.node.Name
	}
	// unprovenKeyChanges handles a key change that a named processor replaces.
	areBothShown := v.operator() != topology.Unknown && v.partner.operator() != topology.Unknown
	return v.operator() != v.partner.operator() && (!maySetKey(v.partner) || areBothShown)
}

// isSurelyAutomatic reports whether the topic's name shows that Kafka added it. A processor before such a topic sets the key.
func (g *version) isSurelyAutomatic(v *vertex) bool {
	if v.serves == nil {
		return false
	}
	stem := strings.TrimSuffix(g.BareName(v.topic), "-repartition")
	return topology.HasGeneratedPart(stem) || stem == topology.JoinTopicStem(v.serves.node) || g.Store(stem) != nil
}

// keepsRepartitionNeed reports whether a stream that needs a repartition still needs it after this node. An aggregation or a
// join with no repartition before it shows that the key has not changed.
func keepsRepartitionNeed(v *vertex) bool {
	return v.node != nil && (v.node.Kind == topology.Source || analyzer.PassesKeyOn(v.node) || maySetKey(v))
}

// pending gathers the chosen processors between the last known key change and the next topic.
func (k *keys) pending(chosen func(*vertex) bool) gathered {
	return k.gather(upstream, func(v *vertex) (*nameset.Set, bool) {
		if chosen(v) {
			return v.id, true
		}
		return nil, keepsRepartitionNeed(v) && !k.sets(v)
	})
}

// carried passes the processors that are pending at each topic downstream, as far as the next known key change.
func (k *keys) carried(pendingAt func(topic *vertex) gathered) gathered {
	return k.gather(upstream, func(v *vertex) (*nameset.Set, bool) {
		if v.node != nil {
			return nil, !k.sets(v)
		}
		return pendingAt(v).beyond(v), true
	})
}

// traceKeys follows the keys through one version.
func (c *Comparison) traceKeys(g *version) *keys {
	k := &keys{version: g, isOld: g == c.old, routes: sync.OnceValue(g.routes)}
	possibleSetters := g.gather(upstream, func(v *vertex) (*nameset.Set, bool) {
		return idIf(v, maySetKey(v)), !maySetKey(v) && keepsRepartitionNeed(v)
	})
	differing := k.pending(k.differs)
	// If Kafka adds a repartition in both versions, ignore an added or removed processor that comes before every possible cause of it.
	late := k.pending(func(v *vertex) bool {
		return k.differs(v) && (v.partner != nil || setsKey(v) || possibleSetters.beyond(v) != nil)
	})
	k.doubts = k.carried(func(topic *vertex) gathered {
		if topic.partner != nil && g.isSurelyAutomatic(topic) {
			return late
		}
		return differing
	})
	hidden := k.pending(func(v *vertex) bool { return v.partner != nil && maySetKey(v) && maySetKey(v.partner) && !k.sets(v) })
	moved := k.pending(func(v *vertex) bool { return v.moved && maySetKey(v) && !k.sets(v) })
	k.hidden = k.carried(func(*vertex) gathered { return hidden })
	k.moved = k.carried(func(*vertex) gathered { return moved })
	// Assume that a named processor in the place of a key change is that key change, unless its repartition is removed too.
	renamed := k.pending(func(v *vertex) bool {
		return v.partner != nil && setsKey(v) && !setsKey(v.partner) && v.partner.operator() == topology.Unknown
	})
	newCauses := sync.OnceValue(c.updated.causesOfRepartition)
	comesAndGoes := func(v *vertex) bool {
		isAutomatic := v.isInternal() && v.topic.Role == topology.Repartition && !g.IsMadeByRepartitionCall(v.topic)
		// A merge of topics explains a removed topic only if a processor before the merged topic may still set the key.
		isMerged := c.mergesIntoNew(v) && (v.whole == nil || newCauses().beyond(v.whole) != nil)
		return isAutomatic && v.partner == nil && !isMerged
	}
	k.origins = g.gather(upstream, func(v *vertex) (*nameset.Set, bool) {
		switch {
		case v.isEnd() && v.partner == nil:
			return anotherInput, true
		case v.isEnd():
			return v.id, true // other applications may write to a user's topic too
		case comesAndGoes(v) && differing.beyond(v) != nil:
			return differing.beyond(v), false // the topic is added or removed with these processors, so they change the key
		case comesAndGoes(v) && renamed.beyond(v) != nil:
			return v.id, false
		case v.isInternal():
			return nil, v.topic.Role != topology.Subscription
		case k.sets(v):
			return v.id, false
		}
		return nil, true
	})
	k.partitions = g.gather(upstream, func(v *vertex) (*nameset.Set, bool) {
		if v.node == nil {
			return k.origins.sets[v.at], false
		}
		return nil, true
	})
	k.rerouted = g.gather(upstream, func(v *vertex) (*nameset.Set, bool) {
		if c.rerouted[v] || v.isEnd() && v.partner == nil {
			return anotherInput, false
		}
		return nil, true
	})
	k.refilled = g.gather(upstream, func(v *vertex) (*nameset.Set, bool) {
		if v.isEnd() {
			return k.rerouted.sets[v.at], false
		}
		return nil, true
	})
	k.inputs = g.neighbours(upstream, (*vertex).isEnd)
	return k
}

// causesOfRepartition gathers the processors that may have set the key since the records were last read from a topic.
func (g *version) causesOfRepartition() gathered {
	return g.gather(upstream, func(v *vertex) (*nameset.Set, bool) { return idIf(v, maySetKey(v)), keepsRepartitionNeed(v) })
}

// unprovenKeyChanges lists the named processors that are in the place of a key change of the other version. Each one may be
// that key change with a name, or may keep the key. The only proof is a repartition that Kafka added and that has no other
// possible cause.
func (g *version) unprovenKeyChanges() *nameset.Set {
	var named, proven *nameset.Set
	for _, v := range g.vertices {
		if v.partner == nil || v.operator() != topology.Unknown || v.isNamedGroupBy {
			continue
		}
		if v.partner.operator() != topology.Unknown && setsKey(v.partner) {
			named = named.Union(v.id)
		}
	}
	if named == nil {
		return nil
	}
	causes := g.causesOfRepartition()
	for _, v := range g.vertices {
		if g.isSurelyAutomatic(v) && causes.beyond(v).Len() == 1 {
			proven = proven.Union(causes.beyond(v))
		}
	}
	return named.Minus(proven)
}
