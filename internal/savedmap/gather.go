package savedmap

import (
	"slices"

	"topolens/workspace"
)

// Gather combines the applications of several files into one list. It keeps only the latest log for each id, and ignores a repeated file.
// It joins the graphs of one application, and makes ids that come from file names unique.
func Gather(apps []*workspace.Application) []*workspace.Application {
	apps = withoutRepeats(apps)
	labelApart(apps, nil)
	return apps
}

// withoutRepeats keeps the first of several texts of one version, with the facts that any of them has.
func withoutRepeats(apps []*workspace.Application) (kept []*workspace.Application) {
	seen := map[[2]string][]int{} // indexes in kept
	for _, app := range withoutEarlierLogs(workspace.JoinParts(apps)) {
		if !app.Origin.IsText {
			kept = append(kept, app)
			continue
		}
		name := [2]string{app.ID, readAs(app)}
		repeated := slices.IndexFunc(seen[name], func(at int) bool { return workspace.SameTopologies(app, kept[at]) })
		if repeated < 0 {
			seen[name] = append(seen[name], len(kept))
			kept = append(kept, app)
			continue
		}
		at := seen[name][repeated]
		if fuller, isNewer := workspace.FullerTopologies(kept[at], app); isNewer {
			first := *kept[at]
			first.Topologies = fuller
			kept[at] = &first
		}
	}
	return kept
}

// withoutEarlierLogs keeps one log for each id. In a rolling deploy, the instance that started last has the version that stays.
func withoutEarlierLogs(apps []*workspace.Application) []*workspace.Application {
	isLogWithID := func(app *workspace.Application) bool { return app.Origin.IsLog && !app.IDIsLabel }
	latest := map[string]*workspace.Application{}
	for _, app := range filter(apps, isLogWithID) {
		if earlier := latest[app.Title()]; earlier == nil || supersedes(app, earlier) {
			latest[app.Title()] = app
		}
	}
	return filter(apps, func(app *workspace.Application) bool { return !isLogWithID(app) || latest[app.Title()] == app })
}

// supersedes reports whether log replaces a log that is earlier in the list. A complete description wins over an incomplete one.
func supersedes(log, earlier *workspace.Application) bool {
	if log.IsIncomplete() != earlier.IsIncomplete() {
		return earlier.IsIncomplete()
	}
	return log.Origin.StartedAt >= earlier.Origin.StartedAt
}
