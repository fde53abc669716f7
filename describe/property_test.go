package describe_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"topolens/describe"
	"topolens/internal/testkit/fixture"
	"topolens/topology"
)

func TestMain(m *testing.M) { fixture.RunSeeded(m) }

// anyTopology generates a topology with any names that the Processor API allows.
func anyTopology(t *rapid.T) *topology.Topology {
	topic := rapid.StringMatching(`[a-m][a-z0-9._-]{0,8}`)
	count := 0
	top := &topology.Topology{Name: rapid.SampledFrom([]string{"", "", "jobs"}).Draw(t, "name")}
	for id := range rapid.IntRange(1, 4).Draw(t, "sub-topologies") {
		sub := &topology.SubTopology{ID: id, Global: rapid.IntRange(0, 4).Draw(t, "global") == 0}
		top.SubTopologies = append(top.SubTopologies, sub)
		var feeders []*topology.Node
		add := func(kind topology.Kind) *topology.Node {
			count++
			name := fmt.Sprintf("%s%d;", rapid.StringMatching(`[a-zé注<"(\[][a-zA-Z ,.<>"'&()\[\]-]{0,12}`).Draw(t, "node"), count)
			node := &topology.Node{Kind: kind, Name: name, SubTopology: sub}
			if kind != topology.Source {
				parents := rapid.SliceOfNDistinct(rapid.SampledFrom(feeders), 1, min(3, len(feeders)), rapid.ID).Draw(t, "parents")
				for _, parent := range parents {
					topology.Connect(parent, node)
				}
			}
			if kind != topology.Sink {
				feeders = append(feeders, node)
			}
			sub.Nodes = append(sub.Nodes, node)
			return node
		}
		set := func(least int) []string {
			return slices.Sorted(slices.Values(rapid.SliceOfNDistinct(topic, least, 3, rapid.ID).Draw(t, "set")))
		}
		source := add(topology.Source)
		source.Topics = set(0)
		if len(source.Topics) == 0 && !sub.Global {
			source.Pattern = rapid.SampledFrom([]string{"", `a\..*`, `(a|b)[,)]{1,2}`, `[a-z]+[0-9]`}).Draw(t, "pattern")
		}
		if sub.Global {
			add(topology.Processor).Stores = set(1)
			continue
		}
		for range rapid.IntRange(0, 6).Draw(t, "processors") {
			add(topology.Processor).Stores = set(0)
		}
		for range rapid.IntRange(0, 2).Draw(t, "sinks") {
			if sink := add(topology.Sink); rapid.Bool().Draw(t, "static") {
				sink.Topics = []string{topic.Draw(t, "topic")}
			} else {
				sink.Extractor = rapid.SampledFrom([]string{"", "Router(a, b)"}).Draw(t, "extractor")
			}
		}
	}
	return top
}

// facts lists the model without going through Print, so that Print cannot hide a loss.
func facts(top *topology.Topology) []string {
	all := []string{top.Name}
	for n := range top.Nodes() {
		all = append(all, fmt.Sprintf("%d %t %s %q %q %q %q %q",
			n.SubTopology.ID, n.SubTopology.Global, n.Kind, n.Name, n.Topics, n.Pattern, n.Extractor, n.Stores))
		for _, next := range n.Successors {
			all = append(all, fmt.Sprintf("%q to %q", n.Name, next.Name))
		}
		for _, previous := range n.Predecessors {
			all = append(all, fmt.Sprintf("%q from %q", n.Name, previous.Name))
		}
	}
	slices.Sort(all)
	return all
}

func mustReadAs(t *rapid.T, text string, want *topology.Topology) {
	found, err := describe.Read(text)
	if err != nil || len(found) != 1 {
		t.Fatalf("%d descriptions, %v in:\n%s", len(found), err, text)
	}
	if got := facts(found[0].Topology); len(found[0].Problems) > 0 || !slices.Equal(got, facts(want)) {
		t.Fatalf("%v\ngot  %q\nwant %q\nin:\n%s", found[0].Problems, got, facts(want), text)
	}
}

func TestPrintThenReadGivesTheSameModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		top := anyTopology(t)
		mustReadAs(t, describe.Print(top), top)
	})
}

func TestOrderAndIndentationNeverMatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		top := anyTopology(t)
		header, body, _ := strings.Cut(strings.TrimSpace(describe.Print(top)), "\n")
		lines := []string{header}
		for _, block := range rapid.Permutation(strings.Split(body, "\n\n")).Draw(t, "blocks") {
			nodes := strings.Split(strings.ReplaceAll(block, "\n      ", "\r"), "\n")
			lines = append(lines, nodes[0])
			for _, node := range rapid.Permutation(nodes[1:]).Draw(t, "nodes") {
				lines = append(lines, strings.Split(node, "\r")...)
			}
		}
		for i, line := range lines {
			lines[i] = rapid.StringMatching(`[ \t]{0,6}`).Draw(t, "indent") + strings.TrimSpace(line)
		}
		mustReadAs(t, strings.Join(lines, "\n"), top)
	})
}

// FuzzRead checks that any text reads without a panic, into a model whose edges stay inside their
// sub-topology, and that each problem names a line the text has.
func FuzzRead(f *testing.F) {
	for _, name := range append(fixture.Glob(f, "testdata/forms/*.txt", "testdata/bad/*.txt"), fixture.Whole(f)...) {
		f.Add(fixture.Text(f, name))
	}
	f.Fuzz(func(t *testing.T, text string) {
		found, err := describe.Read(text)
		if (err == nil) == (len(found) == 0) {
			t.Fatalf("%d descriptions with error %v", len(found), err)
		}
		lines := 1 + strings.Count(text, "\n") + strings.Count(text, "\r")
		for _, d := range found {
			for _, problem := range d.Problems {
				if problem.Line < 1 || problem.Line > lines {
					t.Errorf("no such line: %v", problem)
				}
			}
			for n := range d.Topology.Nodes() {
				for _, next := range n.Successors {
					if next.SubTopology != n.SubTopology || next.Kind == topology.Source || !slices.Contains(next.Predecessors, n) {
						t.Errorf("bad edge from %q to %q", n.Name, next.Name)
					}
				}
			}
		}
	})
}
