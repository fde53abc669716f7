package view

import (
	"slices"

	"topolens/internal/util/words"
	"topolens/render"
	"topolens/system"
)

// mostNeighbours keeps the picture readable for a topic that very many applications read.
const mostNeighbours = 30

// OfMap shows applications joined by their topics.
func OfMap(m *system.Map, look Look) *render.Diagram {
	shown := scope{Map: m, apps: m.Filtered(look.Filter)}
	note := ""
	if app, topic := m.Find(look.Focus); app != nil || topic != nil {
		isFilteredOut := func(other *system.App) bool { return other != app && !slices.Contains(shown.apps, other) }
		shown.apps = slices.DeleteFunc(m.Neighbours(look.Focus), isFilteredOut)
		if app != nil && look.View == Detail {
			shown.apps = shown.apps[:1]
		}
		if more := len(shown.apps) - mostNeighbours; more > 0 {
			shown.apps = shown.apps[:mostNeighbours]
			note = "Not shown: " + words.Count(more, "more connected application")
		}
		shown.show = func(t *system.Topic) bool { return slices.Contains(t.Readers, app) || slices.Contains(t.Writers, app) }
		if topic != nil {
			// Also show the topics that this topic's writers read, and the topics that its readers write.
			upstream, downstream := m.Around(look.Focus)
			shown.show = func(t *system.Topic) bool {
				switch {
				case t == topic:
					return true
				case len(shown.apps) > mostNeighbours/3:
					return false
				}
				return shareAnApp(t.Readers, topic.Writers) && slices.Contains(upstream.Topics, t) ||
					shareAnApp(t.Writers, topic.Readers) && slices.Contains(downstream.Topics, t)
			}
		}
	}
	var d *render.Diagram
	switch {
	case look.View == Topics && look.GroupBy != "" && shown.show == nil:
		d = groupCards(shown, look.GroupBy)
	case look.View == Topics:
		d = applicationsAndTopics(shown)
	case look.Standalone && len(m.Apps) == 1 && len(m.Apps[0].Analyses) == 1:
		d = oneTopology(m.Apps[0].Analyses[0], look)
	case look.View == Overview:
		d = foldBoxes(applicationsInDetail(shown, false), func(render.Box) bool { return true })
	default:
		d = applicationsInDetail(shown, look.CollapseMerges)
	}
	d = look.apply(d, m.Inspect)
	d.AddNote(note)
	d.Incomplete = slices.ContainsFunc(shown.apps, func(app *system.App) bool { return len(app.Problems) > 0 })
	return d
}

func shareAnApp(a, b []*system.App) bool {
	return slices.ContainsFunc(a, func(app *system.App) bool { return slices.Contains(b, app) })
}

// mostAtOnce is the most applications and topics that are drawn without a focus, in each view.
var mostAtOnce = map[View]int{Topics: 90, Overview: 60, Detail: 40}

// ForWindow chooses the focus of a map in the page. A focus on a part of an application moves to the application.
// If there is no focus and the map is too large to draw, the first application gets the focus.
func (look Look) ForWindow(m *system.Map) (settled Look, crowded bool) {
	if app, topic := m.Find(look.Focus); app != nil {
		look.Focus = app.Key()
	} else if topic == nil {
		look.Focus = ""
	}
	apps := m.Filtered(look.Filter)
	shared := map[*system.Topic]bool{}
	for _, app := range apps {
		for _, topic := range slices.Concat(app.Reads, app.Writes) {
			if topic.Owner == nil {
				shared[topic] = true
			}
		}
	}
	grouped := look.GroupBy != "" && look.View == Topics
	crowded = len(apps)+len(shared) > mostAtOnce[look.View] && len(apps) > 1 && !grouped
	if crowded && look.Focus == "" {
		look.Focus = apps[0].Key()
	}
	return look, crowded
}
