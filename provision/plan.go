// Package provision works out what an application needs on a cluster, and writes it as a shell script,
// Strimzi resources or Terraform. What it cannot know becomes a Question in the output, never a guess.
package provision

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"topolens/analyzer"
	"topolens/internal/words"
	"topolens/topology"
)

// Options are what only the operator knows.
type Options struct {
	// Principal is who the application is to the brokers, such as User:shop.
	Principal string `json:"principal,omitempty"`
	// ExactlyOnce says that processing.guarantee is exactly_once_v2, which needs transactions.
	ExactlyOnce bool `json:"exactlyOnce,omitempty"`
	// CreatesTopics says that the application creates its internal topics itself.
	CreatesTopics bool `json:"createsTopics,omitempty"`
	// DeadLetterTopic is errors.dead.letter.queue.topic.name.
	DeadLetterTopic string `json:"deadLetterTopic,omitempty"`
	// TopicsOf lists, for a pattern source or a dynamic sink by name, its topics with commas between.
	// One that ends in * is a prefix.
	TopicsOf map[string]string `json:"topicsOf,omitempty"`
	// StrimziCluster is the name of the Kafka resource.
	StrimziCluster string `json:"strimziCluster,omitempty"`
}

// Plan is what to create, and what a reset would delete.
type Plan struct {
	ApplicationID string
	Topics        []Topic
	ACLs          []ACL
	Inputs        []string // whose offsets a reset rewinds

	Questions []*Question
	Warnings  []string // what may make the plan wrong

	options Options
	asked   map[string]*Question
}

// Question is something that the output needs and the text does not show.
type Question struct {
	Variable string `json:"variable"` // upper case; its name in a script
	Ask      string `json:"ask"`
	Flag     string `json:"flag"` // answers it on the command line

	number bool
}

// Value is a text, or else the question that stands for it.
type Value struct {
	Text     string
	Question *Question
}

// Topic is an internal topic.
type Topic struct {
	Name       string
	Partitions Value
	Config     []Config // by name
}

// Config is one setting of a topic.
type Config struct {
	Name  string
	Value Value
}

// New plans for the topologies of one application: usually one, or several named ones.
func New(analyses []*analyzer.Analysis, options Options) (*Plan, error) {
	p := &Plan{ApplicationID: analyses[0].ApplicationID, options: options, asked: map[string]*Question{}}
	if p.ApplicationID == analyzer.UnknownApplicationID {
		return nil, errors.New("the application id is needed, as it names the topics and the consumer group")
	}
	if !topology.HasOnlyNameChars(p.ApplicationID) {
		return nil, fmt.Errorf("%q cannot be an application id: topic names start with it, so only letters, digits, dots, underscores and hyphens will do", p.ApplicationID)
	}
	if err := options.check(); err != nil {
		return nil, err
	}
	for _, a := range analyses {
		for _, topic := range a.InternalTopics {
			p.addTopic(topic)
		}
		if err := p.addACLs(a); err != nil {
			return nil, err
		}
		for _, topic := range a.Topics {
			if topic.IsInternal() && analyzer.MayBeUsersOwn(topic) {
				p.Warnings = append(p.Warnings, words.Quote(topic.Name)+" is taken for an internal topic by its name alone. If you create it yourself, correct that (--topic NAME=own), or it gets no ACL.")
			}
		}
		for _, finding := range a.Findings {
			if finding.Severity == analyzer.Error {
				p.Warnings = append(p.Warnings, finding.Message)
			}
		}
	}
	p.addApplicationACLs()
	slices.Sort(p.Inputs)
	p.Inputs = slices.Compact(p.Inputs)
	return p, nil
}

func (o Options) check() error {
	texts := []string{o.Principal, o.StrimziCluster}
	for _, topics := range o.TopicsOf {
		texts = append(texts, topics)
	}
	for _, text := range texts {
		if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
			return fmt.Errorf("%q holds a character that cannot be printed", text)
		}
	}
	if o.Principal != "" && !strings.Contains(o.Principal, ":") {
		return fmt.Errorf("the principal needs its type, as in User:%s", o.Principal)
	}
	return nil
}

// ask returns the question for a key, and numbers its variable the first time.
func (p *Plan) ask(key string, q Question) Value {
	if p.asked[key] == nil {
		q.Variable += "_" + strconv.Itoa(len(p.Questions)+1)
		p.asked[key] = &q
		p.Questions = append(p.Questions, &q)
	}
	return Value{Question: p.asked[key]}
}

// principal is the one given, or a question that every format names alike.
func (p *Plan) principal() Value {
	if p.options.Principal != "" {
		return Value{Text: p.options.Principal}
	}
	return Value{Question: &Question{Variable: "PRINCIPAL", Ask: "Who is the application to the brokers? For example User:" + p.ApplicationID + ".", Flag: "--principal"}}
}

// Formats lists what Write can write.
var Formats = []string{"shell", "strimzi", "terraform", "reset", "new-group"}

// Write writes the plan, and lists the questions that are open in that format.
func (p *Plan) Write(format string) (string, []*Question, error) {
	writers := map[string]func(*writer){"shell": (*writer).shell, "strimzi": (*writer).strimzi, "terraform": (*writer).terraform, "reset": (*writer).reset, "new-group": (*writer).newGroup}
	if writers[format] == nil {
		return "", nil, fmt.Errorf("unknown format %q; use %s", format, words.List(Formats))
	}
	if _, err := p.strimziUser(); err != nil && format == "strimzi" {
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

// comment works in all three languages. Names cannot end it: the reader and Options.check allow no line break in one.
func (w *writer) comment(text string) {
	for _, line := range words.Wrap(text, 76) {
		w.line("# %s", line)
	}
}

// header says what the file is, and takes the questions that the format will ask.
func (w *writer) header(more ...Value) {
	w.comment("The internal topics and ACLs of the Kafka Streams application " + w.ApplicationID + ", from Topolens.")
	if len(w.Topics) > 0 {
		w.comment("Assumed, unless you corrected it: each store is logged, a table's store is not versioned, no repartition has an explicit count, and the code sets no topic configs of its own.")
	}
	for _, warning := range w.Warnings {
		w.comment("Warning: " + warning)
	}
	for _, value := range more {
		if value.Question != nil {
			w.open = append(w.open, value.Question)
		}
	}
	w.open = append(w.open, w.Questions...)
}
