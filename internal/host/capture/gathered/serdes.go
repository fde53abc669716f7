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
	code   []object // the leaves that are not Kafka's, and all such serdes inside them
}

// leaf is a serializer that wraps none of its own, as far as Kafka knows.
type leaf struct {
	object
	owner object // the Serde that it belongs to, if that is known
	lists int    // how many ListSerializers are around it
}

func unknownSerde() serde { return serde{name: unknown, leaves: []leaf{{}}} }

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
		return r.usersSerde(o, d)
	}
	inner := r.innerSerdes(o, d, inherited != "")
	switch {
	case len(inner) > 0:
		return wrapped(o.kafkaName(), inner)
	case strings.HasPrefix(o.Class, "org.apache.kafka.streams."):
		r.missing()
		return unknownSerde()
	}
	return serde{name: o.name(), leaves: []leaf{{object: o}}}
}

// usersSerde sorts the serdes inside a wrapper, because the names and the order of its fields mean nothing.
func (r reader) usersSerde(o object, d direction) serde {
	s := serde{name: o.name(), code: []object{o}}
	var names, named []string
	for _, inner := range o.Inner {
		if d == serializing && !inner.Writes || d == deserializing && !inner.Reads {
			continue
		}
		found := r.serdeOf(inner.Serde, d, "")
		names = sortedSet(names, []string{found.name})
		s.code = append(s.code, found.code...)
		for _, l := range found.leaves {
			named = sortedSet(named, l.Named)
		}
	}
	if len(o.Named) == 0 {
		o.Named = named
	}
	s.leaves = []leaf{{object: o}}
	s.name = withInner(s.name, names)
	return s
}

func withInner(wrapper string, inner []string) string {
	switch {
	case wrapper == unknown || slices.Contains(inner, unknown):
		return unknown
	case len(inner) == 0:
		return wrapper
	}
	return wrapper + "(" + strings.Join(inner, ", ") + ")"
}

func (r reader) defaultSerde(d direction, s side) serde {
	if found := r.raw.defaults[string(s)]; found.Serde.isPresent {
		own := r.serdeOf(found.Serde, d, "")
		// A wrapper may create its inner serde only when Kafka configures it.
		if !found.IsConfigured && slices.ContainsFunc(own.code, func(o object) bool { return o.LacksInner }) {
			return serde{name: unknown, leaves: own.leaves}
		}
		return own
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
	hasOwnersType := owner.field(string(d)).isUsers() || !strings.Contains(half.name, "(")
	if len(half.leaves) == 1 && hasOwnersType && !half.leaves[0].owner.isPresent {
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
		all.code = append(all.code, s.code...)
	}
	for i := range all.leaves {
		if strings.HasPrefix(wrapper, "List") {
			all.leaves[i].lists++
		}
	}
	all.name = withInner(wrapper[strings.LastIndex(wrapper, "$")+1:], names)
	return all
}

func (s serde) addTo(facts topology.Facts, of side) {
	facts[of.key("serde")] = s.name
	addIfAny(facts, of.key("library"), libraryOf(s.code))
	if s.name != unknown {
		addIfAny(facts, of.key("calls"), callsOf(s.code))
	}
}

// addDeserializerTo adds what reads the data that this serializer writes. The usual counterpart gets no line.
func (s serde) addDeserializerTo(facts topology.Facts, of side, deserializer serde) {
	if s.name == unknown {
		return
	}
	if deserializer.name != topology.UsualDeserializer(s.name) {
		facts[of.key("deserializer")] = deserializer.name
	}
	addIfAny(facts, of.key("calls"), callsOf(slices.Concat(s.code, deserializer.code)))
}

func addIfAny(facts topology.Facts, key, value string) {
	if value != "" {
		facts[key] = value
	}
}
