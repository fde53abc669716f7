package graphviz

import (
	"fmt"
	"strings"
	"testing"
)

func TestLayoutHoldsUpAgainstGraphviz(t *testing.T) {
	all := examples(t)
	apps := hubs(t)
	chain := []string{loops(t)}
	// The bounds are multiples of Graphviz's figures, a little above our current results. Lower them as the layout improves.
	diagrams := []struct {
		name, flags     string
		files           []string
		crossings, area float64
	}{
		{"aggregation", "", []string{example("aggregation")}, 1, 1.3},
		{"foreign-key-join", "", []string{example("foreign-key-join")}, 1.4, 0.9},
		{"global-table", "", []string{example("global-table")}, 1, 1.45},
		{"needless-map", "", []string{example("needless-map")}, 1, 1.35},
		{"payments-reconciler", "", []string{example("payments-reconciler")}, 1, 0.95},
		{"stateless-filter", "", []string{example("stateless-filter")}, 1, 1.4},
		{"all examples", "", all, 1.4, 1.25},
		{"claims", "", []string{claims}, 1.6, 1.85},
		{"claims, left to right", "--direction left-right", []string{claims}, 1, 1.3},
		{"claims, stateless hidden", "--hide-stateless", []string{claims}, 1.1, 3.2},
		{"claims, overview", "--view overview", []string{claims}, 3, 0.45},
		{"retry-loop", "", []string{sample("cases/retry-loop")}, 1, 1.95},
		{"loops", "", chain, 2.4, 2.4},
		{"loops, overview", "--view overview", chain, 1, 1.4},
		{"hubs", "", apps, 1.7, 2.2},
		{"hubs, topics", "--view topics", apps, 5.5, 0.85},
	}
	var table strings.Builder
	table.WriteString("\n| Diagram | Nodes | Edges | Our crossings | Graphviz's | Our area (1000 px²) | Graphviz's | Ratio |\n")
	table.WriteString("|---|--:|--:|--:|--:|--:|--:|--:|\n")
	for _, d := range diagrams {
		t.Run(d.name, func(t *testing.T) {
			args := append(strings.Fields(d.flags), d.files...)
			ours, theirs := readOurs(t, draw(t, 0, "svg", args...)), layOut(t, draw(t, 0, "dot", args...))
			if len(ours.nodes) != len(theirs.nodes) || len(ours.edges) != len(theirs.edges) {
				t.Fatalf("we drew %d nodes and %d edges, Graphviz %d and %d",
					len(ours.nodes), len(ours.edges), len(theirs.nodes), len(theirs.edges))
			}
			ourCrossings, theirCrossings := crossings(ours.lines()), crossings(theirs.lines())
			area := ours.area() / theirs.area()
			fmt.Fprintf(&table, "| %s | %d | %d | %d | %d | %.0f | %.0f | %.2f |\n",
				d.name, len(ours.nodes), len(ours.edges), ourCrossings, theirCrossings, ours.area()/1000, theirs.area()/1000, area)
			// Add 1 to both counts, so that the ratio is defined when Graphviz has no crossings.
			if ratio := float64(ourCrossings+1) / float64(theirCrossings+1); ratio > d.crossings {
				t.Errorf("%d crossings to Graphviz's %d: the ratio is %.2f, want at most %g",
					ourCrossings, theirCrossings, ratio, d.crossings)
			}
			if area > d.area {
				t.Errorf("%.2f times Graphviz's area, want at most %g", area, d.area)
			}
		})
	}
	t.Log(&table)
}
