package bridge

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"topolens/internal/testkit/fixture"
	"topolens/render"
	"topolens/system"
	"topolens/workspace"
)

var update = flag.Bool("update", false, "write web/engine/types.d.ts again")

// TestThePagesTypesAreCurrent keeps the page from mirroring Go by hand: tsc checks it against what is written here.
func TestThePagesTypesAreCurrent(t *testing.T) {
	const file = "web/engine/types.d.ts"
	d := declarations{t, map[string]reflect.Type{}, map[string]string{}}
	text := "// Written by \"make generate\" from the Go types in wasm/bridge. Edit those.\n\n/** What each op answers. */\nexport interface Answers {\n"
	ops := ops()
	for _, name := range slices.Sorted(maps.Keys(ops)) {
		text += fmt.Sprintf("  %q: %s;\n", name, d.of(ops[name].answer))
	}
	text += "}\n\nexport type Slot = \"" + strings.Join(Slots, `" | "`) + "\";\n"
	text += "\n/** The ops that the smaller core has. */\nexport type FirstOp = \"" + strings.Join(slices.Sorted(maps.Keys(firstOps())), `" | "`) + "\";\n"
	for _, root := range []any{Request{}, Failure{}, render.Row{}, Findable{}, workspace.Draft{}, system.Filter{}} {
		d.of(reflect.TypeOf(root))
	}
	for _, name := range slices.Sorted(maps.Keys(d.bodies)) {
		text += "\nexport interface " + name + " {\n" + d.bodies[name] + "}\n"
	}
	if *update {
		if err := os.WriteFile(fixture.Path(file), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if fixture.Text(t, file) != text {
		t.Error(file, "is out of date; run make generate")
	}
}

type declarations struct {
	*testing.T
	types  map[string]reflect.Type
	bodies map[string]string
}

// of is the TypeScript for what encoding/json makes of a Go type.
func (d declarations) of(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool:
		return "boolean"
	case reflect.String:
		return "string"
	case reflect.Int, reflect.Int64, reflect.Float64:
		return "number"
	case reflect.Pointer:
		return d.of(t.Elem())
	case reflect.Slice, reflect.Array:
		return d.of(t.Elem()) + "[]"
	case reflect.Map:
		return "Record<string, " + d.of(t.Elem()) + ">"
	}
	if t.Name() == "" {
		return "object"
	}
	if other, known := d.types[t.Name()]; !known {
		d.types[t.Name()] = t
		d.bodies[t.Name()] = d.fields(t)
	} else if other != t {
		d.Fatalf("%s and %s would have one name", other, t)
	}
	return t.Name()
}

func (d declarations) fields(t reflect.Type) (body string) {
	for _, field := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case field.Anonymous || !field.IsExported() || name == "-":
		case name == "":
			d.Errorf("%s.%s has no JSON name", t, field.Name)
		case options != "":
			body += "  " + name + "?: " + d.of(field.Type) + ";\n"
		// The bridge's own answers hold pointers only to spare a copy.
		case field.Type.Kind() == reflect.Pointer && t.PkgPath() != reflect.TypeFor[Request]().PkgPath():
			body += "  " + name + ": " + d.of(field.Type) + " | null;\n"
		default:
			body += "  " + name + ": " + d.of(field.Type) + ";\n"
		}
	}
	return body
}
