package view

import (
	"cmp"
	"slices"

	"topolens/analyzer"
	"topolens/internal/util/words"
	"topolens/render"
	"topolens/system"
	"topolens/topology"
)

// scope is the part of a map to draw.
type scope struct {
	*system.Map
	apps []*system.App
	// show selects which topics of those applications to draw. If it is nil, all are drawn.
	show func(*system.Topic) bool
}

func (s scope) shows(topic *system.Topic) bool { return s.show == nil || s.show(topic) }

// topicPart styles a topic by its role in the whole map, not in one application.
func topicPart(topic *system.Topic) render.Part {
	part := render.Part{
		Key:   topic.Key(),
		Style: render.IntermediateTopic,
		Box:   render.Outside,
		Name:  topic.Title(),
		Label: topic.Name,
		Notes: render.Wrap(topic.Site),
	}
	switch {
	case topic.Kind == topology.Repartition || topic.Kind == topology.Subscription:
		part.Style = render.RepartitionTopic
	case len(topic.Writers) == 0:
		part.Style = render.InputTopic
	case len(topic.Readers) == 0:
		part.Style = render.OutputTopic
	}
	return part
}

func appPart(app *system.App) render.Part {
	part := render.Part{Key: app.Key(), Style: render.Application, Box: render.Outside, Name: app.Title(), Label: app.ID}
	if len(app.Analyses) == 0 {
		part.Style = render.Client
	}
	part.Notes = render.Wrap(words.Commas(app.Domain, app.Site))
	return part
}

// linkApp links a part to topics that an application reads and writes.
func linkApp(d *render.Diagram, at int, app *system.App, reads, writes []*system.Topic) {
	for _, topic := range reads {
		style := render.Flow
		if slices.Contains(topic.ByPattern, app) {
			style = render.PatternLink
		}
		d.Connect(d.Add(topicPart(topic)), at, style)
	}
	for _, topic := range writes {
		d.Connect(at, d.Add(topicPart(topic)), render.Flow)
	}
}

// applicationsAndTopics shows each application as one box between its topics.
func applicationsAndTopics(s scope) *render.Diagram {
	d := &render.Diagram{}
	hidden := func(topic *system.Topic) bool { return topic.IsPrivate() || !s.shows(topic) }
	for _, app := range s.apps {
		at := d.Add(appPart(app))
		// If another application uses an internal topic, draw only the owner's write to it, and not the owner's read.
		reads := slices.DeleteFunc(slices.Clone(app.Reads), func(topic *system.Topic) bool { return hidden(topic) || topic.Owner == app })
		linkApp(d, at, app, reads, slices.DeleteFunc(slices.Clone(app.Writes), hidden))
		for i, a := range app.Analyses {
			for node := range a.Topology.Nodes() {
				if part, ok := unnamedTopicPart(node); ok && s.show == nil {
					part.Key = app.PartKey(i, part.Key)
					if node.Kind == topology.Source {
						d.Connect(d.Add(part), at, render.Flow)
					} else {
						d.Connect(at, d.Add(part), render.Flow)
					}
				}
			}
		}
	}
	d.SortLinks()
	return d
}

// applicationsInDetail shows the applications in detail, joined at their topics. A client is one card.
func applicationsInDetail(s scope, collapseMerges bool) *render.Diagram {
	d := &render.Diagram{}
	for _, app := range s.apps {
		for i, a := range app.Analyses {
			own := detail(a, collapseMerges)
			boxes := len(d.Boxes)
			for _, box := range own.Boxes {
				box.Key = app.PartKey(i, box.Key)
				box.Owner = words.Commas(app.Title(), a.Topology.Name)
				d.Boxes = append(d.Boxes, box)
			}
			at := make([]int, len(own.Parts))
			for n, part := range own.Parts {
				part.Key = s.KeyOf(app, i, part.Key)
				if _, topic := s.Find(part.Key); topic != nil {
					label := part.Label
					part = topicPart(topic)
					if topic.IsPrivate() {
						part.Label = label
						part.Notes = nil
					}
				} else if part.Box != render.Outside {
					part.Box += boxes
				}
				at[n] = d.Add(part)
			}
			for _, link := range own.Links {
				d.Connect(at[link.From], at[link.To], link.Style)
			}
			// A changelog shows only if another application uses it.
			for _, internal := range a.InternalTopics {
				if topic := s.Topic(internal.Name, app.Site); topic.Kind == analyzer.Changelog && !topic.IsPrivate() {
					d.Connect(d.IndexOf(s.KeyOf(app, i, internal.Subject)), d.Add(topicPart(topic)), render.StoreLink)
				}
			}
		}
		reads, writes := app.ReadsByName(), app.Application.Writes
		if len(app.Application.Reads)+len(writes) > 0 || len(app.Analyses) == 0 {
			topics := func(names []string) (all []*system.Topic) {
				for _, name := range names {
					all = append(all, s.Topic(name, app.Site))
				}
				return all
			}
			linkApp(d, d.Add(appPart(app)), app, topics(reads), topics(writes))
		}
	}
	for _, subscription := range s.Subscriptions {
		if source, drawn := d.Find(subscription.Source); drawn {
			for _, topic := range subscription.Topics {
				if !slices.Contains(topic.Writers, subscription.App) { // the application's own output is already linked
					d.Connect(d.Add(topicPart(topic)), source, render.PatternLink)
				}
			}
		}
	}
	d.SortLinks()
	return d
}

// groupKey identifies the card of a domain, subdomain or site.
func groupKey(name string) topology.Key { return topology.Key("group:" + name) }

// groupCards shows each domain, subdomain or site as one card, with the topics that pass from one to another.
func groupCards(s scope, field string) *render.Diagram {
	d := &render.Diagram{}
	members := map[string]int{}
	for _, app := range s.apps {
		members[app.Field(field)]++
	}
	card := map[*system.App]int{}
	for _, app := range s.apps {
		name := app.Field(field)
		label := cmp.Or(name, "no "+field)
		card[app] = d.Add(render.Part{
			Key:   groupKey(name),
			Style: render.Group,
			Box:   render.Outside,
			Name:  label,
			Label: label,
			Notes: []string{words.Count(members[name], "application")},
		})
	}
	cardsOf := func(apps []*system.App) (cards []int) {
		for _, app := range apps {
			if at, shown := card[app]; shown {
				cards = append(cards, at)
			}
		}
		slices.Sort(cards)
		return slices.Compact(cards)
	}
	// One part represents all the topics that a group writes for other groups.
	exported := make([][]*system.Topic, len(d.Parts))
	readers := make([][]int, len(d.Parts))
	for _, topic := range s.Topics {
		read := cardsOf(topic.Readers)
		for _, from := range cardsOf(topic.Writers) {
			for _, to := range read {
				if from != to {
					exported[from] = append(exported[from], topic)
					readers[from] = append(readers[from], to)
				}
			}
		}
	}
	for from, topics := range exported {
		topics = slices.Compact(topics)
		if len(topics) == 0 {
			continue
		}
		part := topicPart(topics[0])
		if len(topics) > 1 {
			part = render.Part{
				Key:   "topics-of-" + d.Parts[from].Key,
				Style: render.IntermediateTopic,
				Box:   render.Outside,
				Name:  words.List(system.Titles(topics)),
				Label: words.Count(len(topics), "topic"),
			}
		}
		at := d.Add(part)
		d.Connect(from, at, render.Flow)
		for _, to := range readers[from] {
			d.Connect(at, to, render.Flow)
		}
	}
	d.SortLinks()
	return d
}
