package gate

import (
	"cmp"
	"slices"
	"strconv"

	"topolens/analyzer"
	"topolens/internal/analysis/compare"
	"topolens/internal/analysis/finding"
	"topolens/workspace"
)

// judgement is the comparison of two versions that Check and Compare share, before they look at other applications.
type judgement struct {
	*compare.Result
	// hidden are the changes that only the new version's settings hide. resized are the inputs whose partition count changes.
	hidden, resized []finding.Finding
}

// judgeChange compares two versions. It reports a hidden change only if the change is at least as severe as level.
func judgeChange(old, updated *workspace.Application, given analyzer.Options, level finding.Severity) (*judgement, error) {
	diff, err := compare.Judge(old, updated, given)
	if err != nil {
		return nil, err
	}
	j := &judgement{Result: diff}
	if err := j.findHidden(old, updated, given, level); err != nil {
		return nil, err
	}
	j.findResized()
	return j, nil
}

func (j *judgement) findHidden(old, updated *workspace.Application, given analyzer.Options, level finding.Severity) error {
	settings := cautious(old.Settings, updated.Settings)
	if sameSettings(settings, updated.Settings) {
		return nil
	}
	withOldSettings := *updated
	withOldSettings.Settings = settings
	diff, err := compare.Judge(old, &withOldSettings, given)
	if err != nil {
		return err
	}
	reported := map[string]finding.Severity{}
	for _, change := range eachOf(j.Changes) {
		reported[changeKey(acceptanceOf("", change))] = change.Severity
	}
	for _, change := range eachOf(diff.Changes) {
		severity, isReported := reported[changeKey(acceptanceOf("", change))]
		if change.Severity.AtLeast(level) && (!isReported || !severity.AtLeast(change.Severity)) {
			j.hidden = append(j.hidden, change)
		}
	}
	return nil
}

// findResized reports nothing if an internal topic's partition count changes too, because that change already says more.
func (j *judgement) findResized() {
	isOfInternalTopic := func(change finding.Finding) bool { return change.Kind == partitionsChanged }
	if slices.ContainsFunc(slices.Concat(j.Changes, j.hidden), isOfInternalTopic) {
		return
	}
	for _, c := range j.Comparisons {
		for _, input := range c.ResizedInputs() {
			j.resized = append(j.resized, changeOf(inputResized, finding.Finding{
				Topics:  []string{input.Name},
				Facts:   []string{strconv.Itoa(input.Was), strconv.Itoa(input.Is)},
				Message: input.String() + ".",
			}))
		}
	}
}

func (j *judgement) analyses() (old, updated []*analyzer.Analysis) {
	for _, c := range j.Comparisons {
		old = append(old, c.Old)
		updated = append(updated, c.New)
	}
	return old, updated
}

// changeOf turns f into a change of the rule. It uses the rule's fix unless f has its own.
func changeOf(rule *finding.Rule, f finding.Finding) finding.Finding {
	f.Fix = cmp.Or(f.Fix, rule.Fix)
	return rule.Found(f)
}

// located gives a change its line of code, unless it has one.
func located(change finding.Finding, old, updated []*analyzer.Analysis) finding.Finding {
	return compare.Located(change, analyzer.SourceAmong(old), analyzer.SourceAmong(updated))
}

// eachOf lists the changes of the groups one by one.
func eachOf(groups []finding.Finding) (changes []finding.Finding) {
	for _, group := range groups {
		changes = append(changes, group.Each()...)
	}
	return changes
}

func doNotDeploy() compare.Step {
	return compare.Step{Text: "Do not deploy this version yet. Fix the breaking changes, or accept them.", Items: []string{}}
}
