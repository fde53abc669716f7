package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"topolens/internal/analysis/provision"
	"topolens/internal/input/config"
	"topolens/report"
)

func provisionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "provision [FILE]",
		Short: "Write the application's internal topics and ACLs, or its clean-up",
		Long: "Write the application's internal topics and least-privilege ACLs, or with --format reset its clean-up.\n" +
			"--format new-group lets a changed topology join its group under group.protocol=streams.\n" +
			"What the text and the flags do not settle is left as a question in the output, never guessed.",
		Args: cobra.MatchAll(needsFiles, cobra.MaximumNArgs(1)),
	}
	as := choiceFlag(cmd, "format", "what to write", provision.Formats...)
	settings := addSettingFlags(cmd)
	options := provision.Options{TopicsOf: map[string]string{}}
	cmd.Flags().StringVar(&options.Principal, "principal", "", "who the application is to the brokers, such as `User:NAME`")
	cmd.Flags().BoolVar(&options.ExactlyOnce, "exactly-once", false, "processing.guarantee is exactly_once_v2, which needs an ACL for transactions")
	cmd.Flags().BoolVar(&options.CreatesTopics, "creates-topics", false, "the application creates its internal topics itself, and gets its whole prefix")
	cmd.Flags().StringVar(&options.DeadLetterTopic, "dead-letter-topic", "", "the `TOPIC` in errors.dead.letter.queue.topic.name")
	pairFlag(cmd, options.TopicsOf, "topics-of", "`NODE=TOPIC,PREFIX*` for a pattern source or a dynamic sink")
	cmd.Flags().StringVar(&options.StrimziCluster, "strimzi-cluster", "", "the `NAME` of the Kafka resource")
	cmd.Flags().StringVar(&options.StrimziAuthentication, "strimzi-authentication", "", "how the KafkaUser logs in, `"+strings.Join(provision.StrimziAuthentications, "|")+"`")
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		reports, unusable := settings.read(cmd, files)
		if len(reports) == 0 {
			return unusable
		}
		if settings.joined != nil {
			options = settings.joined.Provision(options)
		}
		plan, err := report.Provision(reports, options)
		if first, last := reports[0].Application, reports[len(reports)-1].Application; err != nil && !first.IDIsLabel && first.Title() != last.Title() {
			err = fmt.Errorf("%w; of those in %s, name one, as in --app-id %s", err, config.Name, first.Title())
		}
		if err != nil {
			return errors.Join(unusable, err)
		}
		output, open, err := plan.Write(as.value)
		if err != nil {
			return err
		}
		for _, warning := range plan.Warnings {
			cmd.PrintErrln("topolens: warning:", warning)
		}
		for _, question := range open {
			if question.Flag != "" {
				cmd.PrintErrf("topolens: left open as %s: %s (or give %s)\n", question.Variable, question.Ask, question.Flag)
			}
		}
		return write(cmd, "", output)
	}
	return cmd
}
