package running_test

import (
	"strings"
	"testing"

	"topolens/internal/analysis/running"
	"topolens/internal/testkit/fixture"
)

func TestADescriptionIsNeverChosenByItsName(t *testing.T) {
	shop := small(t)["topology.txt"]
	billing := strings.NewReplacer("[totals]", "[invoices]", "[parcels]", "[bills]").Replace(shop)
	cut, _, _ := strings.Cut(shop, "    Processor")
	for _, name := range []string{"a.txt", "z.txt"} {
		both := func() files { return small(t).with(name, billing) }
		for _, id := range []string{"app", ""} {
			if report := both().inspect(t, id); report.Application != nil || len(report.Undecided) != 2 || len(leftovers(report)) > 0 {
				t.Error(name, id, report.Findings)
			}
		}
		for evidence, f := range map[string]files{
			"its log":        both().with("log", startOf("app", shop)),
			"its assignment": both().with("lag", lagTable("app parcels 0 m")),
			"its subscription": both().with("log",
				"INFO [Consumer clientId=c-StreamThread-1-consumer, groupId=app] Subscribed to topic(s): parcels\n"),
			"its own id":     both().edited(t, "topology.txt", "Topologies:", "application.id = app\nTopologies:"),
			"the other's id": both().with(name, "application.id = billing\n"+billing),
			"topolens.yaml": both().with("ci/topolens.yaml",
				"version: 1\napplications:\n  - {id: app, descriptions: ../topology.txt}\n"),
			"topolens.yaml, by a copy": both().with("zone/shop.txt", shop).with("zone/topolens.yaml",
				"version: 1\napplications:\n  - {id: app, descriptions: shop.txt}\n"),
			"a cut-off copy": small(t).with(name, cut),
			"a copy":         small(t).with(name, "```\n"+shop+"```\n"),
		} {
			report := f.inspect(t, "app")
			if report.Undecided != nil || !report.Complete || topic(t, report, "app-totals-changelog").Role == running.Leftover {
				t.Error(name, evidence, report.Findings)
			}
		}
	}
	if report := (files{"both.txt": shop + "\n" + billing}).inspect(t, "app"); report.Application != nil {
		t.Error("two in one file:", report.Findings)
	}
}

func TestOfTwoLogsTheOneThatStartedLastHasTheDescription(t *testing.T) {
	text := small(t)["topology.txt"]
	next := strings.Replace(text, "[totals]", "[sums]", 1)
	for _, names := range [][2]string{{"a", "b"}, {"b", "a"}} {
		report := files{names[0]: text + created("app", "10:00:00"), names[1]: next + created("app", "11:00:00")}.inspect(t)
		if report.Analyses[0].Stores[0].Name != "sums" || len(found(report, "contradicting-files")) != 1 {
			t.Error(names, report.Findings)
		}
	}
	if report := (files{"a": text + ran("app"), "b": next + ran("app")}).inspect(t); len(report.Undecided) != 2 {
		t.Error("with no time of the start:", report.Findings)
	}
}

// storesOf names the stores of the description that was chosen.
func storesOf(report *running.Report) string {
	var names []string
	for _, a := range report.Analyses {
		for _, store := range a.Stores {
			names = append(names, store.Name)
		}
	}
	return strings.Join(names, " ")
}

func TestWhichDescriptionIsTheApplications(t *testing.T) {
	a, b := fixture.Sketch("<in AGGREGATE[a] >out"), fixture.Sketch("<in AGGREGATE[b] >out")
	cut, _, _ := strings.Cut(b, "    Sink")
	project := func(entry string) string { return "version: 1\napplications:\n  - " + entry + "\n" }
	named := func(name, text string) string { return strings.Replace(text, "Topologies:", "Topology: "+name+":", 1) }
	unnamedClient := "INFO stream-client [pod-1] State transition from REBALANCING to RUNNING\n"
	for name, c := range map[string]struct {
		files  files
		stores string
	}{
		"the last in a log with no id": {files{"log": a + unnamedClient + b + unnamedClient}, "b"},
		"a whole one before a cut one": {files{"log": startOf("app", a) + startOf("app", cut)}, "a"},
		"a whole one after a cut one":  {files{"log": startOf("app", cut) + startOf("app", a)}, "a"},
		"one of a log with two ids":    {files{"log": ran("app") + ran("audit") + a}, "a"},
		"none of two that may be its":  {files{"log": ran("app") + ran("audit") + a + b}, ""},
		"none of other applications":   {files{"log": ran("shop") + ran("audit") + a}, ""},
		"the same code, another id":    {files{"a": "application.id = staging\n" + a}, "a"},
		"not if the project lists its own": {
			files{"a": "application.id = staging\n" + a, "topolens.yaml": project("{id: app, descriptions: own.txt}")}, "",
		},
		"its log's before another id's": {files{"a": "application.id = staging\n" + a, "log": startOf("app", b)}, "b"},
		"a file for each named topology": {
			files{
				"a": named("one", a), "b": named("two", fixture.Sketch("<more AGGREGATE[b]")),
				"topolens.yaml": project("{id: app, descriptions: [a, b]}"),
			}, "a b",
		},
		"two descriptions in the second of its files": {
			files{
				"a": a, "b": fixture.Sketch("<more AGGREGATE[b]") + "\n" + fixture.Sketch("<most AGGREGATE[c]"),
				"topolens.yaml": project("{id: app, descriptions: [a, b]}"),
			}, "a b c",
		},
	} {
		if report := c.files.inspect(t, "app"); storesOf(report) != c.stores {
			t.Errorf("%s: got %q, %v", name, storesOf(report), report.Findings)
		}
	}
}
