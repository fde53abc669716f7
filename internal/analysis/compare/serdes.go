package compare

import "strings"

// compareSerde reports a different serde class or library. A blank fix is the rule's fix.
func (c *Comparison) compareSerde(p part, h half, effect, fix string) (differs bool) {
	d, differs := c.differs(p, h.serde)
	what := "The " + h.name + " serde"
	if !differs && appliesToBoth(p, h.library) {
		d, differs = c.differs(p, h.library)
		what = "The library of the " + h.name + " serde"
	}
	if !differs {
		return false
	}
	was, is := shortClass(d.was), shortClass(d.is)
	if was == is || d.key == h.library {
		was, is = d.was, d.is
	}
	change := p.about(what + " of " + p.name + " changes from " + was + " to " + is + ". " + effect)
	change.Cause = "It changes from " + was + " to " + is + "."
	change.Fix = fix
	c.add(serdeChanged, change.WithFacts(d.facts()...))
	return true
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
