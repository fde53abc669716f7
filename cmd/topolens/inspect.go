package main

import (
	"github.com/spf13/cobra"

	"topolens/internal/session"
)

func inspectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inspect FILE...",
		Short: "Say where the running application failed, where it lags, what it costs and what has drifted",
		Long: "Say where the running application failed, where it lags, what it costs and what has drifted.\n" +
			"Give its description with any of its logs, its Prometheus metrics, and the output of kafka-topics, kafka-consumer-groups,\n" +
			"kafka-streams-groups, kafka-log-dirs and kafka-get-offsets. The answer lists the commands for those that are missing.",
		Args: cobra.MatchAll(needsFiles, cobra.MinimumNArgs(1)),
	}
	var request session.InspectRequest
	choiceFlag(cmd, &request.Format, "format", "what to write", "text", "json", "markdown")
	addSeverityFlag(cmd, &request.FailOn)
	cmd.Flags().BoolVar(&request.WithMessages, "with-messages", false,
		"put the messages of exceptions into JSON and Markdown too; they may hold secrets and the data of records")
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

// addFigureFlags adds a flag for each price and each guess.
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
