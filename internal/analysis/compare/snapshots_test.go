package compare_test

import (
	"slices"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/internal/analysis/compare"
	"topolens/internal/input"
	"topolens/internal/testkit/fixture"
	"topolens/internal/testkit/ruletest"
)

const (
	windowedSum = "<a |r sum[s] >o"
	source      = "node KSTREAM-SOURCE-0000000000 "
	sink        = "node KSTREAM-SINK-0000000005 "
	topicR      = "topic r-repartition "

	factsOfSum = source + "value.serde = Json;" + source + "timestamp.extractor = Fail;" +
		sink + "value.serde = Json;" + sink + "partitioner = none;" +
		topicR + "partitions = none;" + topicR + "partitioner = none;" + topicR + "value.serde = Json;" + topicR + "value.type = Order;" +
		"node sum operator = aggregate; node sum window = tumbling; node sum window.size.ms = 60000; node sum grace.ms = 5000;" +
		"node sum emit = on-update; store s kind = window; store s window.size.ms = 60000; store s retention.ms = 65000;" +
		"store s engine = rocksdb; store s format = timestamped; store s caching = true; store s logging = true;" +
		"store s source.topic = none; store s key.serde = Json; store s key.type = Id; store s value.serde = Json;" +
		"store s value.library = com.fasterxml.jackson.databind; store s value.type = Total;" +
		"type Id kind = class; type Id field.id = int; type Order kind = class; type Order field.cents = long;" +
		"type Total kind = class; type Total field.cents = long; type Total field.status = Status;" +
		"type Status kind = enum; type Status constant.OPEN = 0; type Status constant.PAID = 1;" +
		"application app processing.guarantee = at_least_once; application app num.stream.threads = 1"

	producerDefault = "application app partitioner.class = none"

	ownSerde = "store s value.serde = a.Json; store s value.calls = Mapper.write"

	asAvro       = `store s value.type = A; type A kind = avro; type A schema = {"type":"record","name":"A","fields":[]}`
	withDefault  = `type A schema = {"type":"record","name":"A","fields":[{"name":"n","type":"int","default":0}]}`
	withRegistry = ";store s value.serde = io.confluent.kafka.serializers.KafkaAvroSerializer"
)

// editsOfFacts has, for each edit, the facts that both versions have, the new facts, and each change as RULE:SEVERITY.
var editsOfFacts = []struct{ both, edit, want string }{
	{"", "", ""},
	{"", "store s value.serde = Smile", "serde-changed:breaking"},
	{"", "store s value.library = com.google.gson", "serde-changed:breaking"},
	{"", topicR + "value.serde = Smile", "serde-changed:breaking"},
	{"", source + "value.serde = Smile", "serde-changed:breaking"},
	{"", sink + "value.serde = Smile", "serde-changed:breaking"},
	{"", "store s value.serde = unknown", ""},
	{"", "store s value.library", "serde-changed:breaking"},
	{"", topicR + "value.library = java.io", "serde-changed:breaking"},
	{"", "store s value.deserializer = Other", "serde-changed:breaking"},
	{"store s value.serde = a.XSerializer", "store s value.deserializer = a.XDeserializer", ""},
	{
		ownSerde, "store s value.deserializer = a.Reader; store s value.calls = Base64.decode",
		"serde-changed:breaking serde-code-changed:caution",
	},
	{ownSerde, "store s value.calls = Mapper.write, Deflater.new", "serde-code-changed:caution"},
	{ownSerde, "store s value.calls = unknown", ""},
	{ownSerde, "store s value.serde = b.Moved", "serde-renamed:breaking"},
	{ownSerde, "store s value.serde = b.Moved; type Total field.cents", "field-removed:breaking serde-renamed:breaking"},
	{ownSerde, "store s value.serde = b.Moved; store s value.calls = Mapper.writeText", "serde-changed:breaking"},
	{ownSerde, "store s value.serde = b.Moved; store s value.library = com.google.gson", "serde-changed:breaking"},
	{ownSerde, "store s value.serde = b.Moved; store s value.type = Order", "serde-changed:breaking"},
	{ownSerde, "store s value.serde = a.Zip(a.Json)", "serde-changed:breaking"},
	{ownSerde + ";store s value.calls = none", "store s value.serde = b.Moved", "serde-changed:breaking"},
	{
		ownSerde + ";store s value.serde = a.Zip(org.apache.kafka.LongSerializer)",
		"store s value.serde = a.Zip(org.springframework.ToStringSerializer)", "serde-changed:breaking",
	},

	{"", "type Total field.cents; type Total field.amount = long", "field-renamed:breaking"},
	{"", "type Order field.cents; type Order field.amount = long", "field-renamed:breaking"},
	{"", "type Total field.cents; type Total field.amount = long; type Total alias.cents = amount", "field-renamed:caution"},
	{"", "type Id field.id; type Id field.number = int; type Id alias.id = number", "field-renamed:breaking"},
	{"", "type Total field.cents", "field-removed:breaking"},
	{"", "type Status constant.PAID", "field-removed:breaking"},
	{"", "type Total field.count = int", "field-added:caution"},
	{"", "type Id field.region = java.lang.String", "field-added:breaking"},
	{"", "type Total field.cents = double", "type-changed:caution"},
	{"", "type Total field.cents = Order", "type-changed:breaking"},
	{"", "type Id field.id = long", "type-changed:caution"},
	{"", "type Id field.id = java.lang.String", "type-changed:breaking"},
	{"type Id order = a, b", "type Id order = b, a", "type-changed:breaking"},
	{"type Total order = cents, status", "type Total order = status, cents", ""},
	{"", topicR + "value.type = java.lang.String", "type-changed:breaking"},
	{"", "type Status constant.OPEN = 1; type Status constant.PAID = 0", ""}, // Jackson stores the name.
	{"store s value.library", "type Status constant.OPEN = 1; type Status constant.PAID = 0", "type-changed:caution"},

	{asAvro + withRegistry, withDefault, "schema-evolved:compatible"},
	{asAvro, withDefault, "type-changed:caution"},
	{asAvro, strings.Replace(withDefault, `,"default":0`, "", 1), "schema-incompatible:breaking"},

	{"", "node sum window = session; store s kind = session", "window-kind-changed:breaking"},
	{"", "node sum window.size.ms = 90000; store s window.size.ms = 90000; store s retention.ms = 95000",
		"retention-lengthened:caution window-resized:breaking"},
	{"", "node sum window.size.ms = 9000; store s window.size.ms = 9000; store s retention.ms = 14000", "window-resized:breaking"},
	{"", "store s window.size.ms = 30000", "window-resized:breaking"},
	{"", "node sum grace.ms = 0; store s retention.ms = 60000", "retention-shortened:caution window-changed:caution"},
	{"", "store s retention.ms = 60000", "retention-shortened:breaking"},
	{"", "node sum emit = on-window-close", "operator-setting-changed:caution store-format-changed:caution"},
	{"store s engine = in-memory", "node sum emit = on-window-close", "operator-setting-changed:caution"},
	{"", source + "timestamp.extractor = Wallclock", "operator-setting-changed:caution"},

	{"", topicR + "partitioner = ByRegion", "partitioner-changed:breaking"},
	{producerDefault, "application app partitioner.class = ByRegion", "partitioner-changed:breaking"},
	{producerDefault + ";" + topicR + "partitioner = Own", "application app partitioner.class = ByRegion", "setting-changed:caution"},
	{"", sink + "partitioner = ByRegion", "partitioner-changed:caution"},
	{topicR + "partitions = 4", topicR + "partitions = 8", "partitions-changed:breaking"},
	{"", topicR + "partitions = 8", "partitions-changed:breaking partitions-may-change:caution"},
	{topicR + "partitions = 8", topicR + "partitions = none", "partitions-changed:breaking partitions-may-change:caution"},
	{topicR + "partitions = 8", topicR + "partitions = unknown", ""},

	{"", "store s logging = false", "store-kind-changed:caution"},
	{"store s logging = false", "store s logging = true", "store-kind-changed:breaking"},
	{"store s logging = false", "store s logging = unknown", ""},
	{"store s kind = versioned", "store s kind = key-value", "store-format-changed:caution"},
	{"", "store s engine = in-memory", "store-format-changed:caution"},
	{"", "store s format = plain", "store-format-changed:caution"},
	{"", "store s caching = false", "store-setting-changed:caution"},
	{"", "store s changelog.segment.ms = 1000", "store-setting-changed:caution"},

	{"", "application app processing.guarantee = exactly_once_v2", "setting-changed:caution"},
	{"", "application app num.stream.threads = 4", "setting-changed:compatible"},
	{"", "application app kafka.version = 4.4.1", "setting-changed:compatible"},
	{"", "application app kafka.version = 4.5.0", "setting-changed:caution"},
	{"application app later.setting = 1", "application app later.setting = 2", "setting-changed:caution"},
}

func judgeTexts(t *testing.T, old, updated string) *compare.Result {
	t.Helper()
	before, err := input.Read(input.File{Label: "app", Text: old})
	if err != nil {
		t.Fatal(err)
	}
	after, err := input.Read(input.File{Label: "app", Text: updated})
	if err != nil {
		t.Fatal(err)
	}
	result, err := compare.Judge(before[0], after[0], analyzer.Options{Settings: analyzer.Settings{Protocol: "classic"}})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func snapshotOfSum(facts ...string) string {
	return fixture.Snapshot(fixture.Sketch(windowedSum), append([]string{factsOfSum}, facts...)...)
}

func TestJudgesEachEditOfAFact(t *testing.T) {
	for _, e := range editsOfFacts {
		var got []string
		for _, change := range judgeTexts(t, snapshotOfSum(e.both), snapshotOfSum(e.both, e.edit)).Changes {
			got = append(got, change.Kind+":"+string(change.Severity))
		}
		slices.Sort(got)
		if strings.Join(got, " ") != e.want {
			t.Errorf("%s: got %v, want %s", e.edit, got, e.want)
		}
	}
}

// trialsOfFacts uses each edit as a hit of its rules, and as a near miss of the rules of the edit before it.
func trialsOfFacts(t *testing.T) (trials []ruletest.Trial) {
	t.Helper()
	for i, e := range editsOfFacts {
		found := ruletest.IDs(judgeTexts(t, snapshotOfSum(e.both), snapshotOfSum(e.both, e.edit)).Changes)
		for wanted := range strings.FieldsSeq(e.want + " " + editsOfFacts[max(0, i-1)].want) {
			rule, _, _ := strings.Cut(wanted, ":")
			trials = append(trials, ruletest.Trial{Rule: rule, Hit: strings.Contains(e.want, rule+":"), Input: e.edit, Found: found})
		}
	}
	unchanged := judgeTexts(t, snapshotOfSum(), snapshotOfSum())
	return append(trials, ruletest.Trial{Rule: "setting-changed", Found: ruletest.IDs(unchanged.Changes)})
}

func TestTheFirstSnapshotIsNoChange(t *testing.T) {
	for _, e := range editsOfFacts {
		versions := []string{fixture.Sketch(windowedSum), snapshotOfSum(e.both, e.edit)}
		for range 2 {
			result := judgeTexts(t, versions[0], versions[1])
			if len(result.Changes) > 0 || result.Unchecked == nil || !strings.Contains(result.Unchecked.Message, "plain description") {
				t.Errorf("%s: changes %v, unchecked %v", e.edit, result.Changes, result.Unchecked)
			}
			slices.Reverse(versions)
		}
	}
}

func TestSaysWhichFactsAreUnchecked(t *testing.T) {
	if unchecked := judgeTexts(t, snapshotOfSum(), snapshotOfSum()).Unchecked; unchecked != nil {
		t.Errorf("every fact is known, but got %v", unchecked)
	}
	for line := range strings.SplitSeq(factsOfSum, ";") {
		key, _, _ := strings.Cut(line, " = ")
		if strings.Contains(key, "constant.") {
			continue // Jackson stores the names of constants, and those are known.
		}
		for _, versions := range [][2]string{{key + " = unknown", ""}, {"", key + " = unknown"}} {
			result := judgeTexts(t, snapshotOfSum(versions[0]), snapshotOfSum(versions[1]))
			if result.Unchecked == nil || len(result.Changes) > 0 {
				t.Errorf("%q: unchecked %v, changes %v", versions, result.Unchecked, result.Changes)
			}
		}
	}
}

func TestAChangedFieldIsOneChangeForAllItsStores(t *testing.T) {
	shared := topicR + "value.type = java.util.List<Total>"
	result := judgeTexts(t, snapshotOfSum(shared), snapshotOfSum(shared, "type Total field.cents"))
	if len(result.Changes) != 1 || !slices.Equal(result.Changes[0].Topics, []string{"app-s-changelog", "app-r-repartition"}) {
		t.Fatalf("got %+v", result.Changes)
	}
	// Draining is enough for the topic. Only the user knows whether the store needs a reset.
	p := result.Plan
	if len(p.Reset) > 0 || !slices.Equal(p.MayNeedReset, []string{"app-s-changelog"}) ||
		!slices.Equal(p.Drain, []string{"app-r-repartition"}) {
		t.Errorf("got the plan %+v", p)
	}
}

func TestARenamedStoreMayChangeButAShiftedStoreMayNot(t *testing.T) {
	version := func(sketch, store, size, serde string) string {
		return fixture.Snapshot(fixture.Sketch(sketch), "node sum window = tumbling; node sum window.size.ms = "+size,
			"store "+store+" value.serde = "+serde)
	}
	for _, c := range []struct{ old, updated, want string }{
		{version("<a sum[s]", "s", "1", "A"), version("<a sum[t]", "t", "2", "B"), "store-renamed window-changed"},
		{
			version("<a AGGREGATE[] sum", "KSTREAM-AGGREGATE-STATE-STORE-0000000001", "1", "A"),
			version("<a PEEK AGGREGATE[] sum", "KSTREAM-AGGREGATE-STATE-STORE-0000000002", "1", "B"),
			"store-renamed serde-changed steps-added",
		},
	} {
		if got := strings.Join(ruletest.IDs(judgeTexts(t, c.old, c.updated).Changes), " "); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestARenamedSerdeIsOneAmbiguousChange(t *testing.T) {
	using := func(class string) string {
		return snapshotOfSum(ownSerde, "store s value.serde = a.Zip("+class+")",
			topicR+"value.calls = Mapper.write", topicR+"value.serde = "+class,
			source+"value.calls = Mapper.read", source+"value.serde = "+class+"$Reader")
	}
	result := judgeTexts(t, using("a.Json"), using("b.Jackson"))
	if len(result.Changes) != 1 || len(result.Changes[0].Items) > 0 {
		t.Fatalf("got %+v", result.Changes)
	}
	change := result.Changes[0]
	if !change.Ambiguous || !slices.Equal(change.Topics, []string{"app-s-changelog", "app-r-repartition", "a"}) {
		t.Errorf("got %+v", change)
	}
	if !strings.Contains(change.Message, "a.Json to b.Jackson and a.Json$Reader to b.Jackson$Reader.") {
		t.Errorf("got %s", change.Message)
	}
}

func TestASerdeChangeNamesTheCallerOfAHelper(t *testing.T) {
	old := fixture.Text(t, "testdata/snapshots/depot.txt")
	const line = "store routes value.serde = "
	updated := strings.Replace(old, line, line+"org.springframework.", 1) + fixture.Text(t, "testdata/snapshots/depot.sources")
	changes := judgeTexts(t, old, updated).Changes
	if len(changes) != 1 || !strings.Contains(changes[0].Message, "(called from Shelves.java:") {
		t.Errorf("got %+v", changes)
	}
}
