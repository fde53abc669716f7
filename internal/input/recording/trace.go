package recording

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"topolens/internal/input"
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
	migrationVoice
	voices
)

var voiceSigns = []struct {
	voice voice
	sign  string
}{
	{handlerVoice, "Exception caught during "}, {skipVoice, "Skipping record due to"}, {uncaughtVoice, "Exception in thread"},
	{executorVoice, "Failed to process stream task"}, {executorVoice, "Failed to punctuate stream task"},
	{clientVoice, "Encountered the following "}, {clientVoice, "Replacing thread in"},
	{senderVoice, "] Error encountered sending record"}, {migrationVoice, "thread is being fenced"},
}

// How sure it is that a line names the root cause.
const (
	fromMessage = iota + 1
	fromHeading
	fromCausedBy
)

// trace is one entry of the log that may be about a failure, with its stack trace.
type trace struct {
	Failure
	voice    voice
	sureness int

	// These are from its first line.
	firstLine, text, logger string
	level                   input.Level
	origin

	// These are for the exception whose frames are being read.
	steps     []string
	above     string // the last class that may be a step's
	own       string // the last frame of the user's before Kafka's begin
	inKafka   bool
	hasFrames bool

	hasSign       bool // one of its lines has the words of a known failure
	isErrorState  bool // it says that the client has gone into the state ERROR
	isCreating    bool // an internal topic
	isSuppressed  bool
	isStreams     bool // it has Kafka Streams' own exception for a failure
	isFromStreams bool // Kafka Streams logged it, or its code is in the stack trace
	strays        int  // lines in a row that are no part of a stack trace
}

func voiceOf(line string) voice {
	for _, v := range voiceSigns {
		if strings.Contains(line, v.sign) {
			return v.voice
		}
	}
	return anyVoice
}

// newTrace is nil for a line that starts nothing of interest.
func newTrace(line string, number int, hasSign, isErrorState bool) *trace {
	t := &trace{firstLine: line, hasSign: hasSign, isErrorState: isErrorState}
	t.level, t.text = levelIn(line)
	if !hasSign && (t.level == input.Info || t.level == "" && !isOwnException(thrownIn(line)) && !t.isPollTimeout()) {
		return nil
	}
	t.Failure = Failure{Line: number, First: timeIn(line), Instance: clientIn(line), Task: taskIn(line)}
	t.text = messageIn(t.text)
	t.logger, t.isFromStreams = loggerIn(line)
	if t.Instance == "" {
		t.thread = clientOfThreadIn(line)
	}
	if hasSign {
		t.voice = voiceOf(line)
	}
	t.isStreams = t.voice == uncaughtVoice && strings.Contains(between(line, `thread "`, `"`), "StreamThread")
	switch {
	case isErrorState, strings.Contains(line, "opted to SHUTDOWN"):
		t.Outcome = Stopped
	case strings.Contains(line, "Replacing thread in"):
		t.Outcome = Replaced
	case t.voice == skipVoice || strings.Contains(line, "LogAndContinue"):
		t.Outcome = Skipped
	}
	t.readMessage(line)
	return t
}

func isOwnException(thrown string) bool {
	return strings.HasPrefix(thrown, "org.apache.kafka.streams.")
}

// isPollTimeout is false of the line that gives the timeout as the reason for leaving the group, as that would count it twice.
func (t *trace) isPollTimeout() bool {
	return strings.Contains(t.firstLine, pollTimeoutSign) && !input.ContainsAny(t.firstLine, "LeaveGroup", "leave group")
}

// isOfStreams is true also of what a client's consumer, producer or admin client has logged.
func (t *trace) isOfStreams() bool {
	if isOfOtherClient(t.firstLine) {
		return false
	}
	isKafkaOnItsThread := t.logger != "" && input.ContainsAny(t.firstLine, threadEndings...)
	return t.isFromStreams || t.Instance != "" || t.Task != "" || isKafkaOnItsThread || t.isPollTimeout() ||
		input.ContainsAny(t.firstLine, input.StreamsPrefixes...) || strings.HasPrefix(t.text, "Skipping record")
}

// isFailure reports whether it is one that Topolens knows.
func (t *trace) isFailure() bool {
	isOwn := t.voice == clientVoice && (t.isOfStreams() || strings.Contains(t.firstLine, "during processing")) || t.isStreams
	if t.isErrorState || t.Class == input.OutOfMemory {
		return true
	}
	return t.hasSign && !isOfOtherClient(t.firstLine) && (t.Offset != nil || t.Task != "" || t.Problem != "" || isOwn)
}

func (t *trace) asEntry() *entry {
	if t.isCreating && t.Problem == TopicDenied {
		t.Problem = CreateDenied
	}
	if t.hasFrames && t.sureness == fromHeading { // it has no cause of its own
		t.sureness = fromCausedBy
	}
	e := &entry{incident: incident{Failure: t.Failure, sureness: t.sureness}, origin: t.origin}
	e.heard[t.voice] = 1
	e.Last = e.First
	if t.isErrorState && t.voice == anyVoice {
		e.role = errorState
	}
	return e
}

func (t *trace) setCause(thrown string, sureness int) {
	t.Class, t.Message = splitThrown(thrown)
	t.sureness = sureness
	t.isFromStreams = t.isFromStreams || strings.HasPrefix(t.Class, "org.apache.kafka.streams.")
}

// frameShape is strict, as a frame is printed where a message is not.
var frameShape = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[\pL\pN_$.<>-]+\((?:[\pL\pN_$-]+\.(?:java|kt|kts|scala|groovy|clj)(?::\d+)?|[\w.<>-]+:\d+|<generated>|Native Method|Unknown Source(?::\d+)?)\)$`)
})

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
			t.setCause(cause, fromCausedBy)
		}
	case strings.Contains(line, "Suppressed: "):
		t.isSuppressed = true
	case startsEntry(line), hasSign && t.isCompleteBefore(line):
		return false
	default:
		if !t.hasFrames && t.sureness < fromCausedBy {
			t.readMessage(line)
		}
		t.hasSign = t.hasSign || hasSign
		t.strays++
		return t.strays <= mostStrays
	}
	t.hasSign = t.hasSign || hasSign
	t.strays = 0
	return true
}

// startsEntry passes over a level that is only a word in an exception's message.
func startsEntry(line string) bool {
	level, rest := levelIn(line)
	return level != "" && len(thrownIn(line)) <= len(rest)
}

// isCompleteBefore reports whether a line with the words of a failure, and no level, starts another.
func (t *trace) isCompleteBefore(line string) bool {
	if !t.hasSign && (thrownIn(line) == "" || strings.Contains(line, "Exception in thread")) {
		return true
	}
	return t.hasFrames || t.sureness == fromCausedBy || t.Offset != nil && strings.Contains(line, "Exception caught ")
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
	t.HandlerFailed = t.HandlerFailed || strings.Contains(line, "Exception handler choose to FAIL")
	thrown := thrownIn(line)
	t.isStreams = t.isStreams || strings.Contains(thrown, "streams.errors.StreamsException")
	switch _, inner, hasInner := strings.Cut(line, ", stacktrace="); {
	case hasInner: // before 3.9
		t.setCause(inner, fromHeading)
	case strings.Contains(thrown, "Exception caught "), strings.Contains(thrown, "Error encountered sending record"): // these only say where
	case thrown != "" && t.sureness < fromHeading:
		t.setCause(thrown, fromHeading)
	case t.sureness == 0 && strings.Contains(line, input.OutOfMemory): // as the JVM prints it when it cannot print more
		t.setCause(input.OutOfMemory, fromHeading)
	case t.sureness == 0 && t.Problem != "":
		t.setCause(line[strings.LastIndex(line[:problemAt(line)], "] ")+1:], fromMessage)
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
	// The user's own handler for uncaught exceptions may be all that logs the error.
	t.isFromStreams = t.isFromStreams || t.level == input.Error && strings.HasPrefix(frame, "org.apache.kafka.streams.")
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
		t.inKafka = true
		if frameShape().MatchString(t.own) {
			t.Frame = t.own
		}
	case !strings.HasPrefix(frame, "java.") && !strings.HasPrefix(frame, "jdk.") && !strings.HasPrefix(frame, "sun."):
		t.own = frame
	}
}

// nameBetween stops at the end of a plain name if the line is cut off, so that no other text passes for the name.
func nameBetween(line, after, before string) string {
	if _, rest, _ := strings.Cut(line, after); !strings.Contains(rest, before) {
		return word(line, after)
	}
	return between(line, after, before)
}

// withoutForeignMessage cuts a line off at the message of an exception that is not Kafka's. That may quote anything, even a failure.
func withoutForeignMessage(line string) string {
	class, message := splitThrown(thrownIn(line))
	for class != "" && !strings.HasPrefix(class, "org.apache.kafka.") {
		inner, rest := splitThrown(message)
		if inner == "" {
			return line[:strings.LastIndex(line, message)]
		}
		class, message = inner, rest
	}
	return line
}

// readPlace takes what a message says of where the failure was. The first to say it wins.
func (t *trace) readPlace(whole string) {
	line := withoutForeignMessage(whole)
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
		at(cmp.Or(t.Stage, Processing), word(line, "taskId="), nameBetween(line, "processor=", ", topic="), word(line, ", topic="), word(line, ", partition="), word(line, ", offset="))
	case has("Exception caught during message processing"):
		at(Processing, word(line, "taskId: "), nameBetween(line, "processor node: ", ", taskId"), word(line, "source topic: "), word(line, "source partition: "), word(line, "source offset: "))
	case has("Exception caught during Deserialization"):
		at(Deserialization, word(line, "taskId: "), "", word(line, ", topic: "), word(line, ", partition: "), word(line, ", offset: "))
	case has("Skipping record due to deser"):
		at(Deserialization, word(line, "task ["), "", word(line, "topic=["), word(line, "partition=["), word(line, "offset=["))
	case has("Deserialization exception handler is set to fail"):
		t.Stage = Deserialization
	case has("Exception caught while punctuating processor"):
		at(Punctuation, word(line, "task ["), nameBetween(line, "processor '", "'"), "", "", "")
	case has("Error encountered sending record to topic "):
		at(Production, word(line, "for task "), "", "", "", "")
		t.SinkTopic = word(line, "to topic ")
	case has("Unable to serialize record"), has("ClassCastException while producing data to topic"):
		t.Stage, t.SinkTopic = Production, cmp.Or(word(line, "topic=["), word(line, "data to topic "))
	case has("Failed to process stream task"), has("Failed to punctuate stream task"), has("Failed to commit stream task"):
		at("", word(line, "stream task "), "", "", "", "")
	}
	t.readProblem(whole)
}
