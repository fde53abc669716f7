// Package shape compares the types of a key or a value in two snapshots: Java classes, Avro schemas and Protobuf messages.
// It asks whether the new version can read what the old version wrote.
package shape

import (
	"cmp"
	"slices"

	"topolens/internal/analysis/finding"
	"topolens/topology"
)

// Kind is a kind of Difference.
type Kind int

// The kinds of difference. An enum's constant and a subtype count as fields.
const (
	FieldRenamed Kind = iota
	FieldRemoved
	FieldAdded
	TypeChanged
	SchemaIncompatible
	SchemaEvolved
	// Unchecked is a type whose facts are unknown in one version.
	Unchecked
)

// Difference is one way in which two types differ.
type Difference struct {
	Kind     Kind
	Severity finding.Severity // in a value
	// What says what changed, and Effect what then happens to an existing value.
	What, Effect, Fix string
	// Facts identify the difference in an acceptance.
	Facts []string
	// Type and Member are the name and the key of the declaration in the new version's sources file.
	Type, Member string

	// ChangesBytes is true if an equal object is now written as different bytes. Kafka Streams finds a key by its bytes.
	ChangesBytes bool
	// NeedsWriterSchema is true if the Severity holds only for a serde that knows the schema with which a value was written.
	NeedsWriterSchema bool
	// OfSchema is true for Avro and Protobuf. A schema registry gives a changed schema a new id, which is a part of the bytes.
	OfSchema bool
	// OnlyInKeys is true if the difference does not matter in a value.
	OnlyInKeys bool
	// NeedsPositions is true if the difference matters only to a serde that writes an enum's position instead of its name.
	NeedsPositions bool
}

// comparer compares each pair of types once, however many roots contain them.
type comparer struct {
	reading
	old, updated *version
	byNames      map[[2]string]*pair
	byRoot       map[Root]*pair
	pairs        []*pair
}

// pair is an old and a new type in the same place.
type pair struct {
	differences []Difference
	parents     []*pair
	roots       []int // set only for a whole key or value
	// doubt says why the differences in and below this pair may not be in the stored data at all.
	doubt string
}

func (c *comparer) newPair() *pair {
	p := &pair{}
	c.pairs = append(c.pairs, p)
	return p
}

func (c *comparer) doubtfulPart(parent *pair, doubt string) *pair {
	p := c.newPair()
	p.parents = []*pair{parent}
	p.doubt = doubt
	return p
}

func (p *pair) add(d Difference) { p.differences = append(p.differences, d) }

// rootsAbove returns each root that contains the pair, with a blank doubt if it certainly does.
func (p *pair) rootsAbove() map[int]string {
	type step struct {
		*pair
		doubt string
	}
	doubts := map[int]string{}
	seen := map[step]bool{}
	for queue := []step{{p, p.doubt}}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		for _, root := range at.roots {
			if _, isFound := doubts[root]; !isFound || at.doubt == "" {
				doubts[root] = at.doubt
			}
		}
		for _, parent := range at.parents {
			if next := (step{parent, cmp.Or(at.doubt, parent.doubt)}); !seen[next] {
				seen[next] = true
				queue = append(queue, next)
			}
		}
	}
	return doubts
}

// declaration is the facts about one type in one version.
type declaration struct {
	name  string
	facts topology.Facts
}

func (d declaration) kind() string { return d.facts[topology.KindKey] }

// descend compares two named types, and makes their differences a part of the parent's.
func (c *comparer) descend(parent *pair, oldName, newName string) {
	p := c.byNames[[2]string{oldName, newName}]
	if p == nil {
		p = c.newPair()
		c.byNames[[2]string{oldName, newName}] = p // before its fields, because a type can contain itself
		c.compareDeclarations(p, c.old.find(oldName), c.updated.find(newName))
	}
	p.parents = append(p.parents, parent)
}

// version has the types of one snapshot by one library's rules.
type version struct {
	snapshot *topology.Snapshot
	rules    topology.Rules
	views    map[string]topology.Facts
}

func (v *version) find(name string) declaration {
	if _, isCached := v.views[name]; !isCached {
		v.views[name] = v.snapshot.Of(topology.OfType, name).View(v.rules)
	}
	return declaration{name, v.views[name]}
}

func (c *comparer) compareDeclarations(p *pair, old, updated declaration) {
	kinds := []string{topology.ClassType, topology.EnumType, topology.AvroType, topology.ProtobufType, topology.ProtobufEnumType}
	switch {
	case old.facts == nil && updated.facts == nil: // a class of the JDK or of Kafka
	case !slices.Contains(kinds, old.kind()) || !slices.Contains(kinds, updated.kind()):
		p.add(unchecked(updated.name))
	case old.kind() != updated.kind():
		p.add(Difference{
			Kind: TypeChanged, Severity: finding.Breaking, Type: updated.name, ChangesBytes: true,
			What:   "The " + old.kind() + " type " + old.name + " is replaced by the " + updated.kind() + " type " + updated.name + ".",
			Effect: cannotRead,
			Facts:  []string{old.name, old.kind(), updated.kind()},
		})
	case old.kind() == topology.ClassType:
		c.compareClasses(p, old, updated)
	case old.kind() == topology.EnumType:
		c.compareEnums(p, old, updated)
	case old.kind() == topology.AvroType:
		compareAvro(p, old, updated)
	case old.kind() == topology.ProtobufType:
		c.compareMessages(p, old, updated)
	default:
		compareProtobufEnums(p, old, updated)
	}
}

func unchecked(name string) Difference { return Difference{Kind: Unchecked, What: name} }

const (
	cannotRead = "The new version is expected to fail when it reads the existing data."
	// oldCannotRead is the effect of a change that only the new version understands.
	oldCannotRead = "The old version may not be able to read what the new version writes, so a rolling deploy or a rollback can fail."
)
