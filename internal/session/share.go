//go:build !first

package session

import (
	"errors"
	"fmt"
	"strings"

	"topolens/analyzer"
	"topolens/internal/analysis/gate"
	"topolens/internal/analysis/provision"
	"topolens/internal/input/link"
	"topolens/workspace"
)

// Shared is the fragment of a link. Its descriptions are printed again, so that the link contains none of the text around them.
type Shared struct {
	Fragment string `json:"fragment"`
}

// Share makes a link to the shown description, or in Compare to both versions.
func (s *Session) Share(sight link.Sight) (Shared, error) {
	linkOf := s.linkOfOne
	if s.mode == Compare {
		linkOf = s.linkOfBoth
	}
	l, err := linkOf()
	if err != nil {
		return Shared{}, err
	}
	l.Sight = sight
	l.Record = withDetailsOnly(s.settings().Opened.Record)
	fragment, err := l.Fragment()
	return Shared{fragment}, err
}

// record returns the complete shown application: its descriptions and all its resolved settings.
func (s *Session) record() (*workspace.Application, error) {
	resolved, err := s.resolved()
	if err != nil {
		return nil, err
	}
	settings := s.settings()
	remarks := s.remarks()
	if remarks.IDError != "" {
		return nil, errors.New(remarks.IDError)
	}
	if typed, _ := settings.Form.stated(); strings.TrimSpace(settings.Form[listingField]) != "" && len(typed.Cluster) == 0 {
		return nil, fmt.Errorf("correct or remove the topic list under Sizing, because it cannot be saved: %s", remarks.SettingsError)
	}
	draft := settings.Opened
	draft.Provision = resolved.Provision
	return draft.Of(resolved.Application, resolved.Options), nil
}

func (s *Session) linkOfOne() (link.Link, error) {
	app, err := s.record()
	if err != nil {
		return link.Link{}, err
	}
	resolved, _ := s.resolved() // cannot fail: the record was made from it
	_, at, err := s.reports()
	return link.Link{Main: aligned(app.Text(), resolved.Application), Choice: at, Draft: app.Draft()}, err
}

// linkOfBoth makes a link to both versions. Each version keeps its own settings, because those may be the change.
func (s *Session) linkOfBoth() (link.Link, error) {
	if fault := s.remarks().IDError; fault != "" {
		return link.Link{}, errors.New(fault)
	}
	comparison, err := s.comparison()
	if err != nil {
		return link.Link{}, err
	}
	old, updated, _ := s.versions() // cannot fail: the versions have been compared
	r := s.resolver()
	before := r.Resolve(old)
	after := r.Resolve(updated)
	options, _ := r.optionsForBoth(before, after)
	// A link contains no topolens.yaml, so store that file's settings as the user's own settings.
	options = options.Over(after.stated).Over(before.stated)
	return link.Link{
		Old:  aligned(old.Alone(), old),
		Main: aligned(updated.Alone(), updated),
		Draft: workspace.Draft{
			ApplicationID: options.ApplicationID,
			Settings:      options.OnlyFor(comparison.Analyses()),
			Provision:     after.Provision,
			Readers:       gate.ReadersIn(comparison.Changes),
		},
	}, nil
}

// withDetailsOnly returns a record without its descriptions and settings. It also removes the file's path, which is private.
func withDetailsOnly(record *workspace.Application) *workspace.Application {
	if record == nil {
		return nil
	}
	rest := *record
	rest.Topologies = nil
	rest.ReadAs = ""
	rest.StartedAt = ""
	rest.Settings = analyzer.Settings{}
	rest.Provision = provision.Options{}
	return &rest
}
