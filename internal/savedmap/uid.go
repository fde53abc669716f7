package savedmap

import (
	"github.com/google/uuid"

	"topolens/workspace"
)

// assignUIDs gives a UID to each application that has no UID or a duplicate UID.
// The UID is derived from the record, so it is the same in every tab, and each time the same file is opened.
func assignUIDs(apps []*workspace.Application) {
	taken := make(map[string]bool, len(apps))
	for _, app := range apps {
		if app.UID == "" {
			name := app.ID + "\n" + app.Site
			if app.IDIsLabel { // unrelated files can have the same name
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
