package format

import (
	"fmt"
	"math"
	"strings"

	"topolens/analyzer"
	"topolens/internal/analysis/compare"
	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/gate"
	"topolens/report"
)

// blocksOfChanges places a change that only the old version has in the old file.
func blocksOfChanges(c *report.Comparison) []block {
	blocks := blocksOfFindings(c.New.File, c.Changes)
	for _, b := range blocks {
		if first := &b.items[0]; first.Line == 0 && first.OldLine > 0 {
			first.File = c.Old.File
			first.Line = first.OldLine
		}
	}
	return blocks
}

// splitPlan separates the steps that apply only if the user accepts the breaking changes.
func splitPlan(r *compare.Result) (steps, ifAccepted []compare.Step) {
	if at := r.AfterTheLoss(); at > 0 {
		return r.Steps[:at-1], r.Steps[at:]
	}
	return r.Steps, nil
}

// CompareText writes the comparison for a terminal.
func CompareText(c *report.Comparison, verbose bool) string {
	t := newTerminal(verbose)
	t.paragraph(strings.ToUpper(string(c.Verdict))+": ", c.Meaning)
	if c.Unchecked != nil {
		t.paragraph("", c.Unchecked.Message)
	}
	if c.Cut != nil {
		t.WriteByte('\n')
		t.paragraph("", c.Cut.Message)
	}
	t.changes(blocksOfChanges(c))
	var analyses []*analyzer.Analysis
	for _, one := range c.Comparisons {
		analyses = append(analyses, one.New)
	}
	t.explainNumbers(withHowToGetLines(ofTwoVersions, analyses...))
	t.WriteString("\nDeploy plan\n")
	steps, ifAccepted := splitPlan(c.Result)
	t.steps("", steps)
	if len(ifAccepted) > 0 {
		t.WriteString("\nAlternative plan, only if you accept the breaking changes and do not fix them\n")
		t.steps("", ifAccepted)
	}
	t.WriteByte('\n')
	t.paragraph("", c.Cost)
	t.WriteByte('\n')
	t.paragraph("", c.Unknown)
	if verbose && c.Unchecked != nil && len(c.Unchecked.Facts) > 0 {
		t.WriteString("\nNot checked\n")
		for _, fact := range c.Unchecked.Facts {
			t.paragraph("  ", fact)
		}
	}
	return t.String()
}

// CompareMarkdown writes the comparison as a pull request comment. It leaves nothing out, but most of it is in <details>.
func CompareMarkdown(c *report.Comparison) string {
	head := fmt.Sprintf("## Topology change: %s\n\n%s\n", c.Verdict, prose(c.Meaning))
	if c.Unchecked != nil {
		head += "\n" + paragraphAsMarkdown(c.Unchecked.Message)
	}
	if c.Cut != nil {
		head += fmt.Sprintf("\n**%s**\n", prose(c.Cut.Message))
	}
	r := review{blocks: blocksOfChanges(c), cost: c.Cost}
	r.steps, r.ifAccepted = splitPlan(c.Result)
	visible := func(b brevity) string { return head + r.summary(b) }
	summary := visible(fittingBrevity(visible))
	return summary + r.details(summary, math.MaxInt) + notCompared(c.Unknown)
}

// CompareSARIF writes the comparison for code scanning. Every result is in the new file, as the old file is rarely in the repository.
func CompareSARIF(c *report.Comparison) (string, error) {
	log := newSARIFLog(finding.Rules(finding.TwoVersions), gate.CompareRules())
	for _, change := range apartByLine(c.Changes) {
		lines := []string{strings.TrimSpace(change.Message + " " + change.Fix)}
		for _, item := range change.Items {
			lines = append(lines, strings.TrimSpace(item.Message+" "+item.Fix))
		}
		if c.Cut != nil { // Each alert is read without the others.
			lines = append(lines, c.Cut.Message)
		}
		at := placeOf(change, c.New.File, lineInFile(change.Line, c.New))
		log.result(change.Kind, change.Severity, strings.Join(lines, "\n"), at, change.Subjects)
	}
	return log.write()
}

// apartByLine replaces each group that has lines of code by its changes, so that every change is shown at its own line.
func apartByLine(groups []finding.Finding) (changes []finding.Finding) {
	for _, group := range groups {
		if group.Source.IsKnown() {
			changes = append(changes, group.Each()...)
		} else {
			changes = append(changes, group)
		}
	}
	return changes
}
