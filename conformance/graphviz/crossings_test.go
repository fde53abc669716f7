package graphviz

import (
	"slices"
	"testing"
)

const (
	touching = 1.0  // lines nearer than this look like one
	endReach = 12.0 // Graphviz spreads a node's edges along its outline, so a shared end is not one point
)

// crossings counts the places where a line passes from one side of another line to the other side.
// Intersecting the segments would count too many, because lines run together near a node, where rounding makes them cross repeatedly.
func crossings(lines []polyline) (count int) {
	bounds := make([]box, len(lines))
	for i, line := range lines {
		bounds[i] = line.bounds()
		for j, other := range lines[:i] {
			if bounds[i].overlaps(bounds[j]) {
				count += passes(line, other)
			}
		}
	}
	return count
}

// passes walks along a line, and counts how often it meets the other line on one side and leaves it on the opposite side.
func passes(line, other polyline) (count int) {
	var met, atEnd, cameFromLeft bool
	atEnd = true // true until the walk first leaves the other line
	ahead := 0.0
	for i, to := range line[1:] {
		length := line[i].distance(to)
		for ahead < length {
			at := line[i].towards(to, ahead/length)
			distance, left := other.locate(at)
			if distance < touching {
				met = true
				atEnd = atEnd || other.fromEnd(at) < touching || max(other.fromEnd(at), line.fromEnd(at)) < endReach
			} else {
				if met && !atEnd && left != cameFromLeft {
					count++
				}
				met, atEnd, cameFromLeft = false, false, left
			}
			ahead += max(distance-touching, touching/2) // too short to jump over the other line
		}
		ahead -= length
	}
	return count
}

func TestCrossingCounter(t *testing.T) {
	for name, c := range map[string]struct {
		want  int
		paths []string
	}{
		"an X":                        {1, []string{"M0,0L100,100", "M0,100L100,0"}},
		"a shallow X":                 {1, []string{"M0,0L1000,6", "M0,6L1000,0"}},
		"at a corner of both":         {1, []string{"M0,0L50,50L100,100", "M0,100L50,50L100,0"}},
		"a grid of two by two":        {4, []string{"M0,30L100,30", "M0,60L100,60", "M30,0L30,100", "M60,0L60,100"}},
		"three through one point":     {3, []string{"M0,0L100,100", "M0,100L100,0", "M50,0L50,100"}},
		"side by side":                {0, []string{"M0,0L100,100", "M3,0L103,100"}},
		"round the end":               {0, []string{"M0,50L50,50", "M20,0L60,50L20,100"}},
		"a T":                         {0, []string{"M0,0L100,0", "M50,0L50,100"}},
		"touching and turning back":   {0, []string{"M0,50L100,50", "M0,0L50,50L100,0"}},
		"together, then across":       {1, []string{"M0,50L100,50", "M20,0L30,50L70,50L80,100"}},
		"from one point":              {0, []string{"M50,0L0,100", "M50,0L100,100"}},
		"one after the other":         {0, []string{"M0,0L50,50", "M50,50L100,0"}},
		"weaving into a shared end":   {0, []string{"M50,0L50,200", "M0,0L50.1,50L49.9,100L50.1,150L50,200"}},
		"just before a shared node":   {0, []string{"M0,0L53,100", "M100,0L47,100"}},
		"far from their shared start": {1, []string{"M50,0L0,50L100,150", "M50,0L100,50L0,150"}},
		"a curve, there and back":     {2, []string{"M0,50L100,50", "M20,0C20,100 80,100 80,0"}},
		"only its control points":     {0, []string{"M0,90L100,90", "M20,0C20,100 80,100 80,0"}},
		"two curves in one command":   {2, []string{"M0,50L200,50", "M20,0C20,50 80,50 80,100 80,150 150,50 150,0"}},
		"only an arrowhead":           {0, []string{"M 50 0L 50 50M 53.5 45L 50 50L 46.5 45", "M 52 0L 52 100"}},
	} {
		var lines []polyline
		for _, path := range c.paths {
			lines = append(lines, flatten(path))
		}
		for range 2 {
			if got := crossings(lines); got != c.want {
				t.Errorf("%s: %d crossings, want %d", name, got, c.want)
			}
			slices.Reverse(lines)
		}
	}
}

func TestCounterFindsTheCrossingsThatNoLayoutAvoids(t *testing.T) {
	// With two nodes on each of two ranks all joined, exactly one pair of edges crosses.
	if got := crossings(layOut(t, "digraph { node [shape=box]; {a b} -> {c d} }").lines()); got != 1 {
		t.Errorf("%d crossings, want 1", got)
	}
}
