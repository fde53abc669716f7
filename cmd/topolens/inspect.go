package main

import (
	"github.com/spf13/cobra"

	"topolens/internal/session"
)

func inspectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inspect FILE...",
		Short: "Find failures, lag and costs in a running application's logs and metrics",
		Long: "Show where a running application failed, where it lags, what it costs, and where it differs from its description.\n\n" +
			"Pass the description and any of these runtime files:\n" +
			"  - the application's logs\n" +
			"  - the application's Prometheus metrics\n" +
			"  - the output of kafka-topics, kafka-consumer-groups, kafka-streams-groups, kafka-log-dirs or kafka-get-offsets\n\n" +
			"The report lists the commands that produce the missing files.",
		Example: `  topolens inspect topology.txt app.log

  # Add metrics, and the output of kafka-consumer-groups.sh --describe
  topolens inspect topology.txt app.log metrics.prom lag.txt`,
		Args: cobra.MatchAll(needsFiles, cobra.MinimumNArgs(1)),
	}
	var request session.InspectRequest
	choiceFlag(cmd, &request.Format, "format", "the output format", "text", "json", "markdown")
	addSeverityFlag(cmd, &request.FailOn)
	cmd.Flags().BoolVar(&request.WithMessages, "with-messages", false,
		"include exception messages in JSON and Markdown too;\nthe messages may contain secrets and record data")
	settings := addSettingAndClusterFlags(cmd)
	settings.stated.Figures = addFigureFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		request.Files = files
		if !cmd.Flags().Changed("with-messages") {
			request.WithMessages = request.Format == "text"
		}
		text, err := commandLineOf(cmd, settings).Inspect(request)
		return printAnswer(cmd, text, err)
	}
	return cmd
}

// addFigureFlags adds a flag for each price and each assumed figure.
func addFigureFlags(cmd *cobra.Command) map[string]string {
	figures := map[string]string{}
	for _, flag := range session.FigureFlags() {
		cmd.Flags().Func(flag.Name, flag.Usage, func(value string) error {
			flag.Set(figures, value)
			return nil
		})
	}
	return figures
}
