package bridge

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"topolens/internal/testkit/fixture"
	"topolens/internal/testkit/synthetic"
	"topolens/internal/util/jsonfile"
	"topolens/workspace"
)

// page is a bridge as the page uses it.
type page struct {
	*testing.T
	*Bridge
	sent map[string]string
	body string
}

func open(t *testing.T, texts map[string]string) *page {
	return &page{T: t, Bridge: New(), sent: texts}
}

func withText(t *testing.T, main string) *page { return open(t, map[string]string{"main": main}) }

// try answers a request, given as JSON or as a Request.
func try[Answer any](p *page, request any) (answer Answer, failure Failure) {
	p.Helper()
	text, isJSON := request.(string)
	if !isJSON {
		text, _ = jsonfile.Compact(request)
	}
	text, p.body = p.Call(text, p.sent)
	if err := errors.Join(json.Unmarshal([]byte(text), &answer), json.Unmarshal([]byte(text), &failure)); err != nil {
		p.Fatal(err)
	}
	return answer, failure
}

func ask[Answer any](p *page, request any) Answer {
	p.Helper()
	answer, failure := try[Answer](p, request)
	if failure.Error != "" {
		p.Fatal(failure.Error)
	}
	return answer
}

func TestTheFirstWholeDescriptionOpens(t *testing.T) {
	text := fixture.Text(t, "testdata/bad/cut-off.txt") + fixture.Text(t, "testdata/forms/clean.txt")
	if got := ask[Drawn](withText(t, text), `{"op":"draw"}`); got.Choice != 1 || len(got.Found) != 2 || got.Found[0].Complete {
		t.Errorf("%+v", got)
	}
}

func TestATypedIDLabelsNoChoice(t *testing.T) {
	text := fixture.Text(t, "testdata/forms/clean.txt") + fixture.Text(t, "testdata/cases/retry-loop.txt")
	if got := ask[Drawn](withText(t, text), `{"op":"draw","applicationId":"shop"}`).Found; got[0].Name != "Topology 1" || got[1].Name != "Topology 2" {
		t.Errorf("%+v", got)
	}
}

func TestLocate(t *testing.T) {
	clean, flat := fixture.Text(t, "testdata/forms/clean.txt"), fixture.Text(t, "testdata/forms/newlines-lost.txt")
	for _, c := range []struct {
		text   string
		line   int
		before string
		want   string
	}{
		{clean, 2, "", "sub-topology:0"},
		{clean, 5, "", "node:KSTREAM-KEY-SELECT-0000000001"},
		{clean, 7, "  ", "node:KSTREAM-KEY-SELECT-0000000001"},
		{clean, 1, "", ""},
		{flat, 1, strings.Split(flat, "[spend]")[0], "node:KSTREAM-AGGREGATE-0000000002"},
	} {
		got := ""
		if details := ask[Inspected](withText(t, c.text), Request{Op: "inspect", Line: c.line, Before: c.before}).Details; details != nil {
			got = string(details.Key)
		}
		if got != c.want {
			t.Errorf("line %d: got %q, want %q", c.line, got, c.want)
		}
	}
}

func TestAnIDThatKafkaRefusesNamesNoTopic(t *testing.T) {
	clean := fixture.Text(t, "testdata/forms/clean.txt")
	got := ask[Drawn](withText(t, clean), `{"op":"draw","applicationId":"shop eu/x"}`)
	if !strings.Contains(got.Remarks.IDError, "cannot be an application id") || got.Report.ApplicationID != "<application.id>" {
		t.Errorf("%+v", got)
	}
	if _, got := try[Provisioned](withText(t, clean), `{"op":"provision","format":"shell","applicationId":"shop eu/x"}`); !strings.Contains(got.Error, "cannot be an application id") {
		t.Errorf("%+v", got)
	}
}

func TestALogWithAnotherIDIsAnotherApplication(t *testing.T) {
	clean := fixture.Text(t, "testdata/forms/clean.txt")
	for stated, want := range map[string]workspace.Likeness{"": workspace.Same, "shop": workspace.Same, "shop-eu": workspace.Other} {
		p := open(t, map[string]string{"probe": clean, "main": "application.id=" + stated + "\n" + clean})
		if got := ask[Recognised](p, `{"op":"recognise","slot":"main","applicationId":"shop"}`); got.Likeness != want {
			t.Errorf("%q: %+v", stated, got)
		}
	}
}

func TestAPanicBecomesAnError(t *testing.T) {
	if _, got := try[Failure](withText(t, ""), `{"op":"no such op"}`); !strings.Contains(got.Error, "a fault in Topolens") {
		t.Errorf("%+v", got)
	}
}

func BenchmarkDraw(b *testing.B) {
	for _, subTopologies := range []int{15, 70, 350} {
		text := synthetic.Describe(subTopologies, 1)
		for _, view := range []string{"detail", "flow"} {
			b.Run(fmt.Sprint(view, " of ", strings.Count(text, "("), " nodes"), func(b *testing.B) {
				for b.Loop() {
					New().Call(`{"op":"draw","view":"`+view+`","width":1000,"height":560}`, map[string]string{"main": text})
				}
			})
		}
	}
}
