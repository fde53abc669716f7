package analyzer

import (
	"cmp"
	"slices"
	"strings"

	"topolens/topology"
)

// keyHistory is what happened to the key of the records that leave a node, since they were last partitioned by it.
type keyHistory struct {
	nearest *topology.Node // the last operator that may have changed the key
	via     *topology.Node // the predecessor on the way to it
	named   *topology.Node // the last named step after it, which may be a key change too

	rekeyed *topology.Node // the last selectKey, map or flatMap
	process *topology.Node // the last process
	merge   *topology.Node // the last merge, unless a key change or a named step follows it
	several bool           // more than one operator may have changed the key
	// hard is true if one of those has no twin that leaves the key alone.
	hard bool
	// anyNamed is true if a named step lies anywhere on the way.
	anyNamed     bool
	severalNamed bool
}

// valueOnly gives, for an operator that may leave the key alone, its twin that promises to.
var valueOnly = map[topology.Operator]string{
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

func (a *Analysis) keyAfter(node *topology.Node) keyHistory {
	if h, ok := a.keyHistories[node]; ok {
		return h
	}
	a.keyHistories[node] = keyHistory{} // a damaged text may hold a circle
	var h keyHistory
	operator := node.Operator()
	if PassesKeyOn(node) || operator.MayChangeKey() {
		h = a.keyBefore(node)
	}
	switch {
	case operator.MayChangeKey():
		h.several, h.hard = h.nearest != nil, h.hard || valueOnly[operator] == ""
		h.nearest, h.via, h.named, h.merge = node, nil, nil, nil
		if operator == topology.Process {
			h.process = node
		}
		if operator == topology.SelectKey || operator == topology.Map || operator == topology.FlatMap {
			h.rekeyed = node
		}
	case isNamedStep(node):
		h.named, h.severalNamed, h.anyNamed, h.merge = node, h.anyNamed, true, nil
	case operator == topology.Merge:
		h.merge = node
	}
	a.keyHistories[node] = h
	return h
}

func (a *Analysis) keyBefore(node *topology.Node) keyHistory {
	var h keyHistory
	for _, previous := range node.Predecessors {
		side := a.keyAfter(previous)
		h.several = h.several || side.several || h.nearest != nil && side.nearest != nil && h.nearest != side.nearest
		h.severalNamed = h.severalNamed || side.severalNamed || h.anyNamed && side.anyNamed
		h.hard, h.anyNamed = h.hard || side.hard, h.anyNamed || side.anyNamed
		if h.nearest == nil && side.nearest != nil {
			h.nearest, h.via = side.nearest, previous
		}
		h.named, h.rekeyed = cmp.Or(h.named, side.named), cmp.Or(h.rekeyed, side.rekeyed)
		h.process, h.merge = cmp.Or(h.process, side.process), cmp.Or(h.merge, side.merge)
	}
	return h
}

// pathFromKeyChange lists the nodes from the nearest key change down to the node, to light them in the picture.
func (a *Analysis) pathFromKeyChange(node *topology.Node) []topology.Key {
	const longest = 100
	path := []topology.Key{node.Key()}
	for at := a.keyBefore(node).via; at != nil && len(path) < longest; at = a.keyAfter(at).via {
		path = append(path, at.Key())
	}
	slices.Reverse(path)
	return path
}

// needsKey reports whether the operator is one before which Kafka repartitions after a key change.
func needsKey(node *topology.Node) bool {
	switch node.Operator() {
	case topology.Aggregate, topology.Reduce, topology.Cogroup, topology.JoinWindow, topology.Join, topology.LeftJoin,
		topology.ToTable, topology.TableAggregate, topology.TableReduce:
		return true
	}
	return false
}

func isNamedStep(node *topology.Node) bool {
	return node.Kind == topology.Processor && node.Operator() == topology.Unknown
}

// KeyedStep finds the step that needs a repartition topic's records by their key. A named step may be one.
func KeyedStep(topic *topology.Topic) *topology.Node {
	const mostSteps = 200
	next := slices.Clone(topic.Sources[0].Successors)
	for i := 0; i < min(len(next), mostSteps); i++ {
		node := next[i]
		if needsKey(node) || isNamedStep(node) {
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
	if a.settings.Topics[topic.Name] == AskedTopic || strings.HasPrefix(a.BareName(topic), "KSTREAM-REPARTITION-") {
		return true
	}
	// Kafka adds one only between a key change and a step that needs the key.
	_, generated := topology.GeneratedPart(topic.Name)
	key := a.keyBefore(topic.Sinks[0])
	return !generated && topic.Sinks[0].FeedsInternalTopic() && (KeyedStep(topic) == nil || key.nearest == nil && !key.anyNamed)
}

// mayBeAskedFor is false where the names show that Kafka added the repartition by itself.
func (a *Analysis) mayBeAskedFor(topic *topology.Topic) bool {
	_, generated := topology.GeneratedPart(topic.Name)
	nearest := a.keyBefore(topic.Sinks[0]).nearest
	return a.IsMadeByRepartitionCall(topic) || !generated && (nearest == nil || nearest.Operator() != topology.TableGroupBy)
}
