// Package shape compares the types of a key or a value in two snapshots: Java classes, Avro schemas and Protobuf messages.
// It asks whether the new version can read what the old version wrote.
package shape

import (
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

// Root is the key.type or value.type fact of one store or topic, in both versions.
type Root struct{ Old, New string }

// Found is a difference, and the indexes of the roots that contain it, in ascending order.
type Found struct {
	Difference
	Roots []int
}

// comparer compares each pair of types once, however many roots contain them.
type comparer struct {
	old, updated *topology.Snapshot
	byNames      map[[2]string]*pair
	pairs        []*pair
}

// pair is an old and a new type in the same place.
type pair struct {
	differences []Difference
	parents     []*pair
	roots       []int // set only for a whole key or value
}

// Compare lists the differences between the old and the new type of each root, and between all the types inside them.
func Compare(old, updated *topology.Snapshot, roots []Root) (all []Found) {
	c := &comparer{old: old, updated: updated, byNames: map[[2]string]*pair{}}
	byRoot := map[Root]*pair{}
	for i, root := range roots {
		if byRoot[root] == nil {
			byRoot[root] = c.newPair()
			c.compareRoots(byRoot[root], root.Old, root.New)
		}
		byRoot[root].roots = append(byRoot[root].roots, i)
	}
	for _, p := range c.pairs {
		if len(p.differences) == 0 {
			continue
		}
		containing := p.rootsAbove()
		for _, d := range p.differences {
			all = append(all, Found{d, containing})
		}
	}
	return all
}

func (c *comparer) newPair() *pair {
	p := &pair{}
	c.pairs = append(c.pairs, p)
	return p
}

func (p *pair) add(d Difference) { p.differences = append(p.differences, d) }

func (p *pair) rootsAbove() (roots []int) {
	seen := map[*pair]bool{p: true}
	for queue := []*pair{p}; len(queue) > 0; queue = queue[1:] {
		roots = append(roots, queue[0].roots...)
		for _, parent := range queue[0].parents {
			if !seen[parent] {
				seen[parent] = true
				queue = append(queue, parent)
			}
		}
	}
	slices.Sort(roots)
	return roots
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
		c.compareDeclarations(p, c.oldType(oldName), c.newType(newName))
	}
	p.parents = append(p.parents, parent)
}

func (c *comparer) oldType(name string) declaration {
	return declaration{name, c.old.Of(topology.OfType, name)}
}

func (c *comparer) newType(name string) declaration {
	return declaration{name, c.updated.Of(topology.OfType, name)}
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
		compareEnums(p, old, updated)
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
