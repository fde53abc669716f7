package system

import (
	"slices"
	"strings"

	"topolens/topology"
)

// KeyOf turns the key of a part in one of the application's topologies into its key in the map.
func (m *Map) KeyOf(app *App, analysis int, key topology.Key) topology.Key {
	a := app.Analyses[analysis]
	if name, isTopic := strings.CutPrefix(string(key), string(topology.TopicKey(""))); isTopic {
		return m.Topic(a.ClusterName(a.Topic(name)), app.Site).Key()
	}
	return app.PartKey(analysis, key)
}

// Reach is what lies on one side of a topic or an application, nearest first, without the start itself.
type Reach struct {
	Apps   []*App
	Topics []*Topic // private ones left out
}

// trace joins the lineages of all topologies at their topics. As it goes step by step, an application's unrelated
// pipelines stay unrelated.
func (m *Map) trace() {
	l := &m.lineage
	m.topics, m.owners = make(map[topology.Key]*Topic, len(m.Topics)), map[topology.Key]*App{}
	for _, topic := range m.Topics {
		m.topics[l.Keys[l.Vertex(topic.Key())]] = topic
	}
	for _, app := range m.Apps {
		own := l.Vertex(app.Key())
		for _, name := range app.ReadsByName() {
			l.Connect(m.Topic(name, app.Site).Key(), app.Key())
		}
		for _, name := range app.Application.Writes {
			l.Connect(app.Key(), m.Topic(name, app.Site).Key())
		}
		for i, a := range app.Analyses {
			l.Include(a.Lineage(), func(key topology.Key) topology.Key { return m.KeyOf(app, i, key) })
			for _, internal := range a.InternalTopics {
				if from, to := m.KeyOf(app, i, internal.Subject), m.Topic(internal.Name, app.Site).Key(); from != to {
					l.Connect(from, to)
				}
			}
		}
		m.owners[app.Key()] = app
		for part := own + 1; part < len(l.Keys); part++ {
			m.owners[l.Keys[part]] = app
			l.Hold(own, part)
		}
	}
}

// Around returns everything upstream and everything downstream of a topic or an application, by its key.
func (m *Map) Around(key topology.Key) (upstream, downstream Reach) {
	before, after := m.lineage.Sides(key)
	return m.reach(key, before), m.reach(key, after)
}

func (m *Map) reach(start topology.Key, keys []topology.Key) (r Reach) {
	seen := map[*App]bool{nil: true, m.owners[start]: true}
	for _, key := range keys {
		if topic := m.topics[key]; topic != nil && !topic.IsPrivate() && key != start {
			r.Topics = append(r.Topics, topic)
		}
		if app := m.owners[key]; !seen[app] {
			seen[app], r.Apps = true, append(r.Apps, app)
		}
	}
	return r
}

// loops lists the sets of topics through which records can go round more than one application.
func (m *Map) loops() (loops []Reach) {
	for _, component := range m.lineage.Edges.StrongComponents() {
		if len(component) == 1 {
			continue
		}
		slices.Sort(component)
		keys := make([]topology.Key, len(component))
		for i, v := range component {
			keys[i] = m.lineage.Keys[v]
		}
		if loop := m.reach("", keys); len(loop.Apps) > 1 && len(loop.Topics) > 0 {
			loops = append(loops, loop)
		}
	}
	return loops
}
