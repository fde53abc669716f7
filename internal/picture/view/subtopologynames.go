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

// subTopologyNamer names sub-topologies by what they read and keep. It counts how many topics have each word between dots.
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

// about is two short lines at most.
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

// line shows the name that says most: one of the user's, if there is any. Of a long one, that is its rarest word.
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
		// A version says little, however rare it is.
		rarest := slices.MinFunc(all, func(a, b string) int { return cmp.Or(min(len(b), 4)-min(len(a), 4), n[a]-n[b], len(b)-len(a)) })
		at := slices.Index(all, rarest)
		name = strings.Repeat("…", min(at, 1)) + rarest + strings.Repeat("…", min(len(all)-1-at, 1))
	}
	return verb + render.Shorten(name, cells-len(more)) + more
}
