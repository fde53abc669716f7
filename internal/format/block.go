package format

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"topolens/internal/analysis/compare"
	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/gate"
	"topolens/internal/util/words"
	"topolens/topology"
)

// block is the findings or changes of one rule that have the same outcome. Its Why and its Fix are printed once.
type block struct {
	items []gate.Item
	// groupFix is the advice for all items together. It is printed if their own fixes differ.
	groupFix string
	// details, if set, gives further lines about an item.
	details func(gate.Item) []labelled
	// commandLabel introduces the items' commands, which come after the Fix because it has their conditions.
	commandLabel string
}

// labelled is a line such as "From: pod-a.log".
type labelled struct{ label, text string }

// blocksOfFindings makes the blocks for findings or changes that are all in one file.
func blocksOfFindings(file string, findings []finding.Finding) []block {
	var items []gate.Item
	groupFixes := map[string]string{}
	for _, group := range findings {
		for _, f := range group.Each() {
			item := gate.Item{Finding: f, File: file}
			item.Why = cmp.Or(f.Why, group.Why)
			if len(group.Items) > 0 {
				item.Group = group.Message
				groupFixes[item.Group] = group.Fix
			}
			items = append(items, item)
		}
	}
	blocks := blocksOf(items)
	for i, b := range blocks {
		blocks[i].groupFix = cmp.Or(groupFixes[b.items[0].Group], b.groupFix)
	}
	return blocks
}

// blocksOf keeps the order in which the rules first appear.
func blocksOf(items []gate.Item) (blocks []block) {
	at := map[[3]string]int{}
	for _, item := range items {
		key := [3]string{item.Kind, outcomeInWords(item), item.Accepted}
		if _, isKnown := at[key]; !isKnown {
			at[key] = len(blocks)
			blocks = append(blocks, block{})
		}
		b := &blocks[at[key]]
		b.items = append(b.items, item)
		if item.Group != "" || item.Pin != "" {
			b.groupFix = finding.RuleByID(item.Kind).Fix
		}
	}
	return blocks
}

func outcomeInWords(item gate.Item) string {
	switch {
	case item.Fails:
		return string(item.Severity) + ", fails"
	case item.Accepted != "":
		return string(item.Severity) + ", accepted"
	}
	return string(item.Severity)
}

// withoutEdits separates the blocks of compatible edits, and sums those up in one sentence for each pipeline.
func withoutEdits(blocks []block) (others []block, pipelines []finding.Finding) {
	var edits []finding.Finding
	for _, b := range blocks {
		if !compare.IsEdit(b.items[0].Finding) {
			others = append(others, b)
			continue
		}
		for _, item := range b.items {
			edits = append(edits, item.Finding)
		}
	}
	return others, compare.SumUpEdits(edits)
}

// lead is the message of the only item, or else one sentence for all items.
func (b block) lead() string {
	first := b.items[0]
	isOutsideGroup := func(item gate.Item) bool { return item.Group != first.Group }
	switch {
	case len(b.items) == 1:
		return first.Message
	case first.Group != "" && !slices.ContainsFunc(b.items, isOutsideGroup):
		return first.Group
	}
	return b.title()
}

func (b block) title() string {
	rule := finding.RuleByID(b.items[0].Kind)
	switch {
	case len(b.items) == 1:
		return rule.Title + "."
	case rule.Many != "":
		return strconv.Itoa(len(b.items)) + " " + strings.TrimSuffix(rule.Many, ".") + "."
	}
	return strconv.Itoa(len(b.items)) + " findings: " + rule.Title + "."
}

// digest is what is printed of a block, with no sentence repeated.
type digest struct {
	items    []listedItem
	notes    []string   // the sentences that several items share, with the numbers of those items
	unlisted int        // the number of items that are left out
	details  []labelled // those that all items share
	why, fix string
	commands []string
	// additions are the manifests or commands of the listed items, as lines.
	additions []string
}

// listedItem has only what is particular to one item.
type listedItem struct {
	line    int
	source  topology.Location // in the current code
	message string
	details []labelled
}

// withSource starts the message with its line of code, unless the message names that line itself.
func (item listedItem) withSource(quote func(string) string) string {
	if !item.source.IsKnown() || namesLine(item.message, item.source) {
		return item.message
	}
	return quote(item.source.Short()) + ": " + item.message
}

func namesLine(message string, source topology.Location) bool {
	_, rest, isNamed := strings.Cut(message, " at "+source.Short())
	return isNamed && strings.TrimLeft(rest, "0123456789") == rest
}

// digest lists no more than so many items. It lists none if the block has only one, as that is the lead.
func (b block) digest(most int, printed sentenceSet) digest {
	var whys, commands []string
	for _, item := range b.items {
		whys = append(whys, item.Why)
		commands = append(commands, item.Command)
	}
	fix := b.sharedFix()
	d := digest{
		details:  b.sharedDetails(),
		why:      printed.unprinted(joinSentences(whys...)),
		fix:      printed.unprinted(fix),
		commands: slices.Compact(words.WithoutBlanks(commands)),
	}
	d.additions = additionsOf(b.items[:min(max(1, most), len(b.items))])
	if len(b.items) > 1 {
		listed := b.items[:min(most, len(b.items))]
		d.unlisted = len(b.items) - len(listed)
		d.items, d.notes = b.list(listed, fix, d.details)
	}
	return d
}

func additionsOf(items []gate.Item) (lines []string) {
	isListed := map[string]bool{"": true}
	for _, item := range items {
		if !isListed[item.Add] && item.Accepted == "" {
			lines = append(lines, strings.Split(item.Add, "\n")...)
		}
		isListed[item.Add] = true
	}
	return lines
}

// list moves each sentence that several items have into a note. It leaves out what the lead, the shared fix and the details say.
func (b block) list(items []gate.Item, sharedFix string, sharedDetails []labelled) (listed []listedItem, notes []string) {
	numbers := map[string][]string{} // of the items that have a sentence
	texts := make([][]string, len(items))
	for i, item := range items {
		texts[i] = sentences(item.Message)
		if item.Pin == "" { // The deploy plan lists the pins together.
			isShared := func(sentence string) bool { return strings.Contains(sharedFix, sentence) }
			texts[i] = append(texts[i], slices.DeleteFunc(sentences(item.Fix), isShared)...)
		}
		for _, sentence := range texts[i] {
			numbers[sentence] = append(numbers[sentence], strconv.Itoa(i+1))
		}
	}
	lead := short(b.lead())
	var scopes []string
	shared := map[string][]string{}
	for i, item := range items {
		var own []string
		for _, sentence := range texts[i] {
			if len(numbers[sentence]) == 1 {
				own = append(own, sentence)
				continue
			}
			isInLead := len(numbers[sentence]) == len(items) && strings.Contains(lead, sentence)
			if isInLead || numbers[sentence][0] != strconv.Itoa(i+1) {
				continue
			}
			scope := "For items " + strings.Join(numbers[sentence], ", ") + ": "
			if len(numbers[sentence]) == len(items) {
				scope = "For every item above: "
			}
			if shared[scope] == nil {
				scopes = append(scopes, scope)
			}
			shared[scope] = append(shared[scope], sentence)
		}
		if own == nil {
			own = texts[i][:1]
		}
		details := slices.DeleteFunc(b.detailsOf(item), func(detail labelled) bool { return slices.Contains(sharedDetails, detail) })
		listed = append(listed, listedItem{item.Line, item.CurrentSource(), joinSentences(own...), details})
	}
	for _, scope := range scopes {
		notes = append(notes, scope+joinSentences(shared[scope]...))
	}
	return listed, notes
}

func (b block) detailsOf(item gate.Item) []labelled {
	if b.details == nil {
		return nil
	}
	return slices.DeleteFunc(b.details(item), func(detail labelled) bool { return detail.text == "" })
}

func (b block) sharedDetails() []labelled {
	return slices.DeleteFunc(b.detailsOf(b.items[0]), func(detail labelled) bool {
		return slices.ContainsFunc(b.items, func(item gate.Item) bool { return !slices.Contains(b.detailsOf(item), detail) })
	})
}

// withDetails gives every block the function for its details.
func withDetails(blocks []block, details func(gate.Item) []labelled) []block {
	for i := range blocks {
		blocks[i].details = details
	}
	return blocks
}

// aboutOf is the detail that topolens ignore needs.
func aboutOf(item gate.Item) []labelled { return []labelled{{"about", item.About}} }

// sharedFix is the advice that applies to every item.
func (b block) sharedFix() string {
	first := b.items[0].Fix
	if !slices.ContainsFunc(b.items, func(item gate.Item) bool { return item.Fix != first }) {
		return first
	}
	common := slices.DeleteFunc(sentences(first), func(sentence string) bool {
		return slices.ContainsFunc(b.items, func(item gate.Item) bool { return item.Pin != "" || !strings.Contains(item.Fix, sentence) })
	})
	lead := b.groupFix
	if lead == "" && len(common) > 0 && common[0] != sentences(first)[0] {
		lead = "Apply the fix of each item above."
	}
	return joinSentences(append([]string{lead}, common...)...)
}

// sentenceSet has the sentences of Why and Fix that an answer has printed so far.
type sentenceSet map[string]bool

// unprinted drops the sentences that an earlier block has printed, such as the cost of a reset. It always keeps the first sentence.
func (printed sentenceSet) unprinted(text string) string {
	var kept []string
	for i, sentence := range sentences(text) {
		if i == 0 || !printed[sentence] {
			kept = append(kept, sentence)
		}
		printed[sentence] = true
	}
	return joinSentences(kept...)
}

// joinSentences joins texts, and drops the blank and the repeated ones.
func joinSentences(texts ...string) string {
	isJoined := map[string]bool{"": true}
	var kept []string
	for _, text := range texts {
		if isJoined[text] {
			continue
		}
		for _, sentence := range sentences(text) {
			if !isJoined[sentence] {
				kept = append(kept, sentence)
			}
			isJoined[sentence] = true
		}
		isJoined[text] = true
	}
	return strings.Join(kept, " ")
}

// sentences splits a text into at least one sentence. It does not split inside a quoted name or a Java string.
func sentences(text string) (all []string) {
	start := 0
	var closingQuote rune
	for i, r := range text {
		switch {
		case closingQuote != 0:
			if r == closingQuote {
				closingQuote = 0
			}
		case r == '“':
			closingQuote = '”'
		case r == '"':
			closingQuote = r
		case strings.HasPrefix(text[i:], ". "):
			if next, _ := utf8.DecodeRuneInString(text[i+2:]); unicode.IsUpper(next) || next == '“' {
				all = append(all, text[start:i+1])
				start = i + 2
			}
		}
	}
	return append(all, text[start:])
}
