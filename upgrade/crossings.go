package upgrade

import (
	"topolens/internal/nameset"
	"topolens/topology"
)

// compareCrossings finds a step that is now on the other side of a topic that both versions write and read.
// A step that went on one side may be the one that came on the other, if nothing tells them apart.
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
			where, harm := [2]string{"behind", "before"}, [2]string{"never pass it", "pass it twice"}
			topic := c.byID[id]
			message := "The step " + step.String() + " was " + where[wasOn] + " " + topic.String() + ", and is now " + where[1-wasOn] + " it."
			if !sure {
				message = "A step " + where[wasOn] + " " + topic.String() + " is gone, and " + step.String() + " is new " + where[1-wasOn] + " it, so it may have moved."
			}
			change := c.about(topic, message+" Records that are left in the topic would "+harm[wasOn]+".")
			change.Ambiguous, change.Subjects = !sure, append(change.Subjects, step.key)
			c.add(stepCrosses, change)
			c.mustDrain(topic)
		}
		crossed = crossed.Union(topics)
	}
	for side := range hops {
		gone := map[string]*nameset.Set{} // the topics to this side of the steps that went, by family
		const anyFamily = "any"
		for _, v := range c.old.vertices {
			if v.partner == nil && v.isPlain() {
				for _, name := range []string{family(v.operator()), anyFamily} {
					gone[name] = gone[name].Union(hops[side][0].beyond(v))
				}
			}
		}
		for _, v := range c.updated.vertices {
			opposite := hops[1-side][1].beyond(v)
			switch {
			case v.node == nil || v.node.Kind != topology.Processor:
			case v.partner != nil:
				report(hops[side][0].beyond(v.partner).Minus(hops[side][1].beyond(v)).Common(opposite), v, side, true)
			case v.isPlain() && v.operator() == topology.Unknown:
				report(gone[anyFamily].Common(opposite), v, side, false)
			case v.isPlain():
				report(gone[family(v.operator())].Union(gone[family(topology.Unknown)]).Common(opposite), v, side, false)
			}
		}
	}
}
