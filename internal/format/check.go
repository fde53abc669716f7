package format

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/gate"
	"topolens/internal/util/jsonfile"
	"topolens/internal/util/words"
)

// CheckJSON writes the verdict as one document.
func CheckJSON(r *gate.Result) (string, error) {
	text, err := jsonfile.Indented(r)
	return words.Printable(text), err
}

// needingFullStop lists the applications whose deploy cannot be a rolling one.
func needingFullStop(r *gate.Result) (titles []string) {
	for _, app := range r.Applications {
		if app.NeedsFullStop && !slices.Contains(titles, app.Title) {
			titles = append(titles, app.Title)
		}
	}
	return titles
}

// verdictOf is the first line: whether it passes, and why.
func verdictOf(r *gate.Result) (word, why string) {
	counts := map[gate.Status]int{}
	accepted := 0
	for _, app := range r.Applications {
		counts[app.Status]++
		accepted += len(slices.DeleteFunc(slices.Clone(app.Changes), func(item gate.Item) bool { return item.Accepted == "" }))
	}
	var statuses []string
	for _, status := range []gate.Status{gate.Changed, gate.Added, gate.Removed, gate.Unchanged} {
		if counts[status] > 0 {
			statuses = append(statuses, fmt.Sprint(counts[status], " ", status))
		}
	}
	why = words.Count(len(r.Applications), "application") + ", with no base, so no change was judged. Give one with --base."
	if r.Base != nil {
		base := words.Quote(r.Base.Ref) + " (" + r.Base.Commit[:min(8, len(r.Base.Commit))] + ")"
		why = words.Count(len(r.Applications), "application") + " against " + base + ": " + words.List(statuses) + "."
	}
	if accepted > 0 {
		why += " Accepted: " + words.Count(accepted, "change") + "."
	}
	stop := ""
	if stopping := needingFullStop(r); len(stopping) > mostListed {
		stop = "The deploy needs a full stop of " + words.Count(len(stopping), "application") + "."
	} else if len(stopping) > 0 {
		stop = "The deploy needs a full stop of " + words.QuoteList(stopping) + "."
	}
	if r.Passes {
		return "passes", strings.TrimSpace(stop + " " + why)
	}
	// Here the stop comes last, or it would read as the cause of the failure.
	return "fails", strings.TrimSpace(why + " " + stop)
}

// verdictInWords is an application's verdict in a few words.
func verdictInWords(app *gate.Application) string {
	switch {
	case app.Status == gate.Removed && app.Passes && app.Changes[0].Accepted != "":
		return "removed, accepted"
	case app.Status != gate.Changed && app.Passes:
		return strings.ReplaceAll(string(app.Status), "-", " ")
	case app.Status != gate.Changed:
		return strings.ReplaceAll(string(app.Status), "-", " ") + ", fails"
	case !app.Passes:
		return string(*app.Verdict) + ", fails"
	case app.Changes[0].Accepted != "":
		return string(*app.Verdict) + ", accepted"
	}
	return string(*app.Verdict)
}

// itemsToShow leaves out the warnings that the base has too, and what is ignored.
func itemsToShow(app *gate.Application) (shown []gate.Item, older int) {
	shown = slices.Clone(app.Changes)
	for _, f := range app.Findings {
		// The change error-added reports a new error already.
		switch isReported := f.Severity == finding.Error && f.IsNew && app.Diff != nil; {
		case f.Ignored != "" || isReported:
		case f.IsNew || f.Severity == finding.Error || app.Status == gate.NotCompared:
			shown = append(shown, f)
		default:
			older++
		}
	}
	return shown, older
}

// runsOf joins neighbouring items that are of one group and have one outcome.
func runsOf(items []gate.Item) (runs [][]gate.Item) {
	belongTogether := func(a, b gate.Item) bool {
		return a.Group != "" && a.Group == b.Group && a.Fails == b.Fails && a.Accepted == b.Accepted
	}
	for i, item := range items {
		if i > 0 && belongTogether(items[i-1], item) {
			runs[len(runs)-1] = append(runs[len(runs)-1], item)
		} else {
			runs = append(runs, []gate.Item{item})
		}
	}
	return runs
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

func notIgnored(items []gate.Item) []gate.Item {
	return slices.DeleteFunc(slices.Clone(items), func(item gate.Item) bool { return item.Ignored != "" })
}

// suggestion is a command, and when to run it.
type suggestion struct{ when, command string }

// suggestionsFor has up to two commands that let through what is meant.
func suggestionsFor(r *gate.Result) (all []suggestion) {
	if len(r.Acceptances()) > 0 {
		all = append(all, suggestion{
			when:    "If the change is meant, run this, commit the file that it writes, and check again for the plan",
			command: "topolens accept --base " + words.ForShell(r.Base.Ref) + r.Flags + ` --reason "WHY"`,
		})
	}
	causesFailure := func(item gate.Item) bool {
		return item.Fails || item.IsNew && item.Severity == finding.Error && item.Ignored == "" && !r.Passes
	}
	suggestIgnore := func(app string, items []gate.Item) {
		at := slices.IndexFunc(items, causesFailure)
		if at < 0 || len(all) >= 2 {
			return
		}
		item := items[at]
		all = append(all, suggestion{
			when: "If a finding is understood, ignore it, as in",
			command: "topolens ignore --app-id " + words.ForShell(cmp.Or(app, item.Name)) +
				` --reason "WHY" ` + item.Kind + " " + words.ForShell(item.About),
		})
	}
	for _, app := range r.Applications {
		if !app.Passes {
			suggestIgnore(app.Title, app.Findings)
		}
	}
	suggestIgnore("", r.Across)
	return all
}

// CheckText writes the verdict for a terminal.
func CheckText(r *gate.Result) string {
	var out strings.Builder
	word, why := verdictOf(r)
	paragraph(&out, strings.ToUpper(word)+": ", why)
	for _, app := range r.Applications {
		shown, older := itemsToShow(app)
		if len(shown) == 0 && app.Status == gate.Unchanged {
			continue
		}
		fmt.Fprintf(&out, "\n%s: %s\n", words.OnOneLine(app.Title), verdictInWords(app))
		itemsAsText(&out, shown)
		if older > 0 {
			fmt.Fprintf(&out, "\n  As in the base: %s, which topolens analyze lists.\n", words.Count(older, "warning"))
		}
		if len(app.Steps) > 0 {
			out.WriteString("\n  Deploy plan\n")
			stepsAsText(&out, "  ", app.Steps)
		}
	}
	list := func(heading string, items []gate.Item) {
		if len(items) > 0 {
			out.WriteString("\n" + heading + "\n")
			itemsAsText(&out, items)
		}
	}
	list("Across applications", notIgnored(r.Across))
	list("Notes", r.Notes)
	for _, s := range suggestionsFor(r) {
		fmt.Fprintf(&out, "\n%s:\n  %s\n", s.when, words.OnOneLine(s.command))
	}
	return words.Printable(out.String())
}

func itemsAsText(out *strings.Builder, items []gate.Item) {
	for _, run := range runsOf(items) {
		first := run[0]
		fmt.Fprintf(out, "\n  %s:%d: %s: %s\n", words.OnOneLine(first.File), max(1, first.Line), outcomeInWords(first), first.Kind)
		for i, item := range run {
			if i == mostListed && !item.Fails {
				fmt.Fprintf(out, "    and %d more; --format json lists them all\n", len(run)-i)
				break
			}
			paragraph(out, "    ", item.Message)
			if item.About != "" {
				out.WriteString("      about: " + words.OnOneLine(item.About) + "\n")
			}
		}
		if first.Accepted != "" {
			paragraph(out, "    Reason: ", first.Accepted)
		} else if fix := fixOfRun(run); fix != "" {
			paragraph(out, "    Fix: ", fix)
		}
	}
}

// fixOfRun does not offer one's fix for all where each has another.
func fixOfRun(run []gate.Item) string {
	switch differ := slices.ContainsFunc(run, func(item gate.Item) bool { return item.Fix != run[0].Fix }); {
	case differ && slices.ContainsFunc(run, func(item gate.Item) bool { return item.Pin != "" }):
		return "Use the calls in the plan, and name nothing else: they bring the other numbers back too."
	case differ:
		return finding.RuleByID(run[0].Kind).Fix
	}
	return run[0].Fix
}
