package gathered

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"topolens/describe"
	"topolens/internal/util/words"
	"topolens/topology"
)

// unite joins the drafts that differ only in what is unknown, and in the types that their runs saw.
func unite(drafts []*draft) (united []*draft) {
	// The best known drafts come first, so that the result does not depend on the order of the JVMs or the tests.
	type key struct {
		unknowns int
		text     string
	}
	keys := map[*draft]key{}
	for _, d := range drafts {
		text := describe.PrintFacts(&topology.Snapshot{Facts: d.facts}) + d.shownText()
		keys[d] = key{strings.Count(text, " = "+unknown+"\n"), text}
	}
	slices.SortFunc(drafts, func(a, b *draft) int {
		return cmp.Or(keys[a].unknowns-keys[b].unknowns, strings.Compare(keys[a].text, keys[b].text), strings.Compare(a.rank, b.rank))
	})
	alike := map[[2]string][]*draft{}
	for _, d := range drafts {
		group := [2]string{d.id, d.Description}
		if at := slices.IndexFunc(alike[group], d.agreesWith); at >= 0 {
			alike[group][at].absorb(d)
			continue
		}
		alike[group] = append(alike[group], d)
		united = append(united, d)
	}
	return united
}

func (d *draft) shownText() string {
	var lines []string
	for s, c := range d.slots {
		lines = append(lines, fmt.Sprintln(s, c.shown))
	}
	return strings.Join(sortedSet(lines), "")
}

// agreesWith ignores the missing facts of an unknown serde, such as its library.
func (d *draft) agreesWith(other *draft) bool {
	for _, pair := range [][2]*draft{{d, other}, {other, d}} {
		for subject, facts := range pair[0].facts {
			for key, value := range facts {
				theirs, hasIt := pair[1].facts[subject][key]
				prefix, _, _ := strings.Cut(key, ".")
				isExcused := value == unknown || theirs == unknown || !hasIt && pair[1].facts[subject][side(prefix).key("serde")] == unknown
				if value != theirs && !isExcused {
					return false
				}
			}
		}
	}
	return true
}

func (d *draft) absorb(other *draft) {
	for subject, facts := range other.facts {
		for key, value := range facts {
			if own := d.of(subject.Kind, subject.Name); !own.IsKnown(key) && value != unknown {
				own[key] = value
			}
		}
	}
	for s, theirs := range other.slots {
		c := cmp.Or(d.slots[s], &candidates{})
		d.slots[s] = &candidates{sortedSet(c.shown, theirs.shown), c.isComplete || theirs.isComplete, sortedSet(c.seen, theirs.seen)}
	}
	d.types.unite(other.types)
	d.Reached = append(d.Reached, other.Reached...)
	d.isUnfamiliar = d.isUnfamiliar && other.isUnfamiliar
	maps.DeleteFunc(d.wantedDefaults, func(class string, _ bool) bool { return !other.wantedDefaults[class] })
	if len(other.Stacks) > 0 && (other.rank < d.rank || len(d.Stacks) == 0) {
		d.rank = other.rank
		d.Stacks = other.Stacks
	}
}

func finishAll(drafts []*draft) (all []*Topology) {
	texts := map[*Topology]string{}
	for _, d := range drafts {
		// Kafka rejects a topology without nodes, and a framework may still pass it one.
		if len(d.Model.SubTopologies) > 0 {
			t := d.finish()
			texts[t] = d.id + "\n" + t.Description + describe.PrintFacts(t.Model.Snapshot)
			all = append(all, t)
		}
	}
	slices.SortFunc(all, func(a, b *Topology) int { return strings.Compare(texts[a], texts[b]) })
	return all
}

func (d *draft) finish() *Topology {
	stored := map[side]roots{keySide: {}, valueSide: {}}
	for s, c := range d.slots {
		facts := d.facts[s.Subject]
		possible := topology.RulesOf(facts[s.side.key("library")])
		types, further := c.choose(d.types, possible[0])
		facts[s.side.key("type")] = cmp.Or(strings.Join(types, alternative), unknown)
		if len(further) > 0 {
			facts[s.side.key("seen")] = strings.Join(further, alternative)
		}
		for _, rules := range possible {
			stored[s.side][rules] = append(append(stored[s.side][rules], types...), further...)
		}
	}
	d.Classes = map[string]Class{}
	var unread []string
	for name, facts := range d.types.stored(stored[keySide], stored[valueSide]) {
		d.facts[topology.Subject{Kind: topology.OfType, Name: name}] = facts
		if !facts.IsKnown(topology.KindKey) {
			unread = append(unread, name)
		} else if class, isClass := d.types.classes[name]; isClass {
			d.Classes[name] = class.limitedTo(facts)
		}
	}
	d.Model.Attach(&topology.Snapshot{ApplicationID: d.id, Facts: d.facts})
	d.sortReached()
	d.addNotes(sortedSet(unread))
	return &d.Topology
}

func (d *draft) sortReached() {
	byText := map[string]Reach{}
	for _, reach := range d.Reached {
		byText[fmt.Sprint(reach)] = reach
	}
	d.Reached = nil
	for _, text := range slices.Sorted(maps.Keys(byText)) {
		d.Reached = append(d.Reached, byText[text])
	}
}

func (d *draft) addNotes(unread []string) {
	if d.isUnfamiliar {
		release := "this release of Kafka Streams"
		if version, isKnown := d.Model.Snapshot.Application().Get(topology.KafkaVersionKey); isKnown {
			release = "Kafka Streams " + version
		}
		d.Notes = append(d.Notes, "The agent does not know all internals of "+release+", so some facts are unknown. "+
			"It knows Kafka 3.0 to 4.4. For a later release, upgrade Topolens.")
	}
	for _, class := range slices.Sorted(maps.Keys(d.wantedDefaults)) {
		d.Notes = append(d.Notes, "Kafka never created the default serde "+class+" in this run, so its serializer is unknown. "+
			"To record it, capture a test that uses TopologyTestDriver, or use --stop.")
	}
	if len(unread) > 0 {
		d.Notes = append(d.Notes, "The fields of "+words.List(unread)+" are unknown, because the class file or schema "+
			"could not be read, or the run used two different versions of it.")
	}
}
