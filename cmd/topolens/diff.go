package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"topolens/report"
	"topolens/upgrade"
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
	format := choiceFlag(cmd, "format", "what to write; svg is the merged picture", "text", "json", "markdown", "sarif", "svg")
	settings := addSettingFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		if err := settings.load(cmd); err != nil {
			return err
		}
		oldFile, old, oldErr := readVersion(cmd, files[0], settings.options.ApplicationID)
		newFile, updated, newErr := readVersion(cmd, files[1], settings.options.ApplicationID)
		if err := errors.Join(oldErr, newErr); err != nil {
			return err
		}
		diff, err := report.CompareVersions(old, updated, settings.options)
		if err != nil {
			return err
		}
		settings.warn(cmd, diff.Analyses())
		diff.OldFile, diff.NewFile = oldFile.name, newFile.name
		if format.value == "sarif" {
			diff.NewFile = inRepository(cmd, diff.NewFile)
		}
		output, err := formatDiff(diff, format.value)
		if err = cmp.Or(err, write(cmd, "", output)); err == nil && diff.Verdict == upgrade.Breaking {
			return fmt.Errorf("%s %w: the change is breaking", newFile.name, errFails)
		}
		return err
	}
	return cmd
}

func readVersion(cmd *cobra.Command, file, applicationID string) (in input, v report.Version, err error) {
	if in, err = readOne(cmd, file); err != nil {
		return in, v, err
	}
	if v, err = report.ReadVersion(in.text, applicationID); err != nil {
		err = fmt.Errorf("%s: %w", in.name, err)
	}
	return in, v, err
}

func formatDiff(diff *report.Diff, format string) (string, error) {
	switch format {
	case "json":
		return diff.JSON()
	case "markdown":
		return diff.Markdown(), nil
	case "sarif":
		return diff.SARIF()
	case "svg":
		return report.Export(diff.Diagram(report.Look{View: report.Overview}), format, report.DefaultWindow, report.Theme("light"))
	}
	return diff.Text(), nil
}
