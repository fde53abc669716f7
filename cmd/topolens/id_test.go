package main

import (
	"slices"
	"strings"
	"testing"

	"topolens/internal/testkit/fixture"
)

// faresLog contains application.id = fares.
const faresLog = "testdata/logs/pod-a.log"

func TestTheIDIsTheUsersOrTheInputs(t *testing.T) {
	for call, want := range map[string][2]string{
		faresLog:                       {"fares", "fares-owners-changelog"},
		"--app-id staging " + faresLog: {"staging", "staging-owners-changelog"},
		clean:                          {"clean", "<application.id>-spend-changelog"},
		"-":                            {"Topology", "<application.id>-spend-changelog"},
	} {
		o := topolens(t, fixture.Text(t, clean), strings.Fields("analyze --format json "+call)...)
		got := decode[analysis](t, o).Topologies[0]
		if got.Name != want[0] || !strings.Contains(o.stdout, `"name": "`+want[1]+`"`) || o.stderr != "" {
			t.Errorf("%s: %+v", call, o)
		}
	}
	o := topolens(t, "", "provision", faresLog)
	if o.code != 0 || !strings.Contains(o.stdout, "fares-owners-changelog") || strings.Contains(o.stdout, "pod-a") {
		t.Errorf("%+v", o)
	}
}

func TestAFileNameNeverBecomesAnApplicationID(t *testing.T) {
	for _, format := range []string{"workspace", "json", "edn", "zip"} {
		exported := topolens(t, "", "export", "--format", format, clean).stdout
		again := topolens(t, exported, "export", "--format", "workspace", "-").stdout
		for _, text := range []string{exported, again} {
			o := topolens(t, text, "provision", "-")
			if o.code != exitUnusable || o.stdout != "" || !strings.Contains(o.stderr, "application id") {
				t.Errorf("%s: %+v", format, o)
			}
			o = topolens(t, text, "analyze", "-")
			if !strings.HasPrefix(o.stdout, "clean (") || !strings.Contains(o.stdout, " <application.id>-by-customer-repartition\n") {
				t.Errorf("%s: %+v", format, o)
			}
		}
		named := topolens(t, exported, "export", "--app-id", "shop", "--format", format, "-").stdout
		if o := topolens(t, named, "provision", "-"); o.code != 0 || !strings.Contains(o.stdout, "shop-by-customer-repartition") {
			t.Errorf("%s with an id: %+v", format, o)
		}
	}
	o := topolens(t, "", "topics", clean)
	if !strings.Contains(o.stdout, "clean-spend-changelog (changelog of clean, if that is its application id)") {
		t.Errorf("%+v", o)
	}
}

func TestTheLogsOfTwoInstancesAreOneApplication(t *testing.T) {
	got := decode[struct {
		Applications []struct {
			ID       string
			Settings struct{ Protocol string }
		}
	}](t, topolens(t, fixture.Text(t, faresLog), "export", "--format", "workspace", faresLog, "-")).Applications
	if len(got) != 1 || got[0].ID != "fares" || got[0].Settings.Protocol != "classic" {
		t.Errorf("%+v", got)
	}
}

func TestAnIDThatKafkaRefusesIsNamed(t *testing.T) {
	const stateless, says = "web/examples/stateless-filter.txt", "“shop eu/x” cannot be an application id"
	for _, call := range [][]string{{"analyze", stateless}, {"diff", clean, clean}, {"export", clean}} {
		o := topolens(t, "", slices.Concat(call, []string{"--app-id", "shop eu/x"})...)
		if o.code != exitUnusable || o.stdout != "" || !strings.Contains(o.stderr, says) {
			t.Errorf("%s: %+v", call[0], o)
		}
	}
	log := "StreamsConfig values:\n\tapplication.id = shop eu/x\n" + fixture.Text(t, stateless)
	if o := topolens(t, log, "analyze", "-"); !strings.Contains(o.stderr, says) {
		t.Errorf("from a log: %+v", o)
	}
}
