package view_test

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/describe"
	"topolens/internal/analysis/compare"
	"topolens/internal/input"
	"topolens/internal/picture/geometry"
	"topolens/internal/picture/view"
	"topolens/internal/testkit/fixture"
	"topolens/internal/testkit/synthetic"
	"topolens/render"
	"topolens/system"
	"topolens/topology"
	"topolens/workspace"
)

var desktop, phone = geometry.Size{W: 1000, H: 560}, geometry.Size{W: 370, H: 500}

// analyze also accepts a damaged description, because Topolens draws those too.
func analyze(t *testing.T, text string) *analyzer.Analysis {
	t.Helper()
	found, err := describe.Read(text)
	if err != nil {
		t.Fatal(err)
	}
	return analyzer.Analyze(found[0].Topology, analyzer.Options{})
}

func detail(a *analyzer.Analysis) *render.Diagram { return view.Of(a, "", view.Look{}) }

func merged(c *compare.Comparison, level view.View) *render.Diagram {
	return view.OfChange(&compare.Result{Comparisons: []*compare.Comparison{c}}, view.Look{View: level})
}

func TestPicturesAreLegible(t *testing.T) {
	texts := map[string]string{}
	damaged := []string{"testdata/bad/cut-off.txt", "testdata/bad/damaged-line.txt", "testdata/bad/names-redacted.txt"}
	for _, name := range append(fixture.Whole(t), damaged...) {
		texts[name] = fixture.Text(t, name)
	}
	for seed := range uint64(12) {
		texts[fmt.Sprint("seed ", seed)] = synthetic.Describe(1+3*int(seed), seed)
	}
	for name, text := range texts {
		t.Run(name, func(t *testing.T) {
			a := analyze(t, text)
			whole := detail(a)
			for _, look := range []view.Look{
				{},
				{View: view.Overview},
				{HideStateless: true},
				{Folded: []topology.Key{whole.Boxes[0].Key}},
				{DownstreamOf: whole.Parts[len(whole.Parts)/2].Key},
			} {
				d := view.Of(a, "", look)
				checkLegible(t, d, d.Place(phone))
				for _, d.Direction = range []render.Direction{render.LeftToRight, render.TopDown} {
					checkLegible(t, d, d.Place(desktop))
				}
			}
		})
	}
}

func TestMergedPicturesAreLegible(t *testing.T) {
	type edit struct{ ID, Old, Updated string }
	for _, e := range fixture.Records[edit](t, fixture.Path("testdata/conformance/edits/sample.jsonl")) {
		t.Run(e.ID, func(t *testing.T) {
			c := compare.Compare(analyze(t, e.Old), analyze(t, e.Updated))
			for _, level := range []view.View{view.Detail, view.Overview} {
				d := merged(c, level)
				checkLegible(t, d, d.Place(desktop))
			}
		})
	}
}

func TestMapsAreLegible(t *testing.T) {
	var apps []*workspace.Application
	for i, file := range fixture.Glob(t, "web/examples/*.txt", "testdata/cases/*.txt", "testdata/map/*") {
		loaded, err := input.Read(input.File{Label: input.LabelFromName(file), Text: fixture.Text(t, file)})
		if err != nil {
			t.Fatal(err)
		}
		loaded[0].Domain = fmt.Sprint("domain ", i%3)
		apps = append(apps, loaded...)
	}
	m := system.New(apps)
	for _, look := range []view.Look{
		{View: view.Topics},
		{View: view.Topics, GroupBy: "domain"},
		{CollapseMerges: true},
		{View: view.Overview},
	} {
		d := view.OfMap(m, look)
		checkLegible(t, d, d.Place(desktop))
	}
}

func TestOneEditInALargeTopologyOpensOneBox(t *testing.T) {
	text := synthetic.Describe(35, 1)
	d := merged(compare.Compare(analyze(t, text), analyze(t, strings.Replace(text, "[sums-20]", "[totals]", 1))), view.Overview)
	marked := slices.DeleteFunc(slices.Clone(d.Parts), func(part render.Part) bool { return part.Mark == "" })
	if len(d.Boxes) != 1 || len(marked) != 1 || marked[0].Mark != render.Renamed || marked[0].Notes[0] != "was sums-20" {
		t.Errorf("%d boxes; marked: %+v", len(d.Boxes), marked)
	}
}

func checkLegible(t *testing.T, d *render.Diagram, s *render.Scene) {
	t.Helper()
	for _, elements := range [][]render.Element{s.Boxes, s.Parts} {
		for i, e := range elements {
			if !fixture.Inside(e.Bounds, geometry.Rect{Size: s.Size}) {
				t.Errorf("%s leaves the picture", e.Key)
			}
			for _, other := range elements[:i] {
				if fixture.Overlap(e.Bounds, other.Bounds) {
					t.Errorf("%s overlaps %s", e.Key, other.Key)
				}
			}
			for _, text := range e.Texts {
				size := text.Style.Paint().FontSize
				if !fixture.Inside(geometry.R(text.At.X-text.Width()/2, text.At.Y-size, text.Width(), size*1.25), e.Bounds) {
					t.Errorf("%q leaves %s", text.Text, e.Key)
				}
			}
		}
	}
	for i, part := range d.Parts {
		for b, box := range s.Boxes {
			bounds := s.Parts[i].Bounds
			if part.Box == b && !fixture.Inside(bounds, box.Bounds) || part.Box != b && fixture.Overlap(bounds, box.Bounds) {
				t.Errorf("%s is on the wrong side of %s", part.Key, box.Key)
			}
		}
	}
	for _, line := range s.Lines {
		path := line.Path
		if head := slices.IndexFunc(path[1:], func(s geometry.Segment) bool { return s.Op == geometry.Move }); head >= 0 {
			path = path[:head+1]
		}
		from, to := s.Parts[line.From], s.Parts[line.To]
		if !fixture.OnBorder(path[0].To, from.Bounds) || !fixture.OnBorder(path.End(), to.Bounds) {
			t.Errorf("the line from %s to %s misses an end", from.Key, to.Key)
		}
		for _, part := range s.Parts {
			if fixture.Crosses(path, part.Bounds) {
				t.Errorf("the line from %s to %s runs through %s", from.Key, to.Key, part.Key)
			}
		}
	}
}

func TestArrowsRunFromAStoreIntoAJoinThatOnlyReadsIt(t *testing.T) {
	d := detail(analyze(t, fixture.Text(t, "web/examples/payments-reconciler.txt")))
	var got []string
	for _, link := range d.Links {
		if link.Style == render.StoreLink {
			got = append(got, d.Parts[link.From].Name+" > "+d.Parts[link.To].Name)
		}
	}
	if want := []string{"by-reference > expected-repayments", "expected-repayments > match-repayment"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestArrowsRunThroughHiddenProcessors(t *testing.T) {
	rows := view.Of(analyze(t, fixture.Text(t, "web/examples/needless-map.txt")), "", view.Look{HideStateless: true}).Table()
	var got []string
	for at := slices.IndexFunc(rows, func(r render.Row) bool { return r.Name == "orders" }); ; at = slices.Max(rows[at].To) {
		got = append(got, rows[at].Kind)
		if len(rows[at].To) == 0 {
			break
		}
		if rows[at].Kind == "Processor" { // follow the link that does not lead to the store
			rows[at].To = slices.DeleteFunc(rows[at].To, func(to int) bool { return rows[to].Kind == "Store" })
		}
	}
	if want := "Input, Source, Sink, Repartition topic, Source, Processor, Sink, Output"; strings.Join(got, ", ") != want {
		t.Errorf("got %q", got)
	}
}

func TestLabels(t *testing.T) {
	want := map[topology.Key]string{
		"node:KSTREAM-KEY-SELECT-0000000001":  "selectKey 1",
		"node:KSTREAM-SOURCE-0000000000":      "source 0",
		"node:by-customer-repartition-filter": "null-key filter ",
		"node:by-customer-repartition-sink":   "sink ",
	}
	for _, part := range detail(analyze(t, fixture.Text(t, "testdata/forms/clean.txt"))).Parts {
		if part.Label+" "+part.Index == want[part.Key] {
			delete(want, part.Key)
		}
	}
	if len(want) > 0 {
		t.Errorf("not labelled so: %v", want)
	}
}

func TestSVGKeepsNamesAsText(t *testing.T) {
	scene := detail(analyze(t, fixture.Text(t, "testdata/cases/markup-in-names.txt"))).Place(desktop)
	for _, svg := range []string{scene.SVG(render.Dark), scene.InlineSVG()} {
		var nodes []string
		for decoder := xml.NewDecoder(strings.NewReader(svg)); ; {
			token, err := decoder.Token()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				t.Fatal(err)
			}
			start, _ := token.(xml.StartElement)
			if !slices.Contains([]string{"", "svg", "style", "g", "rect", "path", "text", "tspan", "title"}, start.Name.Local) {
				t.Errorf("a name became the element %s", start.Name.Local)
			}
			for _, attribute := range start.Attr {
				if attribute.Name.Local == "data-node" {
					nodes = append(nodes, attribute.Value)
				}
			}
		}
		if !slices.Contains(nodes, `<img src=x onerror=alert(1)>`) || len(nodes) != 5 {
			t.Errorf("nodes: %q", nodes)
		}
	}
}

func TestTheOrderOfTheDescriptionDoesNotMoveThePicture(t *testing.T) {
	a := analyze(t, fixture.Text(t, "testdata/recorded/joins.txt"))
	resorted := analyze(t, describe.Print(a.Topology))
	if detail(a).Place(desktop).InlineSVG() != detail(resorted).Place(desktop).InlineSVG() {
		t.Error("the same topology drew differently")
	}
}

func TestAControlCharacterInAnIDLeavesTheSVGWellFormed(t *testing.T) {
	m := system.New([]*workspace.Application{{ID: "a\x01b", Reads: []string{"in"}}})
	var parsed struct{}
	if err := xml.Unmarshal([]byte(view.OfMap(m, view.Look{View: view.Topics}).Place(desktop).SVG(render.Light)), &parsed); err != nil {
		t.Error(err)
	}
}
