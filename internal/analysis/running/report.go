package running

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"topolens/analyzer"
	"topolens/describe"
	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/rules"
	"topolens/internal/input"
	"topolens/internal/input/recording"
	"topolens/internal/util/words"
	"topolens/topology"
	"topolens/workspace"
)

// Report is the answer about a running application. It is the JSON that inspect prints.
type Report struct {
	ApplicationID *string `json:"applicationId"`
	// Complete is false without a whole description.
	Complete    bool  `json:"complete"`
	ExactlyOnce *bool `json:"exactlyOnce"`

	Answers  Answers           `json:"answers"`
	Topics   []*Topic          `json:"topics"`
	Failures []*Failure        `json:"failures"`
	Threads  []*Thread         `json:"threads"`
	Stores   []*Store          `json:"stores"`
	Totals   Totals            `json:"totals"`
	Findings []finding.Finding `json:"findings"`
	// Unclear are internal topics under the application's prefix that may be another's.
	Unclear []string `json:"unclearTopics"`
	// MoreInstances says whether they would help: yes, no, maybe, or null.
	MoreInstances *string `json:"moreInstancesHelp"`

	Assumed []Assumed `json:"assumed"`
	Files   []FileUse `json:"files"`
	Missing []Missing `json:"missing"`

	Analyses []*analyzer.Analysis `json:"-"`
	Problems []describe.Problem   `json:"-"`
	// Wrong says which of the typed figures were ignored.
	Wrong error `json:"-"`

	*Joined `json:"-"`
	given   analyzer.Options
	typed   Typed
	byName  map[string]*Topic
	byKey   map[topology.Key]*Topic
	scrapes *scrapes

	withMessages bool
	// isMisfit says that a file does not fit the description, and lacksInput that the application reads more than that has.
	isMisfit, lacksInput bool
	// wasEvicted says that a log has a poll timeout.
	wasEvicted bool
}

// Answers has a few sentences for each question.
type Answers struct {
	Failed  string `json:"failed"`
	Slow    string `json:"slow"`
	Cost    string `json:"cost"`
	Drifted string `json:"drifted"`
}

// FileUse says what was made of a file.
type FileUse struct {
	Name  string       `json:"name"`
	Kinds []input.Kind `json:"kinds"`
	Holds string       `json:"holds"` // in words
	// LeftOut says why it is not used, if it is not.
	LeftOut string `json:"leftOut,omitempty"`
}

// Inspect answers the four questions. The given options and the typed figures fill in what the files do not show.
// The answer is fit to share: it quotes no message of a log, as that may hold a secret or a record's data.
func (j *Joined) Inspect(given analyzer.Options, typed Typed) *Report {
	return j.inspect(given, typed, false)
}

// InspectWithMessages quotes the messages too, masked as well as patterns can.
func (j *Joined) InspectWithMessages(given analyzer.Options, typed Typed) *Report {
	return j.inspect(given, typed, true)
}

func (j *Joined) inspect(given analyzer.Options, typed Typed, withMessages bool) *Report {
	in := &Report{
		Joined: j, given: given, withMessages: withMessages,
		Topics: []*Topic{}, Failures: []*Failure{}, Threads: []*Thread{}, Stores: []*Store{},
		Findings: []finding.Finding{}, Unclear: []string{}, Files: []FileUse{},
		byName: map[string]*Topic{}, byKey: map[topology.Key]*Topic{},
	}
	in.typed, in.Wrong = typed.checked()
	if j.ID != "" {
		in.ApplicationID = &j.ID
	}
	if j.settings["processing.guarantee"].it != "" {
		in.ExactlyOnce = new(j.isExactlyOnce())
	}
	in.analyze(given)
	in.listTopics()
	in.checkFit()
	in.scrapes = in.newScrapes()
	for _, t := range in.Topics {
		in.measure(t)
	}
	in.findFailures()
	in.listThreads()
	in.checkTasks()
	in.findDrift()
	in.estimate()
	in.findSlowness()
	in.price()
	in.listFiles()
	in.finish()
	return in
}

// LeavesOutMessages reports whether InspectWithMessages would have more to say.
func (in *Report) LeavesOutMessages() bool { return !in.withMessages && len(in.About(Failed)) > 0 }

func (in *Report) analyze(given analyzer.Options) {
	if in.Application == nil {
		return
	}
	given.ApplicationID = in.ID
	analyzed, err := in.Application.Analyze(in.Options(given))
	for _, a := range analyzed {
		in.Problems = append(in.Problems, a.Description.Problems...)
	}
	in.Analyses, in.Complete = workspace.Analyses(analyzed), err == nil && in.Problems == nil
}

func (in *Report) add(rule *finding.Rule, f finding.Finding) {
	in.Findings = append(in.Findings, rule.Found(f))
}

var inWords = map[input.Kind]string{
	input.Descriptions: "description", input.Listing: "topics", input.TopicNames: "topic names", input.Group: "the group", input.LogDirs: "sizes", input.Offsets: "offsets",
	input.Config: "settings",
}

func (in *Report) listFiles() {
	for _, r := range in.files {
		leftOut := in.foreign[r.File]
		if len(r.Kinds) == 0 {
			leftOut = "It could not be read: " + cmp.Or(strings.Join(r.Unread, "; "), recording.ErrUnknown.Error())
		}
		var holds []string
		for i, kind := range r.Kinds {
			if i == 0 || kind != input.Descriptions {
				holds = append(holds, cmp.Or(inWords[kind], string(kind)))
			}
		}
		in.Files = append(in.Files, FileUse{r.File, r.Kinds, words.List(holds), leftOut})
	}
	for _, name := range slices.Sorted(maps.Keys(in.copies)) {
		in.Files = append(in.Files, FileUse{name, []input.Kind{}, "", "It is a copy of " + words.Quote(in.copies[name])})
	}
	in.Findings = append(in.Findings, in.Doubts()...)
	if files := union(in.versions); len(files) > 0 && in.Undecided == nil {
		in.add(filesDisagree, finding.Finding{
			Files: files, Message: "Another version of the description is in " + words.QuoteList(files) + ".",
			Why: "Tasks and processors may have other numbers in that version.", Fix: "To be sure, give only the files of one version.",
		})
	}
	in.Missing = in.missing()
}

// finish puts the worst first, and gives each finding its rule's words.
func (in *Report) finish() {
	for i := range in.Findings {
		f, rule := &in.Findings[i], finding.RuleByID(in.Findings[i].Kind)
		f.Why, f.Fix = cmp.Or(f.Why, rule.Reason), cmp.Or(f.Fix, rule.Fix)
	}
	slices.SortStableFunc(in.Findings, func(a, b finding.Finding) int { return a.Severity.Rank() - b.Severity.Rank() })
	for _, t := range in.Topics {
		t.Sources = sources(map[string]Figure{
			"partitions": t.Partitions, "replicationFactor": t.ReplicationFactor, "bytes": t.Bytes, "lag": t.Lag, "skew": t.Skew,
			"bytesPerSecond": t.BytesPerSecond, "recordsPerSecond": t.RecordsPerSecond, "monthlyCost": t.MonthlyCost,
		})
	}
}

func sources(figures map[string]Figure) map[string]Source {
	all := map[string]Source{}
	for name, figure := range figures {
		if figure.Files = union(figure.Files); figure.Shows() {
			all[name] = figure.Source
		}
	}
	return all
}

// ownFindings are those of the rules about one topology, which now have the real partition counts.
func (in *Report) ownFindings(check func(*analyzer.Analysis) []finding.Finding) (all []finding.Finding) {
	for _, a := range in.Analyses {
		for _, group := range check(a) {
			for _, f := range group.Each() {
				f.Kind, f.Severity, f.Why = group.Kind, group.Severity, cmp.Or(f.Why, group.Why)
				all = append(all, f)
			}
		}
	}
	return all
}

func (in *Report) errorsOfTopology() []finding.Finding { return in.ownFindings(rules.Errors) }

// subTopologyOf finds the one that a task runs, and the task's partition.
func (in *Report) subTopologyOf(task string) (*analyzer.Analysis, *topology.SubTopology) {
	for _, a := range in.Analyses {
		for _, sub := range a.Topology.SubTopologies {
			if !sub.Global && strings.HasPrefix(task, sub.TaskPrefix(a.Topology)) {
				return a, sub
			}
		}
	}
	return nil, nil
}
