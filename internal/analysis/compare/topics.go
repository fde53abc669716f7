package compare

import (
	"regexp"
	"slices"

	"topolens/internal/util/nameset"
	"topolens/internal/util/words"
)

// mustDrain notes a topic, by either version's vertex, if the old version reads it.
func (c *Comparison) mustDrain(v *vertex) {
	if !c.old.holds(v) {
		v = v.partner
	}
	if v != nil && v.topic != nil && len(v.topic.Sources) > 0 && !v.topic.Sources[0].SubTopology.Global {
		c.drain = append(c.drain, c.Old.ClusterName(v.topic))
	}
}

// compareInternalTopics demands that each repartition topic keeps its name and its readers.
func (c *Comparison) compareInternalTopics() {
	readers := c.gatherBoth(downstream, func(v *vertex) (*nameset.Set, bool) {
		return idIf(v, v.partner != nil && v.node != nil && !v.isPlain()), !v.isEnd()
	})
	for _, v := range c.updated.vertices {
		if !v.isInternal() {
			continue
		}
		name, old, other := words.Quote(c.New.BareName(v.topic)), c.Topics[v.topic], c.old.internal[c.New.BareName(v.topic)]
		takenOver := c.about(v, "The repartition topic "+name+" now serves another operator, which would read the records left in it.")
		switch {
		case other != nil && other != old:
			c.add(repartitionTakenOver, orDrain(c.withPin(takenOver, v.key, old != nil && !c.rekeyed[v.topic])))
		case old == nil:
			c.add(repartitionAdded, c.about(v, "The repartition topic "+name+" is new."+mergeNote(v, "went through")))
		case other == nil:
			change := c.about(v, "The repartition topic "+words.Quote(c.Old.BareName(old))+" is now called "+name+". Records left in the old one would never be read.")
			change.Cause = causeOfRename(c.Old.BareName(old), c.New.BareName(v.topic))
			if change = orDrain(c.withPin(change, v.key, true)); c.rekeyed[v.topic] {
				change.Pin, change.Fix = "", "Its records get other keys too, so keep the new name, and drain the old topic first."
			}
			c.add(repartitionRenamed, change)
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
			c.add(repartitionRemoved, c.about(v, "The repartition topic "+words.Quote(c.Old.BareName(v.topic))+" is "+
				"gone."+mergeNote(v, "now go through")))
			c.mustDrain(v)
		}
	}
}

// mergeNote names the topics of the other version that carry the records of one that merges or splits.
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
	change.Fix += " Or drain the old topic first."
	return change
}

// compareEnds demands the same inputs and the same outputs.
func (c *Comparison) compareEnds() {
	kinds := [2][2]*kind{{outputRemoved, inputRemoved}, {outputAdded, inputAdded}}
	patterns := [2][]*regexp.Regexp{c.old.patterns(), c.updated.patterns()}
	for version, g := range c.versions() {
		for _, v := range g.vertices {
			for side, verb := range []string{"writes", "reads"} {
				if !v.isEnd() || len(v.next[side]) == 0 || v.partner != nil && len(v.partner.next[side]) > 0 {
					continue
				}
				change := c.about(v, "The application "+[]string{"no longer", "now"}[version]+" "+verb+" "+v.String()+".")
				if v.topic == nil {
					change.Facts = v.facts()
				}
				if line := v.next[side][0].line(); g == c.old {
					change.OldLine, change.Line = line, 0
				} else {
					change.OldLine, change.Line = 0, line
				}
				stillRead := side == downstream && v.topic != nil && slices.ContainsFunc(patterns[1-version], func(p *regexp.Regexp) bool { return p.MatchString(v.topic.Name) })
				if stillRead {
					change.Message = []string{"A pattern now reads " + v.String() + ", which was listed.", v.String() + " is now listed, and was read by a pattern."}[version]
					change.Fix = "Nothing: its offsets are kept."
				}
				if c.add(kinds[version][side], change); g == c.old && side == downstream && !stillRead {
					c.mustDrain(v)
				}
			}
		}
	}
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
