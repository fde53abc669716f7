package gate

import (
	"cmp"
	"slices"
	"strings"

	"topolens/analyzer"
	"topolens/internal/analysis/compare"
	"topolens/internal/analysis/finding"
	"topolens/internal/identity"
	"topolens/internal/util/order"
	"topolens/internal/util/words"
	"topolens/system"
	"topolens/workspace"
)

// Compare judges one change outside a repository. It is compare.Judge with the rules that Check has about a change: an input
// that is resized, a change that only the new settings hide, and an output that is dropped or rekeyed while others read it.
//
// neighbours lists the other applications and clients, and may list this one too. It is called only if an output is dropped or
// rekeyed, and it may be nil.
func Compare(
	old, updated *workspace.Application, given analyzer.Options, neighbours func() []*workspace.Application,
) (*compare.Result, error) {
	j, err := judgeChange(old, updated, given, finding.Caution)
	if err != nil {
		return nil, err
	}
	for i := range j.hidden {
		j.hidden[i].Message += " Topolens found this with the old version’s settings."
	}
	further := slices.Concat(j.hidden, j.resized)
	if w := j.writer(old, updated, given); neighbours != nil && len(w.dropped)+len(w.rekeyed) > 0 {
		apps := neighbours()
		answers := matchEach(apps, old, updated, given)
		around := neighbourhoodOf(apps, answers, old)
		for _, site := range sitesOf(old, apps, answers) {
			w.site = site
			further = append(further, w.changesForReaders(around)...)
		}
	}
	addChanges(j.Result, further)
	return j.Result, nil
}

func (j *judgement) writer(old, updated *workspace.Application, given analyzer.Options) writer {
	w := writer{name: "The application", rekeyed: rekeyings(slices.Concat(eachOf(j.Changes), j.hidden))}
	if id := cmp.Or(given.Over(updated.Options()).ApplicationID, old.Options().ApplicationID); id != "" {
		w.name = words.Quote(id)
	}
	stillWritten := updated.Writes
	if updated.Origin.IsText && len(stillWritten) == 0 {
		stillWritten = old.Writes // a description says nothing of them
	}
	oldAnalyses, analyses := j.analyses()
	outputs := outputsOf(stillWritten, analyses)
	if old.Site != "" && updated.Site != "" && old.Site != updated.Site {
		outputs = nil
	}
	w.dropped = droppedFrom(outputsOf(old.Writes, oldAnalyses), outputs)
	return w
}

// matchEach says of each neighbour that has a topology or the id whether it is the application, in either version.
func matchEach(apps []*workspace.Application, old, updated *workspace.Application, given analyzer.Options) neighbourAnswers {
	answers := neighbourAnswers{}
	for _, version := range []identity.Subject{identity.Of(old), identity.Of(updated)} {
		version.ID = cmp.Or(version.ID, given.ApplicationID)
		for _, app := range apps {
			answer := identity.Match(identity.Of(app), version)
			if answer.IsStrongerThan(answers[app]) && (len(app.Topologies) > 0 || answer.By == identity.ByID) {
				answers[app] = answer
			}
		}
	}
	return answers
}

type neighbourAnswers map[*workspace.Application]identity.Answer

// neighbourhoodOf is cautious about a neighbour that only may be the application: it counts as a reader, and not as a writer.
func neighbourhoodOf(apps []*workspace.Application, answers neighbourAnswers, old *workspace.Application) neighbourhood {
	around := neighbourhood{Map: system.New(apps)}
	around.isItself = func(app *system.App) bool {
		answer := answers[app.Application]
		isSurely := answer.Verdict == identity.Same && (answer.By == identity.ByID || workspace.SameTopologies(app.Application, old))
		return isSurely || app.UID != "" && app.UID == old.UID
	}
	around.keepsWriting = func(app *system.App, _ string) bool {
		return answers[app.Application].Verdict == identity.Different && !around.isItself(app)
	}
	for _, app := range around.Apps {
		if len(app.Problems) > 0 && !around.isItself(app) {
			around.unread = append(around.unread, app.Title())
		}
	}
	return around
}

// sitesOf lists the sites that the old version writes on. A text cannot tell its site. It may then be on each site where the
// neighbours have the application, and on any site if they do not have it.
func sitesOf(old *workspace.Application, apps []*workspace.Application, answers neighbourAnswers) []string {
	if old.Site != "" || !old.Origin.HasNoSites {
		return []string{old.Site}
	}
	var own, all []string
	for _, app := range apps {
		all = append(all, app.Site)
		if answers[app].Verdict == identity.Same {
			own = append(own, app.Site)
		}
	}
	if own == nil {
		own = all
	}
	slices.Sort(own)
	return slices.Compact(own)
}

// addChanges also brings the verdict, its meaning and the plan in line with the further changes.
func addChanges(diff *compare.Result, further []finding.Finding) {
	if len(further) == 0 {
		return
	}
	var sentences []string
	isAdded := map[string]bool{}
	for _, change := range further {
		// A neighbour that cannot be read gives the same change for each site.
		if isAdded[change.Message] {
			continue
		}
		isAdded[change.Message] = true
		change.Stores = append([]string{}, change.Stores...)
		change.Topics = append([]string{}, change.Topics...)
		diff.Changes = append(diff.Changes, change)
		if sentence := finding.RuleByID(change.Kind).Title + "."; !slices.Contains(sentences, sentence) {
			sentences = append(sentences, sentence)
		}
	}
	order.Sort(diff.Changes, func(a, b finding.Finding) int { return a.Severity.Rank() - b.Severity.Rank() })
	// The meaning of a milder verdict no longer holds.
	if verdict := diff.Changes[0].Severity; verdict != diff.Verdict {
		diff.Verdict = verdict
		diff.Meaning = ""
	}
	diff.Meaning = strings.TrimSpace(diff.Meaning + " " + strings.Join(sentences, " "))
	isBreaking := func(change finding.Finding) bool { return change.Severity == finding.Breaking }
	if slices.ContainsFunc(further, isBreaking) && diff.AfterTheLoss() == 0 {
		diff.Steps = slices.Insert(diff.Steps, 0, doNotDeploy())
	}
}

// CompareRules are the rules about a repository that Compare can report too.
func CompareRules() []*finding.Rule {
	return []*finding.Rule{outputStillRead, rekeyedForReaders, inputResized}
}
