package gate

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"topolens/analyzer"
	"topolens/internal/analysis/compare"
	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/rules"
	"topolens/internal/input/config"
	"topolens/internal/util/words"
	"topolens/workspace"
)

// Status is how an application stands to the base.
type Status string

// The statuses.
const (
	Unchanged   Status = "unchanged"
	Changed     Status = "changed"
	Added       Status = "new"
	Removed     Status = "removed"
	NotCompared Status = "not-compared"
)

// Application is the verdict on one.
type Application struct {
	ID     string `json:"id"`
	Title  string `json:"-"` // with its site
	Status Status `json:"status"`
	// Verdict is that of its worst change, accepted or not. It is null if there was nothing to compare.
	Verdict *finding.Severity `json:"verdict"`
	Passes  bool              `json:"passes"`
	FailOn  string            `json:"failOn"`
	Changes []Item            `json:"changes"`
	// Findings are its errors and warnings, ignored ones too.
	Findings []Item        `json:"findings"`
	Plan     *compare.Plan `json:"plan"`
	// NeedsFullStop says that the plan is not a rolling deploy.
	NeedsFullStop bool `json:"needsFullStop"`
	// Steps are what to do now. While a loss is not accepted, that is to fix it, and IfAccepted has the deploy.
	Steps      []compare.Step `json:"steps"`
	IfAccepted []compare.Step `json:"stepsIfAccepted"`

	Diff     *compare.Result `json:"-"`
	Old, New config.Loaded   `json:"-"`

	// entry and oldEntry are nil in a version that lacks the application. One that is listed for the first time has
	// an oldEntry all the same, if the base has its description.
	entry, oldEntry *listing
	// leftBehind is for an application whose description is no longer listed, while the head still has it.
	leftBehind *listing
	// isGuessed says that neither an id that is unique nor a path joins it to oldEntry.
	isGuessed bool
	mustRoll  bool
	// pending has the rules that the head has an entry under ignore for, and that the base does not ignore whole.
	pending map[string]bool

	analyses, oldAnalyses []*analyzer.Analysis
	// found has the infos too, to tell which entries under ignore match something.
	found []finding.Finding
}

// isUntouched spares most applications of a large repository the reading of their base.
func isUntouched(entry, old *listing) bool {
	if entry == nil || old == nil {
		return false
	}
	if !reflect.DeepEqual(entry.project.Config.Record(entry.Application), old.project.Config.Record(old.Application)) {
		return false
	}
	return slices.EqualFunc(entry.Descriptions, old.Descriptions, func(file, oldFile string) bool {
		text, err := entry.version.Read(file)
		oldText, oldErr := old.version.Read(oldFile)
		return err == nil && oldErr == nil && text == oldText
	})
}

func analyze(l config.Loaded) []*analyzer.Analysis {
	analyzed, _ := l.Analyze(analyzer.Options{}) // each has been read
	return workspace.Analyses(analyzed)
}

func (app *Application) load(skipsBase bool) error {
	var headErr, baseErr error
	if current := cmp.Or(app.entry, app.leftBehind); current != nil {
		headErr = current.load()
		app.New = current.loaded
	}
	if skipsBase {
		app.Old = app.New
	} else if app.oldEntry != nil {
		baseErr = InBase(app.oldEntry.load())
		app.Old = app.oldEntry.loaded
	}
	return errors.Join(headErr, baseErr)
}

func (app *Application) judge(hasBase bool) error {
	// The JSON has empty lists, and never null.
	app.Changes = []Item{}
	app.Findings = []Item{}
	app.Steps = []compare.Step{}
	app.IfAccepted = []compare.Step{}
	isSame := isUntouched(cmp.Or(app.entry, app.leftBehind), app.oldEntry)
	if err := app.load(isSame); err != nil {
		return err
	}
	switch {
	case isSame:
		app.Status = Unchanged
		app.analyses = analyze(app.New)
		app.oldAnalyses = app.analyses
	case !hasBase:
		app.Status = NotCompared
		app.analyses = analyze(app.New)
	case app.oldEntry == nil:
		app.Status = Added
		app.analyses = analyze(app.New)
	case app.New.Application == nil:
		app.oldAnalyses = analyze(app.Old)
	default:
		if err := app.compare(); err != nil {
			return fmt.Errorf("%s: %w", app.Title, err)
		}
	}
	if app.entry == nil {
		app.remove()
	} else {
		app.listFindings()
	}
	return nil
}

func (app *Application) remove() {
	app.Status = Removed
	f := finding.Finding{Message: words.Quote(app.Title) + " is no longer in " + app.oldEntry.project.Path + ", so it is not checked."}
	if app.leftBehind != nil {
		f.Message += " Its description " + words.Quote(app.leftBehind.Descriptions[0]) + " still exists."
		f.Fix = "If the application still runs, list it again. Otherwise delete its description too."
	}
	app.add(applicationRemoved, f)
}

func (app *Application) compare() error {
	// Each version has its own settings, and takes none from the other.
	old, updated := *app.Old.Application, *app.New.Application
	old.Origin.IsText, updated.Origin.IsText = false, false
	// Counts that are given for the first time are no change, and nor is an error that was ignored until now.
	old.Settings.Ignored = nil
	if !old.Settings.HasCounts() {
		old.Settings.Partitions = updated.Settings.Partitions
	}
	updated.Settings.Ignored = slices.DeleteFunc(slices.Clone(updated.Settings.Ignored), func(ignore analyzer.Ignore) bool {
		return app.isPending(ignore.Rule, ignore.About)
	})
	j, err := judgeChange(&old, &updated, analyzer.Options{}, finding.Severity(app.FailOn))
	if err != nil {
		return err
	}
	app.takeJudgement(j)
	app.checkEnd()
	old.Settings.Ignored = app.New.Settings.Ignored
	app.Old.Application = &old
	app.Status = Unchanged
	if len(app.Changes) > 0 {
		app.Status = Changed
		app.Plan = &app.Diff.Plan
		app.Steps = app.Diff.Steps
		app.checkRolling()
	}
	if was, is := app.Old.StatedID(), app.New.StatedID(); was != is && is != "" && is != app.ID {
		return fmt.Errorf("the description now contains the application id %s; "+
			"if that id is right, change the id in %s too", words.Quote(is), config.Name)
	}
	return nil
}

func (app *Application) takeJudgement(j *judgement) {
	app.Diff = j.Result
	app.oldAnalyses, app.analyses = j.analyses()
	for _, group := range j.Changes {
		for _, change := range group.Each() {
			app.addChanges(change)
			if len(group.Items) > 0 {
				app.Changes[len(app.Changes)-1].Group = group.Message
			}
		}
	}
	for _, change := range j.hidden {
		change.Message += " Topolens found this with the base commit’s settings, which apply until the new settings are merged."
		app.addChanges(change)
	}
	app.addChanges(j.resized...)
	at := slices.IndexFunc(app.Changes, func(item Item) bool { return item.Severity == finding.Breaking })
	if app.isGuessed && at >= 0 {
		first := &app.Changes[at]
		first.Ambiguous = true
		first.Message += " The match is a guess: Topolens compared this application with " + words.Quote(app.oldEntry.title()) +
			" in the base commit’s " + app.oldEntry.project.Path + "."
		first.Fix += " If the two applications are unrelated, accept this change."
	}
}

// checkRolling is for teams whose pipeline replaces the instances one at a time, whatever the plan says.
func (app *Application) checkRolling() {
	app.NeedsFullStop = !app.Plan.Rolling
	if !app.NeedsFullStop || !app.mustRoll {
		return
	}
	// An acceptance is for these changes, and not for any others that cannot be rolled.
	var facts []string
	for _, change := range app.Changes {
		if compare.StopsRolling(change.Finding) {
			facts = append(facts, strings.Join(slices.Concat([]string{change.Kind}, change.Stores, change.Topics), " "))
		}
	}
	slices.Sort(facts)
	app.add(cannotRoll, finding.Finding{
		Message: words.Quote(app.Title) + " has rolling-deploy set, but you must stop all old instances before you start this version.",
		Facts:   slices.Compact(facts),
	})
}

func (app *Application) fileOf(topology int) string {
	if topology < len(app.New.Files) {
		return app.New.Files[topology]
	}
	return cmp.Or(app.entry, app.oldEntry).project.Path
}

func (app *Application) add(rule *finding.Rule, f finding.Finding) {
	app.addChanges(changeOf(rule, f))
}

func (app *Application) addChanges(changes ...finding.Finding) {
	for _, change := range changes {
		app.Changes = append(app.Changes, Item{Finding: change, File: app.fileOf(0), IsNew: true})
	}
}

// itemsOf has the errors and warnings one by one.
func itemsOf(found []finding.Finding) (items []Item) {
	for _, group := range found {
		for _, f := range group.Each() {
			item := Item{Finding: f}
			item.Why = cmp.Or(f.Why, group.Why)
			if len(group.Items) > 0 {
				item.Group = group.Message
			}
			if f.Severity != finding.Info {
				items = append(items, item)
			}
		}
	}
	return items
}

func (app *Application) listFindings() {
	for i, a := range app.analyses {
		found, ignored := rules.CheckWithIgnored(a)
		app.found = slices.Concat(app.found, found, ignored)
		for _, item := range itemsOf(slices.Concat(found, ignored)) {
			item.File = app.fileOf(i)
			item.IsNew = app.Status == Added
			app.Findings = append(app.Findings, item)
		}
	}
	if app.Diff == nil || len(app.Findings) == 0 {
		return
	}
	known := map[[2]string]bool{}
	for _, a := range app.oldAnalyses {
		found, ignored := rules.CheckWithIgnored(a)
		for _, item := range itemsOf(slices.Concat(found, ignored)) {
			known[[2]string{item.Kind, item.About}] = true
		}
	}
	for i, item := range app.Findings {
		item.IsNew = !known[[2]string{item.Kind, item.About}]
		if ignore := app.ignoring(item); ignore != nil {
			item.Ignored = ignore.Reason
		}
		app.Findings[i] = item
	}
}

// settle says what fails. With a base, a new error does so as the change error-added.
func (app *Application) settle(hasBase bool) {
	level := finding.Severity(app.FailOn)
	slices.SortStableFunc(app.Changes, func(a, b Item) int { return a.Severity.Rank() - b.Severity.Rank() })
	for i, change := range app.Changes {
		app.Changes[i].Fails = change.Accepted == "" && change.Severity.AtLeast(level)
	}
	for i, f := range app.Findings {
		counts := !hasBase || f.IsNew && app.Status != Added && f.Severity != finding.Error
		app.Findings[i].Fails = counts && f.Ignored == "" && f.Severity.AtLeast(level)
	}
	if len(app.Steps) > 0 {
		app.splitSteps()
	}
	switch {
	case len(app.Changes) > 0:
		app.Verdict = &app.Changes[0].Severity
	case app.Status == Unchanged:
		app.Verdict = new(finding.Compatible)
	}
	app.Passes = !slices.ContainsFunc(slices.Concat(app.Changes, app.Findings), func(item Item) bool { return item.Fails })
}

func (app *Application) splitSteps() {
	// The plan itself is the answer to cannot-roll.
	isOpen := slices.ContainsFunc(app.Changes, func(change Item) bool {
		return change.Severity == finding.Breaking && change.Accepted == "" && change.Kind != cannotRoll.ID
	})
	switch at := app.Diff.AfterTheLoss(); {
	case !isOpen:
		app.Steps = app.Steps[at:]
	case at > 0:
		app.IfAccepted = app.Steps[at:]
		app.Steps = app.Steps[:at-1]
	case app.Diff.Verdict != finding.Breaking:
		app.IfAccepted = app.Steps
		app.Steps = []compare.Step{doNotDeploy()}
	}
}
