package flow_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"topolens/internal/picture/flow"
	"topolens/internal/picture/view"
	"topolens/render"
	"topolens/topology"
)

// place is a row of a part.
type place struct{ part, row int }

// reachedByInput maps each input to the places that it reaches.
type reachedByInput map[topology.Key]map[place]bool

const everyRow = -1

func isInput(style render.Style) bool {
	return style == render.InputTopic || style == render.PatternTopics
}

func isEnd(style render.Style) bool {
	others := []render.Style{render.OutputTopic, render.DynamicTopics, render.Store, render.GlobalStore}
	return isInput(style) || slices.Contains(others, style)
}

// ends maps each input, output and store that a picture names to its place in the picture.
func ends(d *render.Diagram) map[topology.Key]place {
	all := map[topology.Key]place{}
	for i, part := range d.Parts {
		if isEnd(part.Style) && part.Names == nil {
			all[part.Key] = place{i, 0}
		}
		for row, name := range part.Names {
			if number, err := strconv.Atoi(name.Index); err == nil {
				row = number - 1
			}
			if isEnd(part.Style) {
				all[name.Key] = place{i, row}
			}
		}
	}
	return all
}

// follow traces a picture as a reader would.
// A thick arrow connects rows with the same number, and a link with no arrowhead leads both ways.
func follow(d *render.Diagram, start place) map[place]bool {
	reached := map[place]bool{start: true}
	for grew := true; grew; {
		before := len(reached)
		for _, link := range d.Links {
			for _, row := range []int{start.row, everyRow} {
				next := place{link.To, everyRow}
				if link.Style == render.Lanes || link.Style == render.RepartitionLanes {
					next.row = row
				}
				if reached[place{link.From, row}] {
					reached[next] = true
				}
				if link.Style == render.SharedStoreLink && reached[place{link.To, row}] {
					reached[place{link.From, everyRow}] = true
				}
			}
		}
		grew = len(reached) > before
	}
	return reached
}

// checkPaths checks that folding added or removed no path. It returns how many pairs it compared.
func checkPaths(t *testing.T, name string, detail *render.Diagram, truth reachedByInput, folded *render.Diagram) (pairs int) {
	t.Helper()
	named := ends(folded)
	for input, start := range named {
		if !isInput(folded.Parts[start.part].Style) {
			continue
		}
		if truth[input] == nil {
			truth[input] = follow(detail, place{detail.IndexOf(input), 0})
		}
		reached := follow(folded, start)
		for key, end := range named {
			if isInput(folded.Parts[end.part].Style) {
				continue
			}
			pairs++
			if want := truth[input][place{detail.IndexOf(key), everyRow}]; want != (reached[end] || reached[place{end.part, everyRow}]) {
				t.Fatalf("%s, %+v: in the detail, that %s reaches %s is %v", name, folded.Folding, input, key, want)
			}
		}
	}
	return pairs
}

func TestAnInputReachesWhatItDoesInTheDetailAndNoMore(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 1))
	all := services(t)
	for n := range 300 {
		all[fmt.Sprint("similar pipelines ", n)] = similarPipelines(random)
	}
	pairs := 0
	lanes := 0
	for name, detail := range all {
		random := rand.New(rand.NewPCG(uint64(len(detail.Parts)), uint64(len(detail.Links))))
		truth := reachedByInput{}
		for level := 1 + random.IntN(2); level <= flow.Levels; level += 2 {
			options := flow.Options{Window: view.FlowWindow, Folding: render.Folding{Level: level}}
			for range random.IntN(2) * random.IntN(6) {
				options.Opened = append(options.Opened, detail.Parts[random.IntN(len(detail.Parts))].Key)
			}
			folded := flow.New(detail, options).Diagram
			pairs += checkPaths(t, name, detail, truth, folded)
			if slices.ContainsFunc(folded.Links, func(link render.Link) bool { return link.Style == render.Lanes }) {
				lanes++
			}
		}
	}
	if pairs < 50_000 || lanes < 250 {
		t.Errorf("only %d pairs, and %d pictures with lanes", pairs, lanes)
	}
}

func TestAStackHasExactlyTheChangeOfEachMember(t *testing.T) {
	random := rand.New(rand.NewPCG(12, 1))
	stacks := 0
	for n := range 400 {
		detail := similarPipelines(random)
		// Most parts of one kind get the same change, as after an edit in a loop. A few parts get another change.
		edited := detail.Parts[random.IntN(len(detail.Parts))]
		changes := map[topology.Key]string{}
		for i := range detail.Parts {
			part := &detail.Parts[i]
			switch {
			case random.IntN(30) == 0:
				changes[part.Key] = "rare"
			case part.Style == edited.Style && part.Does == edited.Does:
				changes[part.Key] = "common"
			default:
				continue
			}
			part.Mark = render.Moved
			part.Notes = []string{changes[part.Key]}
		}
		folded := flow.New(detail, flow.Options{Window: view.FlowWindow, Folding: render.Folding{Level: 1 + n%flow.Levels}}).Diagram
		checkPaths(t, strconv.Itoa(n), detail, reachedByInput{}, folded)
		shown := 0
		for _, part := range folded.Parts {
			for _, key := range part.Holds[:min(len(part.Holds), max(1, part.Count))] {
				if (changes[key] != "") != (part.Mark != "") || part.Mark != "" && !slices.Contains(part.Notes, changes[key]) {
					t.Fatalf("%d: %s has the change %q, and is in %+v", n, key, changes[key], part)
				}
			}
			for _, key := range part.Holds {
				if changes[key] != "" && slices.Contains(part.Notes, changes[key]) {
					shown++
				}
			}
			if part.Mark != "" && part.Count > 1 {
				stacks++
			}
		}
		if shown != len(changes) {
			t.Fatalf("%d: %d of %d changes are shown", n, shown, len(changes))
		}
	}
	if stacks < 100 {
		t.Errorf("only %d marked stacks", stacks)
	}
}
