package compare_test

import (
	"fmt"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/internal/analysis/compare"
	"topolens/internal/testkit/fixture"
	"topolens/topology"
)

// twoPipelines has the pipelines a and b. Each has a peek, and then the other operators.
func twoPipelines(operators ...string) string {
	var text strings.Builder
	number := 0
	for sub, topic := range []string{"a", "b"} {
		names := []string{topic + "-in"}
		for _, operator := range append([]string{"PEEK"}, operators...) {
			number++
			names = append(names, fmt.Sprintf("KSTREAM-%s-%010d", operator, number))
		}
		names = append(names, topic+"-out")
		last := len(names) - 1
		fmt.Fprintf(&text, "Sub-topology: %d\nSource: %s (topics: [%s])\n--> %s\n", sub, names[0], topic, names[1])
		for i := 1; i < last; i++ {
			fmt.Fprintf(&text, "Processor: %s (stores: [])\n--> %s\n<-- %s\n", names[i], names[i+1], names[i-1])
		}
		fmt.Fprintf(&text, "Sink: %s (topic: %s2)\n<-- %s\n", names[last], topic, names[last-1])
	}
	return text.String()
}

// builtByOneMethod puts the peeks on line 10 and the other processors on line 11. further gives a sub-topology's other lines.
func builtByOneMethod(t *testing.T, description string, further func(sub int) map[string]topology.Location) *analyzer.Analysis {
	parsed := fixture.Parse(t, description)
	s := &topology.Snapshot{Locations: map[topology.Subject]map[string]topology.Location{}}
	for node := range parsed.Nodes() {
		lines := further(node.SubTopology.ID)
		lines[topology.SourceKey] = topology.Location{File: "src/Flow.java", Line: 11}
		if node.Operator() == topology.Peek {
			lines[topology.SourceKey] = topology.Location{File: "src/Flow.java", Line: 10}
		}
		s.Locations[topology.Subject{Kind: topology.OfNode, Name: node.Name}] = lines
	}
	parsed.Attach(s)
	return analyzer.Analyze(parsed, analyzer.Options{})
}

func TestAMessageNamesAnOperatorByItsLine(t *testing.T) {
	plain := func(text string) *analyzer.Analysis {
		return analyzer.Analyze(fixture.Parse(t, text), analyzer.Options{})
	}
	inLoop := func(text string) *analyzer.Analysis {
		return builtByOneMethod(t, text, func(int) map[string]topology.Location { return map[string]topology.Location{} })
	}
	called := func(text string) *analyzer.Analysis {
		return builtByOneMethod(t, text, func(sub int) map[string]topology.Location {
			return map[string]topology.Location{
				topology.CallerKey: {File: "src/Main.java", Line: 30 + sub},
				topology.ViaKey:    {File: "lib/Wrapper.kt", Line: 7},
			}
		})
	}
	short, long := twoPipelines(), twoPipelines("MAPVALUES")
	named := strings.NewReplacer("KSTREAM-MAPVALUES-0000000002", "tidy-a", "KSTREAM-MAPVALUES-0000000004", "tidy-b").Replace(long)
	for _, c := range []struct {
		name         string
		old, updated *analyzer.Analysis
		message      string
		line         int
		isOld        bool
	}{
		{
			"the caller", plain(short), called(long),
			"Added: mapValues at Flow.java:11 (via Wrapper.kt:7, called from Main.java:31).", 11, false,
		},
		{"a loop", plain(short), inLoop(long), "Added: mapValues at Flow.java:11 (between “b” and “b2”).", 11, false},
		{"the old line", inLoop(long), inLoop(short), "Removed: mapValues (formerly at Flow.java:11) (between “b” and “b2”).", 11, true},
		{"no old line", plain(long), inLoop(short), "Removed: mapValues (formerly after Flow.java:10) (between “b” and “b2”).", 0, false},
		{
			"the partner's line", plain(named), inLoop(long),
			"Replaced: “tidy-b” at Flow.java:11 is now mapValues at Flow.java:11 (between “b” and “b2”).", 11, false,
		},
	} {
		changes := compare.Compare(c.old, c.updated).Changes
		if len(changes) != 2 {
			t.Fatalf("%s: %+v", c.name, changes)
		}
		if got := changes[1]; got.Message != c.message || got.Source.Line != c.line || got.SourceIsOld != c.isOld {
			t.Errorf("%s: %+v", c.name, got)
		}
	}
}
