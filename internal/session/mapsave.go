//go:build !first

package session

import (
	"cmp"
	"errors"

	"topolens/internal/identity"
	"topolens/internal/savedmap"
	"topolens/workspace"
)

// Tie links the settings of an application to its record on the map, so that the next save writes only the user's changes.
type Tie struct {
	For   identity.Subject `json:"for"`
	Draft workspace.Draft  `json:"draft"`
	// Saved is the form at the time of the save.
	Saved Form `json:"saved"`
}

// SaveToMap saves the shown application to the record that it was opened from. With no such record, it is added like a dropped file.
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
			app.Origin.File = "" // match by the typed id, not by the file name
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
			answer.Tie.Draft.Record = nil // the text box has only part of the record, and must not replace all of it
		} else if before != nil {
			answer.Tie.Draft.Former = savedmap.Merge(app, before, record)
		}
		return answer, nil
	})
}

// changeOfDrop returns the change that adding app made in the trial map. before is nil if app is new to the map.
// An existing application keeps its details, because the details in a link may be stale, and Analyze does not show them.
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

// TieToMap gives an application the settings of its record on the map.
// It keeps what the user has typed since the save, and the fields that the record has no value for.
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
