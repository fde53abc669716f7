// Package jsonfile writes readable JSON, and gives clear errors for JSON that a user has edited.
package jsonfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// Indented writes indented JSON. It does not escape < and >, because descriptions are full of arrows.
func Indented(document any) (string, error) { return write(document, "  ") }

// Compact is Indented on one line.
func Compact(document any) (string, error) { return write(document, "") }

func write(document any, indent string) (string, error) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(document)
	return out.String(), err
}

// Read is json.Unmarshal with errors that give the line number and do not mention Go types.
func Read(text string, into any) error {
	err := json.Unmarshal([]byte(text), into)
	line := func(offset int64) int { return 1 + strings.Count(text[:min(int(offset), len(text))], "\n") }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", line(syntax.Offset), err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		what := "the JSON document"
		if wrong.Field != "" {
			what = "“" + wrong.Field + "”"
		}
		found, _, _ := strings.Cut(wrong.Value, " ")
		expected := cmp.Or(wanted[wrong.Type.Kind()], "an object")
		return fmt.Errorf("line %d: %s has %s where %s is expected", line(wrong.Offset), what, given[found], expected)
	}
	return err
}

var (
	given = map[string]string{
		"string": "text in quotes",
		"number": "a number",
		"bool":   "true or false",
		"array":  "a list",
		"object": "an object",
	}
	wanted = map[reflect.Kind]string{
		reflect.String: "text in quotes",
		reflect.Int:    "a whole number",
		reflect.Bool:   "true or false",
		reflect.Slice:  "a list",
	}
)
