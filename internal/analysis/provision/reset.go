package provision

import (
	"strings"

	"topolens/analyzer"
	"topolens/internal/analysis/rules"
)

// reset writes the clean-up, which creates the deleted topics again unless the application does.
func (w *writer) reset() {
	for _, topic := range w.Topics {
		w.addOpenQuestions(topic.Partitions)
		for _, config := range topic.Config {
			w.addOpenQuestions(config.Value)
		}
	}
	w.line("#!/bin/sh")
	w.warnings()
	w.cleanUp("It then creates them again, with the brokers' default replication factor. " +
		"Set SKIP_CREATE=1 if Strimzi, Terraform or the application is to do that.")
	if len(w.Topics) > 0 {
		w.line("")
		w.comment("The application may not create its topics, so they are provisioned again.")
		w.line(`if [ -n "${SKIP_CREATE:-}" ]; then
  echo 'Provision the internal topics again before you start the application.'
  exit
fi`)
		w.createTopics()
	}
}

// resetAsComment keeps the clean-up beside what it undoes, where nothing runs it.
func (w *writer) resetAsComment(provisionAgain string) {
	reset := &writer{Plan: w.Plan}
	reset.cleanUp("The application may not create them again, so before you start it, " + provisionAgain + ".")
	w.line("")
	for line := range strings.Lines(reset.out.String()) {
		w.line("%s", strings.TrimSpace("# "+line))
	}
}

// cleanUp previews every step before it takes the first, so that a missing topic stops it with nothing changed.
func (w *writer) cleanUp(provisionAgain string) {
	w.comment("Resets " + w.ApplicationID + "." + rules.ResetCost)
	w.comment("Stop every instance, run this, and read what it would do. Then run it with --execute.")
	if len(w.internalTopics) > 0 {
		w.comment("It deletes these topics:")
		w.line("#   %s", strings.Join(w.internalTopics, "\n#   "))
		if w.options.CreatesTopics {
			provisionAgain = "The application creates them again."
		}
		w.comment(provisionAgain)
	}
	w.line(`set -eu
case $* in
  '' | --execute) ;;
  *) echo 'Give no argument for a preview, or --execute.' >&2; exit 2 ;;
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
  echo 'That was a preview. Run this with --execute to reset the application.'
  exit
fi
`)
	if rewinds {
		w.comment("The brokers refuse this while an instance runs, under either group protocol. " +
			"The reset tool would not notice a streams group.")
		// A pattern shows that the protocol is classic, and its topics are known only by their offsets.
		if w.protocol != analyzer.ClassicProtocol && !w.consumed.byPattern {
			w.comment("A streams group is deleted, or it would refuse a changed topology. That does a classic group no harm.")
			w.line(`group --delete || case $said in *GroupIdNotFoundException*) ;; *) stop ;; esac`)
		}
		w.line("rewind --execute")
	}
	if deletes {
		w.line("delete_topics")
	}
	w.line("")
	w.comment("Local state that is left behind gives wrong results. STATE_DIR may name the state.dir of an instance on this machine.")
	w.line(`if [ -n "${STATE_DIR:-}" ]; then
  rm -rf -- "$STATE_DIR/%[1]s"
fi
echo 'Before you start it, wipe the local state of every instance: `+
		`remove the folder %[1]s in its state.dir, or call KafkaStreams.cleanUp().'`, w.ApplicationID)
}

// requireSharedTopics asks who else writes the topics that the application reads back. The text does not show it,
// and skipping to the end of such a topic would lose the records of other producers.
func (w *writer) requireSharedTopics() {
	if len(w.consumed.intermediate) == 0 {
		return
	}
	w.comment("The application both writes and reads the topics below. Set SHARED_TOPICS to those that other producers write too, " +
		"with commas between, or else to none. Those are read again from the start, so the application gets its own " +
		"records in them twice. The others are skipped to their end, as the application fills them again.")
	w.line(`: "${SHARED_TOPICS:?set it; the comment above this line of the script says how}"
printf '%%s\n' "$SHARED_TOPICS" | tr , '\n' | while IFS= read -r topic; do
  case $topic in
    none | \
    %s) ;;
    *) printf 'SHARED_TOPICS names "%%s", which is not a topic that the application writes and reads.\n' "$topic" >&2; exit 2 ;;
  esac
done`, strings.Join(shellWords(w.consumed.intermediate), " | \\\n    "))
}

func (w *writer) rewindFunction() bool {
	r := w.consumed
	if !r.byPattern && len(r.inputs)+len(r.intermediate) == 0 {
		return false
	}
	w.line(`
# This tool exits with 0 when it fails.
group() {
  status=0
  said=$(kafka kafka-consumer-groups.sh --group %s "$@" 2>&1) || status=1
  printf '%%s\n' "$said"
  case $said in *Error:*) status=1 ;; esac
  return $status
}

stop() {
  echo 'Stopped, with no topic deleted. If an instance has just been stopped, wait until its session has timed out.' >&2
  exit 1
}

rewind() {`, w.ApplicationID)
	if r.byPattern {
		w.line(`  # What a pattern matched is whatever the group has offsets for.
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
	w.line(`
# The reset tool refuses a topic that does not exist. Given none, it deletes by
# prefix, which takes the topics of an application such as %[1]s-v2 too.
delete_topics() {
  existing=$(kafka kafka-topics.sh --list)
  topics=
  for topic in \
    %[2]s; do
    if printf '%%s\n' "$existing" | grep -qxF -e "$topic"; then
      topics=${topics:+$topics,}$topic
    else
      printf 'Not on the cluster: %%s\n' "$topic"
    fi
  done
  if [ -n "$topics" ]; then
    kafka-streams-application-reset.sh --bootstrap-server "$BOOTSTRAP_SERVER" ${COMMAND_CONFIG:+--config-file "$COMMAND_CONFIG"} \
      --application-id %[1]s --internal-topics "$topics" "$@"
  fi
}`, w.ApplicationID, strings.Join(shellWords(w.internalTopics), " \\\n    "))
	return true
}
