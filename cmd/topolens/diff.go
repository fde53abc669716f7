package main

import (
	"errors"

	"github.com/spf13/cobra"

	"topolens/internal/session"
)

func diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Say whether the new version can safely replace the old",
		Args: func(_ *cobra.Command, files []string) error {
			if len(files) != 2 || files[0] == "-" && files[1] == "-" {
				return errors.New("diff needs two files, OLD and NEW; one of them may be - for standard input")
			}
			return nil
		},
	}
	var request session.DiffRequest
	choiceFlag(cmd, &request.Format, "format", "what to write; svg is the merged picture", "text", "json", "markdown", "sarif", "svg")
	addLevelFlag(cmd, &request.FailOn, "exit with 1 on a change this severe or worse")
	settings := addSettingAndClusterFlags(cmd)
	addVerboseFlag(cmd, &request.Verbose)
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		request.Old, request.New = files[0], files[1]
		text, err := commandLineOf(cmd, settings).Diff(request)
		return printAnswer(cmd, text, err)
	}
	return cmd
}
