package compare

import (
	"topolens/analyzer"
	"topolens/topology"
)

// compareEndFacts compares the sources and sinks of the user's own topics. It goes by topic, so that a moved sink is compared too.
func (c *Comparison) compareEndFacts() {
	isCompared := map[*vertex]bool{} // a source can read several topics
	for _, end := range c.updated.vertices {
		if !end.isEnd() || end.partner == nil {
			continue
		}
		for side, compare := range []func(part, *vertex){upstream: c.compareSinkFacts, downstream: c.compareSourceFacts} {
			former := formerNodes(end.partner.next[side])
			for _, v := range end.next[side] {
				if old := former(v); old != nil && !isCompared[v] {
					isCompared[v] = true
					p := c.nodePart(old, v)
					p.name = []string{upstream: "the output ", downstream: "the input "}[side] + end.String()
					p.where = analyzer.WhereNodeIs(v.node)
					p.about = c.aboutEndNode(v, end)
					compare(p, end)
				}
			}
		}
	}
}

// formerNodes returns a function that finds the old node of the same topic: the partner, or one with the same serdes, or the first.
func formerNodes(old []*vertex) func(*vertex) *vertex {
	serdes := func(v *vertex) [3]string {
		return [3]string{v.node.Facts[topology.KeySerdeKey], v.node.Facts[topology.ValueSerdeKey], v.node.Facts[topology.PartitionerKey]}
	}
	isOld := map[*vertex]bool{}
	bySerdes := map[[3]string]*vertex{}
	for _, v := range old {
		isOld[v] = true
		bySerdes[serdes(v)] = v
	}
	return func(v *vertex) *vertex {
		switch {
		case isOld[v.partner]:
			return v.partner
		case bySerdes[serdes(v)] != nil:
			return bySerdes[serdes(v)]
		case len(old) > 0:
			return old[0]
		}
		return nil
	}
}

func (c *Comparison) aboutEndNode(v, end *vertex) func(string) Change {
	return func(message string) Change {
		change := c.about(v, message)
		if end.topic == nil {
			return change.WithFacts(end.facts()...)
		}
		change.Topics = []string{end.topic.Name}
		return change
	}
}

func (c *Comparison) compareSinkFacts(p part, end *vertex) {
	const fix = "Keep the old serde, or write to a new topic. If the new serde writes the same bytes, accept this change."
	for _, h := range []half{keyHalf, valueHalf} {
		const effect = "The topic would contain two formats, and its readers may fail on one of them."
		if isBreaking, _ := c.compareSerde(p, h, effect, fix); isBreaking {
			c.mustDrain(end)
		}
	}
	if d, differs := c.differs(p, topology.PartitionerKey); differs {
		change := p.about(partitionerMessage(p, d) + "A key can go to a different partition, which breaks its order, compaction and joins.")
		change.Severity = Caution
		change.Fix = "Keep the old partitioner, or tell the teams that read the topic."
		c.add(partitionerChanged, change.WithFacts(d.facts()...))
	}
}

func (c *Comparison) compareSourceFacts(p part, _ *vertex) {
	const fix = "Keep the old serde. If the new serde reads every record that the topic contains, accept this change."
	for _, h := range []half{keyHalf, valueHalf} {
		c.compareSerde(p, h, "If the records in the topic have the old format, the new version fails on them, or reads wrong values.", fix)
	}
	for _, fact := range sourceFacts {
		if d, differs := c.differs(p, fact.key); differs {
			d.was, d.is = shortClass(d.was), shortClass(d.is)
			c.add(fact.kind, p.about(fact.message(p, d)).WithFacts(d.facts()...))
		}
	}
}

var sourceFacts = []operatorFact{
	{
		topology.TimestampExtractorKey, "timestamp extractor", resultsChanged, "",
		"The existing state keeps the old timestamps, so records go to different windows. " +
			"If the new timestamps are earlier, window stores drop the records as late.",
	},
	{topology.OffsetResetKey, "offset reset policy", resultsChanged, "", resetsDifferently},
}

const resetsDifferently = "This applies only to a partition that has no valid committed offset."

func partitionerMessage(p part, d difference) string {
	name := func(class string) string {
		if class == topology.NoneFact {
			return "the default"
		}
		return class
	}
	return "The partitioner of " + p.name + p.where + " changes from " + name(d.was) + " to " + name(d.is) + ". "
}

const leavesItsState = "A key can go to a different task, which does not have its state, and Kafka Streams reports no error."

func (c *Comparison) compareInternalPartitioner(p part, v *vertex) {
	d, differs := c.differs(p, topology.PartitionerKey)
	if !differs {
		return
	}
	change := c.withStores(p.about(partitionerMessage(p, d)), c.keptStoresAfter(v))
	if len(change.Stores) > 0 {
		change.Message += leavesItsState
	} else {
		change.Severity = Caution
		change.Message += "A key can go to a different partition, so its records can change their order."
		change.Fix = drainFirst
	}
	c.add(partitionerChanged, change.WithFacts(d.facts()...))
	c.mustDrain(v)
}

// keptStoresAfter lists the old stores that the records of a topic reach before the next topic.
func (c *Comparison) keptStoresAfter(topic *vertex) (stores []*topology.Store) {
	seen := map[*vertex]bool{}
	for queue := []*vertex{topic}; len(queue) > 0; queue = queue[1:] {
		for _, v := range queue[0].next[downstream] {
			if v.node == nil || seen[v] {
				continue
			}
			seen[v] = true
			queue = append(queue, v)
			for _, name := range v.node.Stores {
				if store := c.New.Store(name); c.Stores.Has(store) && !store.Global {
					stores = append(stores, store)
				}
			}
		}
	}
	return stores
}
