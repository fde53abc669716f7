package view

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"topolens/internal/util/words"
	"topolens/render"
	"topolens/topology"
)

// subTopologyNamer describes sub-topologies by their source topics and stores.
// It maps each dot-separated word to how many topics contain it.
type subTopologyNamer map[string]int

func newSubTopologyNamer(topics []*topology.Topic) subTopologyNamer {
	n := subTopologyNamer{}
	for _, topic := range topics {
		if strings.Contains(topic.Name, ".") {
			for word := range strings.SplitSeq(topic.Name, ".") {
				n[word]++
			}
		}
	}
	return n
}

// about returns at most two short lines: one for the source topics, and one for the stores.
func (n subTopologyNamer) about(sub *topology.SubTopology) []string {
	var reads, keeps []string
	for _, node := range sub.Nodes {
		keeps = append(keeps, node.Stores...)
		if node.Kind == topology.Source {
			reads = append(append(reads, node.Topics...), node.Pattern)
		}
	}
	return words.WithoutBlanks([]string{n.line("reads ", reads), n.line("store: ", keeps)})
}

// line shows the most informative name, and prefers a name that the user chose. It shortens a long name to its rarest word.
func (n subTopologyNamer) line(verb string, names []string) string {
	const cells = 20
	slices.Sort(names)
	names = slices.Compact(words.WithoutBlanks(names))
	if len(names) == 0 {
		return ""
	}
	isOwn := func(name string) bool { return !topology.HasGeneratedPart(name) && !topology.IsSubscriptionName(name) }
	name := names[max(0, slices.IndexFunc(names, isOwn))]
	more := ""
	if len(names) > 1 {
		more = " +" + strconv.Itoa(len(names)-1)
	}
	name = cmp.Or(strings.TrimSuffix(name, "-repartition"), name)
	if all := strings.Split(name, "."); len(name)+len(more) > cells && len(all) > 1 && n[all[0]] > 0 {
		// Avoid short words, such as "v2". They say little even if they are rare.
		rarest := slices.MinFunc(all, func(a, b string) int { return cmp.Or(min(len(b), 4)-min(len(a), 4), n[a]-n[b], len(b)-len(a)) })
		at := slices.Index(all, rarest)
		name = strings.Repeat("…", min(at, 1)) + rarest + strings.Repeat("…", min(len(all)-1-at, 1))
	}
	return verb + render.Shorten(name, cells-len(more)) + more
}
