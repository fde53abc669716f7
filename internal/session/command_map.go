//go:build !first

package session

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"topolens/internal/input/config"
	"topolens/internal/savedmap"
	"topolens/internal/util/words"
	"topolens/system"
	"topolens/workspace"
)

// This file gathers the map that topics, draw and export work on.

// readMap returns each application in the files once. It returns an error if there is no application.
func (c *CommandLine) readMap(paths []string) (apps []*workspace.Application, unusable error) {
	r, err := c.resolver(nil)
	if err != nil {
		return nil, err
	}
	args := c.read(paths, "stdin")
	// Entries of topolens.yaml get no text here. They need none, because topolens.yaml lists each application once.
	texts := map[*workspace.Application]string{}
	for _, arg := range args {
		for _, read := range r.withEntries(arg) {
			app := r.resolveAs(read).Application
			apps = append(apps, app)
			if arg.entry == nil {
				texts[app] = arg.text
			}
		}
	}
	unusable = faultsOf(args)
	if len(apps) == 0 {
		return nil, cmp.Or(unusable, errors.New("the workspace contains no application"))
	}
	MarkLogs(slices.Collect(maps.Keys(texts)), texts)
	apps = savedmap.Gather(apps)
	c.warnOfVersions(apps)
	return apps, unusable
}

// warnOfVersions warns where the page would ask whether a description is a new version of another.
// The map keeps both, because a guess must not remove an application.
func (c *CommandLine) warnOfVersions(apps []*workspace.Application) {
	const mostWarnings = 10
	isNamedAfterFile := func(app *workspace.Application) bool { return app.IDIsLabel && app.Origin.IsText }
	if len(apps) < 2 || !slices.ContainsFunc(apps, isNamedAfterFile) {
		return
	}
	// The map already reports a finding if two applications have the same id.
	questions := slices.DeleteFunc(new(savedmap.Map).Add(apps).Questions, func(q savedmap.Question) bool { return !q.Arrival.IDIsLabel })
	for _, q := range questions[:min(len(questions), mostWarnings)] {
		var choices []string
		for _, candidate := range q.Candidates {
			choices = append(choices, nameWithFile(candidate))
		}
		const warning = "%s may be another version of %s, but the map shows them as separate applications; " +
			"remove the old version, or give each application its id in " + config.Name
		c.warn(fmt.Sprintf(warning, nameWithFile(q.Arrival), strings.Join(choices, " or ")))
	}
	if left := len(questions) - mostWarnings; left > 0 {
		c.warn(fmt.Sprintf("the same warning applies to %d more of the descriptions", left))
	}
}

func nameWithFile(app *workspace.Application) string {
	return words.Quote(app.Title()) + " (" + app.Origin.File + ")"
}

// MapFilter selects applications. A blank field matches every application.
type MapFilter struct {
	Domain, Subdomain, Site string
}

// on converts the filter. It fails if no application of the map matches.
func (f MapFilter) on(m *system.Map) (system.Filter, error) {
	filter := system.Filter{Domain: f.Domain, Subdomain: f.Subdomain, Site: f.Site}
	if len(m.Filtered(filter)) == 0 {
		return filter, errors.New("no application matches the filter")
	}
	return filter, nil
}
