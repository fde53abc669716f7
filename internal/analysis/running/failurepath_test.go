package running_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"topolens/internal/analysis/running"
)

const firstSource = "KSTREAM-SOURCE-0000000000"

// processingFailure is logged by task 0_0. The classes are those of the processors that the record went through, in order.
func processingFailure(node, topic string, classes ...string) string {
	const internals = "\tat org.apache.kafka.streams.processor.internals."
	frames := internals + "SourceNode.process(SourceNode.java:95)\n"
	for _, class := range classes {
		if class == "SinkNode" {
			frames = internals + "SinkNode.process(SinkNode.java:88)\n" + frames
			continue
		}
		frames = internals + "ProcessorNode.process(ProcessorNode.java:180)\n" + frames
		frames = fmt.Sprintf("\tat org.apache.kafka.streams.kstream.internals.%s$Processor.process(%[1]s.java:41)\n", class) + frames
	}
	const heading = "org.apache.kafka.streams.errors.StreamsException: Exception caught in process. " +
		"taskId=0_0, processor=%s, topic=%s, partition=0, offset=7\nCaused by: java.lang.IllegalStateException: no\n"
	return fmt.Sprintf(heading, node, topic) + frames
}

func sendFailure(topic string) string {
	return "org.apache.kafka.streams.errors.StreamsException: " +
		"Error encountered sending record to topic " + topic + " for task 0_0 due to:\n"
}

var generatedPart = regexp.MustCompile(`node:|KSTREAM-|-0{9}`)

// placeOfFailure formats the node, or else the candidates, followed by the path in alphabetical order.
func placeOfFailure(f *running.Failure) string {
	ends := slices.Clone(f.Candidates)
	slices.Sort(ends)
	if len(ends) == 0 && f.Node != nil {
		ends = []string{*f.Node}
	}
	var path []string
	for _, key := range f.Path {
		path = append(path, generatedPart.ReplaceAllString(string(key), ""))
	}
	slices.Sort(path)
	return generatedPart.ReplaceAllString(strings.Join(ends, " or "), "") + " in " + fmt.Sprint(path)
}

// Before Kafka 4.0, a failure names only the source, so the processor must be inferred from the stack trace.
func TestWhereARecordFailed(t *testing.T) {
	after := func(classes ...string) string { return processingFailure(firstSource, "a", classes...) }
	const (
		fork    = "<a =a FILTER >x; @a MAPVALUES >y; @a REDUCE[s]; @a >z"
		diamond = "<a =a FILTER =f; @a MAPVALUES +f last"
		twoWays = "<a =a FILTER >x; @a MAPVALUES >x"
	)
	serializing := func(classes ...string) string {
		return strings.Replace(after(classes...), "IllegalStateException: no", "X: ClassCastException while producing data to topic x.", 1)
	}
	_, frames, _ := strings.Cut(after("KStreamFilter"), "Caused by: ")
	noTask := `Exception in thread "` + threadName("a1") + `" ` + frames
	for name, c := range map[string]struct{ sketch, log, want string }{
		"a filter":       {fork, after("KStreamFilter"), "FILTER1 in [FILTER1 SOURCE0 topic:a]"},
		"an aggregation": {fork, after("KStreamReduce"), "REDUCE5 in [REDUCE5 SOURCE0 topic:a]"},
		"a sink":         {fork, after("SinkNode"), "SINK6 in [SINK6 SOURCE0 topic:a]"},
		"no step fits":   {fork, after("KStreamPeek"), "SOURCE0 in [SOURCE0 topic:a]"},
		"no stack trace": {fork, after(), "SOURCE0 in [SOURCE0 topic:a]"},
		"foreach is a peek": {"<a =a FOREACH; @a PRINTER; @a REDUCE[s]", after("KStreamPeek"),
			"FOREACH1 or PRINTER2 in [FOREACH1 PRINTER2 SOURCE0 topic:a]"},
		"foreach is no map":   {"<a =a FOREACH; @a MAP >o", after("KStreamMap"), "MAP2 in [MAP2 SOURCE0 topic:a]"},
		"a name hides a step": {"<a =a mine; @a MAP >o", after("KStreamMap"), "MAP2 or mine in [MAP2 SOURCE0 mine topic:a]"},
		"one of two ways":     {diamond, after("KStreamFilter", "PassThrough", "Mine"), "last in [FILTER1 MERGE3 SOURCE0 last topic:a]"},
		"either of two ways": {"<a =a MAP =m; @a MAP +m", after("KStreamMap", "PassThrough"),
			"MERGE3 in [MAP1 MAP2 MERGE3 SOURCE0 topic:a]"},
		"Kafka names it":    {diamond, processingFailure("last", "a"), "last in [FILTER1 MAPVALUES2 MERGE3 SOURCE0 last topic:a]"},
		"Kafka's name wins": {"<a PEEK last >o", processingFailure("last", "a", "KStreamPeek"), "last in [PEEK1 SOURCE0 last topic:a]"},
		"a pattern": {"~a.* PEEK", processingFailure(firstSource, "a.eu", "KStreamPeek"),
			"PEEK1 in [PEEK1 SOURCE0 topics-of:SOURCE0]"},
		"a topic and pattern": {"<a =a; ~b.* +a last", processingFailure("last", "a"), "last in [MERGE2 SOURCE0 last topic:a]"},
		"a send":              {"~a.* =a >x; @a >y", sendFailure("x"), "SINK1 in [SINK1]"},
		"a dynamic sink":      {"<a =a ?Picker; @a >y", sendFailure("x"), "SINK1 in [SINK1]"},
		"not a send":          {"<a PEEK ?Picker", after("KStreamPeek"), "PEEK1 in [PEEK1 SOURCE0 topic:a]"},
		"one of two sinks":    {twoWays, serializing("KStreamMapValues", "SinkNode"), "SINK4 in [MAPVALUES3 SINK4 SOURCE0 topic:a]"},
		"only a task": {fork, "ERROR stream-thread [app-StreamThread-1] Failed to process stream task 0_0 due to",
			" in [sub-topology:0]"},
		"no task, one fits": {"<a PEEK; <b FILTER", noTask, "FILTER3 in [FILTER3 SOURCE2 topic:b]"},
		"no task, two fit":  {"<a FILTER; <b FILTER", noTask, " in []"},
		"one source fits":   {"<a PEEK =p; <b FILTER +p", noTask, "FILTER3 in [FILTER3 SOURCE2 topic:b]"},
		"two sources fit":   {"<a FILTER =f; <b FILTER +f", noTask, " in []"},
		"another topic":     {fork, processingFailure(firstSource, "b"), "SOURCE0 in []"},
		"another node":      {fork, processingFailure("gone", "a"), "gone in []"},
	} {
		report := given(c.sketch, c.log).inspect(t, "app")
		if len(report.Failures) != 1 {
			t.Fatalf("%s: got %d failures", name, len(report.Failures))
		}
		if got := placeOfFailure(report.Failures[0]); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestWithoutAnIDOnlyAnInternalTopicIsKnownByItsEnd(t *testing.T) {
	for _, c := range []struct {
		task, topic, id string
		fits            bool
	}{
		{"1_0", "shop-r-repartition", "", true},
		{"1_0", "shop-r-repartition", "app", false},
		{"1_0", "r-repartition", "", false},
		{"0_0", "shop-a", "", false},
	} {
		log := fmt.Sprintf("Exception caught during Deserialization, taskId: %s, topic: %s, partition: 0, offset: 7\n", c.task, c.topic)
		if got := given("<a MAP |r REDUCE[s]", log).inspect(t, c.id).Failures[0].Path; (len(got) > 0) != c.fits {
			t.Errorf("%+v: got the path %v", c, got)
		}
	}
}
