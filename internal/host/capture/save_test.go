package capture

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"topolens/describe"
	"topolens/internal/host/capture/codebase"
	"topolens/internal/host/capture/gathered"
	"topolens/topology"
)

const description = `Topologies:
   Sub-topology: 0
    Source: in (topics: [%s])
      --> count
    Processor: count (stores: [totals])
      --> none
      <-- in

`

var totals = topology.Subject{Kind: topology.OfStore, Name: "totals"}

// built returns a topology that reads the topic, as the test "Class.method" built it.
func built(t *testing.T, id, topic, test string) *gathered.Topology {
	text := fmt.Sprintf(description, topic)
	found, err := describe.Read(text)
	if err != nil {
		t.Fatal(err)
	}
	found[0].Topology.Attach(&topology.Snapshot{ApplicationID: id, Facts: map[topology.Subject]topology.Facts{
		{Kind: topology.OfApplication, Name: id}: {topology.KafkaVersionKey: "4.4.0"},
		totals:                                   {topology.ValueTypeKey: "shop.Total"},
	}})
	class, method, _ := strings.Cut(test, ".")
	frames := []gathered.Frame{
		{Class: "shop.Drivers", Method: "open", File: "Drivers.java", Line: 2},
		{Class: "shop." + class, Method: method, File: class + ".java", Line: 2},
		{Class: "org.junit.Runner", Method: "run", File: "Runner.java", Line: 9},
	}
	stacks := map[topology.Subject]map[string][]gathered.Frame{totals: {topology.SourceKey: frames}}
	return &gathered.Topology{
		Description: text, Model: found[0].Topology, HasID: true, Reached: []gathered.Reach{{Stack: frames}}, Stacks: stacks,
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o755)); err != nil {
		t.Fatal(err)
	}
}

func read(path string) string {
	content, _ := os.ReadFile(path)
	return string(content)
}

func inRepository(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, class := range []string{"Drivers", "ShopTest", "PartTest"} {
		write(t, class+".java", "package shop;\nclass "+class+" {}\n")
	}
}

// saveInto saves into the folder out, and returns all that the user reads.
func saveInto(s saver, captured ...*gathered.Topology) (string, error) {
	s.Folder = "out"
	s.code = codebase.Open(".")
	err := s.saveAll(captured)
	return filepath.ToSlash(strings.Join(s.result.Lines, "\n") + "\n" + fmt.Sprint(err)), err
}

func wantIn(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

func wantFiles(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	entries, _ := os.ReadDir("out")
	for _, entry := range entries {
		got = append(got, entry.Name())
	}
	if !slices.Equal(got, want) {
		t.Errorf("the folder has %q, want %q", got, want)
	}
}

func TestASnapshotAndItsSourcesReadBack(t *testing.T) {
	inRepository(t)
	said, _ := saveInto(saver{}, built(t, "shop", "orders", "ShopTest.a"))
	wantIn(t, said, "Wrote out/shop.txt: 2 nodes, 1 topic, 1 store.", "<nil>")
	found, err := describe.Read(read("out/shop.txt") + read("out/shop.sources"))
	if err != nil || found[0].Topology.Snapshot.Location(topology.OfStore, "totals", topology.SourceKey).String() != "Drivers.java:2" {
		t.Fatalf("%v\n%s", err, read("out/shop.sources"))
	}

	withoutLines := built(t, "shop", "orders", "ShopTest.a")
	withoutLines.Stacks = nil
	said, _ = saveInto(saver{}, withoutLines)
	wantIn(t, said, "out/shop.txt is up to date", "No source line was found")
	wantFiles(t, "shop.txt")
}

func TestNoIDLeavesTheFolder(t *testing.T) {
	names := map[string]string{"../a": "%2E.%2Fa", "/a": "%2Fa", `C:\a b`: "C%3A%5Ca%20b", "..": "%2E.", "a.b_c-1": "a.b_c-1"}
	for id, name := range names {
		inRepository(t)
		if said, err := saveInto(saver{}, built(t, id, "orders", "ShopTest.a")); err != nil {
			t.Error(said)
		}
		wantFiles(t, name+".sources", name+".txt")
	}
}

func TestOnlyOurOwnFilesAreOverwritten(t *testing.T) {
	plain := fmt.Sprintf(description, "old")
	snapshot := textOf(built(t, "shop", "old", "ShopTest.a"))
	for name, c := range map[string]struct {
		file, text string
		isOwn      bool
	}{
		"a description":         {"shop.txt", plain, true},
		"a snapshot with CRLF":  {"shop.txt", "\ufeff" + strings.ReplaceAll(snapshot, "\n", "\r\n"), true},
		"a merge conflict":      {"shop.txt", "<<<<<<< HEAD\n" + snapshot + "=======\n" + plain + ">>>>>>> main\n", true},
		"notes":                 {"shop.txt", "Topologies: ask about them", false},
		"a log":                 {"shop.txt", "10:00 INFO " + plain, false},
		"another application":   {"shop.txt", textOf(built(t, "Shop", "old", "ShopTest.a")), false},
		"another tool's source": {"shop.sources", "Types: deb", false},
	} {
		t.Run(name, func(t *testing.T) {
			inRepository(t)
			write(t, "out/"+c.file, c.text)
			said, err := saveInto(saver{}, built(t, "shop", "orders", "ShopTest.a"))
			if (err == nil) != c.isOwn || (read("out/"+c.file) != c.text) != c.isOwn {
				t.Error(said)
			}
		})
	}
}

func TestASymbolicLinkIsNotFollowed(t *testing.T) {
	inRepository(t)
	if err := errors.Join(os.Mkdir("out", 0o755), os.Symlink("../outside.txt", "out/shop.txt")); err != nil {
		t.Skip(err)
	}
	if said, err := saveInto(saver{}, built(t, "shop", "orders", "ShopTest.a")); err == nil || read("outside.txt") != "" {
		t.Error(said)
	}
}

func TestTheUserChoosesAmongTopologies(t *testing.T) {
	inRepository(t)
	all := []*gathered.Topology{
		built(t, "shop", "orders", "ShopTest.a"), built(t, "shop", "orders", "PartTest.first one"), built(t, "shop", "part", "PartTest.b"),
		built(t, "billing", "bills", "BillingTest.a"),
	}
	all[1].Model.Snapshot.Facts[totals][topology.ValueTypeKey] = "shop.Fake"
	said, _ := saveInto(saver{}, all...)
	wantIn(t, said, "built 3 different topologies", "built by ShopTest.a (ShopTest.java:2)",
		"--test ShopTest\n", "--test 'PartTest.first one'\n", "--test PartTest.b\n",
		"it lacks topic “orders”; it adds topic “part”", "value.type of store “totals” is “shop.Fake” instead of “shop.Total”")
	wantFiles(t, "billing.sources", "billing.txt")

	for test, want := range map[string]*gathered.Topology{"ShopTest": all[0], "shop.PartTest#b": all[2], "PartTest.first one": all[1]} {
		said, err := saveInto(saver{Request: Request{Tests: []string{test}}}, all...)
		if err != nil || read("out/shop.txt") != textOf(want) {
			t.Errorf("--test %s: %s", test, said)
		}
	}
	said, _ = saveInto(saver{Request: Request{Tests: []string{"PartTest"}}}, all...)
	wantIn(t, said, "no snapshot of “shop” was written")
	// If the chosen test is gone, the only topology that is left must not take its place.
	said, _ = saveInto(saver{Request: Request{Tests: []string{"ShopTest"}}}, all[2])
	wantIn(t, said, "--test ShopTest matches no test")
	said, _ = saveInto(saver{}, all[2], built(t, "shop", "other", "PartTest.b"))
	wantIn(t, said, "no flag can choose it")
}

func TestAnIDThatWouldChangeNeedsTheFlag(t *testing.T) {
	inRepository(t)
	invented := built(t, "dummy", "orders", "ShopTest.a")
	invented.HasID = false
	random := built(t, "test-0b9f1c2e-7a41-4d0c-9c55-5d6e7f8a9b0c", "orders", "ShopTest.a")
	said, _ := saveInto(saver{}, invented, random, built(t, "test-1700000000000", "orders", "ShopTest.a"))
	wantIn(t, said, "no snapshot was written", "--app-id")
	said, _ = saveInto(saver{}, random, built(t, "shop-v2", "orders", "ShopTest.a"))
	wantIn(t, said, "Left out 1 topology", "<nil>")
	wantFiles(t, "shop-v2.sources", "shop-v2.txt")
}

func TestAGoodSnapshotIsNeverLostInSilence(t *testing.T) {
	inRepository(t)
	good := built(t, "shop", "orders", "ShopTest.a")
	poor := built(t, "shop", "orders", "ShopTest.a")
	poor.Model.Snapshot.Facts[totals][topology.ValueTypeKey] = topology.UnknownFact
	write(t, "out/shop.txt", textOf(good))
	write(t, "out/old.txt", textOf(built(t, "old", "orders", "ShopTest.a")))

	said, _ := saveInto(saver{hasFailed: true}, poor, built(t, "new", "orders", "ShopTest.a"))
	wantIn(t, said, "Did not write out/shop.txt", "Wrote out/new.txt", "may be incomplete", "did not build out/old.txt.")
	if read("out/shop.txt") != textOf(good) {
		t.Error("a failed run replaced the snapshot")
	}
	said, _ = saveInto(saver{}, poor)
	wantIn(t, said, "Updated out/shop.txt", "type is unknown for store “totals”", "previous snapshot knew value.type of store “totals”")
}

func TestVerifyWritesOnlySources(t *testing.T) {
	inRepository(t)
	verify := saver{Request: Request{Verify: true}}
	current := built(t, "shop", "orders", "ShopTest.a")
	wantOutdated := func(want string, captured *gathered.Topology) {
		t.Helper()
		said, err := saveInto(verify, captured)
		if !errors.Is(err, ErrOutdated) || !strings.Contains(said, want) {
			t.Errorf("no %q in:\n%s", want, said)
		}
	}
	wantOutdated("out/shop.txt does not exist", current)
	write(t, "out/shop.txt", strings.ReplaceAll(textOf(current), "\n", "\r\n"))
	wantOutdated("it adds topic “returns”", built(t, "shop", "returns", "ShopTest.a"))
	wantFiles(t, "shop.txt")
	if said, err := saveInto(verify, current); err != nil {
		t.Error(said)
	}
	wantFiles(t, "shop.sources", "shop.txt")
	write(t, "out/old.txt", textOf(built(t, "old", "orders", "ShopTest.a")))
	wantOutdated("did not build out/old.txt;", current)
}

func TestANewIDOfTheSameTopologyIsNoticed(t *testing.T) {
	for topic, want := range map[string]string{"orders": filepath.Join("out", "shop.txt"), "bills": ""} {
		inRepository(t)
		write(t, "out/shop.txt", textOf(built(t, "shop", "orders", "ShopTest.a")))
		s := saver{Request: Request{Folder: "out"}, code: codebase.Open(".")}
		if err := s.saveAll([]*gathered.Topology{built(t, "shop-v2", topic, "ShopTest.a")}); err != nil {
			t.Fatal(err)
		}
		if got := s.result.Snapshots[0].MayReplace; got != want {
			t.Errorf("with the input %s, got %q", topic, got)
		}
	}
}
