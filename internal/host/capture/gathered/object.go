package gathered

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// object is the agent's copy of one Java value. The zero value is a field that this release of Kafka does not have.
type object struct {
	isPresent bool
	scalar    string // a number or a boolean
	objectContent
}

type objectContent struct {
	Class    string
	Constant string // of an enum
	Fields   map[string]object
	Configs  map[string]string // of a store's logConfig

	// Method is the body of a lambda, or the method around an anonymous class. Owner is the class of that method.
	Owner, Method string

	// These are the clues in a serde, a serializer or a deserializer.
	IsSerde    bool
	Declared   string              // the argument of its generic supertype
	Named      []string            // the types that its nearest fields name
	Holds      []string            // packages
	Calls      map[string][]string // outside methods and constants, by the root package of the code that uses them
	IsRead     bool                // the agent could read all of its code
	Inner      []innerSerde
	LacksInner bool // a field for another serde is null
}

// innerSerde is a serde, a serializer or a deserializer inside one that is not Kafka's.
type innerSerde struct {
	Writes, Reads bool
	Serde         object
}

func (o *object) UnmarshalJSON(text []byte) error {
	o.isPresent = true
	if text[0] == '{' {
		return json.Unmarshal(text, &o.objectContent)
	}
	if string(text) != "null" {
		o.scalar = string(text)
	}
	return nil
}

func (o object) isNull() bool {
	return o.isPresent && o.scalar == "" && o.Class == "" && o.Configs == nil
}

// field returns the first of these fields that the object has.
func (o object) field(names ...string) object {
	for _, name := range names {
		if value, isThere := o.Fields[name]; isThere {
			return value
		}
	}
	return object{}
}

// find returns the first object that matches, among this one and all that it contains.
func (o object) find(matches func(object) bool) object {
	if matches(o) {
		return o
	}
	for _, name := range slices.Sorted(maps.Keys(o.Fields)) {
		if found := o.Fields[name].find(matches); found.isPresent {
			return found
		}
	}
	return object{}
}

// commonWith keeps what two instances of one class agree on.
func (o object) commonWith(other object) object {
	if o.Class != other.Class || len(o.Inner) != len(other.Inner) {
		return object{}
	}
	o.Named = sortedSet(o.Named, other.Named)
	o.Holds = sortedSet(o.Holds, other.Holds)
	o.IsRead = o.IsRead && other.IsRead && maps.EqualFunc(o.Calls, other.Calls, slices.Equal)
	o.Inner = slices.Clone(o.Inner)
	for i, inner := range o.Inner {
		o.Inner[i].Serde = inner.Serde.commonWith(other.Inner[i].Serde)
	}
	o.Fields = maps.Clone(o.Fields)
	for name, value := range o.Fields {
		o.Fields[name] = value.commonWith(other.Fields[name])
	}
	return o
}

// kafkaName returns the simple name of one of Kafka's own classes. It is blank for any other class.
func (o object) kafkaName() string { return kafkaName(o.Class) }

func (o object) isUsers() bool { return o.Class != "" && o.kafkaName() == "" }

func kafkaName(class string) string {
	if !strings.HasPrefix(class, "org.apache.kafka.") || strings.Contains(class, ".examples.") {
		return ""
	}
	return simpleName(stableName(class))
}

func simpleName(class string) string { return class[strings.LastIndex(class, ".")+1:] }

var (
	lambdaSuffix    = regexp.MustCompile(`\$\$Lambda.*`)
	anonymousSuffix = regexp.MustCompile(`\$\d.*`)
	proxySuffix     = regexp.MustCompile(`(\$\$(SpringCGLIB|EnhancerBy)|\$MockitoMock\$|\$ByteBuddy\$).*`)
	// Kotlin names the copy of an inline function's class after the caller, which may move.
	inlinedCopy = regexp.MustCompile(`.*\$\$inlined\$([^$]+).*`)
	jdkProxy    = regexp.MustCompile(`.*\$Proxy\d+$`)
)

// stableName removes the addresses and counters that the compiler or the JVM adds to a class's name.
func stableName(class string) string {
	if !strings.Contains(class, "$") {
		return class
	}
	class = proxySuffix.ReplaceAllString(class, "")
	class = inlinedCopy.ReplaceAllString(class, "${1}$$inlined")
	class = jdkProxy.ReplaceAllString(class, "java.lang.reflect.Proxy")
	class = lambdaSuffix.ReplaceAllLiteralString(class, "$lambda")
	return anonymousSuffix.ReplaceAllLiteralString(class, "$anonymous")
}

// lambdaBody matches the names that the compilers of Java, Kotlin and Scala give to a lambda, and finds the method around it.
var lambdaBody = regexp.MustCompile(`^lambda\$(?:null\$|(\D[^$]*)\$)?|^([^$]*).*\$lambda[$-]\d|^\$anonfun\$([^$]*)`)

// name is the stable name of the object's class. A lambda and an anonymous class are named after their method.
func (o object) name() string {
	class := stableName(o.Class)
	method, isBody := o.Method, false
	if parts := lambdaBody.FindStringSubmatch(method); parts != nil {
		method, isBody = strings.Join(parts[1:], ""), true
	}
	method = strings.Replace(method, "<init>", "new", 1)
	outer, isAnonymous := strings.CutSuffix(class, "$anonymous")
	switch isLambda := lambdaSuffix.MatchString(o.Class); {
	case isLambda && o.Method == "" && o.isUsers():
		return unknown
	case method == "" || strings.HasSuffix(class, "$inlined"):
		return class
	case isLambda && isBody:
		return stableName(o.Owner) + "$" + method + "$lambda"
	case isLambda:
		return stableName(o.Owner) + "::" + method
	case isAnonymous && !strings.Contains(outer+"$", "$"+method+"$"): // Kotlin has put the method into the name already.
		return outer + "$" + method + "$anonymous"
	}
	return class
}

func sortedSet(lists ...[]string) []string {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return slices.Compact(all)
}
