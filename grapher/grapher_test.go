package grapher_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/describe"
	"topolens/grapher"
	"topolens/internal/input"
	"topolens/internal/input/graphdata"
	"topolens/internal/testkit/fixture"
)

func analyze(tb testing.TB, text, id string) *analyzer.Analysis {
	tb.Helper()
	return analyzer.Analyze(fixture.Parse(tb, text), analyzer.Options{ApplicationID: id})
}

func graphOf(tb testing.TB, text, id string) graphdata.Topology {
	tb.Helper()
	return grapher.New(analyze(tb, text, id))
}

func TestIDsAreThoseOfTopologyGrapher(t *testing.T) {
	shop := fixture.Text(t, "testdata/forms/clean.txt")
	text := graphdata.EDN([]graphdata.Topology{graphOf(t, shop, "shop")})
	for _, want := range []string{
		":topology \"shop\"\n :id #uuid \"d1bbdfaa-8415-537a-8738-4d70df6adb7b\"",
		":name \"stream-0\"\n   :id #uuid \"74f69bf5-d35e-544e-9ae8-f9b189327ab5\"",
		`{:type :store :name "localstore-spend" :id #uuid "d4ed5c26-d7fd-5d93-a0b8-f7489edf4faa"}`,
		`{:type :topic :name "shop.spend" :id #uuid "ab9d3e56-cc89-571f-8ae7-3d57aec2dbcd"}`,
		`{:type :topic :name "by-customer-repartition" :id #uuid "a02d7bf5-6c2c-5989-9889-a7e02c7a0afd" ` +
			`:full-name "shop-by-customer-repartition"}`,
		`:type :globalstore`,
	} {
		if !strings.Contains(text, want) {
			t.Errorf("no %s in\n%s", want, text)
		}
	}
}

func TestGraphsReadBackAsTheyWereWritten(t *testing.T) {
	for id, c := range fixture.Written(t) {
		want := graphOf(t, c.Describe, "app")
		asJSON, _ := json.Marshal(want)
		for _, text := range []string{string(asJSON), graphdata.EDN([]graphdata.Topology{want})} {
			apps, err := input.Read(input.File{Label: "file", Text: text})
			if err != nil {
				t.Fatalf("%s: %v", id, err)
			}
			if got := graphOf(t, apps[0].Topologies[0].Text, apps[0].ID); !reflect.DeepEqual(got, want) {
				t.Errorf("%s came back as\n%s", id, apps[0].Topologies[0].Text)
			}
		}
	}
}

func TestAFileWithSetsAndLists(t *testing.T) {
	apps, err := input.Read(input.File{Label: "file", Text: fixture.Text(t, "testdata/map/grapher.edn")})
	if err != nil {
		t.Fatal(err)
	}
	const want = "Sub-topology: 0\nSource: in (topics: [orders])\n--> count\n" +
		"Processor: count (stores: [counts])\n--> out\n<-- in\n" +
		"Sink: out (topic: order-counts)\n<-- count"
	app := apps[0]
	isSameTopology := describe.Print(fixture.Parse(t, app.Topologies[0].Text)) == describe.Print(fixture.Parse(t, want))
	if app.ID != "counter" || app.Name != "reporting" || app.Subdomain != "reports" || !isSameTopology {
		t.Errorf("%+v", app)
	}
}

func ExampleNew() {
	found, _ := describe.Read("Sub-topology: 0\nSource: in (topics: [orders])\n--> out\nSink: out (topic: archive)\n<-- in")
	graph := grapher.New(analyzer.Analyze(found[0].Topology, analyzer.Options{ApplicationID: "shop"}))
	fmt.Println(graph.ID)
	for _, edge := range graph.Graphs[0].Edges {
		fmt.Println(edge.From, "to", edge.To)
	}
	// Output:
	// d1bbdfaa-8415-537a-8738-4d70df6adb7b
	// in to out
	// orders to in
	// out to archive
}
