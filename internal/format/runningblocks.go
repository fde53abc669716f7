package format

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/running"
	"topolens/internal/util/words"
)

// ruleBlock is all the findings of one rule in an inspection, arranged so that the text they share is printed once.
type ruleBlock struct {
	rule     string
	severity finding.Severity // of the worst finding
	// items has the paragraphs of each finding. Shared paragraphs come before or after them.
	before, after []blockParagraph
	items         [][]blockParagraph

	commandLabel string
	commands     []string
}

// blockParagraph is a text with a label such as "Fix: ". The label may be blank.
type blockParagraph struct{ label, text string }

// ruleBlocksOf groups findings by rule. The findings must be sorted with the worst first.
func ruleBlocksOf(findings []finding.Finding, listFiles func([]string) string) (blocks []ruleBlock) {
	var rules []string
	byRule := map[string][]finding.Finding{}
	for _, f := range findings {
		if byRule[f.Kind] == nil {
			rules = append(rules, f.Kind)
		}
		byRule[f.Kind] = append(byRule[f.Kind], f)
	}
	for _, rule := range rules {
		blocks = append(blocks, newRuleBlock(byRule[rule], listFiles))
	}
	return blocks
}

func newRuleBlock(findings []finding.Finding, listFiles func([]string) string) ruleBlock {
	b := ruleBlock{rule: findings[0].Kind, severity: findings[0].Severity, commandLabel: "Command"}
	// The Why of a failure is its own cause, and its command reads the record that failed.
	isFailure := running.QuestionOf(findings[0]) == running.Failed
	if isFailure {
		b.commandLabel = "To read the record"
	}
	hasOtherFiles := func(f finding.Finding) bool { return !slices.Equal(f.Files, findings[0].Files) }
	sharesFiles := !slices.ContainsFunc(findings, hasOtherFiles)

	sentences := make([][]blockParagraph, len(findings))
	var whys, fixes, repeats sharedTexts
	for i, f := range findings {
		sentences[i] = splitIntoSentences("", f.Message)
		if isFailure {
			sentences[i] = append(sentences[i], splitIntoSentences("Cause: ", f.Why)...)
		} else {
			whys.add(blockParagraph{"Why: ", f.Why}, i)
		}
		for _, sentence := range sentences[i] {
			repeats.add(sentence, i)
		}
		fixes.add(blockParagraph{"Fix: ", f.Fix}, i)
		if f.Command != "" && !slices.Contains(b.commands, f.Command) {
			b.commands = append(b.commands, f.Command)
		}
	}

	// A sentence that only two findings have is easier to read in place.
	isShared := func(sentence blockParagraph) bool { return len(repeats.findings[sentence]) > 2 }
	for _, sentence := range repeats.texts {
		switch {
		case !isShared(sentence):
		case sentences[repeats.findings[sentence][0]][0] == sentence:
			b.before = append(b.before, repeats.withScope(sentence, len(findings)))
		default:
			b.after = append(b.after, repeats.withScope(sentence, len(findings)))
		}
	}
	for i, f := range findings {
		item := joinSentences(slices.DeleteFunc(sentences[i], isShared))
		if !sharesFiles && needsFrom(f) {
			item = append(item, blockParagraph{"From: ", listFiles(f.Files)})
		}
		if len(item) == 0 {
			item = []blockParagraph{{"", "This finding has no other details."}}
		}
		if f.Severity != b.severity {
			item[0].text = "(" + string(f.Severity) + ") " + item[0].text
		}
		b.items = append(b.items, item)
	}
	if sharesFiles && slices.ContainsFunc(findings, needsFrom) {
		b.after = append(b.after, blockParagraph{"From: ", listFiles(findings[0].Files)})
	}
	for _, shared := range []sharedTexts{whys, fixes} {
		for _, text := range shared.texts {
			b.after = append(b.after, shared.withScope(text, len(findings)))
		}
	}
	return b
}

// needsFrom reports whether the finding comes from a file that its message does not name.
func needsFrom(f finding.Finding) bool {
	return slices.ContainsFunc(f.Files, func(file string) bool { return !strings.Contains(f.Message, words.Quote(file)) })
}

// sharedTexts lists distinct texts in their first order, with the indexes of the findings that have each text.
type sharedTexts struct {
	texts    []blockParagraph
	findings map[blockParagraph][]int
}

func (s *sharedTexts) add(p blockParagraph, index int) {
	if p.text == "" || slices.Contains(s.findings[p], index) {
		return
	}
	if s.findings == nil {
		s.findings = map[blockParagraph][]int{}
	}
	if s.findings[p] == nil {
		s.texts = append(s.texts, p)
	}
	s.findings[p] = append(s.findings[p], index)
}

// withScope says which findings a text applies to. A labelled text that applies to all of them needs no scope.
func (s *sharedTexts) withScope(p blockParagraph, total int) blockParagraph {
	indexes := s.findings[p]
	if len(indexes) == total {
		if p.label == "" {
			p.text = "(all findings) " + p.text
		}
		return p
	}
	numbers := make([]string, len(indexes))
	for i, index := range indexes {
		numbers[i] = strconv.Itoa(index + 1)
	}
	p.text = "(" + words.Noun(len(indexes), "finding") + " " + strings.Join(numbers, ", ") + ") " + p.text
	return p
}

// splitIntoSentences gives the label to the first sentence. It never splits inside curly quotes.
func splitIntoSentences(label, text string) (sentences []blockParagraph) {
	start := 0
	isQuoted := false
	for at, r := range text {
		switch {
		case r == '“' || r == '”':
			isQuoted = r == '“'
		case !isQuoted && strings.HasPrefix(text[at:], ". "):
			sentences = append(sentences, blockParagraph{label, text[start : at+1]})
			label = ""
			start = at + len(". ")
		}
	}
	return append(sentences, blockParagraph{label, text[start:]})
}

// joinSentences starts a new paragraph at each label.
func joinSentences(sentences []blockParagraph) (paragraphs []blockParagraph) {
	for _, sentence := range sentences {
		if len(paragraphs) == 0 || sentence.label != "" {
			paragraphs = append(paragraphs, sentence)
		} else {
			paragraphs[len(paragraphs)-1].text += " " + sentence.text
		}
	}
	return paragraphs
}

func (b ruleBlock) writeText(out *strings.Builder) {
	const indent = "    "
	count := ""
	if len(b.items) > 1 {
		count = " (" + words.Count(len(b.items), "finding") + ")"
	}
	fmt.Fprintf(out, "\n  %s: %s%s\n", b.severity, b.rule, count)
	for _, p := range b.before {
		paragraph(out, indent+p.label, p.text)
	}
	for i, item := range b.items {
		lead := indent
		if len(b.items) > 1 {
			lead += strconv.Itoa(i+1) + ". "
		}
		for _, p := range item {
			paragraph(out, lead+p.label, p.text)
			lead = strings.Repeat(" ", len(lead))
		}
	}
	for _, p := range b.after {
		paragraph(out, indent+p.label, p.text)
	}
	if len(b.commands) > 0 {
		out.WriteString(indent + b.commandLabel + ":\n")
	}
	for _, command := range b.commands {
		out.WriteString(indent + "  " + command + "\n")
	}
}

func (b ruleBlock) writeMarkdown(out *strings.Builder) {
	bullets := func(indent string, paragraphs []blockParagraph) {
		for _, p := range paragraphs {
			out.WriteString(indent + "- " + p.label + prose(p.text) + "\n")
		}
	}
	fmt.Fprintf(out, "\n- **%s** `%s`: ", b.severity, b.rule)
	if len(b.items) > 1 {
		out.WriteString(words.Count(len(b.items), "finding") + "\n")
	}
	bullets("  ", b.before)
	for i, item := range b.items {
		lead := ""
		if len(b.items) > 1 {
			lead = "  " + strconv.Itoa(i+1) + ". "
		}
		out.WriteString(lead + item[0].label + prose(item[0].text) + "\n")
		bullets(strings.Repeat(" ", max(2, len(lead))), item[1:])
	}
	bullets("  ", b.after)
	for _, command := range b.commands {
		fmt.Fprintf(out, "  - %s: %s\n", b.commandLabel, code(command))
	}
}
