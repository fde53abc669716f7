package describe_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"topolens/describe"
	"topolens/internal/testkit/fixture"
	"topolens/internal/testkit/synthetic"
	"topolens/topology"
)

const clean = "testdata/forms/clean.txt"

func node(t *testing.T, top *topology.Topology, name string) *topology.Node {
	t.Helper()
	for n := range top.Nodes() {
		if n.Name == name {
			return n
		}
	}
	t.Fatalf("no node %q", name)
	return nil
}

func read(t *testing.T, text string) []*describe.Description {
	t.Helper()
	found, err := describe.Read(text)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestDetails(t *testing.T) {
	for _, c := range []struct {
		source, sink       string
		topics             []string
		pattern, extractor string
		dynamic            bool
	}{
		{source: "(topics: [b, a])", topics: []string{"a", "b"}},
		{source: "(topics: [abc])", topics: []string{"abc"}},
		{source: "(topics: [])"},
		{source: "(topics: orders)", pattern: "orders"},
		{source: "(topics: [a-z]+[0-9])", pattern: "[a-z]+[0-9]"},
		{source: `(topics: (a|[)]) \) x{1, 2})`, pattern: `(a|[)]) \) x{1, 2}`},
		{source: `(topics: logs\.\d+\\n)`, pattern: `logs\.\d+\\n`},
		{source: "(topics: [a])", topics: []string{"a"}, sink: "(topic: null)", dynamic: true},
		{source: "(topics: [a])", topics: []string{"a"}, sink: "(extractor class: By(kind=a) x)", extractor: "By(kind=a) x", dynamic: true},
		{source: "(topics: [a])", topics: []string{"a"}, sink: "(extractor class: :-()", extractor: ":-(", dynamic: true},
	} {
		if c.sink == "" {
			c.sink = "(topic: out)"
		}
		top := fixture.Parse(t, "Sub-topology: 0\nSource: in "+c.source+"\n--> out\nSink: out "+c.sink+"\n<-- in\n")
		in, out := node(t, top, "in"), node(t, top, "out")
		sourceIsRight := slices.Equal(in.Topics, c.topics) && in.Pattern == c.pattern
		sinkIsRight := out.Extractor == c.extractor && out.IsDynamicSink() == c.dynamic
		if !sourceIsRight || !sinkIsRight {
			t.Errorf("%s %s: got %+v and %+v", c.source, c.sink, in, out)
		}
	}
}

func TestAwkwardNames(t *testing.T) {
	for _, name := range []string{"none", "a, b", "a --> b", "x (old)", "a&amp;b", `"]; evil ["`, "注文 ✓", "Sink: x", `a\b`, "in 2"} {
		top := fixture.Parse(t, "Sub-topology: 0\nSource: in (topics: [t])\n--> "+name+", z\n"+
			"Processor: "+name+" (stores: [])\n--> none\n<-- in\n"+
			"Processor: z (stores: [])\n--> none\n<-- in\n")
		got := node(t, top, "in").Successors
		if len(got) != 2 || got[0].Name != name || len(got[0].Successors)+len(got[1].Successors) != 0 {
			t.Errorf("%q:\n%s", name, describe.Print(top))
		}
	}
}

func TestOldReleasesDescribeTheSameProgramAlike(t *testing.T) {
	old, newer := fixture.Topology(t, "testdata/recorded/kafka-1.0.2.txt"), fixture.Topology(t, "testdata/recorded/kafka-2.0.1.txt")
	if got, want := describe.Print(old), describe.Print(newer); got != want {
		t.Errorf("1.0.2:\n%s\n2.0.1:\n%s", got, want)
	}
	source := node(t, newer, "KSTREAM-SOURCE-0000000001")
	if !source.SubTopology.Global || !slices.Equal(source.Topics, []string{"customers"}) {
		t.Errorf("global source: %+v", source)
	}
	visits := node(t, fixture.Topology(t, "testdata/cases/kafka-1.0.txt"), "KSTREAM-SOURCE-0000000000")
	if !slices.Equal(visits.Topics, []string{"visits"}) {
		t.Errorf("visits is a topic, got %+v", visits)
	}
}

func TestBlocksInAnyOrder(t *testing.T) {
	text := fixture.Text(t, clean)
	blocks := strings.Split(strings.TrimPrefix(text, "Topologies:\n"), "\n\n")
	slices.Reverse(blocks)
	if got := printAll(t, "Topologies:\n"+strings.Join(blocks, "\n")); got != printAll(t, text) {
		t.Errorf("descending blocks read as:\n%s", got)
	}
}

func TestGlobalStoreMayShareAnID(t *testing.T) {
	top := fixture.Parse(t, strings.Replace(fixture.Text(t, clean), "Sub-topology: 1\n", "Sub-topology: 2\n", 1))
	if len(top.SubTopologies) != 3 {
		t.Errorf("got:\n%s", describe.Print(top))
	}
}

func TestSeveralDescriptions(t *testing.T) {
	shop := fixture.Text(t, clean)
	loop := fixture.Text(t, "testdata/cases/retry-loop.txt")
	dynamic := fixture.Text(t, "testdata/cases/pattern-and-dynamic-sink.txt")
	headless := fixture.Text(t, "testdata/forms/no-header.txt")
	named := fixture.Text(t, "testdata/cases/two-named-topologies.txt")
	for name, c := range map[string]struct {
		text  string
		names []string
	}{
		"restart":           {shop + "INFO restarting\n" + shop, []string{""}},
		"restart, new code": {shop + loop + shop, []string{"", ""}},
		"lambda moved":      {dynamic + strings.ReplaceAll(dynamic, "0x00007f3c@5d3411d", "0x00001111@1"), []string{""}},
		"array":             {"[" + asJSON(shop) + "," + asJSON(loop) + "]", []string{"", ""}},
		"no headers":        {headless + headless, []string{""}},
		"named":             {named, []string{"copy", "jobs"}},
		"named in 3.1":      {strings.ReplaceAll(named, "Topology: ", "Topology - "), []string{"copy", "jobs"}},
		"logger's label":    {"INFO c.e.Topology - Topology: " + shop, []string{""}},
	} {
		var names []string
		for _, d := range read(t, c.text) {
			names = append(names, d.Topology.Name)
			if len(d.Problems) > 0 {
				t.Errorf("%s: %v", name, d.Problems)
			}
		}
		if !slices.Equal(names, c.names) {
			t.Errorf("%s: got %q, want %q", name, names, c.names)
		}
	}
}

func TestProblems(t *testing.T) {
	shop := fixture.Text(t, clean)
	firstBlock, laterBlocks, _ := strings.Cut(shop, "\n\n")
	redacted := fixture.Text(t, "testdata/bad/names-redacted.txt")
	firstBlockOfJoin, _, _ := strings.Cut(fixture.Text(t, "web/examples/foreign-key-join.txt"), "\n\n")
	edit := func(old, replacement string) string { return strings.Replace(shop, old, replacement, 1) }
	for name, c := range map[string]struct {
		text string
		line int
		says string
	}{
		"cut off":          {fixture.Text(t, "testdata/bad/cut-off.txt"), 4, "“KSTREAM-PEEK-0000000012”, which is missing"},
		"damaged":          {fixture.Text(t, "testdata/bad/damaged-line.txt"), 5, "could not be read: “Processor: attempt (sto”"},
		"redacted":         {redacted, 9, "“KSTREAM-SOURCE-XXXX” is defined twice, on lines 3 and 9"},
		"keyword damaged":  {edit("Processor: KSTREAM-PEEK", "Procesor: KSTREAM-PEEK"), 11, "could not be read: “Procesor: KSTREAM-PEEK"},
		"header damaged":   {edit("Sub-topology: 2 for", "Sub-topolgy: 2 for"), 33, "“Sub-topology:” line is missing or damaged"},
		"id twice":         {edit("Sub-topology: 1", "Sub-topology: 0"), 17, "sub-topology 0 appears twice, on lines 2 and 17"},
		"arrows disagree":  {edit("<-- KTABLE-TOSTREAM-0000000006", "<-- KSTREAM-AGGREGATE-0000000002"), 24, "has no matching “<--” entry"},
		"between blocks":   {firstBlock, 14, "nothing reads the internal topic “by-customer-repartition”"},
		"named join cut":   {firstBlockOfJoin, 24, "nothing reads the internal topic"},
		"head missing":     {laterBlocks, 1, "sub-topology 0 is missing"},
		"starts in a node": {strings.SplitN(shop, "\n", 3)[2], 1, "the start of the description is missing"},
		"not UTF-8":        {edit("[spend]", "[d\xe9penses]"), 20, "not UTF-8"},
		"circle": {
			"Sub-topology: 0\nProcessor: a (stores: [])\n--> b\n<-- b\nProcessor: b (stores: [])\n--> a\n<-- a\n", 2, "back to itself",
		},
	} {
		problems := read(t, c.text)[0].Problems
		if len(problems) == 0 || problems[0].Line != c.line || !strings.Contains(problems[0].Message, c.says) {
			t.Errorf("%s: want line %d, %q; got %v", name, c.line, c.says, problems)
		}
	}
}

func TestArrowsOfADamagedNodeAreNotGivenToTheOneBefore(t *testing.T) {
	d := read(t, fixture.Text(t, "testdata/bad/damaged-line.txt"))[0]
	if next := node(t, d.Topology, "jobs-in").Successors; len(next) != 0 || len(d.Problems) != 1 {
		t.Errorf("successors %v, problems %v", next, d.Problems)
	}
}

func TestNothingFound(t *testing.T) {
	for text, says := range map[string]string{
		"": "no topology description found; print the description with",
		fixture.Text(t, "testdata/bad/java-source.txt"):     "no topology description found; print the description with",
		fixture.Text(t, "testdata/bad/forgot-describe.txt"): "the Topology object",
		"Topologies:":            "no sub-topology",
		"PK\x03\x04\x00\x00\xff": "binary",
	} {
		if _, err := describe.Read(text); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%q: got %v, want %q", text, err, says)
		}
	}
	if _, err := describe.Read(strings.Repeat("x", describe.MaxBytes+1)); !errors.Is(err, describe.ErrTooLarge) {
		t.Errorf("past the limit: got %v", err)
	}
	if _, err := describe.Read(synthetic.OfSize(describe.MaxNodes+1, 1)); !errors.Is(err, describe.ErrTooManyNodes) {
		t.Errorf("past the limit of nodes: got %v", err)
	}
}

// If a line is lost, Read must either report a problem or return the same topology.
func TestNoLineIsLostSilently(t *testing.T) {
	for _, name := range []string{clean, "testdata/recorded/joins.txt", "testdata/cases/unrelated-pipelines.txt"} {
		text := fixture.Text(t, name)
		want := printAll(t, text)
		lines := strings.Split(text, "\n")
		for i := range lines {
			d := read(t, strings.Join(slices.Delete(slices.Clone(lines), i, i+1), "\n"))[0]
			if len(d.Problems) == 0 && describe.Print(d.Topology) != want {
				t.Errorf("%s: losing line %d went unnoticed", name, i+1)
			}
		}
	}
}

// Only a truncation directly after a complete block may go unreported, because Kafka could have printed the remaining text.
func TestNoCutGoesUnnoticed(t *testing.T) {
	text := fixture.Text(t, clean)
	lastBlock := strings.Index(text, "Sub-topology: 2")
	for end := range len(strings.TrimSpace(text)) {
		found, err := describe.Read(text[:end])
		atBoundary := end > lastBlock-len("\n\n  ")-1 && end < lastBlock+len("Sub")
		if err == nil && len(found[0].Problems) == 0 && !atBoundary {
			t.Errorf("cut after %q went unnoticed", text[max(0, end-30):end])
		}
	}
}

func TestALargeLogReadsAsItsSmallTwinDoes(t *testing.T) {
	noise := "2027-01-01 10:00:00 INFO a line of no interest\n"
	for _, name := range fixture.Glob(t, "testdata/forms/*.txt", "testdata/bad/cut-off.txt", "testdata/running/*/pod-a.log") {
		text := fixture.Text(t, name) + "\n"
		want, wantErr := describe.Read(noise + text + noise)
		got, err := describe.Read(strings.Repeat(noise, 30_001) + text + noise)
		if len(got) != len(want) || (err == nil) != (wantErr == nil) {
			t.Fatalf("%s: %d descriptions, %v", name, len(got), err)
		}
		for i, d := range got {
			isSame := describe.Fingerprint(d.Topology) == describe.Fingerprint(want[i].Topology) &&
				d.ApplicationID == want[i].ApplicationID && len(d.Problems) == len(want[i].Problems)
			if !isSame || d.Topology.Line != want[i].Topology.Line+30_000 {
				t.Errorf("%s: got %+v, want %+v", name, d, want[i])
			}
		}
	}
}
