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
	counts, accepted := map[gate.Status]int{}, 0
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
		why = words.Count(len(r.Applications), "application") + " against " + words.Quote(r.Base.Ref) + " (" + r.Base.Commit[:min(8, len(r.Base.Commit))] + "): " + words.List(statuses) + "."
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

// standing is an application's verdict in a few words.
func standing(app *gate.Application) string {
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

// worthTelling leaves out the warnings that the base has too, and what is ignored.
func worthTelling(app *gate.Application) (told []gate.Item, older int) {
	told = slices.Clone(app.Changes)
	for _, f := range app.Findings {
		// The change error-added has told a new one.
		switch isTold := f.Severity == finding.Error && f.IsNew && app.Diff != nil; {
		case f.Ignored != "" || isTold:
		case f.IsNew || f.Severity == finding.Error || app.Status == gate.NotCompared:
			told = append(told, f)
		default:
			older++
		}
	}
	return told, older
}

// runsOf has the items that are of one group and one fate together.
func runsOf(items []gate.Item) (runs [][]gate.Item) {
	for i, item := range items {
		if last := items[max(0, i-1)]; i > 0 && item.Group != "" && item.Group == last.Group && item.Fails == last.Fails && item.Accepted == last.Accepted {
			runs[len(runs)-1] = append(runs[len(runs)-1], item)
		} else {
			runs = append(runs, []gate.Item{item})
		}
	}
	return runs
}

func fate(item gate.Item) string {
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

// waysOn are the commands that let through what is meant.
func waysOn(r *gate.Result) (ways [][2]string) {
	if len(r.Acceptances()) > 0 {
		ways = append(ways, [2]string{"If the change is meant, run this, commit the file that it writes, and check again for the plan", "topolens accept --base " + words.ForShell(r.Base.Ref) + r.Flags + ` --reason "WHY"`})
	}
	ignore := func(app string, items []gate.Item) {
		if at := slices.IndexFunc(items, func(item gate.Item) bool {
			return item.Fails || item.IsNew && item.Severity == finding.Error && item.Ignored == "" && !r.Passes
		}); at >= 0 && len(ways) < 2 {
			command := "topolens ignore --app-id " + words.ForShell(cmp.Or(app, items[at].Name)) + ` --reason "WHY" ` + items[at].Kind + " " + words.ForShell(items[at].About)
			ways = append(ways, [2]string{"If a finding is understood, ignore it, as in", command})
		}
	}
	for _, app := range r.Applications {
		if !app.Passes {
			ignore(app.Title, app.Findings)
		}
	}
	ignore("", r.Across)
	return ways
}

// CheckText writes the verdict for a terminal.
func CheckText(r *gate.Result) string {
	var out strings.Builder
	word, why := verdictOf(r)
	paragraph(&out, strings.ToUpper(word)+": ", why)
	for _, app := range r.Applications {
		told, older := worthTelling(app)
		if len(told) == 0 && app.Status == gate.Unchanged {
			continue
		}
		fmt.Fprintf(&out, "\n%s: %s\n", words.OnOneLine(app.Title), standing(app))
		itemsAsText(&out, told)
		if older > 0 {
			fmt.Fprintf(&out, "\n  As in the base: %s, which topolens analyze lists.\n", words.Count(older, "warning"))
		}
		if len(app.Steps) > 0 {
			out.WriteString("\n  Deploy plan\n")
			stepsAsText(&out, "  ", app.Steps)
		}
	}
	for i, items := range [][]gate.Item{notIgnored(r.Across), r.Notes} {
		if len(items) > 0 {
			out.WriteString([]string{"\nAcross applications\n", "\nNotes\n"}[i])
			itemsAsText(&out, items)
		}
	}
	for _, way := range waysOn(r) {
		fmt.Fprintf(&out, "\n%s:\n  %s\n", way[0], words.OnOneLine(way[1]))
	}
	return words.Printable(out.String())
}

func itemsAsText(out *strings.Builder, items []gate.Item) {
	for _, run := range runsOf(items) {
		first := run[0]
		fmt.Fprintf(out, "\n  %s:%d: %s: %s\n", words.OnOneLine(first.File), max(1, first.Line), fate(first), first.Kind)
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

// placed lists what a host can show beside a line.
func placed(r *gate.Result) (items []gate.Item) {
	for _, app := range r.Applications {
		told, _ := worthTelling(app)
		items = append(items, told...)
	}
	items = slices.DeleteFunc(slices.Concat(items, notIgnored(r.Across), r.Notes), func(item gate.Item) bool { return item.Accepted != "" || item.Severity.Rank() == 2 })
	slices.SortStableFunc(items, func(a, b gate.Item) int { return cmp.Compare(levelOf(a).Rank(), levelOf(b).Rank()) })
	return items
}

// levelOf is an error only for what fails, as a host may fail the check for one.
func levelOf(item gate.Item) finding.Severity {
	if item.Fails {
		return finding.Error
	}
	return finding.Warning
}

// CheckSARIF writes it for code scanning. inRepository gives a file's path from the top of the checkout.
func CheckSARIF(r *gate.Result, inRepository func(string) string) (string, error) {
	log := newSARIFLog(finding.OneTopology, finding.TwoVersions, finding.ManyApplications, finding.Repository)
	for _, item := range placed(r) {
		log.result(item.Kind, levelOf(item), strings.TrimSpace(item.Message+" "+item.Fix), inRepository(item.File), max(1, item.Line), item.Subjects)
	}
	return log.write()
}

var (
	commandData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// CheckAnnotations writes the workflow commands of GitHub Actions, with what fails first, as only ten of a level are shown.
func CheckAnnotations(r *gate.Result, inRepository func(string) string) string {
	var out strings.Builder
	for _, item := range placed(r) {
		fmt.Fprintf(&out, "::%s file=%s,line=%d,title=%s::%s\n", levelOf(item), commandProperty.Replace(inRepository(item.File)), max(1, item.Line),
			commandProperty.Replace("Topolens: "+item.Kind), commandData.Replace(strings.TrimSpace(item.Message+"\n"+item.Fix)))
	}
	return words.Printable(out.String())
}

// UncheckedAnnotation is CheckAnnotations where there is no verdict.
func UncheckedAnnotation(err error) string {
	return "::error title=Topolens could not check::" + words.Printable(commandData.Replace(err.Error())) + "\n"
}
