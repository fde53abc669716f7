package analyzer

import (
	"cmp"
	"slices"
	"strings"

	"topolens/topology"
)

// topicNaming works out, from a repartition topic's name, which call named the topic.
type topicNaming struct {
	*siteFinder
	*callSite
	topic    *topology.Topic
	source   *topology.Node
	namer    *topology.Node // the node that the topic is named after, or nil
	consumer *topology.Node // the processor that needs the repartition, or nil
}

// topicSite finds the call that names a repartition topic.
func (f *siteFinder) topicSite(topic *topology.Topic) *callSite {
	s := &callSite{parts: []namedPart{f.topic(topic)}, pins: noPins}
	if topic.Role != topology.Repartition {
		return s
	}
	name := s.parts[0].name
	stem := strings.TrimSuffix(name, "-repartition")
	n := topicNaming{
		siteFinder: f,
		callSite:   s,
		topic:      topic,
		source:     topic.Sources[0],
		namer:      cmp.Or(f.byName[name], f.byName[stem]),
		consumer:   KeyedProcessor(topic),
	}
	switch {
	case strings.HasPrefix(stem, "KSTREAM-REPARTITION-") && n.namer == nil:
		n.ofUnnamedRepartition()
	case recordedOrigin(topic) == AskedTopic:
		s.parts[0].index = -1
		n.pinBy("Repartitioned.as", n.source, false)
	case n.namer != nil && (NumberOf(n.namer) >= 0 || n.namer.Operator() == topology.Branch):
		n.afterUnnamedProcessor()
	default:
		s.parts[0].index = -1
		n.ofUserNamedTopic(f.Store(stem))
	}
	return s
}

// pinBy sets the call that gives the topic's stem.
// If the call also names a node, and another node has or may get the stem as its name, the argument keeps "-repartition".
// Kafka does not add that suffix twice.
func (n topicNaming) pinBy(method string, step *topology.Node, namesNode bool) {
	n.pins = func(names []string) []Pin {
		argument := strings.TrimSuffix(cmp.Or(names[0], n.newName()), "-repartition")
		if namesNode && (topology.HasGeneratedPart(argument) || n.byName[argument] != nil) {
			argument += "-repartition"
		}
		return n.pin(method, argument, step, "")
	}
}

// joinsTable reports whether the node is a stream-table join that Joined.as can rename without renaming a grace buffer.
func (n topicNaming) joinsTable(node *topology.Node) bool {
	if node == nil || n.Store(node.Name+"-Buffer") != nil {
		return false
	}
	return node.Operator() == topology.Join || node.Operator() == topology.LeftJoin || node.Operator() == topology.Unknown && n.Joins(node)
}

func (n topicNaming) ofUnnamedRepartition() {
	if index := n.parts[0].index; NumberOf(n.topic.Sinks[0]) == index+1 && n.nodes[index] == nil {
		n.saves = 1
	} else {
		n.parts[0].index = -1 // pinned already
	}
	n.pinBy("Repartitioned.as", n.source, false)
}

// afterUnnamedProcessor handles the topic of an unnamed toTable, and of an unnamed join, whose topic is named after the previous processor.
func (n topicNaming) afterUnnamedProcessor() {
	switch next := n.source.Successors; {
	case n.joinsTable(n.namer):
		n.parts[0].index = -1 // pinned already
		n.pinBy("Joined.as", n.namer, true)
	case len(next) == 1 && n.joinsTable(next[0]):
		n.pinBy("Joined.as", next[0], true)
	case n.namer.Operator() != topology.Branch: // a branch's name always starts with its split's name
		if n.namer.Operator().IsCustom() {
			n.saves = 1
		}
		before := n.namer.Predecessors
		if n.namer.Operator() == topology.SelectKey && len(before) == 1 && before[0].Operator() == topology.ToStream {
			n.hint = "after you rewrite any toStream(mapper) there as toStream().selectKey(mapper)"
		}
		n.pinBy("Named.as", n.namer, true)
	}
}

// ofUserNamedTopic handles a topic that the user named, or that is named after a store.
func (n topicNaming) ofUserNamedTopic(store *topology.Store) {
	name := n.parts[0].name
	consumer := topology.Unknown
	if n.consumer != nil {
		consumer = n.consumer.Operator()
	}
	isNullKeyFilter := func(n *topology.Node) bool { return n.Operator() == topology.NullKeyFilter }
	fromTable := !slices.ContainsFunc(n.topic.Sinks[0].Predecessors, isNullKeyFilter)
	mayBeAskedFor := n.namer == nil && !IsRecordedAsAutomatic(n.topic)
	namerReadsIt := slices.Contains(n.source.Successors, n.namer)
	side := slices.IndexFunc(joinSides, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
	switch {
	case store != nil:
		// The topic must not be named after its store, so the grouping needs its own name, even if the store gets a pin.
		n.needsPin = true
		n.pinBy("Grouped.as", n.Owner(store), !fromTable)
	case n.namer == nil && consumer == topology.JoinWindow && side >= 0:
		n.pins = func(names []string) []Pin {
			return n.pinWithSuffixes("StreamJoined.withName", n.consumer, names, joinSides[side])
		}
	case namerReadsIt && n.joinsTable(n.namer):
		n.pinBy("Joined.as", n.namer, true)
	case namerReadsIt || n.namer != nil && (consumer == topology.JoinWindow || n.joinsTable(n.consumer)):
		n.pinBy("Named.as", n.namer, true)
	case mayBeAskedFor && (n.IsMadeByRepartitionCall(n.topic) || consumer != topology.Unknown && !fromTable && !consumer.IsAggregation()):
		n.pinBy("Repartitioned.as", n.source, false)
	default:
		if mayBeAskedFor && !fromTable {
			n.hint = "or use Repartitioned.as instead if the current name comes from a repartition() call"
		}
		n.pinBy("Grouped.as", cmp.Or(n.consumer, n.source), !fromTable)
	}
}

var joinSides = []string{"-left-repartition", "-right-repartition"}
