package gate

import (
	"slices"

	"topolens/internal/analysis/finding"
	"topolens/internal/util/words"
	"topolens/system"
)

// clients are the applications of the whole repository, joined by their topics.
type clients struct {
	*system.Map
	apps []*Application // in the order of the map
	// unread are the applications and files of other checks that Topolens cannot read. They may read any topic.
	unread []string
}

// checkReaders finds the readers of each output that is removed or gets new keys, in every topolens.yaml.
// It loads the other applications only if there is such an output.
func (r *Result) checkReaders(all func() *clients) {
	for _, app := range r.Applications {
		if app.oldEntry == nil || app.Status == Unchanged {
			continue
		}
		var changes []finding.Finding
		for _, item := range app.Changes {
			changes = append(changes, item.Finding)
		}
		w := writer{name: words.Quote(app.Title), site: app.Old.Site, dropped: app.droppedOutputs(), rekeyed: rekeyings(changes)}
		if len(w.dropped)+len(w.rekeyed) > 0 {
			app.addChanges(w.changesForReaders(all().around(app))...)
		}
	}
}

func newClients(s *scope, judged, others []*Application) *clients {
	_ = inParallel(others, func(app *Application) error { return app.judge(true) }) // their own check reports the error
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

// site returns the site in the base commit, unless the application moves from one named site to another.
// Giving a name to an unnamed site is not a move.
func (app *Application) site() string {
	if app.oldEntry != nil && (app.entry == nil || app.Old.Site == "" || app.New.Site == "") {
		return app.Old.Site
	}
	return app.New.Site
}

// droppedOutputs lists the topics that the application no longer writes to on its old site.
func (app *Application) droppedOutputs() []string {
	var outputs map[string]bool
	if app.entry != nil && app.site() == app.Old.Site {
		outputs = outputsOf(app.New.Writes, app.analyses)
	}
	return droppedFrom(outputsOf(app.Old.Writes, app.oldAnalyses), outputs)
}

// around returns the application's neighbours.
// A writer in another topolens.yaml counts only if it starts writing to the topic in this change.
// If it wrote to the topic before, it may be the same application in another stage.
func (c *clients) around(app *Application) neighbourhood {
	return neighbourhood{
		Map:      c.Map,
		unread:   c.unread,
		isItself: func(other *system.App) bool { return c.apps[other.Index] == app },
		keepsWriting: func(writer *system.App, topic string) bool {
			other := c.apps[writer.Index]
			return other.oldEntry == nil || !outputsOf(other.Old.Writes, other.oldAnalyses)[topic] || sharesAFile(app, other)
		},
	}
}

func sharesAFile(a, b *Application) bool {
	return a.oldEntry.project.Path == b.oldEntry.project.Path || a.entry != nil && a.entry.project == b.entry.project
}
