package describe

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"topolens/topology"
)

// Print writes a topology in the format of current Kafka, with nodes and lists sorted by name.
// Two descriptions of the same topology give the same output.
func Print(t *topology.Topology) string {
	return printNodes(t, func(a, b *topology.Node) int { return strings.Compare(a.Name, b.Name) })
}

// PrintInOrder is Print with the nodes in their original order, which helps to recognise the tool that printed them.
// It also prints a snapshot's facts and locations, so reading the text gives the whole topology again.
func PrintInOrder(t *topology.Topology) string {
	return printNodes(t, func(_, _ *topology.Node) int { return 0 }) + PrintFacts(t.Snapshot) + PrintSources(t)
}

// PrintStated writes an id and a protocol as Kafka logs them, and nothing if there is no id.
func PrintStated(applicationID, protocol string) string {
	if applicationID == "" {
		return ""
	}
	text := "Streams" + dumpHeader + "\n  " + idKey + " = " + applicationID + "\n"
	if protocol != "" {
		text += "  " + protocolKey + " = " + protocol + "\n"
	}
	return text + "\n"
}

func printNodes(t *topology.Topology, order func(a, b *topology.Node) int) string {
	var out strings.Builder
	if t.Name == "" {
		out.WriteString("Topologies:\n")
	} else {
		fmt.Fprintf(&out, "Topology: %s:\n", t.Name)
	}
	for _, sub := range t.SubTopologies {
		fmt.Fprintf(&out, "  %s %d", blockKeyword, sub.ID)
		if sub.Global {
			out.WriteString(" " + globalNote + " (will not generate tasks)")
		}
		out.WriteByte('\n')
		for _, node := range slices.SortedStableFunc(slices.Values(sub.Nodes), order) {
			fmt.Fprintf(&out, "    %s: %s %s)\n", node.Kind, node.Name, detail(node))
			if node.Kind != topology.Sink {
				fmt.Fprintf(&out, "      --> %s\n", nameList(node.Successors))
			}
			if node.Kind != topology.Source {
				fmt.Fprintf(&out, "      <-- %s\n", nameList(node.Predecessors))
			}
		}
		out.WriteByte('\n')
	}
	return out.String()
}

func detail(node *topology.Node) string {
	switch {
	case node.Kind == topology.Processor:
		return string(storesMarker) + " [" + strings.Join(node.Stores, ", ") + "]"
	case node.Pattern != "":
		return string(topicsMarker) + " " + node.Pattern
	case node.Kind == topology.Source:
		return string(topicsMarker) + " [" + strings.Join(node.Topics, ", ") + "]"
	case node.Extractor != "":
		return string(extractorMarker) + " " + node.Extractor
	case node.IsDynamicSink():
		return string(topicMarker) + " null"
	}
	return string(topicMarker) + " " + node.Topics[0]
}

func nameList(nodes []*topology.Node) string {
	if len(nodes) == 0 {
		return none
	}
	names := make([]string, len(nodes))
	for i, node := range nodes {
		names[i] = node.Name
	}
	slices.Sort(names)
	return strings.Join(names, ", ")
}

// extractorAddress is the part of an extractor's toString() that changes from one run to the next.
var extractorAddress = regexp.MustCompile(`(?m)(\(extractor class: .*?)(?:\$\$Lambda.*|@[0-9a-f]+)\)$`)

// Fingerprint is equal for two runs of the same application. It ignores a snapshot's facts, because a log does not have them.
func Fingerprint(t *topology.Topology) string {
	text := Print(t)
	if !strings.Contains(text, string(extractorMarker)) {
		return text
	}
	return extractorAddress.ReplaceAllString(text, "$1")
}
