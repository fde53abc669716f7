package rules_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/rules"
	"topolens/internal/testkit/fixture"
	"topolens/internal/util/words"
	"topolens/topology"
)

var numberedOrQuoted = regexp.MustCompile(`#\d+|“(.*?)”`)

// checkMentions checks that each mention is the name of its node, and that the rest of the message names no node.
func checkMentions(t *testing.T, a *analyzer.Analysis, f finding.Finding) {
	t.Helper()
	nodes := map[topology.Key]*topology.Node{}
	names := map[string]bool{}
	for node := range a.Topology.Nodes() {
		nodes[node.Key()] = node
		names[node.Name] = a.Store(node.Name) == nil && a.Topic(node.Name) == nil
	}
	rest := utf16.Encode([]rune(f.Message))
	for _, m := range slices.Backward(f.Mentions) {
		node := nodes[m.Key]
		end := m.At + len(utf16.Encode([]rune(m.Text)))
		namesTheNode := node != nil && (m.Text == analyzer.NodeInWords(node) || m.Text == words.Quote(node.Name))
		if !namesTheNode || string(utf16.Decode(rest[m.At:end])) != m.Text {
			t.Fatalf("%+v is not in: %s", m, f.Message)
		}
		rest = slices.Delete(rest, m.At, end)
	}
	for _, match := range numberedOrQuoted.FindAllStringSubmatch(string(utf16.Decode(rest)), -1) {
		if match[1] == "" || names[match[1]] {
			t.Errorf("%s is no mention in: %s", match[0], f.Message)
		}
	}
	hasCause := f.Kind == "repartition-topic" || f.Kind == "avoidable-repartition"
	if hasCause && len(f.Mentions) > 0 && f.Line != nodes[f.Mentions[0].Key].Line {
		t.Errorf("line %d is not that of the cause in: %s", f.Line, f.Message)
	}
}

func TestEachNodeInAMessageIsAMention(t *testing.T) {
	deadEnds := "Sub-topology: 0\n"
	for i := range 7 {
		deadEnds += fmt.Sprintf("Source: in-🦀%d (topics: [t%[1]d])\n--> KSTREAM-MAP-000000000%[1]d\n"+
			"Processor: KSTREAM-MAP-000000000%[1]d (stores: [])\n--> none\n<-- in-🦀%[1]d\n", i)
	}
	var all []*analyzer.Analysis
	for _, text := range []string{deadEnds, strings.ReplaceAll(fixture.Text(t, "testdata/large/claims.txt"), "policies", "🦀s")} {
		all = append(all, analyzer.Analyze(fixture.Parse(t, text), analyzer.Options{}))
	}
	for _, c := range fixture.Written(t) {
		all = append(all, c.Analyze(t, analyzer.Settings{}))
	}
	inGroups := 0
	inItems := 0
	for _, a := range all {
		for _, f := range rules.Check(a) {
			if len(f.Items) > 0 {
				checkMentions(t, a, f)
				inGroups += len(f.Mentions)
			}
			for _, o := range f.Each() {
				checkMentions(t, a, o)
				inItems += len(o.Mentions)
			}
		}
	}
	if inGroups == 0 || inItems == 0 {
		t.Errorf("%d mentions in groups, and %d in single findings", inGroups, inItems)
	}
}

// SARIF numbers the findings whose names differ only in their numbers, so another order would swap their fingerprints.
func TestRepartitionsStayInTheOrderOfTheirSinks(t *testing.T) {
	a := analyzer.Analyze(fixture.Parse(t, `Sub-topology: 0
Source: in (topics: [orders])
--> KSTREAM-MAP-0000000001, KSTREAM-MAP-0000000002
Processor: KSTREAM-MAP-0000000001 (stores: [])
--> second
<-- in
Processor: KSTREAM-MAP-0000000002 (stores: [])
--> first
<-- in
Sink: first (topic: a-repartition)
<-- KSTREAM-MAP-0000000002
Sink: second (topic: b-repartition)
<-- KSTREAM-MAP-0000000001
Sub-topology: 1
Source: back (topics: [a-repartition, b-repartition])
--> none`), analyzer.Options{})
	var got []string
	for _, f := range rules.Check(a) {
		if f.Kind == "repartition-topic" {
			got = append(got, fmt.Sprint(f.Name, ":", f.Line))
		}
	}
	if want := []string{"a-repartition:7", "b-repartition:4"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
