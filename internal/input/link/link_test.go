package link_test

import (
	"strings"
	"testing"

	"topolens/describe"
	"topolens/internal/input/link"
	"topolens/internal/testkit/fixture"
)

func TestLinksOfEachReleaseOpenWhole(t *testing.T) {
	one, err := link.Read(strings.TrimSpace(fixture.Text(t, "testdata/links/v1.txt")))
	if err != nil || one.ApplicationID != "shop" || !strings.Contains(one.Main, "[counts]") {
		t.Fatalf("%+v, %v", one, err)
	}
	if counts := one.Settings.Partitions; counts["*"]+counts["orders"] != 7 {
		t.Errorf("the partitions are %v", counts)
	}
	both, err := link.Read(strings.TrimSpace(fixture.Text(t, "testdata/links/v1-compare.txt")))
	if err != nil || both.ApplicationID != "shop" || both.Settings.Protocol != "classic" {
		t.Fatalf("%+v, %v", both, err)
	}
	for text, version := range map[string]string{both.Old: "old", both.Main: "new"} {
		want := fixture.Topology(t, "web/examples/upgrades/name-shifts."+version+".txt")
		if describe.Print(fixture.Parse(t, text)) != describe.Print(want) {
			t.Errorf("the %s version is %s", version, text)
		}
	}
}

func TestALinkThatIsCutAnywhereIsDamaged(t *testing.T) {
	whole := strings.TrimSpace(fixture.Text(t, "testdata/links/v1-compare.txt"))
	for end := len("v1."); end < len(whole); end++ {
		if l, err := link.Read(whole[:end]); err == nil || !strings.Contains(err.Error(), "truncated") {
			t.Fatalf("cut at %d: %+v, %v", end, l, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, file := range fixture.Glob(f, "testdata/links/*") {
		f.Add(strings.TrimSpace(fixture.Text(f, file)))
	}
	f.Fuzz(func(t *testing.T, fragment string) {
		l, err := link.Read(fragment)
		if l == nil || err != nil {
			return
		}
		fragment, _ = l.Fragment()
		if again, err := link.Read(fragment); err != nil || again.Main != l.Main || again.Old != l.Old {
			t.Errorf("%+v came back as %+v, %v", l, again, err)
		}
	})
}
