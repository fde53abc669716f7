package recording

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"topolens/describe"
	"topolens/input"
	"topolens/internal/signs"
)

// Log is what an instance has logged, or several into one file.
type Log struct {
	// Settings has the last of each application's, by its id. There are only those in keptSettings.
	Settings map[string]map[string]string `json:"settings"`
	// Groups has the application id of each client id.
	Groups map[string]string `json:"groups"`
	// Assignments has the last of each thread.
	Assignments map[string]Assignment `json:"assignments"`
	// Running is the last time that an instance got to that state.
	Running string `json:"running,omitempty"`
	// Evictions is how often a thread took longer than max.poll.interval.ms, and Evicted the line of the first.
	Evictions int        `json:"evictions,omitempty"`
	Evicted   int        `json:"evicted,omitempty"`
	Failures  []*Failure `json:"failures,omitempty"`
}

// Assignment is the active tasks of a thread.
type Assignment struct {
	Tasks   []string `json:"tasks"`
	Time    string   `json:"time"`
	Stopped bool     `json:"stopped,omitempty"`
}

// keptSettings are taken by name, so that no password is.
var keptSettings = []string{
	"application.id", "commit.interval.ms", "errors.dead.letter.queue.topic.name", "group.protocol", "num.standby.replicas", "num.stream.threads",
	"processing.guarantee", "replication.factor", "topology.optimization",
}

// The lines that are worth reading.
const (
	failureSign = iota
	dumpSign
	groupSign
	assignmentSign
	runningSign
	evictionSign
)

type logReader struct {
	Log
	signs    *signs.Finder
	number   int
	dump     map[string]string // the StreamsConfig that is being logged
	dumpLeft int
	assigned Assignment // the one that is being logged
	thread   string     // that it is for
	trace    *trace
	failures failures
}

func readLog(text string, progress func(float64)) *Log {
	const progressEvery = 4 << 20
	r := &logReader{Log: Log{Settings: map[string]map[string]string{}, Groups: map[string]string{}, Assignments: map[string]Assignment{}}}
	r.signs = signs.New(
		append([]string{"Exception in thread", "Replacing thread in", "Failed to punctuate", "Failed to commit"}, input.FailureSigns...),
		[]string{"Config values:"}, []string{"-consumer, groupId="}, []string{"Handle new assignment", "New active tasks:", "Shutdown complete"},
		[]string{"REBALANCING to RUNNING"}, []string{"poll timeout has expired"},
	)
	read := 0
	for line := range strings.Lines(text) {
		if progress != nil && (read+len(line))/progressEvery > read/progressEvery {
			progress(float64(read) / float64(len(text)))
		}
		r.number, read = r.number+1, read+len(line)
		found := r.signs.In(line)
		if found.Has(groupSign) {
			r.readGroup(line)
		}
		if found&^(1<<groupSign) == 0 && r.dump == nil && r.trace == nil {
			continue
		}
		if whole := unpacked(line); whole == line {
			r.readLine(line, found)
		} else {
			for part := range strings.Lines(whole) {
				r.readLine(part, r.signs.In(part))
			}
		}
	}
	r.endTrace()
	r.Failures = r.failures.list()
	return &r.Log
}

var lineBreaks = strings.NewReplacer(`\r\n`, "\n", `\n`, "\n", `\t`, "\t", "#012", "\n", "#011", "\t", "\u2028", "\n")

// unpacked gives an entry that was logged as one line, such as one of JSON, the lines that a plain log would have.
func unpacked(line string) string {
	if start := strings.Index(line, `{"`); start >= 0 && strings.HasSuffix(strings.TrimSpace(line), "}") {
		var entry map[string]any
		if json.Unmarshal([]byte(line[start:]), &entry) == nil {
			var head, message, rest []string
			if flatten(entry, &head, &message, &rest); message != nil {
				// Docker's own file has a line of the log in each entry, and so a time that is not the log's.
				if _, isLine := entry["log"].(string); isLine {
					return unpacked(message[0])
				}
				return strings.Join(head, " ") + " " + strings.Join(slices.Concat(message, rest), "\n")
			}
		}
	}
	if strings.Contains(line, `\n\t`) || strings.Contains(line, "#012") || strings.Contains(line, "\u2028") {
		return lineBreaks.Replace(line)
	}
	return line
}

func flatten(entry map[string]any, head, message, rest *[]string) {
	for _, key := range slices.Sorted(maps.Keys(entry)) {
		switch value := entry[key].(type) {
		case map[string]any:
			flatten(value, head, rest, rest)
		case string:
			switch name := strings.ToLower(key); {
			case name == "message" || name == "msg" || name == "log" || name == "textpayload" || name == "body" || name == "line":
				*message = append(*message, value)
			case strings.Contains(value, "\n"):
				*rest = append(*rest, value)
			case strings.Contains(name, "time") || strings.Contains(name, "level") || strings.Contains(name, "thread") || name == "severity":
				*head = append(*head, value)
			}
		}
	}
}

func (r *logReader) readLine(line string, found signs.Set) {
	line = describe.WithoutColour(strings.TrimRight(line, " \r\n"))
	if r.trace != nil && !r.trace.goesOn(line, found.Has(failureSign)) {
		r.endTrace()
	}
	if r.trace == nil && found.Has(failureSign) {
		r.trace = newTrace(line, r.number)
	}
	switch {
	case found.Has(dumpSign):
		const mostLines = 150
		if r.dump = nil; strings.Contains(line, "StreamsConfig values:") {
			r.dump, r.dumpLeft = map[string]string{}, mostLines
		}
	case found.Has(assignmentSign):
		r.readAssignment(line)
	case found.Has(runningSign):
		r.Running = max(r.Running, timeIn(line))
	case found.Has(evictionSign) && !strings.Contains(line, "LeaveGroup") && !strings.Contains(line, "leave group"): // which gives it as the reason
		r.Evictions, r.Evicted = r.Evictions+1, cmp.Or(r.Evicted, r.number)
	}
	if r.dump != nil {
		r.readSetting(line)
	}
}

func (r *logReader) endTrace() {
	if r.trace != nil {
		r.failures.add(r.trace)
		r.trace = nil
	}
}

func (r *logReader) readSetting(line string) {
	for _, name := range keptSettings {
		before, after, found := strings.Cut(line, name+" = ")
		if value, _, _ := strings.Cut(after, " "); found && !strings.HasSuffix(before, ".") && value != "null" && r.dump[name] == "" {
			r.dump[name] = strings.Clone(value)
		}
	}
	if id := r.dump["application.id"]; id != "" {
		r.Settings[id] = r.dump
	}
	// The names are in order.
	if r.dumpLeft--; r.dumpLeft == 0 || strings.Contains(line, "upgrade.from = ") {
		r.dump = nil
	}
}

func (r *logReader) readGroup(line string) {
	client, group := between(line, "clientId=", ","), word(line, "groupId=")
	if instance := InstanceOf(client); instance != client && group != "null" && group != "" && r.Groups[instance] == "" {
		r.Groups[strings.Clone(instance)] = strings.Clone(group)
	}
}

func (r *logReader) readAssignment(line string) {
	thread := threadOf(between(line, "stream-thread [", "]"))
	if strings.Contains(line, "Shutdown complete") {
		if thread != "" {
			r.Assignments[thread] = Assignment{Time: timeIn(line), Stopped: true}
		}
		return
	}
	if thread != "" {
		r.thread, r.assigned = thread, Assignment{Time: timeIn(line)}
	}
	if strings.Contains(line, "New active tasks:") && r.thread != "" {
		r.assigned.Tasks = strings.Fields(strings.ReplaceAll(strings.Clone(between(line, "New active tasks: [", "]")), ",", " "))
		r.Assignments[r.thread], r.thread = r.assigned, ""
	}
}

// timeIn finds a date and time as ISO 8601 has them, and writes them so that they sort. It is blank if there are none.
// Of two, the first is that of a collector, such as kubectl logs --timestamps.
func timeIn(line string) string {
	first, rest := firstTime(line, 120)
	second, _ := firstTime(rest, 30)
	return cmp.Or(second, first)
}

func firstTime(line string, within int) (time, rest string) {
	const shape = "0000-00-00 00:00:00.000"
	for start := range min(len(line), within) {
		n := 0
		for ; n < len(shape) && start+n < len(line); n++ {
			c, want := line[start+n], shape[n]
			if c != want && (want != '0' || c < '0' || c > '9') && (want != ' ' || c != 'T') && (want != '.' || c != ',') {
				break
			}
		}
		if n >= len("0000-00-00 00:00:00") {
			return strings.TrimSuffix(strings.Replace(strings.Replace(strings.Clone(line[start:start+n]), "T", " ", 1), ",", ".", 1), "."), line[start+n:]
		}
	}
	return "", ""
}
