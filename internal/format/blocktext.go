package format

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"topolens/analyzer"
	"topolens/internal/analysis/compare"
	"topolens/internal/analysis/finding"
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
	t.WriteString("\n  ")
	if source := first.CurrentSource(); source.IsKnown() {
		t.WriteString(source.String() + ": ")
	} else if first.File != "" {
		fmt.Fprintf(t, "%s:%d: ", words.OnOneLine(first.File), max(1, first.Line))
	}
	fmt.Fprintf(t, "%s: %s\n", outcomeInWords(first), first.Kind)
	t.paragraph("    ", b.lead())
	d := b.digest(t.limit(most), t.printed)
	for i, item := range d.items {
		if item.source.IsKnown() {
			item.message = item.withSource(words.OnOneLine)
		} else if first.File != "" && first.Why != "" { // Only findings have a Why. The line of a change may be in either version.
			item.message = fmt.Sprintf("Line %d: %s", item.line, item.message)
		}
		lead := fmt.Sprintf("    %d. ", i+1)
		t.paragraph(lead, item.message)
		t.details(strings.Repeat(" ", len(lead)), item.details)
	}
	for _, note := range d.notes {
		t.paragraph("    ", note)
	}
	if d.unlisted > 0 {
		fmt.Fprintf(t, "    Use --verbose to list %d more.\n", d.unlisted)
	}
	advice := labelled{"Fix", d.fix}
	if first.Accepted != "" {
		advice = labelled{"Reason", first.Accepted}
	}
	t.details("    ", append(d.details, labelled{"Why", d.why}, advice))
	if len(d.additions) > 0 {
		t.WriteString("\n      " + strings.Join(d.additions, "\n      ") + "\n")
	}
	if len(d.commands) > 0 {
		t.WriteString("    " + b.commandLabel + ":\n      " + strings.Join(d.commands, "\n      ") + "\n")
	}
}

var numberedNode = regexp.MustCompile("\\w #\u200b?(\\d+)")

// These end the sentence of aboutNumbers.
const (
	ofOneVersion  = " in the description."
	ofTwoVersions = ". It is from the new description, unless the sentence is about the old version."
)

// withHowToGetLines adds a sentence to where, if a snapshot lacks its sources file. A fresh clone does, because Git ignores that file.
func withHowToGetLines(where string, analyses ...*analyzer.Analysis) string {
	for _, a := range analyses {
		if a.Topology.Snapshot != nil && !a.Topology.HasSources() {
			return where + " To see your lines of code instead, run topolens capture. It writes the snapshot's missing .sources file."
		}
	}
	return where
}

// aboutNumbers says what a name such as "filter #7" means. It is blank if the text has no such name.
func aboutNumbers(text, where string) string {
	found := numberedNode.FindStringSubmatch(text)
	if found == nil {
		return ""
	}
	return "#" + found[1] + " is the number at the end of a node's name" + where
}

func (t *terminal) explainNumbers(where string) {
	if sentence := aboutNumbers(t.String(), where); sentence != "" {
		t.WriteByte('\n')
		t.paragraph("  ", sentence)
	}
}

func (t *terminal) details(indent string, details []labelled) {
	for _, detail := range details {
		if detail.text != "" {
			t.paragraph(indent+detail.label+": ", detail.text)
		}
	}
}

// changes prints the blocks. Unless the answer is verbose, it sums up the compatible edits.
func (t *terminal) changes(blocks []block) {
	var pipelines []finding.Finding
	var editRules []string
	if !t.verbose {
		for _, b := range blocks {
			if compare.IsEdit(b.items[0].Finding) {
				editRules = append(editRules, b.items[0].Kind)
			}
		}
		blocks, pipelines = withoutEdits(blocks)
	}
	for _, b := range blocks {
		t.block(b, mostListed)
	}
	if len(pipelines) > 0 {
		t.WriteString("\n  compatible: " + strings.Join(editRules, ", ") + "\n")
		if len(blocks) > 0 {
			t.WriteString("    These edits may cause the changes above. Apart from that, they need no action.\n")
		}
	}
	for _, sum := range pipelines[:min(len(pipelines), mostListed)] {
		item := listedItem{source: sum.CurrentSource(), message: t.printed.unprinted(sum.Message)}
		t.paragraph("    - ", item.withSource(words.OnOneLine))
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
