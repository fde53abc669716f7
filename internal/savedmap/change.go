package savedmap

import (
	"cmp"
	"math"
	"slices"

	"topolens/internal/util/order"
	"topolens/internal/util/words"
	"topolens/workspace"
)

// last is the position after all other applications.
const last = math.MaxInt32

// Outcome is the result of applying changes to a map, which may have been edited in the meantime.
type Outcome struct {
	Changes []workspace.Change
	// Clashes has a sentence for each application where a change conflicted with such an edit.
	Clashes []string
}

func (o *Outcome) clash(app *workspace.Application, sentence string) {
	o.Clashes = append(o.Clashes, words.Quote(app.Title())+" "+sentence)
}

// fieldList names fields of a record in a sentence.
func fieldList(names []string) string {
	return "the " + words.Noun(len(names), "field") + " " + words.QuoteList(names)
}

// Apply makes the changes, and returns what really changed. Another tab may have edited the map in the meantime.
// So Apply sets only the fields that a change touches, and skips a change to an application that has been deleted.
func (m *Map) Apply(changes []workspace.Change) (done []workspace.Change) {
	apps := slices.Clone(m.Applications)
	places := make(map[string]int, len(apps))
	for at, app := range apps {
		places[app.UID] = at
	}
	for _, change := range changes {
		if at, isKnown := places[cmp.Or(change.Before, change.After).UID]; isKnown && change.After == nil {
			done = append(done, workspace.Change{Before: apps[at], At: at})
			apps[at] = nil
			delete(places, change.Before.UID)
		}
	}
	var added []workspace.Change
	for _, change := range changes {
		if change.After == nil {
			continue
		}
		if at, isKnown := places[change.After.UID]; isKnown {
			if next := Merge(cmp.Or(change.Before, &workspace.Application{}), change.After, apps[at]); next != apps[at] {
				done = append(done, workspace.Change{Before: apps[at], After: next, At: at})
				apps[at] = next
			}
		} else if change.Before == nil {
			added = append(added, change)
		}
	}
	apps = slices.DeleteFunc(apps, func(app *workspace.Application) bool { return app == nil })
	order.Sort(added, func(a, b workspace.Change) int { return a.At - b.At })
	for _, change := range added {
		change.At = min(change.At, len(apps))
		done = append(done, change)
		apps = slices.Insert(apps, change.At, change.After)
	}
	m.Applications = apps
	return done
}
