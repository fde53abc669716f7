package system

import (
	"slices"

	"topolens/analyzer"
	"topolens/internal/words"
	"topolens/topology"
)

// Finding is something that shows only when applications are seen together.
type Finding struct {
	Rule     string            `json:"rule"`
	Severity analyzer.Severity `json:"severity"`
	Message  string            `json:"message"`
	Fix      string            `json:"fix"`
	Subjects []topology.Key    `json:"subjects"`
}

// Blind are the rules that say where the map cannot see.
var Blind = []string{"incomplete-description", "pattern-not-evaluated", "dynamic-sink"}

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

func (m *Map) findings() []Finding {
	all := []Finding{}
	add := func(rule string, severity analyzer.Severity, subjects []topology.Key, message, fix string) {
		all = append(all, Finding{rule, severity, message, fix, subjects})
	}
	byID := map[topicName][]*App{}
	for _, app := range m.Apps {
		byID[topicName{app.ID, app.Site}] = append(byID[topicName{app.ID, app.Site}], app)
	}

	for _, app := range m.Apps {
		for _, problem := range app.Problems {
			add("incomplete-description", analyzer.Error, []topology.Key{app.Key()}, "In "+words.Quote(app.Title())+", "+problem+".", "Replace it with a whole description: topics may be missing from the map.")
		}
		if same := byID[topicName{app.ID, app.Site}]; len(same) > 1 && same[0] == app {
			add("duplicate-application-id", analyzer.Error, topology.Keys(same), words.Count(len(same), "application")+" have the id "+words.Quote(app.Title())+". They would share one consumer group, and any internal topics of one name."+ifLabelled(same...),
				"Give each an id of its own, or put them on different sites. If one is an older version, delete it.")
		}
	}
	for _, topic := range m.Topics {
		if topic.Owner != nil && !topic.IsPrivate() {
			add("foreign-internal-topic", analyzer.Warning, append([]topology.Key{topic.Key()}, topology.Keys(topic.outsiders())...),
				words.Quote(topic.Title())+" is an internal topic of "+words.Quote(topic.Owner.ID)+", but is also used by "+words.QuoteList(Titles(topic.outsiders()))+". Its owner may purge, rename or reset it at any time."+ifLabelled(topic.Owner),
				"Have the owner write an output topic for this, or narrow the pattern that matches it.")
		}
	}
	for _, app := range m.Apps {
		for at := range len(app.ID) {
			if shorter := byID[topicName{app.ID[:at], app.Site}]; app.ID[at] == '-' && len(app.Analyses) > 0 && shorter != nil && len(shorter[0].Analyses) > 0 {
				add("application-id-prefix", analyzer.Warning, []topology.Key{shorter[0].Key(), app.Key()},
					"Resetting "+words.Quote(shorter[0].Title())+" would also delete any internal topics of "+words.Quote(app.Title())+", as the reset tool goes by prefix."+ifLabelled(shorter[0], app),
					"Always pass --internal-topics to the reset tool, and do not grant ACLs by that prefix.")
			}
		}
	}
	for _, loop := range m.loops() {
		add("application-loop", analyzer.Warning, append(topology.Keys(loop.Topics), topology.Keys(loop.Apps)...),
			"Records can go round "+words.QuoteList(Titles(loop.Apps))+", through "+words.QuoteList(Titles(loop.Topics))+".", "Make sure that one of them ends the loop.")
	}
	for _, s := range m.Subscriptions {
		if !s.Evaluated {
			why := "uses Java syntax that Topolens cannot evaluate: " + words.Quote(s.Pattern)
			if s.Pattern == "" {
				why = "is not printed"
			}
			add("pattern-not-evaluated", analyzer.Warning, []topology.Key{s.App.Key()}, "A pattern of "+words.Quote(s.App.Title())+" "+why+". It may read topics for which it is not listed.", "List those topics under what the application reads.")
		}
	}
	for _, app := range m.Apps {
		if slices.ContainsFunc(app.Analyses, func(a *analyzer.Analysis) bool {
			return slices.ContainsFunc(a.Findings, func(f analyzer.Finding) bool { return f.Rule == "dynamic-sink" })
		}) {
			add("dynamic-sink", analyzer.Info, []topology.Key{app.Key()}, words.Quote(app.Title())+" picks topics at run time, so it may write topics for which it is not listed.", "List those topics under what the application writes.")
		}
	}
	return all
}
