package synthetic

import (
	"fmt"
	"math/rand/v2"

	"topolens/describe"
	"topolens/topology"
)

// Shape makes a description of about that many nodes.
type Shape struct {
	Name     string
	Describe func(nodes int, seed uint64) string
}

// Shapes lists the shapes of topology. Each shape stresses the core in a different way.
func Shapes() []Shape {
	return []Shape{
		{"many", OfSize}, {"one", OneSubTopology},
		{"hub", built((*builder).hub)}, {"merge", built((*builder).merge)},
		{"joins", built((*builder).joins)}, {"chain", built((*builder).chain)},
	}
}

type builder struct {
	generator
	topology.Topology
}

func built(build func(b *builder, nodes int)) func(int, uint64) string {
	return func(nodes int, seed uint64) string {
		b := &builder{generator: generator{random: rand.New(rand.NewPCG(seed, 0))}}
		b.open()
		build(b, nodes)
		return describe.Print(&b.Topology)
	}
}

// hub has small pipelines that all write one topic, whose reader feeds the first of them.
func (b *builder) hub(nodes int) {
	b.write(b.read("status"), "events-1-0")
	for b.index < nodes {
		b.open()
		totals := b.aggregate(b.stream(0))
		b.write(totals, fmt.Sprint("totals-", b.sub.ID))
		b.write(totals, "status")
	}
}

// merge joins many inputs in pairs, as the DSL does, and splits them again after one repartition.
func (b *builder) merge(nodes int) {
	all := b.stream(0)
	for b.index < nodes/2 {
		all = b.step("KSTREAM-MERGE", all, b.stream(b.index))
	}
	topic := b.repartition(all)
	b.open()
	split := b.step("KSTREAM-BRANCH", b.aggregate(b.read(topic)))
	for b.index < nodes {
		b.write(b.step("KSTREAM-BRANCHCHILD", split), fmt.Sprint("routed-", b.index))
	}
}

// joins re-keys many streams, and joins each with the same table.
func (b *builder) joins(nodes int) {
	shared := b.sub
	table := b.step("KTABLE-SOURCE", b.read("customers"))
	table.Stores = []string{"customers"}
	for b.index < nodes {
		b.open()
		topic := b.repartition(b.stream(0))
		b.sub = shared
		join := b.step("KSTREAM-JOIN", b.read(topic))
		join.Stores = table.Stores
		b.write(join, fmt.Sprint("enriched-", b.index))
	}
}

// chain has stateful stages in a row, each with a side input and a side output.
func (b *builder) chain(nodes int) {
	last := b.stream(0)
	for b.index < nodes {
		topic := b.repartition(last)
		b.open()
		last = b.aggregate(b.step("KSTREAM-MERGE", b.read(topic), b.stream(0)))
		b.write(last, fmt.Sprint("totals-", b.sub.ID))
	}
}

func (b *builder) open() {
	b.sub = &topology.SubTopology{ID: len(b.SubTopologies)}
	b.SubTopologies = append(b.SubTopologies, b.sub)
}

func (b *builder) step(prefix string, parents ...*topology.Node) *topology.Node {
	return b.add(topology.Processor, prefix, parents...)
}

func (b *builder) read(topic string) *topology.Node {
	source := b.add(topology.Source, "KSTREAM-SOURCE")
	source.Topics = []string{topic}
	return source
}

func (b *builder) write(node *topology.Node, topic string) {
	b.add(topology.Sink, "KSTREAM-SINK", node).Topics = []string{topic}
}

func (b *builder) aggregate(node *topology.Node) *topology.Node {
	b.index++
	store := fmt.Sprintf("KSTREAM-AGGREGATE-STATE-STORE-%010d", b.index)
	node = b.step("KSTREAM-AGGREGATE", node)
	node.Stores = []string{store}
	return b.step("KTABLE-TOSTREAM", node)
}

// repartition numbers the sink before its filter, as Kafka does.
func (b *builder) repartition(node *topology.Node) (topic string) {
	node = b.step("KSTREAM-KEY-SELECT", node)
	sink := b.add(topology.Sink, "KSTREAM-SINK")
	topology.Connect(b.step("KSTREAM-FILTER", node), sink)
	sink.Topics = []string{node.Name + "-repartition"}
	return sink.Topics[0]
}
