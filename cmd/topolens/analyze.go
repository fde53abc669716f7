package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"topolens/analyzer"
	"topolens/report"
)

func analyzeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "analyze FILE...",
		Short: "Say what each topology costs",
		Args:  needsFiles,
	}
	format := choiceFlag(cmd, "format", "what to write", "text", "json", "markdown", "sarif")
	failOn := choiceFlag(cmd, "fail-on", "exit with 1 on a finding this severe or worse", "off", "error", "warning", "info")
	settings := addSettingFlags(cmd)
	cmd.Flags().IntVar(&settings.options.Instances, "instances", 0, "how many instances will run")
	cmd.Flags().IntVar(&settings.options.Threads, "threads", 0, "num.stream.threads of each instance")
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		reports, unusable := settings.read(cmd, files)
		if len(reports) == 0 {
			return unusable
		}
		if format.value == "sarif" {
			paths := map[string]string{}
			for _, r := range reports {
				if paths[r.File] == "" {
					paths[r.File] = inRepository(cmd, r.File)
				}
				r.File = paths[r.File]
			}
		}
		output, err := formatReports(reports, format.value)
		if err != nil {
			return err
		}
		return cmp.Or(errors.Join(write(cmd, "", output), unusable), gate(reports, failOn.value))
	}
	return cmd
}

func formatReports(reports []*report.Report, format string) (string, error) {
	switch format {
	case "json":
		return report.JSON(reports)
	case "markdown":
		return report.Markdown(reports), nil
	case "sarif":
		return report.SARIF(reports)
	}
	return report.Text(reports), nil
}

func gate(reports []*report.Report, failOn string) error {
	for _, r := range reports {
		if len(r.Findings) > 0 && r.Findings[0].Severity.AtLeast(analyzer.Severity(failOn)) {
			return fmt.Errorf("%s %w: %s is at or above --fail-on %s", r.File, errFails, r.Findings[0].Rule, failOn)
		}
	}
	return nil
}
