package shape_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"topolens/internal/analysis/shape"
	"topolens/internal/testkit/fixture"
	"topolens/topology"
)

func snapshot(t testing.TB, facts ...string) *topology.Snapshot {
	t.Helper()
	return fixture.Parse(t, fixture.Snapshot(fixture.Sketch("<a >o"), facts...)).Snapshot
}

var kindNames = map[shape.Kind]string{
	shape.FieldRenamed: "renamed", shape.FieldRemoved: "removed", shape.FieldAdded: "added", shape.TypeChanged: "type",
	shape.SchemaIncompatible: "incompatible", shape.SchemaEvolved: "evolved", shape.Unchecked: "unchecked",
}

func rootOf(oldType, newType string) shape.Root {
	return shape.Root{Old: shape.Content{Type: oldType}, New: shape.Content{Type: newType}}
}

func compare(old, updated *topology.Snapshot, oldType, newType string) []shape.Found {
	return shape.Compare(old, updated, []shape.Root{rootOf(oldType, newType)})
}

func summary(differences []shape.Found) string {
	var all []string
	for _, d := range differences {
		all = append(all, strings.TrimSuffix(kindNames[d.Kind]+":"+string(d.Severity), ":"))
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func TestClasses(t *testing.T) {
	const base = "type T kind = class; type T field.id = long; type T field.items = java.util.Map<java.lang.String, Item[]>;" +
		"type T field.parent = T; type T field.event = Event; type Item kind = class; type Item field.name = java.lang.String;" +
		"type Event kind = class; type Event subtypes = Paid | Sent; type Paid kind = class; type Paid field.cents = long;" +
		"type Sent kind = class; type Copy kind = class; type Copy field.name = java.lang.String"
	for edit, want := range map[string]string{
		"": "",
		"type Item field.name; type Item field.title = java.lang.String": "renamed:breaking",
		"type Item field.name; type Item field.title = int":              "added:caution removed:breaking",
		"type T field.id; type T field.a = long; type T field.b = long":  "added:caution added:caution removed:breaking",
		"type Paid field.cents":                                            "removed:breaking",
		"type Event subtypes = Paid":                                       "removed:breaking",
		"type Event subtypes = Copy | Paid | Sent":                         "added:caution",
		"type T field.id = java.lang.Long":                                 "type:caution",
		"type T field.id = java.util.List<java.lang.Long>":                 "type:breaking",
		"type T field.items = java.util.Map<java.lang.String, Copy[]>":     "type:caution",
		"type T field.items = java.util.Map<java.lang.String, Item>":       "type:breaking",
		"type T field.items = java.util.TreeMap<java.lang.String, Item[]>": "type:caution",
		"type Item kind = unknown":                                         "unchecked",
		"type Item kind = avro":                                            "type:breaking",
		"type Item kind; type Item field.name":                             "unchecked",
	} {
		if got := summary(compare(snapshot(t, base), snapshot(t, base, edit), "T", "T")); got != want {
			t.Errorf("%s: got %q, want %q", edit, got, want)
		}
	}
	for types, want := range map[[2]string]string{
		{"Item", "Copy"}:                        "type:caution",
		{"Item", "Paid"}:                        "added:caution removed:breaking type:caution",
		{"java.lang.Long", "java.lang.Integer"}: "type:breaking",
		{"Paid | Sent", "Paid"}:                 "type:caution",
		{"Set<?>", "Set<Item>"}:                 "unchecked",
		{"Paid", "Paid | Sent"}:                 "",
		{"Paid | Sent", "Item"}:                 "type:breaking type:breaking",
	} {
		if got := summary(compare(snapshot(t, base), snapshot(t, base), types[0], types[1])); got != want {
			t.Errorf("%v: got %q, want %q", types, got, want)
		}
	}
}

func TestFindsADifferenceFromEveryTypeOfACycle(t *testing.T) {
	const length = 20
	var ring []string
	for i := range length {
		ring = append(ring, fmt.Sprintf("type T%d kind = class; type T%d field.next = T%d; type T%d field.z = int", i, i, (i+1)%length, i))
	}
	var roots []shape.Root
	for i := range length {
		roots = append(roots, rootOf(fmt.Sprint("T", i), fmt.Sprint("T", i)))
	}
	for changed := range length {
		got := shape.Compare(snapshot(t, ring...), snapshot(t, append(ring, fmt.Sprintf("type T%d field.z", changed))...), roots)
		if summary(got) != "removed:breaking" || len(got[0].Roots) != length {
			t.Fatalf("T%d changed, and gave %+v", changed, got)
		}
	}
}

// The expected values follow “Schema Resolution” in Avro's specification.
func TestAvro(t *testing.T) {
	record := func(fields string) string {
		return `type s.A kind = avro; type s.A schema = {"type":"record","name":"A","namespace":"s","fields":[` + fields + `]}`
	}
	nested := func(fields string) string {
		return `{"name":"b","type":{"type":"array","items":{"type":"record","name":"B","fields":[` + fields + `]}}},{"name":"c","type":"B"}`
	}
	enum := func(symbols string) string {
		return `{"name":"e","type":{"type":"enum","name":"E","symbols":` + symbols + `}}`
	}
	const (
		n        = `{"name":"n","type":"int"}`
		optional = `{"name":"o","type":["null","string"],"default":null}`
	)
	for _, c := range []struct{ old, updated, want string }{
		{n, n, ""},
		{n, n + "," + optional, "evolved:compatible"},
		{n, n + `,{"name":"m","type":"int"}`, "incompatible:breaking"},
		{n + "," + optional, n, "removed:caution"},
		{n, `{"name":"m","type":"int"}`, "incompatible:breaking"},
		{n, `{"name":"m","type":"int","default":0}`, "renamed:breaking"},
		{n, `{"name":"m","type":"int","aliases":["n"]}`, "renamed:caution"},
		{n, `{"name":"n","type":"long"}`, "type:caution"},
		{n, `{"name":"n","type":"string"}`, "incompatible:breaking"},
		{n, `{"name":"n","type":"int","default":1}`, "evolved:compatible"},
		{
			`{"name":"t","type":{"type":"long","logicalType":"timestamp-millis"}}`,
			`{"name":"t","type":{"type":"long","logicalType":"timestamp-micros"}}`, "type:caution",
		},
		{nested(optional), nested(strings.Replace(optional, `"o"`, `"p"`, 1)), "renamed:breaking"},
		{enum(`["X"]`), enum(`["X","Y"]`), "added:caution"},
		{enum(`["X","Y"]`), enum(`["X"]`), "incompatible:breaking"},
		{enum(`["X","Y"]`), enum(`["X"],"default":"X"`), "removed:caution"},
		{n, `{"name":"n","type":"Missing"}`, "unchecked"},
	} {
		got := compare(snapshot(t, record(c.old)), snapshot(t, record(c.updated)), "s.A", "s.A")
		if summary(got) != c.want {
			t.Errorf("from %s to %s: got %+v, want %q", c.old, c.updated, got, c.want)
		}
	}
}
