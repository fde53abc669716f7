//go:build !first

package session

import (
	"cmp"
	"errors"
	"fmt"

	"topolens/internal/analysis/compare"
	"topolens/internal/analysis/finding"
	"topolens/internal/format"
	"topolens/internal/input/config"
	"topolens/report"
	"topolens/workspace"
)

// DiffRequest has the arguments of the diff command.
type DiffRequest struct {
	Old, New string
	// Format is text, json, markdown, sarif or svg.
	Format string
	// FailOn is one of config.Levels, or blank for the level in topolens.yaml.
	FailOn string
	// Verbose makes the text format print everything.
	Verbose bool
}

// Diff says whether the new version can safely replace the old one.
func (c *CommandLine) Diff(request DiffRequest) (string, error) {
	r, err := c.resolverWithCluster()
	if err != nil {
		return "", err
	}
	old, oldErr := c.readVersion(r, request.Old)
	updated, newErr := c.readVersion(r, request.New)
	if err := errors.Join(oldErr, newErr); err != nil {
		return "", err
	}
	if updated.entry != nil {
		r.addNeighbour(updated.entry.Project) // this project lists the readers of the new version's outputs
	}
	before := r.withoutRecordings().resolveAs(old)
	after := r.withoutRecordings().resolveAs(updated)
	if err := c.tellDoubts(r.Joined(before)); err != nil {
		return "", err
	}
	comparison, err := r.compareAs(old, updated)
	if err != nil {
		return "", err
	}
	c.warnOfSettings(comparison.Analyses(), r.Recordings)
	if request.Format == "sarif" {
		comparison.New.File = c.Disk.PathInRepository(comparison.New.File)
	}
	text, err := formatComparison(comparison, request)
	if err != nil {
		return "", err
	}
	if why := r.policyOf(request.FailOn, after.Application, before.Application).whyItFails(comparison.Result); why != "" {
		return text, fmt.Errorf("%s %w: %s", updated.app.Origin.File, ErrFails, why)
	}
	return text, nil
}

// policy says which changes fail.
type policy struct {
	level    finding.Severity
	mustRoll bool
}

// policyOf returns the policy of the first version that topolens.yaml lists. A level that is not blank overrides the file's level.
func (r *Resolver) policyOf(level string, versions ...*workspace.Application) policy {
	for _, version := range versions {
		if entries := r.called(version.Title()); len(entries) == 1 && !version.IDIsLabel {
			return entries[0].policy(level)
		}
	}
	return policy{level: finding.Severity(cmp.Or(level, config.Levels[0]))}
}

func (e Entry) policy(level string) policy {
	return policy{
		level:    finding.Severity(cmp.Or(level, e.Project.FailOn(e.Application))),
		mustRoll: e.Project.DeploysRolling(e.Application),
	}
}

// whyItFails returns why the change fails the policy, or "" if the change passes.
func (p policy) whyItFails(result *compare.Result) string {
	switch {
	case result.Verdict == compare.Breaking && result.Verdict.AtLeast(p.level):
		return "the change is breaking"
	case p.mustRoll && !result.Plan.Rolling && compare.Breaking.AtLeast(p.level):
		return "you must stop all instances to deploy the change, but " + config.Name + " sets rolling-deploy"
	case result.Verdict.AtLeast(p.level):
		return "the change needs caution"
	}
	return ""
}

func formatComparison(comparison *report.Comparison, request DiffRequest) (string, error) {
	switch request.Format {
	case "json":
		return format.CompareJSON(comparison)
	case "markdown":
		return format.CompareMarkdown(comparison), nil
	case "sarif":
		return format.CompareSARIF(comparison)
	case "svg":
		drawing, err := frameOfFile(request.Format).drawChange(comparison)
		return drawing.Text, err
	}
	return format.CompareText(comparison, request.Verbose), nil
}
