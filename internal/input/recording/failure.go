package recording

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Stage is what a task was doing when it failed. It is blank where the log does not say.
type Stage string

// The stages.
const (
	Deserialization Stage = "deserialization"
	Processing      Stage = "processing"
	Punctuation     Stage = "punctuation"
	Production      Stage = "production"
)

// Outcome is what Kafka Streams did about a failure.
type Outcome string

// The outcomes.
const (
	Skipped  Outcome = "skipped"
	Replaced Outcome = "thread-replaced"
	Stopped  Outcome = "stopped"
)

// Failure is one cause in one place, however often and for however many records.
type Failure struct {
	Stage   Stage   `json:"stage,omitempty"`
	Problem Problem `json:"problem,omitempty"`
	Task    string  `json:"task,omitempty"`
	// Node is the one that Kafka names: before 4.0, always the source.
	Node      string `json:"node,omitempty"`
	SinkTopic string `json:"sinkTopic,omitempty"`
	// Steps has the class of each processor that the record went through after the source.
	Steps []string `json:"steps,omitempty"`

	Topic     string   `json:"topic,omitempty"`
	Partition *float64 `json:"partition,omitempty"`
	Offset    *float64 `json:"offset,omitempty"` // the first
	// Offsets has up to MostOffsets of them.
	Offsets []float64 `json:"offsets,omitempty"`

	// About are the topics that a Problem is with, and Expected and Actual the partitions of one.
	About    []string `json:"about,omitempty"`
	Expected *float64 `json:"expected,omitempty"`
	Actual   *float64 `json:"actual,omitempty"`

	// Class is that of the innermost exception. Frame is where the user's code was entered.
	Class string `json:"class,omitempty"`
	Frame string `json:"frame,omitempty"`
	// Message is the exception's, without what looks like a secret. It may still hold one, or a record's data.
	Message string `json:"message,omitempty"`
	// HandlerFailed says that Kafka asked the production exception handler, and that it chose to fail.
	HandlerFailed bool `json:"handlerFailed,omitempty"`

	Count    int     `json:"count"`
	Outcome  Outcome `json:"outcome,omitempty"`
	Instance string  `json:"instance,omitempty"`
	Line     int     `json:"line"`
	First    string  `json:"first,omitempty"`
	Last     string  `json:"last,omitempty"`
}

// mostOffsets is how many records of a failure are listed.
const mostOffsets = 20

// Identity is equal for repeats. It leaves out the cause's message, which often quotes the record.
func (f *Failure) Identity() string {
	if f.Problem != "" && f.Task == "" {
		return string(f.Problem)
	}
	parts := []string{f.Task, f.Topic, f.Node, f.SinkTopic, f.Class, f.Frame, strconv.FormatBool(f.Outcome == Skipped)}
	return strings.Join(append(parts, f.Steps...), "\x00")
}

// Learn fills in what one report of a failure lacks from another.
func (f *Failure) Learn(other *Failure) {
	f.Stage = cmp.Or(f.Stage, other.Stage)
	f.Problem = cmp.Or(f.Problem, other.Problem)
	f.Task = cmp.Or(f.Task, other.Task)
	f.Node = cmp.Or(f.Node, other.Node)
	f.SinkTopic = cmp.Or(f.SinkTopic, other.SinkTopic)
	f.Expected = cmp.Or(f.Expected, other.Expected)
	f.Actual = cmp.Or(f.Actual, other.Actual)
	if f.Class == "" && (f.Message == "" || other.Class != "") {
		f.Class, f.Message = other.Class, other.Message
	}
	f.Frame = cmp.Or(f.Frame, other.Frame)
	f.HandlerFailed = f.HandlerFailed || other.HandlerFailed
	f.Instance = cmp.Or(f.Instance, other.Instance)
	f.First = min(cmp.Or(f.First, other.First), cmp.Or(other.First, f.First)) // the earlier of those that are known
	f.Last = max(f.Last, other.Last, other.First)
	if f.Outcome != Stopped {
		f.Outcome = cmp.Or(other.Outcome, f.Outcome)
	}
	if f.Steps == nil {
		f.Steps = other.Steps
	}
	for _, topic := range other.About {
		if !slices.Contains(f.About, topic) && len(f.About) < mostOffsets {
			f.About = append(slices.Clip(f.About), topic)
		}
	}
	for _, offset := range other.Offsets {
		if !slices.Contains(f.Offsets, offset) && len(f.Offsets) < mostOffsets {
			f.Offsets = append(slices.Clip(f.Offsets), offset)
		}
	}
}
