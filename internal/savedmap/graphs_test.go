package savedmap_test

import (
	"slices"
	"strings"
	"testing"

	"topolens/describe"
	"topolens/internal/format"
	"topolens/internal/savedmap"
	"topolens/internal/testkit/fixture"
	"topolens/system"
)

// exported returns alternating file names and texts.
func exported(t *testing.T, c *savedmap.Map, as string) (all []string) {
	t.Helper()
	files, _, err := format.Map(system.New(c.Applications), as)
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		all = append(all, file.Name, file.Text)
	}
	return all
}

func TestAnExportIsNothingNewToItsMap(t *testing.T) {
	texts := map[string]string{
		"claims":  fixture.Text(t, "testdata/large/claims.txt"),
		"named":   fixture.Text(t, "testdata/cases/two-named-topologies.txt"),
		"unnamed": pipe("a", "b", "s") + describe.FurtherMark + "\nTopologies:\n" + pipe("x", "y", "t"),
	}
	for id, c := range fixture.Written(t) {
		texts[id] = c.Describe
	}
	for name, text := range texts {
		for id, as := range map[string]string{"": "json", "shop": "zip"} {
			c, empty := open(t, "", ""), open(t, "", "")
			drop(t, c, "app.txt", stating(id, text))
			files := exported(t, c, as)
			if added := drop(t, c, files...); len(added.Changes) > 0 || added.Known != 1 {
				t.Errorf("%s as %s: %d changes", name, as, len(added.Changes))
			}
			drop(t, empty, files...)
			if len(empty.Applications) != 1 || !slices.Equal(exported(t, empty, as), files) {
				t.Errorf("%s as %s opens as another map", name, as)
			}
		}
	}
}

func TestAGraphReplacesOnlyTheTopologyThatDiffers(t *testing.T) {
	two := func(store string) string {
		return stating("shop", "Topology: p:\n"+pipe("a", "b", "s")+"Topology: q:\n"+pipe("x", "y", store))
	}
	newer := open(t, "", "")
	drop(t, newer, "shop.txt", two("v2"))
	zip := exported(t, newer, "zip")
	for _, files := range [][]string{zip, zip[2:], slices.Concat(zip[2:], zip[:2]), exported(t, newer, "edn")} {
		c := open(t, "", "")
		drop(t, c, "shop.txt", two("v1"))
		drop(t, c, files...)
		if summary(c.Applications) != "shop s v2" {
			t.Errorf("%s: %s", strings.Join(files, "\n"), summary(c.Applications))
		}
	}
}
