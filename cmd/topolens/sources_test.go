package main

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"topolens/describe"
	"topolens/internal/host/disk"
	"topolens/internal/testkit/fixture"
	"topolens/report"
	"topolens/topology"
)

// In name-shifts.new.txt, the aggregate is declared on line 20. The snapshots here put each node 100 lines below its declaration.
const aggregateLine = fixture.CodeFile + ":120"

// capture writes NAME.txt and NAME.sources.
func (c checkout) capture(name, description, id string, shift int) {
	c.Helper()
	snapshot, sources := fixture.Located(c, description, id, shift)
	c.write(name+".txt", snapshot)
	c.write(name+".sources", sources)
}

// captured has a branch that renames a store. As the docs advise, Git ignores the sources file.
func captured(t *testing.T) (c checkout, updated string) {
	old, updated := shifts(t)
	c = newCheckout(t)
	c.write(".gitignore", "*.sources\n")
	c.capture("topology/shop", old, "test-1", 100)
	c.expect(0, "init --app-id shop topology/shop.sources topology/shop.txt")
	c.commit()
	c.git("checkout -b change")
	c.capture("topology/shop", updated, "test-2", 100)
	return c, updated
}

func TestTheSourcesFileIsReadBesideItsSnapshot(t *testing.T) {
	c, _ := captured(t)
	snapshot, _ := disk.ReadText("topology/shop.txt")
	sources, _ := disk.ReadText("topology/shop.sources")
	zipped, err := disk.Zip([]report.File{{Name: "a/shop.sources", Text: sources}, {Name: "a/shop.txt", Text: snapshot}})
	if err != nil {
		t.Fatal(err)
	}
	c.write("all.zip", zipped)
	c.write("windows/shop.txt", strings.ReplaceAll(snapshot, "\n", "\r\n"))
	c.write("windows/shop.sources", "\ufeff"+strings.ReplaceAll(sources, "\n", "\r\n"))
	c.write("orphan.sources", sources)
	for _, files := range []string{
		"", "topology", "topology/shop.txt", "topology/shop.sources", "topology/shop.sources topology/shop.txt", "all.zip", "windows",
		"orphan.sources topology/shop.txt",
	} {
		if o := c.expect(0, "analyze "+files, "aggregate at OrderFlow.kt:120"); o.stderr != "" {
			t.Errorf("%s: %s", files, o.stderr)
		}
	}
	c.expect(2, "analyze orphan.sources", "this is a sources file")
	c.expect(0, "draw --format dot", `aggregate\nOrderFlow.kt:120`)
	c.expect(0, "draw --format dot --hide-lines", "aggregate #5")
}

func TestABadSourcesFileChangesNoVerdict(t *testing.T) {
	c, updated := captured(t)
	sources, _ := disk.ReadText("topology/shop.sources")
	old, _ := shifts(t)
	_, stale := fixture.Located(t, old, "test-2", 100)
	if err := os.Remove("topology/shop.sources"); err != nil {
		t.Fatal(err)
	}
	commands := map[string]int{"check --base main --format json": 1, "analyze --format json topology": 0, "analyze": 0}
	want := map[string]outcome{}
	for command, code := range commands {
		want[command] = c.expect(code, command)
		if strings.Contains(want[command].stderr, "warning") {
			t.Errorf("a missing file is no problem: %s", want[command].stderr)
		}
	}
	for name, text := range map[string]string{
		"stale":         stale,
		"empty":         "",
		"cut off":       sources[:len(sources)/2],
		"conflict":      strings.Replace(sources, "node ", "<<<<<<< HEAD\n=======\n>>>>>>> main\nnode ", 1),
		"newer":         strings.Replace(sources, "version 1", "version 2", 1),
		"a description": updated,
		"binary":        "\x00\xff\xfe",
	} {
		c.write("topology/shop.sources", text)
		causes := map[string]string{"conflict": "has a Git merge conflict", "newer": "has version “2”"}
		cause := cmp.Or(causes[name], "is damaged or outdated")
		for command, code := range commands {
			got := c.expect(code, command)
			if got.stdout != want[command].stdout || strings.Count(got.stderr, "topology/shop.sources "+cause) != 1 {
				t.Errorf("%s, %s: %+v", name, command, got)
			}
		}
	}
}

type sarifPlace struct {
	PhysicalLocation struct {
		ArtifactLocation struct{ URI string }
		Region           struct{ StartLine int }
	}
}

func (p sarifPlace) String() string {
	return fmt.Sprint(p.PhysicalLocation.ArtifactLocation.URI, ":", p.PhysicalLocation.Region.StartLine)
}

type sarifResult struct {
	RuleID                      string
	Locations, RelatedLocations []sarifPlace
	PartialFingerprints         map[string]string
}

func sarifResultOf(t *testing.T, o outcome, rule string) sarifResult {
	t.Helper()
	results := decode[struct {
		Runs []struct{ Results []sarifResult }
	}](t, o).Runs[0].Results
	at := slices.IndexFunc(results, func(r sarifResult) bool { return r.RuleID == rule })
	if at < 0 {
		t.Fatalf("no %s in %+v", rule, results)
	}
	return results[at]
}

func TestEveryFormatOfCheckLandsOnTheLineOfCode(t *testing.T) {
	c, updated := captured(t)
	c.expect(1, "check --base main", aggregateLine+": breaking, fails: store-renamed", "// for aggregate at OrderFlow.kt:120")
	c.expect(1, "check --base main --format markdown", "`store-renamed` at `"+aggregateLine+"`")
	c.expectIn("topology", 1, "check --base main --format github",
		"::error file="+fixture.CodeFile+",line=120,title=Topolens%3A store-renamed")

	type issue struct {
		Fingerprint string
		Location    struct {
			Path  string
			Lines struct{ Begin int }
		}
	}
	result := sarifResultOf(t, c.expect(1, "check --base main --format sarif"), "store-renamed")
	first := decode[[]issue](t, c.expect(1, "check --base main --format gitlab"))[0]
	if fmt.Sprint(result.Locations, result.RelatedLocations) != "["+aggregateLine+"] [topology/shop.txt:20]" ||
		first.Location.Path != fixture.CodeFile || first.Location.Lines.Begin != 120 {
		t.Errorf("%+v\n%+v", result, first)
	}

	c.capture("topology/shop", updated, "test-2", 107)
	c.replace("topology/shop.sources", "OrderFlow.kt:127", "Moved.kt:127")
	movedResult := sarifResultOf(t, c.expect(1, "check --base main --format sarif"), "store-renamed")
	moved := decode[[]issue](t, c.expect(1, "check --base main --format gitlab"))[0]
	if moved.Location.Lines.Begin != 127 || moved.Fingerprint != first.Fingerprint ||
		!reflect.DeepEqual(movedResult.PartialFingerprints, result.PartialFingerprints) {
		t.Errorf("after the code moved: %+v\n%+v", movedResult, moved)
	}
}

func TestAnAcceptanceSurvivesMovedLines(t *testing.T) {
	c, updated := captured(t)
	c.expect(0, "accept --base main --reason intended")
	c.capture("topology/shop", updated, "test-2", 500)
	c.expect(0, "check --base main", "accepted")
	c.git("clean -fdX")
	c.expect(0, "check --base main", "accepted")
}

func TestARemovedStoreHasItsOldLineButNoAnnotationThere(t *testing.T) {
	c := newCheckout(t)
	old, _ := shifts(t)
	c.capture("shop", old, "shop", 100)
	c.expect(0, "init shop.txt")
	c.commit()
	c.capture("shop", fixture.Text(t, "web/examples/stateless-filter.txt"), "shop", 500)
	changes := decode[struct {
		Applications []struct{ Changes []placed }
	}](t, c.expect(1, "check --base main --fail-on caution --format json")).Applications[0].Changes
	at := slices.IndexFunc(changes, func(change placed) bool { return change.Rule == "store-removed" })
	if at < 0 || !changes[at].SourceIsOld || changes[at].Source.Line/100 != 1 {
		t.Fatalf("%+v", changes)
	}
	annotations := c.expect(1, "check --base main --fail-on caution --format github",
		"file=shop.txt,line=1,title=Topolens%3A store-removed")
	if found := regexp.MustCompile(`kt,line=1\d\d,`).FindString(annotations.stdout); found != "" {
		t.Errorf("an annotation is on a line of the old version: %s", found)
	}
}

func TestAMadeUpIDIsNoChangeButARealIDIs(t *testing.T) {
	description, _ := shifts(t)
	c := newCheckout(t)
	for _, id := range []string{"test-1", "test-2", "shop", "shop-v2"} {
		c.capture(id, description, id, 100)
	}
	c.write("plain.txt", description)
	c.expect(1, "diff test-1.txt test-2.txt", "test-1", "test-2")
	c.expect(0, "diff plain.txt test-2.txt", "COMPATIBLE")
	c.expect(0, "diff --app-id shop test-1.sources test-1.txt test-2.sources test-2.txt", "COMPATIBLE")
	c.expect(1, "diff --app-id shop shop.txt shop-v2.txt", "shop-v2")

	c.expect(0, "init --app-id shop test-2.txt")
	c.expect(0, "diff test-1.txt test-2.txt", "COMPATIBLE")
	c.expect(0, "analyze", "shop-KSTREAM-AGGREGATE-STATE-STORE-0000000003-changelog")

	c.capture("test-2", description, "shop", 100)
	c.commit()
	c.capture("test-2", description, "shop-v2", 100)
	c.expect(2, "check --base main", "now contains the application id “shop-v2”")
}

// placed is a finding, a change or a failure in any command's JSON.
type placed struct {
	Rule, Kind, Severity, Message, Fix, About string
	Line                                      int
	Source                                    topology.Location
	SourceIsOld                               bool
	Subjects                                  []string
	Items, Occurrences                        []placed
}

func withItems(groups []placed) (all []placed) {
	for _, group := range groups {
		all = slices.Concat(all, []placed{group}, group.Items, group.Occurrences)
	}
	return all
}

// expectLines compares the answers with and without a sources file: the lines must be there, and must change nothing but the wording.
func expectLines(t *testing.T, name string, with, without []placed) {
	t.Helper()
	if len(with) != len(without) {
		t.Fatalf("%s: %d findings with lines, and %d without", name, len(with), len(without))
	}
	numbered := regexp.MustCompile(`\w #\d`)
	for i, f := range with {
		plain := without[i]
		if f.Rule+f.Kind+f.Severity+f.About != plain.Rule+plain.Kind+plain.Severity+plain.About {
			t.Errorf("%s: %+v is not %+v", name, f, plain)
		}
		if f.Line > 0 && len(f.Subjects) > 0 && (f.Source.File != fixture.CodeFile || f.SourceIsOld) {
			t.Errorf("%s: no line: %+v", name, f)
		}
		if f.Line > 0 && numbered.MatchString(f.Message+f.Fix) {
			t.Errorf("%s: a generated number: %+v", name, f)
		}
	}
}

func TestEveryFindingAndChangeHasItsLine(t *testing.T) {
	described := fixture.Glob(t, "testdata/cases/*.txt", "web/examples/*.txt", "testdata/large/claims.txt", "testdata/large/loops.txt")
	changed := fixture.Glob(t, "testdata/changes/*.new.txt")
	c := newCheckout(t)
	both := func(name, command string) (with, without outcome) {
		c.capture("new", fixture.Text(t, name), "app", 100)
		var stdout [2]strings.Builder
		run(strings.Fields(command), nil, &stdout[0], &strings.Builder{})
		c.write("new.sources", "")
		run(strings.Fields(command), nil, &stdout[1], &strings.Builder{})
		return outcome{stdout: stdout[0].String()}, outcome{stdout: stdout[1].String()}
	}
	type analyzed struct{ Topologies []struct{ Findings []placed } }
	for _, name := range described {
		text := fixture.Text(t, name)
		isOneDescription := strings.Count(text, "Sub-topology: 0") == 1 && !describe.IsSnapshot(text)
		if isOneDescription && !strings.Contains(name, "markup") { // there, a node's name contains an arrow, which no Java program has
			with, without := both(name, "analyze --format json new.txt")
			expectLines(t, name, withItems(decode[analyzed](t, with).Topologies[0].Findings),
				withItems(decode[analyzed](t, without).Topologies[0].Findings))
		}
	}
	type compared struct{ Changes []placed }
	for _, name := range changed {
		with, without := both(name, "diff --format json "+fixture.Path(strings.Replace(name, ".new.", ".old.", 1))+" new.txt")
		expectLines(t, name, withItems(decode[compared](t, with).Changes), withItems(decode[compared](t, without).Changes))
	}
}

func TestAFailureHasItsLineEvenIfTheTestsUseAnotherID(t *testing.T) {
	const fares = "testdata/running/fares/"
	description := fixture.Text(t, fares+"topology.txt")
	logs := fixture.Glob(t, fares+"*.log")
	c := newCheckout(t)
	for i := range logs {
		logs[i] = fixture.Path(logs[i])
	}
	c.write("plain.txt", description)
	c.capture("fares", description, "a-test", 100)
	type inspected struct {
		Failures []struct {
			Node   string
			Source topology.Location
		}
		Findings []placed
	}
	inspect := func(files string) (answer inspected) {
		var stdout strings.Builder
		run(strings.Fields("inspect --format json "+files+" "+strings.Join(logs, " ")), nil, &stdout, &strings.Builder{})
		if err := json.Unmarshal([]byte(stdout.String()), &answer); err != nil || len(answer.Failures) == 0 {
			t.Fatalf("%s: %v: %s", files, err, &stdout)
		}
		return answer
	}
	plain := inspect("plain.txt")
	for _, files := range []string{"fares.txt", "plain.txt fares.txt fares.sources"} {
		got := inspect(files)
		before, _, _ := strings.Cut(description, ": "+got.Failures[0].Node+" (")
		want := topology.Location{File: fixture.CodeFile, Line: strings.Count(before, "\n") + 101}
		if got.Failures[0].Source != want || got.Findings[0].Source != want || len(got.Findings) != len(plain.Findings) {
			t.Errorf("%s: want %v in %+v", files, want, got)
		}
	}
}

func TestAPathStaysText(t *testing.T) {
	c, _ := captured(t)
	c.replace("topology/shop.sources", aggregateLine, "src/a,b%25 [x](y)/<b>`@me*.kt:120")
	c.expect(1, "check --base main --format github", "file=src/a%2Cb%25 [x](y)/<b>`@me*.kt,line=120,")
	c.expect(1, "check --base main --format markdown", "at ``src/a,b% [x](y)/<b>`@me*.kt:120``", "at &lt;b&gt;\\`@\u200bme\\*.kt:120")
	c.expect(1, "check --base main --format sarif", `"src/a,b%25%20%5Bx%5D%28y%29/%3Cb%3E%60@me%2A.kt"`)
	c.expect(0, "draw", "&lt;b&gt;")

	for _, path := range []string{"a%0A::error::b.kt", "../../outside.kt", "/etc/outside.kt"} {
		c, _ := captured(t)
		c.replace("topology/shop.sources", aggregateLine, path+":120")
		c.expect(1, "check --base main --format github", "::error file=topology/shop.txt,line=20,title=Topolens%3A store-renamed")
	}
}

func TestPicturesOfCapturedSnapshots(t *testing.T) {
	const stored = "testdata/stored/snapshot-1/"
	changed := topolens(t, "", "diff", "--format", "svg", stored+"old.txt", stored+"shop.txt").stdout
	if strings.Count(changed, ">window resized<") != 1 || strings.Count(changed, ">field renamed<") != 1 {
		t.Errorf("the store “spend” must be marked with both changes: %s", changed)
	}
	// One loop builds the 26 joins, so their stack has its line.
	flow := topolens(t, "", "draw", "--view", "flow", "--format", "dot", "testdata/snapshots/claims.txt").stdout
	if !regexp.MustCompile(`leftJoin ×26\\nLarge\.java:\d+`).MatchString(flow) {
		t.Error(flow)
	}
}

func TestAChangeOfEveryPipelineMarksTheirStack(t *testing.T) {
	const path = "testdata/snapshots/claims.txt"
	claims := fixture.Text(t, path)
	// The first of the 26 pipelines reads a loop, so it is never in the stack of the other 25.
	for _, edit := range []struct {
		from, to, note string
		marks          int
	}{
		{"window.size.ms = ", "window.size.ms = 9", "window resized", 2},
		{"Claim field.attempts", "Claim field.tries", "field renamed", 2},
		{"grace.ms = ", "grace.ms = 9", "window changed", 3}, // the stack of joins has a grace period too
		{"KSTREAM-AGGREGATE-0000000049 window.size.ms = ", "KSTREAM-AGGREGATE-0000000049 window.size.ms = 9", "window resized", 1},
	} {
		picture := topolens(t, strings.ReplaceAll(claims, edit.from, edit.to), "diff", "--format", "svg", "-", path).stdout
		if marks := strings.Count(picture, ">"+edit.note+"<"); marks != edit.marks || !strings.Contains(picture, ">by-policy-* ×2") {
			t.Errorf("%s: %d marks, or the repartition topics are in no stack", edit.from, marks)
		}
	}
}

func TestAStackOfNumberedNamesIsReadable(t *testing.T) {
	flow := topolens(t, "", "draw", "--view", "flow", "--format", "svg", "testdata/snapshots/claims.txt").stdout
	if !strings.Contains(flow, ">exposure-0<") || strings.Count(flow, "STORE-…") != 2 {
		t.Errorf("want “exposure-0”, the first pipeline's buffer, and one buffer for the stack: %s", flow)
	}
}

func TestUTF16WithoutAMarkKeepsTheLines(t *testing.T) {
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		folder := t.TempDir()
		for _, name := range []string{"shop.txt", "shop.sources"} {
			data, _ := binary.Append(nil, order, utf16.Encode([]rune(fixture.Text(t, "testdata/stored/snapshot-1/"+name))))
			if err := os.WriteFile(filepath.Join(folder, name), data, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if got := topolens(t, "", "analyze", filepath.Join(folder, "shop.txt")); !strings.Contains(got.stdout, "Shop.java:39") {
			t.Errorf("%s: %+v", order, got)
		}
	}
}

func TestAFindingOfTheMapHasItsLine(t *testing.T) {
	findings := decode[struct{ Findings []placed }](t, topolens(t, "", "topics", "--format", "json", "testdata/stored/snapshot-1/shop.txt"))
	// Line 55 of that Shop.java is orders.to((id, order, context) -> …).
	if got := findings.Findings; len(got) != 1 || got[0].Source.String() != "src/main/java/shop/Shop.java:55" {
		t.Errorf("%+v", got)
	}
}
