package ci

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A clone is the job's checkout, and the place that it can fetch more from.
type clone struct {
	dir, remote string
	env         []string
}

var commitID = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)

func (c clone) git(args ...string) (string, error) {
	cmd := exec.Command("git", args...)
	cmd.Dir = c.dir
	cmd.Env = slices.Concat(os.Environ(), c.env, []string{"GIT_TERMINAL_PROMPT=0"})
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %s", args[0], cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return strings.TrimSpace(string(out)), nil
}

func (c clone) commit(name string) (string, error) {
	return c.git("rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
}

// head reads the commit itself, because Git's other commands hide the parents at the edge of a shallow clone.
func (c clone) head() (id string, parents []string, err error) {
	if id, err = c.commit("HEAD"); err != nil {
		return "", nil, fmt.Errorf("check the repository out before this step: %w", err)
	}
	raw, err := c.git("cat-file", "commit", id)
	header, _, _ := strings.Cut(raw, "\n\n")
	for line := range strings.SplitSeq(header, "\n") {
		if parent, ok := strings.CutPrefix(line, "parent "); ok {
			parents = append(parents, parent)
		}
	}
	return id, parents, err
}

func (c clone) shallow() bool {
	answer, _ := c.git("rev-parse", "--is-shallow-repository")
	return answer == "true"
}

func (c clone) holds(ancestor string) bool {
	_, err := c.git("merge-base", "--is-ancestor", "--end-of-options", ancestor, "HEAD")
	return err == nil
}

func (c clone) fetch(depth int, names ...string) error {
	args := []string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc"}
	if c.shallow() { // a depth would cut a full clone short
		args = append(args, "--depth="+strconv.Itoa(depth))
	}
	_, err := c.git(slices.Concat(args, []string{"--end-of-options", c.remote}, names)...)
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
		if id, err := c.commit(name); err == nil {
			return id, nil
		}
	}
	// A colon would make the fetch write to a branch, and HEAD would mean the remote's.
	if _, err := c.git("check-ref-format", "refs/"+name); err != nil || name == "HEAD" {
		return "", fmt.Errorf("%q is no branch, tag or full commit id", name)
	}
	// A name is fetched even if the clone has it: a runner that keeps its clones keeps stale branches.
	name = strings.TrimPrefix(name, "origin/")
	err := c.fetch(1, name)
	if err == nil {
		return c.commit("FETCH_HEAD")
	}
	if !c.shallow() { // the way out for a job that cannot fetch
		for _, local := range []string{"refs/remotes/origin/" + strings.TrimPrefix(name, "refs/heads/"), "refs/tags/" + name} {
			if id, err := c.commit(local); err == nil {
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
		edges, err := c.doubtfulEdges(base)
		if err != nil || len(edges) == 0 {
			return err
		}
		if err := c.fetch(depth, edges...); err != nil {
			return err
		}
	}
	return nil
}

// doubtfulEdges lists the commits whose missing parents could lead to a newer merge base. It is not enough that Git
// finds one: after main was merged into a branch, a shallow clone may reach the old fork point and not the new one.
func (c clone) doubtfulEdges(base string) ([]string, error) {
	if !c.shallow() || c.holds(base) {
		return nil, nil
	}
	found, _ := c.git("merge-base", "--all", base, "HEAD") // fails if there is none yet
	// A true first commit is listed too, and fetching it again does no harm.
	edges, err := c.git(append([]string{"rev-list", "--max-parents=0", base, "HEAD", "--not"}, strings.Fields(found)...)...)
	return strings.Fields(edges), err
}
