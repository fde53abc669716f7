package main

import (
	"strings"

	"github.com/spf13/cobra"

	"topolens/internal/analysis/provision"
	"topolens/internal/session"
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
	var request session.ProvisionRequest
	choiceFlag(cmd, &request.Format, "format", "what to write", provision.Formats...)
	settings := addSettingAndClusterFlags(cmd)
	addProvisionFlags(cmd, &settings.stated.Provision)
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		request.Files = files
		text, err := commandLineOf(cmd, settings).Provision(request)
		return printAnswer(cmd, text, err)
	}
	return cmd
}

func addProvisionFlags(cmd *cobra.Command, options *provision.Options) {
	flags := cmd.Flags()
	flags.StringVar(&options.Principal, "principal", "", "who the application is to the brokers, such as `User:NAME`")
	flags.BoolVar(&options.ExactlyOnce, session.ExactlyOnce, false,
		"processing.guarantee is exactly_once_v2, which needs an ACL for transactions")
	flags.BoolVar(&options.CreatesTopics, session.CreatesTopics, false,
		"the application creates its internal topics itself, and gets its whole prefix")
	flags.StringVar(&options.DeadLetterTopic, "dead-letter-topic", "", "the `TOPIC` in errors.dead.letter.queue.topic.name")
	pairFlag(cmd, &options.TopicsOf, "topics-of", "`NODE=TOPIC,PREFIX*` for a pattern source or a dynamic sink")
	flags.StringVar(&options.StrimziCluster, "strimzi-cluster", "", "the `NAME` of the Kafka resource")
	flags.StringVar(&options.StrimziAuthentication, "strimzi-authentication", "",
		"how the KafkaUser logs in, `"+strings.Join(provision.StrimziAuthentications, "|")+"`")
}
