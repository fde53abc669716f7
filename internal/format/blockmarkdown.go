package format

import (
	"fmt"
	"strings"

	"topolens/internal/analysis/compare"
	"topolens/internal/util/words"
)

// blocksAsMarkdown prints no more than so many blocks, and so many items of each.
func blocksAsMarkdown(blocks []block, mostBlocks, mostItems int, withFixes bool) string {
	var out strings.Builder
	printed := sentenceSet{}
	for n, b := range blocks {
		if n == mostBlocks {
			rest := 0
			for _, b := range blocks[n:] {
				rest += len(b.items)
			}
			fmt.Fprintf(&out, "- and %d more of other rules\n", rest)
			break
		}
		first := b.items[0]
		place := ""
		if source := first.CurrentSource(); source.IsKnown() && (len(b.items) == 1 || mostItems == 0) {
			place = " at " + code(source.String())
		}
		fmt.Fprintf(&out, "- **%s** `%s`%s: %s\n", outcomeInWords(first), first.Kind, place, prose(short(b.lead())))
		d := b.digest(mostItems, printed)
		for i, item := range d.items {
			lead := fmt.Sprintf("  %d. ", i+1)
			out.WriteString(lead + prose(short(item.withSource(words.Quote))) + "\n")
			detailsAsMarkdown(&out, strings.Repeat(" ", len(lead)), item.details)
		}
		for _, note := range d.notes {
			fmt.Fprintf(&out, "  - %s\n", prose(note))
		}
		if d.unlisted > 0 && mostItems > 0 {
			fmt.Fprintf(&out, "  - and %d more\n", d.unlisted)
		}
		if !withFixes {
			continue
		}
		detailsAsMarkdown(&out, "  ", append(d.details, labelled{"Why", d.why}))
		if first.Accepted != "" {
			fmt.Fprintf(&out, "  - Reason: %s\n", code(short(first.Accepted)))
		} else if d.fix != "" {
			fmt.Fprintf(&out, "  - Fix: %s\n", withPin(short(d.fix), first.Pin))
		}
		if len(d.additions) > 0 && (len(b.items) == 1 || mostItems > 0) {
			out.WriteString(fenced("    ", d.additions))
		}
		for _, command := range d.commands {
			fmt.Fprintf(&out, "  - %s: %s\n", b.commandLabel, code(command))
		}
	}
	return out.String()
}

// fenced sets lines as a block of code inside a list item.
func fenced(indent string, lines []string) string {
	text := words.Printable(strings.Join(lines, "\n"+indent))
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return indent + fence + "\n" + indent + text + "\n" + indent + fence + "\n"
}

func detailsAsMarkdown(out *strings.Builder, indent string, details []labelled) {
	for _, detail := range details {
		if detail.text != "" {
			fmt.Fprintf(out, "%s- %s: %s\n", indent, detail.label, prose(detail.text))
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

// stepsAsMarkdown prints each step with its note, and no more than so many of its items.
func stepsAsMarkdown(steps []compare.Step, most int) string {
	var out strings.Builder
	for i, step := range steps {
		fmt.Fprintf(&out, "%d. %s\n", i+1, prose(joinSentences(step.Text, step.Note)))
		for _, item := range step.Items[:min(most, len(step.Items))] {
			fmt.Fprintf(&out, "    - %s\n", code(item))
		}
		if more := len(step.Items) - most; more > 0 {
			fmt.Fprintf(&out, "    - and %d more, which `topolens check --verbose` prints\n", more)
		}
	}
	return out.String()
}

// folded puts Markdown in a section that the reader opens. It is blank if the Markdown is blank.
func folded(summary, markdown string) string {
	if markdown == "" {
		return ""
	}
	return "\n<details><summary>" + summary + "</summary>\n\n" + markdown + "\n</details>\n"
}
