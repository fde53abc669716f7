package gathered

import (
	"slices"
	"strings"

	"topolens/topology"
)

// side is the first word of a fact's key.
type side string

const (
	keySide   side = "key"
	valueSide side = "value"
)

var sides = []side{keySide, valueSide}

func (s side) key(suffix string) string { return string(s) + "." + suffix }

// direction is the name of a Serde's field.
type direction string

const (
	serializing   direction = "serializer"
	deserializing direction = "deserializer"
)

// innerFields are the first words of the fields in which Kafka's wrappers keep a serializer, and the default serde that stands in for null.
var innerFields = []struct {
	prefix    string
	inherited side
}{{"key", keySide}, {"primaryKey", keySide}, {"value", valueSide}, {"aggregation", valueSide}, {"left", valueSide}, {"right", valueSide}}

// isTransparent reports whether a wrapper only adds what the store's format says. Kafka changes these wrappers between releases.
func isTransparent(wrapper string) bool {
	return slices.ContainsFunc([]string{"ValueAndTimestamp", "ValueTimestampHeaders", "AggregationWithHeaders"}, func(prefix string) bool {
		return strings.HasPrefix(wrapper, prefix)
	})
}

// serde is one direction of a serde, without Kafka's transparent wrappers.
type serde struct {
	name   string
	leaves []leaf
}

// leaf is a serializer that wraps none of its own, as far as Kafka knows.
type leaf struct {
	object
	owner object // the Serde that it belongs to, if that is known
	lists int    // how many ListSerializers are around it
}

func unknownSerde() serde { return serde{unknown, []leaf{{}}} }

// serdeOf takes a Serde, a serializer or a deserializer. Null stands for the default serde of that side.
func (r reader) serdeOf(o object, d direction, inherited side) serde {
	switch {
	case o.isNull() && inherited != "":
		return r.defaultSerde(d, inherited)
	case o.isNull():
		return unknownSerde()
	case o.Class == "":
		r.missing()
		return unknownSerde()
	case o.IsSerde:
		return r.halfOf(o, d, inherited)
	case o.isUsers():
		return serde{stableName(o.Class), []leaf{{object: o}}}
	}
	inner := r.innerSerdes(o, d, inherited != "")
	switch {
	case len(inner) > 0:
		return wrapped(o.kafkaName(), inner)
	case strings.HasPrefix(o.Class, "org.apache.kafka.streams."):
		r.missing()
		return unknownSerde()
	}
	return serde{stableName(o.Class), []leaf{{object: o}}}
}

func (r reader) defaultSerde(d direction, s side) serde {
	if found := r.raw.defaults[string(s)].Serde; found.isPresent {
		return r.serdeOf(found, d, "")
	}
	if class := r.raw.Effective["default."+s.key("serde")]; class != "" {
		r.wantedDefaults[class] = true
	}
	return unknownSerde()
}

func (r reader) halfOf(owner object, d direction, inherited side) serde {
	half := unknownSerde()
	if o := owner.field(string(d)); o.Class != "" {
		half = r.serdeOf(o, d, inherited)
	}
	if len(half.leaves) == 1 && !strings.Contains(half.name, "(") && !half.leaves[0].owner.isPresent {
		half.leaves[0].owner = owner
	}
	return half
}

// innerSerdes inherits no default serde inside a default serde.
func (r reader) innerSerdes(wrapper object, d direction, mayInherit bool) (inner []serde) {
	add := func(field string, inherited side) {
		if !mayInherit {
			inherited = ""
		}
		if o := wrapper.field(field); o.isPresent {
			inner = append(inner, r.serdeOf(o, d, inherited))
		}
	}
	for _, field := range innerFields {
		add(field.prefix+strings.ToUpper(string(d[:1]))+string(d[1:]), field.inherited)
	}
	add(string(d), valueSide)
	if strings.HasPrefix(wrapper.kafkaName(), "Changed") {
		add("inner", valueSide)
	} else {
		add("inner", "")
	}
	return inner
}

func wrapped(wrapper string, inner []serde) serde {
	if isTransparent(wrapper) {
		return inner[0]
	}
	var all serde
	var names []string
	for _, s := range inner {
		names = append(names, s.name)
		all.leaves = append(all.leaves, s.leaves...)
	}
	for i := range all.leaves {
		if strings.HasPrefix(wrapper, "List") {
			all.leaves[i].lists++
		}
	}
	all.name = wrapper[strings.LastIndex(wrapper, "$")+1:] + "(" + strings.Join(names, ", ") + ")"
	if slices.Contains(names, unknown) {
		all.name = unknown
	}
	return all
}

func (s serde) addTo(facts topology.Facts, of side) {
	facts[of.key("serde")] = s.name
	var found []string
	for _, l := range s.leaves {
		found = sortedSet(found, l.libraries())
	}
	if slices.Contains(found, unknown) {
		facts[of.key("library")] = unknown
	} else if len(found) > 0 {
		facts[of.key("library")] = strings.Join(found, alternative)
	}
}

// libraries are the packages that decide the format of the bytes.
var libraries = []string{
	"com.fasterxml.jackson.databind", "tools.jackson.databind", "com.google.gson", "com.squareup.moshi", "jakarta.json.bind",
	"com.fasterxml.jackson.dataformat.cbor", "com.fasterxml.jackson.dataformat.smile", "com.fasterxml.jackson.dataformat.xml",
	"com.fasterxml.jackson.dataformat.avro", "com.fasterxml.jackson.dataformat.protobuf",
	"tools.jackson.dataformat.cbor", "tools.jackson.dataformat.smile", "tools.jackson.dataformat.xml",
	"kotlinx.serialization.json", "kotlinx.serialization.cbor", "kotlinx.serialization.protobuf",
	"org.apache.avro", "com.google.protobuf", "org.apache.thrift", "com.esotericsoftware.kryo", "org.msgpack",
	"com.alibaba.fastjson", "com.alibaba.fastjson2", "io.circe", "java.io",
}

func (l leaf) libraries() []string {
	if held := librariesIn(l.Holds); len(held) > 0 {
		return held
	}
	called := librariesIn(l.Calls)
	// The calls of a lambda include those of the other serdes in its class.
	if len(called) > 1 && lambdaSuffix.MatchString(l.Class) {
		return []string{unknown}
	}
	return called
}

func librariesIn(packages []string) (found []string) {
	for _, library := range libraries {
		if slices.ContainsFunc(packages, func(name string) bool { return strings.HasPrefix(name+".", library+".") }) {
			found = append(found, library)
		}
	}
	// The serde of a schema registry also holds Jackson, to talk to that registry.
	if slices.Contains(found, "org.apache.avro") || slices.Contains(found, "com.google.protobuf") {
		return slices.DeleteFunc(found, func(library string) bool { return strings.HasSuffix(library, ".jackson.databind") })
	}
	return found
}
