//go:build !first

package session

import (
	"cmp"
	"errors"
	"strings"

	"topolens/internal/analysis/gate"
	"topolens/internal/input/link"
	"topolens/workspace"
)

// LinkRequest is a call of link.
type LinkRequest struct {
	// Files has the old and the new version, or one version, or nothing for the application of topolens.yaml.
	Files []string
	// Page is the address that the user gave. DefaultPage is for when topolens.yaml has none either.
	Page, DefaultPage string
}

// Link writes a link that opens one version in the page, or two in Compare.
func (c *CommandLine) Link(request LinkRequest) (string, error) {
	r, err := c.resolver(nil)
	if err := errors.Join(err, c.Stated.Check()); err != nil {
		return "", err
	}
	project, _ := c.project() // the resolver has it
	paths := request.Files
	if len(paths) == 0 {
		paths = []string{project.Path}
	}
	versions := make([]*workspace.Application, len(paths))
	read := make([]appWithEntry, len(paths))
	for i, path := range paths {
		version, err := c.readVersion(r, path)
		if err != nil {
			return "", err
		}
		read[i] = version
		resolved := r.resolveAs(version)
		versions[i] = resolved.record()
		versions[i].Provision = resolved.Application.Provision // link has no flag for these, and a plain text needs none in its link
	}
	l := linkTo(versions)
	l.Readers = r.readersOfChange(read)
	address, err := l.On(cmp.Or(request.Page, project.Page, request.DefaultPage))
	if err != nil {
		return "", err
	}
	return address + "\n", faultsOf([]argument{{name: strings.Join(paths, " or "), apps: versions}})
}

// readersOfChange keeps the page's verdict from being milder than that of diff.
func (r *Resolver) readersOfChange(versions []appWithEntry) []*workspace.Application {
	if len(versions) < 2 {
		return nil
	}
	comparison, err := r.compareAs(versions[0], versions[1])
	if err != nil {
		return nil // the page will say what is wrong
	}
	return gate.ReadersIn(comparison.Changes)
}

func linkTo(versions []*workspace.Application) link.Link {
	if len(versions) == 1 {
		return link.Of(versions[0])
	}
	// As in diff, a text that says nothing of itself is a version of the other.
	for i, app := range versions {
		if other := versions[1-i]; app.Origin.IsText && app.IDIsLabel && !other.IDIsLabel {
			app.ID = other.ID
			app.IDIsLabel = false
			app.Site = other.Site
			app.Settings = app.Settings.Over(other.Settings)
		}
	}
	return link.Between(versions[0], versions[1])
}
