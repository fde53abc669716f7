package gathered

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"topolens/topology"
)

// The access flags of a class file.
const (
	isAbstract = 0x0400
	isEnum     = 0x4000
)

// rawClass has only a name if its class file could not be read.
type rawClass struct {
	Name        string
	Schema      string // of a class that Avro or Protobuf generated
	Access      int
	Parameters  []string
	Superclass  string
	Permitted   []string
	Annotations annotations
	Fields      []rawMember
	Annotated   []rawMember // methods, and parameters of constructors
}

type rawMember struct {
	Name, Type  string
	Access      int
	Annotations annotations
}

// property is a field as the serde sees it.
type property struct {
	Member
	javaType    string
	annotations annotations
}

func (c *catalog) addClass(j *journal, class *rawClass) {
	name := c.names[class.Name]
	facts, members := topology.Facts{}, map[string]Member{}
	lineage := lineageOf(j, class)
	switch {
	case lineage == nil:
		c.put(name, topology.Facts{topology.KindKey: unknown})
		return
	case class.Access&isEnum != 0:
		readConstants(class, facts, members)
	default:
		c.readFields(j, lineage, facts, members)
		c.readSubtypes(j, class, facts)
	}
	c.put(name, facts)
	c.classes[name] = Class{class.Name, members}
}

// lineageOf returns the class and its superclasses in the application. It returns nil if one of them could not be read.
func lineageOf(j *journal, class *rawClass) (lineage []*rawClass) {
	for class.Superclass != "" && !slices.Contains(lineage, class) {
		lineage = append(lineage, class)
		parents := j.classes[namesIn(class.Superclass)[0]]
		if len(parents) == 0 {
			return lineage
		}
		class = parents[0]
	}
	return nil
}

func readConstants(class *rawClass, facts topology.Facts, members map[string]Member) {
	facts[topology.KindKey] = topology.EnumType
	constants := slices.DeleteFunc(slices.Clone(class.Fields), func(field rawMember) bool { return field.Access&isEnum == 0 })
	for position, constant := range constants {
		key := topology.ConstantKeyPrefix + cmp.Or(constant.Annotations.storedName(), constant.Name)
		facts[key] = strconv.Itoa(position)
		members[key] = Member{constant.Name, class.Name}
	}
}

func (c *catalog) readFields(j *journal, lineage []*rawClass, facts topology.Facts, members map[string]Member) {
	facts[topology.KindKey] = topology.ClassType
	ofClass := annotations{}
	for _, class := range slices.Backward(lineage) {
		maps.Copy(ofClass, class.Annotations)
	}
	var declared []string
	for _, p := range propertiesOf(lineage) {
		name := cmp.Or(p.annotations.storedName(), ofClass.applyNaming(p.Name))
		if p.annotations.isIgnored() || ofClass.ignores(name) {
			continue
		}
		facts[topology.FieldKeyPrefix+name] = c.add(j, p.javaType)
		members[topology.FieldKeyPrefix+name] = p.Member
		for _, alias := range p.annotations.aliases() {
			facts[topology.AliasKeyPrefix+alias] = name
		}
		declared = append(declared, name)
	}
	if len(declared) > 1 {
		facts[topology.OrderKey] = strings.Join(writingOrder(declared, ofClass), ", ")
	}
}

// writingOrder is the order of the declarations, unless @JsonPropertyOrder sets another.
func writingOrder(declared []string, ofClass annotations) []string {
	if slices.Contains(ofClass.element("JsonPropertyOrder", "alphabetic"), "true") {
		slices.Sort(declared)
	}
	listed := ofClass.element("JsonPropertyOrder", "value")
	rest := slices.DeleteFunc(declared, func(name string) bool { return slices.Contains(listed, name) })
	return append(listed, rest...)
}

// propertiesOf lists the inherited fields first, with the type arguments that the subclass gives them.
func propertiesOf(lineage []*rawClass) (properties []property) {
	arguments := map[string]string{}
	substitute := func(text string) string {
		return typeName.ReplaceAllStringFunc(text, func(name string) string { return cmp.Or(arguments[name], name) })
	}
	var accessors []property
	for i, class := range lineage {
		properties = append(declaredBy(class, class.Fields, substitute), properties...)
		accessors = append(declaredBy(class, class.Annotated, substitute), accessors...)
		superclass := substitute(class.Superclass)
		if i+1 < len(lineage) {
			arguments = bind(lineage[i+1].Parameters, superclass)
		} else if superclass != "java.lang.Object" && superclass != "java.lang.Record" {
			// A class such as "Items extends ArrayList<Item>" keeps its data in its superclass. No field can have this name.
			properties = append(properties, property{Member{"super", class.Name}, superclass, annotations{}})
		}
	}
	for _, accessor := range accessors {
		properties = annotate(properties, accessor)
	}
	return properties
}

func declaredBy(class *rawClass, members []rawMember, substitute func(string) string) (properties []property) {
	for _, m := range members {
		if !strings.HasSuffix(m.Name, "$delegate") {
			all := annotations{}
			maps.Copy(all, m.Annotations)
			properties = append(properties, property{Member{m.Name, class.Name}, substitute(m.Type), all})
		}
	}
	return properties
}

// annotate gives a field the annotations of its getter, its setter or its parameter. A named getter without a field is a property too.
func annotate(properties []property, accessor property) []property {
	// Kotlin keeps a property's annotations on a method such as getTotal$annotations.
	method, _, _ := strings.Cut(accessor.Name, "$")
	at := slices.IndexFunc(properties, func(p property) bool { return p.Name == method })
	if at < 0 {
		at = slices.IndexFunc(properties, func(p property) bool { return strings.EqualFold(beanName(p.Name), beanName(method)) })
	}
	if at >= 0 {
		maps.Copy(properties[at].annotations, accessor.annotations)
	} else if accessor.javaType != "" && accessor.annotations.marksProperty() {
		accessor.Name = beanName(method)
		return append(properties, accessor)
	}
	return properties
}

func beanName(method string) string {
	for _, prefix := range []string{"get", "set", "is"} {
		if rest, hasPrefix := strings.CutPrefix(method, prefix); hasPrefix && rest != "" && rest[0] >= 'A' && rest[0] <= 'Z' {
			return strings.ToLower(rest[:1]) + rest[1:]
		}
	}
	return method
}

// bind maps a class's type parameters to the arguments in a type such as shop.Base<java.util.List<shop.Item>, long[]>.
func bind(parameters []string, javaType string) map[string]string {
	_, list, _ := strings.Cut(strings.TrimSuffix(javaType, ">"), "<")
	arguments := map[string]string{}
	for _, parameter := range parameters {
		end := 0
		for depth := 0; end < len(list) && (depth > 0 || list[end] != ','); end++ {
			depth += strings.Count(list[end:end+1], "<") - strings.Count(list[end:end+1], ">")
		}
		arguments[parameter] = cmp.Or(list[:end], anyType)
		list = strings.TrimPrefix(list[end:], ", ")
	}
	return arguments
}

// readSubtypes cannot list the subclasses of an abstract type that is neither sealed nor annotated.
func (c *catalog) readSubtypes(j *journal, class *rawClass, facts topology.Facts) {
	var subtypes []string
	for _, subtype := range slices.Concat(class.Permitted, class.Annotations.element("JsonSubTypes", "value.value")) {
		subtypes = append(subtypes, c.add(j, subtype))
	}
	if len(subtypes) > 0 {
		facts[topology.SubtypesKey] = strings.Join(sortedSet(subtypes), alternative)
	} else if class.Access&isAbstract != 0 {
		facts[topology.SubtypesKey] = unknown
	}
}
