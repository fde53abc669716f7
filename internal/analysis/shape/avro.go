//go:build !first

package shape

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/twmb/avro"

	"topolens/internal/analysis/finding"
	"topolens/internal/util/lists"
	"topolens/internal/util/words"
	"topolens/topology"
)

// compareAvro lets the Avro library decide whether each version can read the other's data.
// It then compares the fields, because Avro accepts some changes that silently lose a value, such as a renamed field with a default.
func compareAvro(p *pair, old, updated declaration) {
	oldText, oldIsKnown := old.facts.Get(topology.SchemaKey)
	newText, newIsKnown := updated.facts.Get(topology.SchemaKey)
	if oldIsKnown && oldText == newText {
		return
	}
	before, oldErr := avro.Parse(oldText)
	after, newErr := avro.Parse(newText)
	if !oldIsKnown || !newIsKnown || errors.Join(oldErr, newErr) != nil {
		p.add(unchecked("the Avro schema " + updated.name))
		return
	}
	add := func(d Difference) {
		d.OfSchema = true
		p.add(d)
	}
	changes := compareNamedTypes(before.Root(), after.Root())
	schema := "The Avro schema " + updated.name
	if err := avro.CheckCompatibility(before, after); err != nil {
		add(unreadable(schema, updated.name, changes, err))
		return
	}
	changesBytes := string(before.Canonical()) != string(after.Canonical())
	if len(changes) == 0 {
		d := evolved(schema + " changes its defaults, its properties or the order of its fields.")
		d.Type = updated.name
		d.Facts = []string{old.name}
		changes = append(changes, d)
	}
	oldCanRead := avro.CheckCompatibility(after, before) == nil
	for _, d := range changes {
		d.ChangesBytes = changesBytes
		d.NeedsWriterSchema = changesBytes
		if !oldCanRead && d.Severity == finding.Compatible {
			d.Kind = FieldAdded
			d.Severity = finding.Caution
			d.Effect = "The new version reads the existing data. " + oldCannotRead
			d.Fix = noRollingDeploy
		}
		add(d)
	}
}

// unreadable describes the library's error, at the line of the changed field that the error names.
func unreadable(schema, name string, changes []Difference, err error) Difference {
	d := incompatible(schema+" cannot read data that has the old schema.", "", "")
	d.Fix = "Give each new field a default, and keep the types of the existing fields."
	d.Type = name
	d.Facts = []string{name}
	d.Effect = cannotRead
	cause, isDetailed := errors.AsType[*avro.CompatibilityError](err)
	if !isDetailed {
		return d
	}
	d.What += " At " + words.Quote(cause.Path) + ", Avro reports: " + cause.Detail + "."
	field := topology.FieldKeyPrefix + cause.Path[strings.LastIndex(cause.Path, ".")+1:]
	if at := slices.IndexFunc(changes, func(change Difference) bool { return change.Member == field }); at >= 0 {
		d.Type = changes[at].Type
		d.Member = field
	}
	for _, change := range changes { // The library stops at the first error, and an acceptance must not cover further changes.
		d.Facts = append(d.Facts, change.Facts...)
	}
	return d
}

// compareNamedTypes pairs the records and enums of two schemas by name or alias, as Avro does.
func compareNamedTypes(old, updated *avro.SchemaNode) (changes []Difference) {
	before := map[string]*avro.SchemaNode{}
	eachNamedType(old, func(named *avro.SchemaNode) { before[fullName(named)] = named })
	eachNamedType(old, func(named *avro.SchemaNode) { before[simpleName(named.Name)] = named })
	eachNamedType(updated, func(named *avro.SchemaNode) {
		names := []string{fullName(named), simpleName(named.Name)}
		for _, alias := range named.Aliases {
			names = append(names, simpleName(alias))
		}
		if at := slices.IndexFunc(names, func(name string) bool { return before[name] != nil }); at >= 0 {
			changes = append(changes, compareRecords(before[names[at]], named)...)
		}
	})
	return changes
}

func eachNamedType(node *avro.SchemaNode, visit func(*avro.SchemaNode)) {
	if node == nil {
		return
	}
	if node.Type == "record" || node.Type == "error" || node.Type == "enum" {
		visit(node)
	}
	for i := range node.Fields {
		eachNamedType(&node.Fields[i].Type, visit)
	}
	for i := range node.Branches {
		eachNamedType(&node.Branches[i], visit)
	}
	eachNamedType(node.Items, visit)
	eachNamedType(node.Values, visit)
}

func simpleName(name string) string { return name[strings.LastIndex(name, ".")+1:] }

func fullName(node *avro.SchemaNode) string {
	if node.Namespace == "" || strings.Contains(node.Name, ".") {
		return node.Name
	}
	return node.Namespace + "." + node.Name
}

// typeInWords gives a named type only its name, so that its definition and a reference to it are equal.
func typeInWords(node *avro.SchemaNode) string {
	var branches []string
	for i := range node.Branches {
		branches = append(branches, typeInWords(&node.Branches[i]))
	}
	switch {
	case branches != nil:
		slices.Sort(branches)
		return strings.Join(branches, " or ")
	case node.Type == "array" && node.Items != nil:
		return "array<" + typeInWords(node.Items) + ">"
	case node.Type == "map" && node.Values != nil:
		return "map<" + typeInWords(node.Values) + ">"
	case node.Type == "record" || node.Type == "error" || node.Type == "enum" || node.Type == "fixed":
		return simpleName(node.Name)
	case node.LogicalType == "decimal":
		return "decimal(" + strconv.Itoa(node.Precision) + ", " + strconv.Itoa(node.Scale) + ")"
	case node.LogicalType != "":
		return node.LogicalType
	}
	return simpleName(node.Type)
}

func avroFields(record *avro.SchemaNode) (types, aliases topology.Facts) {
	types = topology.Facts{}
	aliases = topology.Facts{}
	for i, field := range record.Fields {
		types[field.Name] = typeInWords(&record.Fields[i].Type)
		for _, alias := range field.Aliases {
			aliases[alias] = field.Name
		}
	}
	return types, aliases
}

// compareRecords lists the changed fields of two records, or the changed symbols of two enums.
// The severities assume that Avro accepts the change.
func compareRecords(old, updated *avro.SchemaNode) (changes []Difference) {
	owner := fullName(updated)
	add := func(field string, d Difference, facts ...string) {
		d.Type = owner
		d.Member = topology.FieldKeyPrefix + field
		d.Facts = append([]string{fullName(old), field}, facts...)
		changes = append(changes, d)
	}
	before, _ := avroFields(old)
	after, aliases := avroFields(updated)
	fields := pairFields(before, after, aliases)
	compareField := func(was, is string) {
		if before[was] != after[is] {
			add(is, Difference{
				Kind: TypeChanged, Severity: finding.Caution,
				What:   theField(is, owner) + " changes from " + before[was] + " to " + after[is] + ".",
				Effect: "Avro reads the existing values, but does not convert their unit or meaning. " + oldCannotRead,
			}, before[was], after[is])
		}
	}
	for _, name := range fields.kept {
		compareField(name, name)
	}
	for _, names := range fields.aliased {
		add(names[1], renamedWithAlias(owner, names), names[0], "alias")
		compareField(names[0], names[1])
	}
	for _, names := range fields.renamed {
		add(names[1], Difference{
			Kind: FieldRenamed, Severity: finding.Breaking,
			What:   seemsRenamed(owner, names),
			Effect: "Avro accepts this, but the new version silently reads the field's default instead of the existing value.",
			Fix:    "Keep the old name, or add \"aliases\": [" + strconv.Quote(names[0]) + "] to the field.",
		}, names[0])
	}
	for _, name := range fields.removed {
		add(name, Difference{
			Kind: FieldRemoved, Severity: finding.Caution,
			What:   theField(name, owner) + " is removed.",
			Effect: "Avro still reads the existing data, but the value is lost. Without a default, the old version cannot read new data.",
			Fix:    "Check that you no longer need the value.",
		})
	}
	for _, name := range fields.added {
		add(name, evolved(theField(name, owner)+" is added with a default."))
	}
	for _, symbol := range lists.Without(old.Symbols, updated.Symbols) {
		add(symbol, Difference{
			Kind: FieldRemoved, Severity: finding.Caution,
			What:   theConstant(symbol, owner) + " is removed.",
			Effect: "The new version silently reads the enum's default instead.",
			Fix:    "Keep the constant as long as such data exists.",
		})
	}
	for _, symbol := range lists.Without(updated.Symbols, old.Symbols) {
		add(symbol, evolved(theConstant(symbol, owner)+" is added."))
	}
	return changes
}
