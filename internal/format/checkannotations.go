package format

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/gate"
	"topolens/internal/util/words"
)

// itemsToAnnotate lists the items that GitHub or GitLab can show beside a line of a file.
func itemsToAnnotate(r *gate.Result) (items []gate.Item) {
	for _, app := range r.Applications {
		shown, _ := itemsToShow(app)
		items = append(items, shown...)
	}
	items = slices.DeleteFunc(slices.Concat(items, notIgnored(r.Across), r.Notes), func(item gate.Item) bool {
		return item.Accepted != "" || item.Severity.Rank() == finding.Info.Rank()
	})
	slices.SortStableFunc(items, func(a, b gate.Item) int { return cmp.Compare(levelOf(a).Rank(), levelOf(b).Rank()) })
	return items
}

// levelOf is Error only for an item that fails the check, because GitHub or GitLab may fail the job on any error.
func levelOf(item gate.Item) finding.Severity {
	if item.Fails {
		return finding.Error
	}
	return finding.Warning
}

// CheckSARIF writes the result for code scanning. inRepository gives a file's path from the top of the checkout.
func CheckSARIF(r *gate.Result, inRepository func(string) string) (string, error) {
	log := newSARIFLog(
		finding.Rules(finding.OneTopology),
		finding.Rules(finding.TwoVersions),
		finding.Rules(finding.ManyApplications),
		finding.Rules(finding.Repository),
	)
	for _, item := range itemsToAnnotate(r) {
		message := strings.TrimSpace(item.Message + " " + item.Fix)
		log.result(item.Kind, levelOf(item), message, placeOf(item.Finding, inRepository(item.File), item.Line), item.Subjects)
	}
	return log.write()
}

var (
	commandData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// CheckAnnotations writes the workflow commands of GitHub Actions. Failing items come first, as GitHub shows only ten of a level.
func CheckAnnotations(r *gate.Result, inRepository func(string) string) string {
	var out strings.Builder
	for _, item := range itemsToAnnotate(r) {
		at := placeOf(item.Finding, inRepository(item.File), item.Line).shown()
		file := commandProperty.Replace(at.File)
		title := commandProperty.Replace("Topolens: " + item.Kind)
		message := commandData.Replace(strings.TrimSpace(item.Message + "\n" + item.Fix))
		fmt.Fprintf(&out, "::%s file=%s,line=%d,title=%s::%s\n", levelOf(item), file, at.Line, title, message)
	}
	return words.Printable(out.String())
}

// UncheckedAnnotation replaces CheckAnnotations when the check could not run.
func UncheckedAnnotation(err error) string {
	return "::error title=Topolens could not check::" + words.Printable(commandData.Replace(err.Error())) + "\n"
}
