// Package gate checks a repository before a merge: each application against the base commit, and then all applications together.
package gate

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/input/config"
	"topolens/internal/util/lfs"
)

// Result is the verdict. It is the JSON that check prints.
type Result struct {
	Passes bool `json:"passes"`
	// Base is nil if nothing was compared.
	Base *Base `json:"base"`
	// Flags are the flags, other than --base, that accept needs to reach the same verdict.
	Flags        string         `json:"-"`
	Applications []*Application `json:"applications"`
	// Across are the findings about several applications. Notes are about topolens.yaml and topolens.accepted.yaml.
	Across []Item `json:"across"`
	Notes  []Item `json:"notes"`

	latest acceptanceDates
}

// Base is the base commit.
type Base struct {
	Ref    string `json:"ref"`
	Commit string `json:"commit"`
}

// Item is a change or a finding, with the gate's decision about it.
type Item struct {
	finding.Finding
	// File is the file that Line refers to, relative to the folder of topolens.yaml.
	File  string `json:"file"`
	IsNew bool   `json:"new"`
	Fails bool   `json:"fails"`
	// Accepted is the reason that was given for accepting the change.
	Accepted string `json:"accepted,omitempty"`
	// Add is the manifest or the command that gives the cluster what it lacks. It may have several lines.
	Add string `json:"add,omitempty"`
	// Group is the message of the group that the item belongs to, if any.
	Group string `json:"-"`
	// parties are the applications that a finding in Across is about.
	parties []*Application
}

// Check judges the applications of the head's project at ownPath, and the applications that this change removes from any check.
// base may be nil. A non-blank failOn replaces every application's level.
// Check returns an error if it cannot read something, so that unreadable input never passes.
func Check(head, base *Version, ownPath, failOn string) (*Result, error) {
	s := newScope(head, base, ownPath)
	// An empty list is deliberate, but an empty file is probably a mistake.
	if s.own.Config.Applications == nil || len(s.own.Config.Applications) == 0 && s.earlier == nil {
		return nil, errors.New(config.Name + " lists no application; add one with topolens init --app-id ID FILE")
	}
	all, err := s.pair()
	if err != nil {
		return nil, err
	}
	r := &Result{Applications: []*Application{}, Across: []Item{}, Notes: []Item{}}
	var others []*Application
	for _, app := range all {
		s.applyStricter(app, failOn)
		app.cluster.name(s, app)
		if s.judges(app) {
			r.Applications = append(r.Applications, app)
		} else if app.entry != nil {
			others = append(others, app)
		}
	}
	if err := readClusters(r.Applications); err != nil {
		return nil, err
	}
	if err := inParallel(r.Applications, func(app *Application) error { return app.judge(base != nil) }); err != nil {
		return nil, err
	}
	r.checkAcross(s, finding.Severity(cmp.Or(failOn, s.levelAcross(r.Applications))))
	everyone := sync.OnceValue(func() *clients { return newClients(s, r.Applications, others) })
	r.checkReaders(everyone)
	r.checkMovedStores(func() []*Application { return everyone().apps })
	r.Applications = slices.DeleteFunc(r.Applications, func(app *Application) bool { return app.Status == Unchanged && !s.owns(app) })
	if err := r.accept(s); err != nil {
		return nil, err
	}
	for _, app := range r.Applications {
		app.decideFailures(base != nil)
	}
	r.Passes = len(r.Failing()) == 0
	r.note(s, all)
	r.nameFilesFrom(s.own.folder())
	return r, nil
}

// nameFilesFrom makes each item's path relative to the folder, instead of the top of the repository.
func (r *Result) nameFilesFrom(folder string) {
	lists := [][]Item{r.Across, r.Notes}
	for _, app := range r.Applications {
		lists = append(lists, app.Changes, app.Findings)
	}
	for _, items := range lists {
		for i := range items {
			name, _ := filepath.Rel(folder, items[i].File) // both are relative
			items[i].File = filepath.ToSlash(name)
		}
	}
}

// inParallel calls do for each item, on all CPU cores. It joins the errors in the order of the items.
func inParallel[T any](items []T, do func(T) error) error {
	errs := make([]error, len(items))
	next := make(chan int)
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := range next {
				errs[i] = do(items[i])
			}
		})
	}
	for i := range items {
		next <- i
	}
	close(next)
	workers.Wait()
	return errors.Join(errs...)
}

// InBase marks err as a problem in the base commit, and adds how to fix it.
func InBase(err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, lfs.ErrPointer) { // the problem is in the clone, not in the base commit
		return fmt.Errorf("in the base commit, %w", err)
	}
	const howToFix = "fix this on the base branch first, and merge that fix without this check; " +
		"until then, pass an earlier commit to --base"
	return fmt.Errorf("in the base commit, %s\n%s", strings.ReplaceAll(err.Error(), "\n", "\nin the base commit, "), howToFix)
}

// Analyses lists the head's topologies of the applications that have changed.
func (r *Result) Analyses() (analyses []*analyzer.Analysis) {
	for _, app := range r.Applications {
		if app.Status != Unchanged {
			analyses = append(analyses, app.analyses...)
		}
	}
	return analyses
}

// Failing lists the changes and findings that fail the check.
func (r *Result) Failing() (items []Item) {
	for _, app := range r.Applications {
		items = append(append(items, app.Changes...), app.Findings...)
	}
	return slices.DeleteFunc(append(items, r.Across...), func(item Item) bool { return !item.Fails })
}
