package gathered

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"topolens/topology"
)

// givenName is blank if no annotation of the library renames the field or the constant.
func (a annotations) givenName(rules topology.Rules) string {
	gson, kotlinx := a.first("SerializedName", "value"), a.first("SerialName", "value")
	switch rules {
	case topology.JacksonRules, topology.Jackson3Rules:
		return a.explicitName()
	case topology.GsonRules:
		return gson
	case topology.KotlinxRules:
		return kotlinx
	case topology.FieldRules:
		return cmp.Or(gson, kotlinx, a.first("JsonbProperty", "value"), a.first("Json", "name"))
	}
	return ""
}

// fieldLayout is for the libraries that store each field which is not transient, whatever its visibility.
func (l *lineage) fieldLayout(rules topology.Rules) layout {
	stored := layout{annotations: l.Annotations}
	fields := slices.Clone(l.fields)
	if rules == topology.GsonRules { // Gson writes the inherited fields last.
		slices.SortStableFunc(fields, func(a, b member) int { return slices.Index(l.classes, a.owner) - slices.Index(l.classes, b.owner) })
	}
	for _, field := range fields {
		all := field.Annotations
		if rules != topology.GsonRules {
			all = l.annotationsOf(field)
		}
		isLeftOut := rules != topology.GsonRules && (all.has("Transient", "JsonbTransient") || strings.HasSuffix(field.Name, "$delegate"))
		if isLeftOut || field.Access&isTransient != 0 {
			continue
		}
		p := field.as(cmp.Or(all.givenName(rules), field.Name), all)
		if rules != topology.KotlinxRules {
			p.aliases = all.element("SerializedName", "alternate")
		}
		if rules != topology.GsonRules {
			p.aliases = append(p.aliases, all.element("JsonNames", "names")...)
		}
		stored.properties = append(stored.properties, p)
	}
	// kotlinx.serialization names a class in the data only if it is written as one of its supertypes.
	isSubtype := slices.ContainsFunc(l.supertypes[1:], func(class *rawClass) bool { return class.Annotations.has("Serializable") })
	if rules != topology.GsonRules && isSubtype && l.Access&isAbstract == 0 {
		stored.id = cmp.Or(l.Annotations.first("SerialName", "value"), strings.ReplaceAll(l.Name, "$", "."))
	}
	// An unknown library may be Java serialization.
	if rules == topology.FieldRules && l.DeclaredVersion != "" {
		stored.versions = map[string]string{wholeValue: l.DeclaredVersion}
	}
	return stored
}

// annotationsOf adds those of the field's getter. Kotlin keeps a property's annotations on a method such as getTotal$annotations.
func (l *lineage) annotationsOf(field member) annotations {
	all := annotations{}
	maps.Copy(all, field.Annotations)
	for _, method := range l.methods {
		name, _, _ := strings.Cut(method.Name, "$")
		name, _, _ = strings.Cut(name, "-")
		if name == field.Name || strings.EqualFold(name, "get"+field.Name) {
			maps.Copy(all, method.Annotations)
		}
	}
	return all
}

// serialized applies the rules of Java serialization, which names each class and checks its serialVersionUID.
func (l *lineage) serialized() layout {
	stored := layout{id: stableName(l.Name), versions: map[string]string{}}
	classes := l.serializableClasses()
	for _, field := range l.fields {
		if field.Access&isTransient == 0 && slices.Contains(classes, field.owner) {
			stored.properties = append(stored.properties, field.as(field.Name, nil))
		}
	}
	for i, class := range classes {
		name := stableName(class.Name)
		if i == 0 {
			name = wholeValue
		}
		if class.Access&isInterface == 0 && !class.isRecord() { // The number of a record is not checked.
			stored.versions[name] = cmp.Or(class.DeclaredVersion, class.ComputedVersion, unknown)
		}
	}
	return stored
}

// serializableClasses leaves out the highest superclasses while they implement no interface, because these cannot be Serializable.
func (l *lineage) serializableClasses() []*rawClass {
	classes := l.classes
	for l.foreign == "" && len(classes) > 0 && len(classes[len(classes)-1].Interfaces) == 0 {
		classes = classes[:len(classes)-1]
	}
	return classes
}
