package shape_test

import (
	"strings"
	"testing"

	"topolens/internal/analysis/shape"
)

const (
	jackson = "com.fasterxml.jackson.databind"
	gson    = "com.google.gson"
	java    = "java.io"
)

func TestAClassIsJudgedByItsLibrary(t *testing.T) {
	const (
		total   = "type T field.total = long"
		renamed = "type T field.total; type T field.sum = long"
		// The field is renamed in the code, and @JsonProperty keeps its name for Jackson alone.
		pinned  = "type T field.total; type T jackson:field.total = long; type T gson:field.sum = long; type T fields:field.sum = long"
		nested  = total + "; type T hidden.item = Item; type Item kind = class; type Item field.n = int"
		subtype = "type T subtypes = A; type A kind = class; type A id = card"
	)
	for _, c := range []struct{ library, old, edit, want, says string }{
		{jackson, total, renamed, "renamed:breaking", `@JsonProperty("total")`},
		{gson, total, renamed, "renamed:breaking", `@SerializedName("total")`},
		{"kotlinx.serialization.json", total, renamed, "renamed:breaking", `@SerialName("total")`},
		{"unknown", total, renamed, "renamed:breaking", "renamed. When"},
		{jackson, total, pinned, "", ""},
		{gson, total, pinned, "renamed:breaking", ""},
		{"unknown", total, pinned, "renamed:breaking", "only if the serde stores the fields"},

		{jackson, total, "type T hidden.dirty = boolean", "added:caution", "unless your mapper"},
		{jackson, nested, "type T hidden.item", "removed:caution", "unless your mapper"},
		{jackson, nested, "type Item field.n", "removed:caution", "unless your mapper"},
		{jackson, nested + "; type T field.shown = Item", "type Item field.n", "removed:breaking", ""},
		{jackson, total, "type T field.total; type T hidden.total = long", "removed:breaking", "no longer public"},
		{jackson, "type T hidden.total = long", "type T hidden.total; type T hidden.sum = long", "renamed:breaking", ""},
		{jackson, "type T hidden.total = long", "type T hidden.total; type T field.total = long", "", ""},

		{jackson, total, "type T form.JsonFormat.total = shape=STRING", "type:breaking", "gets “@JsonFormat(shape=STRING)”"},
		{jackson, total + "; type T form.JsonValue = true", "type T form.JsonValue", "type:breaking", "loses “@JsonValue”"},
		{jackson, total, "type T form.JsonSerialize.total = using=S", "type:caution", ""},
		{jackson, total, "type T field.at = long; type T form.JsonFormat.at = shape=STRING", "added:caution", ""},
		{jackson, subtype, "type A id = credit", "type:breaking", "type id “card” again"},
		{jackson, subtype, "type T subtypes = B; type B kind = class; type B id = card", "", ""},

		{java, "type T version.this = 1", "type T version.this = 2", "type:breaking", "serialVersionUID = 1L"},
		{java, "type T version.Base = 1", "type T version.Base", "type:breaking", "no longer extends Base"},
		{java, "type T version.this = 1", "type T version.this = unknown", "unchecked", ""},
		{java, total, "type T field.total = java.lang.Long", "type:breaking", ""},
	} {
		content := shape.Content{Type: "T", Library: c.library}
		old, updated := snapshot(t, "type T kind = class", c.old), snapshot(t, "type T kind = class", c.old, c.edit)
		got := shape.Compare(old, updated, []shape.Root{{Old: content, New: content}})
		if summary(got) != c.want || c.says != "" && !strings.Contains(got[0].What+" "+got[0].Effect+" "+got[0].Fix, c.says) {
			t.Errorf("%s, %s: got %+v, want %q with %q", c.library, c.edit, got, c.want, c.says)
		}
	}
}

func TestAClassOfTwoLibrariesBreaksOnlyOneStore(t *testing.T) {
	const old = "type T kind = class; type T field.a = int"
	rootOf := func(library string) shape.Root {
		return shape.Root{Old: shape.Content{Type: "T", Library: library}, New: shape.Content{Type: "T", Library: library}}
	}
	updated := snapshot(t, "type T kind = class; type T jackson:field.a = int; type T gson:field.b = int")
	got := shape.Compare(snapshot(t, old), updated, []shape.Root{rootOf(jackson), rootOf(gson)})
	if summary(got) != "renamed:breaking" || len(got[0].Roots) != 1 || got[0].Roots[0] != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestWhatOnlyTheTestsStoreIsNeverBreaking(t *testing.T) {
	s := snapshot(t, "type A kind = class; type A field.a = int; type B kind = class; type B field.b = int")
	for _, c := range []struct{ was, is, want string }{
		{"", "Map<A>", ""}, {"Map<A>", "", "unchecked"}, {"Map<A>", "Map<B>", "renamed:caution type:caution"},
	} {
		root := shape.Root{Old: shape.Content{Type: "Map", Seen: c.was}, New: shape.Content{Type: "Map", Seen: c.is}}
		if got := summary(shape.Compare(s, s, []shape.Root{root})); got != c.want {
			t.Errorf("from %q to %q: got %q, want %q", c.was, c.is, got, c.want)
		}
	}
	for _, d := range compare(s, s, "A", "B") {
		if d.Type != "" || !strings.HasPrefix(d.Fix, "Store A here again") {
			t.Errorf("a store that switches to another class gave %+v", d)
		}
	}
}
