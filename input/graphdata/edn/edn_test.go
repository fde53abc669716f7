package edn_test

import (
	"fmt"
	"testing"

	"topolens/input/graphdata/edn"
)

func TestRead(t *testing.T) {
	for text, want := range map[string]string{
		`{:a/b (1, #{"x"}) :c #uuid "u"} ; note`: "[map[b:[1 [x]] c:u]] <nil>",
		`[nil #_ dropped \] "\ud83d\ude00\n"]`:   "[[<nil> ] 😀\n]] <nil>",
		"[\n{:a}]":                               "[] EDN, line 2: a map has a key without a value",
		`(]`:                                     "[] EDN, line 1: ] closes nothing",
		`"open\`:                                 "[] EDN, line 1: a string is not closed",
	} {
		if got := fmt.Sprintln(edn.Read(text)); got != want+"\n" {
			t.Errorf("%s: got %s", text, got)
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
