package gate_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"topolens/internal/analysis/gate"
	"topolens/internal/input/config"
	"topolens/internal/testkit/fixture"
)

func TestEachApplicationHasItsVerdict(t *testing.T) {
	for want, head := range map[string]tree{
		"unchanged compatible true": shop.setting("partitions: 6", "threads: 2"),
		"changed caution true":      shop.replacing("shop.txt", "b-out", "c-out"),
		"changed breaking false":    renamed(shop, "a").replacing("shop.txt", "b-out", "c-out"),
		"removed caution true":      {config.Name: listing()},
	} {
		if app := check(t, shop, head).Applications[0]; fmt.Sprint(app.Status, " ", *app.Verdict, " ", app.Passes) != want {
			t.Errorf("got %s %s %v, want %s", app.Status, *app.Verdict, app.Passes, want)
		}
	}
	if app := check(t, tree{}, shop).Applications[0]; app.Verdict != nil {
		t.Errorf("a new application is %s", *app.Verdict)
	}
	if app := check(t, withReader, withReader.replacing("shop.txt", "b-out", "c-out")).Applications[0]; *app.Verdict != "breaking" {
		t.Errorf("a dropped output that is read is %s", *app.Verdict)
	}
}

func TestThePlanIsShownOnlyForWhatMayBeDeployed(t *testing.T) {
	const refusal, deploy = "Do not deploy", "a rolling deploy"
	for name, c := range map[string]struct {
		base, head tree
		isHeldBack bool
	}{
		"a caution":        {shop, shop.replacing("shop.txt", "b-out", "c-out"), false},
		"a full stop":      {rolling, rolling.with("shop.txt", counts("a", "b", "c")), false},
		"a loss":           {shop, renamed(shop, "a"), true},
		"an accepted loss": {shop, accepting(t, shop, renamed(shop, "a"), "1"), false},
		"a reader is left": {withReader, withReader.replacing("shop.txt", "b-out", "c-out"), true},
		"a group's own plan": {shop.setting("group-protocol: streams"),
			shop.with("shop.txt", counts("a", "b", "c")).setting("group-protocol: streams"), false},
	} {
		app := check(t, c.base, c.head).Applications[0]
		now, later := fmt.Sprint(app.Steps), fmt.Sprint(app.IfAccepted)
		isHeldBack := strings.Contains(now, refusal)
		if isHeldBack != c.isHeldBack || strings.Contains(now, deploy) == isHeldBack || strings.Contains(later, deploy) != isHeldBack ||
			strings.Contains(now+later, "only if you accept") {
			t.Errorf("%s: the steps are %s, and if accepted %s", name, now, later)
		}
	}
}

func TestADescriptionThatMayBeTruncatedFails(t *testing.T) {
	const cut = "description-may-be-cut"
	three := shop.with("shop.txt", counts("a", "b", "c"))
	expect(t, "cut", check(t, three, shop), cut)
	expect(t, "accepted", check(t, three, accepting(t, three, shop, "1")))
	expect(t, "cut further", check(t, three, accepting(t, three, shop, "1").with("shop.txt", counts("a"))), cut)
	expect(t, "grown", check(t, shop, three))
	stateless := func(names ...string) tree {
		return shop.with("shop.txt", counts(names...)).replacing("shop.txt", "[a]", "[]", "[b]", "[]", "[c]", "[]")
	}
	expect(t, "cut, with a new start", check(t, stateless("a", "b"), stateless("c", "a")), cut)
	expect(t, "the first is gone", check(t, stateless("a", "b"), stateless("b")))
	// The last sub-topology in the description matters, not the sub-topology with the highest number.
	blocks := strings.SplitAfter(stateless("a", "b")["shop.txt"], "<-- a-count\n")
	expect(t, "the block with the highest number is not the last",
		check(t, shop.with("shop.txt", blocks[1]+blocks[0]), stateless("c", "b")), cut)
	expect(t, "reordered", check(t, stateless("a", "b"), stateless("b", "a")))

	named := fixture.Text(t, "testdata/cases/two-named-topologies.txt")
	expect(t, "between two topologies",
		check(t, shop.with("shop.txt", named), shop.with("shop.txt", named[:strings.LastIndex(named, "Topology: ")])), cut)
	between := check(t, shop.with("shop.txt", named), shop.with("shop.txt", named[:strings.LastIndex(named, "Topology: ")]))
	if file := between.Failing()[0].File; file != "shop.txt" {
		t.Errorf("it names %s", file)
	}
	if entries := between.Acceptances(); !slices.Equal(entries[0].Facts, []string{"2"}) {
		t.Errorf("two sub-topologies are left, and the facts are %v", entries[0].Facts)
	}
	files := tree{
		config.Name: listing("{id: shop, descriptions: [one.txt, two.txt]}"),
		"one.txt":   "Topology: one:\n" + counts("a", "b"), "two.txt": "Topology: two:\n" + counts("c", "d"),
	}
	for file, text := range map[string]string{"one.txt": "Topology: one:\n" + counts("a"), "two.txt": "Topology: two:\n" + counts("c")} {
		r := check(t, files, files.with(file, text))
		expect(t, file, r, cut)
		if r.Failing()[0].File != file || !slices.Equal(r.Failing()[0].Facts, []string{"3"}) {
			t.Errorf("%s is cut, which leaves 3 sub-topologies, and it finds %+v", file, r.Failing()[0])
		}
	}
}

func TestAnInputThatIsResized(t *testing.T) {
	base := shop.with("shop.txt", service("i,j", "", "o")).setting("fail-on: caution", "partitions: {i: 6, j: 3}")
	accepted := accepting(t, base, base.replacing(config.Name, "6", "12"), "1")
	expect(t, "accepted", check(t, base, accepted))
	expect(t, "yet another count", check(t, base, accepted.replacing(config.Name, "12", "24")), "input-resized")
	expect(t, "a count is dropped", check(t, base, base.replacing(config.Name, ", j: 3", "")))
	expect(t, "told by its changelogs", check(t, shop.defaults("fail-on: caution"), shop.replacing(config.Name, "6", "12")),
		"partitions-changed", "partitions-changed")
}

func TestTheIDThatADescriptionStates(t *testing.T) {
	stating := func(id string) tree { return shop.with("shop.txt", "application.id = "+id+"\n"+shop["shop.txt"]) }
	expect(t, "the listed one", check(t, shop, stating("shop")))
	expect(t, "none any more", check(t, stating("test"), shop))
	expect(t, "another all along", check(t, stating("test"), stating("test").replacing("shop.txt", "b-out", "c-out")))
}

func TestAnEntryThatWasRevertedIsExpired(t *testing.T) {
	head := accepting(t, shop, renamed(shop, "a"), "5")
	withHistory := func(reverted []*config.Acceptance, err error) (*gate.Result, error) {
		base := shop.version(t)
		base.Reverted = func(string) ([]*config.Acceptance, error) { return reverted, err }
		return gate.Check(head.version(t), base, config.Name, "")
	}
	for date, fails := range map[string][]string{"4": nil, "5": {"store-renamed"}, "6": {"store-renamed"}} {
		r, err := withHistory(accepting(t, shop, renamed(shop, "a"), date).version(t).Accepted["."], nil)
		if err != nil {
			t.Fatal(err)
		}
		expect(t, "reverted on day "+date, r, fails...)
		if len(fails) > 0 && r.NotBefore(r.Acceptances()[0]) != date {
			t.Errorf("a new entry must be later than %q, want %s", r.NotBefore(r.Acceptances()[0]), date)
		}
	}
	if _, err := withHistory(nil, errors.New("the clone is shallow")); err == nil {
		t.Error("an entry holds though the history is unknown")
	}
}

func TestAcceptancesMoveWithTheirApplication(t *testing.T) {
	accepted := accepting(t, shop, renamed(shop, "a"), "1")
	entries := accepted[config.AcceptedName]
	merged := shop.with(config.AcceptedName, entries)
	expect(t, "a merged one stays expired", checkIn(t, "x", merged, tree{}.and("x", accepted)), "store-renamed")

	base := tree{}.and("x", shop).and("y", tree{config.Name: listing()}).and("z", services("pay", service("i", "", "o")))
	moved := base.with("x/"+config.Name, listing()).without("x/shop.txt").and("y", renamed(shop, "a"))
	for _, job := range []string{"x", "y"} {
		expect(t, "beside the old file", checkIn(t, job, base, moved.with("x/"+config.AcceptedName, entries)))
		expect(t, "beside the new file", checkIn(t, job, base, moved.with("y/"+config.AcceptedName, entries)))
		expect(t, "beside a third", checkIn(t, job, base, moved.with("z/"+config.AcceptedName, entries)), "store-renamed")
	}
	expect(t, "anywhere, once the old file is gone",
		checkIn(t, "y", base, moved.without("x/"+config.Name).with("z/"+config.AcceptedName, entries)))
}

func TestAnAcceptanceDoesNotDependOnItsMessage(t *testing.T) {
	twelve := accepting(t, shop, shop.replacing(config.Name, "6", "12"), "1")
	reworded := twelve.replacing(config.AcceptedName, "has 6 partitions, and would now need 12", "needs 24 partitions")
	if reworded[config.AcceptedName] == twelve[config.AcceptedName] {
		t.Fatal("the message is another")
	}
	expect(t, "reworded", check(t, shop, reworded))
	expect(t, "another count", check(t, shop, reworded.replacing(config.Name, "12", "24")), "partitions-changed", "partitions-changed")
}

func TestEachEntryHoldsForOneChange(t *testing.T) {
	entry := "version: 1\naccepted: [{application: shop, rule: store-renamed, stores: [a, a2], " +
		"topics: [shop-a2-changelog, shop-a-changelog], reason: r}]"
	r := check(t, shop, renamed(renamed(shop, "a"), "b").with(config.AcceptedName, entry))
	expect(t, "one of two", r, "store-renamed")
	if entries := r.Acceptances(); len(entries) != 1 || !slices.Equal(entries[0].Stores, []string{"b", "b2"}) {
		t.Errorf("accept would write %+v", entries)
	}
}

func TestOneEntryDoesNotHoldForTwoSimilarChanges(t *testing.T) {
	base := shop.with("shop.txt", service("i", "", "o"))
	one := accepting(t, base, base.with("shop.txt", service("i", "", "o,x+0000000001")), "1")
	expect(t, "renumbered", check(t, base, one.with("shop.txt", service("i", "", "o,x+0000000002"))))
	expect(t, "twice", check(t, base, one.with("shop.txt", service("i", "", "o,x+0000000001,x+0000000002"))), "error-added")
}

func TestWhichFindingsAreNew(t *testing.T) {
	faulty := shop.replacing("shop.txt", "b-out", "b+out")
	alone, err := gate.Check(faulty.version(t), nil, config.Name, "")
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		r     *gate.Result
		isNew bool
	}{
		"a new application": {check(t, tree{}, faulty), true}, "a changed one": {check(t, shop, faulty), true},
		"an untouched one": {check(t, faulty, faulty), false}, "no base": {alone, false},
	} {
		if found := c.r.Applications[0].Findings[0]; found.IsNew != c.isNew {
			t.Errorf("%s: new is %v", name, found.IsNew)
		}
	}
}
