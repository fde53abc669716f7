package format

import (
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/rules"
	"topolens/internal/util/jsonfile"
	"topolens/internal/util/nameset"
	"topolens/internal/util/words"
	"topolens/report"
	"topolens/topology"
	"topolens/workspace"
)

type object = map[string]any

// SARIF reads [text](target) in a message as a link, and {0} as an argument.
var sarifEscaper = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

type sarifLog struct {
	rules, results []object
	seen           map[uint64]int
}

// sarifLevels are by rank.
var sarifLevels = [...]string{"error", "warning", "note"}

// newSARIFLog takes every rule that a result may name.
func newSARIFLog(rules ...[]*finding.Rule) *sarifLog {
	l := &sarifLog{seen: map[uint64]int{}}
	all := slices.Concat(rules...)
	for i, rule := range all {
		if slices.ContainsFunc(all[:i], func(earlier *finding.Rule) bool { return earlier.ID == rule.ID }) {
			continue
		}
		l.rules = append(l.rules, object{
			"id":                   rule.ID,
			"shortDescription":     object{"text": rule.Title},
			"fullDescription":      object{"text": rule.Reason},
			"help":                 object{"text": fixOf(rule)},
			"defaultConfiguration": object{"level": sarifLevels[rule.Severity.Rank()]},
		})
	}
	return l
}

// result builds the fingerprint from the subjects without their generated numbers, so that an alert survives an earlier edit.
func (l *sarifLog) result(rule string, severity finding.Severity, message string, at place, subjects []topology.Key) {
	id := nameset.Hash(rule + " " + at.described.File)
	if len(subjects) > 0 {
		_, name, _ := strings.Cut(string(subjects[0]), ":")
		name, _ = topology.Unnumbered(name)
		id = nameset.Mix(id, nameset.Hash(name))
	}
	l.seen[id]++
	result := object{
		"ruleId":              rule,
		"level":               sarifLevels[severity.Rank()],
		"message":             object{"text": sarifEscaper.Replace(words.Printable(message))},
		"locations":           []object{{"physicalLocation": physicalLocation(at.shown())}},
		"partialFingerprints": object{"topolens/v1": fmt.Sprintf("%016x:%d", id, l.seen[id])},
	}
	if at.code.IsKnown() {
		related := object{"physicalLocation": physicalLocation(at.described), "message": object{"text": "The line in the snapshot"}}
		result["relatedLocations"] = []object{related}
	}
	l.results = append(l.results, result)
}

func physicalLocation(at topology.Location) object {
	return object{
		"artifactLocation": object{"uri": (&url.URL{Path: filepath.ToSlash(at.File)}).String()},
		"region":           object{"startLine": at.Line},
	}
}

func lineInFile(line int, origin workspace.Origin) int {
	if !origin.IsText {
		return 1
	}
	return max(1, line)
}

func (l *sarifLog) write() (string, error) {
	return jsonfile.Indented(object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":    object{"driver": object{"name": "Topolens", "rules": l.rules}},
			"results": append([]object{}, l.results...),
		}},
	})
}

// SARIF writes the reports for code scanning, with a result for each occurrence and for each problem in the text.
func SARIF(reports []*report.Report) (string, error) {
	log := newSARIFLog(finding.Rules(finding.OneTopology))
	for _, r := range reports {
		for _, problem := range r.Problems {
			at := place{described: topology.Location{File: r.File, Line: lineInFile(problem.Line, r.Application.Origin)}}
			log.result(rules.Incomplete.ID, rules.Incomplete.Severity, problem.Message, at, nil)
		}
		for _, f := range r.Findings {
			for _, o := range f.Each() {
				at := placeOf(o, r.File, lineInFile(o.Line, r.Application.Origin))
				log.result(f.Kind, f.Severity, o.Message+" "+o.Fix, at, o.Subjects)
			}
		}
	}
	return log.write()
}
