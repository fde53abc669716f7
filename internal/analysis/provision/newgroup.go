package provision

import (
	"regexp"

	"topolens/internal/util/words"
)

// connection is how each of Kafka's tools finds the cluster. With = the file is one word in zsh too.
const connection = `--bootstrap-server "$BOOTSTRAP_SERVER" ${COMMAND_CONFIG:+--command-config="$COMMAND_CONFIG"}`

// NewGroupCommands are shell lines that make the brokers forget the topology of a stopped streams group,
// so that another can join. They keep its committed offsets and its topics, and change nothing while it runs.
//
// A classic member that joins an empty streams group replaces it. Deleting the group and importing
// its offsets would do too, but loses the stream time that is committed with them.
func NewGroupCommands(applicationID string) []string {
	return []string{
		"kafka-console-consumer.sh " + connection + " --group " + words.ForShell(applicationID) +
			" --include 'no topic' --command-property group.protocol=classic --timeout-ms 15000",
		// The consumer exits with 0 whether or not it could join.
		"kafka-groups.sh " + connection + " --list | grep -E " + words.ForShell("^"+regexp.QuoteMeta(applicationID)+" +Classic ") +
			" || { echo 'The group was not replaced. " +
			"Stop every instance, wait until its session has timed out, and try again.' >&2; false; }",
	}
}

func (w *writer) newGroup() {
	w.line("#!/bin/sh")
	w.comment("Lets a changed topology join the streams group " + w.ApplicationID + ", and keeps its state and committed offsets. " +
		"From Topolens.")
	w.comment("Stop every instance, run this, and start the new version. " +
		"A consumer of no topic joins the empty group, which makes the brokers forget the old topology; " +
		"the timeout that it ends with is expected.")
	w.comment("The brokers must be 4.2.1 or later (KAFKA-20254). COMMAND_CONFIG may name a properties file with a client's settings.")
	w.requireBroker()
	for _, command := range NewGroupCommands(w.ApplicationID) {
		w.line("%s", command)
	}
}
