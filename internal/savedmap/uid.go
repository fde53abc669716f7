package savedmap

import (
	"github.com/google/uuid"

	"topolens/workspace"
)

// assignUIDs gives a UID to each application that has none, or another's. It follows from the record, so every tab
// gives the same one, and so does the same file when it is opened again.
func assignUIDs(apps []*workspace.Application) {
	taken := make(map[string]bool, len(apps))
	for _, app := range apps {
		if app.UID == "" {
			name := app.ID + "\n" + app.Site
			if app.IDIsLabel { // unrelated files have one name
				name += "\n" + app.Text()
			}
			app.UID = fingerprint(name)
		}
		for taken[app.UID] {
			app.UID = fingerprint(app.UID)
		}
		taken[app.UID] = true
	}
}

func fingerprint(text string) string { return uuid.NewSHA1(uuid.Nil, []byte(text)).String() }

func uidKey(app *workspace.Application) []string { return []string{app.UID} }

func byUID(apps []*workspace.Application) map[string]*workspace.Application {
	all := make(map[string]*workspace.Application, len(apps))
	for _, app := range apps {
		all[app.UID] = app
	}
	return all
}
