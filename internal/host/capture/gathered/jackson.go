package gathered

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// bean applies the rules of a Jackson mapper that has its default settings, and the Kotlin module for a Kotlin class.
type bean struct {
	*lineage
	isJackson3 bool
}

// accessors are the members that Jackson takes for one property.
type accessors struct {
	implicitName  string
	field, getter *member
	annotations   annotations
	isShown       bool // the field or the getter is visible or annotated
	isIgnored     bool
	argument      int // the place in the constructor from 1, or 0
}

// marksProperty lists the annotations that make Jackson write a member which is not visible.
var marksProperty = []string{
	"JsonProperty", "JsonGetter", "JsonSerialize", "JsonView", "JsonFormat", "JsonTypeInfo", "JsonRawValue", "JsonUnwrapped",
	"JsonManagedReference", "JsonAnyGetter",
}

func (b bean) layout() layout {
	l := layout{annotations: b.inherited, id: b.typeID()}
	for _, m := range slices.Concat(b.methods, b.fields) {
		if m.Type != "" && m.Annotations.isOn("JsonValue") {
			l.properties = []property{m.as(wholeValue, m.Annotations)}
			return l
		}
	}
	all := b.collect()
	b.sort(all)
	for _, a := range all {
		m := cmp.Or(a.getter, a.field)
		if m == nil || a.isIgnored || b.leavesOut(a) {
			continue
		}
		p := m.as(b.nameOf(a), a.annotations)
		p.aliases = a.annotations.element("JsonAlias", "value")
		if a.field != nil {
			p.Member = Member{a.field.Name, a.field.owner.Name}
		}
		p.isHidden = !a.isShown
		if a.isShown || a.field != nil && a.field.Access&isTransient == 0 && b.visibility("fieldVisibility") == "" {
			l.properties = append(l.properties, p)
		}
	}
	return l
}

func (b bean) nameOf(a *accessors) string {
	return cmp.Or(a.annotations.explicitName(), b.inherited.applyNaming(a.implicitName))
}

func (a annotations) explicitName() string {
	return cmp.Or(a.first("JsonGetter", "value"), a.first("JsonProperty", "value"), a.first("JsonSetter", "value"))
}

// collect groups the members by the property's name in the code. A getter's annotations win over those of the other members.
func (b bean) collect() (all []*accessors) {
	byName := map[string]*accessors{}
	add := func(name string, m member) *accessors {
		if byName[name] == nil {
			byName[name] = &accessors{implicitName: name, annotations: annotations{}}
			all = append(all, byName[name])
		}
		maps.Copy(byName[name].annotations, m.Annotations)
		return byName[name]
	}
	for _, field := range b.fields {
		if strings.HasSuffix(field.Name, "$delegate") || field.Access&isTransient != 0 && len(field.Annotations) == 0 {
			continue
		}
		a := add(field.Name, field)
		a.field = &field
		isVisible := field.owner.isRecord() || field.Access&isTransient == 0 && b.isVisible(field, "fieldVisibility")
		a.isShown = isVisible || field.Annotations.has(marksProperty...)
	}
	for place, argument := range b.arguments {
		name := argument.Name
		if byName[name] == nil { // The class file has no names of parameters.
			name = cmp.Or(argument.Annotations.explicitName(), name)
		}
		add(name, argument).argument = place + 1
	}
	for _, method := range b.methods {
		if method.Type == "" && method.Access&isStatic == 0 && method.Name != "<init>" {
			add(b.propertyName(method, "set"), method)
		}
	}
	for _, method := range b.methods {
		if prefix, visibility := b.getterKind(method); method.Type != "" {
			isShown := prefix != "" && b.isVisible(method, visibility) || method.Annotations.has(marksProperty...)
			if a := add(b.propertyName(method, prefix), method); isShown {
				a.getter = &method
				a.isShown = true
			}
		}
	}
	for _, a := range all {
		// @JsonIgnore removes the whole property, unless another member has its own @JsonProperty.
		isKept := func(m *member) bool {
			return m != nil && m.Annotations.has(marksProperty...) && !m.Annotations.isOn("JsonIgnore")
		}
		a.isIgnored = a.annotations.isOn("JsonIgnore") && !isKept(a.field) && !isKept(a.getter)
	}
	return all
}

// getterKind returns a blank prefix for a method that is a getter only if it is annotated.
func (b bean) getterKind(method member) (prefix, visibility string) {
	isBoolean := method.Type == "boolean" || method.Type == "java.lang.Boolean"
	switch {
	case method.owner.isRecord() && b.hasField(method.Name):
		return "", ""
	case strings.HasPrefix(method.Name, "get") && method.Name != "get":
		return "get", "getterVisibility"
	case strings.HasPrefix(method.Name, "is") && method.Name != "is" && (isBoolean || method.owner.IsKotlin && b.hasField(method.Name)):
		return "is", "isGetterVisibility"
	}
	return "", ""
}

func (b bean) hasField(name string) bool {
	return slices.ContainsFunc(b.fields, func(field member) bool { return field.Name == name })
}

// propertyName gives getURL the name “url” in Jackson 2. Jackson 3 keeps “URL”, but matches getXCoord to a field xCoord.
func (b bean) propertyName(method member, prefix string) string {
	name, _, _ := strings.Cut(method.Name, "-") // Kotlin adds a hash if the type is a value class.
	rest, hasPrefix := strings.CutPrefix(name, prefix)
	if prefix == "" || !hasPrefix || rest == "" || prefix == "is" && method.owner.IsKotlin {
		return name
	}
	letters := []rune(rest)
	if b.isJackson3 && len(letters) > 1 && unicode.IsUpper(letters[1]) {
		at := slices.IndexFunc(b.fields, func(field member) bool {
			return strings.EqualFold(field.Name, rest) && strings.ContainsFunc(field.Name[:2], unicode.IsUpper)
		})
		if at < 0 {
			return rest
		}
		return b.fields[at].Name
	}
	for i := 0; i < len(letters) && unicode.IsUpper(letters[i]); i++ {
		letters[i] = unicode.ToLower(letters[i])
	}
	return string(letters)
}

// visibility is blank unless @JsonAutoDetect overrides the mapper's setting.
func (b bean) visibility(element string) string {
	return strings.TrimSuffix(b.inherited.first("JsonAutoDetect", element), "DEFAULT")
}

func (b bean) isVisible(m member, element string) bool {
	switch b.visibility(element) {
	case "ANY":
		return true
	case "NONE":
		return false
	case "NON_PRIVATE":
		return m.Access&isPrivate == 0
	case "PROTECTED_AND_PUBLIC":
		return m.Access&(isPublic|isProtected) != 0
	}
	return m.Access&isPublic != 0
}

func (b bean) leavesOut(a *accessors) bool {
	const ignored = "JsonIgnoreProperties"
	name := b.nameOf(a)
	included := b.inherited.element("JsonIncludeProperties", "value")
	return a.annotations.first("JsonProperty", "access") == "WRITE_ONLY" || a.annotations.has("JsonBackReference") ||
		len(included) > 0 && !slices.Contains(included, name) ||
		slices.Contains(b.inherited.element(ignored, "value"), name) && b.inherited.first(ignored, "allowGetters") != "true"
}

// sort puts the properties into the order in which Jackson writes them.
func (b bean) sort(all []*accessors) {
	listed := b.inherited.element("JsonPropertyOrder", "value")
	alphabetic := b.inherited.first("JsonPropertyOrder", "alphabetic")
	isAlphabetic := alphabetic == "true" || b.isJackson3
	type rank struct {
		group, place int
		name         string
	}
	ranks := map[*accessors]rank{}
	for place, a := range all {
		r := rank{group: 2}
		at := slices.IndexFunc(listed, func(name string) bool { return name == b.nameOf(a) || name == a.implicitName })
		// Jackson 2 moves a property to the end if an annotation names it. Before 2.18, it did that in a record too.
		isMoved := a.annotations.explicitName() != "" && !isAlphabetic
		switch {
		case at >= 0:
			r = rank{place: at}
		case isMoved && b.isRecord() && b.HasOldJackson:
			r.group = 3
		case a.field != nil && (b.isRecord() || b.IsKotlin):
			r = rank{group: 1, place: place}
		case a.argument > 0:
			r = rank{group: 1, place: a.argument}
		case isMoved:
			r.group = 3
		}
		if at < 0 && isAlphabetic && (r.group > 1 || !b.isJackson3) {
			r = rank{group: r.group, name: b.nameOf(a)}
		}
		ranks[a] = r
	}
	slices.SortStableFunc(all, func(x, y *accessors) int {
		return cmp.Or(ranks[x].group-ranks[y].group, ranks[x].place-ranks[y].place, strings.Compare(ranks[x].name, ranks[y].name))
	})
}

// typeID returns the name that @JsonTypeInfo writes for the class, or a blank.
func (b bean) typeID() string {
	if b.Access&isAbstract != 0 {
		return ""
	}
	given := b.Annotations.first("JsonTypeName", "value")
	for _, supertype := range b.supertypes {
		given = cmp.Or(given, supertype.Annotations.subtypes()[b.Name])
	}
	switch b.inherited.first("JsonTypeInfo", "use") {
	case "CLASS", "MINIMAL_CLASS":
		return stableName(b.Name)
	case "NAME":
		return cmp.Or(given, stableName(b.Name[strings.LastIndex(b.Name, ".")+1:]))
	case "SIMPLE_NAME":
		return cmp.Or(given, b.Name[strings.LastIndexAny(b.Name, ".$")+1:])
	}
	return given
}

// wordStart matches where Jackson puts a separator. It treats several capitals in a row as one word.
var wordStart = regexp.MustCompile(`([^A-Z_])([A-Z])`)

// applyNaming applies a class's @JsonNaming.
func (a annotations) applyNaming(name string) string {
	strategy := cmp.Or(a.element("JsonNaming", "value")...)
	separated := func(separator string) string { return wordStart.ReplaceAllString(name, "${1}"+separator+"${2}") }
	switch strategy[strings.LastIndex(strategy, "$")+1:] {
	case "SnakeCaseStrategy":
		return strings.ToLower(separated("_"))
	case "UpperSnakeCaseStrategy":
		return strings.ToUpper(separated("_"))
	case "KebabCaseStrategy":
		return strings.ToLower(separated("-"))
	case "LowerDotCaseStrategy":
		return strings.ToLower(separated("."))
	case "LowerCaseStrategy":
		return strings.ToLower(name)
	case "UpperCamelCaseStrategy":
		return strings.ToUpper(name[:1]) + name[1:]
	}
	return name
}
