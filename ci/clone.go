package ci

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"topolens/git"
)

// A clone is the job's checkout, and the place that it can fetch more from.
type clone struct {
	git.Checkout
	remote string
}

var commitID = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)

func (c clone) head() (id string, parents []string, err error) {
	if id, err = c.Resolve("HEAD"); err != nil {
		return "", nil, fmt.Errorf("check the repository out before this step: %w", err)
	}
	parents, err = c.Parents(id)
	return id, parents, err
}

func (c clone) fetch(depth int, names ...string) error {
	args := []string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc"}
	if c.IsShallow() { // a depth would cut a full clone short
		args = append(args, "--depth="+strconv.Itoa(depth))
	}
	_, err := c.Run(slices.Concat(args, []string{"--end-of-options", c.remote}, names)...)
	return err
}

// reach returns the commit that a branch, tag or id names, having fetched enough for its merge base with HEAD.
func (c clone) reach(name string) (string, error) {
	if _, _, err := c.head(); err != nil {
		return "", err
	}
	base, err := c.find(name)
	if err == nil {
		err = c.deepen(base)
	}
	if err != nil {
		return "", fmt.Errorf("cannot fetch the base %s. See that it exists and that the job may read the repository, or clone the whole history.\n%w", name, err)
	}
	return base, nil
}

func (c clone) find(name string) (string, error) {
	if commitID.MatchString(name) {
		if id, err := c.Resolve(name); err == nil {
			return id, nil
		}
	}
	// A colon would make the fetch write to a branch, and HEAD would mean the remote's.
	if _, err := c.Run("check-ref-format", "refs/"+name); err != nil || name == "HEAD" {
		return "", fmt.Errorf("%q is no branch, tag or full commit id", name)
	}
	// A name is fetched even if the clone has it: a runner that keeps its clones keeps stale branches.
	name = strings.TrimPrefix(name, "origin/")
	err := c.fetch(1, name)
	if err == nil {
		return c.Resolve("FETCH_HEAD")
	}
	if !c.IsShallow() { // the way out for a job that cannot fetch
		for _, local := range []string{"refs/remotes/origin/" + strings.TrimPrefix(name, "refs/heads/"), "refs/tags/" + name} {
			if id, err := c.Resolve(local); err == nil {
				return id, nil
			}
		}
	}
	return "", err
}

// deepen fetches until the merge base is certain. One commit is enough for the merge that a host makes of a request.
func (c clone) deepen(base string) error {
	const everything = 1<<31 - 1 // Git's own number for it
	for _, depth := range []int{2, 64, 1024, everything} {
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
