// Package format writes the answers of package report as text, Markdown, JSON, SARIF and CSV.
package format

import (
	"fmt"
	"strings"

	"topolens/internal/analysis/finding"
	"topolens/internal/util/words"
	"topolens/report"
)

// mostListed is how many of a long list a report for people spells out.
const mostListed = 10

const nothingToFlag = "Nothing to flag. What is listed below was not checked."

type figure struct {
	label string
	value int
}

func figuresOf(r *report.Report) []figure {
	s := r.Summary
	return []figure{
		{"Sub-topologies", s.SubTopologies},
		{"Round trips, longest path", s.RoundTrips},
		{"Repartition topics", s.RepartitionTopics},
		{"Changelog topics, expected", s.ChangelogTopics},
		{"Global stores", s.GlobalStores},
		{"Inputs", s.Inputs},
		{"Outputs", s.Outputs},
	}
}

// Text writes the reports for a terminal.
func Text(reports []*report.Report) string {
	parts := make([]string, len(reports))
	for i, r := range reports {
		parts[i] = textOf(r)
	}
	return strings.Join(parts, "\n")
}

func textOf(r *report.Report) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s (%s:%d)", r.Name, r.File, r.Line)
	if !r.Complete {
		out.WriteString(" INCOMPLETE")
	}
	out.WriteString("\n\n")
	for _, figure := range figuresOf(r) {
		fmt.Fprintf(&out, "  %-27s %4d\n", figure.label, figure.value)
	}
	out.WriteByte('\n')
	paragraph(&out, "  ", r.Meaning)

	out.WriteString("\nSizing\n")
	paragraph(&out, "  ", r.Sizing.Meaning)
	for _, sub := range r.Analysis.Topology.SubTopologies {
		if sub.Global {
			continue
		}
		tasks := r.Analysis.Tasks(sub).String()
		if r.Analysis.Tasks(sub).Expected() == nil {
			tasks = r.Analysis.Tasks(sub).FullFormula()
		}
		fmt.Fprintf(&out, "  %-18s tasks: %s\n", sub.Title(), tasks)
	}

	if len(r.InternalTopics) > 0 {
		out.WriteString("\nInternal topics\n")
	}
	for _, topic := range r.InternalTopics {
		fmt.Fprintf(&out, "  %-13s %s  (partitions: %s)\n", topic.Kind, topic.Name, topic.Count)
	}

	findingsAsText(r, &out)
	if len(r.Ignored) > 0 {
		out.WriteString("\n  Ignored, by topolens.yaml: " + words.Count(len(r.Ignored), "finding") + ".\n")
	}

	out.WriteString("\nWhat this text cannot show\n")
	for _, unknown := range r.Unknowns {
		paragraph(&out, "  - ", unknown.About+". "+unknown.Note)
	}
	out.WriteString("  To correct an assumption, see topolens analyze --help.\n")
	return out.String()
}

func findingsAsText(r *report.Report, out *strings.Builder) {
	out.WriteString("\nFindings\n")
	if len(r.Findings) == 0 {
		out.WriteString("  " + nothingToFlag + "\n")
	}
	for i, f := range r.Findings {
		if i > 0 {
			out.WriteByte('\n')
		}
		fmt.Fprintf(out, "  %s:%d: %s: %s\n", r.File, f.Line, f.Severity, f.Kind)
		paragraph(out, "    ", f.Message)
		for n, o := range f.Items {
			if n == mostListed && f.Severity == finding.Info {
				fmt.Fprintf(out, "      and %d more; --format json lists them all\n", len(f.Items)-n)
				break
			}
			paragraph(out, fmt.Sprintf("      line %d: ", o.Line), withOwnFix(f, o))
		}
		paragraph(out, "    Why: ", f.Why)
		paragraph(out, "    Fix: ", f.Fix)
	}
}

// withOwnFix leaves out the fixes of an info, which nobody has to act on.
func withOwnFix(group finding.Finding, o finding.Finding) string {
	if group.Severity == finding.Info {
		return o.Message
	}
	return strings.TrimSpace(o.Message + " " + o.Fix)
}

// paragraph fills lines with text, after a lead that later lines are indented to match.
func paragraph(out *strings.Builder, lead, text string) {
	const width = 100
	for _, line := range words.Wrap(words.OnOneLine(text), width-len(lead)) {
		out.WriteString(lead + line + "\n")
		lead = strings.Repeat(" ", len(lead))
	}
}
