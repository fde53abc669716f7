package gate

import (
	"cmp"
	"fmt"
	"slices"

	"topolens/finding"
	"topolens/input/config"
	"topolens/internal/words"
)

func (r *Result) addNote(rule *finding.Rule, file string, line int, message string) {
	r.Notes = append(r.Notes, Item{Finding: rule.Found(finding.Finding{Line: line, Message: message, Fix: rule.Fix}), File: file, IsNew: rule == gateLoosened})
}

// about names the first of what an entry is about, if there is any.
func about(names ...string) string {
	if len(names) == 0 || names[0] == "" {
		return ""
	}
	return " about " + words.Quote(names[0])
}

func (r *Result) noteAcceptances(unused, spent []*config.Acceptance) {
	for _, a := range unused {
		r.addNote(unusedEntry, config.AcceptedName, a.Line, "The acceptance of "+a.Rule+" in "+words.Quote(a.Application)+about(slices.Concat(a.Stores, a.Topics)...)+" matches nothing: the change has gone, or is now another. Its reason was "+words.Quote(a.Reason)+".")
	}
	if len(spent) > 0 {
		r.addNote(unusedEntry, config.AcceptedName, spent[0].Line, "For earlier merges, and so matching nothing now: "+words.Count(len(spent), "acceptance")+".")
		r.Notes[len(r.Notes)-1].Severity, r.Notes[len(r.Notes)-1].Fix = finding.Info, ""
	}
}

// note reports what in topolens.yaml has no effect, and a gate that this very change loosens.
func (r *Result) note(head Version, base *Version) {
	checkIgnores := func(ignores []*config.Ignore, ignored []finding.Finding, isCompared bool, earlier []*config.Ignore) {
		for _, ignore := range ignores {
			isKnown := func(old *config.Ignore) bool {
				return old.Covers(finding.Finding{Kind: ignore.Rule, About: ignore.About})
			}
			if !slices.ContainsFunc(ignored, ignore.Covers) {
				r.addNote(unusedEntry, config.Name, ignore.Line, "The entry that ignores "+ignore.Rule+about(ignore.About)+" matches nothing.")
			} else if isCompared && !slices.ContainsFunc(earlier, isKnown) {
				r.addNote(gateLoosened, config.Name, ignore.Line, "From now on "+ignore.Rule+about(ignore.About)+" is ignored. The reason is "+words.Quote(ignore.Reason)+".")
				r.Notes[len(r.Notes)-1].Fix = "Let a reviewer read the reason."
			}
		}
	}
	for _, other := range head.Others {
		r.addNote(notChecked, config.Name, 1, "The applications in "+words.Quote(other)+" were not checked.")
	}
	var allIgnored []finding.Finding
	for _, app := range r.Applications {
		if app.entry == nil {
			continue
		}
		allIgnored = append(allIgnored, app.ignored...)
		var earlier []*config.Ignore
		if app.oldEntry != nil {
			earlier = app.oldConfig.Ignores(app.oldEntry)
		}
		checkIgnores(app.entry.Ignore, app.ignored, app.oldEntry != nil, earlier)
		for _, name := range app.entry.Analysis().Unused(app.analyses) {
			r.addNote(unusedEntry, config.Name, app.entry.Line, "The setting for "+name+" matches nothing in "+words.Quote(app.Title)+".")
		}
		if app.oldEntry == nil {
			continue
		}
		if app.Old.Settings.HasCounts() && !app.New.Settings.HasCounts() {
			r.addNote(gateLoosened, config.Name, app.entry.Line, "The partition counts of "+words.Quote(app.Title)+" are gone, so a change to them would not be seen.")
		}
		// A word that is no severity, as off is, ranks before them all.
		if was, is := app.oldConfig.FailOn(app.oldEntry), head.Config.FailOn(app.entry); finding.Severity(is).Rank() < finding.Severity(was).Rank() {
			r.addNote(gateLoosened, config.Name, app.entry.Line, "For "+words.Quote(app.Title)+", fail-on goes from "+was+" to "+is+".")
		}
	}
	checkIgnores(head.Config.Defaults.Ignore, allIgnored, base != nil, cmp.Or(base, &head).Config.Defaults.Ignore)
}

// Covered counts the findings that one more entry would silence. If there is none, it names those of the rule.
func (r *Result) Covered(app *Application, ignore *config.Ignore) (covered int, err error) {
	var others []string
	for _, item := range slices.Concat(app.Findings, r.Across) {
		switch {
		case item.Ignored != "" || item.Kind != ignore.Rule || item.parties != nil && !slices.Contains(item.parties, app):
		case ignore.Covers(item.Finding):
			covered++
		default:
			others = append(others, item.About)
		}
	}
	switch {
	case covered > 0:
		return covered, nil
	case others != nil:
		return 0, fmt.Errorf("no finding of %s is about %s; there are those about %s", ignore.Rule, words.Quote(ignore.About), words.QuoteList(others))
	}
	return 0, fmt.Errorf("%s has no error or warning of %s, or it is ignored already", words.Quote(app.Title), ignore.Rule)
}
