package main

import (
	"github.com/spf13/cobra"

	"topolens/internal/session"
)

func linkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "link [[OLD] FILE]",
		Short: "Print a link that opens a topology in the page, or compares two versions",
		Long: "Print a link that opens a topology in the Topolens page, or two versions in Compare.\n" +
			"The link itself contains the descriptions, so nothing is uploaded.\n" +
			"If neither --page nor topolens.yaml names a page, the link points to the page of topolens serve.",
		Example: `  topolens link topology.txt

  # Compare two versions in your team's copy of the page
  topolens link --page https://topolens.example.com/ old.txt new.txt`,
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
