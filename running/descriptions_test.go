package running_test

import (
	"strings"
	"testing"

	"topolens/running"
)

func TestADescriptionIsNeverChosenByItsName(t *testing.T) {
	shop := small(t)["topology.txt"]
	billing := strings.NewReplacer("[totals]", "[invoices]", "[parcels]", "[bills]").Replace(shop)
	for _, name := range []string{"a.txt", "z.txt"} {
		both := func() files { return small(t).with(name, billing) }
		for _, id := range []string{"app", ""} {
			if in := both().inspect(t, id); in.Application != nil || len(in.Undecided) != 2 || len(leftovers(in)) > 0 {
				t.Error(name, id, in.Findings)
			}
		}
		for evidence, f := range map[string]files{
			"its log":          both().with("log", startOf("app", shop)),
			"its assignment":   both().with("lag", lagTable("app parcels 0 m")),
			"its subscription": both().with("log", "INFO [Consumer clientId=c-StreamThread-1-consumer, groupId=app] Subscribed to topic(s): parcels\n"),
			"its own id":       both().edited(t, "topology.txt", "Topologies:", "application.id = app\nTopologies:"),
			"the other's id":   both().with(name, "application.id = billing\n"+billing),
			"topolens.yaml":    both().with("ci/topolens.yaml", "version: 1\napplications:\n  - {id: app, descriptions: shop/topology.txt}\n"),
			"a cut-off copy":   small(t).with(name, shop[:strings.Index(shop, "    Processor")]),
			"a copy":           small(t).with(name, "```\n"+shop+"```\n"),
		} {
			if in := f.inspect(t, "app"); in.Undecided != nil || !in.Complete || topic(t, in, "app-totals-changelog").Role == running.Leftover {
				t.Error(name, evidence, in.Findings)
			}
		}
	}
	if in := (files{"both.txt": shop + "\n" + billing}).inspect(t, "app"); in.Application != nil {
		t.Error("two in one file:", in.Findings)
	}
}

func TestOfTwoLogsTheOneThatStartedLastHasTheDescription(t *testing.T) {
	text := small(t)["topology.txt"]
	next := strings.Replace(text, "[totals]", "[sums]", 1)
	for _, names := range [][2]string{{"a", "b"}, {"b", "a"}} {
		in := files{names[0]: text + created("app", "10:00:00"), names[1]: next + created("app", "11:00:00")}.inspect(t)
		if in.Analyses[0].Stores[0].Name != "sums" || len(found(in, "contradicting-files")) != 1 {
			t.Error(names, in.Findings)
		}
	}
	if in := (files{"a": text + ran("app"), "b": next + ran("app")}).inspect(t); len(in.Undecided) != 2 {
		t.Error("with no time of the start:", in.Findings)
	}
}
