package gate

import (
	"cmp"
	"maps"
	"slices"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/input/config"
)

// A change must not weaken the check that judges it.
// So the stricter of the base commit's and the head's settings applies, and a less strict setting takes effect after the merge.

// stricter returns the stricter of two fail-on values. A value that is not a severity, such as off, is the least strict.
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

// settingsInBase returns the application's file and entry in the base commit.
// If the base commit does not list the application, it returns the file that the job read there and an empty entry, so the defaults apply.
// The file is nil if there was none.
func (s *scope) settingsInBase(app *Application) (*config.File, *config.Application) {
	switch {
	case app.wasListed():
		return app.oldEntry.project.Config, app.oldEntry.Application
	case s.earlier != nil:
		return s.earlier.Config, &config.Application{}
	}
	return nil, nil
}

// policies returns the application's policy in the base commit and in the head.
// A version that does not list the application contributes its defaults.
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

// applyStricter gives the application the stricter settings. A non-blank failOn replaces the application's level.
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

// wasListed reports whether the base commit lists the application. It is false if the base commit has only the description.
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

// isPending reports whether an entry ignores a whole rule and is not in the base commit.
// Such an entry hides no new finding until it is merged.
// An entry that names its finding applies at once, like an acceptance, because the reviewer sees exactly what it allows.
func (app *Application) isPending(rule, about string) bool {
	return about == "" && app.pending[rule]
}

// ignoring returns the ignore entry that hides a finding of this application, or nil.
func (app *Application) ignoring(item Item) *config.Ignore {
	for _, ignore := range app.entry.ignores() {
		if ignore.Covers(item.Finding) && (!item.IsNew || !app.isPending(ignore.Rule, ignore.About)) {
			return ignore
		}
	}
	return nil
}

// cautious returns the head's settings, but keeps the values that the head removes, and drops its new claims that something is harmless.
// With these settings, a change cannot be hidden by removing a partition count or by calling a store unlogged.
func cautious(old, updated analyzer.Settings) analyzer.Settings {
	s := updated
	s.Partitions = updated.Over(old).Partitions
	s.Cluster = updated.Over(old).Cluster
	s.Stores = restated(old.Stores, updated.Stores, string(analyzer.Unlogged), string(analyzer.SourceTopic))
	s.Nodes = restated(old.Nodes, updated.Nodes, analyzer.ProcessorNode)
	s.Topics = restated(old.Topics, updated.Topics, analyzer.OwnTopic)
	s.ReuseSourceTopics = old.ReuseSourceTopics
	s.Protocol = cmp.Or(old.Protocol, updated.Protocol)
	return s
}

// restated keeps the old value for each name. It adds the head's value for a new name, unless that value is lenient.
// It adds a lenient value only if a removed name had the same value, because the name has then probably changed.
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
