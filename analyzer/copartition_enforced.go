package analyzer

import (
	"slices"

	"topolens/topology"
)

// enforcedSides returns the sides that Kafka itself tracks.
// Each difference from neededSides was found by running real Kafka, and has a case in conformance/.
func (a *Analysis) enforcedSides(node *topology.Node) []*topology.Node {
	switch operator := node.Operator(); {
	case a.isSuppress(node), operator == topology.CogroupMerge:
		return nil // Kafka does not track the sources upstream of these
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

// beforeRepartition follows a cogroup's inputs back across the repartition that Kafka added, because Kafka co-partitions
// the original inputs. The optimiser may have moved stateless processors in between.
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

// automaticRepartition returns the topic that the source reads, if Kafka added that topic automatically.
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
// Kafka then co-partitions the join with a source that it never builds.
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
			// A source that is named after the user's processor gets the same name for both joins.
			return index(other) < index(node) && topology.HasGeneratedPart(topic.Name)
		}
		// A named join came first if the topic is named after that join.
		hasItsName := a.BareName(topic) == topology.JoinTopicStem(other)+"-repartition"
		return hasItsName && (other.Operator() == topology.JoinWindow || a.Joins(other))
	})
}

// isSuppress also assumes that a named processor X with the single store X-store is a suppress, because Kafka names a suppress that way.
func (a *Analysis) isSuppress(node *topology.Node) bool {
	return node.Operator() == topology.Suppress ||
		len(node.Stores) == 1 && node.Stores[0] == node.Name+"-store" && node.Operator() == topology.Unknown &&
			a.Settings.Nodes[node.Name] == "" && len(node.Predecessors) == 1 && node.Predecessors[0].Kind != topology.Source
}

// behindSuppress returns the owners of the stores that a join lists only because a suppressed table reads through to those stores.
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
