package rules_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/internal/analysis/rules"
	"topolens/internal/testkit/fixture"
)

// warnedOfHiddenCount lists each finding whose fix has the warning, by its kind and its first subject.
func warnedOfHiddenCount(t *testing.T, a *analyzer.Analysis) []string {
	t.Helper()
	warned := map[string]bool{}
	for _, group := range rules.Check(a) {
		for _, f := range group.Each() {
			if strings.Contains(f.Fix, "withNumberOfPartitions") {
				warned[f.Kind+" "+string(f.Subjects[0])] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(warned))
}

func TestAdviceToDropARepartitionWarnsOfItsCount(t *testing.T) {
	topology := fixture.Topology(t, "testdata/changes/sizing-repartition-dropped.old.txt")
	// The other two repartitions are named after the steps that need them, so Kafka has added those.
	const topic = " topic:from-external-repartition"
	want := []string{"repartition-topic" + topic, "sub-topology-boundary" + topic, "undone-repartition" + topic}
	for _, counts := range []map[string]int{nil, {analyzer.Any: 3, "external": 12}, {analyzer.Any: 3, "from-external-repartition": 3}} {
		a := analyzer.Analyze(topology, analyzer.Options{Settings: analyzer.Settings{Partitions: counts}})
		if got := warnedOfHiddenCount(t, a); !slices.Equal(got, want) {
			t.Errorf("with %v: got %q", counts, got)
		}
	}
}

func TestNoWarningWhereNoInternalTopicFollows(t *testing.T) {
	// The first has a repartition() with only an output behind it. In the others, Kafka adds each repartition.
	for _, id := range []string{"repartition", "table-group-by", "foreign-key-join", "stream-outer-join", "needless-map"} {
		a := analyzer.Analyze(fixture.Parse(t, fixture.Written(t)[id].Describe), analyzer.Options{})
		if got := warnedOfHiddenCount(t, a); len(got) > 0 {
			t.Errorf("%s: %q", id, got)
		}
	}
}
