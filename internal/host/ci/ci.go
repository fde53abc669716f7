// Package ci runs the check inside a job of GitHub Actions or GitLab CI: it finds the base, fetches the history that
// a shallow clone lacks, and publishes the answer.
package ci

import (
	"cmp"
	"errors"
	"io"
	"net/url"
	"strings"

	"topolens/internal/host/git"
)

// A Job is one run of the check.
type Job struct {
	Dir       string // the folder of topolens.yaml
	Base      string // blank to derive it from the event
	NoComment bool
	Getenv    func(string) string
	Log       io.Writer
	// Check compares the working tree with the merge base of a commit and HEAD. name is what the report calls that commit.
	// Its git commands need the variables in gitEnv.
	Check func(commit, name string, gitEnv []string) Answer
	// Unchecked builds the answer that explains why Check could not be called.
	Unchecked func(why error) Answer

	workspace string // the folder that the runner gave to the job
	skipWait  bool   // for tests of retries
}

// An Answer is one result of the check, in each form that a host shows.
type Answer struct {
	Text, Markdown, Annotations, CodeQuality string
	Quiet                                    bool  // there is nothing to tell a reviewer
	Err                                      error // nil if the check passes
	Cause                                    error // why there is no verdict, or nil
}

// runCheck names the base commit by its branch, if there is one, so that the commands in the report work in the reader's clone.
func (j Job) runCheck(checkout git.Checkout, origin clone, base, branch string, err error) Answer {
	if err != nil {
		return j.Unchecked(err)
	}
	if branch != "" {
		branch = "origin/" + branch
	}
	name := cmp.Or(j.Base, branch, base)
	answer := j.Check(base, name, checkout.Env)
	// To check an acceptance, the gate needs the base branch's history since the acceptance was written.
	for _, depth := range []int{64, 1024, wholeHistory} {
		shallow, isShallow := errors.AsType[*git.ShallowError](answer.Cause)
		if !isShallow {
			break
		}
		if err := origin.fetch(depth, shallow.Edges...); err != nil {
			return j.Unchecked(errors.Join(answer.Cause, err))
		}
		answer = j.Check(base, name, checkout.Env)
	}
	return answer
}

// marker returns the first line of the comment. It uses Git's path of the folder, so that two spellings of a path share one comment.
func (j Job) marker() string {
	prefix, _ := j.checkout().Run("rev-parse", "--show-prefix") // outside a clone, the comment reports that error
	return "<!-- topolens " + url.QueryEscape("/"+strings.TrimSuffix(prefix, "/")) + " -->"
}
