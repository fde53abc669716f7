package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"topolens/testkit/fixture"
)

const fares = "testdata/running/fares/"

func TestInspectWritesTheDocumentedFields(t *testing.T) {
	got := topolens(t, "", "inspect", "--format", "json", fares)
	var answer struct {
		ApplicationID              string
		Topics, Failures, Findings []map[string]any
	}
	if err := json.Unmarshal([]byte(got.stdout), &answer); err != nil || got.code != 0 || answer.ApplicationID != "fares" || !strings.Contains(got.stderr, "truth.json is left out") {
		t.Fatal(err, got)
	}
	for fields, one := range map[string]map[string]any{
		"name role partitions bytes lag skew bytesPerSecond sources": answer.Topics[0], "task node topic partition offset cause count": answer.Failures[0], "rule severity message": answer.Findings[0],
	} {
		for field := range strings.FieldsSeq(fields) {
			if one[field] == nil {
				t.Errorf("no %s in %v", field, one)
			}
		}
	}
}

func TestInspectExitCodes(t *testing.T) {
	for _, c := range []struct {
		args           string
		code           int
		stdout, stderr string
	}{
		{"--app-id app testdata/running/small", 0, "--delete --topic 'app-weekly-changelog'", ""},
		{"--format markdown " + fares, 0, "| `fares.events` | 3,001 |", ""},
		{"--fail-on error " + fares, 1, "amount is not a number", "task-failed is at or above"},
		{fares + "lag.txt", 2, "3,001", "no file has the application’s description"},
		{fares + "pod-a.log " + fares + "truth.json", 2, "2_3", "truth.json: it is no description"},
		{"testdata/bad/cut-off.txt", 2, "unknown", "line"},
		{fares + "pod-a.log testdata/running/eos/pod-b.log", 2, "", "“fares” and “ledger”; give the application id"},
		{"--app-id ledger " + fares + "pod-a.log testdata/running/eos/pod-b.log", 0, "pod-a.log” is left out", ""},
		{"--zones 0 " + fares, 2, "", "as zones must be"},
		{"--records 10 --records nothing=5 --record-size 100 " + fares + "topology.txt", 0, "An estimate", `"nothing" is no input`},
	} {
		got := topolens(t, "", append([]string{"inspect"}, strings.Fields(c.args)...)...)
		if got.code != c.code || !strings.Contains(strings.Join(strings.Fields(got.stdout), " "), c.stdout) || !strings.Contains(got.stderr, c.stderr) {
			t.Errorf("%s: %+v", c.args, got)
		}
	}
}

func TestTheClusterAnswersWhatProvisionWouldAsk(t *testing.T) {
	got := topolens(t, "", "provision", "--app-id", "fares", "--principal", "User:a", "--cluster", fares+"topics.txt", fares+"topology.txt")
	if got.stderr != "" || !strings.Contains(got.stdout, "cleanup.policy=compact,delete") || !strings.Contains(got.stdout, "retention.ms=90000000") {
		t.Errorf("%+v", got)
	}
	const eos = "testdata/running/eos/"
	if got = topolens(t, "", "provision", "--cluster", eos+"pod-a.log", "--cluster", eos+"topics.txt", eos+"topology.txt"); !strings.Contains(got.stdout, "--transactional-id ledger-") {
		t.Errorf("%+v", got)
	}
	if got = topolens(t, "", "analyze", "--cluster", fares, fares+"topology.txt"); !strings.Contains(got.stdout, "2 instances of 2") || !strings.Contains(got.stdout, "would save") {
		t.Errorf("%+v", got)
	}
}

func TestDiffSaysHowMuchStateIsLost(t *testing.T) {
	renamed := filepath.Join(t.TempDir(), "new.txt")
	if err := os.WriteFile(renamed, []byte(strings.ReplaceAll(fixture.Text(t, fares+"topology.txt"), "[owners]", "[people]")), 0o600); err != nil {
		t.Fatal(err)
	}
	got := topolens(t, "", "diff", "--format", "json", "--cluster", fares, fares+"topology.txt", renamed)
	if got.code != 1 || !strings.Contains(got.stdout, `"stateBytesAtRisk": 192061`) || !strings.Contains(got.stdout, "192 kB of state, by “"+fares+"log-dirs.txt”") {
		t.Errorf("%+v", got)
	}
	if got = topolens(t, "", "diff", "--format", "json", "--app-id", "fares", "--cluster", fares+"topics.txt", fares+"topology.txt", renamed); strings.Contains(got.stdout, "AtRisk") {
		t.Errorf("with no sizes: %+v", got)
	}
}
