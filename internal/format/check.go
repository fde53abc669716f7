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

// needingFullStop lists the applications that cannot use a rolling deploy.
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
	why = "Checked " + words.Count(len(r.Applications), "application") + ". No change was checked, because there is no base commit. " +
		"Give one with --base."
	if r.Base != nil {
		base := words.Quote(r.Base.Ref) + " (" + r.Base.Commit[:min(8, len(r.Base.Commit))] + ")"
		why = "Compared " + words.Count(len(r.Applications), "application") + " with " + base + ": " + words.List(statuses) + "."
	}
	if accepted > 0 {
		why += " Accepted: " + words.Count(accepted, "change") + "."
	}
	stopping := needingFullStop(r)
	subject := words.QuoteList(stopping)
	if len(stopping) > mostListed {
		subject = words.Count(len(stopping), "application")
	}
	switch {
	case len(stopping) == 0 && r.Passes:
		return "passes", why
	case len(stopping) == 0:
		return "fails", why
	case r.Passes:
		return "passes", "You can merge, but " + subject + " cannot use a rolling deploy: stop every instance first. " + why
	}
	// The rolling deploy comes last here, so that it does not read as the cause of the failure.
	return "fails", why + " " + subject + " cannot use a rolling deploy."
}

// uncheckedOf says what was not checked for the first applications that have the same gap, and counts the other applications.
func uncheckedOf(r *gate.Result) string {
	var message string
	var titles []string
	others := 0
	for _, app := range r.Applications {
		switch {
		case app.Unchecked == nil:
		case message == "" || message == app.Unchecked.Message:
			message = app.Unchecked.Message
			titles = append(titles, app.Title)
		default:
			others++
		}
	}
	if len(titles) == 0 || len(titles) == len(r.Applications) {
		return message
	}
	subject := words.Quote(short(titles[0]))
	if len(titles) > 1 {
		subject += " and " + words.Count(len(titles)-1, "other application")
	}
	message = strings.Replace(message, "Not checked", "Not checked in "+subject, 1)
	if others > 0 {
		return "Some facts were not checked in " + words.Count(len(titles)+others, "application") + "; --format json lists them. " + message
	}
	return message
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

// itemsToShow leaves out the warnings that the base commit has too, and the ignored findings.
func itemsToShow(app *gate.Application) (shown []gate.Item, older int) {
	shown = slices.Clone(app.Changes)
	for _, f := range app.Findings {
		// The change error-added reports a new error already.
		switch isReported := f.Severity == finding.Error && f.IsNew && app.Diff != nil; {
		case f.Ignored != "" || isReported:
		case finding.RuleByID(f.Kind).IsOfCluster && app.Status != gate.NotCompared: // the note already-missing sums these up
		case f.IsNew || f.Severity == finding.Error || app.Status == gate.NotCompared:
			shown = append(shown, f)
		default:
			older++
		}
	}
	return shown, older
}

func notIgnored(items []gate.Item) []gate.Item {
	return slices.DeleteFunc(slices.Clone(items), func(item gate.Item) bool { return item.Ignored != "" })
}

// suggestion is a command, and when to run it.
type suggestion struct{ when, command string }

// suggestionsFor has up to two commands that let an intended change pass the check.
func suggestionsFor(r *gate.Result) (all []suggestion) {
	if len(r.Acceptances()) > 0 {
		all = append(all, suggestion{
			when:    "If the breaking change is intended, run this command, and commit the file that it writes",
			command: "topolens accept --base " + words.ForShell(r.Base.Ref) + r.Flags + ` --reason "WHY"`,
		})
	}
	causesFailure := func(item gate.Item) bool {
		isNewError := item.IsNew && item.Severity == finding.Error && item.Ignored == "" && !r.Passes
		return (item.Fails || isNewError) && finding.RuleByID(item.Kind).CanBeIgnored()
	}
	suggestIgnore := func(app string, items []gate.Item) {
		at := slices.IndexFunc(items, causesFailure)
		if at < 0 || len(all) >= 2 {
			return
		}
		item := items[at]
		all = append(all, suggestion{
			when: "If a finding is acceptable, you can ignore it, for example",
			command: "topolens ignore --app-id " + words.ForShell(cmp.Or(app, item.Name)) +
				` --reason "WHY" ` + item.Kind + " " + words.ForShell(item.About),
		})
	}
	for _, app := range r.Applications {
		if !app.Passes {
			suggestIgnore(app.Title, slices.Concat(app.Findings, app.Changes))
		}
	}
	suggestIgnore("", r.Across)
	return all
}

// CheckText writes the verdict for a terminal.
func CheckText(r *gate.Result, verbose bool) string {
	t := newTerminal(verbose)
	word, why := verdictOf(r)
	t.paragraph(strings.ToUpper(word)+": ", why)
	if unchecked := uncheckedOf(r); unchecked != "" {
		t.paragraph("", unchecked)
	}
	for _, app := range r.Applications {
		shown, older := itemsToShow(app)
		if len(shown) == 0 && app.Status == gate.Unchanged {
			continue
		}
		clear(t.printed) // A team may read only the part about its own application.
		fmt.Fprintf(t, "\n%s: %s\n", words.OnOneLine(app.Title), verdictInWords(app))
		t.changes(withDetails(blocksOf(shown), aboutOf))
		if older > 0 {
			fmt.Fprintf(t, "\n  Not listed: %s that the base commit has too. See topolens analyze.\n", words.Count(older, "warning"))
		}
		if len(app.Steps) > 0 {
			t.WriteString("\n  Deploy plan\n")
			t.steps("  ", app.Steps)
			t.WriteByte('\n')
			t.paragraph("  ", app.Diff.Cost)
		}
	}
	t.explainNumbers(withHowToGetLines(ofTwoVersions, r.Analyses()...))
	list := func(heading string, items []gate.Item) {
		if len(items) > 0 {
			t.WriteString("\n" + heading + "\n")
			t.changes(withDetails(blocksOf(items), aboutOf))
		}
	}
	list("Across applications", notIgnored(r.Across))
	list("Notes", r.Notes)
	for _, s := range suggestionsFor(r) {
		fmt.Fprintf(t, "\n%s:\n  %s\n", s.when, words.OnOneLine(s.command))
	}
	return words.Printable(t.String())
}
