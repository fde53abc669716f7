package gathered

import (
	"cmp"
	"slices"
	"strings"

	"topolens/internal/util/graph"
	"topolens/topology"
)

func (r reader) readNodes() {
	// An internal topic's type is often known only to its source's deserializer.
	readers := map[string]rawNode{}
	for node := range r.Model.Nodes() {
		if node.Kind == topology.Source && r.hasInternalTopic(node) {
			readers[node.Topics[0]] = r.raw.Nodes[node.Name]
		}
	}
	for node := range r.Model.Nodes() {
		raw := r.raw.Nodes[node.Name]
		facts := r.of(topology.OfNode, node.Name)
		c := parseCall(r.raw.stacks.Calls[node.Name])
		facts[topology.CallKey] = c.method
		if c.method == "" {
			facts[topology.CallKey] = r.missing()
		}
		switch isInternal := r.hasInternalTopic(node); {
		case node.Kind == topology.Processor:
			r.readProcessor(node, facts, dslSupplier(raw), c)
		case node.Kind == topology.Sink && isInternal:
			r.readInternalTopic(node.Topics[0], raw.Factory, readers[node.Topics[0]].Factory)
		case node.Kind == topology.Sink:
			r.readSink(facts, raw.Factory)
		case !isInternal:
			r.readSource(facts, raw)
		}
	}
	r.readCopartitioning()
}

func (r reader) hasInternalTopic(node *topology.Node) bool {
	if len(node.Topics) != 1 {
		return false
	}
	if r.raw.InternalTopics == nil {
		return topology.IsRepartitionName(node.Topics[0]) || topology.IsSubscriptionName(node.Topics[0])
	}
	return r.raw.InternalTopics[node.Topics[0]].isPresent
}

func (r reader) readSource(facts topology.Facts, raw rawNode) {
	r.serdeOf(raw.Factory.field("keyDeserializer"), deserializing, keySide).addTo(facts, keySide)
	r.serdeOf(raw.Factory.field("valDeserializer"), deserializing, valueSide).addTo(facts, valueSide)
	extractor := r.className(raw.Factory.field("timestampExtractor"))
	if extractor == none {
		extractor = cmp.Or(r.raw.Effective["default.timestamp.extractor"], unknown)
	}
	facts[topology.TimestampExtractorKey] = extractor
	facts[topology.OffsetResetKey] = r.offsetReset(raw.Resets)
}

func (r reader) offsetReset(lists map[string]string) string {
	_, knowsLists := lists["latest"]
	switch {
	case !knowsLists:
		return r.missing()
	case lists["earliest"] != "":
		return "earliest"
	case lists["latest"] != "":
		return "latest"
	case lists["duration"] != "":
		return "by_duration:" + lists["duration"]
	case lists["none"] != "":
		return "fail"
	}
	return none
}

func (r reader) readSink(facts topology.Facts, sink object) {
	r.serdeOf(sink.field("keySerializer"), serializing, keySide).addTo(facts, keySide)
	r.serdeOf(sink.field("valSerializer"), serializing, valueSide).addTo(facts, valueSide)
	facts[topology.PartitionerKey] = r.partitioner(sink)
}

func (r reader) readInternalTopic(name string, sink, source object) {
	subject := topology.Subject{Kind: topology.OfTopic, Name: name}
	r.readContent(slot{subject, keySide}, sink.field("keySerializer"), source.field("keyDeserializer"))
	r.readContent(slot{subject, valueSide}, sink.field("valSerializer"), source.field("valDeserializer"))
	facts := r.of(topology.OfTopic, name)
	facts[topology.PartitionsKey] = r.scalar(r.raw.InternalTopics[name].field("numberOfPartitions"))
	facts[topology.PartitionerKey] = r.partitioner(sink)
}

// partitioner looks through the partitioners that a foreign-key join adds, because they differ between releases and change no partition.
func (r reader) partitioner(sink object) string {
	partitioner := sink.field("partitioner")
	if !strings.HasPrefix(partitioner.kafkaName(), "KTableImpl$") {
		return r.className(partitioner)
	}
	if both := partitioner.find(func(o object) bool { return o.kafkaName() == "TableJoinedInternal" }); both.isPresent {
		if strings.HasPrefix(sink.field("valSerializer").kafkaName(), "SubscriptionResponse") {
			return r.className(both.field("partitioner"))
		}
		return r.className(both.field("otherPartitioner"))
	}
	if users := partitioner.field("partitioner", "otherPartitioner"); users.isPresent {
		return r.className(users)
	}
	return none
}

// readCopartitioning joins the groups that share a source, as Kafka does.
func (r reader) readCopartitioning() {
	isSource := map[string]bool{}
	for node := range r.Model.Nodes() {
		isSource[node.Name] = node.Kind == topology.Source
		if isSource[node.Name] && r.raw.Copartitioned == nil {
			r.of(topology.OfNode, node.Name)[topology.CopartitionKey] = r.missing()
		}
	}
	var together graph.Keyed[string]
	for _, group := range r.raw.Copartitioned {
		sources := slices.DeleteFunc(slices.Clone(group), func(name string) bool { return !isSource[name] })
		for i := 1; i < len(sources); i++ {
			together.Connect(sources[0], sources[i])
		}
	}
	for _, component := range together.Edges.WeakComponents() {
		var names []string
		for _, v := range component {
			names = append(names, together.Keys[v])
		}
		first := slices.Min(names)
		for _, name := range names {
			r.of(topology.OfNode, name)[topology.CopartitionKey] = first
		}
	}
}
