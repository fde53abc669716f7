package gathered

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"topolens/topology"
)

// annotations has the values of each element, by the class of the annotation. The agent copies only those of serialization libraries.
// Their simple names do not collide between libraries.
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

func (a annotations) first(annotation, element string) string {
	return cmp.Or(a.element(annotation, element)...)
}

// isOn is for an annotation that can be turned off, as in @JsonIgnore(false).
func (a annotations) isOn(annotation string) bool {
	return a.has(annotation) && a.first(annotation, "value") != "false" && a.first(annotation, "enabled") != "false"
}

// subtypes returns the classes in @JsonSubTypes, with the name that it gives them or a blank.
func (a annotations) subtypes() map[string]string {
	names := map[string]string{}
	for i := 0; ; i++ {
		entry := func(element string) string { return a.first("JsonSubTypes", "value"+strconv.Itoa(i)+"."+element) }
		if entry("value") == "" {
			return names
		}
		names[entry("value")] = cmp.Or(entry("name"), entry("names"))
	}
}

// form is an annotation that changes how a class or a field is written, and those of its elements that do.
type form struct {
	annotation, elements string
	worksAlone           bool // it has an effect without any of the elements
}

var jacksonForms = []form{
	{"JsonTypeInfo", "use include property", false},
	{"JsonFormat", "shape pattern timezone locale", false},
	{"JsonIdentityInfo", "generator property", false},
	{"JsonIdentityReference", "alwaysAsId", false},
	{"JsonInclude", "value content", false},
	{"JsonSerialize", "using contentUsing keyUsing nullsUsing converter contentConverter as", false},
	{"JsonDeserialize", "using contentUsing keyUsing converter contentConverter", false},
	{"JsonUnwrapped", "prefix suffix", true},
	{"JsonValue", "", true},
	{"JsonRawValue", "", true},
	{"JsonAnyGetter", "", true},
}

var gsonForms = []form{
	{"JsonAdapter", "value", false}, {"Expose", "serialize deserialize", true}, {"Since", "value", false}, {"Until", "value", false},
}

var formsOf = map[topology.Rules][]form{
	topology.JacksonRules:  jacksonForms,
	topology.Jackson3Rules: jacksonForms,
	topology.GsonRules:     gsonForms,
	topology.FieldRules:    gsonForms,
	topology.KotlinxRules: {
		{"Serializable", "with", false}, {"JsonClassDiscriminator", "discriminator", false}, {"ProtoNumber", "number", false},
	},
}

// saysNothing lists the elements that only repeat the default.
var saysNothing = []string{"include=PROPERTY", "property=", "shape=ANY", "pattern=", "prefix=", "suffix=", "value=USE_DEFAULTS"}

// forms returns a text such as “use=NAME, property=type” for each annotation that changes the stored form by these rules.
func (a annotations) forms(rules topology.Rules) map[string]string {
	texts := map[string]string{}
	for _, f := range formsOf[rules] {
		if !a.isOn(f.annotation) {
			continue
		}
		var set []string
		for element := range strings.FieldsSeq(f.elements) {
			if values := a.element(f.annotation, element); len(values) > 0 && !slices.Contains(saysNothing, element+"="+values[0]) {
				set = append(set, element+"="+values[0])
			}
		}
		if len(set) > 0 || f.worksAlone {
			texts[f.annotation] = cmp.Or(strings.Join(set, ", "), "true")
		}
	}
	return texts
}
