// Package gate judges a repository before a merge: each application against its base, and then all of them together.
package gate

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"topolens/finding"
	"topolens/input/config"
	"topolens/internal/lfs"
)

// Version is the repository as it is, or as its base has it.
type Version struct {
	Config   *config.File
	Accepted []*config.Acceptance
	// Others are the files of that name in the folders below.
	Others []string
	// Read gives a file by its path from the folder of topolens.yaml. It is called from several goroutines.
	Read func(path string) (string, error)
}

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

	latest latest
}

// Base is what was compared with.
type Base struct {
	Ref    string `json:"ref"`
	Commit string `json:"commit"`
}

// Item is a change or a finding, with what the gate makes of it.
type Item struct {
	finding.Finding
	// File is the one that its Line is in.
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

// Check compares with the base, which may be nil. failOn, unless blank, takes the place of every application's level.
// It fails if anything cannot be read, as that is never a pass.
func Check(head Version, base *Version, failOn string) (*Result, error) {
	// An empty list is a statement, and an empty file an accident.
	if len(head.Config.Applications) == 0 && (head.Config.Applications == nil || base == nil || len(base.Config.Applications) == 0) {
		return nil, errors.New(config.Name + " lists no application; add one with topolens init --app-id ID FILE")
	}
	r := &Result{Across: []Item{}, Notes: []Item{}}
	var err error
	if r.Applications, err = pair(head, base); err != nil {
		return nil, err
	}
	if err := eachAtOnce(r.Applications, func(app *Application) error { return app.judge(head, base) }); err != nil {
		return nil, err
	}
	r.checkAcross(head, base != nil)
	r.accept(head, base)
	for _, app := range r.Applications {
		app.FailOn = cmp.Or(failOn, app.FailOn)
		app.settle(base != nil)
	}
	level := finding.Severity(cmp.Or(failOn, head.Config.FailOn(&config.Application{})))
	for i := range r.Across {
		item := &r.Across[i]
		item.Fails = (item.IsNew || base == nil) && item.Ignored == "" && item.Severity.AtLeast(level)
	}
	r.Passes = len(r.Failing()) == 0
	r.note(head, base)
	return r, nil
}

// eachAtOnce uses every core. The errors are in the order of the items, each once.
func eachAtOnce[T any](items []T, do func(T) error) error {
	errs, next := make([]error, len(items)), make(chan int)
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

// InBase says whose fault it is, and the way out.
func InBase(err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, lfs.ErrPointer) { // the clone is at fault, and not the base
		return fmt.Errorf("in the base, %w", err)
	}
	return fmt.Errorf("in the base, %s\nmend that on the base’s branch first, in a change that is merged by review alone; until then, give --base an earlier commit", strings.ReplaceAll(err.Error(), "\n", "\nin the base, "))
}

// Failing lists what makes it fail.
func (r *Result) Failing() (items []Item) {
	for _, app := range r.Applications {
		items = append(append(items, app.Changes...), app.Findings...)
	}
	return slices.DeleteFunc(append(items, r.Across...), func(item Item) bool { return !item.Fails })
}
