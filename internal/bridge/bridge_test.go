package bridge

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"topolens/describe"
	"topolens/internal/fixture"
	"topolens/internal/synthetic"
	"topolens/workspace"
)

func call(t *testing.T, b *Bridge, request, text string) (answer response) {
	t.Helper()
	encoded, _ := b.Call(request, map[string]string{"main": text})
	if err := json.Unmarshal([]byte(encoded), &answer); err != nil {
		t.Fatal(err)
	}
	return answer
}

func TestTheFirstWholeDescriptionOpens(t *testing.T) {
	text := fixture.Text(t, "testdata/bad/cut-off.txt") + fixture.Text(t, "testdata/forms/clean.txt")
	if got := call(t, &Bridge{}, `{"op":"draw"}`, text); got.Choice != 1 || len(got.Choices) != 2 || got.Choices[0].Complete {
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
		if details := call(t, &Bridge{}, fmt.Sprintf(`{"op":"inspect","line":%d,"before":%q}`, c.line, c.before), c.text).Details; details != nil {
			got = string(details.Key)
		}
		if got != c.want {
			t.Errorf("line %d: got %q, want %q", c.line, got, c.want)
		}
	}
}

func TestALinkAndTheMapKeepWhatTheLogStates(t *testing.T) {
	log := fixture.Text(t, "testdata/logs/pod-a.log")
	if got := call(t, &Bridge{}, `{"op":"share"}`, log).Shared; got.ApplicationID != "fares" || got.Settings.Protocol != "classic" || strings.Contains(got.Main, "bootstrap") {
		t.Errorf("%+v", got)
	}
	if got := call(t, &Bridge{}, `{"op":"keep","settings":{"protocol":"streams"}}`, log).Loaded[0].Applications[0]; got.ID != "fares" || got.Settings.Protocol != "streams" {
		t.Errorf("%+v", got)
	}

	b := &Bridge{}
	b.Call(`{"op":"start"}`, map[string]string{"old": fixture.Text(t, "testdata/map/workspace-v1.json")})
	if got := call(t, b, `{"op":"share","both":true}`, log); !strings.Contains(got.Error, "incomplete") {
		t.Errorf("an incomplete workspace: %+v", got)
	}
	b.Call(`{"op":"start"}`, map[string]string{"old": strings.Replace(log, "id = fares", "id = fares-v1", 1)})
	both := call(t, b, `{"op":"share","both":true}`, log).Shared
	for text, want := range map[string]string{both.Old: "fares-v1", both.Main: "fares"} {
		if found, err := describe.Read(text); err != nil || found[0].ApplicationID != want || found[0].Protocol != "classic" || strings.Contains(text, "bootstrap") {
			t.Errorf("%v in %s", err, text)
		}
	}
}

func TestAnIDThatKafkaRefusesNamesNoTopic(t *testing.T) {
	clean := fixture.Text(t, "testdata/forms/clean.txt")
	got := call(t, &Bridge{}, `{"op":"draw","applicationId":"shop eu/x"}`, clean)
	if !strings.Contains(got.IDError, "cannot be an application id") || got.Report.ApplicationID != "<application.id>" {
		t.Errorf("%+v", got)
	}
	if got := call(t, &Bridge{}, `{"op":"provision","format":"shell","applicationId":"shop eu/x"}`, clean); !strings.Contains(got.Error, "cannot be an application id") {
		t.Errorf("%+v", got)
	}
}

func TestALogWithAnotherIDIsAnotherApplication(t *testing.T) {
	clean, b := fixture.Text(t, "testdata/forms/clean.txt"), &Bridge{}
	b.Call(`{"op":"kind"}`, map[string]string{"probe": clean})
	for stated, want := range map[string]workspace.Likeness{"": workspace.Same, "shop": workspace.Same, "shop-eu": workspace.Other} {
		if got := call(t, b, `{"op":"recognise","slot":"main","applicationId":"shop"}`, "application.id="+stated+"\n"+clean); got.Likeness != want {
			t.Errorf("%q: %+v", stated, got)
		}
	}
}

func TestAPanicBecomesAnError(t *testing.T) {
	if got := call(t, &Bridge{}, `{"op":"no such op"}`, ""); !strings.Contains(got.Error, "a fault in Topolens") {
		t.Errorf("%+v", got)
	}
}

func BenchmarkDraw(b *testing.B) {
	for _, subTopologies := range []int{15, 70, 350} {
		text := synthetic.Describe(subTopologies, 1)
		b.Run(fmt.Sprint(strings.Count(text, "("), " nodes"), func(b *testing.B) {
			for b.Loop() {
				new(Bridge).Call(`{"op":"draw","view":"detail","width":1000,"height":560}`, map[string]string{"main": text})
			}
		})
	}
}
