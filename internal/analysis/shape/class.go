package shape

import (
	"strconv"
	"strings"

	"topolens/internal/analysis/finding"
	"topolens/internal/util/words"
	"topolens/topology"
)

const losesField = "When the new version reads the existing data, it fails on the unknown field, or silently loses the value."

// compareClasses assumes that the serde stores each field by its name, as JSON does.
func (c *comparer) compareClasses(p *pair, old, updated declaration) {
	compareClassNames(p, old, updated)
	before, after := old.facts.WithPrefix(topology.FieldKeyPrefix), updated.facts.WithPrefix(topology.FieldKeyPrefix)
	fields := pairFields(before, after, updated.facts.WithPrefix(topology.AliasKeyPrefix))
	add := func(field string, d Difference) {
		d.Type = updated.name
		d.Member = topology.FieldKeyPrefix + field
		d.Facts = append([]string{old.name}, d.Facts...)
		p.add(d)
	}
	compareField := func(was, is string) {
		if d, differs := c.compareFieldTypes(p, theField(is, updated.name), before[was], after[is]); differs {
			d.Facts = append([]string{was}, d.Facts...)
			add(is, d)
		}
	}
	for _, name := range fields.kept {
		compareField(name, name)
	}
	for _, names := range fields.aliased {
		add(names[1], renamedWithAlias(updated.name, names))
		compareField(names[0], names[1])
	}
	for _, names := range fields.renamed {
		add(names[1], Difference{
			Kind: FieldRenamed, Severity: finding.Breaking, ChangesBytes: true, Facts: names[:],
			What:   seemsRenamed(updated.name, names),
			Effect: losesField,
			Fix:    "Keep the old name in the stored data. With Jackson, add “@JsonProperty(" + strconv.Quote(names[0]) + ")” to the field.",
		})
	}
	for _, name := range fields.removed {
		add(name, Difference{
			Kind: FieldRemoved, Severity: finding.Breaking, ChangesBytes: true, Facts: []string{name},
			What:   theField(name, updated.name) + " is removed.",
			Effect: losesField,
		})
	}
	for _, name := range fields.added {
		add(name, Difference{
			Kind: FieldAdded, Severity: finding.Caution, ChangesBytes: true, Facts: []string{name},
			What:   theField(name, updated.name) + " is added.",
			Effect: "The existing data does not have it, so the new version reads null or 0, or fails if the field is required.",
		})
	}
	if len(fields.kept) == len(before) && len(before) == len(after) {
		compareOrder(p, old, updated)
	}
	c.compareSubtypes(p, old, updated)
}

func compareOrder(p *pair, old, updated declaration) {
	was, wasKnown := old.facts.Get(topology.OrderKey)
	is, isKnown := updated.facts.Get(topology.OrderKey)
	if wasKnown && isKnown && was != is {
		p.add(Difference{
			Kind: TypeChanged, Severity: finding.Caution, Type: updated.name, Facts: []string{old.name, was, is},
			What:         "The fields of " + updated.name + " change their order.",
			ChangesBytes: true,
			OnlyInKeys:   true,
		})
	}
}

func seemsRenamed(owner string, names [2]string) string {
	return theField(names[0], owner) + " is replaced by " + words.Quote(names[1]) + ", so it seems to be renamed."
}

func renamedWithAlias(owner string, names [2]string) Difference {
	return Difference{
		Kind: FieldRenamed, Severity: finding.Caution, ChangesBytes: true, Facts: []string{names[0], names[1], "alias"},
		What:   theField(names[0], owner) + " is renamed to " + words.Quote(names[1]) + ", with an alias for the old name.",
		Effect: "The new version reads the existing data. " + oldCannotRead,
		Fix:    "Do not use a rolling deploy, and keep the alias as long as data with the old name exists.",
	}
}

func compareClassNames(p *pair, old, updated declaration) {
	if old.name == updated.name {
		return
	}
	p.add(Difference{
		Kind: TypeChanged, Severity: finding.Caution, Type: updated.name, Facts: []string{old.name, updated.name},
		What:   "The class " + old.name + " is replaced by " + updated.name + ".",
		Effect: "If the serde stores the name of the class, the new version cannot read the existing data.",
		Fix: "Check that the serde does not store class names. Java serialization, “@JsonTypeInfo” and the type headers of " +
			"Spring's JsonSerde do.",
	})
}

func (c *comparer) compareFieldTypes(p *pair, field, old, updated string) (d Difference, differs bool) {
	if old == topology.UnknownFact || updated == topology.UnknownFact {
		return unchecked("t" + strings.TrimPrefix(field, "T")), true
	}
	d = Difference{
		Kind: TypeChanged, Severity: finding.Caution, Facts: []string{old, updated},
		What:         field + " changes from " + old + " to " + updated + ".",
		Effect:       "The new version fails on each existing value that it cannot convert, or reads a different value.",
		ChangesBytes: !isWidened(old, updated),
	}
	howWell := c.compareTypes(p, parseType(old, 0), parseType(updated, 0))
	if howWell == unlike {
		d.Severity = finding.Breaking
		d.Effect = cannotRead
	}
	return d, howWell != same
}

// isWidened reports whether only the boxing or the size of a whole number changes. JSON writes the same text for these.
func isWidened(old, updated string) bool {
	isWhole := func(name string) bool {
		name = strings.ToLower(strings.TrimPrefix(name, "java.lang."))
		return name == "short" || name == "int" || name == "integer" || name == "long"
	}
	return isWhole(old) && isWhole(updated) || strings.EqualFold("java.lang."+old, updated) || strings.EqualFold(old, "java.lang."+updated)
}

func (c *comparer) compareSubtypes(p *pair, old, updated declaration) {
	before, after := old.facts[topology.SubtypesKey], updated.facts[topology.SubtypesKey]
	if before == topology.UnknownFact || after == topology.UnknownFact {
		p.add(unchecked("the subtypes of " + updated.name))
		return
	}
	gone, added := c.pairAlternatives(p, alternatives(before), alternatives(after))
	for _, name := range gone {
		p.add(Difference{
			Kind: FieldRemoved, Severity: finding.Breaking, Type: updated.name, Facts: []string{old.name, name},
			What:   "The subtype " + name + " of " + updated.name + " is removed or renamed.",
			Effect: "The new version is expected to fail on existing data of that subtype.",
			Fix:    "Keep the subtype as long as such data exists. If you only renamed the class and kept its type id, accept this change.",
		})
	}
	for _, name := range added {
		p.add(Difference{
			Kind: FieldAdded, Severity: finding.Caution, Type: name, Facts: []string{old.name, name},
			What:   "The subtype " + name + " of " + updated.name + " is added.",
			Effect: oldCannotRead,
			Fix:    noRollingDeploy,
		})
	}
}

const noRollingDeploy = "Do not use a rolling deploy, unless the old version can read the new data."

func compareEnums(p *pair, old, updated declaration) {
	compareClassNames(p, old, updated)
	before, after := old.facts.WithPrefix(topology.ConstantKeyPrefix), updated.facts.WithPrefix(topology.ConstantKeyPrefix)
	add := func(constant string, d Difference) {
		d.Type = updated.name
		d.Member = topology.ConstantKeyPrefix + constant
		d.Facts = []string{old.name, constant}
		p.add(d)
	}
	hasMoved := false
	for _, name := range sortedKeys(before) {
		position, isKept := after[name]
		if !isKept {
			add(name, Difference{
				Kind: FieldRemoved, Severity: finding.Breaking,
				What:   theConstant(name, updated.name) + " is removed or renamed.",
				Effect: "The new version is expected to fail on existing data that has this constant.",
				Fix:    "Keep the constant as long as such data exists.",
			})
		} else if position != before[name] && !hasMoved {
			hasMoved = true
			add(name, Difference{
				Kind: TypeChanged, Severity: finding.Caution, NeedsPositions: true,
				What:   "The constants of " + updated.name + " change their positions.",
				Effect: "If the serde stores a constant's ordinal(), the new version silently reads a different constant.",
				Fix:    "Add new constants at the end, or check that the serde stores their names.",
			})
		}
	}
	for _, name := range without(sortedKeys(after), sortedKeys(before)) {
		add(name, Difference{
			Kind: FieldAdded, Severity: finding.Caution,
			What:   theConstant(name, updated.name) + " is added.",
			Effect: oldCannotRead,
			Fix:    noRollingDeploy,
		})
	}
}
