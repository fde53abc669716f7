package main

import (
	"github.com/spf13/cobra"

	"topolens/internal/session"
)

func linkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "link [[OLD] FILE]",
		Short: "Write a link that opens one version in the page, or two in Compare",
		Long: "Write a link that opens one version in the page, or two in Compare. The link holds them, and nothing is uploaded.\n" +
			"With no page, it is for the one that topolens serve shows.",
		Args: cobra.MatchAll(needsFiles, cobra.MaximumNArgs(2)),
	}
	request := session.LinkRequest{DefaultPage: "http://" + defaultAddress + "/"}
	addPageFlag(cmd, &request.Page)
	settings := addSettingFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		request.Files = files
		text, err := commandLineOf(cmd, settings).Link(request)
		return printAnswer(cmd, text, err)
	}
	return cmd
}
