package identity_test

import (
	"strings"
	"testing"

	"topolens/internal/identity"
	"topolens/internal/input"
	"topolens/internal/testkit/fixture"
)

func TestMain(m *testing.M) { fixture.RunSeeded(m) }

func subjectOf(t *testing.T, text string) identity.Subject {
	t.Helper()
	apps, err := input.Read(input.File{Label: "file", Text: text})
	if err != nil {
		t.Fatal(err)
	}
	return identity.Of(apps[0])
}

// names makes a subject. Each list is sorted, and has spaces between its names.
func names(inputs, stores, outputs string) identity.Subject {
	return identity.Subject{Inputs: strings.Fields(inputs), Stores: strings.Fields(stores), Outputs: strings.Fields(outputs)}
}

func at(path string, s identity.Subject) identity.Subject {
	s.Path = path
	return s
}

const (
	same      = identity.Same
	unsure    = identity.Unsure
	different = identity.Different

	generated = "KSTREAM-AGGREGATE-STATE-STORE-0000000001"
)

func TestWhichTextsAreOfOneApplication(t *testing.T) {
	shop := fixture.Text(t, "testdata/forms/clean.txt")
	fares := fixture.Text(t, "testdata/logs/pod-a.log")
	upgrade := func(name string) string { return fixture.Text(t, "web/examples/upgrades/"+name+".txt") }
	pipe := func(from, to string) string { return fixture.Sketch("<" + from + " >" + to) }
	for name, c := range map[string]struct {
		first, second string
		want          identity.Verdict
	}{
		"in a log":           {shop, fixture.Text(t, "testdata/forms/inside-a-log.txt"), same},
		"renumbered":         {upgrade("name-shifts.old"), upgrade("name-shifts.new"), same},
		"a pipeline more":    {upgrade("pipeline-first.old"), upgrade("pipeline-first.new"), same},
		"a store renamed":    {shop, strings.ReplaceAll(shop, "[spend]", "[spent]"), same},
		"one id, new topics": {fares, strings.ReplaceAll(fares, "fares.", "v2."), same},
		"one topology, ids":  {fares, strings.Replace(fares, "id = fares", "id = fares-eu", 1), different},
		"unrelated":          {shop, fares, different},
		"the same input":     {pipe("orders", "mails"), pipe("orders", "bills"), unsure},
		"the same output":    {pipe("orders", "audit"), pipe("bills", "audit"), different},
		"downstream":         {pipe("orders", "bills"), pipe("bills", "mails"), different},
		"another, cut off":   {fares, shop[:300], different},
		"cut off":            {shop, shop[:300], unsure},
	} {
		if got := identity.Match(subjectOf(t, c.first), subjectOf(t, c.second)).Verdict; got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestThePathDecidesHowAlikeTwoTopologiesMustBe(t *testing.T) {
	for name, c := range map[string]struct {
		a, b                        identity.Subject
		samePath, noPath, otherPath identity.Verdict
	}{
		"one more output":             {names("i", "s", "o"), names("i", "t", "o p"), same, same, same},
		"no output, the same store":   {names("i", "s", ""), names("i j", "s", ""), same, same, same},
		"an output renamed":           {names("i", "s", "o"), names("i", "s", "p"), unsure, unsure, unsure},
		"an input renamed":            {names("i", generated, "o"), names("j", generated, "o"), unsure, unsure, unsure},
		"no store, another output":    {names("i", "", "o"), names("i", "", "p"), unsure, unsure, different},
		"half of the outputs":         {names("i", "", "o p"), names("i", "", "o q"), unsure, unsure, different},
		"no output, another store":    {names("i", "s", ""), names("i", "t", ""), unsure, unsure, different},
		"another output and store":    {names("i", "s", "o"), names("i", "t", "p"), unsure, different, different},
		"only the output":             {names("i", "", "o"), names("j", "", "o"), unsure, different, different},
		"only a named store":          {names("i", "s", "o"), names("j", "s", "p"), unsure, different, different},
		"only a generated store":      {names("i", generated, "o"), names("j", generated, "p"), different, different, different},
		"one has no topology to show": {names("i", "s", "o"), identity.Subject{}, same, unsure, different},
	} {
		for path, want := range map[string]identity.Verdict{"a.txt": c.samePath, "": c.noPath, "y/a.txt": c.otherPath} {
			if got := identity.Match(at("x/a.txt", c.a), at(path, c.b)).Verdict; got != want {
				t.Errorf("%s, at %q: got %d, want %d", name, path, got, want)
			}
		}
	}
}

func TestAnIncompleteDescriptionIsAlikeUnlessItsInputsDiffer(t *testing.T) {
	whole := names("i j", "s", "o")
	for inputs, want := range map[string]bool{"": true, "i k l": true, "k": false} {
		cut := names(inputs, "", "")
		if identity.AreAlike(whole, cut) {
			t.Errorf("a whole description that reads %q is alike", inputs)
		}
		cut.IsIncomplete = true
		if got := identity.AreAlike(whole, cut); got != want {
			t.Errorf("a cut description that reads %q: got %v", inputs, got)
		}
	}
}
