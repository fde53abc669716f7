package matrix_test

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"topolens/topology"
)

func TestAClassHasThePropertiesThatItsLibraryWrites(t *testing.T) {
	t.Parallel()
	libraries, folder := newest(t).libraries(t), t.TempDir()
	if err := compile(folder, libraries, must(filepath.Glob("src/beans/beans/*.java"))(t)); err != nil {
		t.Fatal(err)
	}
	ran := jvm{options: []string{"-cp", joinPaths(folder, libraries), "beans.Main"}}.run(t, "test")
	snapshot := ran.topologies(t, 1)[0].Model.Snapshot
	for line := range strings.SplitSeq(strings.TrimSpace(ran.output), "\n") {
		parts := strings.Split(line, ";")
		if len(parts) != 4 {
			t.Fatalf("got the output\n%s", ran.output)
		}
		rules, id, order := topology.Rules(parts[0]), parts[2], parts[3]
		facts := snapshot.Of(topology.OfType, parts[1]).View(rules)
		names := slices.Sorted(strings.SplitSeq(order, ", "))
		idKey := topology.IDKey
		if rules == topology.JavaRules {
			idKey = topology.VersionKeyPrefix + "this"
		}
		if rules == topology.JavaRules || len(names) == 1 {
			order = ""
		}
		got := slices.Sorted(maps.Keys(facts.WithPrefix(topology.FieldKeyPrefix)))
		if !slices.Equal(got, names) || facts[topology.OrderKey] != order || facts[idKey] != id {
			t.Errorf("the library writes %s, and the snapshot has %v", line, facts)
		}
	}
}
