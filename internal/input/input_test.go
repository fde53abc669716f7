package input_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"topolens/internal/input"
	"topolens/internal/testkit/fixture"
	"topolens/workspace"
)

func encode(tb testing.TB, value any) string {
	tb.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

func TestEveryReleasedVersionOpensWhole(t *testing.T) {
	text := fixture.Text(t, "testdata/map/workspace-v1.json")
	w, err := workspace.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	var stored, saved any
	err = errors.Join(json.Unmarshal([]byte(text), &stored), json.Unmarshal([]byte(encode(t, w)), &saved))
	if err != nil || !reflect.DeepEqual(stored, saved) {
		t.Errorf("saved again as %s", encode(t, w))
	}
}

func TestHetidaKeepsTopicsAndNoPassword(t *testing.T) {
	config := fixture.Text(t, "testdata/map/hetida.json")
	const want = `[{"id":"plant","description":"hetida designer: Alarms, Sensor readings",` +
		`"reads":["sensors.raw"],"writes":["sensors.alarms"]}]`
	for _, text := range []string{
		config,
		"export HD_KAFKA_CONFIGS=" + encode(t, config),
		"HD_PASSWORD=hunter2\nHD_KAFKA_CONFIGS='" + config + "'\nHD_PORT=80\n",
	} {
		apps, err := input.Read(input.File{Label: "plant", Text: text})
		if got := encode(t, apps); err != nil || got != want {
			t.Errorf("got %s, %v", got, err)
		}
	}
	for end := range len(config) {
		apps, err := input.Read(input.File{Label: "plant", Text: config[:end]})
		if strings.Contains(fmt.Sprint(encode(t, apps), err), "hunter2") {
			t.Fatalf("cut at %d: %v", end, err)
		}
	}
}

func TestTheLogAroundADescriptionIsNotKept(t *testing.T) {
	log := "password=hunter2\n" + fixture.Text(t, "testdata/forms/clean.txt") + "\nINFO token hunter2"
	apps, err := input.Read(input.File{Label: "shop", Text: log})
	if got := encode(t, apps); err != nil || strings.Contains(got, "hunter2") || !strings.Contains(got, "shop.spend") {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestLabelFromPath(t *testing.T) {
	for path, want := range map[string]string{
		"prod/orders.txt": "orders", "team/sales/topology.txt": "sales", "topology.txt": "topology", "POD.LOG": "POD",
		"com.acme.billing": "com.acme.billing", "com.acme.billing.txt": "com.acme.billing", "shop-1.2": "shop-1.2", ".txt": ".txt",
	} {
		if got := input.LabelFromPath(path); got != want {
			t.Errorf("%s: got %s", path, got)
		}
	}
}

func TestNamedTopologiesRunInOneApplication(t *testing.T) {
	apps, err := input.Read(input.File{Label: "app", Text: fixture.Text(t, "testdata/cases/two-named-topologies.txt")})
	if err != nil || len(apps) != 1 || len(apps[0].Topologies) != 2 {
		t.Errorf("got %s, %v", encode(t, apps), err)
	}
}

func TestBadFilesNameTheCause(t *testing.T) {
	saved, graph := fixture.Text(t, "testdata/map/workspace-v1.json"), fixture.Text(t, "testdata/map/grapher.edn")
	for _, c := range []struct{ text, want string }{
		{strings.Replace(saved, `"version": 1`, `"version": 2`, 1), "open the workspace with a newer Topolens"},
		{strings.Replace(saved, `"web-shop"`, `" "`, 1), "application 2 of the workspace has no id"},
		{strings.Replace(saved, `"version": 1`, `"version": "1"`, 1),
			"line 3: “version” has text in quotes where a whole number is expected"},
		{strings.Replace(saved, `"version": 1,`, ``, 1), "has no valid version"},
		{strings.Replace(saved, `["orders"]`, `"orders"`, 1), "“applications.writes” has text in quotes where a list is expected"},
		{`{"format": "topolens-workspace", "version": 3, "applications": 7}`, "open the workspace with a newer Topolens"},
		{fixture.Text(t, "testdata/logs/topics.txt"), "this is a topic list"},
		{"```json\n" + saved, "the workspace is damaged: line 1"},
		{saved[:200], "the workspace is damaged"},
		{graph[:400], "EDN, line"},
		{strings.Replace(graph, ":type :sink", ":type :drain", 1), "missing, or of the wrong type"},
		{"{:graphs " + strings.Repeat("[", 1e6), "nested deeper than the limit of 100 levels"},
		{`{"graphs": ` + strings.Repeat("[", 1e6), "exceeded max depth"},
		{`{"readings": {"topic": "a"}, "alarms": {"display_name": "no topic for this"}}`, "has no topic"},
	} {
		if _, err := input.Read(input.File{Label: "app", Text: c.text}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, file := range fixture.Glob(f, "testdata/map/*") {
		f.Add(fixture.Text(f, file))
	}
	f.Fuzz(func(t *testing.T, text string) {
		apps, err := input.Read(input.File{Label: "app", Text: text})
		if err != nil {
			return
		}
		// Whatever loads must open again once it is saved.
		if again, err := workspace.Parse(encode(t, workspace.New(apps))); err != nil || len(again.Applications) != len(apps) {
			t.Errorf("%s: %v", encode(t, apps), err)
		}
	})
}
