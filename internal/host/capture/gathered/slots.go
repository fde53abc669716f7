package gathered

import (
	"regexp"
	"slices"
	"strings"

	"topolens/topology"
)

// alternative joins the types of one key or value.
const alternative = " | "

// anyType is what the agent writes for a type that it does not know, such as the element of an empty list.
const anyType = "?"

// slot is the key or the value of a store or an internal topic.
type slot struct {
	topology.Subject
	side side
}

// candidates are the types that a slot's serde shows, and those of the objects that passed through the slot.
type candidates struct {
	shown      []string
	isComplete bool // each of the serdes in a wrapper shows its type
	seen       []string
}

// vagueTypes are supertypes of anything that a serde can write.
var vagueTypes = []string{
	"", anyType, anyType + "[]", "java.lang.Object", "java.io.Serializable", "java.lang.Record", "java.lang.Enum",
	"org.apache.avro.generic.GenericRecord", "org.apache.avro.generic.GenericData$Record", "org.apache.avro.generic.GenericContainer",
	"org.apache.avro.generic.IndexedRecord", "org.apache.avro.specific.SpecificRecord", "org.apache.avro.specific.SpecificRecordBase",
	"com.google.protobuf.Message", "com.google.protobuf.MessageLite", "com.google.protobuf.DynamicMessage",
	"com.google.protobuf.GeneratedMessage", "com.google.protobuf.GeneratedMessageV3",
}

// readContent records the serde of a slot, and the types that either direction shows.
func (r reader) readContent(s slot, serializer, deserializer object) {
	writer := r.serdeOf(serializer, serializing, s.side)
	other := r.serdeOf(deserializer, deserializing, s.side)
	writer.addTo(r.of(s.Kind, s.Name), s.side)
	writer.addDeserializerTo(r.of(s.Kind, s.Name), s.side, other)
	c := &candidates{isComplete: true}
	for i, l := range writer.leaves {
		clues := []object{l.object, l.owner}
		if len(other.leaves) == len(writer.leaves) {
			clues = append(clues, other.leaves[i].object)
		}
		shown := shownBy(clues)
		if shown == "" {
			c.isComplete = false
			continue
		}
		shown = strings.Repeat("java.util.List<", l.lists) + shown + strings.Repeat(">", l.lists)
		c.shown = append(c.shown, r.types.add(r.journal, shown))
	}
	r.slots[s] = c
}

// shownBy prefers a generic supertype, which the compiler has checked, to a field. A field may add the arguments, as in List<?>.
func shownBy(clues []object) string {
	var all []string
	for _, clue := range clues {
		all = append(all, clue.Declared)
	}
	for _, clue := range clues {
		if named := mostExact(clue.Named); len(named) == 1 {
			all = append(all, named[0])
		}
	}
	all = slices.DeleteFunc(all, isVague)
	if len(all) == 0 {
		return ""
	}
	best := all[0]
	for _, name := range all {
		if isVaguer(best, name) {
			best = name
		}
	}
	return best
}

func (r reader) readSeen() {
	topicOf := map[string][]string{}
	for node := range r.Model.Nodes() {
		topicOf[node.Name] = node.Topics
	}
	for _, seen := range r.raw.seen {
		subject := topology.Subject{Kind: topology.SubjectKind(seen.Kind), Name: seen.Name}
		if topics := topicOf[seen.Name]; subject.Kind == topology.OfNode && len(topics) == 1 {
			subject = topology.Subject{Kind: topology.OfTopic, Name: topics[0]}
		}
		if c := r.slots[slot{subject, side(seen.Side)}]; c != nil {
			c.seen = append(c.seen, r.types.add(r.journal, seen.Type))
		}
	}
}

// choose returns the types that the serde shows, so that these are the same with any tests. The run stands in only if it shows none.
// The further types are those of the run that reveal another of the user's classes, such as a subclass.
func (c *candidates) choose(types *catalog, rules topology.Rules) (chosen, further []string) {
	switch {
	case !c.isComplete && len(c.seen) == 0:
		return nil, nil
	case !c.isComplete:
		return mostExact(slices.Concat(c.shown, c.seen)), nil
	}
	covered := types.reachableFrom(c.shown, rules)
	for _, seen := range c.seen {
		if slices.ContainsFunc(namesIn(seen), func(name string) bool { return types.has(name) && !covered[name] }) {
			further = append(further, seen)
		}
	}
	return mostExact(c.shown), mostExact(further)
}

func isVague(name string) bool { return slices.Contains(vagueTypes, name) }

// mostExact returns the sorted types without those that say less than another one, or nothing at all.
func mostExact(types []string) []string {
	return slices.DeleteFunc(sortedSet(types), func(name string) bool {
		return isVague(name) || slices.ContainsFunc(types, func(other string) bool { return isVaguer(name, other) })
	})
}

// collections maps a class to the interface by which the agent names its objects.
var collections = strings.NewReplacer(
	"java.util.ArrayList", "java.util.List", "java.util.LinkedList", "java.util.List", "java.util.Collection", "java.util.List",
	"java.util.HashSet", "java.util.Set", "java.util.LinkedHashSet", "java.util.Set", "java.util.TreeSet", "java.util.Set",
	"java.util.HashMap", "java.util.Map", "java.util.LinkedHashMap", "java.util.Map", "java.util.TreeMap", "java.util.Map",
)

// isVaguer reports whether the other type is the same one with more of its arguments.
func isVaguer(name, other string) bool {
	name, other = collections.Replace(name), collections.Replace(other)
	if !strings.Contains(name, anyType) {
		return strings.HasPrefix(other, name+"<")
	}
	pattern := strings.ReplaceAll(regexp.QuoteMeta(name), regexp.QuoteMeta(anyType), ".+")
	return name != other && regexp.MustCompile("^"+pattern+"$").MatchString(other)
}
