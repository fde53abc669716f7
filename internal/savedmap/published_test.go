package savedmap_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"topolens/internal/savedmap"
	"topolens/internal/util/jsonfile"
	"topolens/workspace"
)

// publish writes a map as the command line does, with file names as ids and no UIDs. Each word is a file name and its store.
func publish(t *testing.T, labels string, change func(first *workspace.Application)) string {
	var apps []*workspace.Application
	for word := range strings.FieldsSeq(labels) {
		label, store, _ := strings.Cut(word, ":")
		apps = append(apps, read(t, label+".txt", pipe(label, label+"-out", store))...)
	}
	apps[0].Settings.Partitions = map[string]int{"*": 3}
	if change != nil {
		change(apps[0])
	}
	text, _ := jsonfile.Compact(workspace.New(apps))
	return text
}

// visit renames claims, corrects its partitions, and deletes k.
func visit(t *testing.T) string {
	c := open(t, "", publish(t, "claims:v1 k:v1 old:v1", nil))
	edit(t, c, c.Applications[0], func(app *workspace.Application) {
		app.ID, app.IDIsLabel = "mine", false
		app.Domain = "sales"
		app.Settings.Partitions = map[string]int{"*": 6}
	})
	if _, err := c.Delete(c.Applications[1].UID); err != nil {
		t.Fatal(err)
	}
	return saved(t, c)
}

func TestAnUpdateTakesOnlyWhatThePublisherChanged(t *testing.T) {
	for _, want := range []struct{ published, apps, clashes string }{
		{publish(t, "claims:v1 k:v1 old:v1 z:v1", nil), "mine sales v1; old v1; z v1", ""},
		{publish(t, "claims:v2 k:v1 old:v2", nil), "mine sales v2; old v2", ""},
		{publish(t, "claims:v1 k:v1", nil), "mine sales v1", ""},
		{
			publish(t, "claims:v1 k:v2 old:v1", nil),
			"mine sales v1; old v1", "“k” has changed in the published map. You deleted this application, so it stays deleted.",
		},
		{
			publish(t, "old:v1", nil),
			"mine sales v1; old v1",
			"“mine” was removed from the published map. You have changed this application, so it stays in your copy.",
		},
		{
			publish(t, "claims:v2 k:v1 old:v1", func(app *workspace.Application) { app.Domain, app.Settings.Partitions["*"] = "risk", 12 }),
			"mine sales v2; old v1",
			"“mine” was changed by both you and the publisher. Your changes to the fields “domain” and “settings.partitions.*” are kept.",
		},
	} {
		own := visit(t)
		c := open(t, own, want.published)
		updated := c.CatchUp()
		c = open(t, saved(t, c), want.published)
		got := summary(c.Applications)
		clashes := strings.Join(updated.Clashes, "\n")
		if got != want.apps || clashes != want.clashes || c.IsBehind() || c.Applications[0].Settings.Partitions["*"] != 6 {
			t.Errorf("got %q and %q, want %q and %q", got, clashes, want.apps, want.clashes)
		}
		c.Undo(updated.Changes)
		if saved(t, c) != own {
			t.Errorf("undone: %s\nwant %s", saved(t, c), own)
		}
		c.Undo(c.GoBack())
		if saved(t, c) != own {
			t.Errorf("going back undone: %s\nwant %s", saved(t, c), own)
		}
	}
}

func TestUpdatesFollowOneAnother(t *testing.T) {
	own := visit(t)
	for version := range 3 {
		c := open(t, own, publish(t, fmt.Sprintf("claims:w%d k:v1 z:w%[1]d", version), nil))
		clashes := c.CatchUp().Clashes
		if got, want := summary(c.Applications), fmt.Sprintf("mine sales w%d; z w%[1]d", version); got != want || len(clashes) > 0 {
			t.Errorf("got %q and %q, want %q", got, clashes, want)
		}
		own = saved(t, c)
	}
}

func TestACopyWithoutOutlinesIsToldWhatItLoses(t *testing.T) {
	own := regexp.MustCompile(`"copied":.*?"applications"`).ReplaceAllString(visit(t), `"applications"`)
	newer := publish(t, "claims:v1 k:v1 old:v1 z:v1", nil)
	catchUp := func(c *savedmap.Map) string { return strings.Join(c.CatchUp().Clashes, "\n") }
	if got := catchUp(open(t, own, newer)); !strings.Contains(got, "has overwritten the field “settings.partitions.*”") {
		t.Error(got)
	}
	// The copy gets its outlines with any change that is made while its version is still published.
	own = saved(t, open(t, own, publish(t, "claims:v1 k:v1 old:v1", nil)))
	if got := catchUp(open(t, own, newer)); got != "" {
		t.Error(got)
	}
}

func TestAStaleTabCannotRollTheMapBack(t *testing.T) {
	stale, newer := publish(t, "claims:v1", nil), publish(t, "claims:v1 z:v1", nil)
	setDomain := func(c *savedmap.Map, domain string) {
		edit(t, c, c.Applications[0], func(app *workspace.Application) { app.Domain = domain })
	}
	for name, inNewerTab := range map[string]func(*savedmap.Map){
		"it catches up": func(c *savedmap.Map) { c.CatchUp() },
		"it goes back":  func(c *savedmap.Map) { c.GoBack() },
		"it catches up, and takes its edit back": func(c *savedmap.Map) {
			c.CatchUp()
			setDomain(c, "")
		},
	} {
		c := open(t, "", stale)
		setDomain(c, "sales")
		c = open(t, saved(t, c), newer)
		inNewerTab(c)
		c = open(t, saved(t, c), stale)
		setDomain(c, "risk")
		c = open(t, saved(t, c), newer)
		if got := summary(c.Applications); got != "claims risk v1; z v1" || c.IsBehind() {
			t.Errorf("%s: got %q, and IsBehind is %v", name, got, c.IsBehind())
		}
	}
}

func TestAnEditIsKeptThoughItMakesTheMapLikeAStalePublication(t *testing.T) {
	stale, newer := publish(t, "claims:v1", nil), publish(t, "claims:v1 z:v1", nil)
	c := open(t, "", newer)
	edit(t, c, c.Applications[1], func(app *workspace.Application) { app.Domain = "sales" })
	c = open(t, saved(t, c), stale)
	if _, err := c.Delete(c.Applications[1].UID); err != nil {
		t.Fatal(err)
	}
	c = open(t, saved(t, c), newer)
	if got := summary(c.Applications); got != "claims v1" || c.IsBehind() {
		t.Errorf("got %q, and IsBehind is %v", got, c.IsBehind())
	}
}

func TestAPublicationThatIsTakenBackIsOffered(t *testing.T) {
	first, second := publish(t, "claims:v1", nil), publish(t, "claims:v1 z:v1", nil)
	c := open(t, "", first)
	edit(t, c, c.Applications[0], func(app *workspace.Application) { app.Domain = "sales" })
	c = open(t, saved(t, c), second)
	c.GoBack()
	c = open(t, saved(t, c), first)
	if !c.IsBehind() {
		t.Fatal("it is not offered")
	}
	c.CatchUp()
	if got := summary(open(t, saved(t, c), first).Applications); got != "claims v1" {
		t.Error(got)
	}
}
