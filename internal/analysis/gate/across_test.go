package gate_test

import (
	"slices"
	"strings"
	"testing"

	"topolens/internal/analysis/gate"
	"topolens/internal/input/config"
)

func TestAFindingAcrossApplicationsFails(t *testing.T) {
	const caution, ignored = "fail-on: caution", "ignore: [{rule: application-loop, reason: r}]"
	open := services("a", service("x", "", "y"))
	loop := services("a", service("x", "", "y"), "b", service("y", "", "x"))
	expect(t, "a new loop", check(t, open.defaults(caution), loop.defaults(caution)), "application-loop")
	expect(t, "at the default level", check(t, open, loop))
	expect(t, "the level is lowered with it", check(t, open.defaults(caution), loop), "application-loop")
	expect(t, "the level is raised with it", check(t, open, loop.defaults(caution)), "application-loop")
	expect(t, "an old loop", check(t, loop.defaults(caution), loop.defaults(caution)))
	more := services("a", loop["a.txt"], "b", loop["b.txt"], "c", service("i", "", "o"))
	expect(t, "an old loop, and a new application", check(t, loop.defaults(caution), more.defaults(caution)))
	expect(t, "ignored in the base", check(t, open.defaults(caution+", "+ignored), loop.defaults(caution+", "+ignored)))
	expect(t, "ignored whole in this change", check(t, open.defaults(caution), loop.defaults(caution+", "+ignored)), "application-loop")
	expect(t, "in another check", check(t, shop.defaults(caution), shop.defaults(caution).and("x", loop)))

	r, err := gate.Check(loop.version(t), nil, config.Name, "caution")
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "with no base", r, "application-loop")
	if found := r.Across[0]; found.Name != "a" || found.Line != 1 || found.IsNew {
		t.Errorf("the command to ignore it would be for %+v", found)
	}
}

func TestReadersInOtherFiles(t *testing.T) {
	client := func(keys string) tree { return tree{config.Name: listing("{id: client, " + keys + "}")} }
	base := shop.and("x", client("reads: b-out"))
	dropped := base.replacing("shop.txt", "b-out", "c-out")
	expect(t, "a reader", check(t, base, dropped), "output-still-read")
	expect(t, "it stops too", check(t, base, dropped.and("x", client("reads: c-out"))))
	expect(t, "a new writer", check(t, base, dropped.and("y", tree{config.Name: listing("{id: other, writes: b-out}")})))
	writer := tree{config.Name: listing("{id: other, writes: z}")}
	expect(t, "one takes it over", check(t, base.and("y", writer), dropped.and("y", writer.replacing(config.Name, "z", "b-out"))))
	expect(t, "another stage writes it", check(t, base.and("y", shop), dropped.and("y", shop)), "output-still-read")
	expect(t, "a reader on another site",
		check(t, base.and("x", client("reads: b-out, site: eu")), dropped.and("x", client("reads: b-out, site: eu"))))

	for name, unknown := range map[string]tree{
		"a damaged file":                {config.Name: "aplications:"},
		"a damaged description":         services("other", "Sub-topology: 0\nSource"),
		"a pattern that is not printed": services("other", strings.Replace(service("i", "", "o"), "[i]", "[]", 1)),
		"a pattern that Go cannot try":  client("reads: '(?!x).*'"),
	} {
		expect(t, name, check(t, shop.and("x", unknown), dropped.and("x", unknown)), "output-still-read")
	}
	for pattern, fails := range map[string][]string{"b-.*": {"output-still-read"}, "z-.*": nil} {
		reader := client("reads: " + pattern)
		expect(t, pattern, check(t, shop.and("x", reader), dropped.and("x", reader)), fails...)
	}
	itself := shop.setting("reads: [b-out, b-.*]")
	expect(t, "only it reads it", check(t, itself, itself.replacing("shop.txt", "b-out", "c-out")))
}

func TestASiteHidesNoReader(t *testing.T) {
	dropped := withReader.replacing("shop.txt", "b-out", "c-out")
	expect(t, "a first site", check(t, withReader, dropped.defaults("site: eu")), "output-still-read")
	expect(t, "the site is dropped", check(t, withReader.defaults("site: eu"), dropped), "output-still-read")
	expect(t, "only the site is new", check(t, withReader, withReader.defaults("site: eu")))
	moved := withReader.replacing(config.Name, "partitions: 6", "partitions: 6\n    site: us").defaults("site: eu")
	expect(t, "the writer moves away", check(t, withReader.defaults("site: eu"), moved), "site-changed", "output-still-read")
}

func TestAnAcceptedDropDoesNotCoverAFurtherReader(t *testing.T) {
	accepted := accepting(t, withReader, withReader.replacing("shop.txt", "b-out", "c-out"), "1")
	expect(t, "accepted", check(t, withReader, accepted))
	expect(t, "one more", check(t, withReader, accepted.with(config.Name, accepted[config.Name]+"  - {id: audit, reads: b-out}\n")),
		"output-still-read")
}

func TestWhatAnIgnoreWouldCover(t *testing.T) {
	files := services("a", service("x", "", "y,p+q,r+s,t+u"), "b", service("y", "", "x"), "c", service("i", "", "o"))
	files = files.replacing(config.Name, "a.txt", "a.txt, ignore: [{rule: invalid-topic-name, about: t+u, reason: r}]")
	r, err := gate.Check(files.version(t), nil, config.Name, "")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		app         int
		rule, about string
		want        int
	}{
		{0, "invalid-topic-name", "", 2}, {0, "invalid-topic-name", "p+q", 1}, {0, "invalid-topic-name", "other", 0},
		{0, "invalid-topic-name", "t+u", 0}, {1, "invalid-topic-name", "", 0}, {1, "application-loop", "", 1},
		{2, "application-loop", "", 0},
	} {
		covered, err := r.Covered(r.Applications[c.app], &config.Ignore{Rule: c.rule, About: c.about})
		if covered != c.want || (err != nil) != (c.want == 0) {
			t.Errorf("%+v: it covers %d, with the error %v", c, covered, err)
		}
	}
}

func TestWhoMentionsAnUnlistedDescription(t *testing.T) {
	base := tree{}.and("x", shop).and("y", services("pay", service("i", "", "o")))
	inX, outside := base.with("x/new.txt", counts("n")), base.with("new.txt", counts("n"))
	expectNotes(t, "its folder's check", checkIn(t, "x", base, inX), "not-listed")
	expectNotes(t, "another's", checkIn(t, "y", base, inX))
	expectNotes(t, "in no check's folder", checkIn(t, "y", base, outside), "not-listed")
	expectNotes(t, "an old one", checkIn(t, "x", inX, inX))
	expectNotes(t, "a listed one", checkIn(t, "x", base, base.with("x/shop.txt", counts("a", "b", "c"))))
	if notes := checkIn(t, "x", base, inX).Notes; !slices.ContainsFunc(notes, func(note gate.Item) bool { return note.IsNew }) {
		t.Error("the note would start no comment")
	}
}

func TestALoopFailsWhateverElseTheChangeHolds(t *testing.T) {
	const caution = "fail-on: caution"
	loop := services("a", service("x", "", "y"), "b", service("y", "", "x")).defaults(caution)
	expect(t, "every application is new", check(t, tree{}, loop), "application-loop")
	expect(t, "after another file's applications", checkIn(t, "x", shop, shop.and("x", loop)), "application-loop")
	strict := shop.defaults(caution)
	lenient := services("a", loop["a.txt"], "b", loop["b.txt"])
	base := services("a", loop["a.txt"]).and("x", strict)
	expect(t, "by its own level, and not a moved file's", check(t, base, lenient.and("y", strict)))
}

func TestOnlyAnOutputHasReadersToLose(t *testing.T) {
	reader := func(topic string) tree { return shop.with(config.Name, listed+"  - {id: other, reads: "+topic+"}\n") }
	expect(t, "an input", check(t, reader("a-in"), reader("a-in").replacing("shop.txt", "a-in", "c-in")))

	patterns := shop.with(config.Name, listed+"    reads: z-.*\n  - {id: other, reads: b-.*}\n")
	expect(t, "a pattern after its own", check(t, patterns, patterns.replacing("shop.txt", "b-out", "c-out")), "output-still-read")
}

func TestAWriterOfTheSameFileCountsInEitherVersion(t *testing.T) {
	const writer = "  - {id: importer, writes: b-out}\n"
	together := withReader.with(config.Name, withReader[config.Name]+writer)
	apart := withReader.with("x/"+config.Name, "applications:\n"+writer)
	expect(t, "it moves out", check(t, together, apart.replacing("shop.txt", "b-out", "c-out")))
	expect(t, "it moves in", check(t, apart, together.replacing("shop.txt", "b-out", "c-out")))
	expect(t, "it is elsewhere", check(t, apart, apart.replacing("shop.txt", "b-out", "c-out")), "output-still-read")
}

func TestWhichNotesStartAComment(t *testing.T) {
	head := shop.setting("fail-on: off", "partitions: {'*': 6, typo: 3}").with("shop.txt", counts("a", "b", "c")).with("z.txt", counts("z"))
	var fresh []string
	for _, note := range check(t, shop, head).Notes {
		if note.IsNew {
			fresh = append(fresh, note.Kind)
		}
	}
	if !slices.Equal(fresh, []string{"not-listed", "gate-loosened"}) {
		t.Errorf("those are %v", fresh)
	}
	stated := shop.setting("stores: {b: window}")
	expectNotes(t, "a dropped kind after a store that had none", check(t, stated, shop.setting()), "gate-loosened")
}
