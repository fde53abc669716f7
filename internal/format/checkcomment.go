package format

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/gate"
	"topolens/internal/input/link"
	"topolens/internal/picture/view"
	"topolens/internal/util/words"
)

// MostCommentBytes leaves room under GitHub's 65,536 characters for what a job adds.
const MostCommentBytes = 60_000

// detail is how much an application's section has in its <details>. The comment takes the most that fits in MostCommentBytes.
type detail struct {
	items            int // of each list
	picture, hasLink bool
}

var details = []detail{
	{items: 40, picture: true, hasLink: true},
	{items: 10, picture: true, hasLink: true},
	{items: 10, picture: true},
	{items: 10},
	{items: 3},
}

// comment is the pull request comment while it is being fitted to its limits.
type comment struct {
	*gate.Result
	page    string
	apps    []*gate.Application // those that changed or fail, worst first
	brevity brevity
}

// CheckMarkdown writes the one comment for a pull request. page is the address of the team's copy of the page, or blank.
func CheckMarkdown(r *gate.Result, page string) string {
	c := comment{Result: r, page: page}
	c.apps = slices.DeleteFunc(slices.Clone(r.Applications), func(app *gate.Application) bool {
		return app.Status == gate.Unchanged && app.Passes && len(app.Changes) == 0
	})
	slices.SortStableFunc(c.apps, func(a, b *gate.Application) int { return rankOf(a) - rankOf(b) })
	c.brevity = fittingBrevity(c.visibleText)
	head, foot := c.head(c.brevity), c.foot(c.brevity)
	foot += c.footDetails(foot)
	const roomForLastLine = 200
	return head + c.sections(MostCommentBytes-len(head)-len(foot)-roomForLastLine) + foot
}

// visibleText is all that the comment has outside <details>, for counting its words.
func (c comment) visibleText(b brevity) string {
	const wordsThatAJobAdds = 12
	parts := []string{c.head(b), c.foot(b), leftOut(len(c.apps)), strings.Repeat("word ", wordsThatAJobAdds)}
	for _, app := range c.apps[:min(b.applications, len(c.apps))] {
		parts = append(parts, heading(app), reviewOf(app).summary(b))
		if c.page != "" {
			parts = append(parts, compareLabel+notInCompare(app))
		}
	}
	return strings.Join(parts, " ")
}

// sections fits the applications into so many bytes. Those that fail are the last to lose their detail.
func (c comment) sections(room int) string {
	sections := make([]string, len(c.apps))
	grow := func(from, to int, choices []detail) {
		for i := from; i < min(to, len(c.apps)); i++ {
			for _, d := range choices {
				if text := c.section(i, d); len(text)-len(sections[i]) <= room {
					room -= len(text) - len(sections[i])
					sections[i] = text
					break
				}
			}
			if sections[i] == "" {
				return
			}
		}
	}
	// The first few applications get a picture. Then each failing application gets a short section, and then a longer one.
	// An application that passes gets room only after that.
	const mostFirst, mostInDetail = 3, 20
	failing := len(slices.DeleteFunc(slices.Clone(c.apps), func(app *gate.Application) bool { return app.Passes }))
	least := details[len(details)-1:]
	grow(0, mostFirst, details[2:])
	grow(mostFirst, failing, least)
	if !slices.Contains(sections[:failing], "") {
		grow(0, min(failing, mostInDetail), details)
		grow(max(mostFirst, failing), len(c.apps), least)
	}
	left := len(slices.DeleteFunc(slices.Clone(sections), func(text string) bool { return text != "" }))
	if left == 0 {
		grow(failing, mostInDetail, details)
		return strings.Join(sections, "")
	}
	return strings.Join(sections, "") + leftOut(left)
}

func leftOut(count int) string {
	return "\nThis comment has no room for " + words.Count(count, "more application") + ". Run `topolens check` to see all.\n"
}

func rankOf(app *gate.Application) int {
	switch {
	case !app.Passes:
		return -1
	case app.Verdict == nil:
		return 2
	}
	return app.Verdict.Rank()
}

func (c comment) head(b brevity) string {
	word, why := verdictOf(c.Result)
	sign := "✅"
	switch needsStop := len(needingFullStop(c.Result)) > 0; {
	case !c.Passes:
		sign = "❌"
	case needsStop:
		sign = "⚠️"
		word += ", but do not use a rolling deploy"
	}
	head := fmt.Sprintf("## %s Topolens: the check %s\n\n%s\n", sign, word, prose(why))
	if unchecked := uncheckedOf(c.Result); unchecked != "" {
		head += "\n" + paragraphAsMarkdown(unchecked)
	}
	if len(c.apps) <= max(1, b.applications) {
		return head
	}
	const mostRows = 5
	head += "\n| Application | Verdict |\n|---|---|\n"
	for _, app := range c.apps[:min(len(c.apps), mostRows)] {
		head += fmt.Sprintf("| %s | %s |\n", cell(code(short(app.Title))), verdictInWords(app))
	}
	if len(c.apps) > mostRows {
		head += fmt.Sprintf("| %d more | |\n", len(c.apps)-mostRows)
	}
	return head
}

// otherBlocks has the new findings across applications, and the notes about the repository.
func (c comment) otherBlocks() []block {
	across := slices.DeleteFunc(notIgnored(c.Across), func(item gate.Item) bool { return !item.IsNew && c.Base != nil })
	notes := slices.DeleteFunc(slices.Clone(c.Notes), func(item gate.Item) bool { return item.Severity == finding.Info })
	return blocksOf(slices.Concat(across, notes))
}

func (c comment) foot(b brevity) (foot string) {
	if blocks := c.otherBlocks(); len(blocks) > 0 {
		foot = "\n### Across applications and the repository\n\n" + blocksAsMarkdown(blocks, b.blocks, b.items, b.fixes)
	}
	for _, s := range suggestionsFor(c.Result) {
		foot += fmt.Sprintf("\n%s: %s\n", s.when, code(short(s.command)))
	}
	return foot
}

func (c comment) footDetails(foot string) (text string) {
	const most = 5
	if all := blocksAsMarkdown(c.otherBlocks(), most, most, true); !strings.Contains(foot, all) {
		text = folded("More about the findings across applications and the repository", all)
	}
	at := slices.IndexFunc(c.apps, func(app *gate.Application) bool { return app.Status == gate.Changed })
	if at < 0 {
		return text
	}
	unknown := c.apps[at].Diff.Unknown
	if c.page == "" {
		unknown += " To get a link that opens both versions in Topolens, set “page” in topolens.yaml."
	}
	return text + notCompared(unknown)
}

func heading(app *gate.Application) string {
	return fmt.Sprintf("\n### %s: %s\n", code(short(app.Title)), verdictInWords(app))
}

func reviewOf(app *gate.Application) review {
	shown, _ := itemsToShow(app)
	r := review{blocks: blocksOf(shown), steps: app.Steps, ifAccepted: app.IfAccepted}
	if app.Status == gate.Changed {
		r.cost = app.Diff.Cost
	}
	return r
}

// section is folded whole if the application is not among the few that get a visible summary.
func (c comment) section(at int, d detail) string {
	app := c.apps[at]
	r := reviewOf(app)
	summary := r.summary(c.brevity)
	if at >= c.brevity.applications {
		summary = r.summary(brevities[len(brevities)/2])
	}
	text := summary
	if d.picture && app.Status == gate.Changed {
		if picture := view.AroundChanges(app.Diff); picture != nil {
			text += "\n<details open><summary>Picture of the change</summary>\n\n```mermaid\n" + picture.Mermaid() + "```\n\n</details>\n"
		}
	}
	text += r.details(summary, d.items)
	if d.hasLink && c.page != "" {
		text += linkTo(app, c.page)
	}
	if at < c.brevity.applications {
		return heading(app) + text
	}
	return folded("<code>"+html.EscapeString(short(app.Title))+"</code>: "+verdictInWords(app), text)
}

const compareLabel = "Open both versions in Compare"

// linkTo is blank if there is nothing to open, or if the link would be too long.
func linkTo(app *gate.Application, page string) string {
	if app.Status == gate.Removed || len(app.New.Topologies) == 0 {
		return ""
	}
	l := link.Of(app.New.Application)
	label := "Open it in Topolens"
	if app.Status == gate.Changed {
		l = link.Between(app.Old.Application, app.New.Application)
		var changes []finding.Finding
		for _, change := range app.Changes {
			changes = append(changes, change.Finding)
		}
		l.Readers = gate.ReadersIn(changes)
		label = compareLabel
	}
	address, err := l.On(page)
	if err != nil {
		return ""
	}
	return fmt.Sprintf("\n[%s](%s)%s\n", label, address, notInCompare(app))
}

// notInCompare names the changes that only the check finds. Without this, a milder verdict in the page would seem to overrule the check.
func notInCompare(app *gate.Application) string {
	var rules []string
	for _, rule := range finding.Rules(finding.Repository) {
		isFound := slices.ContainsFunc(app.Changes, func(change gate.Item) bool { return change.Kind == rule.ID })
		if isFound && !slices.Contains(gate.CompareRules(), rule) {
			rules = append(rules, code(rule.ID))
		}
	}
	if rules == nil {
		return ""
	}
	return ". The verdict there leaves out " + words.List(rules) + ", which only this check finds."
}

// UncheckedMarkdown is the comment when the check could not run. It replaces an earlier comment, whose verdict is out of date.
func UncheckedMarkdown(err error) string {
	var out strings.Builder
	out.WriteString("## ⚠️ Topolens could not check this change\n\n")
	lines := strings.Split(err.Error(), "\n")
	for _, line := range lines[:min(len(lines), mostListed)] {
		fmt.Fprintf(&out, "- %s\n", prose(short(line)))
	}
	return out.String()
}
