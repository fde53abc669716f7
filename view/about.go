package view

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"topolens/internal/words"
	"topolens/render"
	"topolens/topology"
)

// about names a sub-topology by what it reads and keeps, in two short lines at most.
func about(sub *topology.SubTopology) []string {
	var reads, keeps []string
	for _, node := range sub.Nodes {
		if keeps = append(keeps, node.Stores...); node.Kind == topology.Source {
			reads = append(append(reads, node.Topics...), node.Pattern)
		}
	}
	return words.WithoutBlanks([]string{aboutLine("reads ", reads), aboutLine("keeps ", keeps)})
}

// aboutLine shows the name that says most: one of the user's, if there is any.
func aboutLine(verb string, names []string) string {
	const cells = 20
	slices.Sort(names)
	if names = slices.Compact(words.WithoutBlanks(names)); len(names) == 0 {
		return ""
	}
	name, more := names[max(0, slices.IndexFunc(names, func(name string) bool { return !topology.HasGeneratedPart(name) && !topology.IsSubscriptionName(name) }))], ""
	if len(names) > 1 {
		more = " +" + strconv.Itoa(len(names)-1)
	}
	return verb + render.Shorten(cmp.Or(strings.TrimSuffix(name, "-repartition"), name), cells-len(more)) + more
}
