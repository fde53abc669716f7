//go:build !first

package session

import (
	"cmp"
	"errors"

	"topolens/internal/identity"
	"topolens/internal/savedmap"
	"topolens/workspace"
)

// Tie joins the settings of an application to its record on the map, so that the next save changes only what the user has.
type Tie struct {
	For   identity.Subject `json:"for"`
	Draft workspace.Draft  `json:"draft"`
	// Saved is the form as it stood at the save.
	Saved Form `json:"saved"`
}

// SaveToMap saves the application on show: to the record that it was opened from, or else as if it had been dropped.
func (s *Session) SaveToMap(struct{}) (MapEdited, error) {
	return s.editMap(func(saved *savedmap.Map) (answer MapEdited, err error) {
		app, err := s.record()
		if err != nil {
			return answer, err
		}
		if app.ID == "" || app.IDIsLabel && s.settings().Opened.Record == nil {
			return answer, errors.New("enter the application.id first")
		}
		shown := *app
		opened := s.settings().Opened
		var before *workspace.Application
		if known, _ := saved.Find(app.UID); known != nil && len(opened.Record.Topologies) > 0 {
			before = savedmap.Merge(app, opened.Record, cmp.Or(opened.Former, opened.Record))
		} else {
			app.Origin.File = "" // the id that the user has typed decides, and not the file's name
			trial := *saved
			added := trial.Add([]*workspace.Application{app})
			if len(added.Questions) > 0 {
				return afterAdding(added), nil
			}
			before, app, err = changeOfDrop(saved, &trial, added.UIDs[0], app, opened.Record)
		}
		if err == nil {
			answer.Changes, err = saved.Save(before, app)
		}
		if err != nil {
			return answer, err
		}
		record, err := saved.Find(app.UID)
		if err != nil {
			return answer, err
		}
		answer.UID = record.UID
		answer.Tie = &Tie{s.subjects()[0], record.Draft(), s.settings().Form}
		if !workspace.SameTopologies(record, &shown) {
			answer.Tie.Draft.Record = nil // the text box has only some of it, and must not pass for the whole
		} else if before != nil {
			answer.Tie.Draft.Former = savedmap.Merge(app, before, record)
		}
		return answer, nil
	})
}

// changeOfDrop says what a drop of app has changed in the trial; before is nil if it is new to the map. One that is there keeps its
// details: those that a link brings may be stale, and Analyze does not show them.
func changeOfDrop(
	untouched, trial *savedmap.Map, uid string, app, linked *workspace.Application,
) (before, after *workspace.Application, err error) {
	placed, err := trial.Find(uid)
	before, _ = untouched.Find(uid)
	if before == nil || err != nil {
		return nil, placed, err
	}
	next := *before
	next.ID = placed.ID
	next.IDIsLabel = placed.IDIsLabel
	next.ReadAs = placed.ReadAs
	next.Topologies = placed.Topologies
	next.Settings = placed.Settings
	next.Provision = placed.Provision
	if linked != nil && linked.ID != app.ID {
		next.ID = app.ID
		next.IDIsLabel = false
	}
	return before, &next, nil
}

// TieToMap gives an application the settings that the map has for it.
// What the user has typed since the save stays, and so does what no record keeps.
func (s *Session) TieToMap(tie Tie) (Outcome, error) {
	settings := settingsFrom(tie.Draft)
	if own := s.settingsOf(tie.For); own != nil {
		for field, text := range own.Form {
			if text != tie.Saved[field] || settings.Form[field] == "" {
				settings.Form[field] = text
			}
		}
		settings.Entry = own.Entry
	}
	return s.finish(s.with(tie.For, settings), Outcome{})
}
