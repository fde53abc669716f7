package main

import (
	"errors"

	"github.com/spf13/cobra"

	"topolens/internal/session"
)

func diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Check whether a new version of a topology can safely replace the old version",
		Example: `  topolens diff old.txt new.txt

  # Also exit with 1 on a change that needs caution
  topolens diff --app-id shop --fail-on caution old.txt new.txt`,
		Args: func(_ *cobra.Command, files []string) error {
			if len(files) != 2 || files[0] == "-" && files[1] == "-" {
				return errors.New("diff needs two files, OLD and NEW; one of them may be - for standard input")
			}
			return nil
		},
	}
	var request session.DiffRequest
	choiceFlag(cmd, &request.Format, "format", "the output format; svg draws both versions in one picture", "text", "json", "markdown",
		"sarif", "svg")
	addLevelFlag(cmd, &request.FailOn, "exit with 1 if a change has this verdict or a worse verdict")
	settings := addSettingAndClusterFlags(cmd)
	addVerboseFlag(cmd, &request.Verbose)
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		request.Old, request.New = files[0], files[1]
		text, err := commandLineOf(cmd, settings).Diff(request)
		return printAnswer(cmd, text, err)
	}
	return cmd
}
