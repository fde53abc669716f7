package topology

import (
	"slices"

	"topolens/internal/util/graph"
)

// Lineage is the graph of what can affect what, in one topology or across many. The zero value is empty.
// Edges contains only the edges that the description shows.
type Lineage struct {
	graph.Keyed[Key]
	// A whole, such as a sub-topology, contains parts. It is on a path if one of its parts is.
	// Both slices are indexed by vertex, and may be shorter than Keys.
	parts, wholes [][]int
	guesses
}

// flowLineage returns the lineage along edges and topics only, which is where records travel. Its first vertices are the topics.
func (t *Topology) flowLineage(topics []*Topic) *Lineage {
	l := &Lineage{}
	for _, topic := range topics {
		l.Vertex(topic.Key())
	}
	l.Edges = t.flow(topics, func(node *Node, key func(*Node) Key) { l.Vertex(key(node)) })
	return l
}

// FlowEdges returns the edges of flowLineage, without the cost of building its keys.
func (t *Topology) FlowEdges(topics []*Topic) graph.Directed {
	return t.flow(topics, func(*Node, func(*Node) Key) {})
}

// flow builds the graph. It calls added for each vertex that is not one of the topics.
func (t *Topology) flow(topics []*Topic, added func(node *Node, key func(*Node) Key)) graph.Directed {
	nodes := t.Numbered()
	count := len(topics)
	add := func(node *Node, key func(*Node) Key) int {
		added(node, key)
		count++
		return count - 1
	}
	vertices := slices.Repeat([]int{-1}, len(nodes))
	vertex := func(node *Node) int {
		if vertices[node.Index] < 0 {
			vertices[node.Index] = add(node, (*Node).Key)
		}
		return vertices[node.Index]
	}
	edges := make([]graph.Edge, 0, len(nodes)+2*len(topics))
	for v, topic := range topics {
		for _, sink := range topic.Sinks {
			edges = append(edges, graph.Edge{From: vertex(sink), To: v})
		}
		for _, source := range topic.Sources {
			edges = append(edges, graph.Edge{From: v, To: vertex(source)})
		}
	}
	for _, node := range nodes {
		v := vertex(node)
		for _, next := range node.Successors {
			edges = append(edges, graph.Edge{From: v, To: vertex(next)})
		}
		if node.IsPatternSource() {
			edges = append(edges, graph.Edge{From: add(node, (*Node).UnnamedTopicKey), To: v})
		}
		if node.IsDynamicSink() {
			edges = append(edges, graph.Edge{From: v, To: add(node, (*Node).UnnamedTopicKey)})
		}
	}
	return graph.Of(count, edges)
}

// Lineage is flowLineage plus the paths through stores, and from each topic that a pattern matches.
// accesses says what each processor of a store does with the store.
func (t *Topology) Lineage(topics []*Topic, stores []*Store, accesses func(*Store) []Access, global GlobalReads) *Lineage {
	l := t.flowLineage(topics)
	for _, topic := range topics {
		for _, source := range topic.alsoMatchedBy {
			if !topic.IsInternal() { // an internal topic has another name on the cluster
				l.Connect(topic.Key(), source.Key())
			}
		}
	}
	for _, store := range stores {
		l.connectStore(store, accesses(store))
	}
	l.connectGlobalStores(global)
	for _, sub := range t.SubTopologies {
		whole := l.Vertex(sub.Key())
		for _, node := range sub.Nodes {
			l.Hold(whole, l.Index[node.Key()])
		}
	}
	return l
}

// connectStore connects a store to its processors. If the store has a known writer, a processor that only uses it is a possible writer.
// If it has no known writer, one of those processors must write it, so the lineage follows all of them.
func (l *Lineage) connectStore(store *Store, accesses []Access) {
	writers := 0
	for _, access := range accesses {
		if access == Writes {
			writers++
		}
	}
	for i, access := range accesses {
		processor := store.Processors[i].Key()
		if access == Uses && writers > 0 {
			l.mayConnect(processor, store.Key())
		} else if access != Reads {
			l.Connect(processor, store.Key())
		}
		// The output of a store's only writer depends on the store's content.
		if access != Writes || writers == 1 && !store.Global {
			l.Connect(store.Key(), processor)
		}
	}
}

// Hold makes one vertex a part of another.
func (l *Lineage) Hold(whole, part int) {
	for len(l.parts) <= max(whole, part) {
		l.parts = append(l.parts, nil)
		l.wholes = append(l.wholes, nil)
	}
	l.parts[whole] = append(l.parts[whole], part)
	l.wholes[part] = append(l.wholes[part], whole)
}

func listAt(lists [][]int, v int) []int {
	if v >= len(lists) {
		return nil
	}
	return lists[v]
}

// Include adds another lineage under new keys. Parts that get the same key, such as a shared topic, are merged.
func (l *Lineage) Include(other *Lineage, rename func(Key) Key) {
	at := make([]int, len(other.Keys))
	for v, key := range other.Keys {
		at[v] = l.Vertex(rename(key))
	}
	for v, next := range other.Edges {
		for _, w := range next {
			l.Edges[at[v]] = append(l.Edges[at[v]], at[w])
		}
		for _, part := range listAt(other.parts, v) {
			l.Hold(at[v], at[part])
		}
	}
	for _, edge := range other.possible {
		l.possible = append(l.possible, graph.Edge{From: at[edge.From], To: at[edge.To]})
	}
	for v := range other.junctions {
		l.markJunction(at[v])
	}
}

// Sides lists what can affect a part, and what the part can affect, nearest first.
// Each side starts with the part and the parts inside it, and includes each whole that a path passes through.
// Both sides are empty for an unknown key.
func (l *Lineage) Sides(key Key) (upstream, downstream []Key) {
	start, known := l.Index[key]
	if !known {
		return []Key{}, []Key{}
	}
	starts := slices.Concat([]int{start}, listAt(l.parts, start))
	side := func(edges graph.Directed) (keys []Key) {
		reached := edges.Reach(starts...)
		listed := make([]bool, len(l.Keys))
		keys = make([]Key, 0, len(reached))
		list := func(v int) {
			if !listed[v] {
				listed[v] = true
				keys = append(keys, l.Keys[v])
			}
		}
		for _, v := range reached {
			list(v)
			for _, whole := range listAt(l.wholes, v) {
				list(whole)
			}
		}
		return keys
	}
	return side(l.Edges.Reversed()), side(l.Edges)
}
