package layout_test

import (
	"testing"

	"pgregory.net/rapid"

	"topolens/internal/picture/geometry"
	"topolens/internal/picture/layout"
	"topolens/internal/testkit/fixture"
)

func TestMain(m *testing.M) { fixture.RunSeeded(m) }

func anyGraph(t *rapid.T) layout.Graph {
	g := layout.Graph{NodeGap: 16, LayerGap: 20, LeftToRight: rapid.Bool().Draw(t, "left to right")}
	if rapid.Bool().Draw(t, "framed") {
		g.Frame = geometry.Size{W: float64(rapid.IntRange(100, 900).Draw(t, "frame")), H: 400}
	}
	side := rapid.Map(rapid.IntRange(8, 80), func(half int) float64 { return float64(2 * half) })
	for range rapid.IntRange(1, 25).Draw(t, "nodes") {
		g.Nodes = append(g.Nodes, layout.Node{
			Size:  geometry.Size{W: side.Draw(t, "w"), H: side.Draw(t, "h")},
			Pin:   rapid.SampledFrom([]int{0, 0, 0, 0, -1, 1}).Draw(t, "pin"),
			Minor: rapid.Bool().Draw(t, "minor"),
		})
	}
	node := rapid.IntRange(0, len(g.Nodes)-1)
	for range rapid.IntRange(0, 40).Draw(t, "edges") {
		if from, to := node.Draw(t, "from"), node.Draw(t, "to"); from != to {
			g.Edges = append(g.Edges, layout.Edge{From: from, To: to, Aside: rapid.IntRange(0, 4).Draw(t, "aside") == 0})
		}
	}
	return g
}

// The random graphs include cycles, parallel edges, pinned nodes and wrapped rows.
func TestAnyGraphIsLegible(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := anyGraph(t)
		d := layout.Place(g)
		for i, r := range d.Nodes {
			if r.Size != g.Nodes[i].Size || !fixture.Inside(r, geometry.Rect{Size: d.Size}) {
				t.Fatalf("node %d is %v in %v", i, r, d.Size)
			}
			for j, other := range d.Nodes[:i] {
				if fixture.Overlap(r, other) {
					t.Fatalf("nodes %d and %d overlap", i, j)
				}
			}
		}
		for i, route := range d.Routes {
			if e := g.Edges[i]; !fixture.OnBorder(route[0].To, d.Nodes[e.From]) || !fixture.OnBorder(route.End(), d.Nodes[e.To]) {
				t.Fatalf("edge %d does not end on its nodes: %v", i, route)
			}
			for j, r := range d.Nodes {
				if fixture.Crosses(route, r) {
					t.Fatalf("edge %d runs through node %d", i, j)
				}
			}
		}
	})
}

func TestAChainIsStraightAndAForkIsCentred(t *testing.T) {
	g := layout.Graph{NodeGap: 10, LayerGap: 10, Edges: []layout.Edge{{From: 0, To: 1}, {From: 1, To: 2}, {From: 1, To: 3}}}
	for _, width := range []float64{90, 30, 50, 50} {
		g.Nodes = append(g.Nodes, layout.Node{Size: geometry.Size{W: width, H: 20}})
	}
	x := func(i int) float64 { return layout.Place(g).Nodes[i].Centre().X }
	if x(0) != x(1) || x(1) != (x(2)+x(3))/2 {
		t.Errorf("middles at %v %v %v %v", x(0), x(1), x(2), x(3))
	}
}

func TestAReplyStandsBetweenTheTwoThatTalk(t *testing.T) {
	const asker, answerer, request, reply = 0, 1, 2, 3
	g := layout.Graph{NodeGap: 10, LayerGap: 10, Nodes: make([]layout.Node, 4), Edges: []layout.Edge{
		{From: asker, To: request}, {From: request, To: answerer}, {From: answerer, To: reply}, {From: reply, To: asker},
	}}
	at := layout.Place(g).Nodes
	if at[asker].Y >= at[request].Y || at[request].Y != at[reply].Y || at[reply].Y >= at[answerer].Y {
		t.Errorf("placed at %v", at)
	}
}
