package view

import (
	"slices"
	"strings"

	"topolens/analyzer"
	"topolens/internal/util/words"
	"topolens/render"
	"topolens/topology"
)

// mostRoomyCards is the most sub-topologies at which an overview still has room for full labels.
const mostRoomyCards = 12

// overview shows each sub-topology as one card, and the topics between the cards.
func overview(a *analyzer.Analysis) *render.Diagram {
	d := &render.Diagram{}
	roomy := len(a.Topology.SubTopologies) <= mostRoomyCards
	inputs, outputs := map[*topology.SubTopology]int{}, map[*topology.SubTopology]int{}
	names := newSubTopologyNamer(a.Topics)
	var between []*topology.Topic
	for _, topic := range a.Topics {
		switch topic.Role {
		case topology.Input:
			countSubTopologies(inputs, topic.Sources)
		case topology.Output:
			countSubTopologies(outputs, topic.Sinks)
		default:
			between = append(between, topic)
		}
	}
	for _, sub := range globalLast(a.Topology.SubTopologies) {
		part := card(sub, inputs[sub], outputs[sub], roomy)
		part.Notes = append(names.about(sub), part.Notes...)
		d.Add(part)
	}
	cards := len(d.Parts)
	addTopics(d, between, func(node *topology.Node) int { return d.IndexOf(node.SubTopology.Key()) })
	if !roomy {
		for i := range d.Parts[cards:] {
			d.Parts[cards+i].Label = ""
		}
	}
	d.SortLinks()
	return d
}

// countSubTopologies adds one for each sub-topology that contains any of the nodes. The nodes must be grouped by sub-topology.
func countSubTopologies(counts map[*topology.SubTopology]int, nodes []*topology.Node) {
	for i, node := range nodes {
		if i == 0 || nodes[i-1].SubTopology != node.SubTopology {
			counts[node.SubTopology]++
		}
	}
}

func card(sub *topology.SubTopology, inputs, outputs int, roomy bool) render.Part {
	var stores []string
	for _, node := range sub.Nodes {
		stores = append(stores, node.Stores...)
		if node.IsPatternSource() {
			inputs++
		}
		if node.IsDynamicSink() {
			outputs++
		}
	}
	slices.Sort(stores)
	part := render.Part{Key: sub.Key(), Style: render.Card, Box: render.Outside, Name: sub.Title(), Label: sub.Title()}
	if sub.Global {
		part.Style = render.GlobalCard
	}
	storeCount := len(slices.Compact(stores))
	if roomy {
		part.Notes = []string{
			words.Commas(countOrBlank(len(sub.Nodes), "node"), countOrBlank(storeCount, "store")),
			words.Commas(countOrBlank(inputs, "input"), countOrBlank(outputs, "output")),
		}
	} else {
		part.Label = strings.NewReplacer("Sub-topology", "Sub", " store", "").Replace(part.Label)
		part.Notes = []string{countOrBlank(len(sub.Nodes), "node")}
	}
	part.Notes = words.WithoutBlanks(part.Notes)
	return part
}

// countOrBlank is words.Count, but returns "" for zero.
func countOrBlank(n int, noun string) string {
	if n == 0 {
		return ""
	}
	return words.Count(n, noun)
}
