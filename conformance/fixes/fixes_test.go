package fixes_test

import (
	"cmp"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/rules"
	"topolens/internal/testkit/fixture"
)

// claim is a statement that a rule makes, with the code that proves it.
type claim struct {
	rule string
	says []string // fragments of what Topolens prints about the version before
	// If these have no code, the rule's own Before and After are used.
	before, after trial
	settings      analyzer.Settings // the settings that the author of after would give
	shows         func(before, after run) bool

	stays   bool // the fix reduces a cost, but the finding stays
	changes bool // the results are intended to differ
	warns   bool // after shows the danger that the rule warns about, not a fix
}

func claims() []claim {
	all := slices.Concat(errorClaims, repartitionClaims, hiddenCountClaims(), stateClaims, shapeClaims)
	for i, c := range all {
		rule := finding.RuleByID(c.rule)
		c.before.Code, c.after.Code = cmp.Or(c.before.Code, rule.Before), cmp.Or(c.after.Code, rule.After)
		all[i].before, all[i].after = c.before.identified(c.rule), c.after.identified(c.rule)
	}
	return all
}

// provenElsewhere is the only rule whose fix is tested on the random edits instead.
const provenElsewhere = "generated-name"

func occurrences(a *analyzer.Analysis) map[string][]finding.Finding {
	byRule := map[string][]finding.Finding{}
	for _, one := range rules.Check(a) {
		byRule[one.Kind] = append(byRule[one.Kind], one.Each()...)
	}
	return byRule
}

func TestEachClaimHolds(t *testing.T) {
	records := recorded(t)
	for _, c := range claims() {
		t.Run(c.rule+"/"+c.says[0], func(t *testing.T) {
			rule := finding.RuleByID(c.rule)
			before, after := runOf(t, records, c.before), runOf(t, records, c.after)
			found := occurrences(before.analyze(t, analyzer.Settings{}))
			if len(found[c.rule]) == 0 {
				t.Fatalf("the rule is silent on:\n%s", before.Describe)
			}
			printed := rule.Reason + rule.Fix
			for _, o := range found[c.rule] {
				printed += o.Message + o.Fix
			}
			for _, part := range c.says {
				if !strings.Contains(printed, part) {
					t.Errorf("%q is not in %q", part, printed)
				}
			}
			if !c.shows(before, after) {
				t.Errorf("the runs do not show it:\nbefore %+v\nafter %+v", before, after)
			}
			if !c.warns {
				checkFix(t, c, before, after, found)
			}
		})
	}
}

// checkFix checks what must be true of every fix.
func checkFix(t *testing.T, c claim, before, after run, found map[string][]finding.Finding) {
	t.Helper()
	if after.Outcome.Failure != "" || after.Endless {
		t.Fatalf("the fix does not work: %+v", after)
	}
	left := occurrences(after.analyze(t, c.settings))
	if stays := len(left[c.rule]) > 0; stays != c.stays {
		t.Errorf("the finding stays: %t\n%s", stays, after.Describe)
	}
	warnings := map[string]int{}
	for _, f := range rules.Check(after.analyze(t, c.settings)) {
		if f.Severity == finding.Info {
			continue
		}
		warnings[f.Kind] += len(f.Each())
		if warnings[f.Kind] > len(found[f.Kind]) {
			t.Errorf("the fix brings a new finding: %s", f.Message)
		}
	}
	if same := reflect.DeepEqual(before.results(), after.results()); same == c.changes {
		t.Errorf("the results are the same: %t\nbefore %v\nafter %v", same, before.results(), after.results())
	}
}

func TestEveryPrintedExampleIsProven(t *testing.T) {
	all := claims()
	for _, rule := range rules.All {
		if rule.ID != provenElsewhere && !slices.ContainsFunc(all, func(c claim) bool {
			return c.rule == rule.ID && c.before.Code == rule.Before && c.after.Code == rule.After && !c.warns
		}) {
			t.Errorf("%s: no claim is about its example", rule.ID)
		}
	}
}

// asksForNoChange lists the sentences of advice that do not change the code, so there is nothing to run for them.
var asksForNoChange = []string{
	"nothing is wrong.", "give Topolens that count.", "tell Topolens with --reuse-source-topics", "set the kind of that store",
	"the description was changed when it was copied.", "Keep the application id", "Do nothing if the pipelines belong together.",
	"Keep the partition counts equal.", "Use a global store only for small data", "Keep the repartition if the key changes here.",
	"A foreign-key join needs this topic.", "The foreign-key join needs this store.", "The join needs both",
	"Do not just add partitions",
}

// Advice is built from sentences, so each sentence that appears for any recorded program must be proven.
func TestEverySentenceOfAdviceIsProven(t *testing.T) {
	advice := map[string]map[string]bool{}
	for _, rule := range rules.All {
		advice[rule.ID] = map[string]bool{rule.Fix: true}
	}
	collect := func(a *analyzer.Analysis) {
		for id, found := range occurrences(a) {
			for _, o := range found {
				advice[id][cmp.Or(o.Fix, finding.RuleByID(id).Fix)] = true
			}
		}
	}
	files, _ := filepath.Glob(fixture.Path("testdata/conformance/*-*.jsonl"))
	for _, file := range files {
		for _, c := range fixture.Cases(t, file) {
			collect(c.Analyze(t, c.Corrections))
			collect(analyzer.Analyze(fixture.Parse(t, c.Describe), analyzer.Options{}))
		}
	}
	delete(advice, provenElsewhere)

	shown := map[string][]string{}
	for id := range advice {
		shown[id] = []string{rules.ResetCost[1:]} // CleanUp.java runs the reset, and counts the repeated results
	}
	for _, c := range claims() {
		shown[c.rule] = append(shown[c.rule], c.says...)
	}
	for id, fixes := range advice {
		unproven := map[string]bool{}
		for fix := range fixes {
			for sentence := range strings.SplitAfterSeq(fix, ". ") {
				isInSentence := func(part string) bool { return strings.Contains(sentence, part) }
				if !slices.ContainsFunc(slices.Concat(shown[id], asksForNoChange), isInSentence) {
					unproven[strings.TrimSpace(sentence)] = true
				}
			}
		}
		for _, sentence := range slices.Sorted(maps.Keys(unproven)) {
			t.Errorf("%s: no claim shows %q", id, sentence)
		}
	}
}

func TestAMismatchIsForetoldForEachProtocol(t *testing.T) {
	records := recorded(t)
	checked := 0
	for _, c := range claims() {
		for _, tried := range []trial{c.before, c.after} {
			if c.rule != "co-partition-mismatch" {
				continue
			}
			r := runOf(t, records, tried)
			protocol := analyzer.ClassicProtocol
			if strings.Contains(tried.Code, streamsProtocol) {
				protocol = analyzer.StreamsProtocol
			}
			for _, o := range occurrences(r.analyze(t, analyzer.Settings{Protocol: protocol}))[c.rule] {
				checked++
				if strings.HasSuffix(o.Message, "fail at start-up.") != (r.Outcome.Failure != "" && !r.stalls()) {
					t.Errorf("%s: %s\nKafka: %q", protocol, o.Message, r.Outcome.Failure)
				}
			}
		}
	}
	if checked == 0 {
		t.Error("no mismatch was checked")
	}
}
