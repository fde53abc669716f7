package format

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/running"
	"topolens/internal/util/jsonfile"
	"topolens/internal/util/words"
)

// RunningJSON writes it as one document.
func RunningJSON(in *running.Report) (string, error) { return jsonfile.Indented(in) }

func nameOf(in *running.Report) string {
	if in.ID == "" {
		return "an application whose id is unknown"
	}
	return words.Quote(in.ID)
}

func assumedInWords(in *running.Report) string {
	var figures []string
	for _, a := range in.Assumed {
		if a.Value != nil && a.Input == "" {
			figures = append(figures, fmt.Sprintf("%s: %g", a.Label, *a.Value))
		}
	}
	return "Assumed: " + strings.Join(figures, "; ") + "."
}

// leadOf is what a finding's Why is.
func leadOf(f finding.Finding) string {
	if running.QuestionOf(f) == running.Failed {
		return "Cause"
	}
	return "Why"
}

// RunningText writes it for a terminal.
func RunningText(in *running.Report) string {
	var out strings.Builder
	fmt.Fprintf(&out, "Inspection of %s, from %s\n\n", nameOf(in), words.Count(len(in.Files), "file"))
	for _, h := range Headlines(in) {
		fmt.Fprintf(&out, "  %-18s %s\n", h.Label, h.Text)
	}
	for _, s := range Sections(in) {
		out.WriteString("\n" + s.Question + "\n")
		paragraph(&out, "  ", s.Answer)
		for _, f := range s.Findings {
			fmt.Fprintf(&out, "\n  %s: %s\n", f.Severity, f.Kind)
			paragraph(&out, "    ", f.Message)
			paragraph(&out, "    "+leadOf(f)+": ", f.Why)
			paragraph(&out, "    Fix: ", f.Fix)
			if len(f.Files) > 0 {
				paragraph(&out, "    From: ", words.List(f.Files))
			}
			if f.Command != "" {
				out.WriteString("      " + f.Command + "\n")
			}
		}
		for _, t := range s.Tables {
			out.WriteByte('\n')
			columns := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
			fmt.Fprintln(columns, "  "+strings.Join(t.Columns, "\t"))
			for _, line := range t.Lines {
				fmt.Fprintln(columns, "  "+line.Name+"\t"+strings.Join(texts(line.Cells), "\t"))
			}
			_ = columns.Flush() // a Builder takes all
			paragraph(&out, "  ", t.Basis)
		}
		if s.ID == "cost" {
			paragraph(&out, "  ", assumedInWords(in)+" To change one, see topolens inspect --help.")
		}
	}
	if len(in.Missing) > 0 {
		out.WriteString("\nWhat would tell more\n")
	}
	for _, m := range in.Missing {
		fmt.Fprintf(&out, "  %s\n      %s\n", m.Tells, m.Command)
	}
	return out.String()
}

func texts(cells []Cell) []string {
	all := make([]string, len(cells))
	for i, c := range cells {
		all[i] = c.Text
	}
	return all
}

// RunningMarkdown writes it for an incident's notes.
func RunningMarkdown(in *running.Report) string {
	var out strings.Builder
	row := func(cells ...string) {
		for _, text := range cells {
			out.WriteString("| " + cell(text) + " ")
		}
		out.WriteString("|\n")
	}
	heading := func(columns ...string) {
		row(columns...)
		out.WriteString("|---" + strings.Repeat("|--:", len(columns)-1) + "|\n")
	}
	fmt.Fprintf(&out, "## Inspection of %s\n\n", prose(nameOf(in)))
	var labels, values []string
	for _, h := range Headlines(in) {
		labels, values = append(labels, h.Label), append(values, prose(h.Text))
	}
	heading(labels...)
	row(values...)
	for _, s := range Sections(in) {
		fmt.Fprintf(&out, "\n### %s\n\n%s\n", s.Question, prose(s.Answer))
		for _, f := range s.Findings {
			fmt.Fprintf(&out, "\n- **%s** `%s`: %s\n  - %s: %s\n  - Fix: %s\n", f.Severity, f.Kind, prose(f.Message), leadOf(f), prose(f.Why), prose(f.Fix))
			if f.Command != "" {
				fmt.Fprintf(&out, "  - Run: %s\n", code(f.Command))
			}
			if len(f.Files) > 0 {
				fmt.Fprintf(&out, "  - From: %s\n", prose(words.QuoteList(f.Files)))
			}
		}
		for _, t := range s.Tables {
			out.WriteByte('\n')
			heading(t.Columns...)
			for _, line := range t.Lines {
				cells := []string{code(line.Name)}
				for _, text := range texts(line.Cells) {
					cells = append(cells, prose(text))
				}
				row(cells...)
			}
			fmt.Fprintf(&out, "\n%s\n", prose(t.Basis))
		}
		if s.ID == "cost" {
			fmt.Fprintf(&out, "\n%s\n", prose(assumedInWords(in)))
		}
	}
	if in.LeavesOutMessages() {
		out.WriteString("\nThe messages in the logs are left out, as they may hold secrets or the data of records. " +
			"Read them at the lines given, or ask for them with `--with-messages`.\n")
	}
	if len(in.Missing) > 0 {
		out.WriteString("\n### What would tell more\n\n")
	}
	for _, m := range in.Missing {
		fmt.Fprintf(&out, "- %s: %s\n", m.Tells, code(m.Command))
	}
	return out.String()
}
