package describe_test

import (
	"strings"
	"testing"

	"topolens/describe"
	"topolens/internal/testkit/fixture"
)

func TestOtherTextWithArrowsIsNotPartOfTheDescription(t *testing.T) {
	const source, sink = "KSTREAM-SOURCE-0000000000", "KSTREAM-SINK-0000000001"
	readme := fixture.Text(t, "testdata/cases/mermaid-after-description.txt")
	description, diagram, _ := strings.Cut(strings.Replace(readme, "```\n", "", 2), "```mermaid")
	want := describe.Print(fixture.Parse(t, description))
	for name, other := range map[string]string{
		"Mermaid": "```mermaid" + diagram,
		"with subgraphs": "graph TD\nsubgraph Sub-topology: 0\n" + source + " --> " + sink +
			"\nend\nsubgraph s1 [\"Sub-topology: 1\"]\nend\n",
		"whole labels": "flowchart LR\n  a[\"Source: " + source + " (topics: [parcels])\"] --> " + sink + "\n",
		"DOT":          "digraph G {\n subgraph cluster_0 {\n  label = \"Sub-topology: 0\";\n  a -> b\n }\n}\n",
		"PlantUML":     "@startuml\nparcels --> " + source + "\n" + sink + " <-- " + source + "\n@enduml\n",
		"prose":        "So it goes parcels → " + source + " → " + sink + " → sorted.\n",
		"a sketch":     source + " --> " + sink + "\n",
		"a legend":     "Source: where it starts --> " + sink + "\n",
		"a log":        "DEBUG forwarding --> " + sink + ", offset 5\nDEBUG <-- " + source + "\n",
	} {
		for _, text := range []string{
			description + other,
			description + other + description + other,
			other + description,
			strings.TrimPrefix(description, "\nTopologies:") + other,
		} {
			if found := read(t, text); len(found) != 1 || len(found[0].Problems) > 0 || describe.Print(found[0].Topology) != want {
				t.Errorf("%s: %d found, %v in\n%s", name, len(found), found[0].Problems, text)
			}
		}
		cut, _, _ := strings.Cut(description, "    Sink:")
		if found := read(t, cut+"\n"+other); len(found[0].Problems) == 0 {
			t.Errorf("%s hides a cut", name)
		}
	}
}
