package gathered

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// annotations has the values of each element, by the class of the annotation. The agent copies only those of serialization libraries.
type annotations map[string]map[string][]string

func (a annotations) has(simpleNames ...string) bool {
	for class := range a {
		if slices.Contains(simpleNames, simpleName(class)) {
			return true
		}
	}
	return false
}

func (a annotations) element(annotation, element string) (values []string) {
	for _, class := range slices.Sorted(maps.Keys(a)) {
		if simpleName(class) == annotation {
			values = append(values, a[class][element]...)
		}
	}
	return values
}

// storedName is blank if no annotation renames the field.
func (a annotations) storedName() string {
	var names []string
	for _, annotation := range []string{"JsonProperty", "JsonGetter", "JsonSetter", "SerializedName", "SerialName", "JsonbProperty"} {
		names = append(names, a.element(annotation, "value")...)
	}
	return cmp.Or(append(names, a.element("Json", "name")...)...)
}

func (a annotations) aliases() []string {
	return slices.Concat(a.element("JsonAlias", "value"), a.element("SerializedName", "alternate"), a.element("JsonNames", "names"))
}

func (a annotations) marksProperty() bool {
	return a.has("JsonProperty", "JsonGetter", "JsonbProperty")
}

func (a annotations) isIgnored() bool {
	return a.has("Transient", "JsonbTransient") || a.has("JsonIgnore") && !slices.Contains(a.element("JsonIgnore", "value"), "false")
}

// ignores applies a class's @JsonIgnoreProperties. With allowGetters, Jackson still writes the field.
func (a annotations) ignores(name string) bool {
	const annotation = "JsonIgnoreProperties"
	return slices.Contains(a.element(annotation, "value"), name) && !slices.Contains(a.element(annotation, "allowGetters"), "true")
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
