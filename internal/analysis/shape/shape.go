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

// Comparer compares each pair of types once, however many stores and topics contain them.
type Comparer struct {
	old, updated *topology.Snapshot
	pairs        map[[2]string]*pair
}

// pair is an old and a new type in the same place.
type pair struct {
	differences       []Difference
	children, parents []*pair
	// differs is true if this pair or one of its descendants has a difference.
	differs bool
}

// NewComparer returns a Comparer for the types of two snapshots.
func NewComparer(old, updated *topology.Snapshot) *Comparer {
	return &Comparer{old: old, updated: updated, pairs: map[[2]string]*pair{}}
}

// Compare lists the differences between two values of a key.type or value.type fact, and between all the types inside them.
func (c *Comparer) Compare(old, updated string) (all []Difference) {
	root := &pair{}
	c.compareRoots(root, old, updated)
	seen := map[*pair]bool{root: true}
	for queue := []*pair{root}; len(queue) > 0; queue = queue[1:] {
		all = append(all, queue[0].differences...)
		for _, child := range queue[0].children {
			if child.differs && !seen[child] {
				seen[child] = true
				queue = append(queue, child)
			}
		}
	}
	return all
}

func (p *pair) add(d Difference) {
	p.differences = append(p.differences, d)
	p.mark()
}

func (p *pair) mark() {
	if p.differs {
		return
	}
	p.differs = true
	for _, parent := range p.parents {
		parent.mark()
	}
}

// declaration is the facts about one type in one version.
type declaration struct {
	name  string
	facts topology.Facts
}

func (d declaration) kind() string { return d.facts[topology.KindKey] }

// descend compares two named types, and makes their differences a part of the parent's.
func (c *Comparer) descend(parent *pair, oldName, newName string) {
	p := c.pairs[[2]string{oldName, newName}]
	if p == nil {
		p = &pair{}
		c.pairs[[2]string{oldName, newName}] = p // before its fields, because a type can contain itself
		c.compareDeclarations(p, c.oldType(oldName), c.newType(newName))
	}
	parent.children = append(parent.children, p)
	p.parents = append(p.parents, parent)
	if p.differs {
		parent.mark()
	}
}

func (c *Comparer) oldType(name string) declaration {
	return declaration{name, c.old.Of(topology.OfType, name)}
}

func (c *Comparer) newType(name string) declaration {
	return declaration{name, c.updated.Of(topology.OfType, name)}
}

func (c *Comparer) compareDeclarations(p *pair, old, updated declaration) {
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
