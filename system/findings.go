package system

import (
	"cmp"
	"slices"
	"strings"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/util/words"
	"topolens/topology"
)

// Titles lists what applications or topics are called.
func Titles[T interface{ Title() string }](items []T) []string {
	titles := make([]string, len(items))
	for i, item := range items {
		titles[i] = item.Title()
	}
	return titles
}

// ifLabelled qualifies a finding that rests on the ids of these applications.
func ifLabelled(apps ...*App) string {
	if slices.ContainsFunc(apps, func(app *App) bool { return app.IDIsLabel }) {
		return " This takes a file’s name for the application id, which it may not be."
	}
	return ""
}

func (m *Map) findings() []finding.Finding {
	all := []finding.Finding{}
	add := func(rule *finding.Rule, subjects []topology.Key, message, fix string) {
		all = append(all, rule.Found(finding.Finding{Message: message, Fix: cmp.Or(fix, rule.Fix), Subjects: subjects}))
	}
	byID := map[topicName][]*App{}
	for _, app := range m.Apps {
		byID[topicName{app.ID, app.Site}] = append(byID[topicName{app.ID, app.Site}], app)
	}

	for _, app := range m.Apps {
		for _, problem := range app.Problems {
			add(incomplete, []topology.Key{app.Key()}, "In "+words.Quote(app.Title())+", "+problem+".", "Replace it with a whole description: topics may be missing from the map.")
		}
		if same := byID[topicName{app.ID, app.Site}]; len(same) > 1 && same[0] == app {
			add(duplicateID, topology.Keys(same), words.Count(len(same), "application")+" have the id "+words.Quote(app.Title())+". "+duplicateID.Reason+ifLabelled(same...), "")
		}
	}
	for _, topic := range m.Topics {
		if topic.Owner != nil && !topic.IsPrivate() {
			add(foreignTopic, append([]topology.Key{topic.Key()}, topology.Keys(topic.outsiders())...),
				words.Quote(topic.Title())+" is an internal topic of "+words.Quote(topic.Owner.ID)+", but is also used by "+words.QuoteList(Titles(topic.outsiders()))+". "+foreignTopic.Reason+ifLabelled(topic.Owner), "")
		}
	}
	for _, app := range m.Apps {
		for at := range len(app.ID) {
			if shorter := byID[topicName{app.ID[:at], app.Site}]; app.ID[at] == '-' && len(app.Analyses) > 0 && shorter != nil && len(shorter[0].Analyses) > 0 {
				add(idPrefix, []topology.Key{shorter[0].Key(), app.Key()},
					"Resetting "+words.Quote(shorter[0].Title())+" would also delete any internal topics of "+words.Quote(app.Title())+", as the reset tool goes by prefix."+ifLabelled(shorter[0], app), "")
			}
		}
	}
	for _, round := range m.loops() {
		way := words.QuoteList(Titles(round.Apps)) + ", through " + words.QuoteList(Titles(round.Topics)) + "."
		message := "Records can go round " + way
		if round.isGuess {
			message = "Records may go round " + way +
				" This is a guess: the descriptions do not show which processors read a global store or write a shared store."
		}
		message = strings.Join(append([]string{message}, round.assumed...), " ")
		add(loop, append(topology.Keys(round.Topics), topology.Keys(round.Apps)...), message, "")
		all[len(all)-1].Ambiguous = round.isGuess || len(round.assumed) > 0
	}
	for _, s := range m.Subscriptions {
		if !s.Evaluated {
			why := "uses Java syntax that Topolens cannot evaluate: " + words.Quote(s.Pattern)
			if s.Pattern == "" {
				why = "is not printed"
			}
			add(unknownPattern, []topology.Key{s.App.Key()}, "A pattern of "+words.Quote(s.App.Title())+" "+why+". It may read topics for which it is not listed.", "")
		}
	}
	for _, app := range m.Apps {
		if slices.ContainsFunc(app.Analyses, func(a *analyzer.Analysis) bool {
			return slices.ContainsFunc(slices.Collect(a.Topology.Nodes()), (*topology.Node).IsDynamicSink)
		}) {
			add(dynamicSink, []topology.Key{app.Key()}, words.Quote(app.Title())+" picks topics at run time, so it may write topics for which it is not listed.", "List those topics under what the application writes.")
		}
	}
	return all
}
