package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"topolens/internal/analysis/finding"
	"topolens/internal/format"
	"topolens/report"
)

func analyzeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "analyze [FILE...]",
		Short: "Say what each topology costs",
		Args:  needsFiles,
	}
	as := choiceFlag(cmd, "format", "what to write", "text", "json", "markdown", "sarif")
	failOn := choiceFlag(cmd, "fail-on", "exit with 1 on a finding this severe or worse", "off", "error", "warning", "info")
	settings := addSettingFlags(cmd)
	countFlag(cmd, &settings.options.Instances, "instances", "the number `N` of instances that will run")
	countFlag(cmd, &settings.options.Threads, "threads", "num.stream.threads, `N` for each instance")
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		reports, unusable := settings.read(cmd, files)
		if len(reports) == 0 {
			return unusable
		}
		if settings.joined != nil {
			in := settings.joined.Inspect(settings.options, nil)
			for _, r := range reports {
				r.Findings = in.WithSavings(r.Findings)
			}
		}
		if as.value == "sarif" {
			paths := map[string]string{}
			for _, r := range reports {
				if paths[r.File] == "" {
					paths[r.File] = inRepository(cmd, r.File)
				}
				r.File = paths[r.File]
			}
		}
		output, err := formatReports(reports, as.value)
		if err != nil {
			return err
		}
		return cmp.Or(errors.Join(write(cmd, "", output), unusable), failAt(reports, failOn.value))
	}
	return cmd
}

func formatReports(reports []*report.Report, as string) (string, error) {
	switch as {
	case "json":
		return format.JSON(reports)
	case "markdown":
		return format.Markdown(reports), nil
	case "sarif":
		return format.SARIF(reports)
	}
	return format.Text(reports), nil
}

func failAt(reports []*report.Report, failOn string) error {
	for _, r := range reports {
		if len(r.Findings) > 0 && r.Findings[0].Severity.AtLeast(finding.Severity(failOn)) {
			return fmt.Errorf("%s %w: %s is at or above --fail-on %s", r.File, errFails, r.Findings[0].Kind, failOn)
		}
	}
	return nil
}
