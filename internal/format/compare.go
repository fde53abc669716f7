package format

import (
	"fmt"
	"math"
	"strings"

	"topolens/internal/analysis/compare"
	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/gate"
	"topolens/report"
)

// place is the file and line that a change is best shown at.
func place(c *report.Comparison, change finding.Finding) string {
	if change.Line == 0 && change.OldLine > 0 {
		return fmt.Sprintf("%s:%d", c.Old.File, change.OldLine)
	}
	return fmt.Sprintf("%s:%d", c.New.File, max(1, change.Line))
}

// CompareText writes the comparison for a terminal.
func CompareText(c *report.Comparison) string {
	var out strings.Builder
	paragraph(&out, strings.ToUpper(string(c.Verdict))+": ", c.Meaning)
	if c.Cut != nil {
		out.WriteByte('\n')
		paragraph(&out, "", c.Cut.Message)
	}
	for _, change := range c.Changes {
		fmt.Fprintf(&out, "\n  %s: %s: %s\n", place(c, change), change.Severity, change.Kind)
		paragraph(&out, "    ", change.Message)
		for _, item := range change.Items {
			paragraph(&out, "    - ", strings.TrimSpace(item.Message+" "+ownFix(item)))
		}
		if change.Fix != "" {
			paragraph(&out, "    Fix: ", change.Fix)
		}
	}
	out.WriteString("\nDeploy plan\n")
	stepsAsText(&out, "", c.Steps)
	out.WriteByte('\n')
	paragraph(&out, "", c.Unknown)
	return out.String()
}

func stepsAsText(out *strings.Builder, indent string, steps []compare.Step) {
	for i, step := range steps {
		paragraph(out, fmt.Sprintf("%s  %d. ", indent, i+1), step.Text)
		for _, item := range step.Items {
			out.WriteString(indent + "       " + item + "\n")
		}
	}
}

// stepsAsMarkdown lists so many items of each step.
func stepsAsMarkdown(out *strings.Builder, steps []compare.Step, most int) {
	for i, step := range steps {
		fmt.Fprintf(out, "%d. %s\n", i+1, prose(step.Text))
		for _, item := range step.Items[:min(most, len(step.Items))] {
			fmt.Fprintf(out, "    - %s\n", code(item))
		}
		if more := len(step.Items) - most; more > 0 {
			fmt.Fprintf(out, "    - and %d more, which `topolens check` prints\n", more)
		}
	}
}

// withPin sets the call in a fix as code.
func withPin(fix, pin string) string {
	if before, after, pins := strings.Cut(fix, pin); pins && pin != "" {
		return prose(before) + code(pin) + prose(after)
	}
	return prose(fix)
}

// ownFix leaves out an item's pin, which the plan lists with the others.
func ownFix(item finding.Finding) string {
	if item.Pin != "" {
		return ""
	}
	return item.Fix
}

// CompareMarkdown writes the comparison as a pull-request comment. Nothing is cut; a long list of items is folded.
func CompareMarkdown(c *report.Comparison) string {
	var out strings.Builder
	fmt.Fprintf(&out, "## Topology change: %s\n\n%s\n\n", c.Verdict, prose(c.Meaning))
	if c.Cut != nil {
		fmt.Fprintf(&out, "**%s**\n\n", prose(c.Cut.Message))
	}
	for _, change := range c.Changes {
		fmt.Fprintf(&out, "- **%s** `%s`: %s\n", change.Severity, change.Kind, prose(change.Message))
		if change.Fix != "" {
			fmt.Fprintf(&out, "  - Fix: %s\n", withPin(change.Fix, change.Pin))
		}
		folds := len(change.Items) > mostListed
		if folds {
			fmt.Fprintf(&out, "\n  <details><summary>All %d</summary>\n\n", len(change.Items))
		}
		for _, item := range change.Items {
			fmt.Fprintf(&out, "  - %s\n", prose(strings.TrimSpace(item.Message+" "+ownFix(item))))
		}
		if folds {
			out.WriteString("\n  </details>\n\n")
		}
	}
	out.WriteString("\n### Deploy plan\n\n")
	stepsAsMarkdown(&out, c.Steps, math.MaxInt)
	return out.String() + "\n" + prose(c.Unknown) + "\n"
}

// CompareSARIF writes the comparison for code scanning. Every result lies in the new file, as the old is seldom in the repository.
func CompareSARIF(c *report.Comparison) (string, error) {
	log := newSARIFLog(finding.Rules(finding.TwoVersions), gate.CompareRules())
	for _, change := range c.Changes {
		lines := []string{strings.TrimSpace(change.Message + " " + change.Fix)}
		for _, item := range change.Items {
			lines = append(lines, strings.TrimSpace(item.Message+" "+item.Fix))
		}
		if c.Cut != nil { // an alert is read by itself
			lines = append(lines, c.Cut.Message)
		}
		log.result(change.Kind, change.Severity, strings.Join(lines, "\n"), c.New.File, lineInFile(change.Line, c.New), change.Subjects)
	}
	return log.write()
}
