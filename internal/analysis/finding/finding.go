// Package finding is what Topolens has to say: about one topology, a change between two versions, or many applications.
// It has the one type for that, and the registry that explains each kind.
package finding

import (
	"slices"
	"unicode/utf16"

	"topolens/topology"
)

// Severity says how much a finding deserves a look.
type Severity string

// The severities of a finding about what is, worst first.
const (
	Error   Severity = "error"   // the application fails, or gives wrong results
	Warning Severity = "warning" // a cost or a risk that is often avoidable
	Info    Severity = "info"    // a cost or a demand that the design probably needs
)

// The severities of a change, which rank with those above.
const (
	Breaking   Severity = "breaking"   // state or records are lost, or land in the wrong place
	Caution    Severity = "caution"    // it takes steps, or the text cannot show that it is safe
	Compatible Severity = "compatible" // every store, topic, input and route is shown to be as it was
)

// Rank is 0 for the worst and 2 for the mildest. A word that is no severity has -1.
func (s Severity) Rank() int {
	switch s {
	case Error, Breaking:
		return 0
	case Warning, Caution:
		return 1
	case Info, Compatible:
		return 2
	}
	return -1
}

// AtLeast reports whether s is as bad as other, or worse. Nothing is as bad as a word that is no severity.
func (s Severity) AtLeast(other Severity) bool { return s.Rank() <= other.Rank() }

// Finding is one place where a rule applies, or a group of such places.
type Finding struct {
	Kind     string   `json:"rule"` // the id of its Rule
	Severity Severity `json:"severity"`
	// Line is in the text, and for a change in the new text. It is 0 if there is no such line.
	Line     int            `json:"line"`
	Message  string         `json:"message"`
	Why      string         `json:"why,omitempty"`
	Fix      string         `json:"fix,omitempty"`
	Subjects []topology.Key `json:"subjects"` // in the picture; the first is the one to show
	// Mentions are the steps that the message names, in its order.
	Mentions []Mention `json:"mentions,omitempty"`
	// Items are those that a group stands for. Each has a Why and a Fix only where they differ from the group's.
	Items []Finding `json:"occurrences"`

	// About is what topolens.yaml calls a warning or an error, to ignore it. Ignored is the reason given there.
	About   string `json:"about,omitempty"`
	Ignored string `json:"ignored,omitempty"`

	// These are for a running application: where it shows, and what to run about it.
	Files   []string `json:"files,omitempty"`
	Command string   `json:"command,omitempty"`

	// The rest of the JSON is for a change.
	OldLine int `json:"oldLine,omitempty"`
	// Pin is the call that keeps the old name, where there is one.
	Pin string `json:"pin,omitempty"`
	// Ambiguous says that the text allows another reading, and that the more careful verdict was taken.
	Ambiguous bool     `json:"ambiguous,omitempty"`
	Stores    []string `json:"stores,omitempty"`
	Topics    []string `json:"topics,omitempty"` // by their names on the cluster
	// Facts are the names and figures that tell this change from another of its kind about the same stores and topics.
	// Acceptances are stored with them, so their content and order must not change when a message is reworded.
	Facts []string `json:"-"`
	// Readers are the other applications that read its Topics, or that may if it is Ambiguous.
	Readers []string `json:"-"`
	// Pipeline names the topics before and after an edited stateless operator. A side with no topic is blank.
	Pipeline [2]string `json:"-"`

	// Name stands for it in its group's message, and Cause is what those in one group share, as a sentence.
	Name, Cause string `json:"-"`
	// SortLine places it among its rule's findings, where that is not for Line to do.
	SortLine int `json:"-"`
}

// Mention is a stretch of a message that names a part.
type Mention struct {
	// At counts UTF-16 units, as the page does. The text alone would not do: a step and its store may share a name.
	At   int          `json:"at"`
	Text string       `json:"text"`
	Key  topology.Key `json:"key"`
}

// Naming goes on with the message: with the text that names a part, and then the rest.
func (f Finding) Naming(key topology.Key, text, rest string) Finding {
	f.Mentions = append(slices.Clip(f.Mentions), Mention{len(utf16.Encode([]rune(f.Message))), text, key})
	f.Message += text + rest
	return f
}

// WithFacts returns the finding with more Facts.
func (f Finding) WithFacts(facts ...string) Finding {
	f.Facts = slices.Concat(f.Facts, facts)
	return f
}

// Each lists the items of a group, or the finding itself. Each has its fix.
func (f Finding) Each() []Finding {
	if len(f.Items) == 0 {
		return []Finding{f}
	}
	each := make([]Finding, len(f.Items))
	for i, item := range f.Items {
		each[i] = item
		if item.Fix == "" {
			each[i].Fix = f.Fix
		}
	}
	return each
}
