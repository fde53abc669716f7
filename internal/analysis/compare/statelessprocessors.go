package compare

import (
	"topolens/topology"
)

// compareStatelessProcessors reports the stateless operators that were added, removed or replaced. The other checks report the effects.
// If a similar operator is removed in one place and added in another, it may have moved.
func (c *Comparison) compareStatelessProcessors() {
	isUnpaired := func(v *vertex) bool { return v.partner == nil && v.isStateless() }
	gone := map[hash][]*vertex{}
	for _, v := range c.old.vertices {
		if isUnpaired(v) {
			gone[v.label] = append(gone[v.label], v)
		}
	}
	pipelines := pipelineFinder{}
	edit := func(k *kind, v *vertex, message string) {
		change := c.about(v, message)
		change.Pipeline = [2]string{pipelines.end(c, v, upstream), pipelines.end(c, v, downstream)}
		c.add(k, change)
	}
	moved := map[*vertex]bool{}
	replaced := map[[2]hash]*vertex{} // by the old label and the new one
	for _, v := range c.updated.vertices {
		switch same := gone[v.label]; {
		case isUnpaired(v) && len(same) > 0:
			change := c.about(v, "The processor "+same[0].located()+" is removed and "+v.located()+" is added, so the operator may have "+
				"moved.")
			change.OldLine = same[0].line()
			change.Ambiguous = true
			change.Subjects = append(change.Subjects, OldKey(same[0].key))
			c.add(stepsRewired, change.WithFacts(same[0].locatedFacts()...).WithFacts(v.locatedFacts()...))
			moved[same[0]] = true
			gone[v.label] = same[1:]
		case isUnpaired(v) && maySetKey(v) && !setsKey(v):
			edit(stepsAdded, v, "Added: "+v.located()+". "+keyDoubt)
		case isUnpaired(v):
			edit(stepsAdded, v, "Added: "+v.located()+".")
		case v.isStateless() && v.partner != nil && isReplaced(v.partner, v):
			edit(stepsReplaced, v, replacement(v))
			replaced[[2]hash{v.partner.label, v.label}] = v
			if other := replaced[[2]hash{v.label, v.partner.label}]; other != nil && other != v {
				c.addSwap(other, v)
			}
		}
	}
	for _, v := range c.old.vertices {
		if isUnpaired(v) && !moved[v] {
			edit(stepsRemoved, v, "Removed: "+v.located()+".")
		}
	}
}

// replacement names the operators if a processor keeps its name, which only snapshots show.
func replacement(v *vertex) string {
	if v.isNamed() && v.node.Name == v.partner.node.Name {
		was, is := string(v.partner.operator()), string(v.operator())
		return "Replaced: the operator of " + v.located() + " changes from " + was + " to " + is + "."
	}
	return "Replaced: " + v.partner.String() + " is now " + v.located() + "."
}

// addSwap reports two operators that replace each other. Similar operators are paired by position, so they may only have changed their
// order.
func (c *Comparison) addSwap(first, second *vertex) {
	change := c.about(second, "The processors "+first.located()+" and "+second.located()+" may have swapped places.")
	change.Ambiguous = true
	change.Subjects = append(change.Subjects, first.key)
	c.add(stepsRewired, change.WithFacts(first.locatedFacts()...).WithFacts(second.locatedFacts()...))
}

// isReplaced is false for a processor whose name changed only because of a pin.
func isReplaced(old, updated *vertex) bool {
	if old.operator() != topology.Unknown && updated.operator() != topology.Unknown {
		return old.operator() != updated.operator()
	}
	return old.node.Name != updated.node.Name && (old.isNamed() || updated.isNamed())
}
