package running_test

import (
	"errors"
	"strings"
	"testing"

	"topolens/internal/analysis/running"
	"topolens/internal/testkit/fixture"
)

// readsOf is a scrape of one thread of a client that reads those topics.
func readsOf(client string, topics ...string) string {
	text := threadMetric("poll_ratio", 1) + "\n"
	for _, topic := range topics {
		text += reading(topic, 1) + "\n"
	}
	return strings.ReplaceAll(text, "THREAD", client+"-StreamThread-1")
}

// unnamedGroup is a table of lag as Kafka printed it before 2.3, with no column for the group.
func unnamedGroup(topic string) string {
	return strings.NewReplacer("GROUP ", "", "\napp ", "\n").Replace(lagTable("app " + topic + " 0 m"))
}

func TestTheIDThatTheFilesGive(t *testing.T) {
	const ambiguous = "?"
	const project = "version: 1\napplications: [{id: app, descriptions: topology}]"
	text := fixture.Sketch("<in MAP |k AGGREGATE[a] AGGREGATE[b] AGGREGATE[c] >out")
	with := func(texts ...string) files {
		f := files{"topology": text}
		for i, text := range texts {
			f[string(rune('a'+i))] = text
		}
		return f
	}
	group := func(id string) string { return lagTable(id+" in 0 m", id+" "+id+"-k-repartition 0 m") }
	changelogs := func(id string) string { return id + "-a-changelog\n" + id + "-b-changelog\n" + id + "-c-changelog\n" }
	for name, c := range map[string]struct {
		files files
		id    string
	}{
		"the description's own":         {with(group("shop")).with("topology", "application.id = app\n"+text), "app"},
		"that of topolens.yaml":         {with(group("shop")).with("topolens.yaml", project), "app"},
		"a group":                       {with(group("app")), "app"},
		"two groups":                    {with(group("app"), group("shop")), ambiguous},
		"two files against one":         {with(group("app"), group("shop"), readsOf("shop"+process, "in")), "shop"},
		"a plain consumer of the input": {with(lagTable("audit in 0 m")), ""},
		"a scrape of other topics":      {with(readsOf("audit"+process, "bills")), ""},
		"a group before a client.id":    {with(group("shop"), ran("app"), created("app", "10:00:01")), "shop"},
		"two client ids against one":    {with(ran("app"), ran("shop"), created("shop", "10:00:01")), "shop"},
		"most of its internal topics":   {with(changelogs("app")), "app"},
		"half of them":                  {with("in\napp-a-changelog\napp-b-changelog\n"), ""},
		"most under two prefixes":       {with(changelogs("app") + changelogs("shop")), ""},
		"most, and half under another":  {with(changelogs("app") + "shop-a-changelog\nshop-b-changelog\n"), "app"},
	} {
		joined, err := running.Join(c.files.read(t), nil, "")
		if _, isAmbiguous := errors.AsType[running.Ambiguous](err); isAmbiguous != (c.id == ambiguous) {
			t.Errorf("%s: %v", name, err)
		} else if err == nil && joined.ID != c.id {
			t.Errorf("%s: got %q", name, joined.ID)
		}
	}
}

func TestADescriptionThatTheCallerGivesKeepsItsID(t *testing.T) {
	described := files{"a": "application.id = app\n" + fixture.Sketch("<in AGGREGATE[a]")}.read(t)[0].Applications[0]
	joined, err := running.Join(files{"b": fixture.Sketch("<in AGGREGATE[b]"), "log": ran("shop")}.read(t), described, "")
	if err != nil || joined.ID != "app" || joined.Application != described {
		t.Error(joined, err)
	}
}

func TestWhichFilesBelongToAnotherApplication(t *testing.T) {
	const plain, readsBack = "<in AGGREGATE[s] >out", "<in MAP |k AGGREGATE[s] >out"
	notSentTo := func(topic string) string {
		return "ERROR stream-thread [pod" + process + "-StreamThread-1] " +
			"Error encountered sending record to topic " + topic + " for task 0_0\n"
	}
	unnamedClient := "INFO stream-client [pod-1] State transition from REBALANCING to RUNNING\n"
	for name, c := range map[string]struct {
		sketch, id, file string
		isForeign        bool
	}{
		"an unnamed group of its input":      {plain, "app", unnamedGroup("in"), false},
		"an unnamed group of another topic":  {plain, "app", unnamedGroup("bills"), true},
		"an unnamed group of only its input": {readsBack, "app", unnamedGroup("in"), true},
		"the same, with no id to go by":      {readsBack, "", unnamedGroup("in"), false},
		"another group of its input":         {plain, "app", lagTable("audit in 0 m"), true},
		"a group of another topic, no id":    {plain, "", lagTable("audit bills 0 m"), true},
		"a client.id that reads its input":   {plain, "app", readsOf("pod", "in"), false},
		"one that reads another topic":       {plain, "app", readsOf("pod", "bills"), true},
		"one that reads both":                {plain, "app", readsOf("pod", "in", "bills"), false},
		"one with others' internal topics":   {plain, "app", readsOf("pod", "in", "audit-k-repartition"), true},
		"the same, and no id":                {plain, "", readsOf("pod", "in", "audit-k-repartition"), false},
		"one that a pattern may match":       {"~b.* >out", "app", readsOf("pod", "bills"), false},
		"one that a dynamic sink may write":  {"<in ?Router", "app", readsOf("pod", "bills"), false},
		"another id that reads its input":    {plain, "app", readsOf("audit"+process, "in"), true},
		"another id with its internal topic": {readsBack, "app", readsOf("pod"+process, "app-k-repartition"), false},
		"its id with another topic":          {plain, "app", readsOf("app"+process, "bills"), false},
		"as many internal topics as others":  {"<in AGGREGATE[s]", "app", readsOf("pod", "bills"), true},
		"a listing beside another group":     {plain, "app", listed("in", "1", "") + lagTable("audit in 0 m"), false},
		"another id that writes its output":  {plain, "app", notSentTo("out"), false},
		"another id that writes its input":   {plain, "app", notSentTo("in"), true},
		"a log with no id":                   {plain, "app", unnamedClient, false},
		"one with another's description":     {plain, "app", fixture.Sketch("<bills >paid") + unnamedClient, true},
		"another's description":              {plain, "app", "application.id = audit\n" + fixture.Sketch("<in AGGREGATE[t] >out"), true},
	} {
		f := files{"topology": fixture.Sketch(c.sketch), "file": c.file}
		if report := f.inspect(t, c.id); (len(found(report, "other-application")) > 0) != c.isForeign {
			t.Error(name, report.Findings)
		}
	}
}
