package input_test

import (
	"fmt"
	"strings"
	"testing"

	"topolens/internal/input"
	"topolens/internal/testkit/fixture"
	"topolens/workspace"
)

func TestTheTopicsOfAClient(t *testing.T) {
	for _, c := range []struct{ reads, writes, want string }{
		{"a, b;c\r\n d\n\na", "", "[a b c d] []"},
		{"v[0-9]{1,2}, w(a|b){2,}\n[,;]x", "out", "[v[0-9]{1,2} w(a|b){2,} [,;]x] [out]"},
		{`a\(b.*, c`, "", `[a\(b.* c] []`},
		{"(?!test).*", "", "[(?!test).*] []"}, // Java syntax, which the map reports that it cannot evaluate
		{"2}", "", "“2}” is not a valid topic name"},
		{"", "orders/eu", "“orders/eu” is not a valid topic name"},
		{"", strings.Repeat("x", 250), "is not a valid topic name"},
		{"", "orders.*", "cannot write to a pattern"},
		{"*.orders", "", "is not a valid pattern"},
		{"v[0-9\nnext", "", "“v[0-9” is not a valid pattern"},
	} {
		app, err := input.Form{Application: workspace.Application{ID: "client"}, Reads: c.reads, Writes: c.writes}.Read()
		if got := fmt.Sprint(app.Reads, app.Writes); err == nil && got != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q, %q: got %s, %v", c.reads, c.writes, got, err)
		}
	}
}

func TestAFormThatIsNotTouchedChangesNothing(t *testing.T) {
	apps, err := input.Read(input.File{Text: fixture.Text(t, "testdata/map/workspace-v1.json")})
	if err != nil {
		t.Fatal(err)
	}
	for _, app := range apps {
		if again, err := input.FormOf(app).Read(); err != nil || encode(t, again) != encode(t, app) {
			t.Errorf("%s, %v", encode(t, again), err)
		}
	}
}

func TestAnEditedTextStaysIncompleteUntilItIsReplaced(t *testing.T) {
	apps, err := input.Read(input.File{Text: fixture.Text(t, "testdata/map/workspace-v1.json")})
	if err != nil {
		t.Fatal(err)
	}
	form := input.FormOf(apps[0])
	for text, want := range map[string]bool{
		strings.Replace(form.Texts[0], "[counts]", "[totals]", 1): true,
		fixture.Text(t, "testdata/forms/clean.txt"):               false,
	} {
		form.Texts[0] = text
		if app, err := form.Read(); err != nil || app.Topologies[0].Incomplete != want {
			t.Errorf("%s, %v", encode(t, app), err)
		}
	}
}

func TestARecordsTextReadsBackAsThatOneApplication(t *testing.T) {
	app := &workspace.Application{ID: "shop", Topologies: []workspace.Topology{
		{Text: fixture.Text(t, "testdata/forms/clean.txt")},
		{Text: fixture.Text(t, "testdata/cases/retry-loop.txt"), Incomplete: true},
		{Text: fixture.Text(t, "web/examples/aggregation.txt")},
	}}
	apps, err := input.Read(input.File{Text: app.StatedText()})
	if err != nil || len(apps) != 1 || apps[0].ID != "shop" || !workspace.SameTopologies(app, apps[0]) {
		t.Errorf("%s, %v", encode(t, apps), err)
	}
}
