package gate_test

import (
	"slices"
	"strings"
	"testing"

	"topolens/internal/analysis/gate"
	"topolens/internal/input/config"
	"topolens/internal/testkit/fixture"
)

// setting adds keys to the entry of the application shop.
func (files tree) setting(keys ...string) tree {
	return files.with(config.Name, listing(described("shop", keys...)))
}

func (files tree) defaults(keys string) tree {
	return files.with(config.Name, "defaults: {"+keys+"}\n"+files[config.Name])
}

func expectNotes(t *testing.T, what string, r *gate.Result, want ...string) {
	t.Helper()
	var got []string
	for _, note := range r.Notes {
		got = append(got, note.Kind)
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s: its notes are %+v, want %v", what, r.Notes, want)
	}
}

func TestTheStricterLevelHolds(t *testing.T) {
	edited := renamed(shop, "a").replacing("shop.txt", "b-out", "c-out")
	fails := map[string][]string{"off": nil, "breaking": {"store-renamed"}, "caution": {"store-renamed", "output-added", "output-removed"}}
	levels := []string{"off", "breaking", "caution"}
	for i, was := range levels {
		for j, is := range levels {
			what, want := "from "+was+" to "+is, fails[levels[max(i, j)]]
			r := check(t, shop.setting("fail-on: "+was), edited.setting("fail-on: "+is))
			expect(t, what, r, want...)
			if (len(r.Notes) > 0) != (j < i) {
				t.Errorf("%s: its notes are %+v", what, r.Notes)
			}
			expect(t, what+", in defaults", check(t, shop.defaults("fail-on: "+was), edited.defaults("fail-on: "+is)), want...)
		}
		r, err := tryIn(t, ".", shop.setting("fail-on: caution"), edited.setting("fail-on: caution"), was)
		if err != nil {
			t.Fatal(err)
		}
		expect(t, "the flag "+was, r, fails[was]...)
	}
	unlisted := shop.with(config.Name, listing())
	expect(t, "listed for the first time", check(t, unlisted, renamed(shop, "a").setting("fail-on: off")), "store-renamed")
	expect(t, "in the first file", check(t, shop.without(config.Name), renamed(shop, "a").setting("fail-on: off")))
	expect(t, "removed, by its own level", check(t, shop.setting("fail-on: caution"), unlisted.defaults("fail-on: off")),
		"application-removed")
	expect(t, "removed, by the new default", check(t, shop, unlisted.defaults("fail-on: caution")), "application-removed")
	expect(t, "removed, and off all along", check(t, shop.setting("fail-on: off"), renamed(unlisted, "a")))
}

func TestRollingDeployHoldsFromEitherVersion(t *testing.T) {
	grown := counts("a", "b", "c")
	r := check(t, shop, shop.with("shop.txt", grown))
	expect(t, "not set", r)
	if !r.Applications[0].NeedsFullStop {
		t.Error("a new store needs no full stop")
	}
	expect(t, "turned on", check(t, shop, rolling.with("shop.txt", grown)), "cannot-roll")
	r = check(t, rolling, shop.with("shop.txt", grown))
	expect(t, "turned off", r, "cannot-roll")
	expectNotes(t, "turned off", r, "gate-loosened")
	expectNotes(t, "kept", check(t, rolling, rolling))
	exempt := shop.setting("rolling-deploy: false").defaults("rolling-deploy: true")
	expect(t, "exempt", check(t, exempt, exempt.with("shop.txt", grown)))
	expect(t, "accepted", check(t, rolling, accepting(t, rolling, rolling.with("shop.txt", grown), "1")))
}

func TestNewSettingsHideNoBreak(t *testing.T) {
	wider := shop.replacing("shop.txt", "[a-in]", "[a-in, wide]")
	counted := "partitions: {'*': 6, wide: 12}"
	expect(t, "counts that are dropped", check(t, shop.setting(counted), wider.setting()), "partitions-changed")
	expect(t, "counts that stay", check(t, shop.setting(counted), wider.setting(counted)), "partitions-changed")
	expect(t, "a store that is newly said to refill itself",
		check(t, shop.setting(), renamed(shop, "a").setting("stores: {a2: source-topic}")),
		"store-renamed")
	refills := shop.setting("stores: {a: source-topic}")
	expect(t, "one that always did", check(t, refills, renamed(shop, "a").setting("stores: {a2: source-topic}")))
	expect(t, "and a second one", check(t, refills, renamed(shop, "b").setting("stores: {a: source-topic, b2: source-topic}")),
		"store-renamed")
	streams := shop.setting("group-protocol: streams")
	expect(t, "a protocol that is dropped", check(t, streams, wider.setting()), "group-refuses")
	expect(t, "a break that both find", check(t, streams, renamed(shop, "a").setting()), "store-renamed", "group-refuses")
	unlogged := shop.setting("stores: {b: unlogged}")
	expect(t, "a kind that is dropped", check(t, unlogged, shop.with("shop.txt", counts("b", "a")).setting()),
		"store-kind-changed", "unlogged-store-moved")
}

func TestSettingsThatAreDroppedGetANote(t *testing.T) {
	week := shop.setting("stores: {a: 'window:7d'}")
	expectNotes(t, "the kind", check(t, week, shop.setting()), "gate-loosened")
	expectNotes(t, "the retention", check(t, week, shop.setting("stores: {a: window}")), "gate-loosened")
	expectNotes(t, "another retention", check(t, week, shop.setting("stores: {a: 'window:8d'}")))
	expectNotes(t, "another kind", check(t, week, shop.setting("stores: {a: session}")))
	expectNotes(t, "a first retention", check(t, shop.setting("stores: {a: window}"), week))
	expectNotes(t, "a new store", check(t, week, week.with("shop.txt", counts("a", "b", "c"))))
	based := shop.with(config.Name, "base: main\n"+listed)
	expectNotes(t, "the base", check(t, based, shop), "gate-loosened")
	expectNotes(t, "the same base", check(t, based, based))
	expectNotes(t, "a first base", check(t, shop, based))
}

func TestOnlyAnIgnoreThatNamesItsFindingHoldsAtOnce(t *testing.T) {
	const whole, named = "ignore: [{rule: invalid-topic-name, reason: r}]", "ignore: [{rule: invalid-topic-name, about: b+out, reason: r}]"
	base := shop.setting()
	faulty := base.replacing("shop.txt", "b-out", "b+out")
	expect(t, "named", check(t, base, faulty.setting(named)))
	expect(t, "the whole rule", check(t, base, faulty.setting(whole)), "error-added")
	expect(t, "the whole rule, merged", check(t, base.setting(whole), faulty.setting(whole)))
	expect(t, "widened", check(t, base.setting(named), faulty.setting(whole)), "error-added")
	expect(t, "another rule, merged", check(t, base.setting("ignore: [{rule: topic-loop, reason: r}]"), faulty.setting(whole)),
		"error-added")
	expect(t, "in the first file", check(t, base.without(config.Name), faulty.setting(whole)))
	r := check(t, faulty, faulty.setting(whole))
	expectNotes(t, "an old error", r, "gate-loosened")
	if reason := r.Applications[0].Findings[0].Ignored; reason != "r" {
		t.Errorf("an old error has the reason %q", reason)
	}
	expectNotes(t, "in defaults", check(t, faulty, faulty.defaults(whole)), "gate-loosened")
	expectNotes(t, "in defaults, merged", check(t, faulty.defaults(whole), faulty.defaults(whole)))
}

func TestOnlyANewWarningFailsAtCaution(t *testing.T) {
	const level = "fail-on: caution"
	text := fixture.Text(t, "web/examples/needless-map.txt")
	warned := shop.with("shop.txt", text).setting(level)
	r := check(t, warned.with("shop.txt", strings.ReplaceAll(text, "KSTREAM-MAP-", "KSTREAM-KEY-SELECT-")), warned)
	if !slices.Contains(failing(r), "avoidable-repartition") {
		t.Errorf("a new warning fails on %v", failing(r))
	}
	expect(t, "an old one", check(t, warned, warned.setting(level, "threads: 2")))
	expect(t, "in a new application", check(t, tree{}, warned))
}
