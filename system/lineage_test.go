package system_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"topolens/analyzer"
	"topolens/internal/testkit/fixture"
	"topolens/internal/testkit/synthetic"
	"topolens/system"
	"topolens/topology"
	"topolens/workspace"
)

func TestAGlobalTableReachesTheOutputOfItsJoin(t *testing.T) {
	text := fixture.Text(t, "web/examples/global-table.txt")
	m := mapOf(&workspace.Application{ID: "shop", Topologies: []workspace.Topology{{Text: text}}})
	const rates, payments, output = "topic:exchange-rates", "topic:payments", "topic:payments.eur"
	for name, inspect := range map[string]func(topology.Key) *analyzer.Details{
		"analyzer": m.Apps[0].Analyses[0].Inspect,
		"map":      m.Inspect,
	} {
		if down := inspect(rates).Downstream; !slices.Contains(down, output) || slices.Contains(down, payments) {
			t.Errorf("%s: downstream of the rates is %v", name, down)
		}
		if up := inspect(output).Upstream; !slices.Contains(up, rates) || !slices.Contains(up, payments) {
			t.Errorf("%s: upstream of the output is %v", name, up)
		}
	}
	if _, down := m.Around(rates); !slices.Equal(system.Titles(down.Topics), []string{"payments.eur"}) {
		t.Errorf("around the rates: %v", system.Titles(down.Topics))
	}
}

func TestAPatternReadsAGlobalTablesTopicToo(t *testing.T) {
	text := strings.Replace(fixture.Text(t, "web/examples/global-table.txt"), "[payments]", "exchange-.*", 1)
	a := analyzer.Analyze(fixture.Parse(t, text), analyzer.Options{})
	if down := a.Inspect("topic:exchange-rates").Downstream; !slices.Contains(down, "node:KSTREAM-SOURCE-0000000002") {
		t.Errorf("got %v", down)
	}
}

// disagreement compares what is upstream and downstream of each key in one topology and in a map of only that topology.
// It returns "" if they agree.
func disagreement(t *topology.Topology) string {
	a := analyzer.Analyze(t, analyzer.Options{ApplicationID: "app"})
	m := system.Of(a, "app")
	inMap := func(key topology.Key) topology.Key { return m.KeyOf(m.Apps[0], 0, key) }
	// Only the map has the application itself, and changelogs.
	onlyInMap := func(key topology.Key) bool {
		_, topic := m.Find(key)
		return key == m.Apps[0].Key() || topic != nil && topic.Kind == analyzer.Changelog
	}
	for _, key := range a.Lineage().Keys {
		if key == "global-stores" {
			continue // a junction, not a node, topic or store
		}
		alone, joined := a.Inspect(key), m.Inspect(inMap(key))
		for side, keys := range map[string][2][]topology.Key{
			"upstream":            {alone.Upstream, joined.Upstream},
			"downstream":          {alone.Downstream, joined.Downstream},
			"possibly upstream":   {alone.PossiblyUpstream, joined.PossiblyUpstream},
			"possibly downstream": {alone.PossiblyDownstream, joined.PossiblyDownstream},
		} {
			var want []topology.Key
			for _, key := range keys[0] {
				want = append(want, inMap(key))
			}
			// Keys at the same distance may come in any order.
			slices.Sort(want)
			if got := slices.Sorted(slices.Values(slices.DeleteFunc(keys[1], onlyInMap))); !slices.Equal(got, want) {
				return fmt.Sprintf("%s of %s: the map has\n%v, the analyzer\n%v", side, key, got, want)
			}
		}
	}
	return ""
}

func sampleTexts(t *testing.T) (texts []string) {
	for _, file := range fixture.Whole(t) {
		texts = append(texts, fixture.Text(t, file))
	}
	for _, file := range []string{"written-kafka4", "random-sample"} {
		for _, c := range fixture.Cases(t, fixture.Path("testdata/conformance/"+file+".jsonl")) {
			texts = append(texts, c.Describe)
		}
	}
	return texts
}

func TestAMapOfOneSampleHasItsLineage(t *testing.T) {
	for _, text := range sampleTexts(t) {
		if wrong := disagreement(fixture.Parse(t, text)); wrong != "" {
			t.Fatalf("%s\nin\n%s", wrong, text)
		}
	}
}

// Some sources become patterns, because the topology and the map match patterns separately.
func TestAMapOfOneApplicationHasItsLineage(t *testing.T) {
	samples := sampleTexts(t)
	rapid.Check(t, func(r *rapid.T) {
		seed := rapid.Uint64().Draw(r, "seed")
		texts := []string{samples[seed%uint64(len(samples))], synthetic.Describe(1+int(seed%4), seed), synthetic.OneSubTopology(30, seed)}
		edited := fixture.Parse(t, texts[rapid.IntRange(0, 2).Draw(r, "kind")])
		sources := slices.DeleteFunc(slices.Collect(edited.Nodes()), func(n *topology.Node) bool { return n.Kind != topology.Source })
		for range rapid.IntRange(0, 2).Draw(r, "patterns") {
			source := sources[rapid.IntRange(0, len(sources)-1).Draw(r, "source")]
			patterns := []string{"stage-.*", "stage-0-.", "out.*", "events-.*", ".*", "none.*"}
			source.Topics = nil
			source.Pattern = rapid.SampledFrom(patterns).Draw(r, "pattern")
		}
		if wrong := disagreement(edited); wrong != "" {
			r.Fatal(wrong)
		}
	})
}

func BenchmarkLineage(b *testing.B) {
	for _, count := range []int{500, 5000} {
		m := system.New(chain(count, `team-N\..*`))
		middle := m.Apps[count/2].Key()
		b.Run(fmt.Sprint("Inspect/", count), func(b *testing.B) {
			for b.Loop() {
				m.Inspect(middle)
			}
		})
		b.Run(fmt.Sprint("Around/", count), func(b *testing.B) {
			for b.Loop() {
				m.Around(middle)
			}
		})
	}
}

// lookingUp is an application that keeps the topic "rates" in a global store, and has one processor from "payments" to "priced".
func lookingUp(t *testing.T, step string) *workspace.Application {
	t.Helper()
	names := strings.NewReplacer("KSTREAM-LEFTJOIN-0000000003", step, "exchange-rates", "rates", "payments.eur", "priced")
	text := names.Replace(fixture.Text(t, "web/examples/global-table.txt"))
	return &workspace.Application{ID: "shop", Topologies: []workspace.Topology{{Text: text}}}
}

func TestTheMapDoesNotGoOnThroughAPossibleReader(t *testing.T) {
	m := mapOf(pipes("bank", "[quotes]>rates"), lookingUp(t, "convert"), pipes("mailer", "[priced]>mail"))
	_, down := m.Around("topic:quotes")
	if !slices.Equal(system.Titles(down.Apps), []string{"bank", "shop"}) || !slices.Equal(down.Possible, []string{"convert in shop"}) {
		t.Errorf("downstream are %v, and possibly %v", system.Titles(down.Apps), down.Possible)
	}
	up, _ := m.Around("topic:mail")
	if !slices.Equal(system.Titles(up.Topics), []string{"priced", "payments"}) || !slices.Equal(up.Possible, []string{"rates in shop"}) {
		t.Errorf("upstream are %v, and possibly %v", system.Titles(up.Topics), up.Possible)
	}
}

func TestALoopThatRestsOnAGuessIsReportedAsOne(t *testing.T) {
	bank := pipes("bank", "[priced]>rates")
	client := &workspace.Application{ID: "till", Reads: []string{"priced"}, Writes: []string{"payments"}}
	for _, c := range []struct {
		m       *system.Map
		says    string
		isGuess bool
	}{
		{mapOf(bank, lookingUp(t, "KSTREAM-LEFTJOIN-0000000003")), "Records can loop between", false},
		{mapOf(bank, lookingUp(t, "convert")), "This is a guess", true},
		{mapOf(client, lookingUp(t, "convert")), "Each output of “till” is assumed to depend on each input.", true},
	} {
		found := c.m.Findings
		isOneLoop := len(found) == 1 && found[0].Kind == "application-loop"
		if !isOneLoop || !strings.Contains(found[0].Message, c.says) || found[0].Ambiguous != c.isGuess {
			t.Errorf("want %q, got %+v", c.says, found)
		}
	}
}
