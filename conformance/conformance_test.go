// Package conformance_test checks Topolens against what real Kafka did. It reads recorded results, so it needs no Java.
package conformance_test

import (
	"flag"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/internal/analysis/provision"
	"topolens/internal/analysis/rules"
	"topolens/internal/testkit/fixture"
)

var records = flag.String("records", fixture.Path("testdata/conformance"), "the folder of recorded cases")

// TestAgreement requires an exact answer once the assumptions are corrected. It also logs how often the uncorrected answer is right.
func TestAgreement(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(*records, "*-*.jsonl")) // written-… and random-…
	if len(files) == 0 {
		t.Fatalf("no records in %s", *records)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			cases := fixture.Cases(t, file)
			var start, plain, corrected, settled, tolerated int
			for _, c := range cases {
				if c.Outcome.Failure == "" {
					start++
				}
				if disagreement(c, c.Analyze(t, analyzer.Settings{})) == "" {
					plain++
				}
				a := c.Analyze(t, c.Corrections)
				if disagreement(c, a) == "" {
					corrected++
				}
				a = c.Analyze(t, withKafkasPicks(c, a))
				switch fault := disagreement(c, a) + wrongConfig(t, c, a); {
				case fault == "":
					settled++
				case predictsFailure(a) && tolerated < len(cases)/1000:
					// Kafka merges overlapping groups in hash order, and so overlooks about one mismatch in 5,000.
					tolerated++
					t.Logf("%s: %s", c.ID, fault)
				default:
					t.Errorf("%s: %s", c.ID, fault)
				}
			}
			t.Logf("%d programs, of which %d start; exact from the text alone: %d; "+
				"with the author's corrections: %d; and with Kafka's picks: %d", len(cases), start, plain, corrected, settled)
		})
	}
}

// withKafkasPicks adds the real partition count of only those repartition topics that the analysis says it cannot predict.
// Topolens uses a real count only if it lies within the predicted range.
func withKafkasPicks(c fixture.Case, a *analyzer.Analysis) analyzer.Settings {
	settings := c.Corrections
	settings.Cluster = map[string]int{}
	for _, topic := range a.InternalTopics {
		if topic.Kind != analyzer.Changelog && topic.Partitions != nil && !topic.Count.IsExact() {
			settings.Cluster[topic.Name] = c.Outcome.Topics[topic.Name].Partitions
		}
	}
	return settings
}

func predictsFailure(a *analyzer.Analysis) bool {
	for _, one := range rules.Check(a) {
		for _, o := range one.Each() {
			if one.Kind == "invalid-topic-name" || strings.HasSuffix(o.Message, "expected to fail at start-up.") {
				return true
			}
		}
	}
	return false
}

// disagreement describes how the analysis differs from Kafka: in the failure, or else in the internal topics, partitions or tasks.
func disagreement(c fixture.Case, a *analyzer.Analysis) string {
	if fails := c.Outcome.Failure != ""; fails != predictsFailure(a) {
		return fmt.Sprintf("predicted failure: %t; Kafka: %q", !fails, c.Outcome.Failure)
	} else if fails {
		return ""
	}
	predicted, actual := map[string]int{}, map[string]int{}
	for _, topic := range a.InternalTopics {
		predicted[topic.Name] = topic.Count.High
	}
	for name, topic := range c.Outcome.Topics {
		actual[name] = topic.Partitions
	}
	if !maps.Equal(predicted, actual) {
		return fmt.Sprintf("topics:\n  predicted %v\n  Kafka     %v", predicted, actual)
	}
	if tasks := a.Summary.Tasks; tasks == nil || *tasks != c.Outcome.Tasks {
		return fmt.Sprintf("tasks: predicted %s; Kafka: %d", a.Sizing.Meaning, c.Outcome.Tasks)
	}
	return ""
}

func wrongConfig(t *testing.T, c fixture.Case, a *analyzer.Analysis) string {
	t.Helper()
	if c.Outcome.Failure != "" {
		return ""
	}
	plan, err := provision.New([]*analyzer.Analysis{a}, provision.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, topic := range plan.Topics {
		config := map[string]string{}
		for _, entry := range topic.Config {
			config[entry.Name] = entry.Value.Text
		}
		if actual := c.Outcome.Topics[topic.Name].Config; !maps.Equal(config, actual) {
			return fmt.Sprintf("config of %s:\n  predicted %v\n  Kafka     %v", topic.Name, config, actual)
		}
	}
	return ""
}

// Without corrections, a config may stay an open question. But any cleanup.policy that Topolens gives must be the real one.
func TestNoCleanupPolicyIsGuessedWrong(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(*records, "*-*.jsonl")) // written-… and random-…
	checked := 0
	for _, file := range files {
		for _, c := range fixture.Cases(t, file) {
			plan, err := provision.New([]*analyzer.Analysis{c.Analyze(t, analyzer.Settings{})}, provision.Options{})
			if err != nil && c.Outcome.Failure != "" {
				continue // Kafka refuses it too
			} else if err != nil {
				t.Fatal(err)
			}
			for _, topic := range plan.Topics {
				policy := topic.Config[0].Value
				if actual, exists := c.Outcome.Topics[topic.Name]; exists && policy.Question == nil {
					checked++
					if policy.Text != actual.Config["cleanup.policy"] {
						t.Errorf("%s: predicted %s; Kafka: %v", topic.Name, policy.Text, actual.Config)
					}
				}
			}
		}
	}
	if checked == 0 {
		t.Error("no policy was checked")
	}
}
