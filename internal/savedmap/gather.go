package savedmap

import (
	"slices"

	"topolens/workspace"
)

// Gather makes one list of what several files hold. The logs that state one id count once, as the latest, and so does a
// file that is given twice. The graphs of one application are joined, and labels that are alike are told apart.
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

// withoutEarlierLogs keeps one log for each id. In a rolling deploy, the version of the instance that started last is the one that stays.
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

// supersedes takes a log and one that comes before it in the list. A whole description wins over one that is cut short.
func supersedes(log, earlier *workspace.Application) bool {
	if log.IsIncomplete() != earlier.IsIncomplete() {
		return earlier.IsIncomplete()
	}
	return log.Origin.StartedAt >= earlier.Origin.StartedAt
}
