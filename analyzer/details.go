package analyzer

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"topolens/topology"
)

// Details describe one node, topic, store or sub-topology.
type Details struct {
	Key   topology.Key `json:"key"`
	Kind  string       `json:"kind"`
	Name  string       `json:"name"`
	Facts []Fact       `json:"facts"`

	Line int `json:"line"`
	// Anchor is the text that starts the declaration. It finds the place when the whole description is on one line.
	Anchor string `json:"anchor"`
	// Source, Via and Caller are lines of the user's code, as in topology.Node.
	Source topology.Location `json:"source,omitzero"`
	Via    topology.Location `json:"via,omitzero"`
	Caller topology.Location `json:"caller,omitzero"`
	// SourceIsOld is true if these lines are in the old version of a comparison.
	SourceIsOld bool `json:"sourceIsOld,omitempty"`

	// Upstream and Downstream are the result of Lineage.Sides.
	Upstream   []topology.Key `json:"upstream"`
	Downstream []topology.Key `json:"downstream"`
	// PossiblyUpstream and PossiblyDownstream list the parts that one guessed edge would add, and the sub-topologies that contain them.
	PossiblyUpstream   []topology.Key `json:"possiblyUpstream"`
	PossiblyDownstream []topology.Key `json:"possiblyDownstream"`
}

// Fact is one row of Details.
type Fact struct {
	Label  string  `json:"label"`
	Values []Value `json:"values"`
}

// Value is a text in a Fact. If Key is set, the text links to another part.
type Value struct {
	Text string       `json:"text"`
	Key  topology.Key `json:"key,omitempty"`
}

// Inspect describes the part with that key, or returns nil if there is none.
func (a *Analysis) Inspect(key topology.Key) *Details {
	d := a.Describe(key)
	if d == nil {
		return nil
	}
	lineage := a.Lineage()
	d.Upstream, d.Downstream = lineage.Sides(key)
	d.AddPossible(lineage, topology.Key.Name)
	d.AddFacts(a.sharedStoresFact(d))
	return d
}

// Describe is Inspect without the lineage.
func (a *Analysis) Describe(key topology.Key) *Details {
	d := a.describePart(key)
	if d == nil {
		return nil
	}
	d.Key = key
	a.addSource(d)
	d.Facts = slices.DeleteFunc(d.Facts, func(fact Fact) bool { return len(fact.Values) == 0 })
	return d
}

func (a *Analysis) describePart(key topology.Key) *Details {
	for _, sub := range a.Topology.SubTopologies {
		if sub.Key() == key {
			return a.subTopologyDetails(sub)
		}
	}
	for node := range a.Topology.Nodes() {
		if node.Key() == key {
			return a.nodeDetails(node)
		}
		if node.UnnamedTopicKey() == key {
			return unnamedTopicDetails(node)
		}
	}
	for _, topic := range a.Topics {
		if topic.Key() == key {
			return a.topicDetails(topic)
		}
	}
	for _, store := range a.Stores {
		if store.Key() == key {
			return a.storeDetails(store)
		}
	}
	return nil
}

// anchorOf is the text that starts a node's declaration.
func anchorOf(node *topology.Node) string { return string(node.Kind) + ": " + node.Name }

// blockAnchor is the text that starts a sub-topology.
func blockAnchor(sub *topology.SubTopology) string { return "Sub-topology: " + strconv.Itoa(sub.ID) }

func declaredBy(node *topology.Node, kind, name string, facts ...Fact) *Details {
	return &Details{Kind: kind, Name: name, Facts: facts, Line: node.Line, Anchor: anchorOf(node)}
}

// TextFact returns a row with one text. If the text is blank, the row has no values.
func TextFact(label, text string) Fact {
	if text == "" {
		return Fact{}
	}
	return Fact{label, []Value{{Text: text}}}
}

func namesFact(label string, names []string, key func(string) topology.Key) Fact {
	fact := Fact{Label: label}
	for _, name := range names {
		fact.Values = append(fact.Values, Value{name, key(name)})
	}
	return fact
}

func nodesFact(label string, nodes []*topology.Node) Fact {
	fact := Fact{Label: label}
	for _, node := range nodes {
		fact.Values = append(fact.Values, Value{nameOrLine(node), node.Key()})
	}
	return fact
}

func (a *Analysis) nodeDetails(node *topology.Node) *Details {
	sub := node.SubTopology
	d := declaredBy(node, strings.ToLower(string(node.Kind)), node.Name, TextFact("Operator", operatorNote(node)))
	d.AddFacts(a.nodeRows(node)...)
	d.AddFacts(
		Fact{"Belongs to", []Value{{sub.Title(), sub.Key()}}},
		namesFact("Topics", node.Topics, topology.TopicKey),
		TextFact("Pattern", node.Pattern),
		TextFact("Topic extractor", node.Extractor),
		namesFact("Stores", node.Stores, topology.StoreKey),
		nodesFact("Receives from", node.Predecessors),
		nodesFact("Sends to", node.Successors),
		a.copartitionedFact(node),
		a.globalStoresFact(node),
	)
	return d
}

// operatorNote adds the other operators that get the same generated name, unless a snapshot shows the call.
func operatorNote(node *topology.Node) string {
	operator := node.Operator()
	if node.Call() != "" && operator != topology.NullKeyFilter {
		return node.OperatorInWords()
	}
	switch operator {
	case topology.SelectKey:
		return "selectKey, groupBy or toStream with a mapper"
	case topology.Aggregate:
		return "aggregate or count, windowed or not"
	case topology.Filter:
		return "filter or filterNot"
	case topology.GlobalJoin:
		return "join or leftJoin with a global table"
	case topology.NullKeyFilter:
		return "a filter for null keys, added by Kafka Streams"
	}
	return string(operator)
}

func unnamedTopicDetails(node *topology.Node) *Details {
	if node.Kind == topology.Source {
		return declaredBy(node, "topics matching a pattern", cmp.Or(node.Pattern, "The description does not show the pattern"),
			nodesFact("Read by", []*topology.Node{node}))
	}
	return declaredBy(node, "dynamic output", "Topic chosen for each record",
		TextFact("Topic extractor", node.Extractor), nodesFact("Written by", []*topology.Node{node}))
}

func (a *Analysis) topicDetails(topic *topology.Topic) *Details {
	var cluster, count Fact
	if size := a.partitions.ofTopic[topic].Count; topic.IsInternal() || size.Expected() != nil && len(topic.Sources) > 0 {
		count = TextFact("Partitions", size.String())
	}
	if topic.IsInternal() {
		cluster = TextFact("Name on the cluster", a.ClusterName(topic))
	}
	d := declaredBy(slices.Concat(topic.Sinks, topic.Sources)[0], string(topic.Role)+" topic", topic.Name,
		cluster, count, nodesFact("Written by", topic.Sinks), nodesFact("Read by", topic.Sources))
	d.AddFacts(a.topicRows(topic)...)
	return d
}

func (a *Analysis) storeDetails(store *topology.Store) *Details {
	kind := "store"
	changelog := TextFact("Expected changelog", a.ChangelogName(store))
	if IsRecordedAsLogged(store) {
		changelog.Label = "Changelog"
	}
	switch a.StoreType(store).Kind {
	case SourceTopic:
		changelog = TextFact("Changelog", "none; the store restores from its source topic")
	case Unlogged:
		changelog = TextFact("Changelog", "none; logging is disabled")
	}
	var global topology.GlobalReads
	if store.Global {
		kind = "global store"
		global = a.globalReads()
	}
	users := map[topology.Access][]*topology.Node{}
	var assumedJoins []*topology.Node
	for i, access := range a.ShownAccesses(store) {
		node := store.Processors[i]
		if access == topology.Reads && a.mayJoin(node) && !store.Global && a.Settings.Nodes[node.Name] != JoinNode {
			assumedJoins = append(assumedJoins, node)
		} else {
			users[access] = append(users[access], node)
		}
	}
	d := declaredBy(a.Owner(store), kind, store.Name, changelog,
		nodesFact("Written by", users[topology.Writes]),
		nodesFact("Read by", slices.Concat(users[topology.Reads], global.Certain)),
		nodesFact("Read by (assumed not to write)", assumedJoins),
		nodesFact("Read or written by", users[topology.Uses]),
		nodesFact("May be read by", global.Possible),
	)
	d.AddFacts(a.storeRows(store)...)
	return d
}

func (a *Analysis) subTopologyDetails(sub *topology.SubTopology) *Details {
	var reads, writes, stores []string
	for _, node := range sub.Nodes {
		if node.Kind == topology.Source {
			reads = append(reads, node.Topics...)
		} else {
			writes = append(writes, node.Topics...)
		}
		stores = append(stores, node.Stores...)
	}
	set := func(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
	kind := "sub-topology"
	tasks := a.Tasks(sub).String()
	if sub.Global {
		kind = "global store"
		tasks = "none; a thread on each instance reads the whole topic"
	}
	return &Details{
		Kind:   kind,
		Name:   sub.Title(),
		Line:   sub.Line,
		Anchor: blockAnchor(sub),
		Facts: append([]Fact{
			TextFact("Nodes", strconv.Itoa(len(sub.Nodes))),
			TextFact("Tasks", tasks),
			namesFact("Reads", set(reads), topology.TopicKey),
			namesFact("Writes", set(writes), topology.TopicKey),
			namesFact("Stores", set(stores), topology.StoreKey),
		}, a.applicationRows()...),
	}
}

// Locate returns the part that a position in the description belongs to, or "" if there is none.
// before is the text of the line up to that position. It identifies the part when several parts share a line.
func (a *Analysis) Locate(line int, before string) topology.Key {
	const arrowLines = 2 // the --> and <-- lines after a declaration
	var found topology.Key
	foundLine := line - arrowLines
	foundAt := -2
	consider := func(key topology.Key, declared int, anchor string) {
		if declared > line || declared < foundLine {
			return
		}
		at := -1
		if declared == line {
			at = strings.LastIndex(before, anchor)
		}
		if declared > foundLine || at > foundAt {
			found = key
			foundLine = declared
			foundAt = at
		}
	}
	for _, sub := range a.Topology.SubTopologies {
		consider(sub.Key(), sub.Line, blockAnchor(sub))
		for _, node := range sub.Nodes {
			consider(node.Key(), node.Line, anchorOf(node))
		}
	}
	return found
}
