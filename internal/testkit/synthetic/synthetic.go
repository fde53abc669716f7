// Package synthetic makes seeded descriptions of any size, for tests, benchmarks and warming up.
package synthetic

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"topolens/describe"
	"topolens/topology"
)

type generator struct {
	random *rand.Rand
	index  int
	sub    *topology.SubTopology
	unread []*topology.Node // sinks that a later sub-topology may read from
}

// Describe returns a description with that many sub-topologies, of about 14 nodes each.
func Describe(subTopologies int, seed uint64) string {
	return describeUntil(seed, func(id, _ int) bool { return id == subTopologies })
}

// OfSize returns such a description with at least that many nodes.
func OfSize(nodes int, seed uint64) string {
	return describeUntil(seed, func(_, made int) bool { return made >= nodes })
}

// OneSubTopology returns one sub-topology of that many nodes, which branches and merges at random.
func OneSubTopology(nodes int, seed uint64) string {
	g := &generator{random: rand.New(rand.NewPCG(seed, 0)), sub: &topology.SubTopology{}}
	recent := func() *topology.Node { return g.sub.Nodes[len(g.sub.Nodes)-1-g.random.IntN(min(30, len(g.sub.Nodes)))] }
	for g.stream(0); g.index < nodes; {
		switch first, second := recent(), recent(); {
		case g.random.IntN(40) == 0:
			g.stream(g.index)
		case g.random.IntN(8) == 0 && first != second:
			g.add(topology.Processor, "KSTREAM-MERGE", first, second)
		default:
			g.add(topology.Processor, "KSTREAM-MAPVALUES", first)
		}
	}
	return describe.Print(&topology.Topology{SubTopologies: []*topology.SubTopology{g.sub}})
}

func describeUntil(seed uint64, done func(subTopologies, nodes int) bool) string {
	g := &generator{random: rand.New(rand.NewPCG(seed, 0))}
	t := &topology.Topology{}
	for id := 0; !done(id, g.index); id++ {
		g.sub = &topology.SubTopology{ID: id}
		t.SubTopologies = append(t.SubTopologies, g.sub)
		g.fill()
	}
	return describe.Print(t)
}

func (g *generator) add(kind topology.Kind, prefix string, parents ...*topology.Node) *topology.Node {
	g.index++
	node := &topology.Node{Kind: kind, Name: fmt.Sprintf("%s-%010d", prefix, g.index), SubTopology: g.sub}
	for _, parent := range parents {
		topology.Connect(parent, node)
	}
	g.sub.Nodes = append(g.sub.Nodes, node)
	return node
}

func (g *generator) fill() {
	streams := make([]*topology.Node, 1+g.random.IntN(3))
	for i := range streams {
		streams[i] = g.stream(i)
	}
	node := streams[0]
	if len(streams) > 1 {
		node = g.add(topology.Processor, "KSTREAM-MERGE", streams...)
	}
	node = g.add(topology.Processor, "KSTREAM-AGGREGATE", node)
	node.Stores = []string{fmt.Sprintf("sums-%d", g.sub.ID)}
	node = g.add(topology.Processor, "KTABLE-TOSTREAM", node)
	for i := range 1 + g.random.IntN(2) {
		sink := g.add(topology.Sink, "KSTREAM-SINK", g.add(topology.Processor, "KSTREAM-KEY-SELECT", node))
		sink.Topics = []string{fmt.Sprintf("stage-%d-%d", g.sub.ID, i)}
		g.unread = append(g.unread, sink)
	}
}

// stream adds a source and a few stateless processors. Most sources read what a recent sub-topology wrote.
func (g *generator) stream(i int) *topology.Node {
	node := g.add(topology.Source, "KSTREAM-SOURCE")
	node.Topics = []string{fmt.Sprintf("events-%d-%d", g.sub.ID, i)}
	if len(g.unread) > 0 && g.random.IntN(4) > 0 {
		at := len(g.unread) - 1 - g.random.IntN(min(4, len(g.unread)))
		sink := g.unread[at]
		g.unread = slices.Delete(g.unread, at, at+1)
		sink.Topics[0] += "-repartition"
		node.Topics = sink.Topics
	}
	for range 1 + g.random.IntN(4) {
		steps := []string{"KSTREAM-FILTER", "KSTREAM-MAPVALUES", "KSTREAM-PEEK"}
		node = g.add(topology.Processor, steps[g.random.IntN(len(steps))], node)
	}
	return node
}

var number = regexp.MustCompile(`\d{10}`)

// Edited shifts every number and replaces every peek, so that a comparison can match nothing by its name.
func Edited(text string) string {
	return number.ReplaceAllStringFunc(strings.ReplaceAll(text, "-PEEK-", "-MAPVALUES-"), func(digits string) string {
		n, _ := strconv.Atoi(digits)
		return fmt.Sprintf("%010d", n+1)
	})
}
