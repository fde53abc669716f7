package compare

import (
	"regexp"
	"slices"

	"topolens/internal/util/nameset"
	"topolens/internal/util/words"
)

// mustDrain adds a topic to the topics to drain, if the old version reads it. The vertex may be from either version.
func (c *Comparison) mustDrain(v *vertex) {
	if !c.old.holds(v) {
		v = v.partner
	}
	if v != nil && v.topic != nil && len(v.topic.Sources) > 0 && !v.topic.Sources[0].SubTopology.Global {
		c.drain = append(c.drain, c.Old.ClusterName(v.topic))
	}
}

// compareInternalTopics checks that each repartition topic keeps its name and its readers.
func (c *Comparison) compareInternalTopics() {
	readers := c.gatherBoth(downstream, func(v *vertex) (*nameset.Set, bool) {
		return idIf(v, v.partner != nil && v.node != nil && !v.isStateless()), !v.isEnd()
	})
	for _, v := range c.updated.vertices {
		if !v.isInternal() {
			continue
		}
		bareName := c.New.BareName(v.topic)
		old := c.Topics[v.topic]
		sameName := c.old.internal[bareName]
		subject := "The repartition topic " + words.Quote(bareName)
		takenOver := c.about(v, subject+" now belongs to a different operator. That operator would get the unread records.")
		switch {
		case sameName != nil && sameName != old:
			c.add(repartitionTakenOver, orDrain(c.withPin(takenOver, v.key, old != nil && !c.rekeyed[v.topic])))
		case old == nil:
			c.add(repartitionAdded, c.about(v, subject+" is new."+mergeNote(v, "used to go through")))
		case sameName == nil:
			c.addTopicRename(v, c.Old.BareName(old), bareName)
		default:
			was, is := readers[0].beyond(v.partner), readers[1].beyond(v)
			if was.Minus(is) == nil || is.Minus(was) == nil {
				continue
			}
			c.add(repartitionTakenOver, takenOver)
		}
		c.mustDrain(v)
	}
	for _, v := range c.old.vertices {
		if v.isInternal() && v.partner == nil {
			message := "The repartition topic " + words.Quote(c.Old.BareName(v.topic)) + " is removed." + mergeNote(v, "now go through")
			c.add(repartitionRemoved, c.about(v, message))
			c.mustDrain(v)
		}
	}
}

func (c *Comparison) addTopicRename(v *vertex, old, updated string) {
	message := "The repartition topic " + words.Quote(old) + " is renamed to " + words.Quote(updated) +
		". Unread records in the old topic would never be processed."
	change := orDrain(c.withPin(c.about(v, message), v.key, true))
	change.Cause = causeOfRename(old, updated)
	if c.rekeyed[v.topic] {
		change.Pin = ""
		change.Fix = "Keep the new name, because the records also get different keys. Drain the old topic before you deploy."
	}
	c.add(repartitionRenamed, change)
}

// mergeNote names, for a topic that is merged or split, the topics that carry its records in the other version.
func mergeNote(v *vertex, verb string) string {
	others := v.parts
	if v.whole != nil {
		others = []*vertex{v.whole}
	}
	if others == nil {
		return ""
	}
	names := make([]string, len(others))
	for i, other := range others {
		names[i] = other.topic.Name
	}
	return " Its records " + verb + " " + words.QuoteList(names) + "."
}

func orDrain(change Change) Change {
	change.Fix += " Or drain the old topic before you deploy."
	return change
}

// compareEnds reports the inputs and outputs that only one version has.
func (c *Comparison) compareEnds() {
	oldPatterns, newPatterns := c.old.patterns(), c.updated.patterns()
	for _, v := range c.old.vertices {
		if v.isUsedInOneVersion(upstream) {
			c.add(outputRemoved, c.aboutEnd(v, upstream, "no longer writes"))
		}
		if v.isUsedInOneVersion(downstream) {
			change := c.aboutEnd(v, downstream, "no longer reads")
			if v.matchesAny(newPatterns) {
				change.Message = "The application now subscribes to " + v.String() + " by a pattern instead of by name."
				change.Fix = offsetsAreKept
			} else {
				c.mustDrain(v)
			}
			c.add(inputRemoved, change)
		}
	}
	for _, v := range c.updated.vertices {
		if v.isUsedInOneVersion(upstream) {
			c.add(outputAdded, c.aboutEnd(v, upstream, "now writes"))
		}
		if v.isUsedInOneVersion(downstream) {
			change := c.aboutEnd(v, downstream, "now reads")
			if v.matchesAny(oldPatterns) {
				change.Message = "The application now subscribes to " + v.String() + " by name instead of by a pattern."
				change.Fix = offsetsAreKept
			}
			c.add(inputAdded, change)
		}
	}
}

const offsetsAreKept = "You need to do nothing. The application keeps its offsets for this topic."

// isUsedInOneVersion reports whether an end has nodes on that side in its own version only: sinks upstream, or sources downstream.
func (v *vertex) isUsedInOneVersion(side int) bool {
	return v.isEnd() && len(v.next[side]) > 0 && (v.partner == nil || len(v.partner.next[side]) == 0)
}

// aboutEnd creates a change for an input or an output, at the line of its first source or sink.
func (c *Comparison) aboutEnd(v *vertex, side int, does string) Change {
	change := c.about(v, "The application "+does+" "+v.String()+".")
	if v.topic == nil {
		change.Facts = v.facts()
	}
	if line := v.next[side][0].line(); c.old.holds(v) {
		change.OldLine, change.Line = line, 0
	} else {
		change.OldLine, change.Line = 0, line
	}
	change.Source = v.next[side][0].source()
	change.SourceIsOld = change.Source.IsKnown() && c.old.holds(v)
	return change
}

func (v *vertex) matchesAny(patterns []*regexp.Regexp) bool {
	return v.topic != nil && slices.ContainsFunc(patterns, func(pattern *regexp.Regexp) bool { return pattern.MatchString(v.topic.Name) })
}

func (g *version) patterns() (patterns []*regexp.Regexp) {
	for node := range g.Topology.Nodes() {
		if node.Pattern == "" {
			continue
		}
		if pattern, err := node.CompilePattern(); err == nil {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}
