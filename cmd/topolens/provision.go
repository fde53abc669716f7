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
		Short: "Print a script or manifests for an application's internal topics and ACLs",
		Long: "Print a script or manifests that create an application's internal topics and least-privilege ACLs.\n" +
			"Topolens never guesses a value. If the description and the flags do not give a value, the output asks for it.\n\n" +
			"Two formats print other scripts:\n" +
			"  reset      cleans up the application for a reset\n" +
			"  new-group  lets a changed topology join its group under group.protocol=streams",
		Example: `  topolens provision --app-id shop --partitions 12 --principal User:shop topology.txt

  # Print the script for a reset
  topolens provision --app-id shop --format reset topology.txt`,
		Args: cobra.MatchAll(needsFiles, cobra.MaximumNArgs(1)),
	}
	var request session.ProvisionRequest
	choiceFlag(cmd, &request.Format, "format", "the output format", provision.Formats...)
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
	flags.StringVar(&options.Principal, "principal", "", "the application's Kafka principal, such as `User:NAME`")
	flags.BoolVar(&options.ExactlyOnce, session.ExactlyOnce, false,
		"the application uses exactly_once_v2, so it needs an ACL for transactions")
	flags.BoolVar(&options.CreatesTopics, session.CreatesTopics, false,
		"the application creates its internal topics itself,\nso its ACLs cover every topic with its prefix")
	flags.StringVar(&options.DeadLetterTopic, "dead-letter-topic", "", "the `TOPIC` in errors.dead.letter.queue.topic.name")
	pairFlag(cmd, &options.TopicsOf, "topics-of", "the topics of a pattern source or a dynamic sink, as `NODE=TOPIC,PREFIX*`")
	flags.StringVar(&options.StrimziCluster, "strimzi-cluster", "", "the `NAME` of Strimzi's Kafka resource")
	flags.StringVar(&options.StrimziAuthentication, "strimzi-authentication", "",
		"the authentication `TYPE` of Strimzi's KafkaUser: "+strings.Join(provision.StrimziAuthentications, ", "))
}
