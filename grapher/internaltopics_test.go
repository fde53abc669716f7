package grapher_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"topolens/describe"
	"topolens/internal/input"
	"topolens/internal/input/graphdata"
	"topolens/internal/testkit/fixture"
	"topolens/system"
)

func open(t *testing.T, text string) *system.Map {
	t.Helper()
	apps, err := input.Read(input.File{Label: "file", Text: text})
	if err != nil {
		t.Fatal(err)
	}
	return system.New(apps)
}

// repartitions lists the internal topics that a graph shows, and fails if another application uses one.
func repartitions(t *testing.T, m *system.Map) (names []string) {
	t.Helper()
	for _, topic := range m.Topics {
		if topic.Owner != nil && !strings.HasSuffix(topic.Name, "-changelog") {
			names = append(names, topic.Name)
			if len(topic.Readers) != 1 || len(topic.Writers) != 1 {
				t.Errorf("%s is written by %v and read by %v", topic.Name, system.Titles(topic.Writers), system.Titles(topic.Readers))
			}
		}
	}
	return names
}

// The first release put an internal topic's full name in :name, and derived its id from that.
func TestAnExportOfTheFirstReleaseOpensAsANewOneDoes(t *testing.T) {
	sample := func(file string) string { return strings.ReplaceAll(fixture.Text(t, file), "orders", "parcels") }
	join := sample("testdata/recorded/foreign-key-join-unnamed.txt")
	counter := sample("testdata/forms/clean.txt")
	graphs := []graphdata.Topology{graphOf(t, join, "depot"), graphOf(t, counter, "spender"), graphOf(t, counter, "tally")}
	graphs[2].IDIsLabel = true
	old, fresh := open(t, fixture.Text(t, "testdata/map/export-v1.edn")), open(t, graphdata.EDN(graphs))

	want := []string{
		"depot-KTABLE-FK-JOIN-SUBSCRIPTION-REGISTRATION-0000000006-topic", "depot-KTABLE-FK-JOIN-SUBSCRIPTION-RESPONSE-0000000014-topic",
		"spender-by-customer-repartition", "tally-by-customer-repartition",
	}
	if got := repartitions(t, old); !slices.Equal(got, want) || !slices.Equal(system.Titles(old.Topics), system.Titles(fresh.Topics)) {
		t.Errorf("the old file has %v, the new one %v", system.Titles(old.Topics), system.Titles(fresh.Topics))
	}
	for i, app := range fresh.Apps {
		was, is := describe.Print(old.Apps[i].Analyses[0].Topology), describe.Print(app.Analyses[0].Topology)
		if old.Apps[i].ID != app.ID || old.Apps[i].IDIsLabel != app.IDIsLabel || was != is {
			t.Errorf("%s was\n%s\nand %s is\n%s", old.Apps[i].ID, was, app.ID, is)
		}
	}
}

var fullName = regexp.MustCompile(` :full-name "[^"]*"`)

// In the file, the two topics are one node, as in topology-grapher's output.
func TestTwoApplicationsKeepTheirInternalTopicsApart(t *testing.T) {
	for id, c := range fixture.Written(t) {
		var want []string
		for _, app := range []string{"a", "b"} {
			want = append(want, repartitions(t, system.Of(analyze(t, c.Describe, app), app))...)
		}
		ours := graphdata.EDN([]graphdata.Topology{graphOf(t, c.Describe, "a"), graphOf(t, c.Describe, "b")})
		for whose, text := range map[string]string{"ours": ours, "topology-grapher's": fullName.ReplaceAllString(ours, "")} {
			if got := repartitions(t, open(t, text)); !slices.Equal(got, want) {
				t.Errorf("%s, from a file of %s: got %v, want %v", id, whose, got, want)
			}
		}
	}
}

func TestABareNameMayStartWithTheApplicationID(t *testing.T) {
	// The sink has a generated name, so nothing else shows that Kafka adds the id to the topic's name again.
	const text = `Sub-topology: 0
Source: KSTREAM-SOURCE-0000000000 (topics: [orders])
--> KSTREAM-SINK-0000000001
Sink: KSTREAM-SINK-0000000001 (topic: shop-totals-repartition)
<-- KSTREAM-SOURCE-0000000000
Sub-topology: 1
Source: KSTREAM-SOURCE-0000000002 (topics: [shop-totals-repartition])
--> none`
	got := repartitions(t, open(t, graphdata.EDN([]graphdata.Topology{graphOf(t, text, "shop")})))
	if !slices.Equal(got, []string{"shop-shop-totals-repartition"}) {
		t.Errorf("got %v", got)
	}
}
