package provision

import (
	"strings"

	"topolens/analyzer"
	"topolens/internal/analysis/rules"
)

// reset writes the reset script. The script creates the deleted topics again, unless the application creates them.
func (w *writer) reset() {
	for _, topic := range w.Topics {
		w.addOpenQuestions(topic.Partitions)
		for _, config := range topic.Config {
			w.addOpenQuestions(config.Value)
		}
	}
	w.line("#!/bin/sh")
	w.warnings()
	replicas := "the brokers' default replication factor"
	if w.replicas > 0 {
		replicas = "the replication factor in the snapshot"
	}
	w.cleanUp("The script then creates these topics again, with " + replicas + ". " +
		"Set SKIP_CREATE=1 if Strimzi, Terraform or the application creates them instead.")
	if len(w.Topics) > 0 {
		w.line("")
		w.comment("The application is not allowed to create its internal topics, so this script creates them again.")
		w.line(`if [ -n "${SKIP_CREATE:-}" ]; then
  echo 'Create the internal topics again before you start the application.'
  exit
fi`)
		w.createTopics()
	}
}

// resetAsComment appends the reset script as a comment, so that it is in the same file but cannot run by accident.
func (w *writer) resetAsComment(provisionAgain string) {
	reset := &writer{Plan: w.Plan}
	reset.cleanUp("The application is not allowed to create these topics. Before you start the application, " + provisionAgain + ".")
	w.line("")
	for line := range strings.Lines(reset.out.String()) {
		w.line("%s", strings.TrimSpace("# "+line))
	}
}

// cleanUp writes the commands of a reset.
// They preview every action first, so a missing topic stops the script before it changes anything.
func (w *writer) cleanUp(provisionAgain string) {
	w.comment("This script resets the application " + w.ApplicationID + "." + rules.ResetCost)
	w.comment("Stop every instance. Run the script with no argument, and read the preview. Then run it with --execute.")
	if len(w.internalTopics) > 0 {
		w.comment("The script deletes these topics:")
		w.line("#   %s", strings.Join(w.internalTopics, "\n#   "))
		if w.options.CreatesTopics {
			provisionAgain = "The application creates these topics again when it starts."
		}
		w.comment(provisionAgain)
	}
	w.line(`set -eu
case $* in
  '' | --execute) ;;
  *) echo 'Run this script with no argument for a preview, or with --execute to reset the application.' >&2; exit 2 ;;
esac`)
	w.requireBroker()
	w.requireSharedTopics()
	if len(w.open) > 0 {
		w.line(`if [ $# -gt 0 ] && [ -z "${SKIP_CREATE:-}" ]; then`)
		w.requireAnswers("  ")
		w.line("fi")
	}
	w.line("")
	w.kafkaFunction()
	rewinds := w.rewindFunction()
	deletes := w.deleteFunction()

	w.line("")
	if rewinds {
		w.line("rewind --dry-run")
	}
	if deletes {
		w.line("delete_topics --dry-run")
	}
	w.line(`if [ $# -eq 0 ]; then
  echo 'That was a preview. Run this script with --execute to reset the application.'
  exit
fi
`)
	if rewinds {
		w.comment("The brokers refuse the next commands while an instance is running, with either group protocol. " +
			"The reset tool alone would not notice a running streams group.")
		// A pattern source means that the protocol is classic. The group must stay, because only its offsets show which topics matched.
		if w.protocol != analyzer.ClassicProtocol && !w.consumed.byPattern {
			w.comment("Delete the group, because a streams group would refuse a changed topology. This is harmless for a classic group.")
			w.line(`group --delete || case $said in *GroupIdNotFoundException*) ;; *) stop ;; esac`)
		}
		w.line("rewind --execute")
	}
	if deletes {
		w.line("delete_topics")
	}
	w.line("")
	w.comment("Old local state gives wrong results after a reset. " +
		"To delete the local state of an instance on this machine, set STATE_DIR to its state.dir.")
	w.line(`if [ -n "${STATE_DIR:-}" ]; then
  rm -rf -- "$STATE_DIR/%[1]s"
fi
echo 'Before you start the application, delete the local state of every instance: `+
		`remove the folder %[1]s in its state.dir, or call KafkaStreams.cleanUp().'`, w.ApplicationID)
}

// requireSharedTopics asks which of the topics that the application reads back have other producers.
// The description does not show that, and skipping to the end of a shared topic would lose the records of the other producers.
func (w *writer) requireSharedTopics() {
	if len(w.consumed.intermediate) == 0 {
		return
	}
	w.comment("The application both writes and reads the topics below. Do other producers also write to any of them? " +
		"Set SHARED_TOPICS to those topics, separated by commas, or to the word none. " +
		"The application reads a shared topic again from the start, so it gets its own records in that topic twice. " +
		"It skips to the end of the other topics, because it writes their records again.")
	w.line(`: "${SHARED_TOPICS:?set this variable; see the comment above this line in the script}"
printf '%%s\n' "$SHARED_TOPICS" | tr , '\n' | while IFS= read -r topic; do
  case $topic in
    none | \
    %s) ;;
    *) printf 'SHARED_TOPICS contains "%%s", but the application does not both write and read that topic.\n' "$topic" >&2; exit 2 ;;
  esac
done`, strings.Join(shellWords(w.consumed.intermediate), " | \\\n    "))
}

func (w *writer) rewindFunction() bool {
	r := w.consumed
	if !r.byPattern && len(r.inputs)+len(r.intermediate) == 0 {
		return false
	}
	w.line(`
# kafka-consumer-groups.sh exits with 0 even when it fails, so check its output.
group() {
  status=0
  said=$(kafka kafka-consumer-groups.sh --group %s "$@" 2>&1) || status=1
  printf '%%s\n' "$said"
  case $said in *Error:*) status=1 ;; esac
  return $status
}

stop() {
  echo 'The reset stopped, and deleted no topic. If you just stopped an instance, wait until its session times out, and try again.' >&2
  exit 1
}

rewind() {`, w.ApplicationID)
	if r.byPattern {
		w.line(`  # A source reads by pattern, so rewind every topic that the group has offsets for.
  group --reset-offsets --to-earliest "$1" --all-topics || stop`)
	}
	if len(r.inputs) > 0 {
		w.line(`  group --reset-offsets --to-earliest "$1" \`)
		w.line("    --topic %s || stop", strings.Join(shellWords(r.inputs), " \\\n    --topic "))
	}
	if len(r.intermediate) > 0 {
		w.line(`  for topic in \
    %s; do
    case ,$SHARED_TOPICS, in
      *,"$topic",*) where=--to-earliest ;;
      *) where=--to-latest ;;
    esac
    group --reset-offsets "$where" "$1" --topic "$topic" || stop
  done`, strings.Join(shellWords(r.intermediate), " \\\n    "))
	}
	w.line("}")
	return true
}

func (w *writer) deleteFunction() bool {
	if len(w.internalTopics) == 0 {
		return false
	}
	// The tool deletes only topics that start with the id that it is given, so it gets the stem of the topic names as its id.
	w.line(`
# The reset tool fails on a topic that does not exist, so list only existing
# topics. With no list, the tool deletes by prefix. That would also delete the
# topics of another application, such as %[1]s-v2.
delete_topics() {
  existing=$(kafka kafka-topics.sh --list)
  topics=
  for topic in \
    %[2]s; do
    if printf '%%s\n' "$existing" | grep -qxF -e "$topic"; then
      topics=${topics:+$topics,}$topic
    else
      printf 'Skipping a topic that is not on the cluster: %%s\n' "$topic"
    fi
  done
  if [ -n "$topics" ]; then
    kafka-streams-application-reset.sh --bootstrap-server "$BOOTSTRAP_SERVER" ${COMMAND_CONFIG:+--config-file "$COMMAND_CONFIG"} \
      --application-id %[1]s --internal-topics "$topics" "$@"
  fi
}`, w.topicStem, strings.Join(shellWords(w.internalTopics), " \\\n    "))
	return true
}
