package analyzer_test

import (
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/internal/testkit/fixture"
)

func TestWithoutCountsThereIsAFormula(t *testing.T) {
	for file, want := range map[string]string{
		"testdata/forms/clean.txt":             "2 × max(shop.orders.eu, shop.orders.us)",
		"web/examples/foreign-key-join.txt":    "orders + customers",
		"web/examples/payments-reconciler.txt": "repayments + max(bank-transactions, repayments) + bank-transactions",
	} {
		if got := analyze(t, file).Sizing; got.Formula != want || got.MaxThreads != nil {
			t.Errorf("%s: %+v", file, got)
		}
	}
}

func TestOneUnknownCountLeavesWhatDependsOnItUnknown(t *testing.T) {
	top := fixture.Topology(t, "web/examples/foreign-key-join.txt")
	a := analyzer.Analyze(top, analyzer.Options{Settings: analyzer.Settings{Partitions: map[string]int{"orders": 5}}})
	if subs := a.Sizing.SubTopologies; a.Summary.Tasks != nil || subs[0].Tasks == nil || *subs[0].Tasks != 5 || subs[1].Tasks != nil {
		t.Errorf("%+v", a.Sizing)
	}
}

func TestIdleThreads(t *testing.T) {
	c := fixture.Written(t)["group-by"] // two sub-topologies of six tasks
	for threads, want := range map[int]int{3: 0, 4: 0, 5: 3} {
		if got := c.Analyze(t, analyzer.Settings{Instances: 3, Threads: threads}).Sizing.IdleThreads; got == nil || *got != want {
			t.Errorf("3 × %d: got %v, want %d", threads, got, want)
		}
	}
}

func TestRetentions(t *testing.T) {
	for text, want := range map[string]int64{
		"window:250ms":   250,
		"session:1h30m":  5_400_000,
		"window:1d + 5s": 86_405_000,
		"window:0s":      0,
	} {
		if got, err := analyzer.ParseStoreType(text); err != nil || *got.RetentionMs != want {
			t.Errorf("%s: %+v, %v", text, got, err)
		}
	}
	for _, text := range []string{"windowed", "window:5", "window:1.5h", "window:-1h", "key-value:1h", "window:999999999999d"} {
		if got, err := analyzer.ParseStoreType(text); err == nil || got.RetentionMs != nil {
			t.Errorf("%s: %+v", text, got)
		}
	}
}

func TestACountByChanceSaysSoBeforeItIsKnown(t *testing.T) {
	c := fixture.Written(t)["size-is-not-passed-on-after-a-join"]
	known := c.Analyze(t, analyzer.Settings{})
	unknown := analyzer.Analyze(fixture.Parse(t, c.Describe), analyzer.Options{})
	ranges := 0
	for i, topic := range known.InternalTopics {
		if topic.Count.IsByChance() {
			ranges++
			if !strings.HasPrefix(unknown.InternalTopics[i].Formula, "up to ") {
				t.Errorf("%s gets %s, but its formula is %s", topic.Name, topic.Count, unknown.InternalTopics[i].Formula)
			}
		}
	}
	if ranges == 0 {
		t.Error("the case has no range")
	}
}
