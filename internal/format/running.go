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

// RunningJSON writes the report on a running application as one document.
func RunningJSON(r *running.Report) (string, error) { return jsonfile.Indented(r) }

func nameOf(r *running.Report) string {
	if r.ID == "" {
		return "an application whose id is unknown"
	}
	return words.Quote(r.ID)
}

func assumedInWords(r *running.Report) string {
	var figures []string
	for _, a := range r.Assumed {
		if a.Value != nil && a.Input == "" {
			figures = append(figures, fmt.Sprintf("%s: %g", a.Label, *a.Value))
		}
	}
	return "Assumed: " + strings.Join(figures, "; ") + "."
}

// labelOfWhy is the word before a finding's Why. That of a failure is its cause.
func labelOfWhy(f finding.Finding) string {
	if running.QuestionOf(f) == running.Failed {
		return "Cause"
	}
	return "Why"
}

// RunningText writes it for a terminal.
func RunningText(r *running.Report) string {
	var out strings.Builder
	fmt.Fprintf(&out, "Inspection of %s, from %s\n\n", nameOf(r), words.Count(len(r.Files), "file"))
	for _, h := range Headlines(r) {
		fmt.Fprintf(&out, "  %-18s %s\n", h.Label, h.Text)
	}
	for _, s := range Sections(r) {
		out.WriteString("\n" + s.Question + "\n")
		paragraph(&out, "  ", s.Answer)
		for _, f := range s.Findings {
			fmt.Fprintf(&out, "\n  %s: %s\n", f.Severity, f.Kind)
			paragraph(&out, "    ", f.Message)
			paragraph(&out, "    "+labelOfWhy(f)+": ", f.Why)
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
			paragraph(&out, "  ", assumedInWords(r)+" To change one, see topolens inspect --help.")
		}
	}
	if len(r.Missing) > 0 {
		out.WriteString("\nWhat would tell more\n")
	}
	for _, m := range r.Missing {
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
func RunningMarkdown(r *running.Report) string {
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
	fmt.Fprintf(&out, "## Inspection of %s\n\n", prose(nameOf(r)))
	var labels, values []string
	for _, h := range Headlines(r) {
		labels = append(labels, h.Label)
		values = append(values, prose(h.Text))
	}
	heading(labels...)
	row(values...)
	for _, s := range Sections(r) {
		fmt.Fprintf(&out, "\n### %s\n\n%s\n", s.Question, prose(s.Answer))
		for _, f := range s.Findings {
			fmt.Fprintf(&out, "\n- **%s** `%s`: %s\n", f.Severity, f.Kind, prose(f.Message))
			fmt.Fprintf(&out, "  - %s: %s\n  - Fix: %s\n", labelOfWhy(f), prose(f.Why), prose(f.Fix))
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
			fmt.Fprintf(&out, "\n%s\n", prose(assumedInWords(r)))
		}
	}
	if r.LeavesOutMessages() {
		out.WriteString("\nThe messages in the logs are left out, as they may hold secrets or the data of records. " +
			"Read them at the lines given, or ask for them with `--with-messages`.\n")
	}
	if len(r.Missing) > 0 {
		out.WriteString("\n### What would tell more\n\n")
	}
	for _, m := range r.Missing {
		fmt.Fprintf(&out, "- %s: %s\n", m.Tells, code(m.Command))
	}
	return out.String()
}
