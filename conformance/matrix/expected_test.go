package matrix_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"topolens/internal/host/capture/gathered"
	"topolens/topology"
)

// The expected facts are comments in the Java code, and apply to the next line of code:
//
//	// > makes filter, sink          The line makes exactly these nodes. Every node must have such a line.
//	// > window                      The line calls windowedBy for the next line that makes nodes.
//	// > filter: call = filterNot    Each of the line's nodes of that kind has these facts, separated by ";".
//	// > store: kind = window        The same for each store or topic that the line makes.
//	// > store totals: kind = window The same for one store, topic or type, wherever it is made.
//	// >   caching = true            An indented line continues the one before.
//
// A class is written without its package. The value "absent" means that there is no such fact. A type has no further facts.

// line is a place in the application's code.
type line struct {
	file   string
	number int
}

// claim is one comment with facts.
type claim struct {
	at      line
	subject string
	facts   topology.Facts
}

type expected struct {
	makes   map[line][]string
	windows map[line]line
	claims  []claim
}

var packages = regexp.MustCompile(`\b(org\.apache\.kafka(\.[a-z]+)*|java\.lang|java\.util|depot)\.`)

func short(text string) string { return packages.ReplaceAllString(text, "") }

func readExpected(t *testing.T, files []string) expected {
	t.Helper()
	e := expected{makes: map[line][]string{}, windows: map[line]line{}}
	for _, file := range files {
		var comments []string
		for i, text := range strings.Split(string(must(os.ReadFile(file))(t)), "\n") {
			text = strings.TrimSpace(text)
			if more, continues := strings.CutPrefix(text, "// >  "); continues {
				comments[len(comments)-1] += more
			} else if comment, isClaim := strings.CutPrefix(text, "// > "); isClaim {
				comments = append(comments, comment)
			} else if !strings.HasPrefix(text, "//") {
				e.add(line{filepath.Base(file), i + 1}, comments)
				comments = nil
			}
		}
	}
	return e
}

func (e *expected) add(at line, comments []string) {
	var pending line // the key of a windowedBy that no node has used yet
	for _, comment := range comments {
		if kinds, makes := strings.CutPrefix(comment, "makes "); makes {
			e.makes[at] = append(e.makes[at], strings.Split(kinds, ", ")...)
			if window, isWindowed := e.windows[pending]; isWindowed {
				e.windows[at] = window
				delete(e.windows, pending)
			}
			continue
		}
		if comment == "window" {
			e.windows[pending] = at
			continue
		}
		subject, list, _ := strings.Cut(comment, ": ")
		c := claim{at, subject, topology.Facts{}}
		for fact := range strings.SplitSeq(list, "; ") {
			key, value, _ := strings.Cut(fact, " = ")
			c.facts[key] = value
		}
		e.claims = append(e.claims, c)
	}
}

func lineOf(stack []gathered.Frame) line {
	if len(stack) == 0 {
		return line{}
	}
	return line{stack[0].File, stack[0].Line}
}

func kindOf(node *topology.Node) string {
	if node.Kind == topology.Processor {
		return node.Facts[topology.OperatorKey]
	}
	return strings.ToLower(string(node.Kind))
}

func (e expected) checkNodes(t *testing.T, captured *gathered.Topology) {
	t.Helper()
	made := map[line][]string{}
	for node := range captured.Model.Nodes() {
		stacks := captured.Stacks[topology.Subject{Kind: topology.OfNode, Name: node.Name}]
		at := lineOf(stacks[topology.SourceKey])
		made[at] = append(made[at], kindOf(node))
		if got := lineOf(stacks[topology.WindowKey]); node.Operator().IsAggregation() && got != e.windows[at] {
			t.Errorf("%s: windowedBy is at %v, want %v", node.Name, got, e.windows[at])
		}
	}
	lines := maps.Clone(made)
	maps.Copy(lines, e.makes)
	for at := range lines {
		got, want := slices.Sorted(slices.Values(made[at])), slices.Sorted(slices.Values(e.makes[at]))
		if slices.Contains(want, "any number") {
			got = slices.Compact(got)
			want = slices.DeleteFunc(want, func(kind string) bool { return kind == "any number" })
		}
		if !slices.Equal(got, want) {
			t.Errorf("%v makes %q, want %q", at, got, want)
		}
	}
}

func (e expected) checkFacts(t *testing.T, captured *gathered.Topology) {
	t.Helper()
	typeKeys := map[topology.Subject]int{}
	for _, c := range e.claims {
		subjects := c.subjectsIn(captured)
		if len(subjects) == 0 {
			t.Errorf("%v: there is no %s", c.at, c.subject)
		}
		for _, subject := range subjects {
			typeKeys[subject] += len(c.facts)
			for key, want := range c.facts {
				got, isThere := captured.Model.Snapshot.Facts[subject][key]
				if !isThere {
					got = "absent"
				}
				if short(got) != want {
					t.Errorf("%v: %v %s = %s, want %s", c.at, subject, key, got, want)
				}
			}
		}
	}
	for subject, facts := range captured.Model.Snapshot.Facts {
		if subject.Kind == topology.OfType && len(facts) != typeKeys[subject] {
			t.Errorf("%v has facts that no comment lists: %v", subject, facts)
		}
		for key, value := range facts {
			if value == topology.UnknownFact && subject.Name != "unused" {
				t.Errorf("%v %s is unknown", subject, key)
			}
		}
	}
}

func (c claim) subjectsIn(captured *gathered.Topology) (subjects []topology.Subject) {
	isHere := func(subject topology.Subject) bool {
		return lineOf(captured.Stacks[subject][topology.SourceKey]) == c.at
	}
	for subject := range captured.Model.Snapshot.Facts {
		isOfKind := c.subject == string(subject.Kind)
		isNamed := c.subject == string(subject.Kind)+" "+short(subject.Name)
		if isNamed || isOfKind && (subject.Kind == topology.OfApplication || isHere(subject)) {
			subjects = append(subjects, subject)
		}
	}
	for node := range captured.Model.Nodes() {
		subject := topology.Subject{Kind: topology.OfNode, Name: node.Name}
		switch {
		case !isHere(subject):
		case c.subject == kindOf(node):
			subjects = append(subjects, subject)
		case c.subject == "topic" && node.Kind == topology.Sink:
			subjects = append(subjects, topology.Subject{Kind: topology.OfTopic, Name: node.Topics[0]})
		}
	}
	return subjects
}
