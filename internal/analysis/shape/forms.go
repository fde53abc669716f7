package shape

import (
	"maps"
	"slices"
	"strings"

	"topolens/internal/analysis/finding"
	"topolens/internal/util/words"
	"topolens/topology"
)

// dependsOnCode lists the annotations whose effect depends on the user's own code, or on a setting of the library.
var dependsOnCode = []string{"JsonSerialize", "JsonDeserialize", "JsonAdapter", "Serializable", "Expose", "Since", "Until"}

// compareForms compares the annotations that change how the class, or a field that both versions have, is written.
func compareForms(p *pair, old, updated declaration, fields fieldPairs) {
	before, after := old.facts.WithPrefix(topology.FormKeyPrefix), updated.facts.WithPrefix(topology.FormKeyPrefix)
	oldNames := map[string]string{"": ""}
	for _, name := range fields.kept {
		oldNames[name] = name
	}
	for _, names := range fields.aliased {
		oldNames[names[1]] = names[0]
		for key, text := range maps.Clone(before) {
			if annotation, field, _ := strings.Cut(key, "."); field == names[0] {
				before[annotation+"."+names[1]] = text
			}
		}
	}
	both := maps.Clone(before)
	maps.Copy(both, after)
	for _, key := range sortedKeys(both) {
		annotation, field, _ := strings.Cut(key, ".")
		if _, isKept := oldNames[field]; !isKept || before[key] == after[key] {
			continue
		}
		d := changedForm(annotation, before[key], after[key])
		d.Type = updated.name
		d.Facts = []string{old.name, key, before[key], after[key]}
		if field == "" {
			d.What = "The class " + updated.name + d.What
		} else {
			d.What = theField(field, updated.name) + d.What
			d.Member = updated.memberKey(field)
		}
		p.add(d)
	}
}

// changedForm leaves the subject of the sentence to the caller.
func changedForm(annotation, was, is string) Difference {
	code := func(elements string) string {
		return words.Quote("@" + strings.TrimSuffix(annotation+"("+elements+")", "(true)"))
	}
	d := Difference{
		Kind: TypeChanged, Severity: finding.Breaking, ChangesBytes: true,
		OnlyInKeys: topology.MattersOnlyInKeys(topology.FormKeyPrefix + annotation),
		What:       " changes from " + code(was) + " to " + code(is) + ".",
		Effect:     "The existing data has the old form. Unless the new version reads that form too, it fails or reads wrong values.",
		Fix:        "Undo the change of the annotation. If a test shows that the new version reads the old bytes, accept this change.",
	}
	if was == "" {
		d.What = " gets " + code(is) + "."
	} else if is == "" {
		d.What = " loses " + code(was) + "."
	}
	if slices.Contains(dependsOnCode, annotation) {
		d.Severity = finding.Caution
		d.ChangesBytes = annotation != "JsonDeserialize"
		d.Fix = "Test that the new version reads the old bytes."
	}
	return d
}

// compareVersions compares the serialVersionUID of the class, which has the key “this”, and those of its superclasses.
func compareVersions(p *pair, old, updated declaration) {
	before, after := old.facts.WithPrefix(topology.VersionKeyPrefix), updated.facts.WithPrefix(topology.VersionKeyPrefix)
	if old.name != updated.name {
		return
	}
	if before["this"] == "" && after["this"] != "" {
		p.add(unchecked("the serialVersionUID of " + updated.name))
	}
	for _, key := range sortedKeys(before) {
		class, was, is := key, before[key], after[key]
		if key == "this" {
			class = updated.name
		}
		d := Difference{Kind: TypeChanged, Severity: finding.Breaking, ChangesBytes: true, Type: updated.name}
		d.Facts = []string{class, was, is}
		switch {
		case was == topology.UnknownFact || is == topology.UnknownFact || is == "" && key == "this":
			d = unchecked("the serialVersionUID of " + class)
		case was == is:
			continue
		case is == "":
			d.What = "The class " + updated.name + " no longer extends " + class + "."
			d.Effect = "Java serialization silently drops the existing values of that superclass's fields."
			d.Fix = "Keep the superclass and its name."
		default:
			d.What = "The serialVersionUID of " + class + " changes from " + was + " to " + is + "."
			d.Effect = "Java serialization throws InvalidClassException when it reads the existing data."
			d.Fix = "Declare “private static final long serialVersionUID = " + was + "L;” in " + class +
				", so that a changed field or method does not change the number."
		}
		p.add(d)
	}
}
