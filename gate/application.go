package gate

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"topolens/analyzer"
	"topolens/analyzer/rules"
	"topolens/finding"
	"topolens/input/config"
	"topolens/internal/words"
	"topolens/upgrade"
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
	Plan     *upgrade.Plan `json:"plan"`
	// Steps are what to do now. While a loss is not accepted, that is to mend it, and IfAccepted has the deploy.
	Steps      []upgrade.Step `json:"steps"`
	IfAccepted []upgrade.Step `json:"stepsIfAccepted"`

	Diff     *upgrade.Diff `json:"-"`
	Old, New config.Loaded `json:"-"`

	entry, oldEntry *config.Application
	// oldConfig has oldEntry. It is the head's for an application that the base has a description of, and does not list.
	oldConfig             *config.File
	analyses, oldAnalyses []*analyzer.Analysis
	// ignored has the infos too, to tell which entries match something.
	ignored []finding.Finding
}

func (app *Application) loadNew(head Version) (err error) {
	if app.entry != nil && app.New.Application == nil {
		app.New, err = loadWhole(head.Config, app.entry, head)
	}
	return err
}

func (app *Application) loadOld(base *Version) (err error) {
	if app.oldEntry != nil && app.Old.Application == nil {
		app.Old, err = loadWhole(app.oldConfig, app.oldEntry, *base)
	}
	return InBase(err)
}

func loadWhole(f *config.File, entry *config.Application, from Version) (config.Loaded, error) {
	l, err := f.Load(entry, from.Read)
	if err == nil {
		err = l.Check()
	}
	return l, err
}

// isUntouched spares most applications of a large repository the reading of their base.
func (app *Application) isUntouched(head Version, base *Version) bool {
	return app.entry != nil && app.oldEntry != nil && reflect.DeepEqual(head.Config.Record(app.entry), app.oldConfig.Record(app.oldEntry)) &&
		slices.EqualFunc(app.entry.Descriptions, app.oldEntry.Descriptions, func(file, oldFile string) bool {
			text, err := head.Read(file)
			oldText, oldErr := base.Read(oldFile)
			return err == nil && oldErr == nil && text == oldText
		})
}

func analyze(l config.Loaded) []*analyzer.Analysis {
	analyzed, _ := l.Analyze(analyzer.Options{}) // each has been read
	return workspace.Analyses(analyzed)
}

func (app *Application) judge(head Version, base *Version) error {
	app.Changes, app.Findings, app.Steps, app.IfAccepted = []Item{}, []Item{}, []upgrade.Step{}, []upgrade.Step{}
	isUntouched, err := app.isUntouched(head, base), app.loadNew(head)
	if !isUntouched {
		err = errors.Join(err, app.loadOld(base))
	}
	if err != nil {
		return err
	}
	switch {
	case isUntouched:
		app.Status, app.Old, app.analyses = Unchanged, app.New, analyze(app.New)
		app.oldAnalyses = app.analyses
	case base == nil:
		app.Status, app.analyses = NotCompared, analyze(app.New)
	case app.oldEntry == nil:
		app.Status, app.analyses = Added, analyze(app.New)
	case app.entry == nil:
		app.Status, app.oldAnalyses = Removed, analyze(app.Old)
		app.add(applicationRemoved, finding.Finding{Message: words.Quote(app.Title) + " is no longer in " + config.Name + ", so nothing checks it."})
	default:
		if err := app.compare(); err != nil {
			return fmt.Errorf("%s: %w", app.Title, err)
		}
	}
	app.listFindings()
	return nil
}

func (app *Application) compare() (err error) {
	// Each version has its own settings, and takes none from the other.
	old, updated := *app.Old.Application, *app.New.Application
	old.Origin.IsText, updated.Origin.IsText = false, false
	// Counts that are given for the first time are no change, and nor is an error that was ignored until now.
	old.Settings.Ignored = nil
	if !old.Settings.HasCounts() {
		old.Settings.Partitions = updated.Settings.Partitions
	}
	if app.Diff, err = upgrade.Judge(&old, &updated, analyzer.Options{}); err != nil {
		return err
	}
	old.Settings.Ignored, app.Old.Application = updated.Settings.Ignored, &old
	for _, c := range app.Diff.Comparisons {
		app.oldAnalyses, app.analyses = append(app.oldAnalyses, c.Old), append(app.analyses, c.New)
	}
	for _, group := range app.Diff.Changes {
		for _, change := range group.Each() {
			item := Item{Finding: change, File: app.fileOf(0), IsNew: true}
			if len(group.Items) > 0 {
				item.Group = group.Message
			}
			app.Changes = append(app.Changes, item)
		}
	}
	app.compareCounts()
	if app.Status = Unchanged; len(app.Changes) > 0 {
		app.Status, app.Plan, app.Steps = Changed, &app.Diff.Plan, app.Diff.Steps
	}
	if was, is := app.Old.StatedID(), app.New.StatedID(); was != is && is != "" && is != app.ID {
		return fmt.Errorf("its description now states the id %s; if that is right, write it in %s too", words.Quote(is), config.Name)
	}
	return nil
}

// compareCounts tells of the inputs whose size changes, unless an internal topic's does with it.
func (app *Application) compareCounts() {
	if slices.ContainsFunc(app.Changes, func(change Item) bool { return change.Kind == "partitions-changed" }) {
		return
	}
	for _, c := range app.Diff.Comparisons {
		was := map[string]*int{}
		for _, in := range c.Old.Sizing.Inputs {
			was[in.Name] = in.Partitions
		}
		for _, in := range c.New.Sizing.Inputs {
			if old := was[in.Name]; old != nil && in.Partitions != nil && *old != *in.Partitions {
				app.add(inputResized, finding.Finding{Topics: []string{in.Name}, Message: fmt.Sprintf("%s goes from %d to %d partitions.", words.Quote(in.Name), *old, *in.Partitions)})
			}
		}
	}
}

func (app *Application) fileOf(topology int) string {
	if topology < len(app.New.Files) {
		return app.New.Files[topology]
	}
	return config.Name
}

func (app *Application) add(rule *finding.Rule, f finding.Finding) {
	f.Fix = cmp.Or(f.Fix, rule.Fix)
	app.Changes = append(app.Changes, Item{Finding: rule.Found(f), File: app.fileOf(0), IsNew: true})
}

// flat has the errors and warnings one by one.
func flat(found []finding.Finding) (items []Item) {
	for _, group := range found {
		for _, f := range group.Each() {
			item := Item{Finding: f}
			if item.Why = cmp.Or(f.Why, group.Why); len(group.Items) > 0 {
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
		app.ignored = append(app.ignored, ignored...)
		for _, item := range flat(slices.Concat(found, ignored)) {
			item.File, item.IsNew = app.fileOf(i), app.Status == Added
			app.Findings = append(app.Findings, item)
		}
	}
	if app.Diff == nil || len(app.Findings) == 0 {
		return
	}
	known := map[[2]string]bool{}
	for _, a := range app.oldAnalyses {
		found, ignored := rules.CheckWithIgnored(a)
		for _, item := range flat(slices.Concat(found, ignored)) {
			known[[2]string{item.Kind, item.About}] = true
		}
	}
	for i, item := range app.Findings {
		app.Findings[i].IsNew = !known[[2]string{item.Kind, item.About}]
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
	isOpen := slices.ContainsFunc(app.Changes, func(change Item) bool { return change.Severity == finding.Breaking && change.Accepted == "" })
	switch at := app.Diff.AfterTheLoss(); {
	case !isOpen:
		app.Steps = app.Steps[at:]
	case at > 0:
		app.Steps, app.IfAccepted = app.Steps[:at-1], app.Steps[at:]
	case app.Diff.Verdict != finding.Breaking:
		app.Steps, app.IfAccepted = []upgrade.Step{{Text: "Do not deploy this as it is: other applications depend on what it drops.", Items: []string{}}}, app.Steps
	}
}
