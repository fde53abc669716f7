package main

import (
	"encoding/json"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"topolens/internal/testkit/fixture"
)

type outcome struct {
	code           int
	stdout, stderr string
}

// topolens runs the command line in the root of the repository.
func topolens(t *testing.T, stdin string, args ...string) outcome {
	t.Helper()
	t.Chdir(fixture.Path("."))
	var stdout, stderr strings.Builder
	code := run(args, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{code, stdout.String(), stderr.String()}
}

const clean = "testdata/forms/clean.txt"

// analysis is the part of the JSON that these tests read.
type analysis struct {
	Topologies []struct {
		Name           string
		Complete       bool
		Summary        map[string]*int
		InternalTopics []struct {
			Name, Kind string
			Partitions *int
		}
		Findings []struct {
			Rule, Severity, Message string
			Line                    int
		}
	}
}

func decode[T any](t *testing.T, o outcome) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(o.stdout), &value); err != nil {
		t.Fatalf("%v: %+v", err, o)
	}
	return value
}

func TestEverySavedFormGivesTheSameAnswer(t *testing.T) {
	for _, file := range fixture.Glob(t, "testdata/forms/*.txt") {
		o := topolens(t, "", "analyze", "--app-id", "app", "--format", "json", file)
		got := decode[analysis](t, o).Topologies[0]
		for field, want := range map[string]int{"subTopologies": 2, "globalStores": 1, "nodes": 12, "stores": 2, "roundTrips": 1} {
			if *got.Summary[field] != want {
				t.Errorf("%s: %s is %d, want %d", file, field, *got.Summary[field], want)
			}
		}
		if tasks, listed := got.Summary["tasks"]; o.code != 0 || !listed || tasks != nil ||
			len(got.InternalTopics) != 2 || got.InternalTopics[0].Name != "app-by-customer-repartition" ||
			got.InternalTopics[1].Name != "app-spend-changelog" {
			t.Errorf("%s: %+v", file, o)
		}
	}
}

func TestEmptyListsAreNotNull(t *testing.T) {
	o := topolens(t, "", "analyze", "--format", "json", "web/examples/stateless-filter.txt")
	for _, field := range []string{"internalTopics", "findings", "problems"} {
		if !strings.Contains(o.stdout, `"`+field+`": []`) {
			t.Errorf("%s in %s", field, o.stdout)
		}
	}
}

func TestNamedTopologiesAreAllReported(t *testing.T) {
	got := decode[analysis](t, topolens(t, "", "analyze", "--format=json", "testdata/cases/two-named-topologies.txt")).Topologies
	if len(got) != 2 || got[0].Name != "copy" || got[1].Name != "jobs" {
		t.Errorf("%+v", got)
	}
}

func TestBadInputAndUsageErrorsExitWith2(t *testing.T) {
	for call, says := range map[string]string{
		"analyze testdata/bad/empty.txt":                  "empty.txt: no topology description found",
		"analyze testdata/bad/forgot-describe.txt":        "print topology.describe()",
		"analyze testdata/bad/damaged-line.txt":           "damaged-line.txt: line 5: ",
		"draw testdata/bad/cut-off.txt":                   "cut-off.txt: line 4: ",
		"analyze no-such-file":                            "no-such-file",
		"analyze":                                         "needs a file",
		"analyze --format yaml " + clean:                  "use one of text, json",
		"analyze --partitions a=0 " + clean:               "must be a whole number",
		"analyze --partitions a=1,b " + clean:             "write TOPIC=N",
		"analyze --store spend=window:soon " + clean:      "not a valid retention",
		"analyze --cluster " + clean + " " + clean:        "kafka-topics.sh --describe",
		"analyze --fail-on info testdata/bad/cut-off.txt": "line 4",
		"provision testdata/bad/cut-off.txt":              "incomplete description",
		"provision --app-id a/b " + clean:                 "cannot be an application id",
		"diff " + clean:                                   "needs two files",
		"diff testdata/bad/cut-off.txt " + clean:          "old version is incomplete: line 4",
		"explain no-such-rule":                            "no rule",
		"draw -o " + clean + " " + clean:                  "is an input",
		"paint":                                           "unknown command",
		"":                                                "name a command",
	} {
		if o := topolens(t, "", strings.Fields(call)...); o.code != 2 || !strings.Contains(o.stderr, says) {
			t.Errorf("%s: %+v", call, o)
		}
	}
}

func TestOneBadFileDoesNotHideTheOthers(t *testing.T) {
	o := topolens(t, "", "analyze", "--format", "json", "testdata/bad/empty.txt", clean, "testdata/bad/cut-off.txt")
	if got := decode[analysis](t, o).Topologies; o.code != 2 || len(got) != 2 || !got[0].Complete || got[1].Complete {
		t.Errorf("%+v", o)
	}
}

func TestFailOn(t *testing.T) {
	for level, want := range map[string]int{"off": 0, "error": 0, "warning": 1, "info": 1} {
		if o := topolens(t, "", "analyze", "--fail-on", level, "web/examples/needless-map.txt"); o.code != want || o.stdout == "" {
			t.Errorf("%s: %+v", level, o)
		}
	}
}

func TestPartitionsFromFlagsAndFromTheCluster(t *testing.T) {
	const cluster = "Topic: shop.orders.eu\tTopicId: 3Zx_q\tPartitionCount: 4\tReplicationFactor: 1\tConfigs: \n" +
		"\tTopic: shop.orders.eu\tPartition: 0\tLeader: 1\nTopic:shop.orders.us\tPartitionCount:7\tReplicationFactor:1\n"
	for call, want := range map[string]int{
		"--partitions shop.orders.eu=4 --partitions shop.orders.us=6": 6 + 6,
		"--partitions 3": 3 + 3,
		"--partitions 3 --partitions by-customer-repartition=10": 3 + 10,
		"--cluster -": 7 + 7,
		"--cluster - --partitions shop.orders.us=1": 4 + 4,
	} {
		o := topolens(t, cluster, strings.Fields("analyze --format=json "+call+" "+clean)...)
		if tasks := decode[analysis](t, o).Topologies[0].Summary["tasks"]; tasks == nil || *tasks != want || o.stderr != "" {
			t.Errorf("%s: want %d tasks: %+v", call, want, o)
		}
	}
	if o := topolens(t, "", "analyze", "--partitions", "shop.order.eu=4", clean); !strings.Contains(o.stderr, "no topic “shop.order.eu”") {
		t.Errorf("a typo: %+v", o)
	}
}

func TestATopicListThatCannotBeUsedIsNamed(t *testing.T) {
	const listing = "testdata/logs/topics.txt"
	twice := fixture.Text(t, listing) + "Topic: fares.events\tPartitionCount: 12\tReplicationFactor: 1\n"
	for _, call := range []string{"analyze", "provision --app-id shop", "diff " + clean} {
		o := topolens(t, twice, strings.Fields(call+" --cluster - "+clean)...)
		if o.code != exitUnusable || o.stdout != "" || !strings.Contains(o.stderr, "“fares.events” is listed twice") {
			t.Errorf("%s: %+v", call, o)
		}
		o = topolens(t, "", strings.Fields(call+" --cluster "+listing+" "+clean)...)
		if strings.Count(o.stderr, "none of this application’s topics, such as “shop.orders.eu”") != 1 {
			t.Errorf("%s: %+v", call, o)
		}
	}
	o := topolens(t, "", "analyze", "--cluster", listing, faresLog, clean)
	if strings.Count(o.stderr, "\n") != 1 || !strings.Contains(o.stderr, "for clean: the topic list contains none") {
		t.Errorf("one file of two: %+v", o)
	}
}

func TestDraw(t *testing.T) {
	for format, start := range map[string]string{"svg": "<svg ", "dot": "digraph ", "mermaid": "flowchart "} {
		o := topolens(t, "", "draw", "--format", format, clean)
		if o.code != 0 || !strings.HasPrefix(o.stdout, start) || strings.Contains(o.stdout, "Incomplete") {
			t.Errorf("%s: %+v", format, o)
		}
		if o := topolens(t, "", "draw", "--format", format, "testdata/bad/cut-off.txt"); !strings.Contains(o.stdout, "Incomplete") {
			t.Errorf("%s of damaged text is not marked: %+v", format, o)
		}
	}
	if o := topolens(t, "", "draw", "testdata/cases/two-named-topologies.txt", clean); strings.Count(o.stdout, "data-node=") != 4+4+12 {
		t.Errorf("three topologies: %+v", o)
	}
}

func TestPNGShowsTheRepartitionTopic(t *testing.T) {
	file := filepath.Join(t.TempDir(), "picture.png")
	if o := topolens(t, "", "draw", "-o", file, clean); o != (outcome{}) {
		t.Fatalf("%+v", o)
	}
	opened, err := os.Open(file)
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	picture, err := png.Decode(opened)
	if err != nil {
		t.Fatal(err)
	}
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if r, g, b, _ := picture.At(x, y).RGBA(); slices.Equal([]uint32{r >> 8, g >> 8, b >> 8}, []uint32{0xd9, 0x62, 0x0f}) {
				return
			}
		}
	}
	t.Error("no pixel has the warm colour")
}
