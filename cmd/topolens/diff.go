package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"topolens/internal/analysis/compare"
	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/running"
	"topolens/internal/format"
	"topolens/internal/input/config"
	"topolens/internal/picture/view"
	"topolens/render"
	"topolens/report"
	"topolens/workspace"
)

func diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Say whether the new version can safely replace the old",
		Args: func(_ *cobra.Command, files []string) error {
			if len(files) != 2 || files[0] == "-" && files[1] == "-" {
				return errors.New("diff needs two files, OLD and NEW; one of them may be - for standard input")
			}
			return nil
		},
	}
	as := choiceFlag(cmd, "format", "what to write; svg is the merged picture", "text", "json", "markdown", "sarif", "svg")
	failOn := choiceFlag(cmd, "fail-on", "exit with 1 on a change this severe or worse", config.Levels...)
	settings := addSettingFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		if err := settings.load(cmd); err != nil {
			return err
		}
		old, oldErr := readVersion(cmd, files[0], settings.options.ApplicationID)
		updated, newErr := readVersion(cmd, files[1], settings.options.ApplicationID)
		if err := errors.Join(oldErr, newErr); err != nil {
			return err
		}
		options, err := settings.optionsFor(cmd, old)
		if err != nil {
			return err
		}
		diff, err := report.CompareApplications(old, updated, running.ForComparing(options, settings.options, old, updated))
		if err != nil {
			return err
		}
		if settings.joined != nil {
			diff.Weigh(settings.joined.Size)
		}
		settings.warn(cmd, diff.Analyses())
		if as.value == "sarif" {
			diff.New.File = inRepository(cmd, diff.New.File)
		}
		output, err := formatDiff(diff, as.value)
		if err = cmp.Or(err, write(cmd, "", output)); err != nil {
			return err
		}
		level, mustRoll := policyFor(cmd, failOn, updated, old)
		if why := whyItFails(diff.Result, level, mustRoll); why != "" {
			return fmt.Errorf("%s %w: %s", updated.Origin.File, errFails, why)
		}
		return nil
	}
	return cmd
}

// whyItFails is blank for a change that passes.
func whyItFails(diff *compare.Result, level finding.Severity, mustRoll bool) string {
	switch {
	case diff.Verdict == compare.Breaking && diff.Verdict.AtLeast(level):
		return "the change is breaking"
	case mustRoll && !diff.Plan.Rolling && compare.Breaking.AtLeast(level):
		return "the deploy needs a full stop, and " + config.Name + " has rolling-deploy set"
	case diff.Verdict.AtLeast(level):
		return "the change needs caution"
	}
	return ""
}

// policyFor gives the fail-on and the rolling-deploy that topolens.yaml has for the application. The flag wins.
func policyFor(cmd *cobra.Command, failOn *choice, versions ...*workspace.Application) (level finding.Severity, mustRoll bool) {
	level = finding.Severity(failOn.value)
	p, err := anyProject(cmd)
	if err != nil {
		return level, false
	}
	for _, version := range versions {
		entries := p.Called(version.Title())
		if len(entries) != 1 || version.IDIsLabel {
			continue
		}
		if !cmd.Flags().Changed("fail-on") {
			level = finding.Severity(p.FailOn(entries[0]))
		}
		return level, p.DeploysRolling(entries[0])
	}
	return level, false
}

func formatDiff(diff *report.Comparison, as string) (string, error) {
	switch as {
	case "json":
		return format.CompareJSON(diff)
	case "markdown":
		return format.CompareMarkdown(diff), nil
	case "sarif":
		return format.CompareSARIF(diff)
	case "svg":
		look := view.Look{View: view.OpeningOfChange(diff.Result)}
		diagram := view.OfChange(diff.Result, look)
		diagram.Note = diff.Cut.Noted(diagram.Note)
		return diagram.Export(as, look.Room(render.DefaultWindow), render.Light)
	}
	return format.CompareText(diff), nil
}
