package gate

import (
	"maps"
	"slices"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/input/config"
	"topolens/internal/util/words"
	"topolens/system"
	"topolens/topology"
)

// clients are the applications of the whole repository, joined by their topics.
type clients struct {
	*system.Map
	apps []*Application // in the order of the map
	// unread are the applications and files of other checks that cannot be read, and so may read any topic.
	unread []string
}

// checkReaders looks at those who depend on what an application wrote, in whichever topolens.yaml they are.
// The others are read only once an output is dropped or rekeyed.
func (r *Result) checkReaders(all func() *clients) {
	for _, app := range r.Applications {
		if app.oldEntry == nil || app.Status == Unchanged {
			continue
		}
		for _, name := range app.droppedOutputs() {
			if !all().isStillWritten(app, name) {
				app.checkDropped(all(), name)
			}
		}
		for _, change := range app.Changes {
			if change.Kind == "topic-rekeyed" {
				app.checkRekeyed(all(), change)
			}
		}
	}
}

func newClients(s *scope, judged, others []*Application) *clients {
	_ = eachAtOnce(others, func(app *Application) error { return app.judge(true) }) // their own check reports the error
	c := &clients{}
	var joined []*system.App
	for _, app := range slices.Concat(judged, others) {
		switch {
		case app.entry == nil:
		case app.Status == "":
			c.unread = append(c.unread, app.Title)
		default:
			record := *app.New.Application
			record.Site = app.site()
			joined = append(joined, &system.App{Application: &record, Analyses: app.analyses})
			c.apps = append(c.apps, app)
		}
	}
	for _, p := range s.head.Projects {
		if p.Err != nil {
			c.unread = append(c.unread, p.Path)
		}
	}
	c.Map = system.Join(joined)
	return c
}

// site is the base's, unless the application moves from one named site to another. Naming a site moves nothing.
func (app *Application) site() string {
	if app.oldEntry != nil && (app.entry == nil || app.Old.Site == "" || app.New.Site == "") {
		return app.Old.Site
	}
	return app.New.Site
}

func outputsOf(l config.Loaded, analyses []*analyzer.Analysis) map[string]bool {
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
	return written
}

// droppedOutputs are those that it no longer writes on the site where it wrote them.
func (app *Application) droppedOutputs() []string {
	dropped := outputsOf(app.Old, app.oldAnalyses)
	if app.entry != nil && app.site() == app.Old.Site {
		for name := range outputsOf(app.New, app.analyses) {
			delete(dropped, name)
		}
	}
	return slices.Sorted(maps.Keys(dropped))
}

// isStillWritten counts a writer of another file only if it takes the topic over in this change.
// One that wrote it all along may be the same application in another stage.
func (c *clients) isStillWritten(app *Application, name string) bool {
	topic := c.Topic(name, app.Old.Site)
	return topic != nil && slices.ContainsFunc(topic.Writers, func(writer *system.App) bool {
		other := c.apps[writer.Index]
		return other.oldEntry == nil || !outputsOf(other.Old, other.oldAnalyses)[name] || sharesAFile(app, other)
	})
}

func sharesAFile(a, b *Application) bool {
	return a.oldEntry.project.Path == b.oldEntry.project.Path || a.entry != nil && a.entry.project == b.entry.project
}

// readersOf lists the other applications that read a topic, and those of which that cannot be told.
func (c *clients) readersOf(app *Application, name string) (readers, perhaps []string) {
	isOther := func(other *system.App) bool { return c.apps[other.Index] != app && other.Site == app.Old.Site }
	if topic := c.Topic(name, app.Old.Site); topic != nil {
		for _, reader := range topic.Readers {
			if isOther(reader) {
				readers = append(readers, reader.Title())
			}
		}
	}
	for _, s := range c.Subscriptions {
		if !isOther(s.App) || slices.Contains(readers, s.App.Title()) {
			continue
		}
		if pattern, err := (&topology.Node{Pattern: s.Pattern}).CompilePattern(); !s.Evaluated || err != nil {
			perhaps = append(perhaps, s.App.Title())
		} else if pattern.MatchString(name) {
			readers = append(readers, s.App.Title())
		}
	}
	return readers, append(perhaps, c.unread...)
}

func (app *Application) checkDropped(c *clients, name string) {
	f := finding.Finding{Topics: []string{name}}
	f.Message = words.Quote(app.Title) + " no longer writes " + words.Quote(name) + ", and no other application here does. "
	switch readers, perhaps := c.readersOf(app, name); {
	case len(readers) > 0:
		f.Message += "It is still read by " + words.QuoteList(readers) + "."
		app.add(outputStillRead, f.WithFacts(readers...))
	case len(perhaps) > 0:
		f.Ambiguous = true
		f.Message += "It may still be read by " + words.QuoteList(perhaps) + ", whose pattern or file Topolens cannot read."
		app.add(outputStillRead, f.WithFacts(perhaps...))
	}
}

func (app *Application) checkRekeyed(c *clients, change Item) {
	for _, name := range change.Topics {
		if readers, _ := c.readersOf(app, name); len(readers) > 0 {
			message := words.Quote(name) + " may get other keys, and is read by " + words.QuoteList(readers) + "."
			app.add(rekeyedForReaders, finding.Finding{Line: change.Line, Topics: []string{name}, Message: message})
		}
	}
}
