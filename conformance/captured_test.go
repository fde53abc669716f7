package conformance_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/describe"
	"topolens/internal/analysis/compare"
	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/rules"
	"topolens/internal/testkit/fixture"
	"topolens/topology"
	"topolens/workspace"
)

// captured is a recorded program whose Describe is its snapshot, and which has no corrections.
type captured struct {
	fixture.Case
	plain fixture.Case
}

// eachCaptured runs a test for each file snapshots/NAME.txt, with the records in NAME.jsonl beside or above that file.
func eachCaptured(t *testing.T, test func(*testing.T, []captured)) {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(*records, "snapshots", "*.txt"))
	if len(files) == 0 {
		t.Fatalf("no snapshots in %s", *records)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) { test(t, readCaptured(t, file)) })
	}
}

func readCaptured(t *testing.T, file string) (all []captured) {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	byID := map[string]string{}
	for snapshot := range strings.SplitAfterSeq(string(text), "End of snapshot.\n") {
		if snapshot != "" {
			byID[fixture.Parse(t, snapshot).Snapshot.ApplicationID] = snapshot
		}
	}
	recorded := strings.TrimSuffix(file, ".txt") + ".jsonl"
	if _, err := os.Stat(recorded); err != nil {
		recorded = filepath.Join(*records, filepath.Base(recorded))
	}
	for _, c := range fixture.Cases(t, recorded) {
		one := captured{c, c}
		one.Describe = byID[c.ID]
		one.Corrections = analyzer.Settings{}
		fingerprint := func(text string) string { return describe.Fingerprint(fixture.Parse(t, text)) }
		if one.Describe == "" || fingerprint(one.Describe) != fingerprint(c.Describe) {
			t.Fatalf("%s has no snapshot of the recorded topology; run conformance/captured", c.ID)
		}
		all = append(all, one)
	}
	return all
}

func TestASnapshotAloneAgreesWithKafka(t *testing.T) {
	eachCaptured(t, func(t *testing.T, cases []captured) {
		var alone, settled, tolerated int
		for _, c := range cases {
			a := c.Analyze(t, analyzer.Settings{})
			if disagreement(c.Case, a)+wrongConfig(t, c.Case, a) == "" {
				alone++
			}
			if open := a.Assumptions(); len(open) > 0 {
				t.Errorf("%s: the snapshot leaves assumptions: %v", c.ID, open)
			}
			a = c.Analyze(t, withKafkasPicks(c.Case, a))
			switch fault := disagreement(c.Case, a) + wrongConfig(t, c.Case, a); {
			case fault == "":
				settled++
			case predictsFailure(a) && tolerated < len(cases)/1000: // see TestAgreement
				tolerated++
				t.Logf("%s: %s", c.ID, fault)
			default:
				t.Errorf("%s: %s", c.ID, fault)
			}
		}
		t.Logf("%d programs; exact from the snapshot alone, configs included: %d; and with Kafka's picks: %d", len(cases), alone, settled)
	})
}

// The corrections are what the author would put in topolens.yaml. They are true, so a snapshot must not call them wrong.
func TestTrueSettingsDoNotContradictASnapshot(t *testing.T) {
	eachCaptured(t, func(t *testing.T, cases []captured) {
		for _, c := range cases {
			for _, f := range rules.Contradictions(c.Analyze(t, c.plain.Corrections)) {
				t.Errorf("%s: %s", c.ID, f.Message)
			}
		}
	})
}

func TestASnapshotAgreesWithWhatTheNamesShow(t *testing.T) {
	eachCaptured(t, func(t *testing.T, cases []captured) {
		for _, c := range cases {
			for node := range fixture.Parse(t, c.Describe).Nodes() {
				if node.Kind == topology.Processor && node.RecordedOperator() == topology.Unknown {
					t.Errorf("%s: %s has no operator", c.ID, node.Name)
				}
				byName := node.OperatorByName()
				if byName != topology.Unknown && byName != topology.Table && byName != node.Operator() {
					t.Errorf("%s: %s is recorded as %s", c.ID, node.Name, node.Operator())
				}
			}
		}
	})
}

// A snapshot knows more, so it may add findings and drop false ones. But it must keep each error, and each pin that was offered.
func TestASnapshotLosesNoErrorAndNoPin(t *testing.T) {
	pins := func(a *analyzer.Analysis) (calls []string) {
		for _, name := range a.GeneratedNames() {
			if name.Pin != nil {
				calls = append(calls, name.Pin.Call+" "+name.Pin.Node.Name)
			}
		}
		return calls
	}
	eachCaptured(t, func(t *testing.T, cases []captured) {
		for _, c := range cases {
			plain, recorded := c.plain.Analyze(t, c.plain.Corrections), c.Analyze(t, analyzer.Settings{})
			kept := rules.Errors(recorded)
			for _, f := range rules.Errors(plain) {
				if !slices.ContainsFunc(kept, func(other finding.Finding) bool { return other.Kind == f.Kind }) {
					t.Errorf("%s: the snapshot loses %s", c.ID, f.Message)
				}
			}
			offered := pins(recorded)
			for _, pin := range pins(plain) {
				if !slices.Contains(offered, pin) {
					t.Errorf("%s: the snapshot offers %v, and not %s", c.ID, offered, pin)
				}
			}
		}
	})
}

func TestTheFirstSnapshotIsNoChange(t *testing.T) {
	application := func(text string) *workspace.Application {
		found, _ := describe.Read(text) // read already
		return workspace.Of("app", found...)
	}
	eachCaptured(t, func(t *testing.T, cases []captured) {
		for _, c := range cases {
			for _, old := range []string{c.plain.Describe, c.Describe} {
				result, err := compare.Judge(application(old), application(c.Describe), analyzer.Options{})
				if err != nil {
					t.Fatalf("%s: %v", c.ID, err)
				}
				for _, change := range result.Changes {
					t.Errorf("%s: %s", c.ID, change.Message)
				}
			}
		}
	})
}

// Each rule's own cases and near misses must also hold for their snapshots, with no setting about the code.
func TestTheRulesHoldForSnapshots(t *testing.T) {
	byID := map[string]captured{}
	for _, c := range readCaptured(t, fixture.Path("testdata/conformance/snapshots/written-kafka4.txt")) {
		byID[c.ID] = c
	}
	fires := func(rule, id string, settings analyzer.Settings) bool {
		a := byID[id].Analyze(t, analyzer.Settings{Cluster: settings.Cluster, Partitions: settings.Partitions})
		return slices.ContainsFunc(rules.Check(a), func(f finding.Finding) bool { return f.Kind == rule })
	}
	// The description or a setting hides these faults, and the snapshot shows them.
	revealed := map[string]string{
		"dead-end":           "stateless-operators", // a named mapValues has no successor
		"partitions-differ":  "repartition",         // the code sets no count, so the count on the cluster is wrong
		"invalid-topic-name": "illegal-store-name",  // the store does have a changelog
	}
	for _, rule := range rules.All {
		for _, f := range rule.Fires {
			if !fires(rule.ID, f.Case, f.Settings) {
				t.Errorf("%s is silent on %s", rule.ID, f.Case)
			}
		}
		for _, f := range rule.Silent {
			if want := revealed[rule.ID] == f.Case; fires(rule.ID, f.Case, f.Settings) != want {
				t.Errorf("%s fires on %s: want %t", rule.ID, f.Case, want)
			}
		}
	}
}
