package gate_test

import (
	"slices"
	"strings"
	"testing"

	"topolens/internal/input/config"
	"topolens/internal/testkit/fixture"
)

const (
	typeOfA   = "store a value.type = java.util.List<shop.Total>"
	kindOfA   = "store a kind = window"
	retention = "store a retention.ms = 3600000"
	guarantee = "application shop processing.guarantee = at_least_once"
	total     = "type shop.Total field.cents = long\ntype shop.Total kind = class"
	window    = "node a-count window = tumbling"
)

// capturing turns the description of shop into a snapshot.
func (files tree) capturing(facts ...string) tree {
	return files.appending("shop.txt", "\nTopolens snapshot, version 1\n"+strings.Join(facts, "\n")+"\nEnd of snapshot.\n")
}

var captured = shop.capturing(guarantee, window, kindOfA, retention, typeOfA, total)

func TestLosingFactsIsAChange(t *testing.T) {
	strict := captured.stating("fail-on: caution")
	losing := func(fact string) tree {
		key, _, _ := strings.Cut(fact, " = ")
		return strict.replacing("shop.txt", fact, key+" = unknown")
	}
	elsewhere := shop.replacing(config.Name, "shop.txt", "plain.txt").with("plain.txt", shop["shop.txt"])
	accepted := accepting(t, strict, losing(typeOfA), "1")
	expectGaps(t, []gapCase{
		{"the snapshot becomes plain", captured, shop, "facts-lost", "is a plain description | topolens capture"},
		{"a plain description is listed instead", captured, elsewhere, "facts-lost", "“plain.txt” is a plain description"},
		{"that is accepted", captured, accepting(t, captured, shop, "1"), "", ""},
		{"the first snapshot", shop, captured, "", ""},
		{"a store's type", strict, losing(typeOfA), "facts-lost", "value.type of store “a” | send a record"},
		{"a type's argument", strict, strict.replacing("shop.txt", "<shop.Total>", "<?>"), "facts-lost", "value.type of store “a”"},
		{"a setting", strict, losing(guarantee), "facts-lost", "processing.guarantee of application “shop” | newer Topolens"},
		{"a window", strict, losing(window), "facts-lost", "window of node “a-count”"},
		{"a class", strict, strict.replacing("shop.txt", total, "type shop.Total kind = unknown"), "facts-lost",
			"kind of type “shop.Total”"},
		{"all facts of a store", strict, shop.stating("fail-on: caution").capturing(guarantee, window), "facts-lost", "kind of store “a”"},
		{"many facts", strict, shop.stating("fail-on: caution").capturing("type shop.Total kind = unknown"), "facts-lost",
			"window of node “a-count” and 1 more fact."},
		{"it is only a caution", captured, losing(typeOfA).with(config.Name, listed), "", "no longer shows"},
		{"a fact becomes known", losing(typeOfA), strict, "", ""},
		{"one loss is accepted", strict, accepted, "", ""},
		{"and another follows", strict, accepted.replacing("shop.txt", "= tumbling", "= unknown"), "facts-lost", ""},
	})
}

func TestASnapshotReplacesSettings(t *testing.T) {
	table := shop.with("shop.txt", `Sub-topology: 0
Source: KSTREAM-SOURCE-0000000001 (topics: [prices])
--> KTABLE-SOURCE-0000000002
Processor: KTABLE-SOURCE-0000000002 (stores: [a])
--> none
<-- KSTREAM-SOURCE-0000000001
`)
	const reuse = "reuse-source-topics: true"
	const keyValue = "store a kind = key-value"
	isUnlogged := []string{guarantee, keyValue, "store a logging = false", "store a source.topic = none"}
	isReused := []string{guarantee, keyValue, "store a logging = false", "store a source.topic = prices"}
	isLogged := []string{guarantee, keyValue, "store a logging = true", "store a source.topic = none"}
	looped := shop.replacing("shop.txt", "a-out", "x-repartition", "b-in", "x-repartition")
	for _, c := range []struct {
		setting string
		plain   tree
		facts   []string
		isQuiet bool
	}{
		{`stores: {a: "window:1h"}`, shop, []string{guarantee, kindOfA, retention}, true},
		{`stores: {a: "window:1h"}`, shop, []string{guarantee, kindOfA, "store a retention.ms = unknown"}, false},
		{`stores: {a: "window:1h"}`, shop, []string{guarantee, "store a kind = unknown"}, false},
		{"stores: {a: unlogged}", shop, isUnlogged, true},
		{"stores: {a: unlogged}", shop, isLogged, false},
		{"nodes: {a-count: processor}", shop, []string{guarantee, "node a-count operator = process"}, true},
		{"topics: {x-repartition: repartition}", looped, []string{guarantee, "topic x-repartition partitions = none"}, true},
		{reuse, table, isReused, true},
		{reuse, table, isLogged, false},
	} {
		r := check(t, c.plain.stating(c.setting), c.plain.capturing(c.facts...))
		if said := slices.Concat(r.Notes, r.Applications[0].Changes); (len(said) == 0) != c.isQuiet {
			t.Errorf("%s is replaced by %q: got %+v", c.setting, c.facts, said)
		}
	}
}

func TestAMadeUpIDIsNotedOnce(t *testing.T) {
	madeUp := captured.replacing("shop.txt", "application shop", "application test")
	expectGaps(t, []gapCase{{"the first snapshot", shop, madeUp, "", "has the application id “test” | capture --app-id shop"}})
	if r := check(t, madeUp, madeUp); len(r.Notes) > 0 {
		t.Errorf("the next change gets %+v", r.Notes)
	}
}

func TestARealSnapshotLosesNothingWhenNumbersShift(t *testing.T) {
	const upgrades = "web/examples/upgrades/"
	base := shop.with("shop.txt", fixture.Text(t, upgrades+"captured.old.txt"))
	large := shop.with("shop.txt", fixture.Text(t, "testdata/snapshots/claims.txt"))
	for _, pair := range [][2]tree{
		{base, shop.with("shop.txt", fixture.Text(t, upgrades+"captured.new.txt"))},
		{large, large.replacing("shop.txt", "-0000000", "-0000001")},
	} {
		for _, change := range check(t, pair[0], pair[1]).Applications[0].Changes {
			if change.Kind == "facts-lost" {
				t.Error(change.Message)
			}
		}
	}
}
