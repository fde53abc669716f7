package compare

import (
	"cmp"
	"maps"
	"slices"

	"topolens/analyzer"
	"topolens/internal/util/words"
	"topolens/topology"
)

// withSharedFacts analyzes the versions again without the facts that only one of them has.
// Otherwise a fact in one version would be compared with an assumption in the other, and the first snapshot would be a change.
func withSharedFacts(old, updated *analyzer.Analysis) (*analyzer.Analysis, *analyzer.Analysis) {
	return withoutFactsMissingIn(old, updated.Topology), withoutFactsMissingIn(updated, old.Topology)
}

func withoutFactsMissingIn(a *analyzer.Analysis, other *topology.Topology) *analyzer.Analysis {
	own := a.Topology.Snapshot
	if own == nil || len(other.SubTopologies) == 0 {
		return a
	}
	shared := *own
	shared.Facts = nil
	if other.Snapshot != nil {
		var isMasked bool
		if shared.Facts, isMasked = maskUnknown(own, other.Snapshot); !isMasked {
			return a
		}
	}
	t := a.Topology.Clone()
	t.Attach(&shared)
	return a.Of(t)
}

// maskUnknown makes a fact unknown if the other version could not read it. It leaves the nodes alone, because their names shift.
func maskUnknown(own, other *topology.Snapshot) (masked map[topology.Subject]topology.Facts, isMasked bool) {
	masked = maps.Clone(own.Facts)
	for subject, facts := range own.Facts {
		theirs := other.Of(subject.Kind, subject.Name)
		if subject.Kind == topology.OfApplication {
			theirs = other.Application()
		} else if subject.Kind != topology.OfStore && subject.Kind != topology.OfTopic {
			continue
		}
		for key, value := range facts {
			if value != topology.UnknownFact && theirs[key] == topology.UnknownFact {
				masked[subject] = maps.Clone(masked[subject])
				masked[subject][key] = topology.UnknownFact
				isMasked = true
			}
		}
	}
	return masked, isMasked
}

// hasFacts is false for a plain description, and for a snapshot that is compared with one.
func hasFacts(a *analyzer.Analysis) bool {
	return a.Topology.Snapshot != nil && a.Topology.Snapshot.Facts != nil
}

// part is a node, a store, a topic or the application, with its facts in both versions.
type part struct {
	name       string // in a sentence, such as store “totals”
	where      string // follows the name, such as " of count at Shop.java:84 (called from Shop.java:20)"
	old, facts topology.Facts
	// about creates a change about the part.
	about func(message string) Change
}

// difference is a fact with two known values.
type difference struct{ key, was, is string }

// differs reports whether a fact is known in both versions, and has different values. It records an unknown fact as unchecked.
// A fact that neither version has does not apply to the part.
func (c *Comparison) differs(p part, key string) (difference, bool) {
	was, wasKnown := p.old.Get(key)
	is, isKnown := p.facts.Get(key)
	if (!wasKnown || !isKnown) && p.old[key]+p.facts[key] != "" {
		c.unchecked = append(c.unchecked, key+" of "+p.name)
	}
	return difference{key, was, is}, wasKnown && isKnown && was != is
}

func (d difference) facts() []string { return []string{d.key, d.was, d.is} }

// differencesWithPrefix compares settings that have a line only if they are set.
func (c *Comparison) differencesWithPrefix(p part, prefix string) (all []difference) {
	before, after := p.old.WithPrefix(prefix), p.facts.WithPrefix(prefix)
	for _, name := range sortedKeys(before, after) {
		if p.old[prefix+name] == topology.UnknownFact || p.facts[prefix+name] == topology.UnknownFact {
			c.unchecked = append(c.unchecked, prefix+name+" of "+p.name)
		} else if was, is := cmp.Or(before[name], topology.NoneFact), cmp.Or(after[name], topology.NoneFact); was != is {
			all = append(all, difference{name, was, is})
		}
	}
	return all
}

func sortedKeys(old, updated topology.Facts) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(updated))
	slices.Sort(keys)
	return slices.Compact(keys)
}

// compareFacts judges what two snapshots record about the parts that both versions have.
func (c *Comparison) compareFacts() {
	if !hasFacts(c.Old) || !hasFacts(c.New) {
		return
	}
	c.compareOperatorFacts()
	var holders []holder
	for _, store := range c.New.Stores {
		if c.keepsState(store) && !c.rewindowed[store] {
			p := c.storePart(c.Stores[store], store)
			c.compareStoreFacts(p, store)
			holders = append(holders, holder{part: p})
		}
	}
	for _, v := range c.updated.vertices {
		if v.isInternal() && v.partner != nil && unnumbered(c.Old.BareName(v.partner.topic)) == unnumbered(c.New.BareName(v.topic)) {
			p := c.topicPart(v)
			c.compareInternalPartitioner(p, v)
			holders = append(holders, holder{part: p, topic: v})
		}
	}
	c.compareContents(holders)
	c.compareEndFacts()
	c.addSharedSerdeChanges()
	c.compareSettings()
}

// keepsState is also true for a store whose generated number shifts, because the plan then advises a pin that keeps its state.
func (c *Comparison) keepsState(store *topology.Store) bool {
	old := c.Stores[store]
	return old != nil && unnumbered(old.Name) == unnumbered(store.Name)
}

// withStores adds stores of the new version to a change, with their changelogs.
func (c *Comparison) withStores(change Change, stores []*topology.Store) Change {
	for _, store := range stores {
		change.Stores = append(change.Stores, store.Name)
		change.Topics = append(change.Topics, changelogs(c.New, store)...)
	}
	return change
}

func (c *Comparison) storePart(old, store *topology.Store) part {
	var where string
	if owner := c.New.Owner(store); owner.Location.IsKnown() {
		where = " of " + analyzer.NodeInWords(owner)
	}
	return part{
		where: where,
		name:  "store " + words.Quote(store.Name),
		old:   old.Facts,
		facts: store.Facts,
		about: func(message string) Change { return c.aboutStores(old, store, message) },
	}
}

func (c *Comparison) topicPart(v *vertex) part {
	var where string
	if v.source().IsKnown() {
		where = analyzer.WhereNodeIs(v.topic.Sinks[0])
	}
	return part{
		where: where,
		name:  "the repartition topic " + words.Quote(c.New.BareName(v.topic)),
		old:   v.partner.topic.Facts,
		facts: v.topic.Facts,
		about: func(message string) Change { return c.about(v, message) },
	}
}

func (c *Comparison) nodePart(old, v *vertex) part {
	return part{
		name:  v.located(),
		old:   old.node.Facts,
		facts: v.node.Facts,
		about: func(message string) Change { return c.about(v, message) },
	}
}
