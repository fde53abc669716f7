package workspace

import (
	"slices"
	"strconv"
	"strings"

	"topolens/analyzer"
)

// JoinParts combines the graphs that were exported from one application. It changes none of the given records.
func JoinParts(apps []*Application) (joined []*Application) {
	wholes := map[string][]*Application{}
	for _, app := range apps {
		if !app.Origin.IsPart {
			joined = append(joined, app)
			continue
		}
		// If an id was on several sites, each of its topologies appears several times, and belongs to a separate application.
		at := slices.IndexFunc(wholes[app.ID], func(whole *Application) bool { return !whole.hasOneOf(app.Topologies) })
		if at >= 0 {
			whole := wholes[app.ID][at]
			whole.Topologies = slices.Concat(whole.Topologies, app.Topologies)
			continue
		}
		whole := *app
		joined = append(joined, &whole)
		wholes[app.ID] = append(wholes[app.ID], &whole)
	}
	return joined
}

func (a *Application) hasOneOf(topologies []Topology) bool {
	for i := range topologies {
		for j := range a.Topologies {
			if a.Topologies[j].nameOrText() == topologies[i].nameOrText() {
				return true
			}
		}
	}
	return false
}

func (t *Topology) nameOrText() string {
	if d, err := t.Description(); err == nil && d.Topology.Name != "" {
		return d.Topology.Name
	}
	return t.Text
}

// WithOwnTexts takes topologies that were read from graph data. It replaces each with the application's own matching description,
// if there is one, because a description has more information than its graph.
func (a *Application) WithOwnTexts(graphs []Topology) []Topology {
	own := map[string]Topology{}
	for i := range a.Topologies {
		own[a.asGraph(&a.Topologies[i])] = a.Topologies[i]
	}
	all := slices.Clone(graphs)
	for i := range all {
		if same, known := own[a.asGraph(&all[i])]; known && !same.Incomplete {
			all[i] = same
		}
	}
	return all
}

// asGraph summarises what graph data keeps of a topology: merge chains are collapsed, order is ignored, and topics have their real names.
func (a *Application) asGraph(t *Topology) string {
	d, err := t.Description()
	if err != nil {
		return t.Text
	}
	analysis := analyzer.Analyze(d.Topology, analyzer.Options{ApplicationID: a.ID, Settings: a.Settings})
	facts := []string{d.Topology.Name}
	for node := range d.Topology.WithMergesCollapsed().Nodes() {
		state := func(what, name string) { facts = append(facts, node.Name+" "+what+" "+name) }
		state(string(node.Kind), strconv.Itoa(node.SubTopology.ID)+strconv.FormatBool(node.SubTopology.Global))
		state("pattern", node.Pattern)
		for _, next := range node.Successors {
			state("to", next.Name)
		}
		for _, store := range node.Stores {
			state("store", store)
		}
		for _, name := range node.Topics {
			state("topic", analysis.ClusterName(analysis.Topic(name)))
		}
	}
	slices.Sort(facts)
	return strings.Join(slices.Compact(facts), "\n")
}
