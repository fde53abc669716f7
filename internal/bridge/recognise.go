package bridge

import (
	"slices"

	"topolens/describe"
	"topolens/workspace"
)

// recognise says whether the text in a slot is about the same application as the probe, for which settings were typed.
func (b *Bridge) recognise(req request, answer *response) error {
	probe := &text{content: b.texts["probe"].content}
	probe.descriptions, probe.unusable = describe.Read(probe.content)
	known := probe.applications(req.ProbeChoice)
	for _, app := range known {
		// A log that states another id than the user typed is another application's, however alike they are.
		if app.IDIsLabel && req.ApplicationID != "" {
			app.ID, app.IDIsLabel = req.ApplicationID, false
		}
	}
	answer.Likeness = workspace.Compare(known, b.texts[req.Slot].applications(req.Choice))
	return nil
}

// applications are those of a workspace, or else that of the chosen description. There are none in an unusable text.
func (t *text) applications(choice *int) []*workspace.Application {
	if workspace.KindOf(t.content) != workspace.DescriptionFile {
		apps, _ := workspace.Load("", t.content)
		return apps
	}
	if t.unusable != nil {
		return nil
	}
	apps, chosen := workspace.FromDescriptions("", t.descriptions), t.choose(choice)
	// Named topologies run in one application, and so share its settings.
	at := slices.IndexFunc(apps, func(app *workspace.Application) bool {
		return slices.ContainsFunc(app.Topologies, func(top workspace.Topology) bool {
			d, _ := top.Description()
			return d == t.descriptions[chosen]
		})
	})
	return apps[at : at+1]
}
