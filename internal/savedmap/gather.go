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

func withoutRepeats(apps []*workspace.Application) []*workspace.Application {
	seen := map[[2]string][]*workspace.Application{}
	return slices.DeleteFunc(withoutEarlierLogs(workspace.JoinParts(apps)), func(app *workspace.Application) bool {
		if !app.Origin.IsText {
			return false
		}
		name := [2]string{app.ID, readAs(app)}
		isRepeat := slices.ContainsFunc(seen[name], func(other *workspace.Application) bool { return workspace.SameTopologies(app, other) })
		if !isRepeat {
			seen[name] = append(seen[name], app)
		}
		return isRepeat
	})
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
