package gate

import (
	"slices"
	"sync"

	"topolens/internal/analysis/finding"
	"topolens/system"
)

// checkAcross runs the map's rules on the applications of the checked topolens.yaml only.
// Another file may be another stage, with the same ids.
func (r *Result) checkAcross(s *scope, level finding.Severity) {
	var apps, oldApps []*system.App
	var owners []*Application
	isTouched := false
	for _, app := range r.Applications {
		if !s.owns(app) {
			continue
		}
		if app.entry != nil && app.entry.project == s.own {
			apps = append(apps, &system.App{Application: app.New.Application, Analyses: app.analyses})
			owners = append(owners, app)
		}
		if app.oldEntry != nil {
			oldApps = append(oldApps, &system.App{Application: app.Old.Application, Analyses: app.oldAnalyses})
		}
		isTouched = isTouched || app.Status != Unchanged
	}
	m := system.Join(apps)
	// Most repositories have no finding across applications, so the base commit's findings are computed only when needed.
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
		item := Item{Finding: f, File: s.own.Path}
		item.IsNew = s.base != nil && !slices.ContainsFunc(known(), func(old finding.Finding) bool { return old.Message == f.Message })
		item.About = m.Inspect(f.Subjects[0]).Name
		for i, app := range owners {
			if slices.Contains(f.Subjects, system.AppKey(i)) {
				item.addParty(app)
			}
		}
		item.Fails = (item.IsNew || s.base == nil) && item.Ignored == "" && item.Severity.AtLeast(level)
		r.Across = append(r.Across, item)
	}
}

func (item *Item) addParty(app *Application) {
	if item.parties == nil {
		item.Line = app.entry.Line
		item.Name = app.Title
	}
	item.parties = append(item.parties, app)
	app.found = append(app.found, item.Finding)
	if ignore := app.ignoring(*item); ignore != nil {
		item.Ignored = ignore.Reason
	}
}
