package rules_test

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/rules"
	"topolens/internal/format"
	"topolens/internal/testkit/fixture"
	"topolens/internal/testkit/ruletest"
	"topolens/internal/testkit/synthetic"
	"topolens/report"
	"topolens/topology"
)

func findingOf(a *analyzer.Analysis, rule string) *finding.Finding {
	all := rules.Check(a)
	if at := slices.IndexFunc(all, func(f finding.Finding) bool { return f.Kind == rule }); at >= 0 {
		return &all[at]
	}
	return nil
}

func TestEachRuleFiresOnItsCasesAndNotOnItsNearMisses(t *testing.T) {
	var trials []ruletest.Trial
	written := fixture.Written(t)
	for _, rule := range rules.All {
		for hit, fixtures := range map[bool][]rules.Fixture{true: rule.Fires, false: rule.Silent} {
			for _, f := range fixtures {
				c, ok := written[f.Case]
				if !ok {
					t.Fatalf("%s: no case %s", rule.ID, f.Case)
				}
				found := ruletest.IDs(rules.Check(c.Analyze(t, f.Settings)))
				trials = append(trials, ruletest.Trial{Rule: rule.ID, Hit: hit, Input: f.Case, Found: found})
			}
		}
	}
	// A description without line breaks or without its header looks damaged, but is complete.
	for file, hit := range map[string]bool{
		"bad/cut-off":         true,
		"bad/damaged-line":    true,
		"forms/newlines-lost": false,
		"forms/no-header":     false,
	} {
		found := rulesInSARIF(t, "testdata/"+file+".txt")
		trials = append(trials, ruletest.Trial{Rule: rules.Incomplete.ID, Hit: hit, Input: file, Found: found})
	}
	for stated, hit := range map[string]bool{"window:1h": true, "window:5m": false} {
		text := fixture.Snapshot(fixture.Sketch("<in AGGREGATE[totals]"), "store totals kind = window; store totals retention.ms = 300000")
		settings := analyzer.Settings{Stores: map[string]string{"totals": stated}}
		found := ruletest.IDs(rules.Check(analyzer.Analyze(fixture.Parse(t, text), analyzer.Options{Settings: settings})))
		trials = append(trials, ruletest.Trial{Rule: rules.Contradiction.ID, Hit: hit, Input: stated, Found: found})
	}
	ruletest.Demand(t, finding.OneTopology, trials)
}

// rulesInSARIF reads the SARIF output, as only that format lists the problems of a description under a rule.
func rulesInSARIF(t *testing.T, file string) (ids []string) {
	t.Helper()
	reports, unreadable := report.Read(fixture.Text(t, file), analyzer.Options{})
	text, unwritten := format.SARIF(reports)
	var log struct {
		Runs []struct{ Results []struct{ RuleID string } }
	}
	if err := errors.Join(unreadable, unwritten, json.Unmarshal([]byte(text), &log)); err != nil {
		t.Fatal(err)
	}
	for _, result := range log.Runs[0].Results {
		ids = append(ids, result.RuleID)
	}
	return ids
}

func TestRulesAreListedWorstFirst(t *testing.T) {
	for i, rule := range rules.All[1:] {
		if !rules.All[i].Severity.AtLeast(rule.Severity) {
			t.Errorf("%s comes too late", rule.ID)
		}
	}
}

func TestAWellMadeTopologyIsQuiet(t *testing.T) {
	written := fixture.Written(t)
	for _, id := range []string{
		"stateless-filter", "aggregation", "group-by-named", "foreign-key-join", "global-table", "payments-reconciler",
		"stream-outer-join-named", "repartition-for-two-steps", "processor-api-windows",
	} {
		for _, one := range rules.Check(written[id].Analyze(t, analyzer.Settings{})) {
			if one.Severity != finding.Info {
				t.Errorf("%s: %s", id, one.Message)
			}
		}
	}
}

func TestGroupByKeyIsSuggestedOnlyWhereItWouldHelp(t *testing.T) {
	written := fixture.Written(t)
	for id, want := range map[string]bool{
		"group-by":          true,
		"map-then-group-by": false,
		"stream-table-join": false,
		"table-group-by":    false,
		"needless-map":      false,
		"repartition":       false,
	} {
		fix := findingOf(written[id].Analyze(t, analyzer.Settings{}), "repartition-topic").Fix
		if strings.Contains(fix, "groupByKey") != want {
			t.Errorf("%s: %s", id, fix)
		}
	}
}

func TestARepartitionIsTracedBackToItsCause(t *testing.T) {
	// selectKey, then mapValues, then a join: the topic is named after the mapValues, which is not the cause.
	one := findingOf(fixture.Written(t)["stream-table-join"].Analyze(t, analyzer.Settings{}), "repartition-topic")
	var path []string
	for _, key := range one.Subjects[1:] {
		name, _ := topology.ParseGenerated(strings.TrimPrefix(string(key), "node:"))
		path = append(path, name.Prefix)
	}
	want := []string{"KSTREAM-KEY-SELECT", "KSTREAM-MAPVALUES", "KSTREAM-FILTER", "KSTREAM-SINK"}
	if !strings.HasSuffix(one.Message, "caused by selectKey #1.") || !slices.Equal(path, want) {
		t.Errorf("%s %v", one.Message, path)
	}
}

func TestSharedTasksAreCounted(t *testing.T) {
	text := `Topologies:
   Sub-topology: 0
    Source: KSTREAM-SOURCE-0000000000 (topics: [a, b, c, d])
      --> KSTREAM-SINK-0000000001
    Sink: KSTREAM-SINK-0000000001 (topic: out)
      <-- KSTREAM-SOURCE-0000000000`
	settings := analyzer.Settings{Partitions: map[string]int{analyzer.Any: 3}, Threads: 12}
	message := findingOf(analyzer.Analyze(fixture.Parse(t, text), analyzer.Options{Settings: settings}), "topics-share-tasks").Message
	const want = "Together they have 3 tasks. As separate streams they would have 12. The application has 9 idle threads."
	if !strings.HasSuffix(message, want) {
		t.Error(message)
	}

	// The join keeps orders and payments together, with 6 tasks; clicks has 4 partitions.
	written := fixture.Written(t)
	message = findingOf(written["merge-after-a-join"].Analyze(t, analyzer.Settings{}), "topics-share-tasks").Message
	namesOneOfTheJoined := strings.Contains(message, "orders") != strings.Contains(message, "payments")
	if !strings.HasSuffix(message, "Together they have 6 tasks. As separate streams they would have 10.") || !namesOneOfTheJoined {
		t.Error(message)
	}

	pattern := fixture.Parse(t, written["pattern"].Describe)
	message = findingOf(analyzer.Analyze(pattern, analyzer.Options{}), "topics-share-tasks").Message
	if strings.Contains(message, "separate streams") {
		t.Errorf("the topics are unknown: %s", message)
	}
	oneMatch := analyzer.Settings{Cluster: map[string]int{"audit.eu": 5}}
	if one := findingOf(analyzer.Analyze(pattern, analyzer.Options{Settings: oneMatch}), "topics-share-tasks"); one != nil {
		t.Errorf("one topic matches: %s", one.Message)
	}
}

func TestAMismatchIsNotForetoldMoreSurelyThanItIsKnown(t *testing.T) {
	c := fixture.Written(t)["mismatch-without-a-repartition"]
	for protocol, want := range map[string][2]bool{
		"":                       {true, true},
		analyzer.ClassicProtocol: {true, false},
		analyzer.StreamsProtocol: {false, false},
	} {
		message := findingOf(c.Analyze(t, analyzer.Settings{Protocol: protocol}), "co-partition-mismatch").Message
		got := [2]bool{strings.Contains(message, "depends on your Kafka Streams version"), strings.Contains(message, "group.protocol")}
		if got != want {
			t.Errorf("%q: %s", protocol, message)
		}
	}
}

func TestAnIgnoreStillMatchesAnInfo(t *testing.T) {
	loop := fixture.Topology(t, "testdata/cases/retry-loop.txt")
	for about, want := range map[string]int{"jobs-retry": 1, "jobs": 0} {
		settings := analyzer.Settings{Ignored: []analyzer.Ignore{{Rule: "topic-loop", About: about, Reason: "bounded"}}}
		if _, ignored := rules.CheckWithIgnored(analyzer.Analyze(loop, analyzer.Options{Settings: settings})); len(ignored) != want {
			t.Errorf("about %s: ignored %+v", about, ignored)
		}
	}
}

func TestALargeTopologyGivesAShortList(t *testing.T) {
	a := analyzer.Analyze(fixture.Parse(t, synthetic.Describe(35, 1)), analyzer.Options{})
	stores := findingOf(a, "store-changelog")
	if len(rules.Check(a)) > 10 || len(stores.Items) != 35 || !strings.HasPrefix(stores.Message, "35 stores") {
		t.Errorf("%d findings; %s", len(rules.Check(a)), stores.Message)
	}
}

func TestADroppedRepartitionShowsInTheNumbers(t *testing.T) {
	text := fixture.Text(t, "testdata/recorded/optimised-named-count.txt")
	// If three more numbers are used, the code itself has a repartition() there, and the named processor may be a custom one.
	for text, want := range map[string]bool{text: true, strings.ReplaceAll(text, "PROCESSOR-0000000002", "PROCESSOR-0000000005"): false} {
		if got := findingOf(analyzer.Analyze(fixture.Parse(t, text), analyzer.Options{}), "dropped-repartition"); (got != nil) != want {
			t.Errorf("got %+v for:\n%s", got, text)
		}
	}
}
