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

// Titles returns the titles of applications or topics.
func Titles[T interface{ Title() string }](items []T) []string {
	titles := make([]string, len(items))
	for i, item := range items {
		titles[i] = item.Title()
	}
	return titles
}

// ifLabelled returns a caveat for a finding if one of the applications uses a file name as its id.
func ifLabelled(apps ...*App) string {
	if slices.ContainsFunc(apps, func(app *App) bool { return app.IDIsLabel }) {
		return " This finding uses a file name as the application id. The real id may differ."
	}
	return ""
}

// findings returns the findings of the map, worst first.
func (m *Map) findings() []finding.Finding {
	byID := map[nameOnSite][]*App{}
	for _, app := range m.Apps {
		id := nameOnSite{app.ID, app.Site}
		byID[id] = append(byID[id], app)
	}
	all := findingList{}
	for _, app := range m.Apps {
		all.addProblems(app)
		if same := byID[nameOnSite{app.ID, app.Site}]; len(same) > 1 && same[0] == app {
			all.addDuplicateID(same)
		}
	}
	for _, topic := range m.Topics {
		if topic.Owner != nil && !topic.IsPrivate() {
			all.addForeignTopic(topic)
		}
	}
	for _, app := range m.Apps {
		all.addIDPrefixes(app, byID)
	}
	for _, found := range m.loops() {
		all.addLoop(found)
	}
	for _, s := range m.Subscriptions {
		if !s.Evaluated {
			all.addUnknownPattern(s)
		}
	}
	for _, app := range m.Apps {
		if slices.ContainsFunc(app.Analyses, hasDynamicSink) {
			all.addDynamicSink(app)
		}
	}
	return all
}

type findingList []finding.Finding

func (l *findingList) add(rule *finding.Rule, f finding.Finding) {
	f.Why = rule.Reason
	f.Fix = cmp.Or(f.Fix, rule.Fix)
	*l = append(*l, rule.Found(f))
}

func (l *findingList) addProblems(app *App) {
	for _, problem := range app.Problems {
		l.add(incomplete, finding.Finding{
			Message:  "In " + words.Quote(app.Title()) + ", " + problem + ".",
			Fix:      "Add the complete description. Until then, topics may be missing from the map.",
			Subjects: []topology.Key{app.Key()},
		})
	}
}

func (l *findingList) addDuplicateID(same []*App) {
	l.add(duplicateID, finding.Finding{
		Message:  words.Count(len(same), "application") + " have the id " + words.Quote(same[0].Title()) + "." + ifLabelled(same...),
		Subjects: topology.Keys(same),
	})
}

func (l *findingList) addForeignTopic(topic *Topic) {
	outsiders := topic.outsiders()
	l.add(foreignTopic, finding.Finding{
		Message: words.Quote(topic.Title()) + " is an internal topic of " + words.Quote(topic.Owner.ID) +
			", but it is also used by " + words.QuoteList(Titles(outsiders)) + "." + ifLabelled(topic.Owner),
		Subjects: append([]topology.Key{topic.Key()}, topology.Keys(outsiders)...),
		Source:   sourceOfUse(topic, outsiders),
	})
}

// addIDPrefixes reports each application whose id, followed by a hyphen, is a prefix of the id of app.
func (l *findingList) addIDPrefixes(app *App, byID map[nameOnSite][]*App) {
	for at := range len(app.ID) {
		if app.ID[at] != '-' || len(app.Analyses) == 0 {
			continue
		}
		shorter := byID[nameOnSite{app.ID[:at], app.Site}]
		if shorter == nil || len(shorter[0].Analyses) == 0 {
			continue
		}
		l.add(idPrefix, finding.Finding{
			Message: "Resetting " + words.Quote(shorter[0].Title()) + " would also delete any internal topics of " +
				words.Quote(app.Title()) + "." + ifLabelled(shorter[0], app),
			Subjects: []topology.Key{shorter[0].Key(), app.Key()},
		})
	}
}

func (l *findingList) addLoop(found appLoop) {
	path := words.QuoteList(Titles(found.Apps)) + ", through the " + words.Noun(len(found.Topics), "topic") + " " +
		words.QuoteList(Titles(found.Topics)) + "."
	message := "Records can loop between " + path
	if found.isGuess {
		message = "Records may loop between " + path +
			" This is a guess: the descriptions do not show which processors read a global store or write a shared store."
	}
	l.add(loop, finding.Finding{
		Message:   strings.Join(append([]string{message}, found.assumed...), " "),
		Subjects:  append(topology.Keys(found.Topics), topology.Keys(found.Apps)...),
		Source:    sourceOfUse(found.Topics[0], found.Apps),
		Ambiguous: found.isGuess || len(found.assumed) > 0,
	})
}

func (l *findingList) addUnknownPattern(s Subscription) {
	why := "uses Java syntax that Topolens cannot evaluate: " + words.Quote(s.Pattern)
	if s.Pattern == "" {
		why = "is not shown in the description"
	}
	l.add(unknownPattern, finding.Finding{
		Message: "A topic pattern of " + words.Quote(s.App.Title()) + " " + why +
			". The application may read more topics than the map shows.",
		Subjects: []topology.Key{s.App.Key()},
		Source:   s.App.sourceOf(func(node *topology.Node) bool { return node.IsPatternSource() && node.Pattern == s.Pattern }),
	})
}

func (l *findingList) addDynamicSink(app *App) {
	l.add(dynamicSink, finding.Finding{
		Message:  words.Quote(app.Title()) + " chooses output topics at run time, so it may write more topics than the map shows.",
		Fix:      "Add the topics to the application’s “writes” list, in Map or in topolens.yaml.",
		Subjects: []topology.Key{app.Key()},
		Source:   app.sourceOf((*topology.Node).IsDynamicSink),
	})
}

func hasDynamicSink(a *analyzer.Analysis) bool {
	return slices.ContainsFunc(slices.Collect(a.Topology.Nodes()), (*topology.Node).IsDynamicSink)
}

// sourceOf returns the line of code of the application's first such node.
func (a *App) sourceOf(is func(*topology.Node) bool) topology.Location {
	for _, analysis := range a.Analyses {
		for node := range analysis.Topology.Nodes() {
			if node.Location.IsKnown() && is(node) {
				return node.Location
			}
		}
	}
	return topology.Location{}
}

// sourceOfUse returns the first known line on which one of the applications reads or writes the topic.
func sourceOfUse(topic *Topic, apps []*App) (source topology.Location) {
	for _, app := range apps {
		source = cmp.Or(source, analyzer.SourceAmong(app.Analyses)(topology.TopicKey(topic.Name)))
	}
	return source
}
