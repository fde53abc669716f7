package bridge

import (
	"reflect"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/describe"
	"topolens/internal/analysis/provision"
	"topolens/internal/input/link"
	"topolens/internal/testkit/fixture"
	"topolens/internal/util/jsonfile"
	"topolens/topology"
	"topolens/workspace"
)

// everything has each field of a record set, so that one that is added fails here until it is carried too.
func everything(t *testing.T) *workspace.Application {
	app := &workspace.Application{
		ID: "shop", UID: "u", ReadAs: "shop", Name: "n", Domain: "d", Subdomain: "s", Site: "eu", Description: "about", Version: "1", Reads: []string{"r"}, Writes: []string{"w"},
		Topologies: []workspace.Topology{
			{Text: describe.PrintInOrder(fixture.Topology(t, "testdata/forms/clean.txt"))},
			{Text: describe.PrintInOrder(fixture.Topology(t, "testdata/cases/retry-loop.txt")), Incomplete: true},
		},
		Settings: analyzer.Settings{
			Partitions: map[string]int{"*": 3}, Cluster: map[string]int{"shop.orders.eu": 6}, Changelogs: map[string]topology.Retention{"shop-spend-changelog": {Policy: "compact"}}, Stores: map[string]string{"spend": "unlogged"},
			Nodes: map[string]string{"n": "join"}, Topics: map[string]string{"t": "own"}, ReuseSourceTopics: true, Protocol: "classic", Instances: 2, Threads: 4,
			Ignored: []analyzer.Ignore{{Rule: "topic-loop", Reason: "retries"}},
		},
		Provision: provision.Options{
			Principal: "User:shop", ExactlyOnce: true, CreatesTopics: true, DeadLetterTopic: "dead", TopicsOf: map[string]string{"n": "t"}, StrimziCluster: "k", StrimziAuthentication: "tls",
		},
	}
	for _, part := range []any{*app, app.Settings, app.Provision} {
		for field, value := range reflect.ValueOf(part).Fields() {
			if value.IsZero() && field.Name != "IDIsLabel" && field.Name != "Origin" {
				t.Errorf("set %s here", field.Name)
			}
		}
	}
	return app
}

func fileOf(apps ...*workspace.Application) string {
	text, _ := jsonfile.Compact(workspace.New(apps))
	return text
}

func TestALinkCarriesTheWholeRecordToAnotherMap(t *testing.T) {
	app := everything(t)
	opened := ask[Opened](open(t, map[string]string{"saved": fileOf(app)}), Request{Op: "open", UID: "u"})
	shared := ask[Shared](withText(t, opened.Text), Request{Op: "share", Draft: opened.Draft, Choice: new(1)})
	l := ask[Linked](withText(t, ""), Request{Op: "open-link", Fragment: shared.Fragment}).Link

	theirs := withText(t, l.Main)
	if ask[Edited](theirs, Request{Op: "keep", Draft: l.Draft}); theirs.body != fileOf(app) || l.Choice != 1 {
		t.Errorf("choice %d\ngot  %swant %s", l.Choice, theirs.body, fileOf(app))
	}
}

func TestSaveToMapKeepsAnEditAndTheMark(t *testing.T) {
	app, twin := everything(t), everything(t)
	twin.UID, twin.Site = "twin", "us"
	p := open(t, map[string]string{"saved": fileOf(twin, app)})
	opened := ask[Opened](p, Request{Op: "open", UID: "u"})
	p.sent["main"] = opened.Text
	if edited := ask[Edited](p, Request{Op: "keep", Draft: opened.Draft}); len(edited.Changes) > 0 {
		t.Errorf("nothing was edited: %s", p.body)
	}
	p.sent["main"] = strings.Replace(opened.Text, "[attempts]", "[tries]", 1)
	app.Topologies[1].Text = strings.Replace(app.Topologies[1].Text, "[attempts]", "[tries]", 1)
	if ask[Edited](p, Request{Op: "keep", Draft: opened.Draft}); p.body != fileOf(twin, app) {
		t.Errorf("got  %swant %s", p.body, fileOf(twin, app))
	}
	if _, failure := try[Edited](p, `{"op":"keep","applicationId":"shop","choice":1}`); !strings.Contains(failure.Error, "“shop@us” and “shop@eu”") {
		t.Errorf("with no record, a site was picked: %+v", failure)
	}
}

func TestSavingOneOfSeveralTopologiesTwiceKeepsTheOthers(t *testing.T) {
	app := everything(t)
	p, draft := open(t, map[string]string{"saved": fileOf(app)}), workspace.Draft{ApplicationID: "shop"}
	for _, store := range []string{"[spent]", "[totals]"} {
		p.sent["main"] = strings.Replace(app.Topologies[0].Text, "[spend]", store, 1)
		draft = *ask[Edited](p, Request{Op: "keep", Draft: draft}).Draft
		want := everything(t)
		if want.Topologies[0].Text = p.sent["main"]; p.body != fileOf(want) {
			t.Fatalf("got  %swant %s", p.body, fileOf(want))
		}
		p.sent["saved"] = p.body
	}
}

func TestALinkAndTheMapKeepWhatTheLogStatesAndNoMore(t *testing.T) {
	log := fixture.Text(t, "testdata/logs/pod-a.log")
	p := open(t, map[string]string{"main": log, "old": strings.Replace(log, "id = fares", "id = fares-v1", 1)})
	follow := func(op string) *link.Link {
		l, err := link.Read(ask[Shared](p, Request{Op: op}).Fragment)
		if err != nil || strings.Contains(l.Main+l.Old, "bootstrap") {
			t.Fatalf("%+v, %v", l, err)
		}
		return l
	}
	if l := follow("share"); l.ApplicationID != "fares" || l.Settings.Protocol != "classic" {
		t.Errorf("%+v", l)
	}
	both := follow("share-both")
	for text, want := range map[string]string{both.Old: "fares-v1", both.Main: "fares"} {
		if found, err := describe.Read(text); err != nil || found[0].ApplicationID != want || found[0].Protocol != "classic" {
			t.Errorf("%v in %s", err, text)
		}
	}
	if got := ask[Edited](p, `{"op":"keep","settings":{"protocol":"streams"}}`).Changes[0].After; got.ID != "fares" || got.Settings.Protocol != "streams" || strings.Contains(p.body, "bootstrap") {
		t.Error(p.body)
	}
}

func TestNamedTopologiesAreProvisionedTogether(t *testing.T) {
	p := withText(t, fixture.Text(t, "testdata/cases/two-named-topologies.txt"))
	if ask[Provisioned](p, `{"op":"provision","format":"shell","applicationId":"app","choice":0}`); !strings.Contains(p.body, "app-jobs-attempts-changelog") {
		t.Error(p.body)
	}
}

func TestTheSitesOwnWorkspaceIsEmpty(t *testing.T) {
	list := ask[List](open(t, map[string]string{"published": fixture.Text(t, "web/workspace.json")}), `{"op":"list"}`)
	if len(list.Applications) > 0 || list.PublishedError != "" {
		t.Errorf("%+v", list)
	}
}
