//go:build !first

package bridge

import (
	"errors"
	"fmt"
	"strings"

	"topolens/analyzer"
	"topolens/describe"
	"topolens/internal/analysis/provision"
	"topolens/internal/analysis/running"
	"topolens/internal/input/link"
	"topolens/topology"
	"topolens/workspace"
)

// Shared is a link without its address. It has the descriptions printed anew, so that nothing around them gets into it.
type Shared struct {
	Fragment string `json:"fragment"`
}

// record is the application that is on show, whole: its descriptions, and all that the user has stated.
func (b *Bridge) record(req Request) (*workspace.Application, chosen, error) {
	c, err := b.texts["main"].choose(req.Choice)
	if err != nil {
		return nil, c, err
	}
	options, remarks := req.options()
	if remarks.IDError != "" {
		return nil, c, errors.New(remarks.IDError)
	}
	if strings.TrimSpace(req.Listing) != "" && len(options.Cluster) == 0 {
		return nil, c, fmt.Errorf("the listing of topics would be lost, so mend it or take it out: %s", remarks.SettingsError)
	}
	req.Provision = b.provisionOptions(req, c.app)
	return req.Of(c.app, b.withRecorded(options, c.app)), c, nil
}

func (b *Bridge) share(req Request) (Shared, error) {
	app, c, err := b.record(req)
	if err != nil {
		return Shared{}, err
	}
	draft := app.Draft()
	draft.Record = details(req.Record)
	fragment, err := link.Link{Main: aligned(app.Text(), c.app), Choice: c.inApp, Draft: draft, Sight: req.Sight}.Fragment()
	return Shared{fragment}, err
}

// aligned keeps the sender's line numbers, so that "line 212" means the same to both.
func aligned(printed string, app *workspace.Application) string {
	if !app.Origin.IsText {
		return printed
	}
	var originals []*topology.Topology
	for i := range app.Topologies {
		if read, err := app.Topologies[i].Description(); err == nil {
			originals = append(originals, read.Topology)
		}
	}
	return describe.Align(printed, originals)
}

// details is what a record says beside its text and its draft. The path of its file is nobody else's business.
func details(record *workspace.Application) *workspace.Application {
	if record == nil {
		return nil
	}
	rest := *record
	rest.Topologies, rest.Settings, rest.Provision, rest.ReadAs = nil, analyzer.Settings{}, provision.Options{}, ""
	return &rest
}

// shareBoth keeps what each side of a comparison says of itself, as the two may differ in just that.
func (b *Bridge) shareBoth(req Request) (Shared, error) {
	options, remarks := req.options()
	if remarks.IDError != "" {
		return Shared{}, errors.New(remarks.IDError)
	}
	old, updated, err := b.versions(options.ApplicationID)
	if err != nil {
		return Shared{}, err
	}
	diff, err := b.diff(options)
	if err != nil {
		return Shared{}, err
	}
	options = running.ForComparing(b.withRecorded(options, old), options, old, updated)
	draft := workspace.Draft{ApplicationID: options.ApplicationID, Settings: options.OnlyFor(diff.Analyses()), Provision: req.Provision, Record: details(req.Record)}
	l := link.Link{Old: aligned(old.Alone(), old), Main: aligned(updated.Alone(), updated), Sight: req.Sight, Draft: draft}
	fragment, err := l.Fragment()
	return Shared{fragment}, err
}
