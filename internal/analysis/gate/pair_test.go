package gate_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"topolens/internal/analysis/gate"
	"topolens/internal/input/config"
)

// service returns a description with one processor between its inputs and its outputs. Each list is comma-separated, and may be blank.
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

// described returns an entry whose description file is named after the id.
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

// pairs lists each application's status, and its old title if the title has changed.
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
	expectPairs(t, "it leaves as it is", checkIn(t, "x", base, taken.replacing("y/"+config.Name, "id: store", "id: shop, partitions: 6")),
		"shop unchanged")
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
		"it is deleted":                                 {damaged, shop, false},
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

func TestACopyHidesNoChangeOfTheOriginal(t *testing.T) {
	head := shop.replacing(config.Name, "id: shop", "id: store").and("examples", shop)
	expectPairs(t, "beside an example", check(t, shop, head), "store was shop")
}

func TestStagesOfOneApplication(t *testing.T) {
	stage := func(partitions string) tree { return shop.replacing(config.Name, "6", partitions) }
	base := tree{}.and("s/dev", stage("12")).and("s/prod", stage("6"))
	for name, head := range map[string]tree{
		"the folder above moves": tree{}.and("svc/dev", stage("12")).and("svc/prod", stage("6")),
		"both are renamed":       tree{}.and("svc/test", stage("12")).and("svc/prod2", stage("6")),
	} {
		for file := range head {
			if folder, isProject := strings.CutSuffix(file, "/"+config.Name); isProject {
				expect(t, name, checkIn(t, folder, base, head))
			}
		}
	}
	shared := func(first, second string) tree {
		entry := func(partitions string) string {
			return listing("{id: shop, descriptions: ../shop.txt, partitions: " + partitions + "}")
		}
		return tree{"shop.txt": counts("a"), first + "/" + config.Name: entry("1"), second + "/" + config.Name: entry("12")}
	}
	expect(t, "with one description", checkIn(t, "live", shared("dev", "prod"), shared("test", "live")))
	for what, c := range map[string]struct {
		base, head tree
		folder     string
	}{
		// This looks the same as renaming dev and removing prod.
		"one goes, and one is renamed and resized": {base, tree{}.and("s/live", stage("12")), "s/live"},
		"both move, and trade their counts":        {base, tree{}.and("svc/dev", stage("6")).and("svc/prod", stage("12")), "svc/prod"},
	} {
		if r := checkIn(t, c.folder, c.base, c.head); !slices.Contains(failing(r), "partitions-changed") {
			t.Error(what, failing(r))
		}
	}
}

func TestAStageAcceptsInItsOwnTime(t *testing.T) {
	lost := renamed(shop, "a")
	early, late := accepting(t, shop, lost, "2027-01-01"), accepting(t, shop, lost, "2027-01-02")
	base := tree{}.and("dev", late).and("prod", shop)
	expect(t, "dev has merged a later one", checkIn(t, "prod", base, base.and("prod", early)))
	expect(t, "dev's own is copied", checkIn(t, "prod", base, base.and("prod", late)), "store-renamed")
}

func TestAStoreThatMovesToAnotherApplicationBreaks(t *testing.T) {
	const moved = "store-changes-application"
	generated := func(text, number string) string {
		store := "KSTREAM-AGGREGATE-STATE-STORE-000000000" + number
		return strings.NewReplacer("[b]", "["+store+"]", "b-count", "KSTREAM-AGGREGATE-000000001"+number).Replace(text)
	}
	two := services("shop", counts("a", "b"), "mail", counts("c"))
	for name, c := range map[string]struct {
		base, head tree
		isMoved    bool
	}{
		"a pipeline moves":        {two, services("shop", counts("a"), "mail", counts("c", "b")), true},
		"two services are joined": {two, services("mail", counts("c", "a", "b")), true},
		"to another file":         {shop, services("shop", counts("a")).and("mail", services("mail", counts("b"))), true},
		"with a generated name": {
			services("shop", generated(counts("b", "a"), "1")), services("shop", counts("a"), "mail", generated(counts("b"), "2")), true,
		},
		"a generated name, and another input": {
			services("shop", generated(counts("b", "a"), "1")),
			services("shop", counts("a"), "mail", strings.ReplaceAll(generated(counts("b"), "1"), "b-in", "z-in")), false,
		},
		"the other had it all along": {
			services("shop", counts("b", "a"), "mail", counts("b")), services("shop", counts("a"), "mail", counts("b", "c")), false,
		},
		"both get it": {two, services("shop", counts("a", "b", "d"), "mail", counts("c", "d")), false},
	} {
		if got := failing(check(t, c.base, c.head)); slices.Contains(got, moved) != c.isMoved {
			t.Error(name, got)
		}
	}
}

func TestADescriptionThatAnEntryDropsIsStillCompared(t *testing.T) {
	asClient := renamed(shop, "a").with(config.Name, listing("{id: shop, reads: a-in, partitions: 6}"))
	expect(t, "at its path", check(t, shop, asClient), "store-renamed")
	expect(t, "moved", check(t, shop, asClient.without("shop.txt").with("other.txt", asClient["shop.txt"])), "store-renamed")
}

func TestSamplesAndFixturesMayComeAndGo(t *testing.T) {
	for name, sample := range map[string]tree{
		"a file that is not valid": {config.Name: "bogus: ["},
		"a missing description":    shop.without("shop.txt").replacing(config.Name, "id: shop", "id: sample"),
	} {
		expect(t, name+" is deleted", check(t, shop.and("test", sample), shop))
		expect(t, name+" is moved", check(t, shop.and("test", sample), shop.and("tests", sample)))
	}
	base := services("shop", counts("a")).with("docs/sample.txt", counts("b"))
	expectPairs(t, "a sample goes", check(t, base, services("shop", counts("a"), "mail", counts("c"))), "shop unchanged, mail new")
}

func TestAnAcceptedStopIsForJustThoseChanges(t *testing.T) {
	accepted := accepting(t, rolling, rolling.with("shop.txt", counts("a", "b", "c")), "2027-01-01")
	expect(t, "the same", check(t, rolling, accepted))
	expect(t, "another", check(t, rolling, accepted.with("shop.txt", counts("a", "b", "d"))), "cannot-roll")
}

func TestAMatchByLikenessIsCalledAGuess(t *testing.T) {
	base := services("a", service("i", "s", "o"))
	guessed := check(t, base, services("b", service("i", "t", "o"))).Failing()
	if !guessed[0].Ambiguous || guessed[1].Ambiguous || !strings.Contains(guessed[0].Message, "“a”") {
		t.Errorf("only the id should be in doubt: %+v", guessed)
	}
	if sure := check(t, base, base.replacing(config.Name, "id: a", "id: b")).Failing(); sure[0].Ambiguous {
		t.Errorf("the same file is in doubt: %+v", sure)
	}
}

func TestTheSameProcessorsInAnotherOrderDoNotMatch(t *testing.T) {
	const chain = "Sub-topology: 0\nSource: in (topics: [i])\n--> one\nProcessor: one (stores: [%s])\n--> two\n<-- in\n" +
		"Processor: two (stores: [%s])\n--> out\n<-- one\nSink: out (topic: o)\n<-- two\n"
	other := strings.NewReplacer("[i]", "[j]", "topic: o", "topic: p").Replace(chain)
	base := services("a", fmt.Sprintf(chain, "s", ""))
	expectPairs(t, "the same order", check(t, base, services("b", fmt.Sprintf(other, "t", ""))), "b was a")
	expectPairs(t, "another order", check(t, base, services("b", fmt.Sprintf(other, "", "t"))), "b new, a removed")
}

func TestTheFirstOfEqualCandidatesIsTaken(t *testing.T) {
	base := services("a", service("i", "s", "o"), "b", service("i", "t", "p"))
	expectPairs(t, "by likeness", check(t, base, services("c", service("i", "u", "q,r"))), "c was a, b removed")
	named := tree{"a.txt": "Topology: one:\n" + counts("a"), "b.txt": "Topology: two:\n" + counts("b")}
	joined := named.with(config.Name, listing("{id: c, descriptions: [a.txt, b.txt]}"))
	expectPairs(t, "by path", check(t, named.with(config.Name, listing(described("a"), described("b"))), joined), "c was a, b removed")
}

func TestADamagedFileHidesNoLaterOne(t *testing.T) {
	damaged := tree{config.Name: "aplications:"}
	base := tree{}.and("a", damaged).and("x", shop)
	expect(t, "after a damaged one", checkIn(t, "x", base, base.and("x", renamed(shop, "a"))), "store-renamed")
	added := services("shop", shop["shop.txt"], "mail", counts("m"))
	elsewhere := services("pay", "Sub-topology: 0\nSource")
	expectPairs(t, "nothing is gone", check(t, shop.setting(), added.and("x", elsewhere)), "shop unchanged, mail new")
}

func TestAStoreMovesOnlyIfItLeaves(t *testing.T) {
	base := services("shop", counts("a", "b", "e"), "mail", counts("c"))
	taker := services("mail", counts("c", "b"))
	for name, c := range map[string]struct {
		head    tree
		isMoved bool
	}{
		"the description left behind keeps it": {taker.with("shop.txt", base["shop.txt"]), false},
		"the description left behind loses it": {taker.with("shop.txt", counts("a", "e")), true},
		"after a store that nobody takes":      {services("shop", counts("e"), "mail", counts("c", "b")), true},
	} {
		if got := failing(check(t, base, c.head)); slices.Contains(got, "store-changes-application") != c.isMoved {
			t.Error(name, got)
		}
	}
}

func TestPairingGoesOnAfterAnApplicationThatIsSettled(t *testing.T) {
	stage := func(partitions string) tree { return shop.replacing(config.Name, "6", partitions) }
	mail := tree{}.and("a", services("mail", counts("m")))
	base := mail.and("dev", stage("1")).and("prod", stage("6"))
	expect(t, "two stages move", checkIn(t, "x", base, mail.and("x", stage("6")).and("y", stage("1"))))
	r := checkIn(t, "x", base.and("qa", stage("12")), mail.and("x", stage("1")).and("y", stage("12")))
	expectPairs(t, "one of three is gone", r, "shop changed, shop changed, shop removed")

	two := services("mail", counts("m"), "shop", counts("a"))
	asClient := renamed(two, "a").with(config.Name, listing(described("mail"), "{id: shop, reads: a-in}"))
	expect(t, "the second drops its description", check(t, two, asClient), "store-renamed")
}

func TestTheFileThatTheJobReadMustBeWholeInTheBase(t *testing.T) {
	below := tree{}.and("x", services("mail", counts("m")))
	for name, base := range map[string]tree{"damaged": {config.Name: "bogus: ["}, "with no description": shop.without("shop.txt")} {
		if _, err := tryIn(t, "x", base, below, ""); err == nil {
			t.Errorf("the file above was %s, and there is a verdict", name)
		}
	}
}
