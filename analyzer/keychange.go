package analyzer

import (
	"cmp"
	"slices"
	"strings"

	"topolens/topology"
)

// KeyHistory is what happened to the key of the records that leave a node, since they were last partitioned by it.
type KeyHistory struct {
	Nearest *topology.Node // the last operator that may have changed the key
	via     *topology.Node // the predecessor on the way to it
	Named   *topology.Node // the last named step after it, which may be a key change too

	Rekeyed *topology.Node // the last selectKey, map or flatMap
	Process *topology.Node // the last process
	Merge   *topology.Node // the last merge, unless a key change or a named step follows it
	Several bool           // more than one operator may have changed the key
	// Hard is true if one of those has no twin that leaves the key alone.
	Hard bool
	// AnyNamed is true if a named step lies anywhere on the way.
	AnyNamed     bool
	SeveralNamed bool
}

// ValueOnly gives, for an operator that may leave the key alone, its twin that promises to.
var ValueOnly = map[topology.Operator]string{
	topology.Map:       "mapValues",
	topology.FlatMap:   "flatMapValues",
	topology.Process:   "processValues",
	topology.Transform: "processValues",
}

// PassesKeyOn reports whether a stream keeps its need for a repartition through the operator.
func PassesKeyOn(node *topology.Node) bool {
	switch node.Operator() {
	case topology.Unknown:
		return node.Kind != topology.Source
	case topology.Filter, topology.NullKeyFilter, topology.MapValues, topology.FlatMapValues, topology.Peek, topology.Split,
		topology.Branch, topology.Merge, topology.GlobalJoin, topology.ProcessValues, topology.TransformValues:
		return true
	}
	return false
}

func (a *Analysis) keyAfter(node *topology.Node) KeyHistory {
	if h, ok := a.keyHistories[node]; ok {
		return h
	}
	a.keyHistories[node] = KeyHistory{} // a damaged text may hold a circle
	var h KeyHistory
	operator := node.Operator()
	if PassesKeyOn(node) || operator.MayChangeKey() {
		h = a.KeyBefore(node)
	}
	switch {
	case operator.MayChangeKey():
		h.Several = h.Nearest != nil
		h.Hard = h.Hard || ValueOnly[operator] == ""
		h.Nearest = node
		h.via = nil
		h.Named = nil
		h.Merge = nil
		if operator == topology.Process {
			h.Process = node
		}
		if operator == topology.SelectKey || operator == topology.Map || operator == topology.FlatMap {
			h.Rekeyed = node
		}
	case IsNamedStep(node):
		h.Named = node
		h.SeveralNamed = h.AnyNamed
		h.AnyNamed = true
		h.Merge = nil
	case operator == topology.Merge:
		h.Merge = node
	}
	a.keyHistories[node] = h
	return h
}

// KeyBefore is the history of the records that enter the node.
func (a *Analysis) KeyBefore(node *topology.Node) KeyHistory {
	var h KeyHistory
	for _, previous := range node.Predecessors {
		side := a.keyAfter(previous)
		h.Several = h.Several || side.Several || h.Nearest != nil && side.Nearest != nil && h.Nearest != side.Nearest
		h.SeveralNamed = h.SeveralNamed || side.SeveralNamed || h.AnyNamed && side.AnyNamed
		h.Hard = h.Hard || side.Hard
		h.AnyNamed = h.AnyNamed || side.AnyNamed
		if h.Nearest == nil && side.Nearest != nil {
			h.Nearest = side.Nearest
			h.via = previous
		}
		h.Named = cmp.Or(h.Named, side.Named)
		h.Rekeyed = cmp.Or(h.Rekeyed, side.Rekeyed)
		h.Process = cmp.Or(h.Process, side.Process)
		h.Merge = cmp.Or(h.Merge, side.Merge)
	}
	return h
}

// PathFromKeyChange lists the nodes from the nearest key change down to the node, to light them in the picture.
func (a *Analysis) PathFromKeyChange(node *topology.Node) []topology.Key {
	const longest = 100
	path := []topology.Key{node.Key()}
	for at := a.KeyBefore(node).via; at != nil && len(path) < longest; at = a.keyAfter(at).via {
		path = append(path, at.Key())
	}
	slices.Reverse(path)
	return path
}

// NeedsKey reports whether the operator is one before which Kafka repartitions after a key change.
func NeedsKey(node *topology.Node) bool {
	switch node.Operator() {
	case topology.Aggregate, topology.Reduce, topology.Cogroup, topology.JoinWindow, topology.Join, topology.LeftJoin,
		topology.ToTable, topology.TableAggregate, topology.TableReduce:
		return true
	}
	return false
}

// IsNamedStep reports whether the user's name hides the processor's operator.
func IsNamedStep(node *topology.Node) bool {
	return node.Kind == topology.Processor && node.Operator() == topology.Unknown
}

// KeyedStep finds the step that needs a repartition topic's records by their key. A named step may be one.
func KeyedStep(topic *topology.Topic) *topology.Node {
	const mostSteps = 200
	next := slices.Clone(topic.Sources[0].Successors)
	for i := 0; i < min(len(next), mostSteps); i++ {
		node := next[i]
		if NeedsKey(node) || IsNamedStep(node) {
			return node
		}
		if PassesKeyOn(node) {
			next = append(next, node.Successors...)
		}
	}
	return nil
}

// IsMadeByRepartitionCall reports whether the user asked for the topic, as far as the text or the settings show.
func (a *Analysis) IsMadeByRepartitionCall(topic *topology.Topic) bool {
	if topic.Role != topology.Repartition {
		return false
	}
	if a.Settings.Topics[topic.Name] == AskedTopic || strings.HasPrefix(a.BareName(topic), "KSTREAM-REPARTITION-") {
		return true
	}
	// Kafka adds one only between a key change and a step that needs the key.
	_, generated := topology.GeneratedPart(topic.Name)
	key := a.KeyBefore(topic.Sinks[0])
	return !generated && topic.Sinks[0].FeedsInternalTopic() && (KeyedStep(topic) == nil || key.Nearest == nil && !key.AnyNamed)
}

// mayBeAskedFor is false where the names show that Kafka added the repartition by itself.
func (a *Analysis) mayBeAskedFor(topic *topology.Topic) bool {
	_, generated := topology.GeneratedPart(topic.Name)
	nearest := a.KeyBefore(topic.Sinks[0]).Nearest
	return a.IsMadeByRepartitionCall(topic) || !generated && (nearest == nil || nearest.Operator() != topology.TableGroupBy)
}

// mayHideCount is true of a topic that a repartition() may have made, and so may have a count of its own. Kafka names
// the topics that it adds after the store or the step that needs them, so a topic with such a name is taken to be Kafka's.
func (a *Analysis) mayHideCount(topic *topology.Topic) bool {
	if a.IsMadeByRepartitionCall(topic) {
		return true
	}
	if topic.Role != topology.Repartition || !a.mayBeAskedFor(topic) {
		return false
	}
	name := a.BareName(topic)
	stem := strings.TrimSuffix(name, "-repartition")
	joinsStreams := slices.ContainsFunc(joinSides, func(side string) bool { return strings.HasSuffix(name, side) }) &&
		KeyedStep(topic) != nil && KeyedStep(topic).Operator() == topology.JoinWindow
	return !joinsStreams && a.Store(stem) == nil && a.nodesNamed(stem) == nil && a.nodesNamed(name) == nil
}
