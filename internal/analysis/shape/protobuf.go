package shape

import (
	"strconv"
	"strings"

	"topolens/internal/analysis/finding"
	"topolens/internal/util/lists"
	"topolens/internal/util/words"
	"topolens/topology"
)

// Protobuf's libraries have no check of compatibility. So this file has the rules of the wire format,
// and protobuf_test.go checks them against what the library really reads.

// protobufField is a parsed field.NUMBER fact.
type protobufField struct {
	label, fieldType, name string
}

func protobufFields(d declaration) (fields map[string]protobufField, isKnown bool) {
	fields = map[string]protobufField{}
	for number, fact := range d.facts.WithPrefix(topology.FieldKeyPrefix) {
		parts := strings.Fields(fact)
		if len(parts) != 3 {
			return nil, false
		}
		fields[number] = protobufField{parts[0], parts[1], parts[2]}
	}
	return fields, true
}

// wireGroups has the same value for the scalar types that can read each other's data.
var wireGroups = map[string]string{
	"int32": "varint", "int64": "varint", "uint32": "varint", "uint64": "varint", "bool": "varint",
	"sint32": "zigzag", "sint64": "zigzag",
	"fixed32": "fixed32", "sfixed32": "fixed32", "fixed64": "fixed64", "sfixed64": "fixed64",
	"float": "float", "double": "double",
	"string": "bytes", "bytes": "bytes",
}

const messageGroup = "message"

func wireGroup(d declaration) string {
	switch {
	case wireGroups[d.name] != "":
		return wireGroups[d.name]
	case d.kind() == topology.ProtobufEnumType:
		return wireGroups["int32"]
	}
	return messageGroup
}

func (c *comparer) compareMessages(p *pair, old, updated declaration) {
	before, oldIsKnown := protobufFields(old)
	after, newIsKnown := protobufFields(updated)
	if !oldIsKnown || !newIsKnown {
		p.add(unchecked(updated.name))
		return
	}
	add := func(number string, d Difference) {
		d.Type = updated.name
		d.Member = topology.FieldKeyPrefix + number
		d.Facts = []string{old.name, number, old.facts[d.Member], updated.facts[d.Member]}
		d.OfSchema = true
		p.add(d)
	}
	if old.name != updated.name {
		add("", evolved("The message "+old.name+" is renamed to "+updated.name+"."))
	}
	numberOf := map[string]string{}
	for number, field := range after {
		numberOf[field.name] = number
	}
	isMoved := map[string]bool{} // by new number
	for _, number := range sortedKeys(before) {
		was := before[number]
		subject := theField(was.name, updated.name)
		if moved := numberOf[was.name]; moved != "" && moved != number {
			isMoved[moved] = true
			add(moved, incompatible(subject+" changes its number from "+number+" to "+moved+".",
				"Protobuf stores the number, so the new version silently loses the existing values, or reads them into another field.",
				"Give the field its old number again."))
		} else if is, isKept := after[number]; !isKept {
			add(number, removedField(subject, was, isReserved(updated, number)))
		} else if d, differs := c.compareProtobufFields(p, subject, was, is); differs {
			add(number, d)
		}
	}
	for _, number := range lists.Without(sortedKeys(after), sortedKeys(before)) {
		if !isMoved[number] {
			add(number, addedField(theField(after[number].name, updated.name), after[number], isReserved(old, number)))
		}
	}
}

func evolved(what string) Difference {
	return Difference{Kind: SchemaEvolved, Severity: finding.Compatible, What: what, Effect: "Each version can read the other's data."}
}

func incompatible(what, effect, fix string) Difference {
	return Difference{Kind: SchemaIncompatible, Severity: finding.Breaking, ChangesBytes: true, What: what, Effect: effect, Fix: fix}
}

func removedField(subject string, was protobufField, isReserved bool) Difference {
	d := Difference{
		Kind: FieldRemoved, Severity: finding.Caution, ChangesBytes: true,
		What:   subject + " is removed.",
		Effect: "Protobuf still reads the existing data, but the new version no longer sees this value.",
		Fix:    "Check that you no longer need the value.",
	}
	if !isReserved {
		d.Fix += " Add the field's number to “reserved”, so that no later field reads the old values."
	}
	if was.label == "required" {
		d.Effect += " " + oldCannotRead
	}
	return d
}

func addedField(subject string, is protobufField, wasReserved bool) Difference {
	switch {
	case is.label == "required":
		return incompatible(subject+" is added as a required field.", cannotRead, "Make the field optional.")
	case wasReserved:
		return incompatible(subject+" is added with a number that was reserved.",
			"The new version would read the values of a removed field into it.", "Give the field a number that was never used.")
	}
	return evolved(subject + " is added.")
}

func (c *comparer) compareProtobufFields(p *pair, subject string, was, is protobufField) (d Difference, differs bool) {
	before, after := c.old.find(was.fieldType), c.updated.find(is.fieldType)
	group := wireGroup(before)
	sameType := was.fieldType == is.fieldType
	if wireGroups[was.fieldType] == "" && wireGroups[is.fieldType] == "" && (sameType || before.kind() == after.kind()) {
		c.descend(p, was.fieldType, is.fieldType)
		sameType = sameType || before.facts != nil
	}
	changes := subject + " changes from " + was.label + " " + was.fieldType + " to " + is.label + " " + is.fieldType + "."
	isPacked := was.label == "repeated" && is.label != "repeated" && group != messageGroup && group != wireGroups["bytes"]
	readsAsBytes := group == messageGroup && is.fieldType == "bytes"
	switch {
	case group != wireGroup(after) && !readsAsBytes || isPacked:
		return incompatible(changes, "These are stored differently, so the new version silently loses or misreads the existing values.",
			"Keep the field as it was, and add a new field with a new number."), true
	case is.label == "required" && was.label != "required":
		return incompatible(changes, "The new version fails on existing data that lacks the field.", "Keep the field optional."), true
	case !sameType || was.label != is.label:
		return Difference{
			Kind: TypeChanged, Severity: finding.Caution, What: changes,
			Effect:       "Protobuf reads the existing data, but it cuts, drops or rejects each value that does not fit the new field.",
			ChangesBytes: (was.label == "repeated") != (is.label == "repeated"),
		}, true
	case was.name != is.name:
		d = evolved(subject + " is renamed to " + words.Quote(is.name) + ".")
		d.Effect = "Protobuf stores only the number, so each version can read the other's data, unless your serde writes JSON."
		return d, true
	}
	return d, false
}

// isReserved reads a fact such as "2, 9-11".
func isReserved(d declaration, number string) bool {
	n, _ := strconv.Atoi(number)
	for item := range strings.SplitSeq(d.facts[topology.ReservedKey], ",") {
		first, last, isRange := strings.Cut(strings.TrimSpace(item), "-")
		if !isRange {
			last = first
		}
		low, _ := strconv.Atoi(first)
		high, err := strconv.Atoi(last)
		if err == nil && low <= n && n <= high {
			return true
		}
	}
	return false
}

func compareProtobufEnums(p *pair, old, updated declaration) {
	before, after := old.facts.WithPrefix(topology.ConstantKeyPrefix), updated.facts.WithPrefix(topology.ConstantKeyPrefix)
	add := func(constant string, d Difference) {
		d.Type = updated.name
		d.Member = topology.ConstantKeyPrefix + constant
		d.Facts = []string{old.name, constant, before[constant], after[constant]}
		d.OfSchema = true
		p.add(d)
	}
	isUsed := map[string]bool{}
	for _, number := range after {
		isUsed[number] = true
	}
	for _, name := range sortedKeys(before) {
		subject := theConstant(name, updated.name)
		switch number, isKept := after[name]; {
		case isKept && number != before[name]:
			add(name, incompatible(subject+" changes its number from "+before[name]+" to "+number+".",
				"Protobuf stores the number, so the new version silently reads a different constant.",
				"Give the constant its old number again."))
		case !isKept && !isUsed[before[name]]:
			add(name, Difference{
				Kind: FieldRemoved, Severity: finding.Caution, What: subject + " is removed.",
				Effect: "The new version reads it from the existing data as UNRECOGNIZED, or as the default constant.",
				Fix:    "Keep the constant as long as such data exists.",
			})
		}
	}
	for _, name := range lists.Without(sortedKeys(after), sortedKeys(before)) {
		add(name, evolved(theConstant(name, updated.name)+" is added or renamed."))
	}
}
