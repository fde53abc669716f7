package recording

import (
	"cmp"
	"slices"
	"strings"
)

// A voice is one of the places in Kafka Streams that log a failure. Each does so once, so one failure has several entries.
type voice int

const (
	anyVoice voice = iota // the user's own handler, or a pasted trace
	handlerVoice
	skipVoice
	senderVoice
	executorVoice
	clientVoice
	uncaughtVoice
	voices
)

var voiceSigns = []struct {
	voice voice
	sign  string
}{
	{handlerVoice, "Exception caught during "}, {skipVoice, "Skipping record due to"}, {uncaughtVoice, "Exception in thread"},
	{executorVoice, "Failed to process stream task"}, {executorVoice, "Failed to punctuate stream task"},
	{clientVoice, "Encountered the following exception"}, {clientVoice, "Replacing thread in"},
	{senderVoice, "] Error encountered sending record"},
}

// How sure it is that a line names the root cause.
const (
	fromMessage = iota + 1
	fromHeading
	fromCausedBy
)

// trace is one entry of the log about a failure, with its stack trace.
type trace struct {
	Failure
	voice    voice
	sureness int

	// These are for the exception whose frames are being read.
	steps     []string
	above     string // the last class that may be a step's
	own       string // the last frame of the user's before Kafka's begin
	inKafka   bool
	hasFrames bool

	isLastWord   bool // it says only that the instance has stopped
	isCreating   bool // an internal topic
	isSuppressed bool
	isStreams    bool // it is one of Kafka Streams' own exceptions
	strays       int  // lines in a row that are no part of a stack trace
}

func newTrace(line string, number int) *trace {
	t := &trace{Failure: Failure{Line: number, First: timeIn(line)}}
	for _, v := range voiceSigns {
		if t.voice == anyVoice && strings.Contains(line, v.sign) {
			t.voice = v.voice
		}
	}
	t.Instance = InstanceOf(cmp.Or(between(line, "stream-client [", "]"), threadOf(between(line, "stream-thread [", "]"))))
	t.isStreams = t.voice == uncaughtVoice && strings.Contains(between(line, `thread "`, `"`), "StreamThread")
	switch {
	case strings.Contains(line, "PENDING_ERROR to ERROR"):
		t.Outcome, t.isLastWord = Stopped, true
	case strings.Contains(line, "opted to SHUTDOWN"):
		t.Outcome = Stopped
	case strings.Contains(line, "Replacing thread in"):
		t.Outcome = Replaced
	case t.voice == skipVoice || strings.Contains(line, "LogAndContinue"):
		t.Outcome = Skipped
	}
	t.readMessage(line)
	return t
}

func hasLevel(line string) bool {
	const within = 120
	start := line[:min(len(line), within)]
	return slices.ContainsFunc([]string{"INFO", "WARN", "ERROR", "DEBUG", "TRACE"}, func(level string) bool {
		at := strings.Index(start, level)
		return at >= 0 && (at == 0 || start[at-1] == ' ' || start[at-1] == '[' || start[at-1] == '=')
	})
}

// frameIn returns the method and its place, for a line that is a frame.
func frameIn(line string) (frame string, ok bool) {
	for _, lead := range []string{"\tat ", " at ", "at "} {
		before, rest, found := strings.Cut(line, lead)
		frame, _, _ = strings.Cut(rest, ")")
		method, _, isCall := strings.Cut(frame, "(")
		if found && isCall && (lead != "at " || before == "") && strings.Contains(method, ".") && !strings.Contains(method, " ") {
			// The class loader and the module come first.
			return frame[strings.LastIndexByte(method, '/')+1:] + ")", true
		}
	}
	return "", false
}

// goesOn reads the line, unless it starts something else.
func (t *trace) goesOn(line string, hasSign bool) bool {
	const mostStrays = 12 // a message may have several lines
	before, cause, isCause := strings.Cut(line, "Caused by: ")
	if frame, isFrame := frameIn(line); isFrame && !isCause && !hasSign {
		t.readFrame(frame)
		t.strays = 0
		return true
	}
	switch {
	case isCause:
		// The causes of a suppressed exception are indented with it.
		t.isSuppressed = t.isSuppressed && (strings.HasSuffix(before, "\t") || strings.HasSuffix(before, "  "))
		if !t.isSuppressed {
			t.steps, t.above, t.own, t.inKafka, t.hasFrames = nil, "", "", false, false
			t.readPlace(cause)
			t.Cause, t.sureness = cause, fromCausedBy
		}
	case strings.Contains(line, "Suppressed: "):
		t.isSuppressed = true
	case hasLevel(line) && thrownIn(line) != line, hasSign && (t.hasFrames || t.sureness == fromCausedBy || t.Offset != nil && strings.Contains(line, "Exception caught ")):
		return false
	default:
		if !t.hasFrames && t.sureness < fromCausedBy {
			t.readMessage(line)
		}
		t.strays++
		return t.strays <= mostStrays
	}
	t.strays = 0
	return true
}

// thrownIn is the line from the name of an exception's class on.
func thrownIn(line string) string {
	for rest := line; rest != ""; {
		token, after, _ := strings.Cut(rest, " ")
		class := strings.TrimSuffix(token, ":")
		if (class != token || after == "") && strings.Contains(class, ".") && !strings.ContainsAny(class, "={(") && (strings.HasSuffix(class, "Exception") || strings.HasSuffix(class, "Error")) {
			return rest
		}
		rest = after
	}
	return ""
}

func (t *trace) readMessage(line string) {
	t.readPlace(line)
	thrown := thrownIn(line)
	t.isStreams = t.isStreams || strings.Contains(thrown, "streams.errors.StreamsException")
	switch _, inner, hasInner := strings.Cut(line, ", stacktrace="); {
	case hasInner: // before 3.9
		t.Cause, t.sureness = inner, fromHeading
	case strings.Contains(thrown, "Exception caught "), strings.Contains(thrown, "Error encountered sending record"): // these only say where
	case thrown != "" && t.sureness < fromHeading:
		t.Cause, t.sureness = thrown, fromHeading
	case t.sureness == 0 && t.Problem != "":
		t.Cause, t.sureness = line[strings.LastIndex(line[:problemAt(line)], "] ")+1:], fromMessage
	}
}

func (t *trace) readFrame(frame string) {
	if t.hasFrames = true; t.isSuppressed {
		return
	}
	method, _, _ := strings.Cut(frame, "(")
	class := method[:strings.LastIndexByte(method, '.')+1]
	class, _, _ = strings.Cut(strings.TrimSuffix(class, "."), "$")
	class = class[strings.LastIndexByte(class, '.')+1:]
	isKafka := strings.HasPrefix(frame, "org.apache.kafka.")
	switch isProcess := isKafka && strings.HasSuffix(method, "Node.process"); {
	case isProcess && class == "SourceNode":
		t.Steps = slices.Clone(t.steps)
		slices.Reverse(t.Steps)
	case isProcess && class == "SinkNode":
		t.steps = append(t.steps, class)
	case isProcess:
		t.steps = append(t.steps, t.above)
	case !isKafka || !strings.Contains(method, ".processor.internals."):
		t.above = class
	}
	switch {
	case t.inKafka:
	case isKafka:
		t.inKafka, t.Frame = true, cmp.Or(t.own, t.Frame)
	case !strings.HasPrefix(frame, "java.") && !strings.HasPrefix(frame, "jdk.") && !strings.HasPrefix(frame, "sun."):
		t.own = frame
	}
}

// readPlace takes what a message says of where the failure was. The first to say it wins.
func (t *trace) readPlace(line string) {
	at := func(stage Stage, task, node, topic, partition, offset string) {
		t.Stage, t.Task, t.Node = cmp.Or(stage, t.Stage), cmp.Or(t.Task, task), cmp.Or(t.Node, node)
		// A punctuator has no record.
		if t.Offset == nil && count(offset) != nil && count(partition) != nil && topic != "null" {
			t.Topic, t.Partition, t.Offset = topic, count(partition), count(offset)
		}
	}
	has := func(sign string) bool { return strings.Contains(line, sign) }
	switch {
	case has("Exception caught in process"):
		at(cmp.Or(t.Stage, Processing), word(line, "taskId="), between(line, "processor=", ", topic="), word(line, ", topic="), word(line, ", partition="), word(line, ", offset="))
	case has("Exception caught during message processing"):
		at(Processing, word(line, "taskId: "), between(line, "processor node: ", ", taskId"), word(line, "source topic: "), word(line, "source partition: "), word(line, "source offset: "))
	case has("Exception caught during Deserialization"):
		at(Deserialization, word(line, "taskId: "), "", word(line, ", topic: "), word(line, ", partition: "), word(line, ", offset: "))
	case has("Skipping record due to deser"):
		at(Deserialization, word(line, "task ["), "", word(line, "topic=["), word(line, "partition=["), word(line, "offset=["))
	case has("Deserialization exception handler is set to fail"):
		t.Stage = Deserialization
	case has("Exception caught while punctuating processor"):
		at(Punctuation, word(line, "task ["), between(line, "processor '", "'"), "", "", "")
	case has("Error encountered sending record to topic "):
		at(Production, word(line, "for task "), "", "", "", "")
		t.SinkTopic = word(line, "to topic ")
	case has("Unable to serialize record"), has("ClassCastException while producing data to topic"):
		t.Stage, t.SinkTopic = Production, cmp.Or(word(line, "topic=["), word(line, "data to topic "))
	case has("Failed to process stream task"), has("Failed to punctuate stream task"), has("Failed to commit stream task"):
		at("", word(line, "stream task "), "", "", "", "")
	}
	t.readProblem(line)
}
