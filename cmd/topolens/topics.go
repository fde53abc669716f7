package main

import (
	"github.com/spf13/cobra"

	"topolens/internal/session"
)

func addFilterFlags(cmd *cobra.Command, filter *session.MapFilter) {
	cmd.Flags().StringVar(&filter.Domain, "domain", "", "show only the applications in the domain `NAME`")
	cmd.Flags().StringVar(&filter.Subdomain, "subdomain", "", "show only the applications in the subdomain `NAME`")
	cmd.Flags().StringVar(&filter.Site, "site", "", "show only the applications on the site `NAME`")
}

func topicsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "topics [FILE...]",
		Short: "List the applications that write and read each topic",
		Example: `  topolens topics shop.txt billing.txt

  # List only the topics with "orders" in their name, as CSV
  topolens topics --match orders --format csv shop.txt billing.txt`,
		Args: needsFiles,
	}
	var request session.TopicsRequest
	choiceFlag(cmd, &request.Format, "format", "the output format", "text", "json", "csv")
	cmd.Flags().StringVar(&request.Match, "match", "", "list only the topics whose name contains this `TEXT`")
	cmd.Flags().StringVar(&request.Around, "around", "", "list only what is upstream and downstream of the topic or application `NAME`")
	addFilterFlags(cmd, &request.Filter)
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		request.Files = files
		text, err := commandLineOf(cmd, &settingFlags{}).Topics(request)
		return printAnswer(cmd, text, err)
	}
	return cmd
}
