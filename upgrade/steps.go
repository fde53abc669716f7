package upgrade

import (
	"topolens/topology"
)

// compareSteps notes the stateless steps that came, went or were replaced. The other checks have said what follows
// from them. But one that went here and came there may be one step that has moved.
func (c *Comparison) compareSteps() {
	isStep := func(v *vertex) bool { return v.partner == nil && v.isPlain() }
	gone := map[hash][]*vertex{}
	for _, v := range c.old.vertices {
		if isStep(v) {
			gone[v.label] = append(gone[v.label], v)
		}
	}
	moved := map[*vertex]bool{}
	for _, v := range c.updated.vertices {
		switch same := gone[v.label]; {
		case isStep(v) && len(same) > 0:
			change := c.about(v, "The step "+same[0].located()+" is gone and "+v.located()+" is new, so it may have moved.")
			change.OldLine, change.Ambiguous, change.Subjects = same[0].line(), true, append(change.Subjects, OldKey(same[0].key))
			c.add(stepsRewired, change.WithFacts(same[0].locatedFacts()...).WithFacts(v.locatedFacts()...))
			moved[same[0]], gone[v.label] = true, same[1:]
		case isStep(v) && maySetKey(v) && !setsKey(v):
			c.add(stepsAdded, c.about(v, "New: "+v.located()+". The text does not show whether it changes the key; a processor behind it that keeps state by key would notice."))
		case isStep(v):
			c.add(stepsAdded, c.about(v, "New: "+v.located()+"."))
		case v.isPlain() && v.partner != nil && isReplaced(v.partner, v):
			c.add(stepsReplaced, c.about(v, "The step "+v.partner.String()+" is now "+v.located()+"."))
		}
	}
	for _, v := range c.old.vertices {
		if isStep(v) && !moved[v] {
			c.add(stepsRemoved, c.about(v, "Gone: "+v.located()+"."))
		}
	}
}

// isReplaced leaves out a step that only has the name that a pin gave it.
func isReplaced(old, updated *vertex) bool {
	if old.operator() != topology.Unknown && updated.operator() != topology.Unknown {
		return old.operator() != updated.operator()
	}
	return old.node.Name != updated.node.Name && (old.isNamed() || updated.isNamed())
}
