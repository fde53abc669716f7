package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"topolens/internal/host/repository"
	"topolens/internal/input/config"
)

func addReasonFlag(cmd *cobra.Command, reason *string) {
	cmd.Flags().StringVar(reason, "reason", "", "why, as a `TEXT` for the reviewer")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		*reason = strings.TrimSpace(strings.ToValidUTF8(*reason, "\uFFFD"))
		if *reason == "" || *reason == "WHY" {
			return errors.New("say why with --reason TEXT; it is what the reviewer reads")
		}
		return nil
	}
}

func acceptCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "accept --base REF --reason TEXT",
		Short: "Record that the changes that now fail are meant",
		Long: "Record in " + config.AcceptedName + " that the changes that now fail are meant. Commit it with them.\n" +
			"It holds for just those changes, and for just this merge.",
		Args: cobra.NoArgs,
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
		Short: "Record that a finding is understood",
		Long: "Record in " + config.Name + " that a finding is understood. " +
			"ABOUT is what check prints for it; without it, the whole rule is ignored.",
		Args: cobra.RangeArgs(1, 2),
	}
	var request repository.IgnoreRequest
	cmd.Flags().StringVar(&request.AppID, "app-id", "", "the application, if there are several")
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
