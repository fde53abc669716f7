//go:build !first

package bridge

import (
	"cmp"
	"strconv"
	"strings"

	"topolens/internal/analysis/compare"
	"topolens/internal/savedmap"
	"topolens/internal/util/words"
	"topolens/report"
	"topolens/workspace"
)

// Edited is the catalogue after a change. The body is the text for the browser to keep.
type Edited struct {
	List     List               `json:"list"`
	Message  string             `json:"message"`
	Changes  []workspace.Change `json:"changes"` // that were made; "undo" takes them
	Versions []NewVersion       `json:"versions"`
	Refusals []Refusal          `json:"refusals"`
	// Clashes say where the change met another that was made elsewhere, and which one stands.
	Clashes []string `json:"clashes,omitempty"`
	UID     string   `json:"uid,omitempty"` // of the one application that was saved
	// Draft is what Analyze now holds of the application that it saved.
	Draft *workspace.Draft `json:"draft,omitempty"`
}

// NewVersion is a change that gave an application other topologies.
type NewVersion struct {
	Change int `json:"change"` // among Changes
	// Verdict is blank where none can be given, and after the first few, as each takes a comparison.
	Verdict      compare.Verdict `json:"verdict,omitempty"`
	IsIncomplete bool            `json:"isIncomplete,omitempty"`
}

// edit works on a copy of the catalogue: it is the page that keeps the result, if no other tab has been quicker.
func edit(change func(*Bridge, Request, *savedmap.Map) (Edited, error)) operation {
	return op(func(b *Bridge, req Request) (Edited, error) {
		opened, err := b.opened()
		if err != nil {
			return Edited{}, err
		}
		c := *opened
		answer, err := change(b, req, &c)
		if err != nil {
			return answer, err
		}
		answer.Changes, answer.Refusals = append([]workspace.Change{}, answer.Changes...), append([]Refusal{}, answer.Refusals...)
		answer.List, answer.Versions, answer.Message = listOf(&c), []NewVersion{}, cmp.Or(answer.Message, told(answer.Changes))
		if req.Op != "undo" {
			answer.Versions, answer.Message = newVersions(answer.Changes), answer.Message+toldIncomplete(answer.Changes)
		}
		b.body, err = c.Saved()
		return answer, err
	})
}

// told names one application, and counts more.
func told(changes []workspace.Change) string {
	var added, updated, deleted []string
	for _, c := range changes {
		switch {
		case c.Basis != nil:
		case c.Before == nil:
			added = append(added, c.After.ID)
		case c.After == nil:
			deleted = append(deleted, c.Before.ID)
		default:
			updated = append(updated, c.After.ID)
		}
	}
	sentence := func(verb string, ids []string) string {
		switch len(ids) {
		case 0:
			return ""
		case 1:
			return verb + " " + ids[0] + ". "
		}
		return verb + " " + words.Count(len(ids), "application") + ". "
	}
	return cmp.Or(strings.TrimSpace(sentence("Added", added)+sentence("Updated", updated)+sentence("Deleted", deleted)), "Nothing has changed.")
}

// toldIncomplete warns of the incomplete descriptions that the changes bring.
func toldIncomplete(changes []workspace.Change) string {
	var ids []string
	for _, c := range changes {
		if c.After != nil && c.After.IsIncomplete() && (c.Before == nil || !workspace.SameTopologies(c.Before, c.After)) {
			ids = append(ids, c.After.ID)
		}
	}
	switch len(ids) {
	case 0:
		return ""
	case 1:
		return " The description of " + ids[0] + " is incomplete."
	}
	return " The descriptions of " + words.Count(len(ids), "application") + " are incomplete."
}

func newVersions(changes []workspace.Change) []NewVersion {
	const mostVerdicts = 10
	versions := []NewVersion{}
	for i, c := range changes {
		if c.Before == nil || c.After == nil || len(c.Before.Topologies) == 0 || len(c.After.Topologies) == 0 || workspace.SameTopologies(c.Before, c.After) {
			continue
		}
		version := NewVersion{Change: i, IsIncomplete: c.After.IsIncomplete()}
		// As Compare will see them: two texts, under the present settings.
		asText := func(app *workspace.Application) *workspace.Application {
			one, _ := (&text{content: app.StatedText()}).version("")
			return cmp.Or(one, app)
		}
		if len(versions) < mostVerdicts {
			if diff, err := report.CompareApplications(asText(c.Before), asText(c.After), c.After.Options()); err == nil {
				version.Verdict = diff.Verdict
			}
		}
		versions = append(versions, version)
	}
	return versions
}

// add first takes back the changes in the request, by which the arrivals were mistaken for new versions.
func add(_ *Bridge, req Request, c *savedmap.Map) (Edited, error) {
	apps := make([]*workspace.Application, len(req.Arrivals))
	for i, arrival := range req.Arrivals {
		apps[i], arrival.Application.Origin = arrival.Application, arrival.Origin
	}
	undone := c.Undo(req.Changes)
	var added savedmap.Added
	if req.Apart {
		for _, app := range apps {
			added.Changes = append(added.Changes, c.Place(app, "").Changes...)
		}
	} else {
		added = c.Add(apps)
	}
	added.Changes, added.Clashes = append(undone.Changes, added.Changes...), undone.Clashes
	return afterAdding(added), nil
}

func afterAdding(added savedmap.Added) Edited {
	answer := Edited{Changes: added.Changes, Clashes: added.Clashes}
	if known := "Already in the map: " + strconv.Itoa(added.Known) + "."; added.Known > 0 {
		if answer.Message = known; len(added.Changes) > 0 {
			answer.Message = told(added.Changes) + " " + known
		}
	}
	for _, question := range added.Questions {
		answer.Refusals = append(answer.Refusals, Refusal{cmp.Or(question.Arrival.Origin.File, question.Arrival.ID), inWords(question) + "; press Edit on the one that it is, and drop it there"})
	}
	return answer
}

func inWords(question savedmap.Question) string {
	var titles []string
	for _, app := range question.Candidates {
		titles = append(titles, app.Title())
	}
	return "it could be a new version of " + words.QuoteList(titles)
}

// save takes the form of the record in the request, or of a new application if there is none.
func save(_ *Bridge, req Request, c *savedmap.Map) (answer Edited, err error) {
	app, err := req.Form.Read()
	if err == nil {
		answer.Changes, err = c.Save(req.Record, app)
		answer.UID = app.UID
	}
	return answer, cmp.Or(err, c.CheckTitles(answer.Changes))
}

func remove(_ *Bridge, req Request, c *savedmap.Map) (answer Edited, err error) {
	answer.Changes, err = c.Delete(req.UID)
	return answer, err
}

func clearAll(_ *Bridge, _ Request, c *savedmap.Map) (Edited, error) {
	return Edited{Changes: c.Clear(), Message: "The map was cleared."}, nil
}

func goBack(_ *Bridge, _ Request, c *savedmap.Map) (Edited, error) {
	return Edited{Changes: c.GoBack(), Message: "This is the published map."}, nil
}

func catchUp(_ *Bridge, _ Request, c *savedmap.Map) (Edited, error) {
	return afterAdding(c.CatchUp()), nil
}

func undo(_ *Bridge, req Request, c *savedmap.Map) (Edited, error) {
	undone := c.Undo(req.Changes)
	return Edited{Changes: undone.Changes, Clashes: undone.Clashes}, nil
}
