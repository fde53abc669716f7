//go:build !first

package bridge

import (
	"cmp"
	"errors"
	"fmt"

	"topolens/internal/savedmap"
	"topolens/workspace"
)

// keep saves what Analyze has on show: to the application that it was opened from, or else as if it had been dropped.
func keep(b *Bridge, req Request, c *savedmap.Map) (answer Edited, err error) {
	app, _, err := b.record(req)
	if err != nil {
		return answer, err
	}
	if app.ID == "" {
		return answer, errors.New("enter its application.id first")
	}
	var before *workspace.Application
	if known, _ := c.Find(app.UID); known != nil && len(req.Record.Topologies) > 0 {
		before = withChanges(cmp.Or(req.Former, req.Record), app, req.Record)
	} else if before, app, err = place(*c, app, req.Record); err != nil {
		return answer, err
	}
	if answer.Changes, err = c.Save(before, app); err != nil {
		return answer, err
	}
	saved, err := c.Find(app.UID)
	if err != nil {
		return answer, err
	}
	draft := saved.Draft()
	draft.Listing, draft.Recorded, draft.Typed = req.Listing, req.Recorded, req.Typed
	if shown, _ := b.texts["main"].choose(req.Choice); !workspace.SameTopologies(saved, shown.app) {
		draft.Record = nil // the text box has only some of it, and must not pass for the whole
	} else if before != nil {
		draft.Former = withChanges(saved, app, before)
	}
	answer.UID, answer.Draft = saved.UID, &draft
	return answer, nil
}

// place finds what a drop of app would change; before is nil if it is new to the map. One that is there keeps its
// details: those that a link brings may be stale, and Analyze does not show them.
func place(trial savedmap.Map, app, linked *workspace.Application) (before, after *workspace.Application, err error) {
	untouched := trial
	added := trial.Add([]*workspace.Application{app})
	if len(added.Questions) > 0 {
		return nil, nil, fmt.Errorf("%s; open the one that it is from the map, and paste the text there", inWords(added.Questions[0]))
	}
	placed, err := trial.Find(added.UIDs[0])
	if before, _ = untouched.Find(added.UIDs[0]); before == nil || err != nil {
		return nil, placed, err
	}
	next := *before
	next.ID, next.IDIsLabel, next.ReadAs = placed.ID, placed.IDIsLabel, placed.ReadAs
	next.Topologies, next.Settings, next.Provision = placed.Topologies, placed.Settings, placed.Provision
	if linked != nil && linked.ID != app.ID {
		next.ID, next.IDIsLabel = app.ID, false
	}
	return before, &next, nil
}

// withChanges gives app the fields that differ between two other records of it.
func withChanges(app, from, to *workspace.Application) *workspace.Application {
	return savedmap.Merge(from, to, app)
}
