package ci

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"topolens/internal/host/git"
)

// wholeHistory is Git's own depth for the whole history.
const wholeHistory = 1<<31 - 1

// A clone is the job's checkout, and the remote that it can fetch more history from.
type clone struct {
	git.Checkout
	remote string
}

func (c clone) head() (id string, parents []string, err error) {
	id, err = c.Resolve("HEAD")
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", nil, errors.New("git is not installed; install it in the job's image, before the repository is checked out")
	case errors.Is(err, git.ErrOwner):
		return "", nil, err
	case err != nil:
		return "", nil, fmt.Errorf("check out the repository before this step, and use an image that has git: %w", err)
	}
	parents, err = c.Parents(id)
	return id, parents, err
}

func (c clone) fetch(depth int, names ...string) error {
	args := []string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc"}
	if c.IsShallow() { // a depth would make a full clone shallow
		args = append(args, "--depth="+strconv.Itoa(depth))
	}
	_, err := c.Run(slices.Concat(args, []string{"--end-of-options", c.remote}, names)...)
	return err
}

// fetchBase returns the commit that a branch, tag or id names. It fetches enough history to find the merge base with HEAD.
func (c clone) fetchBase(name string) (string, error) {
	if _, _, err := c.head(); err != nil {
		return "", err
	}
	base, err := c.find(name)
	if err == nil {
		err = c.deepen(base)
	}
	if err != nil {
		return "", fmt.Errorf("cannot fetch %s to compare with. Check that it exists and that the job may read the repository, "+
			"or clone the whole history.\n%w", name, err)
	}
	return base, nil
}

func (c clone) find(name string) (string, error) {
	if git.IsCommitID(name) {
		if id, err := c.Resolve(name); err == nil {
			return id, nil
		}
		return c.fetchTip(name)
	}
	// A colon would make the fetch write to a branch, and HEAD would mean the remote's HEAD.
	if _, err := c.Run("check-ref-format", "refs/"+name); err != nil || name == "HEAD" {
		return "", fmt.Errorf("%q is not a branch, a tag or a full commit id", name)
	}
	// Ask the remote even if the clone has the name, because a runner that reuses its clones has stale branches.
	refs := refsOf(name)
	listed, err := c.Run(slices.Concat([]string{"ls-remote", "--", c.remote}, refs)...)
	if err != nil {
		return c.findOffline(refs, err)
	}
	for _, ref := range refs {
		if slices.Contains(strings.Fields(listed), ref) {
			return c.fetchTip(ref)
		}
	}
	return "", fmt.Errorf("the repository has no %s", strings.Join(refs, " and no "))
}

// refsOf lists the remote's refs that a name may mean, with the branch first. Given the bare name, git fetch prefers a tag.
func refsOf(name string) []string {
	branch, isOnOrigin := strings.CutPrefix(strings.TrimPrefix(name, "refs/remotes/"), "origin/")
	switch {
	case isOnOrigin || git.IsUsualTrunk(name):
		return []string{"refs/heads/" + branch}
	case strings.HasPrefix(name, "refs/"):
		return []string{name}
	}
	return []string{"refs/heads/" + name, "refs/tags/" + name}
}

func (c clone) fetchTip(name string) (string, error) {
	if err := c.fetch(1, name); err != nil {
		return "", err
	}
	return c.Resolve("FETCH_HEAD")
}

// findOffline lets a job that cannot reach the remote use a full clone.
func (c clone) findOffline(refs []string, unreachable error) (string, error) {
	if c.IsShallow() {
		return "", unreachable
	}
	for _, ref := range refs {
		if branch, isBranch := strings.CutPrefix(ref, "refs/heads/"); isBranch {
			ref = "refs/remotes/origin/" + branch
		}
		if id, err := c.Resolve(ref); err == nil {
			return id, nil
		}
	}
	return "", unreachable
}

// deepen fetches until the merge base is certain. For the merge commit that a host creates for a request, one more commit is enough.
func (c clone) deepen(base string) error {
	for _, depth := range []int{2, 64, 1024, wholeHistory} {
		edges, err := c.DoubtfulEdges(base)
		if err != nil || len(edges) == 0 {
			return err
		}
		if err := c.fetch(depth, edges...); err != nil {
			return err
		}
	}
	return nil
}
