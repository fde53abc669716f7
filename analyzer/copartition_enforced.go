package analyzer

import (
	"slices"

	"topolens/topology"
)

// enforcedSides are the sides that Kafka itself keeps track of. Each difference from neededSides was found
// by running real Kafka; conformance/ has a case for it.
func (a *Analysis) enforcedSides(node *topology.Node) []*topology.Node {
	switch operator := node.Operator(); {
	case a.isSuppress(node), operator == topology.CogroupMerge:
		return nil // it loses track of the sources behind these
	case operator == topology.Cogroup:
		return append(a.beforeRepartition(node.Predecessors), a.neededSides(node)[len(node.Predecessors):]...)
	}
	inputs := node.Predecessors
	if a.reusesRepartition(node) {
		inputs = nil
	}
	if !a.Joins(node) {
		return inputs
	}
	lost := a.behindSuppress(node)
	tables := slices.DeleteFunc(a.neededSides(node)[len(node.Predecessors):], func(owner *topology.Node) bool {
		return lost[owner] || owner.Operator() == topology.Cogroup
	})
	return append(tables, inputs...)
}

// beforeRepartition follows a cogroup's inputs back across the repartition that Kafka added for them,
// for it ties them as they were before. The optimiser may have moved stateless steps in between.
func (a *Analysis) beforeRepartition(inputs []*topology.Node) (sides []*topology.Node) {
	seen := map[*topology.Node]bool{}
	for behind := slices.Clone(inputs); len(behind) > 0; behind = behind[1:] {
		node := behind[0]
		if seen[node] {
			continue
		}
		seen[node] = true
		stateless := len(node.Stores) == 0 || node.Operator() != topology.Unknown || a.Settings.Nodes[node.Name] == ProcessorNode
		if topic := a.automaticRepartition(node); topic != nil {
			behind = append(behind, topic.Sinks[0])
		} else if (PassesKeyOn(node) || node.Operator().MayChangeKey()) && stateless && !a.Joins(node) {
			behind = append(behind, node.Predecessors...)
		} else {
			sides = append(sides, node)
		}
	}
	return sides
}

// automaticRepartition is the topic that the node reads, if that is one Kafka added by itself.
func (a *Analysis) automaticRepartition(source *topology.Node) *topology.Topic {
	if source.Kind != topology.Source || len(source.Topics) != 1 {
		return nil
	}
	if topic := a.topicByName[source.Topics[0]]; topic.Role == topology.Repartition && !a.IsMadeByRepartitionCall(topic) {
		return topic
	}
	return nil
}

// reusesRepartition reports whether an unnamed join shares the repartition of an earlier join on the same stream.
// Kafka then ties it to a source that it never builds.
func (a *Analysis) reusesRepartition(node *topology.Node) bool {
	index := func(n *topology.Node) string {
		name, generated := topology.ParseGenerated(n.Name)
		operator := n.Operator()
		if generated && (operator == topology.JoinWindow || operator == topology.Join || operator == topology.LeftJoin) {
			return n.Name[len(name.Prefix):]
		}
		return ""
	}
	if len(node.Predecessors) != 1 || len(node.Predecessors[0].Successors) < 2 || index(node) == "" {
		return false
	}
	topic := a.automaticRepartition(node.Predecessors[0])
	return topic != nil && slices.ContainsFunc(node.Predecessors[0].Successors, func(other *topology.Node) bool {
		if index(other) != "" {
			// A source named after the user's step gets the same name both times.
			return index(other) < index(node) && topology.HasGeneratedPart(topic.Name)
		}
		// A named join came first if the topic has its name.
		hasItsName := a.BareName(topic) == topology.JoinTopicStem(other)+"-repartition"
		return hasItsName && (other.Operator() == topology.JoinWindow || a.Joins(other))
	})
}

// isSuppress takes a named step X with the one store X-store for a suppress, as Kafka names it so.
func (a *Analysis) isSuppress(node *topology.Node) bool {
	return node.Operator() == topology.Suppress ||
		len(node.Stores) == 1 && node.Stores[0] == node.Name+"-store" && node.Operator() == topology.Unknown &&
			a.Settings.Nodes[node.Name] == "" && len(node.Predecessors) == 1 && node.Predecessors[0].Kind != topology.Source
}

// behindSuppress holds the owners of the stores that a join lists only because a suppressed table reads through to them.
func (a *Analysis) behindSuppress(join *topology.Node) map[*topology.Node]bool {
	lost := map[*topology.Node]bool{}
	var behind []*topology.Node
	for _, name := range join.Stores {
		if owner := a.ownerOf(name); a.isSuppress(owner) {
			behind = append(behind, owner)
		}
	}
	for ; len(behind) > 0; behind = behind[1:] {
		node := behind[0]
		if lost[node] {
			continue
		}
		lost[node] = true
		if len(node.Stores) == 0 || a.isSuppress(node) || node.Operator() == topology.TableJoin {
			behind = append(behind, node.Predecessors...)
		}
	}
	return lost
}
