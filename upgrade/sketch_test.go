package upgrade_test

import (
	"fmt"
	"regexp"
	"strings"

	"topolens/describe"
	"topolens/internal/graph"
	"topolens/topology"
)

var sketchedStep = regexp.MustCompile(`^([^\[]+)(?:\[(.*)\])?$`)

// sketch writes a description from chains with ";" between them, and numbers it as the DSL would. In a chain,
//
//	<in reads, >out writes, and |x passes through x-repartition; !in is a global store of that name
//	FILTER is an unnamed step, and paid a named one; STEP[s] has the store s, and STEP[] a generated one
//	=x marks the last step, @x starts from it, and +x merges it in
func sketch(text string) string {
	var nodes []*topology.Node
	index := 0
	number := func(prefix string) string {
		index++
		return fmt.Sprintf("KSTREAM-%s-%010d", prefix, index-1)
	}
	var edges graph.Keyed[string]
	global, marks := map[*topology.Node]bool{}, map[string]*topology.Node{}
	add := func(node topology.Node, after ...*topology.Node) *topology.Node {
		edges.Vertex(node.Name)
		for _, before := range after {
			topology.Connect(before, &node)
			edges.Connect(before.Name, node.Name)
		}
		for _, store := range node.Stores {
			edges.Connect(node.Name, "store "+store)
		}
		nodes = append(nodes, &node)
		return &node
	}
	for chain := range strings.SplitSeq(text, ";") {
		var last *topology.Node
		for token := range strings.FieldsSeq(chain) {
			switch rest := token[1:]; token[0] {
			case '<', '!':
				last = add(topology.Node{Kind: topology.Source, Name: number("SOURCE"), Topics: strings.Split(rest, ",")})
				if global[last] = token[0] == '!'; global[last] {
					add(topology.Node{Kind: topology.Processor, Name: rest + "-updater", Stores: []string{rest}}, last)
				}
			case '>':
				add(topology.Node{Kind: topology.Sink, Name: number("SINK"), Topics: []string{rest}}, last)
			case '|':
				topic := rest + "-repartition"
				last = add(topology.Node{Kind: topology.Processor, Name: topic + "-filter"}, last)
				add(topology.Node{Kind: topology.Sink, Name: topic + "-sink", Topics: []string{topic}}, last)
				last, index = add(topology.Node{Kind: topology.Source, Name: topic + "-source", Topics: []string{topic}}), index+3
			case '=':
				marks[rest] = last
			case '@':
				last = marks[rest]
			case '+':
				last = add(topology.Node{Kind: topology.Processor, Name: number("MERGE")}, last, marks[rest])
			default:
				parts := sketchedStep.FindStringSubmatch(token)
				step := topology.Node{Kind: topology.Processor, Name: parts[1]}
				if strings.HasSuffix(token, "[]") {
					step.Stores = []string{number(parts[1] + "-STATE-STORE")}
				} else if parts[2] != "" {
					step.Stores = strings.Split(parts[2], ",")
				}
				if generated := number(parts[1]); parts[1] == strings.ToUpper(parts[1]) {
					step.Name = generated
				}
				last = add(step, last)
			}
		}
	}
	t, subOf := &topology.Topology{}, map[string]*topology.SubTopology{}
	for id, component := range edges.Edges.WeakComponents() {
		t.SubTopologies = append(t.SubTopologies, &topology.SubTopology{ID: id})
		for _, v := range component {
			subOf[edges.Keys[v]] = t.SubTopologies[id]
		}
	}
	for _, node := range nodes {
		sub := subOf[node.Name]
		node.SubTopology, sub.Nodes, sub.Global = sub, append(sub.Nodes, node), sub.Global || global[node]
	}
	return describe.Print(t)
}
