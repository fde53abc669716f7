package upgrade_test

import (
	"slices"
	"strings"
	"testing"

	"topolens/testkit/fixture"
	"topolens/upgrade"
)

// The lineage does not follow a processor that only may write a table's store. A comparison must.
func TestAPossibleWriterOfAStoreCountsAsOne(t *testing.T) {
	old := fixture.Text(t, "testdata/large/feedback.txt")
	// A map, which may change the key, replaces a mapValues before the processor that uses the store "drivers".
	c := compare(t, old, strings.ReplaceAll(old, "KSTREAM-MAPVALUES-0000000375", "KSTREAM-MAP-0000000375"))
	isAboutDrivers := func(change upgrade.Change) bool {
		return change.Kind == "store-rekeyed" && slices.Contains(change.Stores, "drivers")
	}
	if !slices.ContainsFunc(c.Changes, isAboutDrivers) {
		t.Errorf("got %v", kinds(c.Changes))
	}
}
