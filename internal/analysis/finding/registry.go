package finding

import (
	"cmp"
	"slices"

	"topolens/topology"
)

// Scope is what a rule looks at.
type Scope string

// The scopes.
const (
	OneTopology      Scope = "topology"
	TwoVersions      Scope = "change"
	ManyApplications Scope = "map"
	Running          Scope = "running"
	Repository       Scope = "repository"
)

// Scopes are in the order of the docs.
var Scopes = []Scope{OneTopology, TwoVersions, ManyApplications, Repository, Running}

// Rule is one kind of finding, with all that the page, explain, SARIF and the docs say about it.
type Rule struct {
	ID       string   `json:"id"`
	Severity Severity `json:"severity"` // unless a finding says otherwise
	Title    string   `json:"title"`
	Reason   string   `json:"reason"`
	Fix      string   `json:"fix"`
	Before   string   `json:"before"` // Java, where there is an example
	After    string   `json:"after"`

	Many string `json:"-"` // the message of a group, which follows the number of findings
	// IsOfCluster marks a rule about a topic or an ACL that the cluster lacks. Its findings can be accepted, and also ignored.
	IsOfCluster bool `json:"-"`
}

// CanBeIgnored is false for a rule about a change, which can only be accepted.
func (r *Rule) CanBeIgnored() bool {
	return r.IsOfCluster || slices.Contains(byScope[OneTopology], r) || slices.Contains(byScope[ManyApplications], r)
}

var (
	byID    = map[string]*Rule{}
	byScope = map[Scope][]*Rule{}
)

// Register adds a rule to the registry. Call it next to the code that checks the rule, once for each scope.
func Register(scope Scope, rule *Rule) *Rule {
	if other := byID[rule.ID]; other != nil && other != rule {
		panic("two rules are called " + rule.ID)
	}
	byID[rule.ID] = rule
	byScope[scope] = append(byScope[scope], rule)
	return rule
}

// Rules lists the rules of a scope, in the order in which they were registered.
func Rules(scope Scope) []*Rule { return slices.Clip(byScope[scope]) }

// RuleByID returns nil if there is no such rule.
func RuleByID(id string) *Rule { return byID[id] }

// Found sets the finding's rule, and gives it the rule's severity unless it has its own.
func (r *Rule) Found(f Finding) Finding {
	f.Kind = r.ID
	f.Severity = cmp.Or(f.Severity, r.Severity)
	if f.Subjects == nil {
		f.Subjects = []topology.Key{}
	}
	if f.Items == nil {
		f.Items = []Finding{}
	}
	return f
}
