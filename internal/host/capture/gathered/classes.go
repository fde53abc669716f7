package gathered

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"topolens/topology"
)

// No field can have these names.
const (
	superclassValue = "super" // the data of a class such as "Items extends ArrayList<Item>"
	wholeValue      = "this"  // the one value that @JsonValue writes for a class
)

// layout is what one library stores of a class.
type layout struct {
	properties  []property // in the order of writing
	annotations annotations
	id          string            // the name of the class in the stored data, or blank
	versions    map[string]string // serialVersionUID, by the superclass or wholeValue
}

type property struct {
	Member
	storedName, javaType string
	aliases              []string
	annotations          annotations
	isHidden             bool // only a mapper that is set to see private fields stores it
}

func (m member) as(storedName string, all annotations) property {
	return property{Member: Member{m.Name, m.owner.Name}, storedName: storedName, javaType: m.Type, annotations: all}
}

// addClass applies the rules of every library, because the serdes are certain only after the drafts are united.
func (c *catalog) addClass(j *journal, class *rawClass) {
	name := c.names[class.Name]
	l := lineageOf(j, class)
	if l == nil {
		c.put(name, topology.Facts{topology.KindKey: unknown})
		return
	}
	v, members := views{}, map[string]Member{}
	for _, rules := range topology.AllRules {
		if class.Access&isEnum != 0 {
			v[rules] = l.enumFacts(rules, members)
		} else {
			v[rules] = c.classFacts(j, l, rules, members)
		}
	}
	c.putViews(name, v)
	c.classes[name] = Class{class.Name, members}
}

// limitedTo drops the members that none of the class's libraries stores.
func (class Class) limitedTo(facts topology.Facts) Class {
	members := maps.Clone(class.Members)
	maps.DeleteFunc(members, func(key string, _ Member) bool {
		isStoredBy := func(rules topology.Rules) bool { return facts[string(rules)+":"+key] != "" }
		return facts[key] == "" && !slices.ContainsFunc(topology.AllRules, isStoredBy)
	})
	return Class{class.Name, members}
}

func isJackson(rules topology.Rules) bool {
	return rules == topology.JacksonRules || rules == topology.Jackson3Rules
}

func (l *lineage) enumFacts(rules topology.Rules, members map[string]Member) topology.Facts {
	facts := topology.Facts{topology.KindKey: topology.EnumType}
	constants := slices.DeleteFunc(slices.Clone(l.Fields), func(field rawMember) bool { return field.Access&isEnum == 0 })
	for position, constant := range constants {
		key := topology.ConstantKeyPrefix + cmp.Or(constant.Annotations.givenName(rules), constant.Name)
		facts[key] = strconv.Itoa(position)
		members[key] = Member{constant.Name, l.Name}
	}
	addForms(facts, l.inherited, rules, "")
	for _, m := range slices.Concat(l.fields, l.methods) {
		if isJackson(rules) && m.Annotations.isOn("JsonValue") {
			facts[topology.FormKeyPrefix+"JsonValue"] = "true"
		}
	}
	if rules == topology.JavaRules {
		facts[topology.IDKey] = l.Name
	}
	return facts
}

func (c *catalog) classFacts(j *journal, l *lineage, rules topology.Rules, members map[string]Member) topology.Facts {
	facts := topology.Facts{topology.KindKey: topology.ClassType}
	stored := l.layout(rules)
	var order []string
	hasVisible := slices.ContainsFunc(stored.properties, func(p property) bool { return !p.isHidden })
	for _, p := range stored.properties {
		key := topology.FieldKeyPrefix + p.storedName
		if p.isHidden {
			key = topology.HiddenKeyPrefix + p.storedName
		}
		if !p.isHidden || !hasVisible {
			order = append(order, p.storedName)
		}
		facts[key] = c.add(j, p.javaType)
		members[key] = p.Member
		for _, alias := range p.aliases {
			facts[topology.AliasKeyPrefix+alias] = p.storedName
		}
		addForms(facts, p.annotations, rules, "."+p.storedName)
	}
	// Java serialization sorts the fields by their names.
	if len(order) > 1 && rules != topology.JavaRules {
		facts[topology.OrderKey] = strings.Join(order, ", ")
	}
	addForms(facts, stored.annotations, rules, "")
	if stored.id != "" {
		facts[topology.IDKey] = stored.id
	}
	for class, version := range stored.versions {
		facts[topology.VersionKeyPrefix+class] = version
	}
	c.readSubtypes(j, l.rawClass, facts)
	return facts
}

func addForms(facts topology.Facts, all annotations, rules topology.Rules, suffix string) {
	for annotation, text := range all.forms(rules) {
		facts[topology.FormKeyPrefix+annotation+suffix] = text
	}
}

func (l *lineage) layout(rules topology.Rules) (stored layout) {
	switch rules {
	case topology.JacksonRules, topology.Jackson3Rules:
		stored = bean{l, rules == topology.Jackson3Rules}.layout()
	case topology.JavaRules:
		stored = l.serialized()
	default:
		stored = l.fieldLayout(rules)
	}
	if l.foreign != "" {
		superclass := property{Member: Member{Class: l.Name}, storedName: superclassValue, javaType: l.foreign}
		stored.properties = append(stored.properties, superclass)
	}
	return stored
}

// readSubtypes cannot list the subclasses of an abstract type that is neither sealed nor annotated.
func (c *catalog) readSubtypes(j *journal, class *rawClass, facts topology.Facts) {
	var subtypes []string
	for _, subtype := range slices.AppendSeq(slices.Clone(class.Permitted), maps.Keys(class.Annotations.subtypes())) {
		subtypes = append(subtypes, c.add(j, subtype))
	}
	if len(subtypes) > 0 {
		facts[topology.SubtypesKey] = strings.Join(sortedSet(subtypes), alternative)
	} else if class.Access&isAbstract != 0 {
		facts[topology.SubtypesKey] = unknown
	}
}
