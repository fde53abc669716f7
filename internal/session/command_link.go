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

// LinkRequest has the arguments of the link command.
type LinkRequest struct {
	// Files has the old and the new version, or one version. If it is empty, the application in topolens.yaml is used.
	Files []string
	// Page is the address that the user gave. DefaultPage is used if neither the user nor topolens.yaml gives an address.
	Page, DefaultPage string
}

// Link writes a link that opens one version in the page, or two in Compare.
func (c *CommandLine) Link(request LinkRequest) (string, error) {
	r, err := c.resolver(nil)
	if err := errors.Join(err, c.Stated.Check()); err != nil {
		return "", err
	}
	project, _ := c.project() // cannot fail: the resolver has already opened the project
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
		versions[i].Provision = resolved.Application.Provision // link has no provisioning flags, so a plain text gets no such settings
	}
	l := linkTo(versions)
	l.Readers = r.readersOfChange(read)
	address, err := l.On(cmp.Or(request.Page, project.Page, request.DefaultPage))
	if err != nil {
		return "", err
	}
	return address + "\n", faultsOf([]argument{{name: strings.Join(paths, " or "), apps: versions}})
}

// readersOfChange returns the readers that the verdict depends on. Without them the page could give a milder verdict than diff.
func (r *Resolver) readersOfChange(versions []appWithEntry) []*workspace.Application {
	if len(versions) < 2 {
		return nil
	}
	comparison, err := r.compareAs(versions[0], versions[1])
	if err != nil {
		return nil // the page reports the error
	}
	return gate.ReadersIn(comparison.Changes)
}

func linkTo(versions []*workspace.Application) link.Link {
	if len(versions) == 1 {
		return link.Of(versions[0])
	}
	// As in diff, a text with no application id is treated as a version of the other application.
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
