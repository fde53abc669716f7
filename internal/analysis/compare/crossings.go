package compare

import (
	"topolens/internal/util/nameset"
	"topolens/topology"
)

// compareCrossings finds a processor that is now on the other side of a topic that both versions write and read. A processor
// removed on one side may be the one added on the other side, if nothing distinguishes them.
func (c *Comparison) compareCrossings() {
	isHop := func(v *vertex) bool {
		return v.partner != nil && v.topic != nil && v.topic.IsReadBack() && v.partner.topic.IsReadBack()
	}
	var hops [2][2]gathered // by side and version
	for side := range hops {
		hops[side] = c.gatherBoth(side, func(v *vertex) (*nameset.Set, bool) { return idIf(v, isHop(v)), !v.isEnd() })
	}
	var crossed *nameset.Set
	report := func(topics *nameset.Set, step *vertex, wasOn int, sure bool) {
		for _, id := range topics.Minus(crossed).Sorted() {
			c.addCrossing(c.byID[id], step, wasOn, sure)
		}
		crossed = crossed.Union(topics)
	}
	// A replaced processor may have moved too. Two processors that only get names have not moved.
	isReplacedProcessor := func(v *vertex) bool { return v.isStateless() && v.partner != nil && isReplaced(v, v.partner) }
	for side := range hops {
		gone, replaced := byFamily{}, byFamily{}
		for _, v := range c.old.vertices {
			if v.partner == nil && v.isStateless() {
				gone.add(v, hops[side][0].beyond(v))
			} else if isReplacedProcessor(v) {
				replaced.add(v, hops[side][0].beyond(v))
			}
		}
		for _, v := range c.updated.vertices {
			if v.node == nil || v.node.Kind != topology.Processor {
				continue
			}
			opposite := hops[1-side][1].beyond(v)
			if v.partner != nil {
				report(hops[side][0].beyond(v.partner).Minus(hops[side][1].beyond(v)).Common(opposite), v, side, true)
			}
			if v.partner == nil && v.isStateless() {
				report(gone.like(v, opposite).Union(replaced.like(v, opposite)), v, side, false)
			} else if isReplacedProcessor(v) {
				report(gone.like(v, opposite), v, side, false)
			}
		}
	}
	c.compareBypasses(hops[upstream], crossed)
}

// addCrossing reports a processor that moved from one side of the topic to the other.
func (c *Comparison) addCrossing(topic, step *vertex, wasOn int, sure bool) {
	was, is := "after", "before"
	harm := "skip this processor"
	if wasOn == downstream {
		was, is = is, was
		harm = "pass through this processor twice"
	}
	message := "The processor " + step.String() + " moves from " + was + " the topic " + topic.String() + " to " + is + " it."
	if !sure {
		message = "A processor is removed " + was + " the topic " + topic.String() + " and " + step.String() + " is added " + is +
			" it, so one processor may have moved."
	}
	change := c.about(topic, message+" Unread records in the topic would "+harm+".")
	change.Ambiguous = !sure
	change.Subjects = append(change.Subjects, step.key)
	c.add(stepCrosses, change)
	c.mustDrain(topic)
}

// compareBypasses finds a node that gets the same records in both versions, but through a topic in only one version.
func (c *Comparison) compareBypasses(hops [2]gathered, reported *nameset.Set) {
	report := func(step *vertex, topics *nameset.Set, gets, harm string) {
		for _, id := range topics.Minus(reported).Sorted() {
			topic := c.byID[id]
			message := step.subject() + " " + gets + " its records through the topic " + topic.String() +
				". Unread records in the topic would " + harm + "."
			c.add(stepCrosses, c.about(topic, message))
			c.mustDrain(topic)
		}
		reported = reported.Union(topics)
	}
	rerouted := c.gatherBoth(upstream, func(v *vertex) (*nameset.Set, bool) { return idIf(v, c.rerouted[v] && !v.isEnd()), !v.isEnd() })
	for _, v := range c.updated.vertices {
		if v.node == nil || v.partner == nil || v.moved || rerouted[1].sets[v.at] != nil || rerouted[0].sets[v.partner.at] != nil {
			continue
		}
		before, after := hops[0].beyond(v.partner), hops[1].beyond(v)
		report(v, before.Minus(after), "no longer gets", "never reach this node")
		report(v, after.Minus(before), "now gets", "reach this node twice")
	}
}

// byFamily has the topics next to some processors, by the family of each processor's operator.
type byFamily map[string]*nameset.Set

const anyFamily = "any"

func (topics byFamily) add(step *vertex, beside *nameset.Set) {
	for _, name := range []string{family(step.operator()), anyFamily} {
		topics[name] = topics[name].Union(beside)
	}
}

// like returns the topics next to any processor that may be the given one. A named processor may belong to any family.
func (topics byFamily) like(step *vertex, among *nameset.Set) *nameset.Set {
	if step.operator() == topology.Unknown {
		return topics[anyFamily].Common(among)
	}
	return topics[family(step.operator())].Common(among).Union(topics[family(topology.Unknown)].Common(among))
}
