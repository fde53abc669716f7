package main

import (
	"github.com/spf13/cobra"

	"topolens/internal/session"
)

func addFilterFlags(cmd *cobra.Command, filter *session.MapFilter) {
	cmd.Flags().StringVar(&filter.Domain, "domain", "", "only the applications of this domain")
	cmd.Flags().StringVar(&filter.Subdomain, "subdomain", "", "only the applications of this subdomain")
	cmd.Flags().StringVar(&filter.Site, "site", "", "only the applications on this site")
}

func topicsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "topics [FILE...]",
		Short: "List who writes and reads each topic",
		Args:  needsFiles,
	}
	var request session.TopicsRequest
	choiceFlag(cmd, &request.Format, "format", "what to write", "text", "json", "csv")
	cmd.Flags().StringVar(&request.Match, "match", "", "only the topics whose name holds this `TEXT`")
	cmd.Flags().StringVar(&request.Around, "around", "", "only what is upstream and downstream of the topic or application `NAME`")
	addFilterFlags(cmd, &request.Filter)
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		request.Files = files
		text, err := commandLineOf(cmd, &settingFlags{}).Topics(request)
		return printAnswer(cmd, text, err)
	}
	return cmd
}
