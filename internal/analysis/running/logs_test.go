package running_test

import (
	"slices"
	"strings"
	"testing"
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
	if in := (files{"topology": small(t)["topology.txt"], "history": history}).inspect(t); !slices.Equal(leftovers(in), []string{weekly}) {
		t.Error("a list of names:", in.Findings)
	}
}
