package edn_test

import (
	"reflect"
	"testing"

	"topolens/internal/input/graphdata/edn"
)

func TestRead(t *testing.T) {
	for text, want := range map[string]any{
		`{:a/b (1, #{"x"}) :c #uuid "u"} ; note`: map[string]any{"b": []any{"1", []any{"x"}}, "c": "u"},
		`[nil #_ dropped \] "\ud83d\ude00\n"]`:   []any{nil, "]", "😀\n"},
	} {
		if got, err := edn.Read(text); err != nil || !reflect.DeepEqual(got, []any{want}) {
			t.Errorf("%s: got %#v, %v", text, got, err)
		}
	}
}

func TestAFaultIsNamedWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"[\n{:a}]": "EDN, line 2: a map has a key without a value",
		`(]`:       "EDN, line 1: ] has no matching opening bracket",
		`"open\`:   "EDN, line 1: a string is not closed",
	} {
		if _, err := edn.Read(text); err == nil || err.Error() != want {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(`{:a ("b\"\\" #{1} #_ x \c #uuid "\u00e9")}`)
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = edn.Read(text) // it may fail, but not panic or hang
		if values, err := edn.Read(edn.String(text)); err != nil || len(values) != 1 || values[0] != text {
			t.Errorf("%q came back as %q, %v", text, values, err)
		}
	})
}
