package report

import (
	"encoding/json"
	"fmt"
	"strings"

	"topolens/analyzer"
	"topolens/internal/words"
)

// mostListed is how many of a long list a report for people spells out.
const mostListed = 10

const nothingToFlag = "Nothing to flag. What is listed below was not checked."

// JSON writes the reports as one document.
func JSON(reports []*Report) (string, error) { return indented(object{"topologies": reports}) }

func indented(document any) (string, error) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(document)
	return out.String(), err
}

type figure struct {
	label string
	value int
}

func (r *Report) figures() []figure {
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
func Text(reports []*Report) string {
	parts := make([]string, len(reports))
	for i, r := range reports {
		parts[i] = r.text()
	}
	return strings.Join(parts, "\n")
}

func (r *Report) text() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s (%s:%d)", r.Name, r.File, r.Line)
	if !r.Complete {
		out.WriteString(" INCOMPLETE")
	}
	out.WriteString("\n\n")
	for _, figure := range r.figures() {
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

	r.findingsAsText(&out)

	out.WriteString("\nWhat this text cannot show\n")
	for _, unknown := range r.Unknowns {
		paragraph(&out, "  - ", unknown.About+". "+unknown.Note)
	}
	out.WriteString("  To correct an assumption, see topolens analyze --help.\n")
	return out.String()
}

func (r *Report) findingsAsText(out *strings.Builder) {
	out.WriteString("\nFindings\n")
	if len(r.Findings) == 0 {
		out.WriteString("  " + nothingToFlag + "\n")
	}
	for i, finding := range r.Findings {
		if i > 0 {
			out.WriteByte('\n')
		}
		fmt.Fprintf(out, "  %s:%d: %s: %s\n", r.File, finding.Line, finding.Severity, finding.Rule)
		paragraph(out, "    ", finding.Message)
		for n, o := range finding.Occurrences {
			if n == mostListed && finding.Severity == analyzer.Info {
				fmt.Fprintf(out, "      and %d more; --format json lists them all\n", len(finding.Occurrences)-n)
				break
			}
			paragraph(out, fmt.Sprintf("      line %d: ", o.Line), withOwnFix(finding, o))
		}
		paragraph(out, "    Why: ", finding.Why)
		paragraph(out, "    Fix: ", finding.Fix)
	}
}

// withOwnFix leaves out the fixes of an info, which nobody has to act on.
func withOwnFix(group analyzer.Finding, o analyzer.Occurrence) string {
	if group.Severity == analyzer.Info {
		return o.Message
	}
	return strings.TrimSpace(o.Message + " " + o.Fix)
}

// paragraph fills lines with text, after a lead that later lines are indented to match.
func paragraph(out *strings.Builder, lead, text string) {
	const width = 100
	for _, line := range words.Wrap(text, width-len(lead)) {
		out.WriteString(lead + line + "\n")
		lead = strings.Repeat(" ", len(lead))
	}
}
