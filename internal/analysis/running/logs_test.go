package running_test

import (
	"slices"
	"strings"
	"testing"

	"topolens/internal/analysis/running"
)

func TestTablesInTheFileOfALogAreRead(t *testing.T) {
	apart := recorded(t, "fares", "pod-a.log", "lag.txt", "members.txt", "topics.txt", "offsets.txt", "log-dirs.txt", "pod-a.prom")
	want := apart.inspect(t)
	for _, order := range []string{
		"pod-a.log lag.txt members.txt topics.txt offsets.txt log-dirs.txt pod-a.prom",
		"pod-a.prom log-dirs.txt offsets.txt topics.txt members.txt lag.txt pod-a.log",
	} {
		joined := ""
		for name := range strings.FieldsSeq(order) {
			joined += apart[name] + "\n"
		}
		got := files{"all": joined}.inspect(t)
		if got.Answers != want.Answers || !slices.Equal(deleted(got), deleted(want)) || len(got.Findings) != len(want.Findings) {
			t.Errorf("%s:\n%+v\nwant\n%+v", order, got.Answers, want.Answers)
		}
	}
	history := ran("app") + "$ kafka-topics.sh --bootstrap-server b:9092 --list\nparcels\n" + weekly + "\n$ exit\n"
	report := (files{"topology": small(t)["topology.txt"], "history": history}).inspect(t)
	if !slices.Equal(leftovers(report), []string{weekly}) {
		t.Error("a list of names:", report.Findings)
	}
}

func TestTheLastStartOfAnApplicationInALog(t *testing.T) {
	log := files{"log": created("app", "10:00:00") + created("app", "11:00:00") + created("audit", "12:00:00")}.read(t)[0]
	if got := running.LastStart(log, "app"); got != "2027-01-02 11:00:00" {
		t.Errorf("got %q", got)
	}
	description := files{"topology": small(t)["topology.txt"]}.read(t)[0]
	if got := running.LastStart(log, "shop") + running.LastStart(description, "app"); got != "" {
		t.Errorf("with no start: got %q", got)
	}
}
