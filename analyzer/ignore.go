package analyzer

import (
	"slices"
	"strings"

	"topolens/topology"
)

// Ignore silences all the findings of a rule, or only the finding about one node, topic or store.
type Ignore struct {
	Rule   string `json:"rule"`
	About  string `json:"about,omitempty"`
	Reason string `json:"reason"`
}

// Covers reports whether the Ignore silences that finding.
func (i Ignore) Covers(rule, about string) bool {
	return i.Rule == rule && (i.About == "" || i.About == about)
}

func mergeIgnores(top, base []Ignore) []Ignore {
	all := slices.Clone(top)
	for _, one := range base {
		if !slices.Contains(top, one) {
			all = append(all, one)
		}
	}
	return all
}

// StableName returns a name that does not change when Kafka renumbers the nodes.
// A star replaces the number, and the nearest upstream topic that the user named distinguishes similar parts.
func (a *Analysis) StableName(key topology.Key) string {
	kind, name, _ := strings.Cut(string(key), ":")
	starred, isNumbered := topology.Starred(name)
	var before []*topology.Node
	switch kind {
	case "sub-topology", "global":
		at := slices.IndexFunc(a.Topology.SubTopologies, func(sub *topology.SubTopology) bool { return sub.Key() == key })
		starred = kind
		isNumbered = at >= 0
		before = a.Topology.SubTopologies[max(0, at)].Nodes
	case "store":
		if store := a.Store(name); store != nil {
			before = []*topology.Node{a.Owner(store)}
		}
	case "topic":
		if topic := a.Topic(name); topic != nil {
			before = topic.Sinks
		}
	default:
		if isNumbered {
			before = a.nodesNamed(name)
		}
	}
	if !isNumbered {
		return name
	}
	if anchor := a.firstStableTopic(before); anchor != "" {
		return starred + " after " + anchor
	}
	return starred
}

func (a *Analysis) nodesNamed(name string) []*topology.Node {
	if a.nodeByName == nil {
		a.nodeByName = make(map[string]*topology.Node, a.Summary.Nodes)
		for node := range a.Topology.Nodes() {
			a.nodeByName[node.Name] = node
		}
	}
	if node := a.nodeByName[name]; node != nil {
		return []*topology.Node{node}
	}
	return nil
}

// firstStableTopic returns the alphabetically first result, because the order of the description has no meaning.
func (a *Analysis) firstStableTopic(nodes []*topology.Node) (first string) {
	for _, node := range nodes {
		if anchor := a.stableTopicBefore(node); anchor != "" && (first == "" || anchor < first) {
			first = anchor
		}
	}
	return first
}

// stableTopicBefore returns the nearest upstream topic whose name has no generated number.
// It does not use a processor's name, because naming a processor is a harmless change.
func (a *Analysis) stableTopicBefore(node *topology.Node) string {
	if a.stableTopics == nil {
		a.stableTopics = map[*topology.Node]string{}
	}
	anchor, isKnown := a.stableTopics[node]
	if isKnown {
		return anchor
	}
	a.stableTopics[node] = "" // ends the recursion in a loop
	switch {
	case node.Kind != topology.Source:
		anchor = a.firstStableTopic(node.Predecessors)
	case node.IsPatternSource():
		anchor = node.Pattern
	default:
		anchor = slices.Min(node.Topics)
		if a.Topic(anchor).IsInternal() && topology.HasGeneratedPart(anchor) {
			anchor = a.firstStableTopic(a.Topic(anchor).Sinks)
		}
	}
	a.stableTopics[node] = anchor
	return anchor
}
