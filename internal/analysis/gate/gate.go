// Package gate judges a repository before a merge: each application against its base, and then all of them together.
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

	"topolens/internal/analysis/finding"
	"topolens/internal/input/config"
	"topolens/internal/util/lfs"
)

// Result is the verdict. It is the JSON that check prints.
type Result struct {
	Passes bool `json:"passes"`
	// Base is nil if nothing was compared.
	Base *Base `json:"base"`
	// Flags are those that accept needs, beside the base, to come to the same verdict.
	Flags        string         `json:"-"`
	Applications []*Application `json:"applications"`
	// Across are the findings that take more than one application, and Notes are about the two files.
	Across []Item `json:"across"`
	Notes  []Item `json:"notes"`

	latest acceptanceDates
}

// Base is what was compared with.
type Base struct {
	Ref    string `json:"ref"`
	Commit string `json:"commit"`
}

// Item is a change or a finding, with what the gate makes of it.
type Item struct {
	finding.Finding
	// File is the one that its Line is in, from the folder of topolens.yaml.
	File  string `json:"file"`
	IsNew bool   `json:"new"`
	Fails bool   `json:"fails"`
	// Accepted is the reason that was given.
	Accepted string `json:"accepted,omitempty"`
	// Group is the message of the many that it is one of.
	Group string `json:"-"`
	// parties are the applications that a finding across them is about.
	parties []*Application
}

// Check judges the applications of the head's project at ownPath, and those that this change takes out of any check.
// base may be nil. failOn, unless blank, takes the place of every application's level.
// It fails if anything cannot be read, as that is never a pass.
func Check(head, base *Version, ownPath, failOn string) (*Result, error) {
	s := newScope(head, base, ownPath)
	// An empty list is a statement, and an empty file an accident.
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
		if s.judges(app) {
			r.Applications = append(r.Applications, app)
		} else if app.entry != nil {
			others = append(others, app)
		}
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
		app.settle(base != nil)
	}
	r.Passes = len(r.Failing()) == 0
	r.note(s, all)
	r.nameFilesFrom(s.own.folder())
	return r, nil
}

// nameFilesFrom turns each item's path from the top into one from that folder.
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

// inParallel uses every core. The errors are in the order of the items, each once.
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
	if errors.Is(err, lfs.ErrPointer) { // the clone is at fault, and not the base
		return fmt.Errorf("in the base commit, %w", err)
	}
	const howToFix = "fix this on the base branch first, and merge that fix without this check; " +
		"until then, pass an earlier commit to --base"
	return fmt.Errorf("in the base commit, %s\n%s", strings.ReplaceAll(err.Error(), "\n", "\nin the base commit, "), howToFix)
}

// Failing lists what makes it fail.
func (r *Result) Failing() (items []Item) {
	for _, app := range r.Applications {
		items = append(append(items, app.Changes...), app.Findings...)
	}
	return slices.DeleteFunc(append(items, r.Across...), func(item Item) bool { return !item.Fails })
}
