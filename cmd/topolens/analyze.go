package main

import (
	"github.com/spf13/cobra"

	"topolens/internal/session"
)

func analyzeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "analyze [FILE...]",
		Short: "Say what each topology costs",
		Args:  needsFiles,
	}
	var request session.AnalyzeRequest
	choiceFlag(cmd, &request.Format, "format", "what to write", "text", "json", "markdown", "sarif")
	addSeverityFlag(cmd, &request.FailOn)
	settings := addSettingAndClusterFlags(cmd)
	countFlag(cmd, &settings.stated.Instances, "instances", "the number `N` of instances that will run")
	countFlag(cmd, &settings.stated.Threads, "threads", "num.stream.threads, `N` for each instance")
	addVerboseFlag(cmd, &request.Verbose)
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		request.Files = files
		text, err := commandLineOf(cmd, settings).Analyze(request)
		return printAnswer(cmd, text, err)
	}
	return cmd
}
