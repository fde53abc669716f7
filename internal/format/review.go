package format

import (
	"fmt"
	"slices"
	"strings"

	"topolens/internal/analysis/compare"
	"topolens/internal/analysis/finding"
	"topolens/internal/util/words"
)

// mostVisibleWords is how many words a comment has outside its <details>.
const mostVisibleWords = 250

// review is what a pull request's reviewer needs to know about one application.
type review struct {
	blocks            []block
	steps, ifAccepted []compare.Step
	cost              string
}

// brevity is how much of a review is visible. The rest is in <details>.
type brevity struct {
	applications int // that get a summary
	blocks       int
	items        int // of a block
	stepItems    int // A step with more items than this shows none, as part of such a list would mislead.
	fixes, plan  bool
}

// brevities are tried in this order, until the visible words are few enough.
var brevities = []brevity{
	{applications: 3, blocks: 10, items: 5, stepItems: 6, fixes: true, plan: true},
	{applications: 3, blocks: 6, items: 2, stepItems: 3, fixes: true, plan: true},
	{applications: 3, blocks: 6, stepItems: 3, fixes: true, plan: true},
	{applications: 3, blocks: 6, items: 2, stepItems: 3, plan: true},
	{applications: 3, blocks: 8, stepItems: 1, plan: true},
	{applications: 3, blocks: 4, stepItems: 1, plan: true},
	{applications: 2, blocks: 2, plan: true},
	{applications: 1, blocks: 2, plan: true},
	{applications: 1, blocks: 3},
	{applications: 1, blocks: 1},
	{},
}

// fittingBrevity returns the first brevity whose visible text is short enough.
func fittingBrevity(visible func(brevity) string) brevity {
	at := slices.IndexFunc(brevities, func(b brevity) bool { return len(strings.Fields(visible(b))) <= mostVisibleWords })
	if at < 0 {
		return brevity{}
	}
	return brevities[at]
}

// summary is the visible part: what to do, and why.
func (r review) summary(b brevity) string {
	var out strings.Builder
	if len(r.steps) > 0 {
		out.WriteString("\n**What to do**\n\n" + r.briefPlan(b))
	}
	if changes := r.briefChanges(b); changes != "" {
		out.WriteString("\n**Why**\n\n" + changes)
	}
	if sentence := aboutNumbers(out.String(), ofTwoVersions); sentence != "" {
		out.WriteString("\n" + prose(sentence) + "\n")
	}
	return out.String()
}

func (r review) briefPlan(b brevity) string {
	if !b.plan {
		return "Follow the " + words.Count(len(r.steps), "step") + " of the deploy plan below.\n"
	}
	steps := slices.Clone(r.steps)
	for i, step := range steps {
		steps[i].Note = ""
		if step.Folded || len(step.Items) > b.stepItems {
			steps[i].Items = nil
			steps[i].Text += " (See the full plan.)"
		}
	}
	return stepsAsMarkdown(steps, b.stepItems)
}

func (r review) briefChanges(b brevity) string {
	blocks, pipelines := withoutEdits(r.blocks)
	text := blocksAsMarkdown(blocks, b.blocks, b.items, b.fixes)
	if len(pipelines) > max(0, b.blocks-len(blocks)) {
		return text + fmt.Sprintf("- **compatible**: Stateless operators changed in %s.\n", words.Count(len(pipelines), "pipeline"))
	}
	return text + pipelinesAsMarkdown(pipelines)
}

func pipelinesAsMarkdown(pipelines []finding.Finding) (text string) {
	printed := sentenceSet{}
	for _, sum := range pipelines {
		item := listedItem{source: sum.CurrentSource(), message: printed.unprinted(sum.Message)}
		text += "- **compatible** `" + sum.Kind + "`: " + prose(short(item.withSource(words.Quote))) + "\n"
	}
	return text
}

// details has all that the summary leaves out, with no more than so many items in each list.
func (r review) details(summary string, most int) string {
	unlessVisible := func(markdown string) string {
		if strings.Contains(summary, markdown) {
			return ""
		}
		return markdown
	}
	blocks, pipelines := withoutEdits(r.blocks)
	changes := blocksAsMarkdown(blocks, most, most, true) + pipelinesAsMarkdown(pipelines[:min(most, len(pipelines))])
	edits := slices.DeleteFunc(slices.Clone(r.blocks), func(b block) bool { return !compare.IsEdit(b.items[0].Finding) })
	editCount := 0
	for _, b := range edits {
		editCount += len(b.items)
	}
	if editCount == len(pipelines) && editCount <= most { // Each pipeline has one edit, and that is its sum.
		edits = nil
	}
	return folded("The full deploy plan", unlessVisible(stepsAsMarkdown(r.steps, most))) +
		folded("The deploy plan if you accept the breaking changes", stepsAsMarkdown(r.ifAccepted, most)) +
		folded("All changes and findings", unlessVisible(changes)) +
		folded("Each edit of a stateless operator", blocksAsMarkdown(edits, most, most, false)) +
		folded("Round trips and tasks", paragraphAsMarkdown(r.cost))
}

func paragraphAsMarkdown(text string) string {
	if text == "" {
		return ""
	}
	return prose(text) + "\n"
}

// notCompared is the section that says what the two versions do not show.
func notCompared(unknown string) string {
	return folded("What Topolens assumes", paragraphAsMarkdown(unknown))
}
