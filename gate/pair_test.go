package gate_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"topolens/gate"
	"topolens/input/config"
)

// service is a description with one step between its inputs and its outputs. Each list has commas, and may be blank.
func service(inputs, stores, outputs string) string {
	sinks, declared := []string{"none"}, ""
	if outputs != "" {
		sinks = nil
		for output := range strings.SplitSeq(outputs, ",") {
			sinks = append(sinks, "to-"+output)
			declared += fmt.Sprintf("Sink: to-%s (topic: %s)\n<-- work\n", output, output)
		}
	}
	spaced := strings.NewReplacer(",", ", ").Replace
	return fmt.Sprintf("Sub-topology: 0\nSource: in (topics: [%s])\n--> work\nProcessor: work (stores: [%s])\n--> %s\n<-- in\n%s",
		spaced(inputs), spaced(stores), strings.Join(sinks, ", "), declared)
}

// listing is a topolens.yaml with these entries.
func listing(entries ...string) string {
	return "applications: [" + strings.Join(entries, ", ") + "]\n"
}

// described is an entry whose description is named after it.
func described(id string, more ...string) string {
	return "{" + strings.Join(append([]string{"id: " + id, "descriptions: " + id + ".txt"}, more...), ", ") + "}"
}

// services has an application for each id and description.
func services(pairs ...string) tree {
	files := tree{}
	var entries []string
	for i := 0; i < len(pairs); i += 2 {
		files[pairs[i]+".txt"] = pairs[i+1]
		entries = append(entries, described(pairs[i]))
	}
	return files.with(config.Name, listing(entries...))
}

func (files tree) without(names ...string) tree {
	changed := maps.Clone(files)
	for _, name := range names {
		delete(changed, name)
	}
	return changed
}

// and adds the files of another tree, in a folder.
func (files tree) and(folder string, other tree) tree {
	changed := maps.Clone(files)
	for name, text := range other {
		changed[folder+"/"+name] = text
	}
	return changed
}

// pairs has each application's status, and the title that it had if that was another.
func pairs(r *gate.Result) string {
	var all []string
	for _, app := range r.Applications {
		if app.Old.Application != nil && app.Old.Title() != app.Title {
			all = append(all, app.Title+" was "+app.Old.Title())
		} else {
			all = append(all, app.Title+" "+string(app.Status))
		}
	}
	return strings.Join(all, ", ")
}

func expectPairs(t *testing.T, what string, r *gate.Result, want string) {
	t.Helper()
	if got := pairs(r); got != want {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func TestWhichApplicationsAreAlike(t *testing.T) {
	const alike, unrelated = "b was a", "b new, a removed"
	pattern := func(text string) string { return strings.Replace(text, "[i]", "events-.*", 1) }
	for name, c := range map[string]struct{ old, updated, want string }{
		"the same ends, and one more output": {service("i", "", "o"), service("i", "", "o,p"), alike},
		"the same pattern":                   {pattern(service("i", "", "o")), pattern(service("i", "", "o,p")), alike},
		"no outputs, and one more input":     {service("i", "", ""), service("i,j", "", ""), alike},
		"outputs for the first time":         {service("i", "", ""), service("i", "", "o"), unrelated},
		"one output for another":             {service("i", "", "o"), service("i", "", "p"), unrelated},
		"half of the outputs":                {service("i", "", "o,p"), service("i", "", "o,q"), unrelated},
		"two of three outputs":               {service("i", "", "o,p,q"), service("i", "", "o,p,r"), alike},
		"only the outputs":                   {service("i", "", "o"), service("j", "", "o"), unrelated},
		"inputs and outputs change places":   {service("i", "", "o"), service("o", "", "i"), unrelated},
		"state, and the inputs":              {service("i", "s", "o"), service("i", "t", "p,q"), alike},
		"state, and the outputs":             {service("i", "s", "o"), service("j", "t", "o,q"), alike},
		"the stores":                         {service("i", "s", "o"), service("j", "s", "p,q"), alike},
		"state, and the same steps":          {service("i", "s", "o"), service("j", "t", "p"), alike},
		"state, and nothing else":            {service("i", "s", "o"), service("j", "t", "p,q"), unrelated},
		"state only before":                  {service("i", "s", "o"), service("i", "", "p"), unrelated},
		"state only now":                     {service("i", "", "o"), service("i", "s", "p"), unrelated},
	} {
		r := check(t, services("a", c.old), services("b", c.updated))
		expectPairs(t, name, r, c.want)
		if slices.Contains(failing(r), "prefix-changed") != (c.want == alike) {
			t.Errorf("%s: it fails on %v", name, failing(r))
		}
	}
}

func TestEachFindsTheOneThatItResemblesMost(t *testing.T) {
	base := services("a", service("i", "s", "o"), "b", service("i", "t", "p"), "c", service("i", "u", "q"))
	head := services("x", service("i", "v", "r,z"), "y", service("i", "t", "w,z"), "z", service("i", "s", "o"))
	expectPairs(t, "the same before the like", check(t, base.with("c.txt", service("k", "", "q")), head),
		"x was b, y new, z was a, c removed")
	expectPairs(t, "by a store too", check(t, base, services("y", head["y.txt"])), "y was b, a removed, c removed")
	expectPairs(t, "by an output too", check(t, base, services("y", service("i", "v", "q,z"))), "y was c, a removed, b removed")
	both := services("a", service("i", "", "o"), "b", service("i", "", "o,p"))
	expectPairs(t, "the very same", check(t, both, services("x", both["b.txt"], "y", both["a.txt"])), "x was b, y was a")
}

func TestAnIDOrAPathIsEnough(t *testing.T) {
	base := services("a", service("i", "", "o"))
	other := service("j", "", "p")
	expectPairs(t, "the path", check(t, base, tree{config.Name: listing("{id: b, descriptions: a.txt}"), "a.txt": other}), "b was a")
	moved := tree{config.Name: listing()}.and("x", services("a", other))
	expectPairs(t, "the id", check(t, base, moved), "a changed")
	expectPairs(t, "the id, on a site", check(t, base, moved.with("x/"+config.Name, listing(described("a", "site: eu")))), "a@eu was a")

	sites := base.with(config.Name, listing(described("a", "site: eu"), described("a", "site: us")))
	expectPairs(t, "two sites", check(t, sites, sites.replacing(config.Name, "eu", "us", "us", "eu")), "a@us unchanged, a@eu unchanged")
	expectPairs(t, "a second site", check(t, base.with(config.Name, listing(described("a", "site: eu"))), sites),
		"a@eu unchanged, a@us new")
	expectPairs(t, "one site less", check(t, sites, base.with(config.Name, listing(described("a", "site: us")))),
		"a@us unchanged, a@eu removed")
	twoIDs := base.with(config.Name, listing("{id: b, descriptions: a.txt}", "{id: c, descriptions: a.txt}"))
	expectPairs(t, "one earlier self for two", check(t, base, twoIDs), "b was a, c new")

	client := tree{config.Name: listing("{id: a, reads: i}")}
	expectPairs(t, "no topology", check(t, client, client.replacing(config.Name, "id: a", "id: b")), "b new, a removed")
}

func TestWhichCheckJudgesWhat(t *testing.T) {
	mail := services("mail", service("i", "s", "o"))
	base := mail.and("x", shop).and("y", services("pay", service("j", "t", "p")))
	broken := base.replacing("x/shop.txt", "[a]", "[a2]")
	expect(t, "its own", checkIn(t, "x", base, broken), "store-renamed")
	expect(t, "the top's", check(t, base, broken))
	expect(t, "a neighbour's", checkIn(t, "y", base, broken))
	if file := checkIn(t, "x", base, broken).Failing()[0].File; file != "shop.txt" {
		t.Errorf("its own check names %s", file)
	}

	deleted := broken.without("x/" + config.Name)
	expect(t, "its file is deleted", checkIn(t, "y", base, deleted), "store-renamed")
	if file := checkIn(t, "y", base, deleted).Failing()[0].File; file != "../x/shop.txt" {
		t.Errorf("a neighbour's check names %s", file)
	}
	expect(t, "and its description moves", check(t, base, deleted.without("x/shop.txt").with("z.txt", broken["x/shop.txt"])),
		"store-renamed")
	expect(t, "and its description is emptied", check(t, base, deleted.with("x/shop.txt", "\n")))

	moved := base.without("x/shop.txt", "x/"+config.Name).and("z", shop)
	expectPairs(t, "a folder moves", checkIn(t, "y", base, moved), "pay unchanged")
	expectPairs(t, "seen from there", checkIn(t, "z", base, moved), "shop unchanged")
	expect(t, "with another id", checkIn(t, "y", base, moved.replacing("z/"+config.Name, "id: shop", "id: store")), "prefix-changed")

	taken := base.with("x/"+config.Name, listing()).with("y/"+config.Name,
		listing(described("pay"), "{id: store, descriptions: ../x/shop.txt}"))
	expect(t, "the file that it leaves", checkIn(t, "x", base, taken), "prefix-changed")
	expect(t, "the file that it joins", checkIn(t, "y", base, taken), "prefix-changed")
	expect(t, "a third file", check(t, base, taken))

	shadowing := broken.and("x/job", services("other", service("k", "", "q")))
	expect(t, "a new file below it", checkIn(t, "x/job", base, shadowing), "store-renamed")
	expect(t, "a new file beside it", checkIn(t, "xy", base, broken.and("xy", services("other", service("k", "", "q")))))
}

func TestTwoStagesKeepApart(t *testing.T) {
	base := tree{}.and("live", shop).and("test", shop)
	head := tree{}.and("live", renamed(shop, "a")).and("test", accepting(t, shop, renamed(shop, "a"), "1"))
	expect(t, "the stage that accepts", checkIn(t, "test", base, head))
	expect(t, "the other", checkIn(t, "live", base, head), "store-renamed")
}

func TestADescriptionThatMovesAsItIsListed(t *testing.T) {
	base := tree{"notes.txt": "A note.", "old.txt": service("i", "s", "o"), "other.txt": service("j", "", "p")}
	head := services("a", service("i", "t", "o"))
	expect(t, "moved", check(t, base, head), "store-renamed")
	expectPairs(t, "copied", check(t, base, head.with("old.txt", base["old.txt"])), "a new")
	expectPairs(t, "unlike", check(t, base.without("old.txt"), head), "a new")
	listed := services("b", service("k", "", "q"))
	expectPairs(t, "beside another", check(t, listed, services("b", listed["b.txt"], "a", listed["b.txt"])), "b unchanged, a new")
}

func TestADamagedFileOfAnotherCheck(t *testing.T) {
	whole := shop.and("x", services("pay", service("j", "t", "p")))
	damaged := whole.with("x/"+config.Name, "aplications:")
	emptied := func(files tree) tree { return files.with(config.Name, listing()) }
	for name, c := range map[string]struct {
		base, head tree
		isRefused  bool
	}{
		"it is damaged, and nothing leaves this file": {whole, damaged, false},
		"it is damaged, and an application leaves":    {whole, emptied(damaged), true},
		"it is new and damaged, and one leaves":       {shop, emptied(damaged), true},
		"it was damaged all along, and one leaves":    {damaged, emptied(damaged), false},
		"it is repaired": {damaged, whole, false},
		"it is repaired, and an application comes": {emptied(damaged), whole, true},
		"it is deleted":                                 {damaged, shop, true},
		"the base's own is damaged":                     {shop.with(config.Name, "aplications:"), shop, true},
		"a description that may have moved is damaged":  {shop, emptied(shop).and("x", services("pay", "Sub-topology: 0\nSource")), true},
		"a description of another check is damaged":     {whole, whole.with("x/pay.txt", "Sub-topology: 0\nSource"), false},
		"an empty list, in a file that the base lacks":  {tree{}, emptied(shop), true},
		"an empty list, in a file that the base has":    {shop, emptied(shop), false},
		"the description that is left behind is broken": {shop, emptied(shop).with("shop.txt", shop["shop.txt"][:60]), true},
	} {
		if _, err := tryIn(t, ".", c.base, c.head, ""); (err != nil) != c.isRefused {
			t.Errorf("%s: the error is %v", name, err)
		}
	}
}

func TestADescriptionThatCannotBeReadIsNotTakenForMissing(t *testing.T) {
	base := tree{}.version(t)
	base.Read = func(string) (string, error) { return "", errors.New("the clone lacks it") }
	if r, err := gate.Check(shop.version(t), base, config.Name, ""); err == nil {
		t.Errorf("it has %s", pairs(r))
	}
}
