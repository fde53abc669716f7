package analyzer

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"topolens/internal/order"
	"topolens/internal/words"
	"topolens/topology"
)

// Severity says how much a finding deserves a look.
type Severity string

// The severities, worst first.
const (
	Error   Severity = "error"   // the application fails, or gives wrong results
	Warning Severity = "warning" // a cost or a risk that is often avoidable
	Info    Severity = "info"    // a cost or a demand that the design probably needs
)

// Severities lists them worst first.
var Severities = []Severity{Error, Warning, Info}

// AtLeast reports whether s is as bad as other, or worse. Nothing is as bad as a word that is no severity.
func (s Severity) AtLeast(other Severity) bool {
	return slices.Index(Severities, s) <= slices.Index(Severities, other)
}

// Rule is one check, with all that the page, explain and the docs say about it. Each lives in a file of its own.
type Rule struct {
	ID       string   `json:"id"`
	Severity Severity `json:"severity"`
	Title    string   `json:"title"`
	Reason   string   `json:"reason"`
	Fix      string   `json:"fix"`
	Before   string   `json:"before"` // Java
	After    string   `json:"after"`

	// Fires and Silent are the rule's tests: cases that it must report, and near misses that it must not.
	Fires  []Fixture `json:"-"`
	Silent []Fixture `json:"-"`

	many  string // what a group of its findings is, after their number
	check func(*Analysis) []Occurrence
}

// CompareFirst ends each Fix that changes the topology, as that can rename or strand what a running application has.
const CompareFirst = " If deployed, compare versions first."

// Advice that several rules give.
const (
	rebuildState = " State that is already there lies in the wrong tasks, so rebuild it with a reset."
	avoidMerging = "Do not turn on merge.repartition.topics: after process or processValues it can break the build or drop a needed repartition (KAFKA-19668)."
)

// Fixture is a program recorded in conformance/, by its id. It is analyzed with the real partition counts of its inputs.
type Fixture struct {
	Case     string
	Settings Settings
}

func cases(ids ...string) []Fixture {
	fixtures := make([]Fixture, len(ids))
	for i, id := range ids {
		fixtures[i].Case = id
	}
	return fixtures
}

// Rules are in the order in which findings are listed: worst first.
var Rules = []*Rule{
	&copartitionMismatchRule, &invalidTopicNameRule, &partitionsDifferRule, &droppedRepartitionRule,
	&stateWithoutRepartitionRule, &unevenSourcesRule, &avoidableRepartitionRule, &repeatedRepartitionRule, &undoneRepartitionRule, &filterAfterRepartitionRule,
	&generatedNamesRule, &unpredictablePartitionsRule, &loopRule, &deadEndRule,
	&repartitionRule, &storeRule, &boundaryRule, &copartitionRule, &sourceTableRule, &globalStoreRule,
	&readsOwnOutputRule, &topicsShareTasksRule, &unrelatedPipelinesRule, &patternSourceRule, &dynamicSinkRule,
}

// RuleByID returns nil if there is no such rule.
func RuleByID(id string) *Rule {
	if at := slices.IndexFunc(Rules, func(r *Rule) bool { return r.ID == id }); at >= 0 {
		return Rules[at]
	}
	return nil
}

// Occurrence is one place where a rule applies.
type Occurrence struct {
	Line     int            `json:"line"`
	Message  string         `json:"message"`       // what it is
	Why      string         `json:"why,omitempty"` // why it costs, if the rule's Reason does not say it all
	Fix      string         `json:"fix,omitempty"` // what to do here, if the rule's Fix does not say it all
	Subjects []topology.Key `json:"subjects"`      // the first is the one to show

	name     string   // stands for it in a group's message
	severity Severity // if it is not the rule's
}

// Finding is one occurrence of a rule or, where there are many, the group of them all.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Occurrence
	Occurrences []Occurrence `json:"occurrences"` // empty unless it is a group
}

// Each lists the occurrences of a group, or the finding's own.
func (f Finding) Each() []Occurrence {
	if len(f.Occurrences) > 0 {
		return f.Occurrences
	}
	return []Occurrence{f.Occurrence}
}

// mostUngrouped is how often a rule is listed before its findings become one.
const mostUngrouped = 4

func (a *Analysis) findings() []Finding {
	found := map[Severity][]Finding{}
	for _, rule := range Rules {
		graded := map[Severity][]Occurrence{}
		for _, o := range rule.check(a) {
			severity := cmp.Or(o.severity, rule.Severity)
			graded[severity] = append(graded[severity], o)
		}
		for severity, occurrences := range graded {
			found[severity] = append(found[severity], rule.findings(occurrences, severity)...)
		}
	}
	return append([]Finding{}, slices.Concat(found[Error], found[Warning], found[Info])...)
}

func (r *Rule) findings(found []Occurrence, severity Severity) (all []Finding) {
	order.Sort(found, func(a, b Occurrence) int { return a.Line - b.Line })
	for i, o := range found {
		if o.Fix != "" && strings.HasSuffix(r.Fix, CompareFirst) {
			found[i].Fix += CompareFirst
		}
	}
	if len(found) > mostUngrouped {
		return []Finding{r.group(found, severity)}
	}
	for _, o := range found {
		o.Why, o.Fix = cmp.Or(o.Why, r.Reason), cmp.Or(o.Fix, r.Fix)
		all = append(all, Finding{r.ID, severity, o, []Occurrence{}})
	}
	return all
}

func (r *Rule) group(found []Occurrence, severity Severity) Finding {
	var names []string
	for _, o := range found {
		if o.name != "" {
			names = append(names, o.name)
		}
	}
	message := strconv.Itoa(len(found)) + " " + r.many
	if len(names) > 0 {
		message += ": " + words.QuoteList(names)
	}
	return Finding{r.ID, severity, Occurrence{Line: found[0].Line, Message: message + ".", Why: r.Reason, Fix: r.Fix, Subjects: []topology.Key{}}, found}
}

// Step names a processor in a sentence: by its operator and number, or by the user's own name.
func Step(node *topology.Node) string {
	if name, ok := topology.ParseGenerated(node.Name); ok && node.Operator() != topology.Unknown {
		return string(node.Operator()) + " #" + name.Index
	}
	return words.Quote(node.Name)
}

func subTopology(sub *topology.SubTopology) string { return strings.ToLower(sub.Title()) }

// aboutTopic is an occurrence whose message goes on from the topic's name.
func aboutTopic(topic *topology.Topic, rest string, others ...topology.Key) Occurrence {
	return Occurrence{Line: topic.Line(), Message: words.Quote(topic.Name) + " " + rest, Subjects: append([]topology.Key{topic.Key()}, others...), name: topic.Name}
}

// aboutStore is an occurrence whose message goes on from the store's name.
func (a *Analysis) aboutStore(store *topology.Store, rest string) Occurrence {
	owner, kind := a.Owner(store), "Store "
	if store.Global {
		kind = "Global store "
	}
	return Occurrence{Line: owner.Line, Message: kind + words.Quote(store.Name) + " " + rest, Subjects: []topology.Key{store.Key(), owner.Key()}, name: store.Name}
}

func aboutNode(node *topology.Node, message string, others ...topology.Key) Occurrence {
	return Occurrence{Line: node.Line, Message: message, Subjects: append([]topology.Key{node.Key()}, others...), name: node.Name}
}

func topicNames(topics []*topology.Topic) []string {
	names := make([]string, len(topics))
	for i, topic := range topics {
		names[i] = topic.Name
	}
	return names
}

func (a *Analysis) topicsThatAre(role topology.Role) []*topology.Topic {
	return slices.DeleteFunc(slices.Clone(a.Topics), func(topic *topology.Topic) bool { return topic.Role != role })
}
