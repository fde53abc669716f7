package bridge

import (
	"topolens/workspace"
)

// Recognised says whether the text in a slot is about the same application as the probe, for which settings were typed.
type Recognised struct {
	Likeness workspace.Likeness `json:"likeness"`
}

func (b *Bridge) recognise(req Request) (Recognised, error) {
	var known []*workspace.Application
	for _, app := range b.texts["probe"].applications(req.ProbeChoice) {
		typed := *app
		// A log that states another id than the user typed is another application's, however alike they are.
		if app.IDIsLabel && req.ApplicationID != "" {
			typed.ID, typed.IDIsLabel = req.ApplicationID, false
		}
		known = append(known, &typed)
	}
	if known == nil { // such as a pasted stack trace, which its description now follows
		return Recognised{workspace.Same}, nil
	}
	return Recognised{workspace.Compare(known, b.texts[req.Slot].applications(req.Choice))}, nil
}

// applications are that of the chosen description, or else those of a workspace. There are none in an unusable text.
func (t *text) applications(choice *int) []*workspace.Application {
	if c, err := t.choose(choice); err == nil {
		return []*workspace.Application{c.app}
	}
	return t.apps
}
