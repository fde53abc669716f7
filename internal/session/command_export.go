//go:build !first

package session

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"topolens/analyzer"
	"topolens/internal/format"
	"topolens/report"
	"topolens/system"
	"topolens/workspace"
)

// ExportRequest has the arguments of the export command.
type ExportRequest struct {
	Files []string
	// Format is json, edn, zip or workspace.
	Format string
	// Set maps field names to the values that every application gets.
	Set map[string]string
}

// Export writes the applications as graph data or as a workspace. Only the format zip has more than one file.
func (c *CommandLine) Export(request ExportRequest) ([]report.File, error) {
	for _, field := range slices.Sorted(maps.Keys(request.Set)) {
		if detailsOf(&workspace.Application{})[field] == nil {
			return nil, fmt.Errorf("--set: an application has no field %q", field)
		}
	}
	if err := analyzer.CheckApplicationID(c.Stated.ApplicationID); err != nil {
		return nil, err
	}
	apps, unusable := c.readMap(request.Files)
	if len(apps) == 0 {
		return nil, unusable
	}
	for _, app := range apps {
		setDetails(app, c.Stated.ApplicationID, request.Set)
	}
	files, warning, err := format.Map(system.New(apps), request.Format)
	if err != nil {
		return nil, errors.Join(unusable, err)
	}
	if warning != "" {
		c.warn(warning)
	}
	return files, unusable
}

// setDetails sets the fields. It sets the id only if the application was read from a text, or has no id.
func setDetails(app *workspace.Application, id string, details map[string]string) {
	if id != "" && (app.Origin.IsText || app.IDIsLabel) {
		app.ID = id
		app.IDIsLabel = false
	}
	if site, isSet := details["site"]; isSet && site != app.Site {
		app.UID = "" // the same id on another site is another application
	}
	for field, value := range details {
		*detailsOf(app)[field] = value
	}
}

func detailsOf(app *workspace.Application) map[string]*string {
	return map[string]*string{
		"domain":      &app.Domain,
		"subdomain":   &app.Subdomain,
		"site":        &app.Site,
		"description": &app.Description,
		"version":     &app.Version,
	}
}
