package running

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"topolens/analyzer"
	"topolens/finding"
	"topolens/input"
	"topolens/input/recording"
	"topolens/internal/words"
	"topolens/topology"
)

// Failure is one cause in one place, with its repeats. What the logs do not show is null.
type Failure struct {
	Rule        string  `json:"rule"`
	Task        *string `json:"task"`
	SubTopology *int    `json:"subTopology"`
	Node        *string `json:"node"`
	// LoggedNode is the one that Kafka names, which may be the source. Node is that too if several Candidates fit the stack trace.
	LoggedNode *string   `json:"loggedNode"`
	Candidates []string  `json:"candidates"`
	Topic      *string   `json:"topic"`
	Partition  *float64  `json:"partition"`
	Offset     *float64  `json:"offset"`
	Offsets    []float64 `json:"offsets"`
	Cause      *string   `json:"cause"`
	Frame      *string   `json:"frame"`
	Count      int       `json:"count"`

	Stage   recording.Stage   `json:"stage,omitempty"`
	Outcome recording.Outcome `json:"outcome,omitempty"`
	First   string            `json:"first,omitempty"`
	Last    string            `json:"last,omitempty"`
	// Files are where it is first logged in each, as FILE:LINE.
	Files []string `json:"files"`
	// Path starts with the part that failed, and goes on with those that the record came through.
	Path []topology.Key `json:"path"`
	// In is its sub-topology.
	In topology.Key `json:"-"`
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// reported is a failure as the logs have it.
type reported struct {
	recording.Failure
	files []string
}

// isAlso reports whether other is the same failure, perhaps with less said of it, as in a pasted line.
func (r *reported) isAlso(other *recording.Failure) bool {
	isSameRecord := r.Task == other.Task && r.Topic == other.Topic && other.Offset != nil && slices.Contains(r.Offsets, *other.Offset)
	return r.Identity() == other.Identity() || isSameRecord && (r.Cause == "" || other.Cause == "" || r.CauseClass() == other.CauseClass())
}

// overlaps is true of an excerpt of a log, whose failures must not count again.
func (r *reported) overlaps(other *recording.Failure) bool {
	return r.First == "" || other.First == "" || r.Instance == other.Instance && other.First <= r.Last && r.First <= other.Last
}

func (in *Inspection) gatherFailures() (all []*reported) {
	byTask := map[string][]*reported{}
	for _, log := range in.logs {
		for _, f := range log.it.Failures {
			if group := log.it.Groups[f.Instance]; group != "" && in.ID != "" && group != in.ID {
				continue
			}
			place := log.file + ":" + strconv.Itoa(f.Line)
			at := slices.IndexFunc(byTask[f.Task], func(r *reported) bool { return r.isAlso(f) })
			if at < 0 {
				r := &reported{*f, []string{place}}
				byTask[f.Task], all = append(byTask[f.Task], r), append(all, r)
				continue
			}
			r := byTask[f.Task][at]
			if r.overlaps(f) {
				r.Count = max(r.Count, f.Count)
			} else {
				r.Count += f.Count
			}
			if f.First < r.First && f.First != "" && f.Offset != nil {
				r.Offset = f.Offset
			}
			r.Learn(f)
			r.files = append(r.files, place)
		}
	}
	// What stopped it matters most, and then what came first, as later failures often follow from it.
	rank := map[recording.Outcome]int{recording.Stopped: -1, recording.Skipped: 1}
	slices.SortStableFunc(all, func(a, b *reported) int {
		return cmp.Or(rank[a.Outcome]-rank[b.Outcome], cmp.Compare(a.First, b.First))
	})
	return all
}

func (in *Inspection) findFailures() {
	for _, r := range in.gatherFailures() {
		f := &Failure{
			Task: orNull(r.Task), Node: orNull(r.Node), LoggedNode: orNull(r.Node), Topic: orNull(r.Topic), Partition: r.Partition, Offset: r.Offset, Offsets: append([]float64{}, slices.Sorted(slices.Values(r.Offsets))...),
			Cause: orNull(r.Cause), Frame: orNull(r.Frame), Count: r.Count, Stage: r.Stage, Outcome: r.Outcome, First: r.First, Last: r.Last,
			Files: r.files, Candidates: []string{}, Path: []topology.Key{},
		}
		found := in.place(r, f)
		rule := cmp.Or(problemRules[r.Problem], taskFailed)
		if r.Outcome == recording.Skipped {
			rule = recordsSkipped
		}
		found.Subjects, found.Files, found.Why = f.Path, f.Files, r.inWords()
		found.Fix, found.Command = in.remedy(r)
		if r.Problem == "" && r.Task == "" {
			found.Fix = "Mend the cause, and start the instance again."
		} else if r.Problem == "" && r.Stage == recording.Production {
			found.Fix = "The producer could not send what the step wrote. Mend the cause, or set a production.exception.handler that skips such records."
		}
		f.Rule = rule.ID
		in.Failures = append(in.Failures, f)
		in.add(rule, found)
	}
	for _, log := range in.logs {
		in.Totals.Failures = measured(float64(len(in.Failures)), append(in.Totals.Failures.Files, log.file)...)
	}
	switch {
	case len(in.Failures) > 0:
		in.Answers.Failed = words.Count(len(in.Failures), "failure") + " in the logs."
	case in.has(input.Log):
		in.Answers.Failed = "The logs show no failure of Kafka Streams."
	default:
		in.Answers.Failed = "No log was given, so it is unknown whether it failed."
	}
}

// place finds the failure in the topology, and words where it was.
func (in *Inspection) place(r *reported, f *Failure) (found finding.Finding) {
	if r.Task == "" {
		for _, name := range r.About {
			if t := in.byName[name]; t != nil {
				f.Path = append(f.Path, t.subjects()...)
			}
		}
		if len(r.About) > 0 {
			f.Topic = &r.About[0]
		}
		found.Message = cmp.Or(r.problemInWords(), "Kafka Streams failed, and the log names no task.")
		return found
	}
	verb := map[recording.Stage]string{recording.Deserialization: "could not deserialize a record", recording.Production: "could not send a record", recording.Punctuation: "failed in a punctuator"}[r.Stage]
	found.Message = "Task " + r.Task + " " + cmp.Or(verb, "failed")
	where := "."
	if r.Offset != nil {
		where = ", at offset " + whole(*r.Offset) + " of partition " + whole(*r.Partition) + " of " + words.Quote(r.Topic) + "."
	}
	if r.SinkTopic != "" {
		found.Message += " to " + words.Quote(r.SinkTopic)
		f.Topic = cmp.Or(f.Topic, &r.SinkTopic)
	}
	a, sub := in.subTopologyOf(r.Task)
	way, fits := in.wayOf(r, a, sub)
	if prefix, _ := splitTask(r.Task); !fits {
		if id, err := strconv.Atoi(strings.TrimSuffix(prefix, "_")); err == nil {
			f.SubTopology = &id
		}
		if r.Node != "" {
			found.Message += " in " + words.Quote(r.Node)
		}
		if found.Message += where; in.Application != nil {
			found.Message += " The description has no such place."
			in.add(filesDisagree, finding.Finding{Message: "The failure of task " + r.Task + " does not fit the description, so the log is of another version or application.", Files: r.files})
		}
		return found
	}
	f.SubTopology, f.In, f.Path, found.Line = &sub.ID, sub.Key(), way.keys(a, sub), sub.Line
	switch {
	case len(way.ends) == 1:
		f.Node, found.Line = &way.ends[0].Name, way.ends[0].Line
		found.Message += " in "
		found = withStep(found, way.ends[0], where)
		if way.isDeduced {
			found.Message += " Kafka names only the source; the step follows from the stack trace."
		}
	case len(way.ends) > 1:
		var steps []string
		for _, node := range way.ends {
			f.Candidates, steps = append(f.Candidates, node.Name), append(steps, analyzer.Step(node))
		}
		found.Message += where + " It was in one of " + words.List(steps) + "."
	default:
		found.Message += where
	}
	if way.isOpen {
		found.Message += " Before Kafka 4 that may be any step after it; the whole stack trace would tell."
	}
	return found
}

// isDown reports whether a failure has stopped an instance, and no log shows one running since.
func (in *Inspection) isDown() bool {
	return slices.ContainsFunc(in.Failures, func(f *Failure) bool {
		return f.Outcome == recording.Stopped && !slices.ContainsFunc(in.logs, func(log inFile[*recording.Log]) bool { return f.Last != "" && log.it.Running > f.Last })
	})
}

func whole(n float64) string { return strconv.FormatFloat(n, 'f', 0, 64) }

func (r *reported) inWords() string {
	var sentences []string
	if r.Cause == "" {
		sentences = append(sentences, "These lines do not show the cause. Add the whole log.")
	} else if cause := "“" + strings.NewReplacer("“", `"`, "”", `"`).Replace(r.Cause) + "”"; r.Frame != "" {
		sentences = append(sentences, cause+", at "+words.Quote(r.Frame)+".")
	} else {
		sentences = append(sentences, cause+".")
	}
	if r.Count > 1 {
		times := "It happened " + words.Number(float64(r.Count)) + " times"
		if len(r.Offsets) == 1 {
			times += ", for the same record"
		} else if len(r.Offsets) > 1 {
			var offsets []string
			for _, offset := range r.Offsets[:min(4, len(r.Offsets))] {
				offsets = append(offsets, whole(offset))
			}
			times += ", at offsets such as " + words.List(offsets)
		}
		if r.First != r.Last && r.First != "" {
			times += ", from " + r.First + " to " + r.Last
		}
		sentences = append(sentences, times+".")
	} else if r.First != "" {
		sentences = append(sentences, "It happened once, at "+r.First+".")
	}
	outcomes := map[recording.Outcome]string{recording.Stopped: "It stopped the instance.", recording.Replaced: "The thread was replaced.", recording.Skipped: "Kafka Streams skipped the record, and went on."}
	return strings.Join(words.WithoutBlanks(append(sentences, outcomes[r.Outcome])), " ")
}
