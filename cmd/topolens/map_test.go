package main

import (
	"archive/zip"
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestTopicsOfAFolderWithABadFile(t *testing.T) {
	o := topolens(t, "", "topics", "--format", "csv", "--match", "orders",
		"web/examples/needless-map.txt", "testdata/map", "testdata/bad/empty.txt")
	want := "topic,site,writers,readers,readers by pattern,internal to,kind\n" +
		"orders,,,counter needless-map,,,\norders,eu,web-shop,counter,,,\norders-per-customer,,needless-map,,,,\n" +
		"shop.orders.eu,,,cut-off,,,\nshop.orders.us,,,cut-off,,,\n" // the inputs of the cut-off application in browser-v1.json
	if o.code != exitUnusable || o.stdout != want || !strings.Contains(o.stderr, "empty.txt") {
		t.Errorf("%+v", o)
	}
}

func TestCSVCellsStayText(t *testing.T) {
	const formulas = `{"format": "topolens-workspace", "version": 1,
		"applications": [{"id": "=1+1", "site": "@a", "writes": ["-x,\"y"]}]}`
	o := topolens(t, formulas, "topics", "--format", "csv", "-")
	rows, err := csv.NewReader(strings.NewReader(o.stdout)).ReadAll()
	if err != nil || !slices.Equal(rows[1][:3], []string{`'-x,"y`, "'@a", "'=1+1"}) {
		t.Errorf("%+v", o)
	}
}

func TestEveryExportIsStableAndReadsBack(t *testing.T) {
	files := []string{clean, "web/examples/foreign-key-join.txt", "testdata/cases/pattern-and-dynamic-sink.txt"}
	want := topolens(t, "", append([]string{"topics", "--format", "csv"}, files...)...).stdout
	if !strings.Contains(want, "\nclean-by-customer-repartition,,clean,clean,,clean,repartition\n") {
		t.Fatalf("the files themselves give %q", want)
	}
	for _, format := range []string{"json", "edn", "zip", "workspace"} {
		args := append([]string{"export", "--format", format}, files...)
		exported := topolens(t, "", args...)
		if exported.code != 0 || exported != topolens(t, "", args...) {
			t.Errorf("%s: %s", format, exported.stderr)
		}
		if got := topolens(t, exported.stdout, "topics", "--format", "csv", "-"); got.stdout != want {
			t.Errorf("%s: got %+v, want %s", format, got, want)
		}
	}
}

func TestDrawJoinsApplicationsAtTheirTopics(t *testing.T) {
	for _, view := range []string{"topics", "overview", "detail"} {
		o := topolens(t, "", "draw", "--view", view, "web/examples/needless-map.txt", "web/examples/foreign-key-join.txt")
		if o.code != 0 || strings.Count(o.stdout, "<title>orders</title>") != 1 {
			t.Errorf("%s: %+v", view, o)
		}
	}
}

func TestAZipThatInflatesPastTheLimitIsRefused(t *testing.T) {
	var data strings.Builder
	archive := zip.NewWriter(&data)
	entry, _ := archive.Create("large.txt")
	file := filepath.Join(t.TempDir(), "large.zip")
	_, err := entry.Write(make([]byte, 65<<20))
	if err != nil || archive.Close() != nil || os.WriteFile(file, []byte(data.String()), 0o600) != nil {
		t.Fatal("cannot write the zip")
	}
	if o := topolens(t, "", "topics", file); o.code != exitUnusable || !strings.Contains(o.stderr, "more than 64 MB") {
		t.Errorf("%+v", o)
	}
}
