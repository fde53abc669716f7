package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"topolens/internal/testkit/fixture"
)

// fields maps the path of an object, such as plan.calls[], to its documented fields.
// The JSON type follows a colon, and a question mark allows null.
// Decoding into a struct would not work, because that ignores case and does not report missing fields.
type fields map[string]string

// check requires that the documents have an object at each path, and that each such object has all its fields. Extra fields are allowed.
func (want fields) check(t *testing.T, documents ...outcome) {
	t.Helper()
	unseen := maps.Clone(want)
	var visit func(path string, value any)
	visit = func(path string, value any) {
		switch value := value.(type) {
		case []any:
			for _, item := range value {
				visit(path+"[]", item)
			}
		case map[string]any:
			delete(unseen, path)
			for field := range strings.FieldsSeq(want[path]) {
				name, kind, _ := strings.Cut(field, ":")
				kind, mayBeNull := strings.CutSuffix(kind, "?")
				if got, present := value[name]; !present || jsonType(got) != kind && (got != nil || !mayBeNull) {
					t.Errorf("%s has no %s: %v", path, field, value)
				}
			}
			for name, inner := range value {
				visit(strings.TrimPrefix(path+"."+name, "."), inner)
			}
		}
	}
	for _, o := range documents {
		visit("", decode[any](t, o))
	}
	if len(unseen) > 0 {
		t.Errorf("no document has an object at %q", slices.Sorted(maps.Keys(unseen)))
	}
}

func jsonType(value any) string {
	switch value.(type) {
	case string:
		return "text"
	case float64:
		return "number"
	case bool:
		return "bool"
	case []any:
		return "list"
	case map[string]any:
		return "object"
	}
	return "null"
}

func asJSON(t *testing.T, stdin, call string) outcome {
	t.Helper()
	return topolens(t, stdin, strings.Fields(call+" --format json")...)
}

// The fields are those of docs/command-line.md.
func TestTheFieldsOfAnalyze(t *testing.T) {
	const one, bounds = "topologies[]", "min:number max:number"
	var byChance []outcome // in some recorded cases, Kafka picks a partition count by chance
	for _, c := range fixture.Written(t) {
		call := "analyze -"
		for topic, count := range c.Partitions {
			call += fmt.Sprintf(" --partitions %s=%d", topic, count)
		}
		byChance = append(byChance, asJSON(t, c.Describe, call))
	}
	fields{
		"": "topologies:list",
		one: "name:text file:text line:number repeats:list applicationId:text complete:bool problems:list summary:object meaning:text " +
			"internalTopics:list sizing:object findings:list unknowns:list",
		one + ".problems[]": "line:number message:text",
		one + ".summary": "subTopologies:number globalStores:number nodes:number stores:number " +
			"roundTrips:number repartitionTopics:number " +
			"changelogTopics:number inputs:number outputs:number tasks:number?",
		one + ".internalTopics[]":                "name:text kind:text partitions:number? partitionRange:object? formula:text",
		one + ".internalTopics[].partitionRange": bounds,
		one + ".sizing": "maxThreads:number? idleThreads:number? formula:text " +
			"inputs:list subTopologies:list taskRange:object?",
		one + ".sizing.taskRange":                 bounds,
		one + ".sizing.inputs[]":                  "name:text partitions:number?",
		one + ".sizing.subTopologies[]":           "id:number tasks:number? taskRange:object? formula:text",
		one + ".sizing.subTopologies[].taskRange": bounds,
		one + ".findings[]":                       "rule:text severity:text line:number message:text why:text fix:text occurrences:list",
		one + ".findings[].occurrences[]":         "line:number message:text",
		one + ".unknowns[]":                       "about:text note:text",
	}.check(t, append(byChance, asJSON(t, "", "analyze testdata/large/claims.txt testdata/bad/cut-off.txt"))...)
}

// The fields are those of docs/compare.md.
func TestTheFieldsOfDiff(t *testing.T) {
	const change = "kind:text severity:text message:text fix:text ambiguous:bool " +
		"stores:list topics:list line:number oldLine:number items:list"
	var documents []outcome
	for _, old := range fixture.Glob(t, "testdata/changes/*.old.txt", "web/examples/upgrades/*.old.txt") {
		documents = append(documents, asJSON(t, "", "diff "+old+" "+strings.Replace(old, ".old.", ".new.", 1)))
	}
	fields{
		"":                  "verdict:text meaning:text unknown:text changes:list plan:object steps:list",
		"changes[]":         change,
		"changes[].items[]": change,
		"plan": "rolling:bool wipeLocalState:bool newGroup:bool drain:list created:list orphaned:list grantAcls:list revokeAcls:list " +
			"roundTrips:list tasks:list pins:list unkept:list unfit:list calls:list",
		"plan.calls[]": "call:text step:text name:text place:text",
		"steps[]":      "text:text items:list",
	}.check(t, append(documents, asJSON(t, "", "diff "+clean+" "+clean))...)

	// One call pins the names of both the store and the topic. A new filter needs no call.
	const pin = `Materialized.as("KSTREAM-AGGREGATE-STATE-STORE-0000000003")`
	got := decode[struct{ Changes []map[string]any }](t, asJSON(t, "", "diff "+strings.Join(upgradeFiles("name-shifts"), " "))).Changes
	if _, pinned := got[2]["pin"]; got[0]["pin"] != pin || got[1]["pin"] != pin || pinned {
		t.Errorf("%v", got)
	}
}

// The fields are those of docs/map.md.
func TestTheFieldsOfTopics(t *testing.T) {
	const side = "applications:list topics:list possible:list"
	want := fields{
		"":           "topics:list findings:list",
		"topics[]":   "name:text site:text writers:list readers:list patternReaders:list owner:text kind:text nameIsAssumed:bool",
		"findings[]": "rule:text severity:text message:text fix:text",
	}
	want.check(t, asJSON(t, "", "topics "+clean), asJSON(t, "", "topics testdata/cases/pattern-and-dynamic-sink.txt"))
	maps.Copy(want, fields{
		"around[]":            "name:text upstream:object downstream:object assumed:list",
		"around[].upstream":   side,
		"around[].downstream": side,
	})
	want.check(t, asJSON(t, "", "topics --around shop.spend testdata/cases/pattern-and-dynamic-sink.txt "+clean))
}
