package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"topolens/internal/host/repository"
	"topolens/internal/input/config"
)

func addReasonFlag(cmd *cobra.Command, reason *string) {
	cmd.Flags().StringVar(reason, "reason", "", "the `TEXT` that explains your decision to the reviewer (required)")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		*reason = strings.TrimSpace(strings.ToValidUTF8(*reason, "\uFFFD"))
		if *reason == "" || *reason == "WHY" {
			return errors.New("explain your decision to the reviewer with --reason TEXT")
		}
		return nil
	}
}

func acceptCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "accept --base REF --reason TEXT",
		Short: "Record that the changes that fail the check are intended",
		Long: "Record in " + config.AcceptedName + " that the changes that fail the check are intended.\n" +
			"Commit that file together with the changes. The acceptance applies only to these changes, and only to this merge.",
		Example: `  topolens accept --base main --reason "The store is a cache, so it can start empty"`,
		Args:    cobra.NoArgs,
	}
	var request repository.AcceptRequest
	addGateFlags(cmd, &request.Gate)
	addReasonFlag(cmd, &request.Reason)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		request.Base = givenFlag(cmd, "base")
		text, err := repositoryOf(cmd).Accept(request)
		return printAnswer(cmd, text, err)
	}
	return cmd
}

func ignoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ignore --reason TEXT RULE [ABOUT]",
		Short: "Ignore a finding that you have decided not to fix",
		Long: "Record in " + config.Name + " that you have decided not to fix a finding. RULE is the finding's rule id.\n" +
			"ABOUT is the name that topolens check prints for the finding. Without ABOUT, every finding of the rule is ignored.",
		Example: `  # Ignore every finding of the rule generated-name
  topolens ignore --reason "We will name the stores in the next release" generated-name`,
		Args: cobra.RangeArgs(1, 2),
	}
	var request repository.IgnoreRequest
	cmd.Flags().StringVar(&request.AppID, "app-id", "", "the `ID` of the application, if "+config.Name+" lists several")
	addReasonFlag(cmd, &request.Reason)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		request.Rule = args[0]
		request.About = strings.Join(args[1:], "")
		if len(args) == 2 && request.About == "" {
			return errors.New("ABOUT is blank; to ignore the whole rule, leave it out")
		}
		text, err := repositoryOf(cmd).Ignore(request)
		return printAnswer(cmd, text, err)
	}
	return cmd
}
