package compare

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"topolens/internal/util/lists"
	"topolens/internal/util/words"
	"topolens/topology"
)

// compareSerde reports each difference in a serde. A blank fix is the rule's fix.
// Unless the serde is replaced, the caller should compare the types too, so that accepting a renamed serde hides no renamed field.
func (c *Comparison) compareSerde(p part, h half, effect, fix string) (isBreaking, isReplaced bool) {
	report := func(what string, d difference, effect string, isAmbiguous bool) {
		was, is := shortClass(d.was), shortClass(d.is)
		if was == is {
			was, is = d.was, d.is
		}
		change := p.about(what + " of " + p.name + p.where + " changes from " + was + " to " + is + ". " + effect)
		change.Cause = "It changes from " + was + " to " + is + "."
		change.Fix = fix
		change.Ambiguous = isAmbiguous
		c.add(serdeChanged, change.WithFacts(d.facts()...))
	}
	serde, isBreaking := c.differs(p, h.serde)
	if isBreaking && !c.noteIfRenamed(p, h, serde) {
		report("The "+h.name+" serde", serde, effect, false)
		return true, true
	}
	if serde.was == "" || serde.is == "" {
		return false, false
	}
	if d, differs := c.differs(p.orElse(h.library, noLibrary, noLibrary), h.library); differs {
		// The code may still reach its library in a way that the agent cannot follow.
		report("The library of the "+h.name+" serde", d, effect, d.was == noLibrary || d.is == noLibrary)
		return true, true
	}
	if p.old[h.deserializer]+p.facts[h.deserializer] != "" {
		resolved := p.orElse(h.deserializer, topology.UsualDeserializer(serde.was), topology.UsualDeserializer(serde.is))
		d, differs := c.differs(resolved, h.deserializer)
		if differs && !c.noteIfRenamed(p, h, d) {
			fix = "Keep the old deserializer. If the new one reads all the existing data, accept this change."
			report("The "+h.name+" deserializer", d, mayMisread, false)
		}
		isBreaking = isBreaking || differs
	}
	if d, differs := c.differs(p, h.calls); differs {
		c.sharedSerdeChanges.add(serdeCodeChanged, callsDifference(d), p, d.facts())
	}
	return isBreaking, false
}

const (
	noLibrary  = "no known library"
	mayMisread = "The new deserializer may fail on the existing data, or silently read wrong values."
)

// orElse returns the part with one fact, which has a value in each version even if it has no line.
func (p part) orElse(key, old, updated string) part {
	p.old = topology.Facts{key: cmp.Or(p.old[key], old)}
	p.facts = topology.Facts{key: cmp.Or(p.facts[key], updated)}
	return p
}

var classInSerde = regexp.MustCompile(`[^(), ]+`)

// noteIfRenamed reports whether a serde differs only in the names of the application's own classes and methods.
func (c *Comparison) noteIfRenamed(p part, h half, d difference) bool {
	calls, _ := p.facts.Get(h.calls)
	hasEvidence := calls != "" && calls != topology.NoneFact && p.facts[h.library] != topology.UnknownFact
	differs := func(key string) bool { return p.old[key] != p.facts[key] }
	if !hasEvidence || slices.ContainsFunc([]string{h.calls, h.library, h.valueType}, differs) || outline(d.was) != outline(d.is) {
		return false
	}
	old, updated := classInSerde.FindAllString(d.was, -1), classInSerde.FindAllString(d.is, -1)
	for i := range old {
		if old[i] != updated[i] {
			c.sharedSerdeChanges.add(serdeRenamed, "", p, []string{old[i] + " to " + updated[i]})
		}
	}
	return true
}

// outline leaves out the application's own names. A name without a package is one of Kafka's wrappers.
func outline(serde string) string {
	return classInSerde.ReplaceAllStringFunc(serde, func(class string) string {
		if topology.IsLibraryClass(class) || !strings.Contains(class, ".") {
			return class
		}
		return "_"
	})
}

func callsDifference(d difference) string {
	onlyIn := func(calls, other string) []string {
		return lists.Without(strings.Split(calls, ", "), append(strings.Split(other, ", "), topology.NoneFact))
	}
	var clauses []string
	if added := onlyIn(d.is, d.was); len(added) > 0 {
		clauses = append(clauses, "now uses "+someOf(added, "more"))
	}
	if removed := onlyIn(d.was, d.is); len(removed) > 0 {
		clauses = append(clauses, "no longer uses "+someOf(removed, "more"))
	}
	return strings.Join(clauses, ", and ")
}

func someOf(names []string, rest string) string {
	const mostNamed = 3
	if len(names) <= mostNamed+1 {
		return words.List(names)
	}
	return strings.Join(names[:mostNamed], ", ") + " and " + strconv.Itoa(len(names)-mostNamed) + " " + rest
}

// sharedSerdeChanges collects the places of one edit, because many stores and topics often share a serde.
type sharedSerdeChanges struct {
	all     []*sharedSerdeChange
	byCause map[string]*sharedSerdeChange
}

type sharedSerdeChange struct {
	Change
	kind   *kind
	cause  string
	places []string
}

func (s *sharedSerdeChanges) add(k *kind, cause string, p part, facts []string) {
	shared := s.byCause[k.ID+cause]
	if shared == nil {
		shared = &sharedSerdeChange{kind: k, cause: cause}
		if s.byCause == nil {
			s.byCause = map[string]*sharedSerdeChange{}
		}
		s.byCause[k.ID+cause] = shared
		s.all = append(s.all, shared)
	}
	own := p.about("")
	include(&shared.Change, own)
	shared.Facts = append(shared.Facts, facts...)
	if place := p.name + p.where; len(shared.places) == 0 || shared.places[len(shared.places)-1] != place {
		shared.Subjects = append(shared.Subjects, own.Subjects...)
		shared.places = append(shared.places, place)
	}
}

func (c *Comparison) addSharedSerdeChanges() {
	for _, shared := range c.sharedSerdeChanges.all {
		change := shared.Change
		slices.Sort(change.Facts)
		change.Facts = slices.Compact(change.Facts)
		affects := " This affects " + someOf(distinct(shared.places), "other stores or topics") + "."
		if shared.kind == serdeRenamed {
			change.Ambiguous = true
			change.Message = "A serde seems to be only renamed or moved: " + words.List(change.Facts) + ". " +
				"Its library and the methods that it calls are the same, " +
				"but the snapshots cannot show that it writes the same bytes." + affects
		} else {
			change.Message = "The code of a serde " + shared.cause + ", so it may write or expect different bytes." + affects
		}
		c.add(shared.kind, change)
	}
}

// shortClass drops the packages of Kafka's own serializers and timestamp extractors.
var shortClass = strings.NewReplacer(
	"org.apache.kafka.common.serialization.", "",
	"org.apache.kafka.streams.kstream.internals.", "",
	"org.apache.kafka.streams.kstream.", "",
	"org.apache.kafka.streams.processor.", "",
).Replace

func (h holder) serdeEffect(half half) string {
	switch {
	case h.topic != nil && half == keyHalf:
		return "The unread records have the old format, and a key with different bytes goes to a different task, which lacks its state."
	case h.topic != nil:
		return "The unread records have the old format, so the new version fails on them, or silently reads wrong values."
	case half == keyHalf:
		return losesEntries + " A scan of the store can fail on the old keys."
	}
	return "The existing entries have the old format, so the new version fails on them, or silently reads wrong values."
}

const losesEntries = "Kafka Streams finds an entry and its task by the bytes of the key, so the new version would not find the existing " +
	"entries, and would report no error."
