package compare

import (
	"cmp"
	"strings"

	"topolens/internal/analysis/shape"
	"topolens/internal/util/words"
	"topolens/topology"
)

// holder is a store or a repartition topic whose existing data the new version reads.
type holder struct {
	part
	topic *vertex // nil for a store
}

// half is the key or the value of a record, with the keys of its facts.
type half struct {
	name                                                 string
	serde, library, valueType, seen, deserializer, calls string
}

var (
	keyHalf = half{
		"key", topology.KeySerdeKey, topology.KeyLibraryKey, topology.KeyTypeKey, topology.KeySeenKey,
		topology.KeyDeserializerKey, topology.KeyCallsKey,
	}
	valueHalf = half{
		"value", topology.ValueSerdeKey, topology.ValueLibraryKey, topology.ValueTypeKey, topology.ValueSeenKey,
		topology.ValueDeserializerKey, topology.ValueCallsKey,
	}
)

func (h half) content(facts topology.Facts) shape.Content {
	return shape.Content{Type: facts[h.valueType], Seen: facts[h.seen], Library: facts[h.library]}
}

var kindOfDifference = map[shape.Kind]*kind{
	shape.FieldRenamed:       fieldRenamed,
	shape.FieldRemoved:       fieldRemoved,
	shape.FieldAdded:         fieldAdded,
	shape.TypeChanged:        typeChanged,
	shape.SchemaIncompatible: schemaIncompatible,
	shape.SchemaEvolved:      schemaEvolved,
}

// compareContents compares the serdes and the types of the stores and repartition topics.
func (c *Comparison) compareContents(holders []holder) {
	for _, half := range []half{keyHalf, valueHalf} {
		var typed []holder
		var roots []shape.Root
		for _, h := range holders {
			isBreaking, isReplaced := c.compareSerde(h.part, half, h.serdeEffect(half), "")
			if isBreaking {
				c.drainHolders(h)
			}
			if isReplaced {
				continue
			}
			if types, _ := c.differs(h.part, half.valueType); types.was != "" && types.is != "" {
				typed = append(typed, h)
				roots = append(roots, shape.Root{Old: half.content(h.old), New: half.content(h.facts)})
			}
		}
		c.addDifferences(shape.Compare(c.Old.Topology.Snapshot, c.New.Topology.Snapshot, roots), half, typed)
	}
}

// addDifferences makes one change of each difference, because many stores and topics often share a class.
// It makes several if their serdes give the difference different effects or fixes.
func (c *Comparison) addDifferences(all []shape.Found, half half, holders []holder) {
	type cause struct{ what, effect, fix string }
	var differences []shape.Difference
	affected := map[cause][]holder{}
	for _, found := range all {
		if found.Kind == shape.Unchecked {
			c.unchecked = append(c.unchecked, found.What)
			continue
		}
		for _, root := range found.Roots {
			d, applies := holders[root].judge(found.Difference, half)
			if !applies {
				continue
			}
			at := cause{d.What, d.Effect, d.Fix}
			if affected[at] == nil {
				differences = append(differences, d)
			}
			affected[at] = append(affected[at], holders[root])
		}
	}
	for _, d := range differences {
		c.addDifference(d, half.name, affected[cause{d.What, d.Effect, d.Fix}])
	}
}

// judge adapts a difference to the serde, and to a key. It reports false if the difference does not matter to this serde.
func (h holder) judge(d shape.Difference, half half) (judged shape.Difference, applies bool) {
	hasRegistry := usesSchemaRegistry(h.facts[half.serde])
	switch {
	case d.OnlyInKeys && half != keyHalf, d.NeedsPositions && storesNames(h.facts[half.library]):
		return d, false
	case half == keyHalf && (d.ChangesBytes || d.OfSchema && hasRegistry):
		if d.Severity != Breaking || d.Fix == "" {
			d.Fix = "Keep the key as it was. Otherwise " + newNameOrDrain
		}
		if d.Kind == shape.SchemaEvolved {
			d.Kind = shape.TypeChanged
		}
		d.Severity = Breaking
		d.Effect = "The key is expected to get different bytes. " + losesEntries
	case d.NeedsWriterSchema && !hasRegistry && d.Severity != Breaking:
		if d.Kind == shape.SchemaEvolved {
			d.Kind = shape.TypeChanged
		}
		d.Severity = Caution
		d.Effect += " That needs a serde that knows the old schema, for example from a schema registry. " +
			"Any other serde can fail, or silently read wrong values."
		d.Fix = strings.TrimSpace("Check that your serde reads each value with the schema that wrote it. " + d.Fix)
	}
	return d, true
}

// usesSchemaRegistry recognises the serdes of Confluent, Apicurio and AWS Glue.
func usesSchemaRegistry(serde string) bool {
	return strings.Contains(serde, "io.confluent.") || strings.Contains(serde, "io.apicurio.") ||
		strings.Contains(serde, "com.amazonaws.services.schemaregistry.")
}

// storesNames recognises the libraries that store an enum's constant by its name, unless they are configured otherwise.
func storesNames(library string) bool {
	return strings.Contains(library, "jackson") || strings.Contains(library, "gson") || strings.Contains(library, "serialization.json") ||
		library == "java.io"
}

func (c *Comparison) addDifference(d shape.Difference, half string, holders []holder) {
	const mostNamed = 2
	var change Change
	var names []string
	for _, h := range holders {
		own := h.about("")
		include(&change, own)
		change.Subjects = append(change.Subjects, own.Subjects...)
		if len(names) < mostNamed {
			names = append(names, h.name)
		}
	}
	if len(holders) > mostNamed {
		names = append(names, words.Count(len(holders)-mostNamed, "other store or topic"))
	}
	list := strings.Replace(words.List(names), "store or topics", "stores or topics", 1)
	change.Message = d.What + " This affects the " + half + "s of " + list + ". " + d.Effect
	change.Severity = d.Severity
	change.Fix = d.Fix
	snapshot := c.New.Topology.Snapshot
	declaration := snapshot.Location(topology.OfType, d.Type, topology.SourceKey)
	change.Source = cmp.Or(snapshot.Location(topology.OfType, d.Type, d.Member), declaration)
	c.add(kindOfDifference[d.Kind], change.WithFacts(half).WithFacts(d.Facts...))
	if d.Severity == Breaking {
		c.drainHolders(holders...)
	}
}

func (c *Comparison) drainHolders(holders ...holder) {
	for _, h := range holders {
		if h.topic != nil {
			c.mustDrain(h.topic)
		}
	}
}
