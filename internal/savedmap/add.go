package savedmap

import (
	"cmp"
	"slices"

	"github.com/google/uuid"

	"topolens/internal/identity"
	"topolens/workspace"
)

// Added is the result of adding applications to a map.
type Added struct {
	Outcome
	// UIDs are the UIDs of the arrivals that were placed on the map, in the order of the arrivals. UIDOf has the same UIDs by arrival.
	UIDs  []string
	UIDOf map[*workspace.Application]string
	// Known counts the arrivals that were already on the map, unchanged.
	Known int
	// Questions are about the arrivals that were not added. Place answers a question.
	Questions []Question
}

// Question asks whether an arrival is a new version of one of the candidates, or another application.
type Question struct {
	Arrival *workspace.Application
	// Candidates are on the map. The likeliest comes first.
	Candidates []*workspace.Application
}

// Add adds applications that have just been read. A pasted text must have no Origin.File.
//
// An arrival updates the application that has the same UID, the same id, or the same path and a similar topology.
// The update changes only the fields that the arrival has.
// A text whose topology is already on the map is skipped, unless it may be the same program under another id.
// Any other arrival that may be a new version becomes a question. Of several logs with the same id, only the latest is used.
func (m *Map) Add(arrivals []*workspace.Application) Added {
	return m.addAmong(withoutRepeats(arrivals), m.Applications)
}

// Place answers a question. It makes the arrival the new version of the application with that UID.
// With a blank UID, it always adds the arrival as a separate application. After an Undo, that keeps both applications of a wrong update.
func (m *Map) Place(arrival *workspace.Application, uid string) Added {
	a := m.newAddition([]*workspace.Application{arrival})
	record := a.records[0]
	if known, err := m.Find(uid); err == nil {
		change := update(known, record)
		if known.IDIsLabel {
			change.After.ReadAs = cmp.Or(readAs(record), change.After.ReadAs) // the next version is expected from the same file
		}
		a.place(record, change)
		return a.finish()
	}
	a.addAsNew(record)
	added := a.finish()
	if uid != "" {
		added.clash(record, "was added as a new application, because the application to update is no longer in the map.")
	}
	return added
}

// addition is the state of one call of Add or Place.
type addition struct {
	*Map
	// records are copies of the arrivals, in the same order. Each gets the UID of the application that it adds or updates.
	arrivals, records []*workspace.Application

	uidIsUsed     map[string]bool
	isPlaced      map[*workspace.Application]bool
	isNew         map[*workspace.Application]bool
	placedAt      map[string]*workspace.Application // the first record, by the UID
	candidateUIDs map[*workspace.Application][]string
	pending, done []workspace.Change
}

func (m *Map) newAddition(arrivals []*workspace.Application) *addition {
	a := &addition{
		Map:           m,
		arrivals:      arrivals,
		uidIsUsed:     map[string]bool{},
		isPlaced:      map[*workspace.Application]bool{},
		isNew:         map[*workspace.Application]bool{},
		placedAt:      map[string]*workspace.Application{},
		candidateUIDs: map[*workspace.Application][]string{},
	}
	for _, app := range m.Applications {
		a.uidIsUsed[app.UID] = true
	}
	for _, arrival := range arrivals {
		record := *arrival
		record.StartedAt = cmp.Or(record.StartedAt, record.Origin.StartedAt)
		a.records = append(a.records, &record)
	}
	assignUIDs(filter(a.records, func(record *workspace.Application) bool { return !record.Origin.IsText }))
	return a
}

// addAmong looks for earlier versions only among the known applications.
func (m *Map) addAmong(arrivals, known []*workspace.Application) Added {
	a := m.newAddition(arrivals)
	earlier := earlierVersions(a.records, known)
	var withID, withLabel []*workspace.Application
	for _, record := range a.records {
		switch {
		case earlier[record] != nil && isFromBefore(record, earlier[record]):
			a.candidateUIDs[record] = []string{earlier[record].UID}
		case earlier[record] != nil:
			a.place(record, update(earlier[record], record))
		case record.IDIsLabel:
			withLabel = append(withLabel, record)
		default:
			withID = append(withID, record)
		}
	}
	// Records with an id go first, so that a description and a log of one application are added under its id.
	if rest := slices.Concat(withID, withLabel); len(rest) > 0 {
		a.applyPending()
		isKnown := byUID(known)
		d := newDirectory(filter(m.Applications, func(app *workspace.Application) bool { return isKnown[app.UID] != nil }))
		for _, record := range rest {
			a.addOrAsk(record, d)
		}
	}
	return a.finish()
}

// isFromBefore is true for a log of a different version that started before the known version.
func isFromBefore(record, known *workspace.Application) bool {
	startedAt := record.Origin.StartedAt
	return startedAt != "" && startedAt < known.StartedAt && !workspace.SameTopologies(record, known)
}

// addOrAsk handles a record that is not certainly a new version. The directory includes the records that were added before this record.
func (a *addition) addOrAsk(record *workspace.Application, d *directory) {
	var candidates []*workspace.Application
	for _, c := range d.find(record) {
		if !a.isListedApart(record, c) {
			candidates = append(candidates, c.Item)
		}
	}
	hasItsText := func(known *workspace.Application) bool {
		return record.Origin.IsText && workspace.SameTopologies(known, record) && !mayBeTwins(record, known)
	}
	switch at := slices.IndexFunc(candidates, hasItsText); {
	case len(candidates) == 0:
		a.addAsNew(record)
		d.add(record)
	case at < 0:
		for _, known := range candidates {
			a.candidateUIDs[record] = append(a.candidateUIDs[record], known.UID)
		}
	case candidates[at].IDIsLabel && !record.IDIsLabel:
		// The map already has this description, and now its id is known too.
		known := candidates[at]
		change := update(known, record)
		a.place(record, change)
		d.replace(known, Merge(change.Before, change.After, known))
	default:
		a.place(record, workspace.Change{Before: candidates[at], After: candidates[at]})
	}
}

// mayBeTwins is true for two different files that have no id. One program may run under several ids, with a file for each id.
func mayBeTwins(record, known *workspace.Application) bool {
	haveFiles := fileOf(record) != "" && known.ReadAs != ""
	return record.IDIsLabel && known.IDIsLabel && haveFiles && !identity.PathsAgree(fileOf(record), known.ReadAs)
}

// isListedApart is true if the record's own file lists the candidate as a separate application. A text needs more evidence than a
// workspace, because a text may contain two versions of one application. All graph files count as one file.
func (a *addition) isListedApart(record *workspace.Application, c candidate) bool {
	other := a.placedAt[c.Item.UID]
	switch {
	case other == nil:
		return false
	case other.Origin.File != record.Origin.File:
		return other.Origin.IsGraph && record.Origin.IsGraph
	case record.Origin.IsText:
		return c.By != identity.ByID && !identity.AreAlike(identity.Of(record), identity.Of(other))
	}
	return true
}

func (a *addition) addAsNew(record *workspace.Application) {
	record.ReadAs = cmp.Or(record.ReadAs, readAs(record))
	if record.UID == "" || a.uidIsUsed[record.UID] {
		record.UID = uuid.NewString()
	}
	a.uidIsUsed[record.UID] = true
	a.isNew[record] = true
	a.markPlaced(record)
}

func (a *addition) place(record *workspace.Application, change workspace.Change) {
	record.UID = change.After.UID
	a.pending = append(a.pending, change)
	a.markPlaced(record)
}

func (a *addition) markPlaced(record *workspace.Application) {
	a.isPlaced[record] = true
	a.placedAt[record.UID] = cmp.Or(a.placedAt[record.UID], record)
}

func (a *addition) applyPending() {
	a.done = append(a.done, a.Apply(a.pending)...)
	a.pending = nil
}

func (a *addition) finish() Added {
	a.applyPending()
	fresh := filter(a.records, func(record *workspace.Application) bool { return a.isNew[record] })
	labelApart(fresh, a.Applications)
	for _, record := range fresh {
		a.pending = append(a.pending, workspace.Change{After: record, At: last})
	}
	a.applyPending()

	added := Added{Outcome: Outcome{Changes: a.done}, UIDOf: map[*workspace.Application]string{}}
	apps := byUID(a.Applications)
	for i, record := range a.records {
		if a.isPlaced[record] {
			added.UIDs = append(added.UIDs, record.UID)
			added.UIDOf[a.arrivals[i]] = record.UID
			continue
		}
		question := Question{Arrival: a.arrivals[i]}
		for _, uid := range a.candidateUIDs[record] {
			question.Candidates = append(question.Candidates, apps[uid])
		}
		added.Questions = append(added.Questions, question)
	}
	added.Known = len(added.UIDs) - len(added.Changes)
	return added
}

func filter(apps []*workspace.Application, keep func(*workspace.Application) bool) []*workspace.Application {
	return slices.DeleteFunc(slices.Clone(apps), func(app *workspace.Application) bool { return !keep(app) })
}
