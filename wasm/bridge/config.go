//go:build !first

package bridge

import (
	"errors"
	"fmt"
	"io/fs"
	"reflect"

	"topolens/internal/input"
	"topolens/internal/input/config"
	"topolens/internal/util/jsonfile"
	"topolens/internal/util/words"
	"topolens/report"
	"topolens/workspace"
)

func dropped(req Request) (*config.Dropped, error) {
	asInput := func(files []report.File) (all []input.File) {
		for _, file := range files {
			all = append(all, input.File{Name: file.Name, Text: file.Text})
		}
		return all
	}
	return config.Drop(asInput(req.Configs), asInput(req.Files))
}

// Configured goes with a workspace of the applications in the body.
type Configured struct {
	// Used names the files that are descriptions of theirs.
	Used []string `json:"used"`
	// Only is set if there is just one application with a description.
	Only *Opened `json:"only,omitempty"`
	// Missing are the paths of descriptions that are not among the files.
	Missing []string `json:"missing"`
}

// configure joins topolens.yaml to the files. With the slot "saved", an application of the map stands in for missing ones.
func (b *Bridge) configure(req Request) (Configured, error) {
	answer := Configured{Used: []string{}, Missing: []string{}}
	d, err := dropped(req)
	var known, apps, described []*workspace.Application
	if err == nil && req.Slot == "saved" {
		if _, err = b.opened(); err == nil {
			known = b.maps.catalogue.Applications
		}
	}
	if err != nil {
		return answer, err
	}
	for _, e := range d.Entries {
		app, used, err := d.Load(e)
		earlier := d.Among(known, e)
		switch {
		case errors.Is(err, fs.ErrNotExist) && earlier != nil:
			app = e.In.Over(e.Application, earlier)
		case errors.Is(err, fs.ErrNotExist):
			answer.Missing = append(answer.Missing, e.Descriptions...)
			continue
		case err != nil:
			return answer, err
		}
		if earlier != nil { // the file has no place for these
			app.UID, app.Name, app.Description, app.Version = earlier.UID, earlier.Name, earlier.Description, earlier.Version
		}
		if apps, answer.Used = append(apps, app), append(answer.Used, used...); len(used) > 0 {
			described = append(described, app)
		}
	}
	if len(described) == 1 {
		only, _ := b.open(Request{Draft: workspace.Draft{Record: described[0]}}) // which fails only for a UID
		only.Draft.Record, answer.Only = nil, &only
	}
	b.body, err = jsonfile.Compact(workspace.New(apps))
	return answer, err
}

// settingsFor gives what topolens.yaml says of the application in the text "main".
func (b *Bridge) settingsFor(req Request) (workspace.Draft, error) {
	d, err := dropped(req)
	if err != nil {
		return workspace.Draft{}, err
	}
	if input.KindOf(b.texts["main"].content) == input.Workspace {
		return workspace.Draft{}, errors.New("these versions hold settings of their own, so " + config.Name + " was left out")
	}
	id := req.ApplicationID
	if c, err := b.texts["main"].choose(req.Choice); err == nil && id == "" {
		id = c.app.Options().ApplicationID
	}
	var drafts []workspace.Draft
	for _, e := range d.For(id) {
		draft := e.In.Record(e.Application).Draft()
		if draft.Record = nil; len(drafts) == 0 || !reflect.DeepEqual(draft, drafts[0]) {
			drafts = append(drafts, draft)
		}
	}
	var ids []string
	for _, e := range d.For("") {
		ids = append(ids, e.In.Title(e.Application))
	}
	switch {
	case len(drafts) == 1:
		return drafts[0], nil
	case ids == nil:
		return workspace.Draft{}, errors.New(config.Name + " lists no application with a description")
	case id == "":
		return workspace.Draft{}, fmt.Errorf("%s lists %s. Type the application id of the one that is open, or drop the folder that holds it and the descriptions", config.Name, words.QuoteList(ids))
	case drafts == nil:
		return workspace.Draft{}, fmt.Errorf("%s lists %s, and not %s", config.Name, words.QuoteList(ids), words.Quote(id))
	}
	return workspace.Draft{}, fmt.Errorf("%s has %s on several sites, with other settings. Type the id with its site, as in %s", config.Name, words.Quote(id), d.For(id)[0].In.Title(d.For(id)[0].Application))
}
