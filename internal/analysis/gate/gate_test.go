package gate_test

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/gate"
	"topolens/internal/input/config"
	"topolens/internal/input/inventory"
	"topolens/internal/testkit/fixture"
	"topolens/internal/testkit/ruletest"
)

// tree is a repository: it maps each path to the file's content.
type tree map[string]string

func (files tree) with(name, text string) tree {
	changed := maps.Clone(files)
	changed[name] = text
	return changed
}

func (files tree) replacing(name string, pairs ...string) tree {
	return files.with(name, strings.NewReplacer(pairs...).Replace(files[name]))
}

func (files tree) version(t *testing.T) *gate.Version {
	t.Helper()
	v := &gate.Version{Accepted: map[string][]*config.Acceptance{}, Read: fixture.Files(files).Read}
	v.Clusters = inventory.NewReader(v.Read, fixture.Files(files).List)
	v.Reverted = func(string) ([]*config.Acceptance, error) { return nil, nil }
	for _, name := range slices.Sorted(maps.Keys(files)) {
		switch path.Base(name) {
		case config.Name:
			p := &gate.Project{Path: name}
			if f, err := config.Parse(files[name]); err != nil {
				p.Err = err
			} else {
				p.Config = f
			}
			v.Projects = append(v.Projects, p)
		case config.AcceptedName:
			entries, err := config.ParseAccepted(files[name])
			if err != nil {
				t.Fatal(err)
			}
			v.Accepted[path.Dir(name)] = entries
		}
	}
	return v
}

// tryIn runs the check of one folder.
func tryIn(t *testing.T, folder string, base, head tree, failOn string) (*gate.Result, error) {
	t.Helper()
	earlier, later := base.version(t), head.version(t)
	both := maps.Clone(base)
	maps.Copy(both, head)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		if base[name] != head[name] && path.Ext(name) == ".txt" {
			later.Touched = append(later.Touched, name)
		}
	}
	earlier.Touched = later.Touched
	earlier.Clusters = later.Clusters.Earlier(earlier.Read, fixture.Files(base).List)
	return gate.Check(later, earlier, path.Join(folder, config.Name), failOn)
}

func checkIn(t *testing.T, folder string, base, head tree) *gate.Result {
	t.Helper()
	r, err := tryIn(t, folder, base, head, "")
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func check(t *testing.T, base, head tree) *gate.Result {
	t.Helper()
	return checkIn(t, ".", base, head)
}

func failing(r *gate.Result) (ids []string) {
	for _, item := range r.Failing() {
		ids = append(ids, item.Kind)
	}
	return ids
}

func expect(t *testing.T, what string, r *gate.Result, fails ...string) {
	t.Helper()
	if got := failing(r); !slices.Equal(got, fails) || r.Passes != (len(fails) == 0) {
		t.Errorf("%s: it fails on %v and passes is %v, want %v", what, got, r.Passes, fails)
	}
}

// accepting returns the head after accept has run on the given day.
func accepting(t *testing.T, base, head tree, day string) tree {
	t.Helper()
	entries := check(t, base, head).Acceptances()
	for _, entry := range entries {
		entry.Reason, entry.Date = "meant", day
	}
	text, err := config.WithAccepted(head[config.AcceptedName], entries)
	if err != nil || len(entries) == 0 {
		t.Fatalf("%d entries: %v", len(entries), err)
	}
	return head.with(config.AcceptedName, text)
}

// counts has a sub-topology for each name, which counts NAME-in in the store NAME and writes NAME-out.
func counts(names ...string) (text string) {
	for i, name := range names {
		text += strings.ReplaceAll(fmt.Sprintf(`Sub-topology: %d
Source: @-source (topics: [@-in])
--> @-count
Processor: @-count (stores: [@])
--> @-sink
<-- @-source
Sink: @-sink (topic: @-out)
<-- @-count
`, i), "@", name)
	}
	return text
}

const listed = "applications:\n  - id: shop\n    descriptions: shop.txt\n    partitions: 6\n"

var (
	shop       = tree{config.Name: listed, "shop.txt": counts("a", "b")}
	rolling    = shop.with(config.Name, listed+"    rolling-deploy: true\n")
	withReader = shop.with(config.Name, listed+"  - id: billing\n    reads: b-out\n")
)

func renamed(files tree, store string) tree {
	return files.replacing("shop.txt", "["+store+"]", "["+store+"2]")
}

func TestEachRuleHasAHitAndANearMiss(t *testing.T) {
	withWriter := withReader.with(config.Name, withReader[config.Name]+"  - id: importer\n    writes: b-out\n")
	rekey := func(files tree, name string) tree {
		const selectKey = "KSTREAM-KEY-SELECT-0000000009"
		sink := "Sink: " + name + "-sink (topic: " + name + "-out)\n<-- "
		processor := "Processor: " + selectKey + " (stores: [])\n--> " + name + "-sink\n<-- " + name + "-count\n"
		return files.replacing("shop.txt", "--> "+name+"-sink", "--> "+selectKey, sink+name+"-count", processor+sink+selectKey)
	}
	ignoring := func(files tree) tree {
		return files.with(config.Name, listed+"    ignore: [{rule: topic-loop, reason: bounded}]\n")
	}
	loop := ignoring(shop.with("shop.txt", fixture.Text(t, "testdata/cases/retry-loop.txt")))
	stateless := shop.replacing("shop.txt", "[a]", "[]", "[b]", "[]")
	rerouted := func(files tree) tree { return files.replacing("shop.txt", "b-out", "c-out") }
	withPattern := shop.with(config.Name, listed+"  - id: billing\n    reads: b-.*\n")
	moved := shop.replacing(config.Name, "shop.txt", "x.txt").with("x.txt", shop["shop.txt"])
	undone := shop.with(config.AcceptedName, accepting(t, shop, renamed(shop, "a"), "1")[config.AcceptedName])
	var trials []ruletest.Trial
	for _, c := range []struct {
		rule, input string
		hit         bool
		base, head  tree
	}{
		{"output-still-read", "a read output is dropped", true, withReader, rerouted(withReader)},
		{"output-still-read", "its writer is removed", true, withReader, tree{config.Name: "applications: [{id: billing, reads: b-out}]"}},
		{"output-still-read", "a pattern reads it", true, shop, rerouted(withPattern)},
		{"output-still-read", "nobody reads the dropped one", false, withReader, withReader.replacing("shop.txt", "a-out", "c-out")},
		{"output-still-read", "another still writes it", false, withWriter, rerouted(withWriter)},
		{"output-still-read", "its reader moves too", false, withReader, rerouted(withReader).replacing(config.Name, "b-out", "c-out")},
		{"rekeyed-for-readers", "a read output gets another key", true, withReader, rekey(withReader, "b")},
		{"rekeyed-for-readers", "an unread one does", false, withReader, rekey(withReader, "a")},
		{"store-changes-application", "a service is split", true, shop, services("shop", counts("a"), "mail", counts("b"))},
		{"store-changes-application", "another store comes", false, shop, services("shop", counts("a"), "mail", counts("c"))},
		{"application-removed", "an entry is gone", true, withReader, shop},
		{"application-removed", "its file has moved", false, shop, moved},
		{"unused-entry", "no loop to ignore", true, shop, ignoring(shop)},
		{"unused-entry", "the accepted change is undone", true, shop, undone},
		{"unused-entry", "a loop is ignored", false, loop, loop},
		{"gate-loosened", "fail-on goes off", true, shop, shop.with(config.Name, listed+"    fail-on: off\n")},
		{"gate-loosened", "a finding is ignored", true, loop.with(config.Name, listed), loop},
		{"gate-loosened", "it was ignored before", false, loop, loop},
		{"input-resized", "a stateless application's input grows", true, stateless, stateless.replacing(config.Name, "6", "12")},
		{"input-resized", "its count is given for the first time", false, stateless.replacing(config.Name, "partitions: 6", ""), stateless},
		{"topic-missing", "an output is renamed", true, strimzi, strimzi.replacing("shop.txt", "a-out", "a-out2")},
		{"topic-missing", "its manifest is renamed too", false, strimzi, strimzi.replacingEverywhere("a-out", "a-out2")},
		{"acl-missing", "an ACL is removed", true, strimzi, strimzi.replacing(userFile, "[Write]", "[Describe]")},
		{"acl-missing", "it allows more", false, strimzi, strimzi.replacing(userFile, "[Write]", "[All]")},
		{"already-missing", "both versions lack a topic", true, withB(strimzi), withB(strimzi)},
		{"already-missing", "only the change does", false, strimzi, withB(strimzi)},
		{"cluster-not-checked", "there is no user", true, strimzi.without(userFile), strimzi.without(userFile)},
		{"cluster-not-checked", "there is one", false, strimzi, strimzi},
		{"not-checked", "a file lies below", true, shop, shop.with("other/"+config.Name, listed)},
		{"not-checked", "none does", false, shop, shop},
		{"not-listed", "a description is new", true, shop, shop.with("new/topology.txt", counts("x"))},
		{"not-listed", "another text is new", false, shop, shop.with("notes.txt", "Sub-topology is a word.")},
		{"description-may-be-cut", "the last sub-topology is gone", true, shop, shop.with("shop.txt", counts("a"))},
		{"description-may-be-cut", "the first is gone", false, shop, shop.with("shop.txt", counts("b"))},
		{"facts-lost", "a snapshot becomes plain", true, captured, shop},
		{"facts-lost", "a description becomes a snapshot", false, shop, captured},
		{"captured-id-differs", "a test makes up the id", true, shop, captured.replacing("shop.txt", "application shop", "application x")},
		{"captured-id-differs", "it uses the real id", false, shop, captured},
		{"partitions-lowered", "a count is lowered", true, strimzi, strimzi.replacing(topicsFile, "6", "3")},
		{"partitions-lowered", "it is raised", false, strimzi, strimzi.replacing(topicsFile, "6", "12")},
		{"output-resized", "an output grows", true, strimzi, strimzi.replacing(topicsFile, "6", "12")},
		{"output-resized", "an input does", false, strimzi, strimzi.with(topicsFile, kafkaTopics(12, "a-in")+kafkaTopics(6, "a-out"))},
		{"cannot-roll", "a store is new", true, rolling, rolling.with("shop.txt", counts("a", "b", "c"))},
		{"cannot-roll", "an output is renamed", false, rolling, rolling.replacing("shop.txt", "a-out", "c-out")},
		{"gate-loosened", "the counts are gone", true, shop, shop.replacing(config.Name, "partitions: 6", "")},
		{"gate-loosened", "fail-on gets stricter", false, shop, shop.with(config.Name, listed+"    fail-on: caution\n")},
	} {
		r, trial := check(t, c.base, c.head), ruletest.Trial{Rule: c.rule, Hit: c.hit, Input: c.input}
		items := r.Notes
		for _, app := range r.Applications {
			items = append(items, app.Changes...)
		}
		for _, item := range items {
			trial.Found = append(trial.Found, item.Kind)
		}
		trials = append(trials, trial)
	}
	ruletest.Demand(t, finding.Repository, trials)
}

func TestTheBaseIsDescribedByItsOwnFile(t *testing.T) {
	expect(t, "another id", check(t, shop, shop.replacing(config.Name, "id: shop", "id: store")), "prefix-changed")
	moved := tree{config.Name: "applications: [{id: store, descriptions: store.txt, partitions: 6}]", "store.txt": shop["shop.txt"]}
	expect(t, "another id and file", check(t, shop, moved), "prefix-changed")
	if got := failing(check(t, shop, shop.replacing(config.Name, "6", "12"))); !slices.Contains(got, "partitions-changed") {
		t.Errorf("another count fails on %v", got)
	}
	windowed := shop.with(config.Name, listed+"    stores: {'*': 'window:1h'}\n").
		with("shop.txt", fixture.Text(t, "web/examples/upgrades/name-shifts.old.txt"))
	keyValue := windowed.replacing(config.Name, "window:1h", "key-value")
	expect(t, "another kind for every store", check(t, windowed, keyValue), "store-kind-changed")
	expect(t, "a first count", check(t, shop.replacing(config.Name, "    partitions: 6\n", ""), shop))
	added := check(t, shop, shop.with(config.Name, listed+"  - id: other\n    descriptions: other.txt\n").with("other.txt", counts("x")))
	expect(t, "a new application", added)
	if added.Applications[1].Status != gate.Added {
		t.Errorf("its status is %s", added.Applications[1].Status)
	}
}

func TestADescriptionThatTheBaseDoesNotListIsCompared(t *testing.T) {
	base := shop.with("other.txt", counts("x"))
	head := base.with(config.Name, listed+"  - id: other\n    descriptions: other.txt\n")
	expect(t, "as it was", check(t, base, head))
	expect(t, "with a store renamed", check(t, base, head.replacing("other.txt", "[x]", "[y]")), "store-renamed")
}

func TestRenamingOneOfSeveralTopologiesBreaks(t *testing.T) {
	named := shop.with("shop.txt", fixture.Text(t, "testdata/cases/two-named-topologies.txt"))
	expect(t, "one with a store", check(t, named, named.replacing("shop.txt", "Topology: jobs", "Topology: work")), "prefix-changed")
	expect(t, "one with none", check(t, named, named.replacing("shop.txt", "Topology: copy", "Topology: mirror")))
}

func TestAnAcceptanceHoldsForJustItsChangesAndItsMerge(t *testing.T) {
	expect(t, "a rename", check(t, shop, renamed(shop, "a")), "store-renamed")
	accepted := accepting(t, shop, renamed(shop, "a"), "1")
	expect(t, "accepted", check(t, shop, accepted))
	expect(t, "a further loss", check(t, shop, renamed(accepted, "b")), "store-renamed")
	expect(t, "yet another name", check(t, shop, renamed(accepted, "a2")), "store-renamed")
	grown := counts("a", "b", "c")
	expect(t, "after a rebase", check(t, shop.with("shop.txt", grown), renamed(accepted.with("shop.txt", grown), "a")))

	back := accepted.with("shop.txt", shop["shop.txt"])
	expect(t, "the way back", check(t, accepted, back), "store-renamed")
	expect(t, "the same loss, later", check(t, back, renamed(back, "a")), "store-renamed")
	expect(t, "accepted again", check(t, back, accepting(t, back, renamed(back, "a"), "2")))
	expect(t, "brought back after a revert", check(t, accepting(t, accepted, shop, "2"), accepted), "store-renamed")

	twelve := accepting(t, shop, shop.replacing(config.Name, "6", "12"), "1")
	if plan := fmt.Sprint(check(t, shop, twelve).Applications[0].Steps); !strings.Contains(plan, "Reset the application") {
		t.Errorf("the plan is %s", plan)
	}
	expect(t, "twelve partitions", check(t, shop, twelve))
	if check(t, shop, twelve.replacing(config.Name, "12", "24")).Passes {
		t.Error("the acceptance of 12 partitions holds for 24")
	}
}

func TestOnlyANewErrorFails(t *testing.T) {
	broken := shop.replacing("shop.txt", "[a]", "[a a]")
	expect(t, "an old error", check(t, broken, broken.replacing("shop.txt", "b-out", "c-out")))
	expect(t, "a new one", check(t, shop, shop.with("shop.txt", strings.Replace(counts("a", "b", "c"), "[c]", "[c c]", 1))), "error-added")
	alone, err := gate.Check(broken.version(t), nil, config.Name, "")
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "no base", alone, "invalid-topic-name")
}

func TestAnIgnoreOutlastsRenumbering(t *testing.T) {
	// With map in place of selectKey, each of the similar pipelines gets a warning.
	edit := strings.NewReplacer("KSTREAM-KEY-SELECT-", "KSTREAM-MAP-")
	claims := shop.with("shop.txt", edit.Replace(fixture.Text(t, "testdata/large/claims.txt")))
	shifted := regexp.MustCompile(`\d{10}`).ReplaceAllStringFunc(claims["shop.txt"], func(digits string) string {
		n, _ := strconv.Atoi(digits)
		return fmt.Sprintf("%010d", n+3)
	})
	found := check(t, claims, claims).Applications[0].Findings
	if len(found) < 2 {
		t.Fatalf("it has %d findings", len(found))
	}
	for i, f := range found {
		text, err := config.WithIgnores(listed, 0, []*config.Ignore{{Rule: f.Kind, About: f.About, Reason: "known"}})
		if err != nil {
			t.Fatal(err)
		}
		head := tree{config.Name: text, "shop.txt": shifted}
		ignored := slices.DeleteFunc(check(t, head, head).Applications[0].Findings, func(item gate.Item) bool { return item.Ignored == "" })
		if len(ignored) != 1 || ignored[0].Line != found[i].Line {
			t.Errorf("ignoring %s about %q, on line %d, silences %+v", f.Kind, f.About, f.Line, ignored)
		}
	}
}

func TestWhatCannotBeReadIsNoPass(t *testing.T) {
	cut := shop.with("shop.txt", shop["shop.txt"][:60])
	for name, pair := range map[string][2]tree{
		"a cut description":      {shop, cut},
		"a cut base":             {cut, shop},
		"both cut alike":         {cut, cut},
		"no file":                {shop, {config.Name: listed}},
		"none in the base":       {{config.Name: listed}, shop},
		"an empty file":          {shop, shop.with("shop.txt", "")},
		"an empty list of them":  {shop, shop.with(config.Name, "")},
		"another id in the text": {shop, shop.with("shop.txt", "application.id = store\n"+shop["shop.txt"])},
	} {
		if r, err := tryIn(t, ".", pair[0], pair[1], "off"); err == nil {
			t.Errorf("%s: passes is %v", name, r.Passes)
		}
	}
}
