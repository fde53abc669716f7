package main

import (
	"errors"

	"github.com/spf13/cobra"

	"topolens/internal/format"
	"topolens/report"
	"topolens/system"
)

var errNonePasses = errors.New("no application passes the filter")

func addFilterFlags(cmd *cobra.Command, filter *system.Filter) {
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
	as := choiceFlag(cmd, "format", "what to write", "text", "json", "csv")
	match := cmd.Flags().String("match", "", "only the topics whose name holds this `TEXT`")
	around := cmd.Flags().String("around", "", "only what is upstream and downstream of the topic or application `NAME`")
	var filter system.Filter
	addFilterFlags(cmd, &filter)
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		m, unusable := readMap(cmd, files, nil)
		if m == nil {
			return unusable
		}
		if len(m.Filtered(filter)) == 0 {
			return errNonePasses
		}
		table := report.NewTopicTable(m, filter, *match)
		if *around != "" {
			if err := table.NarrowTo(m, *around); err != nil {
				return err
			}
		}
		output, err := formatTopics(table, as.value)
		if err != nil {
			return err
		}
		for _, f := range table.Findings {
			if as.value == "csv" { // a table has no place for them
				cmd.PrintErrf("topolens: %s: %s\n", f.Severity, f.Message)
			}
		}
		return errors.Join(write(cmd, "", output), unusable)
	}
	return cmd
}

func formatTopics(table *report.TopicTable, as string) (string, error) {
	switch as {
	case "json":
		return format.TopicsJSON(table)
	case "csv":
		return format.TopicsCSV(table)
	}
	return format.TopicsText(table), nil
}
