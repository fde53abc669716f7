package format

import (
	"fmt"
	"math"
	"strings"

	"topolens/internal/analysis/compare"
	"topolens/internal/util/words"
)

// mostListed is how many items of a long list a short answer prints.
const mostListed = 10

// terminal writes text for a terminal.
type terminal struct {
	strings.Builder
	verbose bool
	printed sentenceSet
}

func newTerminal(verbose bool) *terminal { return &terminal{verbose: verbose, printed: sentenceSet{}} }

// limit is the number of items to list, which --verbose lifts.
func (t *terminal) limit(most int) int {
	if t.verbose {
		return math.MaxInt
	}
	return most
}

func (t *terminal) paragraph(lead, text string) { paragraph(&t.Builder, lead, text) }

// paragraph fills lines with text, after a lead that later lines are indented to match.
func paragraph(out *strings.Builder, lead, text string) {
	const width = 100
	for _, line := range words.Wrap(words.OnOneLine(text), width-len(lead)) {
		out.WriteString(lead + line + "\n")
		lead = strings.Repeat(" ", len(lead))
	}
}

func (t *terminal) block(b block, most int) {
	first := b.items[0]
	fmt.Fprintf(t, "\n  %s:%d: %s: %s\n", words.OnOneLine(first.File), max(1, first.Line), outcomeInWords(first), first.Kind)
	t.paragraph("    ", b.lead())
	d := b.digest(t.limit(most), t.printed)
	for _, c := range d.clusters {
		for _, item := range c.items {
			lead := "    - "
			if item.Line > 0 && item.Why != "" { // Only findings have a Why. The lines of changes may be in either version.
				lead = fmt.Sprintf("    - line %d: ", item.Line)
			}
			t.paragraph(lead, item.Message)
			t.about(item.IsNew || item.Fails, item.About)
		}
		if c.note != "" {
			t.paragraph("      ", c.label()+c.note)
		}
	}
	if len(b.items) == 1 {
		t.about(first.IsNew || first.Fails, first.About)
	}
	if d.unlisted > 0 && most > 0 {
		fmt.Fprintf(t, "    - and %d more, which --verbose lists\n", d.unlisted)
	}
	if d.why != "" {
		t.paragraph("    Why: ", d.why)
	}
	if first.Accepted != "" {
		t.paragraph("    Reason: ", first.Accepted)
	} else if d.fix != "" {
		t.paragraph("    Fix: ", d.fix)
	}
}

// about prints the name that topolens ignore needs.
func (t *terminal) about(isWanted bool, about string) {
	if about != "" && (isWanted || t.verbose) {
		t.WriteString("      about: " + words.OnOneLine(about) + "\n")
	}
}

// changes prints the blocks. Unless the answer is verbose, it sums up the compatible edits.
func (t *terminal) changes(blocks []block) {
	var pipelines []string
	if !t.verbose {
		blocks, pipelines = withoutEdits(blocks)
	}
	for _, b := range blocks {
		t.block(b, mostListed)
	}
	if len(pipelines) > 0 {
		t.WriteString("\n  compatible: stateless operators\n")
	}
	for _, sum := range pipelines[:min(len(pipelines), mostListed)] {
		t.paragraph("    - ", t.printed.unprinted(sum))
	}
	if more := len(pipelines) - mostListed; more > 0 {
		fmt.Fprintf(t, "    - and edits in %s, which --verbose lists\n", words.Count(more, "more pipeline"))
	}
}

func (t *terminal) steps(indent string, steps []compare.Step) {
	for i, step := range steps {
		lead := fmt.Sprintf("%s  %d. ", indent, i+1)
		if step.Folded && !t.verbose {
			t.paragraph(lead, step.Text+" (See --verbose.)")
			continue
		}
		t.paragraph(lead, joinSentences(step.Text, step.Note))
		for _, item := range step.Items {
			t.WriteString(indent + "       " + item + "\n")
		}
	}
}
