package repository

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"topolens/internal/analysis/gate"
	"topolens/internal/format"
	"topolens/internal/host/git"
	"topolens/internal/input"
	"topolens/internal/session"
	"topolens/internal/util/words"
)

// Gate has the arguments that check, accept and ci share, because these commands must reach the same verdict.
type Gate struct {
	// Base is the value of --base, or nil.
	Base *string
	// NoBase turns off the comparison, even if topolens.yaml has a base.
	NoBase bool
	// FailOn is one of config.Levels, or blank for the levels in topolens.yaml.
	FailOn string
}

// CheckRequest has the arguments of the command check.
type CheckRequest struct {
	Gate
	// Format is text, json, markdown, sarif, github or gitlab.
	Format string
	// Page is the address for links, or blank to use the address in topolens.yaml.
	Page string
	// Verbose makes the text format print everything.
	Verbose bool
}

// Check reports whether every application can be merged and deployed. It may return both a report and an error.
func (repo Repository) Check(request CheckRequest) (string, error) {
	p, result, err := repo.runGate(request.Gate)
	if err != nil {
		return repo.formatUnchecked(err, request.Format), err
	}
	text, err := formatResult(result, request, cmp.Or(request.Page, p.Page), repo.pathsFromTop(p))
	if err != nil {
		return "", err
	}
	return text, verdictOf(result)
}

func (repo Repository) runGate(g Gate) (*project, *gate.Result, error) {
	p, err := repo.project()
	if err != nil {
		return nil, nil, err
	}
	result, err := p.check(g)
	if err == nil && result.Base != nil {
		result.Flags = repo.flagsForAccept(g)
	}
	if err == nil {
		repo.warnOfStaleSources(result)
	}
	return p, result, err
}

// warnOfStaleSources ignores the base commit, because the user cannot change it.
func (repo Repository) warnOfStaleSources(result *gate.Result) {
	for _, app := range result.Applications {
		for i, file := range app.New.Files {
			if d, err := app.New.Topologies[i].Description(); err == nil && d.UnusedSources.Cause != "" {
				repo.Tell("warning: " + input.StaleSources(file, d.UnusedSources))
			}
		}
	}
}

// flagsForAccept returns the flags, other than --base, that accept needs to reach the same verdict.
func (repo Repository) flagsForAccept(g Gate) (flags string) {
	if repo.Config != nil {
		flags += " --config " + words.ForShell(*repo.Config)
	}
	if g.FailOn != "" {
		flags += " --fail-on " + words.ForShell(g.FailOn)
	}
	return flags
}

func (p *project) check(g Gate) (*gate.Result, error) {
	checkout := git.Checkout{Dir: filepath.Dir(p.path)}
	ref, err := p.baseFor(g, checkout)
	if err != nil {
		return nil, err
	}
	if ref == "" {
		if _, err := p.acceptedText(); err != nil {
			return nil, err
		}
		return p.checkAlone(g.FailOn)
	}
	result, err := p.checkAgainst(checkout, ref, g.FailOn)
	if err != nil && g.Base == nil && ref != p.Base {
		const edited = "%w\nthis change edits the setting “base”, but the old value %s applies until the merge; " +
			"if that branch no longer exists, pass --base REF"
		return nil, fmt.Errorf(edited, err, words.Quote(ref))
	}
	return result, err
}

// baseFor returns the ref to compare with, or blank if there is none.
func (p *project) baseFor(g Gate, checkout git.Checkout) (string, error) {
	switch {
	case g.Base != nil && *g.Base == "":
		return "", errors.New("--base is blank, so there is nothing to compare with; if you pass a variable, check that it is set")
	case g.Base != nil:
		return *g.Base, nil
	case g.NoBase:
		return "", nil
	}
	return p.baseInForce(checkout)
}

func (p *project) checkAlone(failOn string) (*gate.Result, error) {
	head, ownPath := p.alone()
	return gate.Check(head, nil, ownPath, failOn)
}

func (p *project) checkAgainst(checkout git.Checkout, ref, failOn string) (*gate.Result, error) {
	mergeBase, err := checkout.MergeBase(ref)
	if err != nil {
		return nil, fmt.Errorf("cannot read the base commit: %w", err)
	}
	defer mergeBase.Close()
	both, err := readVersions(p, checkout, ref, mergeBase)
	if both != nil {
		defer both.close()
	}
	if err != nil {
		return nil, err
	}
	result, err := gate.Check(both.head, both.base, both.ownPath, failOn)
	if err != nil {
		return nil, err
	}
	result.Base = &gate.Base{Ref: ref, Commit: mergeBase.ID}
	return result, nil
}

func verdictOf(result *gate.Result) error {
	if result.Passes {
		return nil
	}
	return fmt.Errorf("the change %w in %s", session.ErrFails, words.Count(len(result.Failing()), "place"))
}

func formatResult(result *gate.Result, request CheckRequest, page string, pathFromTop func(string) string) (string, error) {
	switch request.Format {
	case "json":
		return format.CheckJSON(result)
	case "markdown":
		return format.CheckMarkdown(result, page), nil
	case "sarif":
		return format.CheckSARIF(result, pathFromTop)
	case "gitlab":
		return format.CheckCodeQuality(result, pathFromTop)
	case "github":
		return format.CheckAnnotations(result, pathFromTop), nil
	}
	return format.CheckText(result, request.Verbose), nil
}

// formatUnchecked reports the error in each format that a CI host keeps. Otherwise an earlier report would stay in place.
func (repo Repository) formatUnchecked(why error, as string) string {
	switch as {
	case "markdown":
		return format.UncheckedMarkdown(why)
	case "github":
		return format.UncheckedAnnotation(why)
	case "gitlab":
		return format.UncheckedCodeQuality(why, repo.projectPathFromTop())
	}
	return ""
}
