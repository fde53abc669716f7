package provision

import (
	"strconv"
	"strings"

	"topolens/internal/util/words"
)

func shellWords(all []string) []string {
	quoted := make([]string, len(all))
	for i, word := range all {
		quoted[i] = words.ForShell(word)
	}
	return quoted
}

func shellValue(v Value) string {
	if v.Question != nil {
		return `"$` + v.Question.Variable + `"`
	}
	return words.ForShell(v.Text)
}

var aclFlags = map[Resource]string{TopicResource: "--topic", GroupResource: "--group", TransactionalIDResource: "--transactional-id"}

func (w *writer) shell() {
	w.line("#!/bin/sh")
	principal := w.principal()
	w.header(principal)
	w.line("set -eu\n")
	w.comment("Set these environment variables. The script creates nothing until all of them are set.")
	w.requireBroker()
	w.requireAnswers("")
	w.line("")
	w.kafkaFunction()
	w.createTopics()
	w.line("")
	for _, acl := range w.ACLs {
		w.addACL("kafka kafka-acls.sh", principal, acl)
	}
	w.resetAsComment("run the provisioning script above again")
}

func (w *writer) addACL(command string, principal Value, acl ACL) {
	pattern := ""
	if acl.Prefixed {
		pattern = " --resource-pattern-type prefixed"
	}
	operations := strings.Join(acl.Operations, " --operation ")
	w.line("%s --add --allow-principal %s --operation %s %s %s%s",
		command, shellValue(principal), operations, aclFlags[acl.Resource], shellValue(acl.Name), pattern)
}

func (w *writer) requireBroker() {
	w.line(`: "${BOOTSTRAP_SERVER:?set this variable to the host:port of a broker}"`)
}

func (w *writer) requireAnswers(indent string) {
	for _, q := range w.open {
		w.indentedComment(indent, q.Ask)
		w.line(`%s: "${%s:?set this variable; see the comment above this line in the script}"`, indent, q.Variable)
	}
}

func (w *writer) kafkaFunction() {
	w.comment("Optional: set COMMAND_CONFIG to a properties file with admin client settings.")
	w.line(`kafka() {
  tool=$1
  shift
  "$tool" --bootstrap-server "$BOOTSTRAP_SERVER" ${COMMAND_CONFIG:+--command-config "$COMMAND_CONFIG"} "$@"
}`)
}

func (w *writer) createTopics() {
	for _, topic := range w.Topics {
		w.line("")
		w.createTopic("kafka kafka-topics.sh", topic)
	}
}

func (w *writer) createTopic(command string, topic Topic) {
	command += " --create --if-not-exists --topic " + words.ForShell(topic.Name) + " --partitions " + shellValue(topic.Partitions)
	if w.replicas > 0 {
		command += " --replication-factor " + strconv.Itoa(w.replicas)
	}
	for _, config := range topic.Config {
		command += " \\\n  --config " + config.Name + "=" + shellValue(config.Value)
	}
	w.line("%s", command)
}
