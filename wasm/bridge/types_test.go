package bridge

import (
	"flag"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"topolens/internal/session"
	"topolens/internal/testkit/fixture"
	"topolens/render"
	"topolens/report"
)

var update = flag.Bool("update", false, "write web/engine/types.d.ts again")

// TestThePagesTypesAreCurrent generates the page's types from the Go types. tsc then checks the page against them.
func TestThePagesTypesAreCurrent(t *testing.T) {
	const file = "web/engine/types.d.ts"
	d := declarations{t, map[string]reflect.Type{}, map[string]string{}}
	text := "// Written by \"make generate\" from the Go types of wasm/bridge's ops. Edit those.\n\n"
	text += "/** What each op takes, and what it answers. */\nexport interface Ops {\n"
	ops := ops()
	for _, name := range slices.Sorted(maps.Keys(ops)) {
		text += fmt.Sprintf("  %q: [%s, %s];\n", name, d.of(ops[name].request), d.of(ops[name].answer))
	}
	text += "}\n"
	for _, root := range []any{session.Failure{}, render.Row{}, session.Findable{}} {
		d.of(reflect.TypeOf(root))
	}
	for _, name := range slices.Sorted(maps.Keys(d.bodies)) {
		text += "\nexport interface " + name + " {\n" + d.bodies[name] + "}\n"
	}
	fixture.CheckGenerated(t, file, text, *update)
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
	if t == reflect.TypeFor[report.File]() {
		return "{ name: string; text: string }" // the name File is taken by session.File
	}
	if other, known := d.types[t.Name()]; !known {
		d.types[t.Name()] = t
		d.bodies[t.Name()] = d.fields(t)
	} else if other != t {
		d.Errorf("%s and %s would have one name", other, t)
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
		// The session's own answers use pointers only to avoid a copy.
		case field.Type.Kind() == reflect.Pointer && t.PkgPath() != reflect.TypeFor[session.Outcome]().PkgPath():
			body += "  " + name + ": " + d.of(field.Type) + " | null;\n"
		default:
			body += "  " + name + ": " + d.of(field.Type) + ";\n"
		}
	}
	return body
}
