package analyzer

import (
	"cmp"
	"slices"
	"strings"

	"topolens/topology"
)

// KeyHistory records what happened to the key of a node's output records since they were last partitioned by key.
type KeyHistory struct {
	Nearest *topology.Node // the last operator that may have changed the key
	via     *topology.Node // the predecessor on the path to Nearest
	Named   *topology.Node // the last named processor after Nearest, which may also change the key

	Rekeyed *topology.Node // the last selectKey, map or flatMap
	Process *topology.Node // the last process
	Merge   *topology.Node // the last merge, unless a key change or a named processor follows it
	Several bool           // more than one operator may have changed the key
	// Hard is true if one of those operators has no value-only variant.
	Hard bool
	// AnyNamed is true if the path contains a named processor.
	AnyNamed     bool
	SeveralNamed bool
}

// valueOnly maps an operator that may change the key to its variant that cannot change the key.
var valueOnly = map[topology.Operator]string{
	topology.Map:       "mapValues",
	topology.FlatMap:   "flatMapValues",
	topology.Process:   "processValues",
	topology.Transform: "processValues",
}

// ValueOnly returns the variant of the operator that cannot change the key, in the application's release of Kafka.
func (a *Analysis) ValueOnly(operator topology.Operator) string {
	if operator == topology.Transform && a.KafkaVersion().IsBefore(3, 3) {
		return "transformValues"
	}
	return valueOnly[operator]
}

// PassesKeyOn reports whether a stream that needs a repartition before the node still needs it after the node.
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
	a.keyHistories[node] = KeyHistory{} // a damaged description may contain a cycle
	var h KeyHistory
	operator := node.Operator()
	if PassesKeyOn(node) || operator.MayChangeKey() {
		h = a.KeyBefore(node)
	}
	switch {
	case operator.MayChangeKey():
		h.Several = h.Nearest != nil
		h.Hard = h.Hard || valueOnly[operator] == ""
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
	case IsNamedProcessor(node):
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

// PathFromKeyChange lists the nodes from the nearest key change down to the node, to highlight them in the picture.
func (a *Analysis) PathFromKeyChange(node *topology.Node) []topology.Key {
	const longest = 100
	path := []topology.Key{node.Key()}
	for at := a.KeyBefore(node).via; at != nil && len(path) < longest; at = a.keyAfter(at).via {
		path = append(path, at.Key())
	}
	slices.Reverse(path)
	return path
}

// NeedsKey reports whether Kafka repartitions before this operator if the key has changed.
func NeedsKey(node *topology.Node) bool {
	switch node.Operator() {
	case topology.Aggregate, topology.Reduce, topology.Cogroup, topology.JoinWindow, topology.Join, topology.LeftJoin,
		topology.ToTable, topology.TableAggregate, topology.TableReduce:
		return true
	}
	return false
}

// IsNamedProcessor reports whether the user's name hides the processor's operator.
func IsNamedProcessor(node *topology.Node) bool {
	return node.Kind == topology.Processor && node.Operator() == topology.Unknown
}

// KeyedProcessor finds the processor that needs a repartition topic's records partitioned by key. Any named processor counts.
func KeyedProcessor(topic *topology.Topic) *topology.Node {
	const mostNodes = 200
	next := slices.Clone(topic.Sources[0].Successors)
	for i := 0; i < min(len(next), mostNodes); i++ {
		node := next[i]
		if NeedsKey(node) || IsNamedProcessor(node) {
			return node
		}
		if PassesKeyOn(node) {
			next = append(next, node.Successors...)
		}
	}
	return nil
}

// IsMadeByRepartitionCall reports whether the description, the snapshot or the settings show that a repartition() call made the topic.
func (a *Analysis) IsMadeByRepartitionCall(topic *topology.Topic) bool {
	if topic.Role != topology.Repartition {
		return false
	}
	if a.Settings.Topics[topic.Name] == AskedTopic || strings.HasPrefix(a.BareName(topic), "KSTREAM-REPARTITION-") {
		return true
	}
	if origin := recordedOrigin(topic); origin != "" {
		return origin == AskedTopic
	}
	// Kafka adds a repartition only between a key change and a processor that needs the key.
	_, generated := topology.GeneratedPart(topic.Name)
	key := a.KeyBefore(topic.Sinks[0])
	return !generated && topic.Sinks[0].FeedsInternalTopic() && (KeyedProcessor(topic) == nil || key.Nearest == nil && !key.AnyNamed)
}

// mayBeAskedFor reports whether a repartition() call may have made the topic. It is false if the names show that Kafka added it.
func (a *Analysis) mayBeAskedFor(topic *topology.Topic) bool {
	if IsRecordedAsAutomatic(topic) {
		return a.IsMadeByRepartitionCall(topic)
	}
	_, generated := topology.GeneratedPart(topic.Name)
	nearest := a.KeyBefore(topic.Sinks[0]).Nearest
	return a.IsMadeByRepartitionCall(topic) || !generated && (nearest == nil || nearest.Operator() != topology.TableGroupBy)
}

// mayHideCount reports whether a repartition() call may have made the topic, and so may have set its partition count.
// Kafka names the topics that it adds after the store or the processor that needs them, so a topic with that kind of name
// is assumed to be automatic.
func (a *Analysis) mayHideCount(topic *topology.Topic) bool {
	if topic.IsRecordedAsInternal() {
		return false
	}
	if a.IsMadeByRepartitionCall(topic) {
		return true
	}
	if topic.Role != topology.Repartition || !a.mayBeAskedFor(topic) {
		return false
	}
	name := a.BareName(topic)
	stem := strings.TrimSuffix(name, "-repartition")
	joinsStreams := slices.ContainsFunc(joinSides, func(side string) bool { return strings.HasSuffix(name, side) }) &&
		KeyedProcessor(topic) != nil && KeyedProcessor(topic).Operator() == topology.JoinWindow
	return !joinsStreams && a.Store(stem) == nil && a.nodesNamed(stem) == nil && a.nodesNamed(name) == nil
}
