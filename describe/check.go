package describe

import (
	"slices"
	"strings"
	"unicode/utf8"

	"topolens/internal/util/graph"
	"topolens/internal/util/words"
	"topolens/topology"
)

// check reports a description that Kafka would never print, even though every line could be read.
func (d *draft) check(nodes []*topology.Node) {
	d.checkEncoding(nodes)
	d.checkIDs()
	d.checkEnd()
	topics := d.topology.Topics()
	d.checkInternalTopics(topics)
	afterHole := d.nodesAfterHoles()
	hasStore := func(n *topology.Node) bool { return len(n.Stores) > 0 }
	for _, sub := range d.topology.SubTopologies {
		switch {
		case len(sub.Nodes) == 0 && !d.hasRefusedNode[sub]:
			d.report(sub.Line, "sub-topology %d has no nodes: the description is truncated or damaged", sub.ID)
		case sub.Global && (len(sub.Nodes) != 2 || !slices.ContainsFunc(sub.Nodes, hasStore)):
			d.report(sub.Line, "this global store is damaged: it must have exactly one source, and one processor with a store")
		default:
			d.checkShape(sub, afterHole)
		}
	}
}

func (d *draft) checkEncoding(nodes []*topology.Node) {
	var names []string
	for _, node := range nodes {
		names = append(append(append(names[:0], node.Name, node.Pattern), node.Topics...), node.Stores...)
		for _, name := range names {
			if strings.ContainsRune(name, utf8.RuneError) {
				d.report(node.Line, "%s contains bytes that are not UTF-8; save the file as UTF-8", words.Quote(name))
				return
			}
		}
	}
}

// checkIDs finds a missing block: Kafka numbers sub-topologies and global stores from 0, with no gaps.
func (d *draft) checkIDs() {
	var ordinary, global []*topology.SubTopology
	for _, sub := range d.topology.SubTopologies {
		if sub.Global {
			global = append(global, sub)
		} else {
			ordinary = append(ordinary, sub)
		}
	}
	numbered := d.topology.SubTopologies
	spare := 0
	if len(global) > 0 && global[0].ID == len(ordinary) {
		// The streams-groups tool may number the global stores after all other sub-topologies.
		numbered = ordinary
		spare = len(global)
	}
	next := 0
	for _, sub := range numbered {
		if sub.ID-next > spare {
			d.report(sub.Line, "sub-topology %d is missing, so the description is incomplete", next)
			return
		}
		spare -= max(0, sub.ID-next)
		next = sub.ID + 1
	}
}

// checkEnd finds a text that stops inside the header of the next block or description.
func (d *draft) checkEnd() {
	last := d.tokens[len(d.tokens)-1]
	if len(last.gap) == 0 {
		return
	}
	end := last.gap[len(last.gap)-1]
	text := strings.TrimSpace(end.text)
	_, name := headerIn(text)
	stopsInBlock := len(text) >= len("Sub") && strings.HasPrefix(blockKeyword, text)
	if end.number <= last.lastLine+2 && (stopsInBlock || name != "" && d.topology.Name != "") {
		d.report(end.number, "the description is truncated at %s", words.Quote(text))
	}
}

// checkInternalTopics finds a missing block: Kafka created an internal topic, but the description lacks its reader or its writer.
func (d *draft) checkInternalTopics(topics []*topology.Topic) {
	for _, topic := range topics {
		if topic.IsReadBack() || !topology.IsRepartitionName(topic.Name) && !topology.IsSubscriptionName(topic.Name) {
			continue
		}
		_, generated := topology.ParseGenerated(topic.Name)
		switch {
		case topic.Role == topology.Output && (generated || topic.Sinks[0].FeedsInternalTopic()):
			d.report(topic.Line(), "nothing reads the internal topic %s, so a sub-topology is missing: the description is truncated",
				words.Quote(topic.Name))
		case topic.Role == topology.Input && generated:
			d.report(topic.Line(), "nothing writes the internal topic %s, so a sub-topology is missing", words.Quote(topic.Name))
		}
	}
}

// nodesAfterHoles marks, by Index, each node that has a blank or unread line between it and the previous node.
func (d *draft) nodesAfterHoles() []bool {
	after := make([]bool, len(d.nodes))
	for i, t := range d.tokens[1:] {
		if t.node != nil && t.line > d.tokens[i].lastLine+1 {
			after[t.node.Index] = true
		}
	}
	return after
}

// checkShape finds a cycle of nodes, and two blocks that were merged because the header between them was lost.
func (d *draft) checkShape(sub *topology.SubTopology, afterHole []bool) {
	edges := make([]graph.Edge, 0, len(sub.Nodes))
	// Kafka lists a node before its successors. If the nodes are in that order, with no holes, there is nothing to search for.
	asKafkaPrints := true
	for i, node := range sub.Nodes {
		asKafkaPrints = asKafkaPrints && (i == 0 || !afterHole[node.Index])
		for _, next := range node.Successors {
			edges = append(edges, graph.Edge{From: i, To: i + next.Index - node.Index})
			asKafkaPrints = asKafkaPrints && next.Index > node.Index
		}
	}
	if asKafkaPrints {
		return
	}
	g := graph.Of(len(sub.Nodes), edges)
	for _, component := range g.StrongComponents() {
		if v := slices.Min(component); len(component) > 1 || slices.Contains(g[v], v) {
			node := sub.Nodes[v]
			d.report(node.Line, "the arrows lead from %s back to itself, which Kafka does not allow", words.Quote(node.Name))
		}
	}
	if len(d.problems) > 0 {
		return // a missing node already explains a disconnected block
	}
	firstUser := map[string]int{}
	for i, node := range sub.Nodes {
		for _, store := range node.Stores {
			if first, ok := firstUser[store]; ok {
				g[i] = append(g[i], first)
			} else {
				firstUser[store] = i
			}
		}
	}
	for _, component := range g.WeakComponents()[1:] {
		if first := sub.Nodes[component[0]]; afterHole[first.Index] {
			d.report(first.Line, "no arrow or store connects %s to the nodes above it, so a “Sub-topology:” line is missing or damaged",
				words.Quote(first.Name))
		}
	}
}
