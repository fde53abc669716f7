package recording

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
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

	// Cause is the innermost exception, without what looks like a secret. Frame is where the user's code was entered.
	Cause string `json:"cause,omitempty"`
	Frame string `json:"frame,omitempty"`

	Count    int     `json:"count"`
	Outcome  Outcome `json:"outcome,omitempty"`
	Instance string  `json:"instance,omitempty"`
	Line     int     `json:"line"`
	First    string  `json:"first,omitempty"`
	Last     string  `json:"last,omitempty"`
}

// MostOffsets is how many records of a failure are listed.
const MostOffsets = 20

// CauseClass is the name of the exception.
func (f *Failure) CauseClass() string {
	class, _, _ := strings.Cut(f.Cause, ":")
	return class
}

// Identity is equal for repeats. It leaves out the cause's message, which often quotes the record.
func (f *Failure) Identity() string {
	if f.Problem != "" && f.Task == "" {
		return string(f.Problem)
	}
	return strings.Join(append([]string{f.Task, f.Topic, f.Node, f.SinkTopic, f.CauseClass(), f.Frame, strconv.FormatBool(f.Outcome == Skipped)}, f.Steps...), "\x00")
}

// Learn fills in what one report of a failure lacks from another.
func (f *Failure) Learn(other *Failure) {
	f.Stage, f.Problem, f.Task, f.Node, f.SinkTopic = cmp.Or(f.Stage, other.Stage), cmp.Or(f.Problem, other.Problem), cmp.Or(f.Task, other.Task), cmp.Or(f.Node, other.Node), cmp.Or(f.SinkTopic, other.SinkTopic)
	f.Expected, f.Actual, f.Cause, f.Frame = cmp.Or(f.Expected, other.Expected), cmp.Or(f.Actual, other.Actual), cmp.Or(f.Cause, other.Cause), cmp.Or(f.Frame, other.Frame)
	f.Instance, f.First, f.Last = cmp.Or(f.Instance, other.Instance), min(cmp.Or(f.First, other.First), cmp.Or(other.First, f.First)), max(f.Last, other.Last, other.First)
	if f.Outcome != Stopped {
		f.Outcome = cmp.Or(other.Outcome, f.Outcome)
	}
	if f.Steps == nil {
		f.Steps = other.Steps
	}
	for _, topic := range other.About {
		if !slices.Contains(f.About, topic) && len(f.About) < MostOffsets {
			f.About = append(slices.Clip(f.About), topic)
		}
	}
	for _, offset := range other.Offsets {
		if !slices.Contains(f.Offsets, offset) && len(f.Offsets) < MostOffsets {
			f.Offsets = append(slices.Clip(f.Offsets), offset)
		}
	}
}

// incident is all the entries about one record, or about one cause where there is no record.
type incident struct {
	Failure
	sureness int
	heard    [voices]int
}

func (in *incident) take(other *incident) {
	if other.sureness > in.sureness {
		in.Cause, in.sureness = other.Cause, other.sureness
	}
	in.Learn(&other.Failure)
	for v, times := range other.heard {
		in.heard[v] += times
	}
}

// times is how often it happened. Many parts of Kafka report a problem at start-up, in no voice of their own.
func (in *incident) times() int {
	if in.Problem != "" && in.Task == "" {
		return max(1, slices.Max(in.heard[anyVoice+1:]))
	}
	return slices.Max(in.heard[:])
}

// failures gathers the entries of one log.
type failures struct {
	all   []*incident
	byKey map[string]*incident
	last  *incident
}

func (fs *failures) add(t *trace) {
	if t.isCreating && t.Problem == TopicDenied {
		t.Problem = CreateDenied
	}
	if t.hasFrames && t.sureness == fromHeading { // it has no cause of its own
		t.sureness = fromCausedBy
	}
	in := &incident{Failure: t.Failure, sureness: t.sureness}
	in.heard[t.voice], in.Last = 1, in.First
	var key string
	switch {
	case t.isLastWord:
		// The cause may be in a part of the log that was not given.
		if last := fs.last; last != nil && last.Outcome != Skipped {
			last.Outcome = Stopped
			return
		}
		key, in.Cause = "stopped", ""
	case t.Offset != nil:
		key, in.Offsets = fmt.Sprint(t.Task, " ", t.Topic, " ", *t.Partition, " ", *t.Offset), []float64{*t.Offset}
	case t.Task != "":
		key = t.Task + " " + t.SinkTopic + " " + t.CauseClass()
	case t.Problem != "":
		key = string(t.Problem)
	case t.voice == clientVoice || t.isStreams:
		key = t.CauseClass()
	default:
		return // not one of Kafka Streams
	}
	if fs.byKey == nil {
		fs.byKey = map[string]*incident{}
	}
	// Only after a fix can one record fail elsewhere, or for another reason.
	if known := fs.byKey[key]; known != nil && (known.Node == in.Node || known.Node == "" || in.Node == "") && (known.sureness < fromCausedBy || in.sureness < fromCausedBy || in.Offset == nil || known.CauseClass() == in.CauseClass()) {
		known.take(in)
		fs.last = known
		return
	}
	fs.byKey[key], fs.all, fs.last = in, append(fs.all, in), in
}

// list folds the incidents. An entry that names no record, or no task, goes with the last one of its cause that does.
func (fs *failures) list() (all []*Failure) {
	exact := map[[2]string]*incident{}
	for _, in := range fs.all {
		if in.Task != "" && (in.Offset != nil || exact[[2]string{"", in.CauseClass()}] == nil) {
			exact[[2]string{"", in.CauseClass()}] = in
		}
		if in.Offset != nil {
			exact[[2]string{in.Task, in.CauseClass()}] = in
		}
		if in.Problem == CreateDenied {
			exact[[2]string{"", in.CauseClass()}] = in
		}
	}
	fs.all = slices.DeleteFunc(fs.all, func(in *incident) bool {
		better := exact[[2]string{in.Task, in.CauseClass()}]
		if in.Offset != nil || better == nil || better == in || in.Stage == Punctuation && in.Node != better.Node {
			return false
		}
		better.take(in)
		return true
	})
	byIdentity := map[string]*Failure{}
	for _, in := range fs.all {
		if first := byIdentity[in.Identity()]; first != nil {
			first.Learn(&in.Failure)
			first.Count += in.times()
			continue
		}
		in.Count = in.times()
		byIdentity[in.Identity()], all = &in.Failure, append(all, &in.Failure)
	}
	for _, f := range all {
		f.Cause = tidy(f.Cause)
	}
	return all
}

// tidy makes a cause safe to print, and short.
func tidy(cause string) string {
	const most = 400
	cause = strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, cause[:min(len(cause), 4*most)])
	if cause = withoutSecrets(strings.TrimSpace(cause)); len(cause) > most {
		cause = strings.ToValidUTF8(cause[:most], "") + "…"
	}
	return cause
}
