package conformance_test

import (
	"flag"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/internal/analysis/compare"
	"topolens/internal/testkit/fixture"
	"topolens/report"
	"topolens/topology"
)

var capturedAtLeast = flag.Int("snapshot-edits", 0, "the minimum number of edits of snapshots; they must have every kind of hidden edit")

// capturedEdit is what CapturedEdits.java records. Its versions are snapshots from the real agent.
type capturedEdit struct {
	edit
	Hidden string
	Places []string
}

// hiddenEdits has the mildest verdict for each edit in HiddenEdit.java, and the rules that may report it.
var hiddenEdits = map[string]struct {
	atLeast compare.Verdict
	rules   string
}{
	"STORE_KEY_SERDE":           {compare.Breaking, "serde-changed"},
	"STORE_VALUE_SERDE":         {compare.Breaking, "serde-changed"},
	"FIELD_RENAMED":             {compare.Breaking, "field-renamed"},
	"FIELD_REMOVED":             {compare.Breaking, "field-removed"},
	"FIELD_TYPE":                {compare.Caution, "type-changed"},
	"LOGGING":                   {compare.Caution, "store-kind-changed"},
	"CACHING":                   {compare.Caution, "store-setting-changed"},
	"IN_MEMORY":                 {compare.Caution, "store-format-changed"},
	"CHANGELOG_CONFIG":          {compare.Caution, "store-setting-changed"},
	"WINDOW_KIND":               {compare.Breaking, "window-kind-changed"},
	"WINDOW_SIZE":               {compare.Caution, "window-resized"},
	"GRACE":                     {compare.Caution, "window-changed"},
	"RETENTION":                 {compare.Caution, "retention-lengthened retention-shortened"},
	"JOIN_WINDOW":               {compare.Caution, "window-changed"},
	"SUPPRESS_TIME":             {compare.Caution, "operator-setting-changed"},
	"JOIN_TYPE":                 {compare.Caution, "operator-setting-changed"},
	"REPARTITION_SERDE":         {compare.Breaking, "serde-changed"},
	"REPARTITION_FIELD_RENAMED": {compare.Breaking, "field-renamed"},
	"REPARTITION_COUNT":         {compare.Breaking, "partitions-changed"},
	"REPARTITION_PARTITIONER":   {compare.Caution, "partitioner-changed"},
	"INPUT_SERDE":               {compare.Breaking, "serde-changed"},
	"EXTRACTOR":                 {compare.Caution, "operator-setting-changed"},
	"OUTPUT_SERDE":              {compare.Breaking, "serde-changed"},
	"OUTPUT_PARTITIONER":        {compare.Caution, "partitioner-changed"},
}

// factRules can report only a fact that a snapshot records.
var factRules = strings.Fields(`serde-changed field-renamed field-removed field-added type-changed schema-incompatible schema-evolved
	window-kind-changed window-resized window-changed operator-setting-changed store-format-changed store-setting-changed
	retention-lengthened retention-shortened partitioner-changed`)

var mildestFirst = []compare.Verdict{compare.Compatible, compare.Caution, compare.Breaking}

func isMilder(a, b compare.Verdict) bool {
	return slices.Index(mildestFirst, a) < slices.Index(mildestFirst, b)
}

// withoutFacts returns the plain description that a snapshot starts with.
func withoutFacts(t *testing.T, snapshot string) string {
	t.Helper()
	description, _, isSnapshot := strings.Cut(snapshot, "Topolens snapshot, version")
	if !isSnapshot {
		t.Fatalf("not a snapshot:\n%s", snapshot)
	}
	return description
}

// eachChange lists the changes one by one, also those that the answer groups.
func eachChange(c *report.Comparison) (all []compare.Change) {
	for _, group := range c.Changes {
		all = append(all, group.Each()...)
	}
	return all
}

// namesIn lists the stores, topics and nodes that a change is about. Internal topics have no prefix.
func namesIn(change compare.Change) []string {
	names := slices.Clone(change.Stores)
	for _, topic := range change.Topics {
		names = append(names, strings.TrimPrefix(topic, "app-"))
	}
	for _, subject := range change.Subjects {
		names = append(names, subject.Name())
	}
	return names
}

func (e capturedEdit) isReportedIn(c *report.Comparison) bool {
	want := hiddenEdits[e.Hidden]
	if e.Hidden == "GRACE" && slices.Contains(e.Edits, "OPTIMISE") {
		// The optimiser replaces the processors of a self-join, so the grace period shows only in the store's retention.
		want.rules += " retention-lengthened retention-shortened"
	}
	return slices.ContainsFunc(eachChange(c), func(change compare.Change) bool {
		isThere := slices.ContainsFunc(namesIn(change), func(name string) bool { return slices.Contains(e.Places, name) })
		return isThere && slices.Contains(strings.Fields(want.rules), change.Kind) && !isMilder(change.Severity, want.atLeast)
	})
}

// serdesOf lists the serdes of a store or an internal topic, and of each source and sink of a topic.
func serdesOf(version *topology.Topology, name string) (serdes []string) {
	all := []topology.Facts{version.Snapshot.Of(topology.OfStore, name), version.Snapshot.Of(topology.OfTopic, name)}
	for node := range version.Nodes() {
		if slices.Contains(node.Topics, name) {
			all = append(all, node.Facts)
		}
	}
	for _, facts := range all {
		serdes = append(serdes, facts[topology.KeySerdeKey]+" "+facts[topology.ValueSerdeKey])
	}
	slices.Sort(serdes)
	return serdes
}

// alarmsAboutFacts splits the changes about facts. A structural edit can really change a serde, because Kafka passes the Long serde of
// count() on to the operators after it. It changes no other fact.
func (e capturedEdit) alarmsAboutFacts(t *testing.T, c *report.Comparison) (isFounded bool, unfounded string) {
	t.Helper()
	old, updated := fixture.Parse(t, e.Old), fixture.Parse(t, e.Updated)
	differs := func(name string) bool { return !slices.Equal(serdesOf(old, name), serdesOf(updated, name)) }
	for _, change := range eachChange(c) {
		switch {
		case !slices.Contains(factRules, change.Kind):
		case change.Kind == "serde-changed" && slices.ContainsFunc(namesIn(change), differs):
			isFounded = true
		default:
			unfounded = change.Kind + ": " + change.Message
		}
	}
	return isFounded, unfounded
}

// TestCapturedEdits checks the verdicts for snapshots of random services.
func TestCapturedEdits(t *testing.T) {
	edits := fixture.Records[capturedEdit](t, filepath.Join(*records, "edits", "captured.jsonl"))
	var unreported, unreportedAmongOthers, falseAlarms, firstSnapshots share
	var plain, captured verdicts
	kinds := map[string]bool{}
	large := 0
	for _, e := range edits {
		if e.Nodes >= 500 {
			large++
		}
		first := compareTexts(t, withoutFacts(t, e.Updated), e.Updated, analyzer.Settings{})
		firstSnapshots.count(t, e.edit, len(first.Changes) > 0, "first snapshot", firstMessage(first))
		c := compareTexts(t, e.Old, e.Updated, analyzer.Settings{})
		if e.Hidden != "" {
			kinds[e.Hidden] = true
			class := &unreported
			if len(e.Edits) > 0 {
				class = &unreportedAmongOthers
			}
			class.count(t, e.edit, !e.isReportedIn(c), e.Hidden+" of "+strings.Join(e.Places, ", "), firstMessage(c))
			continue
		}
		changesSerde, unfounded := e.alarmsAboutFacts(t, c)
		// If a store's name moves to another operator, its facts really change.
		if e.Fate != "LOSES" {
			falseAlarms.count(t, e.edit, unfounded != "", "false alarm", unfounded)
		}
		if !changesSerde {
			plain.count(t, e.edit, compareTexts(t, withoutFacts(t, e.Old), withoutFacts(t, e.Updated), analyzer.Settings{}))
			captured.count(t, e.edit, c)
		}
	}
	if *capturedAtLeast > 0 && (len(edits) < *capturedAtLeast || large*20 < *capturedAtLeast || len(kinds) < len(hiddenEdits)) {
		t.Errorf("too few edits, large services or kinds of hidden edit")
	}
	t.Logf("%d edits, %d of them of 500 nodes or more, with %d kinds of hidden edit", len(edits), large, len(kinds))
	unreported.under(t, 0, "have only a hidden edit, which is missed, too mild or in the wrong place")
	unreportedAmongOthers.under(t, 0, "also have structural edits, and the hidden edit is missed, too mild or in the wrong place")
	falseAlarms.under(t, 1, "change no fact, and get a change about a fact")
	firstSnapshots.under(t, 0, "differ from their own plain description")
	if captured.missed.wrong+captured.passed.wrong > 0 {
		t.Error("a harmful edit gets too mild a verdict with snapshots")
	}
	for _, what := range slices.Sorted(maps.Keys(captured.byName())) {
		with, without := captured.byName()[what], plain.byName()[what]
		t.Logf("%s: %d of %d with snapshots, and %d without", what, with.wrong, with.of, without.wrong)
		// The generator does not know of every change of a key, so it may call a right alarm false.
		if with.wrong > without.wrong+with.of/200 {
			t.Errorf("snapshots make it worse: %s", what)
		}
	}
}
