package config

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	_ "topolens/internal/analysis/compare"
	_ "topolens/internal/analysis/rules" // these two imports register the rules
	"topolens/internal/testkit/fixture"
)

func TestEachFaultNamesItsLine(t *testing.T) {
	const app = "applications:\n  - id: shop\n    descriptions: t.txt\n"
	for text, want := range map[string]string{
		app + "    partition: 6\n":                                      "line 4: unknown key “partition”; write partitions",
		"partitions: 6\n" + app:                                         "line 1: unknown key “partitions”; move it under defaults",
		"defaults: &d\n  failOn: off\n" + app:                           "line 2: unknown key “failOn”; write fail-on",
		app + "    partitions: 0\n":                                     "line 4: ",
		app + "    partitions: {a: 1, a: 2}\n":                          "line 4: ",
		app + "    instances: many\n":                                   "line 4: expected a whole number",
		app + "    fail-on: error\n":                                    "line 4: fail-on must be one of",
		app + "    ignore:\n      - rule: topic-loop\n":                 "line 5: give the reason",
		app + "    ignore:\n      - {rule: store-renamed, reason: x}\n": "line 5: store-renamed cannot be ignored",
		app + "    ignore:\n      - {rule: loop, reason: x}\n":          "line 5: there is no rule",
		app + "  - id: shop\n    reads: a\n":                            "line 4: “shop” is already listed on line 2",
		app + "    partitons: 6\n":                                      "write partitions",
		app + "    partitions: {*: 6}\n":                                "put the name in quotes",
		app + "<<<<<<< HEAD\n":                                          "line 4: a merge conflict",
		app + "---\n" + app:                                             "only the first YAML document",
		"version: 2\nfuture: true\n":                                    "line 1: this release of Topolens reads version 1",
		"page: javascript:alert(1)\n":                                   "line 1: ",
		"applications:\n  - id: shop\n    descriptions: /t.txt\n":       "line 2: “/t.txt” must be a path relative to",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

// The samples are files from the release of format version 1. Never edit them.
func TestVersion1StillOpens(t *testing.T) {
	f, err := Parse(fixture.Text(t, "testdata/stored/topolens-1.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	shop, billing := f.Record(f.Applications[0]), f.Record(f.Applications[1])
	s := shop.Settings
	if s.Partitions["orders"] != 12 || s.Partitions["*"] != 3 || s.Protocol != "classic" || s.ReuseSourceTopics || len(s.Ignored) != 1 {
		t.Errorf("the settings of shop are %+v", s)
	}
	if shop.Title() != "shop@eu" || !shop.Provision.ExactlyOnce || f.FailOn(f.Applications[0]) != "caution" {
		t.Errorf("shop is %+v", shop)
	}
	if !billing.Settings.ReuseSourceTopics || billing.Reads[0] != "invoices" || f.FailOn(f.Applications[1]) != "breaking" {
		t.Errorf("billing is %+v", billing)
	}
	accepted, err := ParseAccepted(fixture.Text(t, "testdata/stored/accepted-1.yaml"))
	if err != nil || len(accepted) != 1 {
		t.Fatalf("%+v, %v", accepted, err)
	}
	if a := accepted[0]; !slices.Equal(a.Stores, []string{"totals", "sums"}) || a.Date != "2027-01-02" {
		t.Errorf("%+v", a)
	}
}

func TestAddingKeepsEveryCommentAndEntry(t *testing.T) {
	for name, text := range map[string]string{
		"plain":           "# top\napplications: # list\n  # first\n  - id: a # own\n    descriptions: a.txt\n\n# last\n",
		"not indented":    "applications:\n- id: a\n  descriptions:\n  - a.txt # one\nbase: main # after\n",
		"no last newline": "applications:\n    -   id: a\n        descriptions: a.txt # one",
		"Windows":         "# top\r\napplications:\r\n  - id: a\r\n    descriptions: [a.txt]\r\n",
		"old Mac":         "# top\rapplications:\r  - id: a\r    descriptions: a.txt\r",
		"flow":            "# top\napplications: [{id: a, descriptions: a.txt}] # one\n",
		"anchors": "defaults: &d\n  threads: 2 # two\n" +
			"applications:\n  - <<: *d\n    id: a\n    descriptions: a.txt\n" +
			"    ignore:\n      - rule: dead-end\n        reason: |\n          one\n          # no comment\n",
	} {
		t.Run(name, func(t *testing.T) {
			want, err := Parse(text)
			if err != nil {
				t.Fatal(err)
			}
			ignore := &Ignore{Rule: "topic-loop", About: "* x: #y", Reason: "it's \"so\"\nreally"}
			app := &Application{ID: "123", Descriptions: OneOrMore{"b, c.txt"}}
			first := want.Applications[0]
			first.Ignore = append(first.Ignore, ignore)
			first.Descriptions = append(first.Descriptions, "a2.txt")
			want.Applications = append(want.Applications, app)

			edited, err := WithIgnores(text, 0, []*Ignore{ignore})
			if err == nil {
				edited, err = WithApplication(edited, app)
			}
			if err == nil {
				edited, err = WithDescription(edited, 0, "a2.txt")
			}
			got, parseErr := Parse(edited)
			if err != nil || parseErr != nil {
				t.Fatal(err, parseErr, edited)
			}
			gotText, _ := encode(got)
			if wantText, _ := encode(want); gotText != wantText {
				t.Errorf("it reads as\n%s\nwant\n%s", gotText, wantText)
			}
			for line := range strings.Lines(strings.ReplaceAll(text, "\r", "\n")) {
				if _, comment, has := strings.Cut(line, "# "); has && !strings.Contains(edited, "# "+strings.TrimSpace(comment)) {
					t.Errorf("%q is lost:\n%s", comment, edited)
				}
			}
			if (name == "Windows") != (strings.Count(edited, "\r\n") == strings.Count(edited, "\n")) {
				t.Errorf("the ends of lines have changed: %q", edited)
			}
		})
	}
}

func TestAnEntryDoesNotReachThoseThatShareAnAnchor(t *testing.T) {
	const shared = "applications:\n- &a\n  id: a\n  reads: x\n- <<: *a\n  id: b\n"
	ignores := []*Ignore{{Rule: "topic-loop", Reason: "x"}}
	if text, err := WithIgnores(shared, 0, ignores); err == nil {
		t.Errorf("it wrote\n%s", text)
	}
	if _, err := WithIgnores(shared, 1, ignores); err != nil {
		t.Error(err)
	}
}

func TestTheSchemaHasJustTheKeysThatAreRead(t *testing.T) {
	type schema struct {
		Properties map[string]*schema
		Items      *schema
		Enum       []string
	}
	var root schema
	if err := json.Unmarshal([]byte(Schema), &root); err != nil {
		t.Fatal(err)
	}
	defaults := root.Properties["defaults"]
	for kind, s := range map[reflect.Type]*schema{
		reflect.TypeFor[File]():        &root,
		reflect.TypeFor[Settings]():    defaults,
		reflect.TypeFor[Application](): root.Properties["applications"].Items,
		reflect.TypeFor[Ignore]():      defaults.Properties["ignore"].Items,
	} {
		if got, want := slices.Sorted(maps.Keys(s.Properties)), slices.Sorted(slices.Values(keysOf(kind))); !slices.Equal(got, want) {
			t.Errorf("for %s it has %v, want %v", kind, got, want)
		}
	}
	if got := defaults.Properties["fail-on"].Enum; !slices.Equal(got, Levels) {
		t.Errorf("its levels are %v", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(fixture.Text(f, "testdata/stored/topolens-1.yaml"))
	f.Add("applications: [{id: a, reads: &r [x]}, {<<: {id: b}, reads: *r}]")
	f.Add("#\u2028#\u2028#\u2028applications:\n- {id: a, reads: x}")
	f.Fuzz(func(t *testing.T, text string) {
		before, err := Parse(text)
		if err != nil || len(before.Called("added")) > 0 {
			return
		}
		if edited, err := WithApplication(text, &Application{ID: "added", Reads: OneOrMore{"x"}}); err == nil {
			if after, err := Parse(edited); err != nil || len(after.Applications) != len(before.Applications)+1 {
				t.Errorf("%v:\n%s", err, edited)
			}
		}
	})
}
