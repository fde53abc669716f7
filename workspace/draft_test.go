package workspace_test

import (
	"maps"
	"testing"

	"topolens/analyzer"
	"topolens/workspace"
)

func TestARecordKeepsNoWrongCount(t *testing.T) {
	typed := analyzer.Settings{Partitions: map[string]int{"a": -1, "b": 6}, Instances: -1, Threads: 4}
	got := workspace.Draft{}.Of(&workspace.Application{}, analyzer.Options{Settings: typed}).Settings
	if !maps.Equal(got.Partitions, map[string]int{"b": 6}) || got.Instances != 0 || got.Threads != 4 {
		t.Errorf("%+v", got)
	}
}
