package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"topolens/internal/analysis/finding"
	"topolens/internal/format"
)

func explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "explain [RULE]",
		Short: "Explain a rule, or list them all",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return write(cmd, "", format.RuleList())
			}
			rule := finding.RuleByID(args[0])
			if rule == nil {
				return fmt.Errorf("there is no rule %q; topolens explain lists them", args[0])
			}
			return write(cmd, "", format.Explain(rule))
		},
	}
}
