package graph_test

import (
	"fmt"
	"testing"

	"topolens/internal/util/graph"
)

func TestListsThatShareAnArrayCanGrow(t *testing.T) {
	edges := []graph.Edge{{From: 1, To: 0}, {From: 0, To: 1}, {From: 2, To: 3}}
	g := graph.Of(4, edges)
	for want, lists := range map[string][][]int{
		"[[1 9] [0 9] [3 9] [9]]": graph.Of(4, edges),
		"[[1 9] [0 9] [9] [2 9]]": g.Reversed(),
		"[[0 1 9] [2 3 9]]":       g.WeakComponents(),
		"[[2 9] [3 9] [0 1 9]]":   g.StrongComponents(),
	} {
		for i := range lists {
			lists[i] = append(lists[i], 9)
		}
		if got := fmt.Sprint(lists); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestContractFollowsChainsAndEndsCircles(t *testing.T) {
	// 0 and 1 are a chain into 2. 3 leads into the cycle of 4 and 5, which it enters at 5.
	var order []int
	hosts := graph.Contract([]int{1, 2, graph.Stays, 5, 5, 4}, func(v int) { order = append(order, v) })
	if got := fmt.Sprint(hosts, order); got != "[2 2 2 5 5 5] [1 0 4 5 3]" {
		t.Errorf("got %s", got)
	}
}
