package topology_test

import (
	"testing"

	"topolens/internal/testkit/fixture"
	"topolens/topology"
)

func TestKafkaVersion(t *testing.T) {
	for text, want := range map[string]topology.KafkaVersion{
		"3.9.1": {Major: 3, Minor: 9}, "4.10.0-SNAPSHOT": {Major: 4, Minor: 10}, "7.1.2-ccs": {Major: 3, Minor: 1}, "unknown": {},
	} {
		snapshot := fixture.Parse(t, fixture.Snapshot(fixture.Sketch("<in >out"), "application app kafka.version = "+text)).Snapshot
		if got := snapshot.KafkaVersion(); got != want || got.IsBefore(3, 2) != (want.Minor == 1) {
			t.Errorf("%s: got %v", text, got)
		}
	}
}
