package format_test

import (
	"maps"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/internal/format"
	"topolens/internal/testkit/fixture"
	"topolens/internal/testkit/synthetic"
)

// largeServices includes a variant of each service that has many warnings.
func largeServices(t *testing.T) map[string]string {
	t.Helper()
	files, _ := filepath.Glob(fixture.Path("testdata/large/*.txt"))
	services := map[string]string{"generated names": synthetic.Describe(40, 1)}
	for _, file := range files {
		services[filepath.Base(file)] = fixture.Text(t, "testdata/large/"+filepath.Base(file))
	}
	withWarnings := strings.NewReplacer("KSTREAM-KEY-SELECT-", "KSTREAM-MAP-", "KSTREAM-PEEK-", "KSTREAM-FILTER-")
	for name, text := range maps.Clone(services) {
		services[name+" with warnings"] = withWarnings.Replace(text)
	}
	return services
}

func demandNoSentenceThreeTimes(t *testing.T, name, text string) {
	t.Helper()
	times := map[string]int{}
	for _, sentence := range regexp.MustCompile(`[A-Z][^.:]{25,}\.( |$)`).FindAllString(strings.Join(strings.Fields(text), " "), -1) {
		sentence = strings.TrimSpace(sentence)
		times[sentence]++
		if times[sentence] == 3 {
			t.Errorf("%s: %q is printed three times in:\n%s", name, sentence, text)
		}
	}
}

func TestAnalyzeIsShortAndNamesEveryRule(t *testing.T) {
	for name, text := range largeServices(t) {
		reports := read(t, text)
		brief := format.Text(reports, false)
		if lines := strings.Count(brief, "\n"); lines > 80 {
			t.Errorf("%s: %d lines", name, lines)
		}
		verbose := format.Text(reports, true)
		for _, f := range reports[0].Findings {
			if !strings.Contains(brief, f.Kind) || !strings.Contains(verbose, f.Kind) {
				t.Errorf("%s: %s is missing", name, f.Kind)
			}
		}
		for _, topic := range reports[0].InternalTopics {
			if !strings.Contains(verbose, topic.Name) {
				t.Errorf("%s: --verbose lacks %s", name, topic.Name)
			}
		}
		demandNoSentenceThreeTimes(t, name, brief)
	}
}

func TestTheVisiblePartOfAComparisonIsShort(t *testing.T) {
	services := largeServices(t)
	renamed := strings.NewReplacer("-repartition", "-v2-repartition", "stores: [", "stores: [v2-")
	for name, text := range services {
		versions := map[string]string{
			"renamed":         strings.ReplaceAll(renamed.Replace(text), "[v2-]", "[]"),
			"stateless edits": strings.ReplaceAll(text, "KSTREAM-MAPVALUES-", "KSTREAM-FLATMAPVALUES-"),
			"replaced":        services["claims.txt"],
		}
		for change, updated := range versions {
			comparison := compareTexts(t, text, updated, analyzer.Options{ApplicationID: "app"})
			visible := fixture.OutsideDetails(format.CompareMarkdown(comparison))
			if count := len(strings.Fields(visible)); count > 250 || !strings.Contains(visible, "**What to do**") {
				t.Errorf("%s, %s: %d words in:\n%s", name, change, count, visible)
			}
			demandNoSentenceThreeTimes(t, name+", "+change, format.CompareText(comparison, false))
		}
	}
}

func TestACLsAndTheCommandsOfAnUnchosenProtocolNeedVerbose(t *testing.T) {
	old, updated := fixture.Text(t, "testdata/changes/input-added.old.txt"), fixture.Text(t, "testdata/changes/input-added.new.txt")
	for protocol, hasCommands := range map[string]bool{"": false, "streams": true} {
		comparison := compareTexts(t, old, updated, analyzer.Options{ApplicationID: "app", Settings: analyzer.Settings{Protocol: protocol}})
		brief := format.CompareText(comparison, false)
		if strings.Contains(brief, "kafka-console-consumer.sh") != hasCommands || strings.Contains(brief, "Read on") {
			t.Errorf("under %q:\n%s", protocol, brief)
		}
		if verbose := format.CompareText(comparison, true); !strings.Contains(verbose, "Read on") {
			t.Errorf("under %q:\n%s", protocol, verbose)
		}
	}
}
