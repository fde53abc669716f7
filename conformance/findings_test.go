package conformance_test

import (
	"path/filepath"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/internal/analysis/rules"
	"topolens/internal/testkit/fixture"
)

// Only the optimiser drops a repartition, and only a repartition() call can be removed.
func TestAgreementOnRepartitionFindings(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(*records, "*-*.jsonl"))
	checked := 0
	for _, file := range files {
		for _, c := range fixture.Cases(t, file) {
			// A random program has every optimisation or none.
			optimised := c.Corrections.ReuseSourceTopics || strings.HasSuffix(c.ID, "-optimised")
			for _, one := range rules.Check(c.Analyze(t, analyzer.Settings{})) {
				for _, o := range one.Each() {
					var right bool
					switch topic := strings.TrimPrefix(string(o.Subjects[0]), "topic:"); one.Kind {
					case "dropped-repartition":
						right = optimised
					case "undone-repartition":
						right = c.Corrections.Topics[topic] == analyzer.AskedTopic || strings.HasPrefix(topic, "KSTREAM-REPARTITION-")
					default:
						continue
					}
					checked++
					if !right {
						t.Errorf("%s: %s", c.ID, o.Message)
					}
				}
			}
		}
	}
	if checked == 0 {
		t.Error("no finding was checked")
	}
}
