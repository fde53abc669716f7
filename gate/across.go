package gate

import (
	"maps"
	"slices"
	"sync"

	"topolens/analyzer"
	"topolens/finding"
	"topolens/input/config"
	"topolens/internal/words"
	"topolens/system"
	"topolens/topology"
)

func (r *Result) checkAcross(head Version, hasBase bool) {
	var apps, oldApps []*system.App
	var owners []*Application
	isTouched := false
	for _, app := range r.Applications {
		if app.entry != nil {
			apps, owners = append(apps, &system.App{Application: app.New.Application, Analyses: app.analyses}), append(owners, app)
		}
		if app.oldEntry != nil {
			oldApps = append(oldApps, &system.App{Application: app.Old.Application, Analyses: app.oldAnalyses})
		}
		isTouched = isTouched || app.Status != Unchanged
	}
	m := system.Join(apps)
	// Most repositories have no finding across their applications, and so no need of the base's.
	known := sync.OnceValue(func() []finding.Finding {
		if !isTouched {
			return m.Findings
		}
		return system.Join(oldApps).Findings
	})
	for _, f := range m.Findings {
		if f.Severity == finding.Info {
			continue
		}
		item := Item{Finding: f, File: config.Name, IsNew: hasBase && !slices.ContainsFunc(known(), func(old finding.Finding) bool { return old.Message == f.Message })}
		item.About = m.Inspect(f.Subjects[0]).Name
		for i, app := range owners {
			if !slices.Contains(f.Subjects, system.AppKey(i)) {
				continue
			}
			if item.parties = append(item.parties, app); item.Line == 0 {
				item.Line, item.Name = app.entry.Line, app.Title
			}
			for _, ignore := range head.Config.Ignores(app.entry) {
				if ignore.Covers(item.Finding) {
					item.Ignored, app.ignored = ignore.Reason, append(app.ignored, item.Finding)
				}
			}
		}
		r.Across = append(r.Across, item)
	}
	for _, app := range r.Applications {
		if app.oldEntry != nil && app.Status != Unchanged {
			app.checkReaders(m)
		}
	}
}

func outputsOf(l config.Loaded, analyses []*analyzer.Analysis) []string {
	written := map[string]bool{}
	for _, name := range l.Writes {
		written[name] = true
	}
	for _, a := range analyses {
		for _, topic := range a.Topics {
			if len(topic.Sinks) > 0 && !topic.IsInternal() {
				written[topic.Name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(written))
}

// readersOf lists the other applications that read a topic, and those with a pattern that cannot be tried on it.
func (app *Application) readersOf(m *system.Map, name string) (readers, perhaps []string) {
	isOther := func(other *system.App) bool {
		return other.Application != app.New.Application && other.Site == app.Old.Site
	}
	if topic := m.Topic(name, app.Old.Site); topic != nil {
		readers = system.Titles(slices.DeleteFunc(slices.Clone(topic.Readers), func(other *system.App) bool { return !isOther(other) }))
	}
	for _, s := range m.Subscriptions {
		if !isOther(s.App) || slices.Contains(readers, s.App.Title()) {
			continue
		}
		if pattern, err := (&topology.Node{Pattern: s.Pattern}).CompilePattern(); !s.Evaluated || err != nil {
			perhaps = append(perhaps, s.App.Title())
		} else if pattern.MatchString(name) {
			readers = append(readers, s.App.Title())
		}
	}
	return readers, perhaps
}

// checkReaders looks at those who depend on what the application wrote.
func (app *Application) checkReaders(m *system.Map) {
	for _, name := range outputsOf(app.Old, app.oldAnalyses) {
		if topic := m.Topic(name, app.Old.Site); topic != nil && len(topic.Writers) > 0 {
			continue
		}
		f := finding.Finding{Topics: []string{name}, Message: words.Quote(app.Title) + " no longer writes " + words.Quote(name) + ", and no other application here does. It is still read by "}
		if readers, perhaps := app.readersOf(m, name); len(readers) > 0 {
			f.Message += words.QuoteList(readers) + "."
			app.add(outputStillRead, f)
		} else if perhaps != nil {
			f.Ambiguous, f.Message = true, f.Message+words.QuoteList(perhaps)+", if a pattern there that cannot be evaluated matches it."
			app.add(outputStillRead, f)
		}
	}
	for _, change := range app.Changes {
		if change.Kind != "topic-rekeyed" {
			continue
		}
		for _, name := range change.Topics {
			if readers, _ := app.readersOf(m, name); len(readers) > 0 {
				app.add(rekeyedForReaders, finding.Finding{Line: change.Line, Topics: []string{name}, Message: words.Quote(name) + " may get other keys, and is read by " + words.QuoteList(readers) + "."})
			}
		}
	}
}
