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

// Compare judges one change outside a repository.
// It runs compare.Judge, and adds Check's rules about a change: an input's partition count changes, only the new settings hide a change, or
// an output that others read is removed or gets new keys.
//
// neighbours lists the other applications and clients, and may include this application. It may be nil.
// It is called only if an output is removed or gets new keys.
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
	oldAnalyses, analyses := j.analyses()
	for i, change := range further {
		further[i] = located(change, oldAnalyses, analyses)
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
		stillWritten = old.Writes // a description does not show writes outside the topology
	}
	oldAnalyses, analyses := j.analyses()
	outputs := outputsOf(stillWritten, analyses)
	if old.Site != "" && updated.Site != "" && old.Site != updated.Site {
		outputs = nil
	}
	w.dropped = droppedFrom(outputsOf(old.Writes, oldAnalyses), outputs)
	return w
}

// matchEach decides for each neighbour whether it is the compared application, in either version.
// A neighbour without a topology can match only by id.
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

// neighbourhoodOf is cautious about a neighbour that may be the application itself: it counts as a reader, but not as a writer.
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

// sitesOf lists the sites that the old version writes on. A description does not show its site.
// In that case, the result is each site where the neighbours include the application, or all sites if they do not include it.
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

// addChanges adds the further changes to diff, and updates its verdict, meaning and plan.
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
	// The meaning of the earlier, milder verdict is no longer true.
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

// CompareRules lists the repository rules that Compare can also report.
func CompareRules() []*finding.Rule {
	return []*finding.Rule{outputStillRead, rekeyedForReaders, inputResized}
}
