package main

import (
	"github.com/spf13/cobra"

	"topolens/internal/session"
)

func explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "explain [RULE]",
		Short: "Explain a rule, or list all rules",
		Example: `  topolens explain store-renamed

  # List all rules
  topolens explain`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var request session.ExplainRequest
			if len(args) > 0 {
				request.Rule = &args[0]
			}
			text, err := commandLineOf(cmd, &settingFlags{}).Explain(request)
			return printAnswer(cmd, text, err)
		},
	}
}
