package shape

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"topolens/internal/analysis/finding"
	"topolens/internal/util/words"
	"topolens/topology"
)

const losesField = "When the new version reads the existing data, it fails on the unknown field, or silently loses the value."

const onlyIfVisible = "Jackson does not store a field that is not public and has no public getter, unless your mapper is set to see " +
	"such fields. If it is not, the stored data does not change."

func (c *comparer) compareClasses(p *pair, old, updated declaration) {
	c.compareClassNames(p, old, updated)
	before, after := old.facts.WithPrefix(topology.FieldKeyPrefix), updated.facts.WithPrefix(topology.FieldKeyPrefix)
	hiddenBefore, hiddenAfter := old.facts.WithPrefix(topology.HiddenKeyPrefix), updated.facts.WithPrefix(topology.HiddenKeyPrefix)
	// Jackson refuses a class in which it sees nothing, so this mapper sees the hidden fields.
	if len(before) == 0 && len(hiddenBefore) > 0 {
		before = hiddenBefore
		maps.Copy(after, hiddenAfter)
		hiddenBefore, hiddenAfter = nil, nil
	}
	fields := c.compareFields(p, old, updated, before, after)
	if len(fields.kept) == len(before) && len(before) == len(after) {
		compareOrder(p, old, updated)
	}
	compareForms(p, old, updated, fields)
	compareVersions(p, old, updated)
	c.compareSubtypes(p, old, updated)

	// A field that becomes hidden or visible is already reported.
	maps.DeleteFunc(hiddenBefore, func(name, _ string) bool { return after[name] != "" })
	maps.DeleteFunc(hiddenAfter, func(name, _ string) bool { return before[name] != "" })
	if len(hiddenBefore)+len(hiddenAfter) > 0 {
		c.compareFields(c.doubtfulPart(p, onlyIfVisible), old, updated, hiddenBefore, hiddenAfter)
	}
}

// memberKey returns the key of a field's line in the sources file.
func (d declaration) memberKey(field string) string {
	if d.facts[topology.HiddenKeyPrefix+field] != "" {
		return topology.HiddenKeyPrefix + field
	}
	return topology.FieldKeyPrefix + field
}

func (c *comparer) compareFields(p *pair, old, updated declaration, before, after topology.Facts) fieldPairs {
	fields := pairFields(before, after, updated.facts.WithPrefix(topology.AliasKeyPrefix))
	add := func(field string, d Difference) {
		d.Type = updated.name
		d.Member = updated.memberKey(field)
		d.Facts = append([]string{old.name}, d.Facts...)
		p.add(c.blameSwitch(d, old, updated))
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
			What:   seemsRenamed(old.name, names),
			Effect: losesField,
			Fix:    c.keepName(names[0], updated),
		})
	}
	for _, name := range fields.removed {
		d := Difference{
			Kind: FieldRemoved, Severity: finding.Breaking, ChangesBytes: true, Facts: []string{name},
			What:   theField(name, old.name) + " is removed.",
			Effect: losesField,
		}
		if updated.facts[topology.HiddenKeyPrefix+name] != "" {
			d.What = theField(name, updated.name) + " is no longer public and has no public getter, so Jackson leaves it out by default."
			d.Fix = "Add “@JsonProperty” to the field."
		}
		add(name, d)
	}
	for _, name := range fields.added {
		d := Difference{
			Kind: FieldAdded, Severity: finding.Caution, ChangesBytes: true, Facts: []string{name},
			What:   theField(name, updated.name) + " is added.",
			Effect: "The existing data does not have it, so the new version reads null or 0, or fails if the field is required.",
		}
		if c.library == topology.GsonRules || c.library == topology.JavaRules {
			d.Fix = "Make the new version handle the missing value."
		}
		add(name, d)
	}
	return fields
}

// keepName gives the advice of the serde's own library.
func (c *comparer) keepName(name string, updated declaration) string {
	const keep = "Keep the old name in the stored data. "
	member := "field"
	if updated.facts[topology.HiddenKeyPrefix+name] != "" { // The field still has its name.
		member = "getter"
	}
	annotate := func(library, annotation string) string {
		return keep + "With " + library + ", add “@" + annotation + "(" + strconv.Quote(name) + ")” to the " + member + "."
	}
	switch c.library {
	case topology.JacksonRules, topology.Jackson3Rules:
		return annotate("Jackson", "JsonProperty")
	case topology.GsonRules:
		return annotate("Gson", "SerializedName")
	case topology.KotlinxRules:
		return annotate("kotlinx.serialization", "SerialName")
	}
	return "Give the field its old name again."
}

// blameSwitch moves a difference away from the class if the serde now stores another class. That class itself has not changed.
func (c *comparer) blameSwitch(d Difference, old, updated declaration) Difference {
	if old.name != updated.name && (c.updated.find(old.name).facts != nil || c.old.find(updated.name).facts != nil) {
		d.Type, d.Member = "", ""
		d.Fix = "Store " + old.name + " here again, or check that " + updated.name + " can read its data."
	}
	return d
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

func (c *comparer) compareClassNames(p *pair, old, updated declaration) {
	was, is := old.facts[topology.IDKey], updated.facts[topology.IDKey]
	d := Difference{
		Kind: TypeChanged, Severity: finding.Caution, Type: updated.name, Facts: []string{old.name, updated.name},
		What: "The class " + old.name + " is replaced by " + updated.name + ".",
	}
	switch {
	case was != "" && is != "" && was != is:
		d.Severity = finding.Breaking
		d.ChangesBytes = true
		d.Effect = "The existing data names the class " + words.Quote(was) + ", so the new version is expected to fail on it."
		d.Fix = "Keep the old name of the class."
		if was != old.name {
			d.Fix = "Give the class the type id " + words.Quote(was) + " again."
		}
		if old.name == updated.name {
			d.What = "The type id of " + old.name + " changes from " + words.Quote(was) + " to " + words.Quote(is) + "."
			d.Facts = append(d.Facts, was, is)
		}
	case old.name == updated.name || was != "" && was == is:
		return
	default:
		d.Effect = "If the serde stores the name of the class, the new version cannot read the existing data."
		d.Fix = "Check that the serde does not store class names. Java serialization, “@JsonTypeInfo” and the type headers of " +
			"Spring's JsonSerde do."
	}
	p.add(c.blameSwitch(d, old, updated))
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
	before, after := parseType(old, 0), parseType(updated, 0)
	howWell := c.compareTypes(p, before, after)
	// Java serialization converts nothing, not even a long to a Long.
	if howWell == unlike || c.updated.rules == topology.JavaRules && len(before.arguments)+len(after.arguments) == 0 {
		d.ChangesBytes = true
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
		id := c.old.find(name).facts[topology.IDKey]
		at := slices.IndexFunc(added, func(other string) bool { return id != "" && c.updated.find(other).facts[topology.IDKey] == id })
		if at >= 0 {
			c.descend(p, name, added[at])
			added = slices.Delete(added, at, at+1)
			continue
		}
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
