package gate

import (
	"maps"
	"slices"
	"strings"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/provision"
	"topolens/internal/input/config"
	"topolens/internal/util/words"
	"topolens/topology"
)

// openNode is a pattern source or a dynamic sink, whose topics the setting topics-of can name.
type openNode struct {
	*topology.Node
	topology int
}

func openNodesOf(analyses []*analyzer.Analysis) (nodes []openNode) {
	for i, a := range analyses {
		for node := range a.Topology.Nodes() {
			if node.IsPatternSource() || node.IsDynamicSink() {
				nodes = append(nodes, openNode{node, i})
			}
		}
	}
	return nodes
}

// located returns the node's name, with its line of code or else its line of the description.
func (n openNode) located(descriptions []string) string {
	place := n.Location
	if !place.IsKnown() {
		place = topology.Location{File: descriptions[n.topology], Line: n.Line}
	}
	return words.Quote(n.Name) + " at " + place.Short()
}

// nodesOfEntries finds the node of each entry of topics-of. An edit can shift the number in a generated name.
// So if as many entries as nodes of one kind are left over, they are paired in order.
// A wrong order changes no verdict, because such nodes need the same operation on their topics.
func nodesOfEntries(entries map[string]string, analyses []*analyzer.Analysis) map[string]openNode {
	kindOf := func(name string) string { return generatedNumber.ReplaceAllString(name, "*") }
	nodes := map[string]openNode{}
	freeNodes := map[string][]openNode{}
	for _, node := range openNodesOf(analyses) {
		if _, isNamed := entries[node.Name]; isNamed {
			nodes[node.Name] = node
		} else if !node.IsPatternSource() || !provision.HasKnownTopics(node.Node) {
			freeNodes[kindOf(node.Name)] = append(freeNodes[kindOf(node.Name)], node)
		}
	}
	freeEntries := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		if _, hasNode := nodes[name]; !hasNode {
			freeEntries[kindOf(name)] = append(freeEntries[kindOf(name)], name)
		}
	}
	for kind, names := range freeEntries {
		if len(names) != len(freeNodes[kind]) {
			continue
		}
		slices.SortFunc(freeNodes[kind], func(a, b openNode) int { return strings.Compare(a.Name, b.Name) })
		for i, name := range names {
			nodes[name] = freeNodes[kind][i]
		}
	}
	return nodes
}

// withCurrentNames returns the options with each entry of topics-of under the name that its node has in these analyses.
func withCurrentNames(options provision.Options, analyses []*analyzer.Analysis) provision.Options {
	entries := options.TopicsOf
	options.TopicsOf = map[string]string{}
	for name, node := range nodesOfEntries(entries, analyses) {
		options.TopicsOf[node.Name] = entries[name]
	}
	return options
}

// noteTopicsOf reports each entry of topics-of that has no node of its name. An entry under defaults may be for another application.
func (r *Result) noteTopicsOf(app *Application) {
	entries := app.New.Provision.TopicsOf
	nodes := nodesOfEntries(entries, app.analyses)
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		message := "The entry " + words.Quote(name) + " of “topics-of” matches no pattern source or dynamic sink in " +
			words.Quote(app.Title) + "."
		switch node, hasNode := nodes[name]; {
		case !hasNode && app.entry.TopicsOf[name] != "":
			r.addNote(unusedEntry, app.entry.project.Path, app.entry.Line, message)
		case hasNode && node.Name != name:
			message += " Its number seems to have shifted, so check uses the entry for " + node.located(app.New.Files) + "."
			note := r.addNote(unusedEntry, app.entry.project.Path, app.entry.Line, message)
			note.Fix = "If that is right, rename the entry to " + node.Name + ", because provision needs the exact name."
		}
	}
}

// noteOpenNodes reports each pattern source and dynamic sink whose topics are not known.
func (d *demand) noteOpenNodes() {
	for _, node := range openNodesOf(d.analyses) {
		if len(d.plan.TopicsOf(node.Node)) > 0 {
			continue
		}
		what := "the topics of the dynamic sink "
		if node.IsPatternSource() {
			what = "the topics that match the pattern of "
		}
		d.skip(finding.Warning, "Topolens does not know "+what+node.located(d.descriptions)+", so it did not check them.",
			"Name the topics in "+config.Name+", as in topics-of: {"+node.Name+`: "TOPIC,PREFIX*"}.`)
	}
}
