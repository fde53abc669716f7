package format

import (
	"fmt"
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

// A section has this much detail. The comment takes the most that lets every application in.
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

// CheckMarkdown writes the one comment for a pull request. page is the address of the team's copy of the page, or blank.
func CheckMarkdown(r *gate.Result, page string) string {
	apps := slices.DeleteFunc(slices.Clone(r.Applications), func(app *gate.Application) bool {
		return app.Status == gate.Unchanged && app.Passes
	})
	// What fails comes first, and so is the last to lose its detail.
	slices.SortStableFunc(apps, func(a, b *gate.Application) int { return rankOf(a) - rankOf(b) })
	head, foot := commentHead(r, apps), commentFoot(r, page)
	const roomForTheRest = 200
	room := MostCommentBytes - len(head) - len(foot) - roomForTheRest

	sections := make([]string, len(apps))
	grow := func(from, to int, choices []detail) {
		for i := from; i < min(to, len(apps)); i++ {
			for _, d := range choices {
				if text := section(apps[i], d, page); len(text)-len(sections[i]) <= room {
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
	// The first few get a picture, each that fails gets a little, and then those get more before one that passes gets any.
	const mostFirst, mostInDetail = 3, 20
	failing := len(slices.DeleteFunc(slices.Clone(apps), func(app *gate.Application) bool { return app.Passes }))
	least := details[len(details)-1:]
	grow(0, mostFirst, details[2:])
	grow(mostFirst, failing, least)
	if !slices.Contains(sections[:failing], "") {
		grow(0, min(failing, mostInDetail), details)
		grow(max(mostFirst, failing), len(apps), least)
	}
	if left := len(slices.DeleteFunc(slices.Clone(sections), func(text string) bool { return text != "" })); left > 0 {
		sections = append(sections, "\nLeft out for their size: "+words.Count(left, "application")+". `topolens check` prints them all.\n")
	} else {
		grow(failing, mostInDetail, details)
	}
	return head + strings.Join(sections, "") + foot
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

func commentHead(r *gate.Result, apps []*gate.Application) string {
	const mostRows = 30
	var out strings.Builder
	word, why := verdictOf(r)
	sign := "✅"
	switch needsStop := len(needingFullStop(r)) > 0; {
	case !r.Passes && needsStop:
		sign = "❌"
		word += ", and the deploy needs a full stop"
	case !r.Passes:
		sign = "❌"
	case needsStop:
		sign = "⚠️"
		word += ", but the deploy needs a full stop"
	}
	fmt.Fprintf(&out, "## %s Topolens: the check %s\n\n%s\n", sign, word, prose(why))
	if len(apps) > 1 {
		out.WriteString("\n| Application | Verdict |\n|---|---|\n")
		for _, app := range apps[:min(len(apps), mostRows)] {
			fmt.Fprintf(&out, "| %s | %s |\n", cell(code(short(app.Title))), verdictInWords(app))
		}
		if len(apps) > mostRows {
			fmt.Fprintf(&out, "| %d more | |\n", len(apps)-mostRows)
		}
	}
	return out.String()
}

func commentFoot(r *gate.Result, page string) string {
	const most = 5
	var out strings.Builder
	across := slices.DeleteFunc(notIgnored(r.Across), func(item gate.Item) bool { return !item.IsNew && r.Base != nil })
	notes := slices.DeleteFunc(slices.Clone(r.Notes), func(item gate.Item) bool { return item.Severity == finding.Info })
	list := func(heading string, items []gate.Item) {
		if len(items) > 0 {
			out.WriteString("\n### " + heading + "\n\n")
			itemsAsMarkdown(&out, items, most)
		}
	}
	list("Across applications", across)
	list("Notes", notes)
	for _, s := range suggestionsFor(r) {
		fmt.Fprintf(&out, "\n%s: %s\n", s.when, code(short(s.command)))
	}
	if at := slices.IndexFunc(r.Applications, func(app *gate.Application) bool { return app.Status == gate.Changed }); at >= 0 {
		hint := ""
		if page == "" {
			hint = " For a link that opens both versions, set `page` in topolens.yaml."
		}
		fmt.Fprintf(&out, "\n<sub>%s%s</sub>\n", prose(r.Applications[at].Diff.Unknown), hint)
	}
	return out.String()
}

// short bounds what a user wrote, and keeps it on one line.
func short(text string) string {
	const most = 600
	text = words.Printable(strings.Join(strings.Fields(text), " "))
	if len(text) > most {
		return strings.ToValidUTF8(text[:most], "") + "…"
	}
	return text
}

func section(app *gate.Application, d detail, page string) string {
	const mostParts = 24
	var out strings.Builder
	fmt.Fprintf(&out, "\n### %s: %s\n\n", code(short(app.Title)), verdictInWords(app))
	if d.picture && app.Status == gate.Changed {
		if around := view.AroundChanges(app.Diff, mostParts); around != nil {
			fmt.Fprintf(&out, "```mermaid\n%s```\n\n", around.Mermaid())
		}
	}
	shown, _ := itemsToShow(app)
	itemsAsMarkdown(&out, shown, d.items)
	if len(app.Steps) > 0 {
		out.WriteString("\n**Deploy plan**\n\n")
		stepsAsMarkdown(&out, app.Steps, d.items)
	}
	if len(app.IfAccepted) > 0 {
		out.WriteString("\n<details><summary>The plan if the loss is accepted</summary>\n\n")
		stepsAsMarkdown(&out, app.IfAccepted, d.items)
		out.WriteString("\n</details>\n")
	}
	if d.hasLink && page != "" && app.Status != gate.Removed && len(app.New.Topologies) > 0 {
		l := link.Of(app.New.Application)
		label := "Open it in Topolens"
		if app.Status == gate.Changed {
			l = link.Between(app.Old.Application, app.New.Application)
			var changes []finding.Finding
			for _, change := range app.Changes {
				changes = append(changes, change.Finding)
			}
			l.Readers = gate.ReadersIn(changes)
			label = "Open both versions in Compare"
		}
		if address, err := l.On(page); err == nil {
			fmt.Fprintf(&out, "\n[%s](%s)%s\n", label, address, notInCompare(app))
		}
	}
	return out.String()
}

// notInCompare names the changes that only the check finds, as the page's verdict would else seem to overrule it.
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

func itemsAsMarkdown(out *strings.Builder, items []gate.Item, most int) {
	runs := runsOf(items)
	for n, run := range runs {
		if n == most {
			fmt.Fprintf(out, "- and %d more\n", len(slices.Concat(runs[n:]...)))
			break
		}
		first := run[0]
		lead := short(first.Message)
		if len(run) > 1 {
			lead = words.Count(len(run), "place") + "."
		}
		fmt.Fprintf(out, "- **%s** `%s`: %s\n", outcomeInWords(first), first.Kind, prose(lead))
		for i := 0; i < len(run) && len(run) > 1; i++ {
			if i == min(most, mostListed) {
				fmt.Fprintf(out, "  - and %d more\n", len(run)-i)
				break
			}
			fmt.Fprintf(out, "  - %s\n", prose(short(run[i].Message)))
		}
		if fix := fixOfRun(run); first.Accepted != "" {
			fmt.Fprintf(out, "  - Reason: %s\n", code(short(first.Accepted)))
		} else if fix != "" {
			fmt.Fprintf(out, "  - Fix: %s\n", withPin(short(fix), first.Pin))
		}
	}
}

// UncheckedMarkdown is the comment where there is no verdict, so that an earlier one does not stand.
func UncheckedMarkdown(err error) string {
	var out strings.Builder
	out.WriteString("## ⚠️ Topolens could not check this change\n\n")
	lines := strings.Split(err.Error(), "\n")
	for _, line := range lines[:min(len(lines), mostListed)] {
		fmt.Fprintf(&out, "- %s\n", prose(short(line)))
	}
	return out.String()
}
