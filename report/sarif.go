package report

import (
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"topolens/analyzer"
	"topolens/internal/nameset"
	"topolens/topology"
)

type object = map[string]any

var sarifLevels = map[analyzer.Severity]string{analyzer.Error: "error", analyzer.Warning: "warning", analyzer.Info: "note"}

// SARIF reads [text](target) in a message as a link, and {0} as an argument.
var sarifEscaper = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

type sarifLog struct {
	rules, results []object
	seen           map[uint64]int
}

func (l *sarifLog) rule(id string, severity analyzer.Severity, title, reason, fix string) {
	l.rules = append(l.rules, object{
		"id": id, "shortDescription": object{"text": title}, "fullDescription": object{"text": reason}, "help": object{"text": fix},
		"defaultConfiguration": object{"level": sarifLevels[severity]},
	})
}

// result fingerprints by what it is about, less generated numbers, so that an alert outlives an edit above it.
func (l *sarifLog) result(rule string, severity analyzer.Severity, message, file string, line int, subjects []topology.Key) {
	id := nameset.Hash(rule + " " + file)
	if len(subjects) > 0 {
		_, name, _ := strings.Cut(string(subjects[0]), ":")
		name, _ = topology.Unnumbered(name)
		id = nameset.Mix(id, nameset.Hash(name))
	}
	if l.seen == nil {
		l.seen = map[uint64]int{}
	}
	l.seen[id]++
	location := object{
		"artifactLocation": object{"uri": (&url.URL{Path: filepath.ToSlash(file)}).String()},
		"region":           object{"startLine": line},
	}
	l.results = append(l.results, object{
		"ruleId": rule, "level": sarifLevels[severity], "message": object{"text": sarifEscaper.Replace(message)},
		"locations":           []object{{"physicalLocation": location}},
		"partialFingerprints": object{"topolens/v1": fmt.Sprintf("%016x:%d", id, l.seen[id])},
	})
}

func lineInFile(line int, embedded bool) int {
	if embedded {
		return 1
	}
	return max(1, line)
}

func (l *sarifLog) write() (string, error) {
	return indented(object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs":    []object{{"tool": object{"driver": object{"name": "Topolens", "rules": l.rules}}, "results": append([]object{}, l.results...)}},
	})
}

// SARIF writes the reports for code scanning, with a result for each occurrence and for each problem in the text.
func SARIF(reports []*Report) (string, error) {
	const incomplete = "incomplete-description"
	var log sarifLog
	log.rule(incomplete, analyzer.Error, "A damaged description", "Part of the description could not be read.", "Print it again, whole.")
	for _, rule := range analyzer.Rules {
		log.rule(rule.ID, rule.Severity, rule.Title, rule.Reason, rule.Fix)
	}
	for _, r := range reports {
		for _, problem := range r.Problems {
			log.result(incomplete, analyzer.Error, problem.Message, r.File, lineInFile(problem.Line, r.embedded), nil)
		}
		for _, finding := range r.Findings {
			for _, o := range finding.Each() {
				log.result(finding.Rule, finding.Severity, o.Message+" "+cmp.Or(o.Fix, finding.Fix), r.File, lineInFile(o.Line, r.embedded), o.Subjects)
			}
		}
	}
	return log.write()
}
