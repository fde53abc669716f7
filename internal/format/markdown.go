package format

import (
	"fmt"
	"regexp"
	"strings"

	"topolens/internal/analysis/finding"
	"topolens/internal/util/words"
	"topolens/report"
)

// code sets a user's name as a code span, in which no markup, link or mention is read.
func code(name string) string {
	fence := "`"
	for strings.Contains(name, fence) {
		fence += "`"
	}
	name = words.Printable(strings.NewReplacer("\n", " ", "\r", " ").Replace(name))
	if strings.HasPrefix(name, "`") || strings.HasSuffix(name, "`") {
		name = " " + name + " "
	}
	return fence + name + fence
}

// cell keeps a table's column from ending early.
func cell(markdown string) string { return strings.ReplaceAll(markdown, "|", `\|`) }

var (
	quotedName = regexp.MustCompile(`“[^”]*”`)
	// A name that holds a closing quote spills into the prose, so the prose is made inert too.
	inert = strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "<", "&lt;", ">", "&gt;", "&", "&amp;",
		"~", `\~`, "$", `\$`, "@", "@\u200b", "#", "#\u200b", "://", ":\u200b//", "www.", "www\u200b.")
)

// prose writes a message with its quoted names as code.
func prose(message string) string {
	message = words.Printable(message)
	var out strings.Builder
	end := 0
	for _, span := range quotedName.FindAllStringIndex(message, -1) {
		out.WriteString(inert.Replace(message[end:span[0]]))
		out.WriteString(code(message[span[0]+len("“") : span[1]-len("”")]))
		end = span[1]
	}
	return out.String() + inert.Replace(message[end:])
}

// Markdown writes the reports for a pull request or a wiki.
func Markdown(reports []*report.Report) string {
	var out strings.Builder
	for _, r := range reports {
		markdown(r, &out)
	}
	return strings.TrimSuffix(out.String(), "\n")
}

func markdown(r *report.Report, out *strings.Builder) {
	fmt.Fprintf(out, "## Topology %s\n\n", code(r.Name))
	if !r.Complete {
		out.WriteString("**This description is incomplete.**\n\n")
		for _, problem := range r.Problems[:min(len(r.Problems), mostListed)] {
			fmt.Fprintf(out, "- Line %d: %s\n", problem.Line, prose(problem.Message))
		}
		out.WriteByte('\n')
	}
	var labels, values string
	for _, figure := range figuresOf(r) {
		labels += " " + figure.label + " |"
		values += fmt.Sprintf(" %d |", figure.value)
	}
	fmt.Fprintf(out, "|%s\n|%s\n|%s\n\n", labels, strings.Repeat("--:|", len(figuresOf(r))), values)
	fmt.Fprintf(out, "%s\n\n%s\n\n", prose(r.Meaning), prose(r.Sizing.Meaning))

	if len(r.InternalTopics) > 0 {
		out.WriteString("### Internal topics\n\n| Topic | Kind | Partitions |\n|---|---|---|\n")
		for _, topic := range r.InternalTopics {
			fmt.Fprintf(out, "| %s | %s | %s |\n", cell(code(topic.Name)), topic.Kind, cell(prose(topic.Count.String())))
		}
		out.WriteByte('\n')
	}

	out.WriteString("### Findings\n\n")
	if len(r.Findings) == 0 {
		out.WriteString(nothingToFlag + "\n")
	}
	for _, f := range r.Findings {
		fmt.Fprintf(out, "- **%s** `%s`, line %d: %s\n", f.Severity, f.Kind, f.Line, prose(f.Message))
		if f.Severity != finding.Info {
			fmt.Fprintf(out, "  - Why: %s\n  - Fix: %s\n", prose(f.Why), prose(f.Fix))
			for _, o := range f.Items {
				fmt.Fprintf(out, "  - Line %d: %s\n", o.Line, prose(withOwnFix(f, o)))
			}
		}
	}

	if len(r.Ignored) > 0 {
		fmt.Fprintf(out, "\nIgnored, by topolens.yaml: %d.\n", len(r.Ignored))
	}

	out.WriteString("\n### What this text cannot show\n\n")
	for _, unknown := range r.Unknowns {
		fmt.Fprintf(out, "- **%s.** %s\n", unknown.About, prose(unknown.Note))
	}
	out.WriteByte('\n')
}
