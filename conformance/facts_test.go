package conformance_test

import (
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/internal/analysis/compare"
	"topolens/internal/testkit/fixture"
	"topolens/report"
)

// observed is what FactUpgrades.java records for one change, which also explains the results.
type observed struct {
	ID                        string
	Partitions                int
	Before, OldAlways         []string
	Local, Restored           deployed
	TopicsBefore, TopicsAfter map[string]any
}

type deployed struct {
	Result, Failure string
	Output          []string
	Restores        bool
}

func (d deployed) is(results ...string) bool { return slices.Contains(results, d.Result) }
func (d deployed) fails() bool               { return d.Failure != "" }

func (o observed) isKept() bool { return o.Local.is("KEPT") && o.Restored.is("KEPT") }

// factChange has the snapshots of both versions from the real agent, and what a real broker did.
type factChange struct {
	observed
	Old, Updated string
}

func factChanges(t *testing.T, release string) (all []factChange) {
	t.Helper()
	snapshots := fixture.Records[factChange](t, filepath.Join(*records, "upgrades", "snapshots-"+release+".jsonl"))
	for i, o := range fixture.Records[observed](t, filepath.Join(*records, "upgrades", "facts-"+release+".jsonl")) {
		if snapshots[i].ID != o.ID {
			t.Fatalf("%s has the snapshots of %s", o.ID, snapshots[i].ID)
		}
		all = append(all, factChange{o, snapshots[i].Old, snapshots[i].Updated})
	}
	return all
}

func (f factChange) compare(t *testing.T) *report.Comparison {
	t.Helper()
	return compareTexts(t, f.Old, f.Updated, analyzer.Settings{Partitions: map[string]int{"*": f.Partitions}})
}

// deserved has the verdict and the rule for each change. The first pattern that matches its id applies.
// A verdict is stricter than the outcome where a snapshot cannot show that the change is harmless, such as a serde's configuration.
var deserved = []struct {
	ids     string
	verdict compare.Verdict
	rule    string
}{
	{`.*-unchanged|plain-to-plain|tumbling-to-tumbling|hopping-to-hopping|sliding-to-sliding|session-to-session`, compare.Compatible, ""},
	{`(plain|tumbling|hopping|sliding|session)-to-.*`, compare.Breaking, "window-kind-changed"},
	{`(sliding-)?size-.*|advance-.*`, compare.Breaking, "window-resized"},
	{`gap-.*|grace-.*|join-window-.*`, compare.Caution, "window-changed"},
	{`(session-)?retention-longer.*`, compare.Caution, "retention-lengthened"},
	{`retention-shorter.*`, compare.Breaking, "retention-shortened"},
	{`extractor-.*|emit-.*|suppress-.*|table-join-.*`, compare.Caution, "operator-setting-changed"},
	{`stream-join-inner-to-left`, compare.Breaking, "store-renamed"},

	{`logging-off|source-reuse-on`, compare.Caution, "store-kind-changed"},
	{`logging-on|source-reuse-off`, compare.Breaking, "store-kind-changed"},
	{`caching-.*|changelog-config`, compare.Caution, "store-setting-changed"},
	{`key-value-to-versioned`, compare.Caution, "store-versioned"},
	{`rocksdb-to-.*|memory-to-.*|versioned-to-.*|(store|supplier)-.*-to-.*`, compare.Caution, "store-format-changed"},
	{`exactly-once-.*|topic-setting`, compare.Caution, "setting-changed"},
	{`topic-prefix`, compare.Breaking, "prefix-changed"},

	{`count-.*-as-it-was`, compare.Compatible, ""},
	{`count-.*`, compare.Breaking, "partitions-changed"},
	{`(repartition|producer)-partitioner`, compare.Breaking, "partitioner-changed"},
	{`output-partitioner`, compare.Caution, "partitioner-changed"},

	{`.*-serde.*|library-.*`, compare.Breaking, "serde-changed"},
	{`json-reordered|json-key-order-pinned|json-renamed-with-property`, compare.Compatible, ""},
	{`json-renamed-with-alias`, compare.Caution, "field-renamed"},
	{`json-(key-)?class-renamed`, compare.Caution, "type-changed"},
	{`json-.*renamed.*|json-alias-rolled-back`, compare.Breaking, "field-renamed"},
	{`json-removed-.*|json-constant-removed`, compare.Breaking, "field-removed"},
	{`json-added|json-constant-added`, compare.Caution, "field-added"},
	{`json-key-added`, compare.Breaking, "field-added"},
	{`json-type-widened`, compare.Caution, "type-changed"},
	{`json-type-throws|json-key-.*|avro-key-promoted`, compare.Breaking, "type-changed"},

	// Neither serde is known to use a schema registry, so no change of an Avro schema is compatible.
	{`(raw-)?avro-(added-with-default|reordered|promoted-.*)`, compare.Caution, "type-changed"},
	{`(raw-)?avro-(added-without-default|type-changed|renamed)`, compare.Breaking, "schema-incompatible"},
	{`(raw-)?avro-renamed-with-alias`, compare.Caution, "field-renamed"},
	{`(raw-)?avro-renamed-with-default`, compare.Breaking, "field-renamed"},
	{`(raw-)?avro-removed|protobuf-removed`, compare.Caution, "field-removed"},
	{`protobuf-(added|renamed)`, compare.Compatible, "schema-evolved"},
	{`protobuf-int32-to-int64`, compare.Caution, "type-changed"},
	{`protobuf-.*`, compare.Breaking, "schema-incompatible"},
}

func rulesOf(c *report.Comparison) (rules []string) {
	for _, change := range eachChange(c) {
		rules = append(rules, string(change.Severity)+" "+change.Kind)
	}
	return rules
}

// TestFactChanges checks each verdict and plan against what happened on the broker, in both Kafka releases.
func TestFactChanges(t *testing.T) {
	for _, release := range []string{"kafka3", "kafka4"} {
		changes := factChanges(t, release)
		if len(changes) < 150 {
			t.Errorf("only %d changes for %s", len(changes), release)
		}
		for _, f := range changes {
			t.Run(release+"/"+f.ID, func(t *testing.T) {
				c := f.compare(t)
				checkDeserved(t, f.ID, c)
				checkFitsOutcome(t, f.observed, c)
				if warning := findKind(c, "steps-rewired"); warning != "" {
					t.Errorf("no operator moves, but: %s", warning)
				}
				if c.Unchecked != nil {
					t.Errorf("the agent left something unknown: %s", c.Unchecked.Message)
				}
			})
		}
	}
}

func checkDeserved(t *testing.T, id string, c *report.Comparison) {
	t.Helper()
	for _, want := range deserved {
		if !regexp.MustCompile("^(" + want.ids + ")$").MatchString(id) {
			continue
		}
		hasRule := slices.Contains(rulesOf(c), string(want.verdict)+" "+want.rule) || want.rule == "" && len(c.Changes) == 0
		if c.Verdict != want.verdict || !hasRule {
			t.Errorf("want %s %s, got %q: %s", want.verdict, want.rule, rulesOf(c), firstMessage(c))
		}
		return
	}
	t.Error("no verdict is listed")
}

// checkFitsOutcome needs no list of verdicts, so a wrong entry in that list cannot hide a harmful change.
func checkFitsOutcome(t *testing.T, o observed, c *report.Comparison) {
	t.Helper()
	if !o.isKept() && c.Verdict == compare.Compatible {
		t.Errorf("compatible, but %s with local state and %s after a restore", o.Local.Result, o.Restored.Result)
	}
	onlyLocalHarm := !o.Local.is("KEPT") && o.Restored.is("KEPT") || o.Local.fails() && !o.Restored.fails()
	if onlyLocalHarm && !c.Plan.WipeLocalState {
		t.Errorf("%s with local state, which the plan does not delete", o.Local.Result)
	}
	if o.Restored.is("FAILS_AT_START") && c.Verdict != compare.Breaking {
		t.Errorf("%s, but it cannot start", c.Verdict)
	}
	if !o.isKept() && strings.Contains(o.ID, "repartition") && len(c.Plan.Drain) == 0 {
		t.Error("the unread records are harmed, and the plan does not drain them")
	}
}

// predictions has what must have happened on the broker if a message contains the phrase.
var predictions = map[string]func(observed) bool{
	"fails at start-up":                          func(o observed) bool { return o.Local.is("FAILS_AT_START") },
	"is expected to fail at start-up":            func(o observed) bool { return o.Restored.is("FAILS_AT_START") },
	"is expected to fail when it reads":          failsOnRecord,
	"is expected to fail on existing data":       failsOnRecord,
	"fails on them, or silently reads wrong":     failsOrIsWrong,
	"fails, or silently loses the state":         failsOrIsWrong,
	"emits records early, or stops":              failsOrIsWrong,
	"fails on the unknown field, or silently":    func(o observed) bool { return o.Restored.fails() || differsFromOld(o) },
	"fails on them, or reads wrong values":       func(o observed) bool { return o.Restored.fails() || differsFromOld(o) },
	"would contain two formats":                  differsFromOld,
	"without a match now give different results": differsFromOld,

	"get wrong results, with no error":       isSilentlyWrong,
	"misses the earlier records":             isSilentlyWrong,
	"silently reads the field's default":     isSilentlyWrong,
	"silently loses or misreads":             isSilentlyWrong,
	"silently loses the existing values":     isSilentlyWrong,
	"does not have its state":                isSilentlyWrong,
	"so records go to different windows":     isSilentlyWrong,
	"A scan of the store can fail":           func(o observed) bool { return isLost(o) || failsOnRecord(o) },
	"cannot use the existing files":          func(o observed) bool { return o.Local.Result != o.Restored.Result },
	"would not find the existing entries":    func(o observed) bool { return isLost(o) || strings.HasSuffix(o.ID, "-in-scan") },
	"would start empty":                      isLost,
	"would be lost at the first restore":     func(o observed) bool { return o.Local.is("KEPT") && isLost(o) },
	"would silently ignore the local state":  func(o observed) bool { return o.Local.is("LOST") && o.Restored.is("KEPT") },
	"which breaks its order":                 func(o observed) bool { return o.Restored.is("MOVES") },
	"is emitted only if it gets another":     func(o observed) bool { return o.Restored.is("OMITS") || repeatsAWindow(o) },
	"is restored in full from its changelog": func(o observed) bool { return o.isKept() && o.Local.Restores },

	// The plan may have to delete the local state, so these say only what happens after a restore.
	"state is kept":                           survivesRestore,
	"stored records are kept":                 survivesRestore,
	"The buffer keeps its records":            survivesRestore,
	"upgrades the existing files":             func(o observed) bool { return o.isKept() && !o.Local.Restores },
	"can read the other's data":               isReadable,
	"still reads the existing data":           isReadable,
	"Avro reads the existing":                 isReadable,
	"The new version reads the existing data": isReadable,

	"existing topic keeps the old value": keepsTopicConfigs,
	"changelog keeps the old retention":  keepsTopicConfigs,
}

func failsOnRecord(o observed) bool {
	return o.Local.is("FAILS_ON_RECORD") && o.Restored.is("FAILS_ON_RECORD")
}
func failsOrIsWrong(o observed) bool { return !o.Local.is("KEPT") && !o.Restored.is("KEPT") }
func isSilentlyWrong(o observed) bool {
	return o.Local.is("WRONG", "LOST") && o.Restored.is("WRONG", "LOST")
}
func isLost(o observed) bool            { return o.Restored.is("LOST") }
func survivesRestore(o observed) bool   { return o.Restored.is("KEPT") }
func differsFromOld(o observed) bool    { return !slices.Equal(o.Restored.Output, o.OldAlways) }
func keepsTopicConfigs(o observed) bool { return reflect.DeepEqual(o.TopicsBefore, o.TopicsAfter) }

func repeatsAWindow(o observed) bool {
	return slices.ContainsFunc(o.Restored.Output, func(record string) bool { return slices.Contains(o.Before, record) })
}

// isReadable makes no claim for an Avro serde that does not know the writer's schema. The message must warn about such a serde.
func isReadable(o observed) bool { return o.isKept() || strings.HasPrefix(o.ID, "raw-avro-") }

var warnsOfFailure = regexp.MustCompile("Any other serde can fail|is expected to fail")

// luckier lists the changes that kept the state although the message warns, with the reason why the warning stays.
var luckier = map[string]string{
	"advance-larger":                "only an advance that is a multiple of the old one adds no window",
	"hopping-to-tumbling":           "the same, for an advance that becomes the size",
	"repartition-serde-drained":     "a snapshot does not show whether the topic has unread records",
	"library-simple-fields":         "two libraries write the same JSON for some fields only",
	"raw-avro-renamed":              "only a serde that ignores the writer's schema reads a field by its position",
	"raw-avro-renamed-with-default": "the same",
}

// TestPredictions checks the wording of the messages against what happened on the broker.
func TestPredictions(t *testing.T) {
	isUsed := map[string]bool{}
	for _, f := range slices.Concat(factChanges(t, "kafka3"), factChanges(t, "kafka4")) {
		if why, isLuckier := luckier[f.ID]; isLuckier {
			if !f.isKept() {
				t.Errorf("%s harms the state, although %s", f.ID, why)
			}
			continue
		}
		var messages string
		for _, change := range eachChange(f.compare(t)) {
			messages += change.Message + "\n"
		}
		if strings.HasPrefix(f.ID, "raw-avro-") && !f.isKept() && !warnsOfFailure.MatchString(messages) {
			t.Errorf("%s is harmed with no warning: %s", f.ID, messages)
		}
		for phrase, holds := range predictions {
			if !strings.Contains(messages, phrase) {
				continue
			}
			isUsed[phrase] = true
			if !holds(f.observed) {
				t.Errorf("%s: %s\nBut with local state: %+v\nAnd after a restore: %+v", f.ID, messages, f.Local, f.Restored)
			}
		}
	}
	for phrase := range predictions {
		if !isUsed[phrase] {
			t.Errorf("no message says %q", phrase)
		}
	}
}
