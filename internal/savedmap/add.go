package savedmap

import (
	"cmp"
	"slices"

	"github.com/google/uuid"

	"topolens/internal/util/words"
	"topolens/workspace"
)

// Added is what came of adding applications to a catalogue.
type Added struct {
	Outcome
	UIDs  []string // of all that were placed
	Known int      // were there already, as they are
	// Unplaced are those that could be a new version of more than one application. They were left out.
	Unplaced []Unplaced
}

// Unplaced is an application that was not added, and those that it could be.
type Unplaced struct {
	Application *workspace.Application
	Candidates  []*workspace.Application
}

func (u Unplaced) Error() string {
	titles := make([]string, len(u.Candidates))
	for i, app := range u.Candidates {
		titles[i] = app.Title()
	}
	which := words.QuoteList(titles)
	if different := slices.Compact(slices.Sorted(slices.Values(titles))); len(different) < len(u.Candidates) {
		which = words.Count(len(u.Candidates), "application") + " called " + words.QuoteList(different)
	}
	return "it could be a new version of any of " + which
}

// Add takes in applications that have just been read. One that is there already takes on what the new record says,
// and keeps the rest. With apart, each is added whatever is there.
func (c *Catalogue) Add(read []*workspace.Application, apart bool) Added {
	result, _ := c.addAmong(once(read), c.Applications, apart)
	return result
}

// addAmong looks for earlier versions among the known ones. It also returns each record as it was placed, or nil.
func (c *Catalogue) addAmong(read, known []*workspace.Application, apart bool) (result Added, arrivals []*workspace.Application) {
	for _, app := range read {
		arrival := *app
		arrivals = append(arrivals, &arrival)
	}
	identify(slices.DeleteFunc(slices.Clone(arrivals), func(app *workspace.Application) bool { return app.Origin.IsText }))
	m := newMatcher(known)
	if !apart {
		m.match(arrivals)
	}
	var changes []workspace.Change
	var fresh []*workspace.Application
	for i, app := range arrivals {
		if partner := m.partners[app]; partner != nil {
			changes, app.UID = append(changes, update(partner, app)), partner.UID
		} else if candidates := m.rivals[app]; len(candidates) > 0 {
			result.Unplaced, arrivals[i] = append(result.Unplaced, Unplaced{app, candidates}), nil
		} else {
			fresh = append(fresh, app)
		}
	}
	labelApart(fresh, c.Applications)
	for _, app := range fresh {
		if app.Origin.IsText {
			app.ReadAs = cmp.Or(app.ReadAs, readAs(app))
		}
		if app.UID == "" || m.byUID[app.UID] != nil {
			app.UID = uuid.NewString()
		}
		changes = append(changes, workspace.Change{After: app, At: last})
	}
	for _, change := range changes {
		result.UIDs = append(result.UIDs, change.After.UID)
	}
	result.Changes = c.Apply(changes)
	result.Known = len(changes) - len(result.Changes)
	return result, arrivals
}

// update lays a new record over a known one.
func update(known, arrival *workspace.Application) workspace.Change {
	before, after := &workspace.Application{UID: known.UID}, *arrival
	after.UID = known.UID
	switch {
	case arrival.IDIsLabel, arrival.Origin.IsText && !known.IDIsLabel:
		// A file's name does not undo an id or a label, and a text does not undo an id that the user has given since.
		after.ID, after.IDIsLabel = "", false
	default:
		before.IDIsLabel = true
	}
	if arrival.Origin.IsText && known.ReadAs == "" {
		after.ReadAs = readAs(arrival)
	}
	if arrival.Origin.IsGraph {
		after.Topologies = known.WithOwnTexts(arrival.Topologies)
	}
	if parts := after.Topologies; len(known.Topologies) > 1 && (arrival.Origin.IsPart || arrival.Origin.IsText && len(parts) == 1) {
		after.Topologies = withReplaced(known.Topologies, parts)
	}
	if workspace.SameTopologies(known, &after) {
		after.Topologies = nil
	}
	return workspace.Change{Before: before, After: &after}
}

// withReplaced puts each topology in place of its namesake, or else of the one that it is like, or else after them all.
func withReplaced(known, parts []workspace.Topology) []workspace.Topology {
	all, replaced := slices.Clone(known), make([]bool, len(known))
	for _, isSame := range []func(a, b *workspace.Topology) bool{haveOneText, areVersions} {
		parts = slices.DeleteFunc(slices.Clone(parts), func(part workspace.Topology) bool {
			for at := range all {
				if !replaced[at] && isSame(&all[at], &part) {
					all[at], replaced[at] = part, true
					return true
				}
			}
			return false
		})
	}
	return append(all, parts...)
}

func haveOneText(a, b *workspace.Topology) bool { return a.MarkedText() == b.MarkedText() }

func areVersions(a, b *workspace.Topology) bool {
	alone := func(t *workspace.Topology) *workspace.Application {
		return &workspace.Application{Topologies: []workspace.Topology{*t}}
	}
	one, err := a.Description()
	other, unreadable := b.Description()
	return err == nil && unreadable == nil && one.Topology.Name == other.Topology.Name && (one.Topology.Name != "" || areAlike(alone(a), alone(b)))
}
