// Package provision works out what an application needs on a cluster, and writes it as a shell script, Strimzi resources or Terraform.
// It never guesses: each unknown value becomes a Question in the output.
package provision

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"topolens/analyzer"
	"topolens/internal/analysis/rules"
	"topolens/internal/util/words"
	"topolens/topology"
)

// Plan lists what to create, and what a reset would rewind and delete.
type Plan struct {
	ApplicationID string
	Topics        []Topic // to create in advance
	ACLs          []ACL

	Questions []*Question
	Warnings  []string // reasons why the plan may be wrong

	internalTopics []string
	consumed       consumedTopics
	topicStem      string // the id, or the text that replaces it in topic names
	protocol       string // blank unless the user or a log gives it; a snapshot may have only a test's default
	replicas       int    // 0 for the brokers' default
	assumptions    string
	isRecorded     bool // the plan is made from a snapshot
	options        Options
	asked          map[string]*Question
}

// Question asks for a value that the output needs and the description does not show.
type Question struct {
	Variable string `json:"variable"` // the upper-case name of the variable in a script
	Ask      string `json:"ask"`
	Flag     string `json:"flag"` // the command-line flag that answers the question

	number bool
	about  string // describes the topics, if the question is about an ACL
}

// Value is a known text, or the question that asks for it.
type Value struct {
	Text     string
	Question *Question
}

// Topic is an internal topic.
type Topic struct {
	Name       string
	Partitions Value
	Config     []Config // sorted by name
}

// Config is one setting of a topic.
type Config struct {
	Name  string
	Value Value
}

// New makes the plan for one application. An application has one topology, or several named topologies.
func New(analyses []*analyzer.Analysis, options Options) (*Plan, error) {
	first := analyses[0]
	snapshot := first.Topology.Snapshot
	options = options.OverSnapshot(snapshot)
	p := &Plan{
		ApplicationID: first.ApplicationID,
		topicStem:     first.TopicStem(),
		protocol:      first.Settings.Protocol,
		replicas:      snapshot.DeployedCount(topology.ReplicationSetting),
		assumptions:   assumptionsNote(analyses),
		isRecorded:    snapshot != nil,
		options:       options,
		asked:         map[string]*Question{},
	}
	if err := checkApplicationID(p.ApplicationID); err != nil {
		return nil, err
	}
	if !topology.IsTopicName(p.topicStem) {
		return nil, fmt.Errorf("%s is %q in the snapshot, which cannot start a topic name", topology.TopicPrefixSetting, p.topicStem)
	}
	if err := options.Check(); err != nil {
		return nil, err
	}
	for _, a := range analyses {
		for _, topic := range a.InternalTopics {
			if err := p.addTopic(a, topic); err != nil {
				return nil, err
			}
		}
		if err := p.addACLs(a); err != nil {
			return nil, err
		}
		p.addWarnings(a)
	}
	p.addApplicationACLs()
	p.consumed = consumedTopicsOf(analyses, options)
	return p, nil
}

func (p *Plan) addWarnings(a *analyzer.Analysis) {
	for _, topic := range a.Topics {
		switch {
		case topic.IsInternal() && analyzer.MayBeUsersOwn(topic):
			p.Warnings = append(p.Warnings, words.Quote(topic.Name)+" is assumed to be an internal topic, only because of its name. "+
				"If you create this topic yourself, give --topic NAME=own. Otherwise the topic gets no ACL.")
		case !topic.IsInternal() && p.options.CreatesTopics && strings.HasPrefix(topic.Name, p.prefix()):
			p.Warnings = append(p.Warnings, words.Quote(topic.Name)+" is not an internal topic, but has the prefix of internal topics. "+
				"The ACLs therefore allow the application to write and delete this topic.")
		}
	}
	for _, f := range slices.Concat(rules.Errors(a), rules.Contradictions(a)) {
		p.Warnings = append(p.Warnings, f.Message)
	}
}

// prefix returns the prefix of each internal topic.
func (p *Plan) prefix() string { return p.topicStem + "-" }

// ask returns the question for a key. On the first call for that key, it adds the question and numbers its variable.
func (p *Plan) ask(key string, q Question) Value {
	if p.asked[key] == nil {
		q.Variable += "_" + strconv.Itoa(len(p.Questions)+1)
		p.asked[key] = &q
		p.Questions = append(p.Questions, &q)
	}
	return Value{Question: p.asked[key]}
}

// principal returns the given principal, or a question whose variable has the same name in every format.
func (p *Plan) principal() Value {
	if p.options.Principal != "" {
		return Value{Text: p.options.Principal}
	}
	return Value{Question: &Question{
		Variable: "PRINCIPAL",
		Ask:      "Which principal does the application log in as? For example: User:" + p.ApplicationID + ".",
		Flag:     "--principal",
	}}
}

// Formats lists the formats that Write accepts.
var Formats = []string{"shell", "strimzi", "terraform", "reset", "new-group"}

// Write writes the plan, and lists the questions that are open in that format.
func (p *Plan) Write(format string) (string, []*Question, error) {
	writers := map[string]func(*writer){
		"shell":     (*writer).shell,
		"strimzi":   (*writer).strimzi,
		"terraform": (*writer).terraform,
		"reset":     (*writer).reset,
		"new-group": (*writer).newGroup,
	}
	if writers[format] == nil {
		return "", nil, fmt.Errorf("unknown format %q; use %s", format, words.List(Formats))
	}
	if err := p.options.checkStrimzi(); err != nil && format == "strimzi" {
		return "", nil, err
	}
	w := &writer{Plan: p, open: []*Question{}}
	writers[format](w)
	return w.out.String(), w.open, nil
}

type writer struct {
	*Plan
	out  strings.Builder
	open []*Question
}

func (w *writer) line(format string, args ...any) { fmt.Fprintf(&w.out, format+"\n", args...) }

// comment writes a comment that is valid in shell, YAML and HCL.
// A name cannot break out of the comment, because the parser and Options.Check allow no line break in a name.
func (w *writer) comment(text string) { w.indentedComment("", text) }

func (w *writer) indentedComment(indent, text string) {
	for _, line := range words.Wrap(text, 76-len(indent)) {
		w.line("%s# %s", indent, line)
	}
}

// header writes the opening comments, and records the questions that the format will ask.
func (w *writer) header(more ...Value) {
	w.comment("The internal topics and ACLs of the Kafka Streams application " + w.ApplicationID + ". Generated by Topolens.")
	if len(w.Topics) > 0 {
		w.comment(w.assumptions)
	}
	if w.isRecorded && !w.options.ExactlyOnce {
		w.comment("There is no ACL for transactions. If production has processing.guarantee=exactly_once_v2, give --exactly-once.")
	}
	if w.options.CreatesTopics {
		w.comment("The application creates its internal topics itself, under the prefix " + w.prefix() + ". " +
			"The ACL for that prefix also lets it read, write and delete the topics of another application, such as " + w.prefix() + "v2.")
	}
	if topic := w.options.DeadLetterTopic; topic != "" {
		w.comment("Create the dead-letter topic " + topic + " yourself, like an output topic. Kafka Streams does not create it.")
	}
	w.warnings()
	w.addOpenQuestions(more...)
	w.open = append(w.open, w.Questions...)
}

func (w *writer) warnings() {
	for _, warning := range w.Warnings {
		w.comment("Warning: " + warning)
	}
}

func (w *writer) addOpenQuestions(values ...Value) {
	for _, value := range values {
		if value.Question != nil && !slices.Contains(w.open, value.Question) {
			w.open = append(w.open, value.Question)
		}
	}
}
