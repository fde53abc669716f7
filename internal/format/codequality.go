package format

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"topolens/internal/analysis/gate"
	"topolens/internal/util/jsonfile"
	"topolens/internal/util/words"
	"topolens/topology"
)

// CheckCodeQuality writes GitLab's Code Quality report. inRepository gives a file's path from the top of the checkout.
func CheckCodeQuality(r *gate.Result, inRepository func(string) string) (string, error) {
	issues := []object{}
	seen := map[string]int{}
	for _, item := range itemsToAnnotate(r) {
		path := inRepository(item.File)
		identity := identityOf(item, path)
		seen[identity]++
		severity := "minor"
		if item.Fails {
			severity = "blocker"
		}
		description := strings.TrimSpace(item.Message + " " + item.Fix)
		at := placeOf(item.Finding, path, item.Line)
		issues = append(issues, codeQualityIssue(item.Kind, severity, description, at, fmt.Sprint(identity, seen[identity])))
	}
	return jsonfile.Indented(issues)
}

// UncheckedCodeQuality replaces CheckCodeQuality when the check could not run. An empty report would look like a pass.
func UncheckedCodeQuality(why error, path string) string {
	at := place{described: topology.Location{File: path, Line: 1}}
	issue := codeQualityIssue("could-not-check", "blocker", "Topolens could not check this change: "+why.Error(), at, path)
	report, _ := jsonfile.Indented([]object{issue}) // It cannot fail on strings and numbers.
	return report
}

// identityOf has no wording, line or generated number, so an old finding matches its entry in the target branch's report.
// GitLab hides what matches. A new or failing finding therefore never shares an identity with an old one that passes.
func identityOf(item gate.Item, path string) string {
	subject := ""
	if len(item.Subjects) > 0 {
		_, name, _ := strings.Cut(string(item.Subjects[0]), ":")
		subject, _ = topology.Unnumbered(name)
	}
	return fmt.Sprintf("%q %q %q %t %t ", item.Kind, path, subject, item.IsNew, item.Fails)
}

func codeQualityIssue(rule, severity, description string, at place, identity string) object {
	issue := object{
		"check_name":  rule,
		"severity":    severity,
		"description": words.Printable(description),
		"fingerprint": fmt.Sprintf("%x", sha256.Sum256([]byte(identity))),
		"location":    codeQualityLocation(at.shown()),
	}
	if at.code.IsKnown() {
		issue["other_locations"] = []object{codeQualityLocation(at.described)}
	}
	return issue
}

func codeQualityLocation(at topology.Location) object {
	return object{"path": at.File, "lines": object{"begin": at.Line}}
}
