package describe

import (
	"slices"

	"topolens/internal/util/words"
	"topolens/topology"
)

// arrows are the two lists of one node; nil where the text has none.
type arrows struct{ successors, predecessors *arrow }

// link turns the arrows into edges, and reports where they disagree with each other or with the nodes.
func (d *draft) link(nodes []*topology.Node) {
	lists := make([]arrows, len(nodes))
	missing := map[string]bool{}
	var suspects []*damage
	for _, t := range d.tokens {
		own, broken := d.ownArrows(t)
		if t.node != nil {
			lists[t.node.Index] = own
		}
		suspects = append(suspects, broken...)
		for _, list := range []*arrow{own.successors, own.predecessors} {
			if list != nil {
				for _, name := range list.unknown {
					missing[name] = true
				}
			}
		}
	}
	damaged := map[string]bool{}
	for _, suspect := range suspects {
		const message = "this line is damaged or truncated, and could not be read: %s"
		switch {
		case suspect.certain || missing[suspect.name]:
			d.report(suspect.line, message, words.Quote(suspect.text))
		case suspect.leadsArrow != nil:
			d.reportAfter(suspect.leadsArrow, suspect.line, message, words.Quote(suspect.text))
		default:
			continue
		}
		damaged[suspect.name] = true
	}
	d.connect(nodes, lists, damaged)
}

// ownArrows picks a node's own arrows from the text after the node. Logs contain arrows too, such as an HTTP client's "--> GET".
// An arrow that names no known node therefore counts only in the position of the node's own arrow.
func (d *draft) ownArrows(t *token) (own arrows, suspects []*damage) {
	t.lastLine = t.line
	var broken *damage
	for _, m := range d.readGap(t.gap) {
		if m.damage != nil {
			broken = m.damage
			broken.certain = broken.line <= t.lastLine+2 && (broken.noKeyword || own.successors.namesUndeclared(broken.name))
			suspects = append(suspects, broken)
			continue
		}
		list := m.arrow
		known := len(m.arrow.nodes) > 0
		slot := own.slot(t.node, list.forward)
		free := slot != nil && (*slot == nil || known && len((*slot).nodes) == 0)
		inOrder := !list.forward || own.predecessors == nil
		switch {
		case broken != nil && (broken.certain || broken.leadsArrow != nil): // the arrow belongs to the damaged node
		case free && (inOrder || known && broken == nil):
			t.displaced = t.displaced || *slot != nil
			*slot = list
			t.lastLine = list.line
		case known && broken != nil:
			broken.leadsArrow = t
		case known && !isNone(list.nodes[0]):
			d.reportAfter(t, list.line, "this arrow belongs to no node: the line that declares its node is missing or damaged")
		}
	}
	return own, suspects
}

// slot returns where to store the node's arrow of that direction, or nil if the node cannot have such an arrow.
func (a *arrows) slot(node *topology.Node, forward bool) **arrow {
	switch {
	case node != nil && forward && node.Kind != topology.Sink:
		return &a.successors
	case node != nil && !forward && node.Kind != topology.Source:
		return &a.predecessors
	}
	return nil
}

// edge has the lines on which its two ends list the edge. A line is 0 if that end does not list the edge.
type edge struct {
	from, to          *topology.Node
	forward, backward int
}

func (d *draft) connect(nodes []*topology.Node, lists []arrows, damaged map[string]bool) {
	edges := make([]edge, 0, len(nodes)+len(nodes)/4)
	places := make(map[int64]int, cap(edges))
	between := func(from, to *topology.Node) *edge {
		ends := int64(from.Index)<<32 | int64(to.Index)
		at, known := places[ends]
		if !known {
			at = len(edges)
			places[ends] = at
			edges = append(edges, edge{from: from, to: to})
		}
		return &edges[at]
	}
	for i, node := range nodes {
		own := lists[i]
		if own.predecessors == nil && node.Kind != topology.Source && len(node.Predecessors) == 0 {
			d.report(node.Line, "%s has no “<--” line, so the description is truncated or has lost a line", words.Quote(node.Name))
		}
		for _, next := range d.targets(node, own.successors, lists, damaged) {
			between(node, next).forward = own.successors.line
		}
		for _, previous := range d.targets(node, own.predecessors, lists, damaged) {
			between(previous, node).backward = own.predecessors.line
		}
	}
	for _, e := range edges {
		if d.checkEdge(e, lists[e.to.Index].predecessors != nil) {
			topology.Connect(e.from, e.to)
		}
	}
	last := d.tokens[len(d.tokens)-1].node
	if last != nil && last.Kind == topology.Source && lists[last.Index].successors == nil && len(last.Successors) == 0 {
		d.report(last.Line, "%s has no “-->” line, so the description is truncated", words.Quote(last.Name))
	}
}

// targets returns the declared nodes in a list, and reports the undeclared names.
func (d *draft) targets(node *topology.Node, list *arrow, lists []arrows, damaged map[string]bool) []*topology.Node {
	if list == nil {
		return nil
	}
	verb := "receives records from"
	if list.forward {
		verb = "sends records to"
	}
	for _, name := range list.unknown {
		if !damaged[name] {
			d.report(list.line, "%s %s %s, which is missing: the description is truncated or has lost a line",
				words.Quote(node.Name), verb, words.Quote(name))
		}
	}
	if list.unclosed {
		d.report(list.line, "a list of nodes under %s ends in a comma, so the list is truncated", words.Quote(node.Name))
	}
	if !slices.ContainsFunc(list.nodes, isNone) {
		return list.nodes
	}
	var targets []*topology.Node
	for _, other := range list.nodes {
		if list.forward && isNone(other) {
			// "none" refers to a node of that name only if that node lists this node as a predecessor.
			if other == nil || lists[other.Index].predecessors == nil || !slices.Contains(lists[other.Index].predecessors.nodes, node) {
				continue
			}
		}
		if other == nil {
			d.report(list.line, "%s has no node after “<--”, but only a source can have no predecessor", words.Quote(node.Name))
			continue
		}
		targets = append(targets, other)
	}
	return targets
}

// checkEdge reports what is wrong with an edge, and whether it can still be drawn.
func (d *draft) checkEdge(e edge, hasBackwardList bool) bool {
	if e.forward > 0 && e.backward > 0 && e.from.SubTopology == e.to.SubTopology {
		return true
	}
	line := max(e.forward, e.backward)
	from, to := words.Quote(e.from.Name), words.Quote(e.to.Name)
	switch {
	case e.to.Kind == topology.Source:
		d.report(line, "%s sends records to the source %s, but a source can only read topics", from, to)
		return false
	case e.from.Kind == topology.Sink:
		d.report(line, "%s receives records from the sink %s, but a sink can only write to a topic", to, from)
		return false
	case e.from.SubTopology != e.to.SubTopology:
		d.report(line, "an arrow connects %s and %s, but they are in different sub-topologies", from, to)
		return false
	case e.forward == 0:
		d.report(line, "%s lists %s after “<--”, but that node (line %d) has no matching “-->” entry", to, from, e.from.Line)
	case hasBackwardList:
		d.report(line, "%s lists %s after “-->”, but that node (line %d) has no matching “<--” entry", from, to, e.to.Line)
	}
	return true
}
