package running_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

const pasted = "org.apache.kafka.streams.errors.StreamsException: Exception caught in process. taskId=2_3, processor=KSTREAM-PEEK-0000000014, topic=fares-by-zone-repartition, partition=3, offset=4065"

func TestOnePastedLineIsEnough(t *testing.T) {
	for _, line := range []string{pasted, strings.SplitN(pasted, " ", 2)[1] + "\r\n", "Exception caught during message processing, processor node: KSTREAM-PEEK-0000000014, taskId: 2_3, source topic: fares-by-zone-repartition, source partition: 3, source offset: 4065"} {
		f := recorded(t, "fares", "topology.txt").with("line", line).inspect(t).Failures
		if len(f) != 1 || *f[0].SubTopology != 2 || f[0].Path[0] != "node:KSTREAM-PEEK-0000000014" || *f[0].Offset != 4065 || f[0].Cause != nil {
			t.Errorf("%s: %+v", line, f)
		}
		// It is also in the log, and did not happen twice.
		if f = recorded(t, "fares", "pod-a.log").with("line", line).inspect(t).Failures; len(f) != 1 || f[0].Count != 1 || f[0].Cause == nil {
			t.Errorf("%s, with the log: %+v", line, f)
		}
	}
}

func TestRepeatsAreCounted(t *testing.T) {
	log := recorded(t, "fares", "pod-a.log")["pod-a.log"]
	elsewhere := strings.ReplaceAll(log, "c7d1cac8", "00000000")
	for want, f := range map[string]files{
		"3":    {"a": strings.Repeat(log, 3)},
		"2":    {"a": log, "b": elsewhere},
		"1":    {"a": log, "excerpt": strings.SplitN(log, "\n", 1600)[1599]},
		" 1":   {"a": log, "b": strings.ReplaceAll(log, "\n", "\n2027-01-02T08:00:00.123456789Z ")},
		"4":    {"a": strings.Repeat(pasted+"\n", 4)},
		"1 1":  {"a": log + strings.NewReplacer("2_3", "2_1", "partition: 3", "partition: 1", "partition=3", "partition=1").Replace(log)},
		"1 1 ": {"a": log + strings.ReplaceAll(log, "IllegalStateException", "ArithmeticException")},
	} {
		var counts []string
		for _, failure := range f.inspect(t).Failures {
			counts = append(counts, fmt.Sprint(failure.Count))
		}
		if got := strings.Join(counts, " "); got != strings.TrimSpace(want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestALogAsPeopleSaveIt(t *testing.T) {
	log := recorded(t, "kafka3", "pod-a.log")["pod-a.log"]
	eachLine := func(wrap func(string) string) string {
		var out strings.Builder
		for line := range strings.Lines(log) {
			out.WriteString(wrap(strings.TrimSuffix(line, "\n")) + "\n")
		}
		return out.String()
	}
	summary := func(text string) string {
		in := files{"log": text}.inspect(t)
		for _, f := range in.Failures {
			f.Files, f.First, f.Last = nil, "", ""
		}
		encoded, _ := json.Marshal([]any{in.ID, in.Failures})
		return string(encoded)
	}
	want := summary(log)
	for name, text := range map[string]string{
		"Windows":              "\ufeff" + strings.ReplaceAll(log, "\n", "\r\n"),
		"no-break spaces":      strings.ReplaceAll(log, " ", "\u00a0"),
		"tabs as spaces":       strings.ReplaceAll(log, "\t", "    "),
		"no indent":            strings.ReplaceAll(log, "\n\t", "\n"),
		"docker compose":       eachLine(func(line string) string { return "\x1b[36mapp-1  |\x1b[0m " + line }),
		"kubectl --timestamps": eachLine(func(line string) string { return "2027-01-02T12:00:00.123456789Z " + line }),
		"Docker's file": eachLine(func(line string) string {
			entry, _ := json.Marshal(map[string]string{"log": line + "\n", "stream": "stdout", "time": "2027-01-02T12:00:00Z"})
			return string(entry)
		}),
		"syslog": strings.NewReplacer("\n2027", "\n2027", "\n", "#012", "\t", "#011").Replace(log),
	} {
		if got := summary(text); got != want {
			t.Errorf("%s:\n%s\nwant\n%s", name, got, want)
		}
	}
}

func TestLookAlikeStepsAreNotGuessedBetween(t *testing.T) {
	const frame = "\tat org.apache.kafka.streams.processor.internals."
	trace := "org.apache.kafka.streams.errors.StreamsException: Exception caught in process. taskId=0_2, processor=KSTREAM-SOURCE-0000000000, topic=depot.scans, partition=2, offset=1, stacktrace=java.lang.Error\n" +
		strings.Repeat("\tat shop.Step.process(Step.java:1)\n"+frame+"ProcessorNode.process(ProcessorNode.java:1)\n", 2) + frame + "SourceNode.process(SourceNode.java:1)\n"
	f := recorded(t, "kafka3", "topology.txt").with("trace", trace).inspect(t).Failures[0]
	if *f.Node != "KSTREAM-SOURCE-0000000000" || len(f.Candidates) != 2 || !strings.Contains(fmt.Sprint(f.Candidates), "print-label") {
		t.Errorf("%+v", f)
	}
}

func TestADeadInstanceIsNeverSaidToBeWell(t *testing.T) {
	for log, rule := range map[string]string{
		`Exception in thread "fares-1-StreamThread-2" java.lang.OutOfMemoryError: Java heap space`:                                       "task-failed",
		"2027-01-01 10:00:00 INFO stream-client [fares-1] State transition from PENDING_ERROR to ERROR":                                  "task-failed",
		"WARN [Consumer clientId=fares-1-StreamThread-1-consumer, groupId=fares] consumer poll timeout has expired. This means the time": "poll-timeout",
	} {
		if in := recorded(t, "fares", "topology.txt").with("log", log).inspect(t); len(found(in, rule)) != 1 {
			t.Error(log, in.Findings)
		}
	}
	// The scrapes are from before the crash.
	if in := recorded(t, "fares", "pod-*").inspect(t); in.MoreInstances != nil || strings.Contains(in.Answers.Slow, "keeps up") {
		t.Error(in.Answers.Slow)
	}
	restarted := recorded(t, "fares").with("later", "2027-01-05 10:00:00 INFO stream-client [fares-1] State transition from REBALANCING to RUNNING")
	if slow := restarted.inspect(t).Answers.Slow; strings.Contains(slow, "has stopped") {
		t.Error(slow)
	}
}
