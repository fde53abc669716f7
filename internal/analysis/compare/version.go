package compare

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"

	"topolens/analyzer"
	"topolens/internal/util/graph"
	"topolens/internal/util/nameset"
	"topolens/topology"
)

const (
	upstream = iota
	downstream
)

// version is one topology, as the graph that records travel along. Its vertices are the user's nodes and the topics. The
// filter, sink and source that Kafka adds around an internal topic belong to the vertex of that topic.
type version struct {
	*analyzer.Analysis
	vertices []*vertex // in the order of the code, as far as it is known; each vertex follows its predecessors
	ofNode   map[*topology.Node]*vertex
	ofTopic  map[*topology.Topic]*vertex
	ends     map[string]*vertex
	internal map[string]*topology.Topic // by bare name
}

// vertex is a node, an internal topic, or an end. An end is a user's topic, a pattern, or the topics of a dynamic sink.
type vertex struct {
	node  *topology.Node  // nil for a topic and for an end
	topic *topology.Topic // nil for a node, a pattern and a dynamic sink's topics
	end   string          // the name of an end in messages; otherwise ""
	key   topology.Key
	// inCode names a node by a line of code, if one is known. isExact is true if no other node of its version has that name.
	inCode  string
	isExact bool

	at      int
	next    [2][]*vertex // upstream, downstream
	partner *vertex
	pair    hash         // shared with its partner
	id      *nameset.Set // a set with one element, also shared with its partner

	name      hash // of the user's name for it, or of the topics that it reads; 0 if it has neither
	stores    hash // of its stores' names, if the user gave them all; else 0
	label     hash // of everything that the description shows of it, without generated numbers
	bareLabel hash // the label without the number of a branch
	role      hash // of what stays the same when the user names or renames it or its stores
	owns      []*topology.Store

	isNumberedBranch bool // see branchNumber
	branch           int  // the number of such a branch
	isNamedMerge     bool // see findNamedMerges

	moved          bool // it changed its position among its neighbours
	isNamedGroupBy bool // see version.isNamedGroupBy
	byNumber       bool // it is paired only because the generated names are equal
	// serves is the processor for which Kafka added this internal topic. It is nil if the user asked for the topic.
	serves *vertex

	// parts are the repartition topics of the other version that are merged into this topic. whole points from a part to the merged topic.
	parts []*vertex
	whole *vertex
}

func (v *vertex) isEnd() bool      { return v.end != "" }
func (v *vertex) isInternal() bool { return v.node == nil && !v.isEnd() }

func (v *vertex) isMerge() bool { return v.isNamedMerge || v.operator() == topology.Merge }

func (v *vertex) isSink() bool { return v.node != nil && v.node.Kind == topology.Sink }

// isStateless reports whether the vertex is a processor that owns no store. Adding or removing such a processor moves no state.
func (v *vertex) isStateless() bool {
	return v.node != nil && v.node.Kind == topology.Processor && len(v.owns) == 0
}

// isNamed reports whether the vertex is a processor whose name has no generated part.
func (v *vertex) isNamed() bool {
	return v.node != nil && v.node.Kind == topology.Processor && !topology.HasGeneratedPart(v.node.Name)
}

func (v *vertex) operator() topology.Operator {
	if v.node == nil {
		return topology.Unknown
	}
	return v.node.Operator()
}

func newVersion(a *analyzer.Analysis) *version {
	g := &version{
		Analysis: a,
		ofNode:   map[*topology.Node]*vertex{},
		ofTopic:  map[*topology.Topic]*vertex{},
		ends:     map[string]*vertex{},
		internal: map[string]*topology.Topic{},
	}
	g.addVertices()
	g.addEdges()
	for _, store := range a.Stores {
		owner := g.owner(store)
		owner.owns = append(owner.owns, store)
	}
	for _, v := range g.vertices {
		v.branch, v.isNumberedBranch = branchNumber(v.node)
		g.setHashes(v)
	}
	g.sortAsInCode()
	g.findNamedMerges()
	return g
}

// findNamedMerges marks each merge whose name hides its operator. In the DSL, merge is the only operator that has several
// predecessors and no store. A node of the Processor API can have both too, but no DSL node can follow it.
func (g *version) findNamedMerges() {
	isFromDSL := make([]bool, len(g.vertices))
	for v := range g.from(downstream) {
		if v.isEnd() {
			continue
		}
		isFromDSL[v.at] = v.isInternal() || topology.HasGeneratedPart(v.node.Name) ||
			slices.ContainsFunc(v.next[downstream], func(next *vertex) bool { return isFromDSL[next.at] })
		hidesOperator := v.isStateless() && len(v.node.Stores) == 0 && v.operator() == topology.Unknown
		v.isNamedMerge = hidesOperator && isFromDSL[v.at] && len(v.node.Predecessors) == 2
	}
}

func (g *version) add(v *vertex) *vertex {
	g.vertices = append(g.vertices, v)
	return v
}

// addEnd returns the end with that name. It adds v as that end if there is none yet.
func (g *version) addEnd(name string, v *vertex) *vertex {
	if g.ends[name] == nil {
		v.end = name
		g.ends[name] = g.add(v)
	}
	return g.ends[name]
}

func connect(from, to *vertex) {
	if from != to {
		from.next[downstream] = append(from.next[downstream], to)
		to.next[upstream] = append(to.next[upstream], from)
	}
}

func (g *version) addVertices() {
	for _, topic := range g.Topics {
		v := &vertex{topic: topic, key: topic.Key()}
		if topic.IsInternal() {
			g.ofTopic[topic] = g.add(v)
			g.internal[g.BareName(topic)] = topic
		} else {
			g.ofTopic[topic] = g.addEnd("“"+topic.Name+"”", v)
		}
	}
	for node := range g.Topology.Nodes() {
		if topic := g.plumbingOf(node); topic != nil {
			g.ofNode[node] = g.ofTopic[topic]
		} else {
			g.ofNode[node] = g.add(&vertex{node: node, key: node.Key()})
		}
	}
}

// addEdges also adds the ends that have no topic name: patterns, and the topics of dynamic sinks.
func (g *version) addEdges() {
	for _, topic := range g.Topics {
		for _, sink := range topic.Sinks {
			connect(g.ofNode[sink], g.ofTopic[topic])
		}
		for _, source := range topic.Sources {
			connect(g.ofTopic[topic], g.ofNode[source])
		}
	}
	for node := range g.Topology.Nodes() {
		for _, next := range node.Successors {
			connect(g.ofNode[node], g.ofNode[next])
		}
		if node.IsPatternSource() {
			connect(g.addEnd("the pattern “"+node.Pattern+"”", &vertex{key: node.UnnamedTopicKey()}), g.ofNode[node])
		} else if node.IsDynamicSink() {
			connect(g.ofNode[node], g.addEnd(pickedBy(node.Extractor), &vertex{key: node.UnnamedTopicKey()}))
		}
	}
}

// plumbingOf returns the internal topic for which Kafka added the node, or nil.
func (g *version) plumbingOf(node *topology.Node) *topology.Topic {
	if node.Operator() == topology.NullKeyFilter && len(node.Successors) == 1 && len(node.Stores) == 0 {
		node = node.Successors[0]
	}
	if len(node.Topics) == 1 && g.Topic(node.Topics[0]).IsInternal() {
		return g.Topic(node.Topics[0])
	}
	return nil
}

// address matches the part of toString() that differs between two runs, for a lambda, an anonymous class or a plain object.
var address = regexp.MustCompile(`(\$\$?(Lambda|\d)|@[0-9a-f]+$).*`)

func pickedBy(extractor string) string {
	if extractor == "" {
		return "topics chosen at run time"
	}
	return "topics chosen at run time by “" + address.ReplaceAllString(extractor, "") + "”"
}

func unnumbered(name string) string {
	rest, _ := topology.Unnumbered(name)
	return rest
}

// setHashes computes the hashes that the match compares.
func (g *version) setHashes(v *vertex) {
	switch node := v.node; {
	case v.isEnd():
		v.name = hashOf("end", v.end)
		v.label, v.role = v.name, v.name
	case node == nil:
		name := g.BareName(v.topic)
		v.label = hashOf(unnumbered(name))
		v.role = hashOf(string(v.topic.Role))
		if !topology.HasGeneratedPart(name) {
			v.name = mix(v.role, v.label)
		}
		if step := analyzer.KeyedProcessor(v.topic); step != nil && !g.IsMadeByRepartitionCall(v.topic) {
			v.serves = g.ofNode[step]
		}
	default:
		kind := hashOf(string(node.Kind))
		if node.SubTopology.Global {
			kind++
		}
		v.isNamedGroupBy = g.isNamedGroupBy(v)
		var ends, stores hash // sums, so that the order does not matter
		for _, next := range slices.Concat(v.next[upstream], v.next[downstream]) {
			if next.isEnd() {
				ends += hashOf(next.end)
			}
		}
		for _, store := range v.owns {
			stores += hashOf(unnumbered(store.Name))
		}
		if !slices.ContainsFunc(v.owns, func(store *topology.Store) bool { return topology.HasGeneratedPart(store.Name) }) {
			v.stores = stores
		}
		v.label = mix(mix(kind, hashOf(unnumbered(node.Name))), ends+stores)
		v.role = mix(kind, ends+hash(min(1, len(v.owns))))
		if node.Kind == topology.Source {
			v.name = v.role
		} else if !topology.HasGeneratedPart(node.Name) && !v.isNumberedBranch {
			v.name = mix(kind, hashOf(node.Name))
		}
	}
	v.bareLabel = v.label
	if v.isNumberedBranch && v.branch != defaultBranch {
		v.bareLabel = hashOf("numbered branch")
	}
}

// sortAsInCode sorts the vertices by their generated numbers. A vertex with no number directly follows its predecessors.
func (g *version) sortAsInCode() {
	slices.SortFunc(g.vertices, func(a, b *vertex) int { return strings.Compare(string(a.key), string(b.key)) })
	edges := g.edges(upstream, func(v *vertex) bool { return !v.isEnd() })
	position := make([]int, len(edges))
	sorted := make([]*vertex, 0, len(edges))
	for _, at := range edges.PostOrder(edges.Vertices()) {
		v := g.vertices[at]
		if v.node != nil {
			_, position[at] = topology.Unnumbered(v.node.Name)
		}
		for _, store := range v.owns {
			if _, index := topology.Unnumbered(store.Name); v.isNamed() {
				position[at] = max(position[at], index)
			}
		}
		for _, before := range edges[at] {
			position[at] = max(position[at], position[before])
		}
		sorted = append(sorted, v)
	}
	slices.SortStableFunc(sorted, func(a, b *vertex) int { return cmp.Compare(position[a.at], position[b.at]) })
	g.vertices = sorted
	for at, v := range sorted {
		v.at = at
	}
}

// from yields the vertices in order, starting at the upstream or the downstream side.
func (g *version) from(side int) iter.Seq[*vertex] {
	return func(yield func(*vertex) bool) {
		for i := range g.vertices {
			if side == downstream {
				i = len(g.vertices) - 1 - i
			}
			if !yield(g.vertices[i]) {
				return
			}
		}
	}
}

// edges lists the neighbours on one side of each vertex for which passes is true.
func (g *version) edges(side int, passes func(*vertex) bool) graph.Directed {
	for at, v := range g.vertices {
		v.at = at
	}
	edges := make(graph.Directed, len(g.vertices))
	for at, v := range g.vertices {
		if passes(v) {
			edges[at] = make([]int, len(v.next[side]))
			for i, next := range v.next[side] {
				edges[at][i] = next.at
			}
		}
	}
	return edges
}

// writers returns the processors that may write to the store.
func (g *version) writers(store *topology.Store) (writers []*vertex) {
	for i, access := range g.Accesses(store) {
		if node := store.Processors[i]; access != topology.Reads || node == g.Owner(store) {
			writers = append(writers, g.ofNode[node])
		}
	}
	return writers
}
