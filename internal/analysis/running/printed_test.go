package running_test

import (
	"strings"
	"testing"

	"topolens/internal/analysis/running"
	"topolens/internal/format"
)

// printed returns the text and the Markdown of a report, each on one line.
func printed(report *running.Report) []string {
	return []string{
		strings.Join(strings.Fields(format.RunningText(report)), " "),
		strings.Join(strings.Fields(format.RunningMarkdown(report)), " "),
	}
}

func demandCounts(t *testing.T, report *running.Report, counts map[string]int) {
	t.Helper()
	for _, output := range printed(report) {
		for text, want := range counts {
			if got := strings.Count(output, text); got != want {
				t.Errorf("%q is printed %d times, want %d:\n%s", text, got, want, output)
			}
		}
	}
}

func TestTextThatFindingsShareIsPrintedOnce(t *testing.T) {
	log := failedAt("10:00:00", 0, 7) + failedAt("10:01:00", 1, 7) + failedAt("10:02:00", 2, 7)
	demandCounts(t, parcels(t, log), map[string]int{
		"could not deserialize": 3, "log:": 3, "kafka-console-consumer.sh": 3, "NumberFormatException": 1, "Fix: ": 1,
	})

	warning := func(text string) string { return "WARN stream-thread [" + thread1 + "] " + text + "\n" }
	log = warning("One. Same. End") + warning("Two. Same. End") + warning("Three. Same. End")
	demandCounts(t, parcels(t, log), map[string]int{"logged a warning that": 1, ". Same. End": 3, "log:": 3, "Fix: ": 1})
}

func TestEachFixSaysWhichFindingsItAppliesTo(t *testing.T) {
	// The group's assignment proves that the repartition topic is unused, but proves nothing about the changelogs.
	f := small(t, "app-daily-changelog", "app-hourly-changelog", "app-old-repartition").with("lag", lagTable("app parcels 0 m"))
	demandCounts(t, f.inspect(t, "app"), map[string]int{
		"For items 1, 2, 4: Topolens cannot confirm": 1, "Do not delete": 1, "Delete the topic only if": 1,
		"does not delete unused topics": 1, "--delete": 1,
	})
}

func TestTheWorstFindingIsPrintedFirstAndTheTablesLast(t *testing.T) {
	for _, output := range printed(small(t).with("lag", lagTable("app parcels 5000 m")).inspect(t, "app")) {
		rest := output
		for _, text := range []string{"changelog-loses-state", "Where is it slow?", "Where did it fail?", "Detailed figures"} {
			var isFound bool
			if _, rest, isFound = strings.Cut(rest, text); !isFound {
				t.Fatalf("%q is missing or out of order:\n%s", text, output)
			}
		}
	}
}

func TestAssumedPricesArePrintedOnlyWithAnEstimate(t *testing.T) {
	demandCounts(t, small(t).inspect(t, "app"), map[string]int{"storage price": 0, "Cost per month": 0})
	demandCounts(t, recorded(t, "fares").inspect(t), map[string]int{"storage price": 1})
}
