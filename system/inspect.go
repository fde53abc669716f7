package system

import (
	"slices"
	"strings"

	"topolens/analyzer"
	"topolens/internal/graph"
	"topolens/topology"
)

func fact[T interface {
	Title() string
	Key() topology.Key
}](label string, items []T) analyzer.Fact {
	f := analyzer.Fact{Label: label}
	for _, item := range items {
		f.Values = append(f.Values, analyzer.Value{Text: item.Title(), Key: item.Key()})
	}
	return f
}

func labelFact(app *App) analyzer.Fact {
	if app == nil || !app.IDIsLabel {
		return analyzer.Fact{}
	}
	return analyzer.TextFact("Application id", "not known; a file’s name, "+app.ID+", stands in for it")
}

// Inspect describes an application, a topic, or a part of one of the topologies. It returns nil for any other key.
func (m *Map) Inspect(key topology.Key) *analyzer.Details {
	app, topic := m.Find(key)
	d := &analyzer.Details{Key: key}
	switch {
	case topic != nil:
		d.Kind, d.Name = strings.TrimSpace(string(topic.Kind)+" topic"), topic.Title()
		d.Facts = []analyzer.Fact{fact("Written by", topic.Writers), fact("Read by", topic.Readers), fact("By pattern", topic.ByPattern), labelFact(topic.Owner)}
	case app != nil && key == app.Key():
		public := func(topics []*Topic) []*Topic { return slices.DeleteFunc(slices.Clone(topics), (*Topic).IsPrivate) }
		d.Kind, d.Name = "application", app.Title()
		d.Facts = []analyzer.Fact{
			labelFact(app), analyzer.TextFact("About", app.Description), analyzer.TextFact("Domain", strings.Trim(app.Domain+" / "+app.Subdomain, " /")),
			analyzer.TextFact("Version", app.Version), fact("Reads", public(app.Reads)), fact("Writes", public(app.Writes)),
		}
	default:
		return m.inspectPart(key)
	}
	upstream, downstream := m.Around(key)
	d.Facts = append(d.Facts, fact("Upstream", upstream.Apps), fact("Downstream", downstream.Apps), fact("Topics upstream", upstream.Topics), fact("Topics downstream", downstream.Topics))
	d.Facts = slices.DeleteFunc(d.Facts, func(f analyzer.Fact) bool { return len(f.Values) == 0 })
	sides := m.flow.sides(key)
	d.Upstream, d.Downstream = m.keysToLight(sides[0]), m.keysToLight(sides[1])
	return d
}

// Owner is the application that a key in the map belongs to, or nil for a topic.
func (m *Map) Owner(key topology.Key) *App {
	app, _, _ := m.split(key)
	if app == nil {
		app, _ = m.Find(key)
	}
	return app
}

// split undoes PartKey.
func (m *Map) split(key topology.Key) (*App, int, topology.Key) {
	for _, app := range m.Apps {
		for i := range app.Analyses {
			if own, ok := strings.CutPrefix(string(key), string(app.PartKey(i, ""))); ok {
				return app, i, topology.Key(own)
			}
		}
	}
	return nil, 0, ""
}

func (m *Map) inspectPart(key topology.Key) *analyzer.Details {
	app, i, own := m.split(key)
	if app == nil {
		return nil
	}
	d := app.Analyses[i].Inspect(own)
	if d == nil {
		return nil
	}
	for _, f := range d.Facts {
		for n, value := range f.Values {
			if value.Key != "" {
				f.Values[n].Key = m.KeyOf(app, i, value.Key)
			}
		}
	}
	d.Key, d.Line, d.Facts = key, 0, append([]analyzer.Fact{fact("Of", []*App{app})}, d.Facts...)
	if app.IDIsLabel && !strings.HasPrefix(string(own), string((&topology.Node{}).Key())) {
		d.Facts = append(d.Facts, labelFact(app))
	}
	// Its lineage goes on through the other applications.
	beyond := func(within []topology.Key, edges graph.Directed) []topology.Key {
		var keys []topology.Key
		var starts []int
		for _, part := range within {
			keys = append(keys, m.KeyOf(app, i, part))
			if v, known := m.flow.Index[keys[len(keys)-1]]; known {
				starts = append(starts, v)
			}
		}
		return append(keys, m.keysToLight(edges.Reach(starts...))...)
	}
	d.Upstream, d.Downstream = beyond(d.Upstream, m.flow.Edges.Reversed()), beyond(d.Downstream, m.flow.Edges)
	return d
}

// keysToLight serves every view: it lists each part, with its sub-topology and its application.
func (m *Map) keysToLight(vertices []int) (keys []topology.Key) {
	reached, apps := map[topology.Key]bool{}, map[*App]bool{}
	for _, v := range vertices {
		keys, reached[m.flow.Keys[v]], apps[m.flow.apps[v]] = append(keys, m.flow.Keys[v]), true, true
	}
	for _, app := range m.Apps {
		if !apps[app] {
			continue
		}
		keys = append(keys, app.Key())
		for i, a := range app.Analyses {
			for _, sub := range a.Topology.SubTopologies {
				if slices.ContainsFunc(sub.Nodes, func(n *topology.Node) bool { return reached[app.PartKey(i, n.Key())] }) {
					keys = append(keys, app.PartKey(i, sub.Key()))
				}
			}
		}
	}
	return keys
}
