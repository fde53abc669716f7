package flow_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"topolens/analyzer"
	"topolens/internal/picture/view"
	"topolens/internal/testkit/fixture"
	"topolens/internal/testkit/synthetic"
	"topolens/render"
	"topolens/topology"
)

func detailOf(t *testing.T, text string) *render.Diagram {
	t.Helper()
	return view.Of(analyzer.Analyze(fixture.Parse(t, text), analyzer.Options{}), "", view.Look{View: view.Detail})
}

func large(t *testing.T, name string) *render.Diagram {
	t.Helper()
	return detailOf(t, fixture.Text(t, "testdata/large/"+name+".txt"))
}

// services returns the detail views of real and generated descriptions, by name.
func services(t *testing.T) map[string]*render.Diagram {
	t.Helper()
	all := map[string]*render.Diagram{}
	for _, file := range fixture.Glob(t, "testdata/large/*.txt", "testdata/recorded/*.txt", "web/examples/*.txt") {
		all[file] = detailOf(t, fixture.Text(t, file))
	}
	type edit struct{ ID, Updated string }
	for _, e := range fixture.Records[edit](t, fixture.Path("testdata/conformance/edits/sample.jsonl")) {
		all[e.ID] = detailOf(t, e.Updated)
	}
	for seed := range uint64(40) {
		all[fmt.Sprint("seed ", seed)] = detailOf(t, synthetic.Describe(2+int(seed), seed))
	}
	for _, ending := range []string{"", ".domain-events.change-data-capture.enriched-and-validated.avro.v1"} {
		d := &render.Diagram{}
		merge := d.Add(render.Part{Key: "out", Style: render.OutputTopic, Box: render.Outside, Name: "out", Label: "out"})
		for n := range 49 {
			name := fmt.Sprint("source-", n, ending)
			input := d.Add(render.Part{Key: topology.Key(name), Style: render.InputTopic, Box: render.Outside, Name: name, Label: name})
			d.Connect(input, merge, render.Flow)
		}
		all["one merge"+ending] = d
	}
	return all
}

// similarPipelines repeats one random pipeline between shared parts, and then adds a few links that make the copies differ.
func similarPipelines(random *rand.Rand) *render.Diagram {
	d := &render.Diagram{}
	add := func(style render.Style) int {
		name := fmt.Sprint(style, "-", len(d.Parts))
		return d.Add(render.Part{Key: topology.Key(name), Style: style, Box: render.Outside, Name: name, Label: name})
	}
	connect := func(from, to int, isShared bool) {
		switch a, b := d.Parts[from].Style, d.Parts[to].Style; {
		case from == to || a == render.OutputTopic || b == render.InputTopic:
		case a == render.Processor && b == render.Store && isShared:
			d.Connect(from, to, render.SharedStoreLink)
		case a == render.Processor && b == render.Store || a == render.Store && b == render.Processor:
			d.Connect(from, to, render.StoreLink)
		case a != render.Store && b != render.Store:
			d.Connect(from, to, render.Flow)
		}
	}
	inner := []render.Style{
		render.Processor, render.Processor, render.Processor, render.Store, render.RepartitionTopic, render.IntermediateTopic,
	}
	styles := []render.Style{render.InputTopic, render.InputTopic}
	for range 2 + random.IntN(9) {
		styles = append(styles, inner[random.IntN(len(inner))])
	}
	styles = append(styles, render.OutputTopic, render.OutputTopic)
	copies := make([][]int, 2+random.IntN(5))
	for _, style := range styles {
		at := add(style)
		isShared := random.IntN(4) == 0
		for c := range copies {
			if c > 0 && !isShared {
				at = add(style)
			}
			copies[c] = append(copies[c], at)
		}
	}
	for to := 1; to < len(styles); to++ {
		for range 1 + random.IntN(3) {
			from := max(0, to-1-random.IntN(3))
			isShared := random.IntN(3) == 0
			if random.IntN(12) == 0 {
				from = random.IntN(len(styles)) // which may make a loop
			}
			for _, own := range copies {
				connect(own[from], own[to], isShared)
			}
		}
	}
	for range random.IntN(3) {
		connect(random.IntN(len(d.Parts)), random.IntN(len(d.Parts)), false)
	}
	d.SortLinks()
	return d
}
