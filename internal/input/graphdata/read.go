package graphdata

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"topolens/internal/input/graphdata/edn"
	"topolens/internal/util/jsonfile"
	"topolens/internal/util/words"
	"topolens/topology"
)

var ednStart = regexp.MustCompile(`^(?:\s|;[^\r\n]*[\r\n])*(?:[\[(]\s*)*\{\s*:`)

// IsEDN reports whether a text starts like an EDN map, or like a collection of maps.
func IsEDN(text string) bool { return ednStart.MatchString(text[:min(len(text), 4096)]) }

// Read finds the topologies in JSON or EDN: one, or collections of them.
func Read(text string) (all []Topology, err error) {
	var data any
	if IsEDN(text) {
		data, err = edn.Read(text)
	} else if damage := jsonfile.Read(text, &data); damage != nil {
		err = fmt.Errorf("the JSON is damaged: %w", damage)
	}
	if err != nil {
		return nil, err
	}
	return fromData(data)
}

func fromData(data any) ([]Topology, error) {
	if items, isList := data.([]any); isList {
		var all []Topology
		for _, item := range items {
			found, err := fromData(item)
			if err != nil {
				return nil, err
			}
			all = append(all, found...)
		}
		return all, nil
	}
	t := Topology{
		Domain:      text(data, "domain"),
		Subdomain:   text(data, "subdomain"),
		Application: text(data, "application"),
		Topology:    text(data, "topology"),
		IDIsLabel:   text(data, "id-is-label") == "true",
		PartOf:      text(data, "part-of"),
	}
	if t.Topology == "" || len(list(data, "graphs")) == 0 {
		return nil, errors.New("a topology needs the keys :topology (its application id) and :graphs")
	}
	for _, graph := range list(data, "graphs") {
		g := Graph{Type: text(graph, "type"), Name: text(graph, "name")}
		for _, n := range list(graph, "nodes") {
			g.Nodes = append(g.Nodes, Node{
				Type:     text(n, "type"),
				Name:     text(n, "name"),
				ID:       text(n, "id"),
				Pattern:  text(n, "pattern") == "true",
				FullName: text(n, "full-name"),
			})
		}
		for _, e := range list(graph, "edges") {
			g.Edges = append(g.Edges, Edge{From: text(e, "from"), FromID: text(e, "from-id"), To: text(e, "to"), ToID: text(e, "to-id")})
		}
		t.Graphs = append(t.Graphs, g)
	}
	return []Topology{t}, nil
}

func field(data any, key string) any {
	pairs, _ := data.(map[string]any)
	return pairs[key]
}

func text(data any, key string) string {
	switch value := field(data, key).(type) {
	case string:
		return value
	case bool:
		return strconv.FormatBool(value)
	}
	return ""
}

func list(data any, key string) []any {
	items, _ := field(data, key).([]any)
	return items
}

// Model builds the topology that the graphs show. Internal topics keep the fullest names that the file gives them.
// If the id is only a file name, that prefix is removed, so that it is not mistaken for the application id.
func (t Topology) Model() (*topology.Topology, error) {
	model := &topology.Topology{}
	if t.PartOf != "" && t.PartOf != t.Topology {
		name, fits := strings.CutPrefix(t.Topology, t.PartOf+"-")
		model.Name = name
		if !fits || strings.ContainsFunc(name, unicode.IsControl) {
			return nil, fmt.Errorf("%q has :part-of %q, so it must be that id, a hyphen and a topology name", t.Topology, t.PartOf)
		}
	}
	for _, g := range t.Graphs {
		sub, err := g.model()
		if err != nil {
			return nil, fmt.Errorf("graph %s of %s: %w", words.Quote(g.Name), words.Quote(t.Topology), err)
		}
		model.SubTopologies = append(model.SubTopologies, sub)
	}
	slices.SortStableFunc(model.SubTopologies, func(a, b *topology.SubTopology) int { return a.ID - b.ID })
	if t.IDIsLabel {
		for _, topic := range model.Topics() {
			for _, node := range slices.Concat(topic.Sinks, topic.Sources) {
				if at := slices.Index(node.Topics, topic.Name); at >= 0 && topic.IsInternal() {
					node.Topics[at] = strings.TrimPrefix(topic.Name, t.Topology+"-")
				}
			}
		}
	}
	return model, nil
}

func (g Graph) model() (*topology.SubTopology, error) {
	id, err := strconv.Atoi(strings.TrimPrefix(g.Name, g.Type+"-"))
	if err != nil || id < 0 || g.Type != StreamGraph && g.Type != GlobalGraph {
		return nil, errors.New("a graph must be a :stream named stream-N, or a :globalstore named globalstore-N")
	}
	sub := &topology.SubTopology{ID: id, Global: g.Type == GlobalGraph}
	byID := map[string]Node{}
	built := map[string]*topology.Node{}
	for _, n := range g.Nodes {
		key := cmp.Or(n.ID, n.Name)
		if n.Type == TopicNode {
			// Prefer the full name: a bare name that starts with the application id would look as if it already had the prefix.
			n.Name = cmp.Or(n.FullName, n.Name)
		}
		if strings.ContainsFunc(n.Name, unicode.IsControl) {
			return nil, fmt.Errorf("the name %q contains a control character", n.Name)
		}
		byID[key] = n
		for kind, name := range NodeTypes {
			if n.Type == name && built[key] == nil {
				built[key] = &topology.Node{Kind: kind, Name: n.Name, SubTopology: sub}
				sub.Nodes = append(sub.Nodes, built[key])
			}
		}
	}
	// Sort by name, like the streams-groups tool, whose internal topics also include the application id.
	slices.SortFunc(sub.Nodes, func(a, b *topology.Node) int { return cmp.Compare(a.Name, b.Name) })

	seen := map[[2]string]bool{}
	for _, e := range g.Edges {
		ends := [2]string{cmp.Or(e.FromID, e.From), cmp.Or(e.ToID, e.To)}
		if seen[ends] {
			continue
		}
		seen[ends] = true
		from, to := built[ends[0]], built[ends[1]]
		source, target := byID[ends[0]], byID[ends[1]]
		switch {
		case from != nil && to != nil:
			topology.Connect(from, to)
		case source.Type == TopicNode && to != nil && to.Kind == topology.Source:
			if source.Pattern || topology.LooksLikePattern(source.Name) {
				to.Pattern = source.Name
			} else {
				to.Topics = append(to.Topics, source.Name)
			}
		case target.Type == TopicNode && from != nil && from.Kind == topology.Sink:
			if target.Name != "" { // a dynamic sink's topic has no name
				from.Topics = []string{target.Name}
			}
		case target.Type == StoreNode && from != nil && from.Kind == topology.Processor:
			from.Stores = append(from.Stores, strings.TrimPrefix(target.Name, StorePrefix))
		default:
			const wrongEnd = "the edge from %s to %s has an end that is missing, or of the wrong type"
			return nil, fmt.Errorf(wrongEnd, words.Quote(e.From), words.Quote(e.To))
		}
	}
	return sub, nil
}
