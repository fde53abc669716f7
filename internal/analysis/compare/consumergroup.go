package compare

import (
	"maps"
	"slices"
	"strings"

	"topolens/analyzer"
	"topolens/internal/util/nameset"
	"topolens/internal/util/words"
	"topolens/topology"
)

// compareConsumerGroup reports a changed group or topic prefix, and a topology that the group would refuse.
func (c *Comparison) compareConsumerGroup() {
	c.newGroup = c.needsNewGroup()
	top := Change{Line: c.New.Topology.Line, OldLine: c.Old.Topology.Line}
	if c.Old.ApplicationID != c.New.ApplicationID || c.Old.TopicPrefix() != c.New.TopicPrefix() && len(c.Old.InternalTopics) > 0 {
		c.addPrefixChange(top)
		return
	}
	before, after := c.Old.Protocol(), c.New.Protocol()
	switch {
	case after == analyzer.StreamsProtocol && c.updated.hasPattern():
		top.Message = "With group.protocol=streams, a topology cannot subscribe to a pattern, so the application does not start."
		top.Fix = "List the topics by name, or use group.protocol=classic."
		c.add(groupRefuses, top.WithFacts("pattern"))
	case before != after && before != "" && after != "":
		top.Message = "group.protocol changes from " + before + " to " + after + "."
		c.add(protocolChanged, top.WithFacts(before, after))
	case c.newGroup && (before == analyzer.StreamsProtocol || after == analyzer.StreamsProtocol):
		top.Message = "The inputs, internal topics or sub-topologies differ, so the new version cannot join the old group, " +
			"even after every instance has stopped. It fails with “Topology updates are not supported yet”."
		c.add(groupRefuses, top.WithFacts("topology"))
	}
}

func (c *Comparison) addPrefixChange(change Change) {
	if old, updated := c.Old.ApplicationID, c.New.ApplicationID; old != updated {
		change.Facts = []string{old, updated}
		change.Message = "The application id was " + words.Quote(old) + ", and is now " + words.Quote(updated) +
			". For Kafka, that is a new application: its stores start empty, and it has no offsets, so by default it reads every input " +
			"again."
	} else {
		change.Facts = []string{c.Old.TopicPrefix(), c.New.TopicPrefix()}
		change.Message = "Every internal topic started with " + words.Quote(c.Old.TopicPrefix()) +
			", and now starts with " + words.Quote(c.New.TopicPrefix()) + ". All state would start empty."
	}
	change.Topics = internalNames(c.Old)
	c.add(prefixChanged, change)
	for _, v := range c.old.vertices {
		if v.isInternal() {
			c.mustDrain(v)
		}
	}
}

func (g *version) hasPattern() bool {
	return slices.ContainsFunc(g.vertices, func(v *vertex) bool { return v.node != nil && v.node.IsPatternSource() })
}

// needsNewGroup reports whether the group may be a streams group, and would then refuse the new version.
func (c *Comparison) needsNewGroup() bool {
	if c.Old.Protocol() == analyzer.ClassicProtocol || c.New.Protocol() == analyzer.ClassicProtocol {
		return false
	}
	if c.Old.ApplicationID != c.New.ApplicationID || c.old.hasPattern() || c.updated.hasPattern() {
		return false
	}
	return !maps.Equal(c.old.sentToBrokers(), c.updated.sentToBrokers())
}

// sentToBrokers hashes what a member of a streams group sends about each sub-topology, as far as the description shows it.
func (g *version) sentToBrokers() map[int]hash {
	sent := map[int]*nameset.Set{}
	send := func(sub *topology.SubTopology, fact string) {
		if !sub.Global {
			sent[sub.ID] = sent[sub.ID].Union(nameset.Of(fact))
		}
	}
	for _, topic := range g.Topics {
		for _, source := range topic.Sources {
			send(source.SubTopology, "reads "+g.BareName(topic))
		}
		if topic.IsInternal() {
			send(topic.Sinks[0].SubTopology, "writes "+g.BareName(topic))
		}
	}
	for _, store := range g.Stores {
		if g.StoreType(store).Kind.HasChangelog() {
			send(g.Owner(store).SubTopology, "logs "+store.Name)
		}
	}
	for _, group := range g.CopartitionGroups {
		var topics *nameset.Set
		for _, source := range group.Sources {
			for _, name := range source.Topics {
				topics = topics.Union(nameset.Of(g.BareName(g.Topic(name))))
			}
		}
		send(group.Join.SubTopology, "joins "+strings.Join(topics.Sorted(), " "))
	}
	sums := map[int]hash{}
	for id, facts := range sent {
		sums[id] = facts.Sum()
	}
	return sums
}
