package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func goodFile(t *testing.T) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "good")
	if err := os.WriteFile(file, []byte("good"), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

// onlyContent returns the content of a file, and checks that its folder contains no other file.
func onlyContent(t *testing.T, file string) string {
	t.Helper()
	entries, _ := os.ReadDir(filepath.Dir(file))
	data, err := os.ReadFile(file)
	if err != nil || len(entries) != 1 {
		t.Fatalf("%v, with %v", err, entries)
	}
	return string(data)
}

func TestACommandThatFailsLeavesItsFile(t *testing.T) {
	for _, call := range []string{
		"draw testdata/bad/cut-off.txt",
		"draw --format png testdata/bad/empty.txt " + clean,
		"export testdata/bad/empty.txt " + clean,
		"export --format workspace testdata/bad/damaged-line.txt " + clean,
		"export --format zip no-such-file " + clean,
	} {
		file := goodFile(t)
		for _, output := range []string{file, file + ".new"} {
			o := topolens(t, "", append(strings.Fields(call), "-o", output)...)
			if o.code != exitUnusable || !strings.Contains(o.stderr, "nothing was written to "+output) ||
				onlyContent(t, file) != "good" {
				t.Errorf("%s: %+v", call, o)
			}
		}
	}
}
