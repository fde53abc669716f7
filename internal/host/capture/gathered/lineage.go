package gathered

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// The access flags of a class file.
const (
	isPublic    = 0x0001
	isPrivate   = 0x0002
	isProtected = 0x0004
	isStatic    = 0x0008
	isTransient = 0x0080
	isInterface = 0x0200
	isAbstract  = 0x0400
	isEnum      = 0x4000
)

// rawClass has only a name if its class file could not be read.
type rawClass struct {
	Name        string
	Schema      string // of a class that Avro or Protobuf generated
	Access      int
	IsKotlin    bool
	Parameters  []string
	Superclass  string
	Interfaces  []string
	Permitted   []string
	Annotations annotations
	Fields      []rawMember
	Methods     []rawMember // the getters, which alone have a type, and all methods with annotations
	Arguments   []rawMember // the annotated parameters of constructors

	DeclaredVersion, ComputedVersion string // serialVersionUID
	HasOldJackson                    bool   // a record's class loader has a Jackson before 2.18
}

type rawMember struct {
	Name, Type  string
	Access      int
	Annotations annotations
}

// member has the type arguments that the subclass gives it.
type member struct {
	rawMember
	owner *rawClass
}

// lineage is a class with all that it inherits from the application's classes and interfaces.
type lineage struct {
	*rawClass
	classes                    []*rawClass // the class itself, and then its superclasses
	supertypes                 []*rawClass // the classes, and then their interfaces
	foreign                    string      // a superclass such as java.util.ArrayList<shop.Item>, or blank
	inherited                  annotations // of all supertypes
	fields, methods, arguments []member    // the inherited ones come first
}

// lineageOf returns nil if the class or a superclass could not be read.
func lineageOf(j *journal, class *rawClass) *lineage {
	l := &lineage{rawClass: class, inherited: annotations{}}
	var bound map[string]string
	for {
		if class.Superclass == "" || slices.Contains(l.classes, class) {
			return nil
		}
		l.classes = append(l.classes, class)
		l.inherit(class, bound)
		superclass := substitute(class.Superclass, bound)
		parents := j.classes[namesIn(class.Superclass)[0]]
		if len(parents) == 0 {
			if superclass != "java.lang.Object" && superclass != "java.lang.Record" {
				l.foreign = superclass
			}
			break
		}
		class = parents[0]
		bound = bind(class.Parameters, superclass)
	}
	for i := 0; i < len(l.supertypes); i++ {
		for _, name := range l.supertypes[i].Interfaces {
			if found := j.classes[name]; len(found) > 0 && !slices.Contains(l.supertypes, found[0]) {
				l.inherit(found[0], nil)
			}
		}
	}
	for _, supertype := range slices.Backward(l.supertypes) {
		maps.Copy(l.inherited, supertype.Annotations)
	}
	return l
}

func (l *lineage) inherit(supertype *rawClass, bound map[string]string) {
	declared := func(raw []rawMember) (members []member) {
		for _, m := range raw {
			m.Type = substitute(m.Type, bound)
			members = append(members, member{m, supertype})
		}
		return members
	}
	l.supertypes = append(l.supertypes, supertype)
	l.fields = append(declared(supertype.Fields), l.fields...)
	l.methods = append(declared(supertype.Methods), l.methods...)
	if supertype == l.rawClass {
		l.arguments = declared(supertype.Arguments)
	}
}

func (class *rawClass) isRecord() bool { return class.Superclass == "java.lang.Record" }

func substitute(javaType string, bound map[string]string) string {
	return typeName.ReplaceAllStringFunc(javaType, func(name string) string { return cmp.Or(bound[name], name) })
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
