package compare_test

import (
	"slices"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/internal/analysis/compare"
	"topolens/internal/testkit/fixture"
)

// The lineage ignores a processor that may or may not write to a table's store. A comparison must include that processor.
func TestAPossibleWriterOfAStoreCountsAsOne(t *testing.T) {
	old := fixture.Text(t, "testdata/large/feedback.txt")
	// A map, which may change the key, replaces a mapValues before the processor that uses the store "drivers".
	c := compareTexts(t, old, strings.ReplaceAll(old, "KSTREAM-MAPVALUES-0000000375", "KSTREAM-MAP-0000000375"))
	isAboutDrivers := func(change compare.Change) bool {
		return change.Kind == "store-rekeyed" && slices.Contains(change.Stores, "drivers")
	}
	if !slices.ContainsFunc(c.Changes, isAboutDrivers) {
		t.Errorf("got %v", kinds(c.Changes))
	}
}

// A name hides the operator, so "tidy" may be the same selectKey or a filter.
func TestAKeyChangeInThePlaceOfANamedProcessor(t *testing.T) {
	const output, store = "caution: steps-replaced topic-rekeyed?", "caution: key-may-change? steps-replaced"
	for _, e := range []edit{
		{"<a tidy >o", "<a KEY-SELECT >o", output},
		{"<a tidy FILTER >o", "<a MAP FILTER >o", output},
		{"<a MAP tidy >o", "<a MAP FLATMAP >o", output},
		{"<a tidy x[s]", "<a MAP x[s]", store},
		// A repartition() call needs no key change before it.
		{"<a tidy |r >o", "<a KEY-SELECT |r >o", output + "; drain app-r-repartition"},
		// The map alone would make Kafka add the repartition.
		{"<a MAP tidy |s REDUCE[s]", "<a MAP KEY-SELECT |s REDUCE[s]", store + " topic-rekeyed?; drain app-s-repartition"},
		// Nothing else can have caused the repartition, so the named processor changes the key.
		{"<a FILTER pick |s REDUCE[s] >o", "<a FILTER KEY-SELECT |s REDUCE[s] >o", "compatible: steps-replaced"},
		// A later key change decides the key.
		{"<a tidy FILTER MAP >o", "<a KEY-SELECT FILTER MAP >o", "compatible: steps-replaced"},
		{"<a tidy >o", "<a FILTER >o", "compatible: steps-replaced"},
	} {
		checkEdits(t, analyzer.Settings{}, []edit{e, {e.updated, e.old, e.want}})
	}
}
