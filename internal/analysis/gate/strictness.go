package gate

import (
	"cmp"
	"maps"
	"slices"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/input/config"
)

// A change must not lower the bar that it is judged by. So the stricter of the base's and the change's settings holds,
// and a looser one takes effect once it is merged.

// stricter picks between two values of fail-on. A word that is no severity, as off is, ranks before them all.
func stricter(a, b string) string {
	if finding.Severity(a).Rank() > finding.Severity(b).Rank() {
		return a
	}
	return b
}

// policy is what decides whether a change fails.
type policy struct {
	failOn   string
	mustRoll bool
}

func policyOf(f *config.File, entry *config.Application) policy {
	return policy{f.FailOn(entry), f.DeploysRolling(entry)}
}

// settingsInBase are the base's file and entry for the application. If the base does not list it, they are the defaults
// of the file that the job read there. The file is nil if there was none.
func (s *scope) settingsInBase(app *Application) (*config.File, *config.Application) {
	switch {
	case app.wasListed():
		return app.oldEntry.project.Config, app.oldEntry.Application
	case s.earlier != nil:
		return s.earlier.Config, &config.Application{}
	}
	return nil, nil
}

// policies gives the application's policy in the base and in the head. A version that does not list it gives its defaults.
func (s *scope) policies(app *Application) (was, is policy) {
	if app.entry != nil {
		is = policyOf(app.entry.project.Config, app.entry.Application)
	}
	was = is
	if f, entry := s.settingsInBase(app); f != nil {
		was = policyOf(f, entry)
	}
	if app.entry == nil {
		is = was
		if p := s.head.project(app.oldEntry.project.Path); p != nil && p.Config != nil && p.Config.Defaults.FailOn != "" {
			is.failOn = p.Config.Defaults.FailOn
		}
	}
	return was, is
}

// applyStricter gives the application the stricter settings. failOn, unless blank, takes the place of its level.
func (s *scope) applyStricter(app *Application, failOn string) {
	was, is := s.policies(app)
	app.FailOn = cmp.Or(failOn, stricter(was.failOn, is.failOn))
	app.mustRoll = was.mustRoll || is.mustRoll
	f, entry := s.settingsInBase(app)
	if f == nil || app.entry == nil {
		return
	}
	app.pending = map[string]bool{}
	for _, ignore := range app.entry.ignores() {
		app.pending[ignore.Rule] = true
	}
	for _, ignore := range f.Ignores(entry) {
		if ignore.About == "" {
			delete(app.pending, ignore.Rule)
		}
	}
}

// wasListed is false for an application that the base has only a description of.
func (app *Application) wasListed() bool {
	return app.oldEntry != nil && (app.entry == nil || app.oldEntry.project != app.entry.project)
}

// levelAcross is the fail-on for the findings across applications.
func (s *scope) levelAcross(apps []*Application) string {
	level := s.own.Config.FailOn(&config.Application{})
	for _, app := range apps {
		if f, _ := s.settingsInBase(app); f != nil && s.owns(app) {
			level = stricter(level, f.FailOn(&config.Application{}))
		}
	}
	return level
}

// isPending is true of an entry that ignores a whole rule and that the base lacks. It hides no new finding until it is
// merged. One that names its finding holds at once, as an acceptance does: the reviewer sees just what it lets through.
func (app *Application) isPending(rule, about string) bool {
	return about == "" && app.pending[rule]
}

// ignoring is the entry that silences a finding of this application, or nil.
func (app *Application) ignoring(item Item) *config.Ignore {
	for _, ignore := range app.entry.ignores() {
		if ignore.Covers(item.Finding) && (!item.IsNew || !app.isPending(ignore.Rule, ignore.About)) {
			return ignore
		}
	}
	return nil
}

// cautious is the head's settings, less what they take back of the base's or newly claim to be harmless.
// Judged with these, a change cannot hide behind a count that it drops, or a store that it calls unlogged.
func cautious(old, updated analyzer.Settings) analyzer.Settings {
	s := updated
	s.Partitions = updated.Over(old).Partitions
	s.Stores = restated(old.Stores, updated.Stores, string(analyzer.Unlogged), string(analyzer.SourceTopic))
	s.Nodes = restated(old.Nodes, updated.Nodes, analyzer.ProcessorNode)
	s.Topics = restated(old.Topics, updated.Topics, analyzer.OwnTopic)
	s.ReuseSourceTopics = old.ReuseSourceTopics
	s.Protocol = cmp.Or(old.Protocol, updated.Protocol)
	return s
}

// restated keeps what the base says of each name. It takes the head's word for a further name, unless that word is
// lenient. Even then it does if the base said the same of a name that is gone, as the name has probably changed.
func restated(old, updated map[string]string, lenient ...string) map[string]string {
	wasSaid := map[string]bool{}
	for name, value := range old {
		wasSaid[value] = wasSaid[value] || updated[name] == ""
	}
	said := map[string]string{}
	for name, value := range updated {
		if wasSaid[value] || !slices.Contains(lenient, value) {
			said[name] = value
		}
	}
	maps.Copy(said, old)
	return said
}
