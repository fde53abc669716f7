// Package git reads files as a commit has them. It runs the user's own git.
package git

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"topolens/internal/words"
)

// Checkout is a folder in one.
type Checkout struct {
	Dir string
	Env []string
}

func (c Checkout) command(args ...string) *exec.Cmd {
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = c.Dir, slices.Concat(os.Environ(), c.Env, []string{"GIT_TERMINAL_PROMPT=0"})
	return cmd
}

// Run fails with what git says.
func (c Checkout) Run(args ...string) (string, error) {
	out, err := c.command(args...).Output()
	if exit, ran := errors.AsType[*exec.ExitError](err); ran {
		err = errors.New(cmp.Or(strings.TrimPrefix(strings.TrimSpace(string(exit.Stderr)), "fatal: "), "git "+args[0]+" fails"))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// Resolve gives the id of the commit that a ref names.
func (c Checkout) Resolve(ref string) (string, error) {
	return c.Run("rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
}

func (c Checkout) has(ref string) bool {
	_, err := c.Resolve(ref)
	return err == nil
}

// Parents reads the commit itself, because Git's other commands hide the parents at the edge of a shallow clone.
func (c Checkout) Parents(id string) (parents []string, err error) {
	raw, err := c.Run("cat-file", "commit", id)
	header, _, _ := strings.Cut(raw, "\n\n")
	for line := range strings.SplitSeq(header, "\n") {
		if parent, ok := strings.CutPrefix(line, "parent "); ok {
			parents = append(parents, parent)
		}
	}
	return parents, err
}

// IsShallow reports whether the history may be cut short.
func (c Checkout) IsShallow() bool {
	answer, _ := c.Run("rev-parse", "--is-shallow-repository") // blank outside a checkout
	return answer == "true"
}

// Holds reports whether HEAD descends from a commit.
func (c Checkout) Holds(ancestor string) bool {
	_, err := c.Run("merge-base", "--is-ancestor", "--end-of-options", ancestor, "HEAD")
	return err == nil
}

// DoubtfulEdges lists the commits whose missing parents could lead to a newer merge base. It is not enough that Git
// finds one: after main was merged into a branch, a shallow clone may reach the old fork point and not the new one.
func (c Checkout) DoubtfulEdges(base string) ([]string, error) {
	if !c.IsShallow() || c.Holds(base) {
		return nil, nil
	}
	found, _ := c.Run("merge-base", "--all", base, "HEAD") // fails if there is none yet
	edges, err := c.Run(append([]string{"rev-list", "--max-parents=0", base, "HEAD", "--not"}, strings.Fields(found)...)...)
	return slices.DeleteFunc(strings.Fields(edges), func(id string) bool {
		parents, err := c.Parents(id)
		return err == nil && parents == nil
	}), err
}

// Ignores reports whether a file would be left out of a commit.
func (c Checkout) Ignores(file string) bool {
	_, err := c.Run("check-ignore", "--quiet", "--", file)
	return err == nil
}

// Below lists the tracked files of that name in the folders under this one.
func (c Checkout) Below(name string) []string {
	listed, _ := c.Run("ls-files", "-z", "--", ":(glob)*/**/"+name) // none outside a checkout
	return words.WithoutBlanks(strings.Split(listed, "\x00"))
}

// Trunk is the branch that merges are likely to go into.
func (c Checkout) Trunk() string {
	if ref, err := c.Run("symbolic-ref", "--short", "refs/remotes/origin/HEAD"); err == nil {
		return ref
	}
	usual := []string{"origin/main", "origin/master", "main", "master"}
	return usual[max(0, slices.IndexFunc(usual, c.has))]
}

// MergeBase opens the commit at which HEAD and the ref parted. Each error says what to do.
func (c Checkout) MergeBase(ref string) (*Commit, error) {
	prefix, err := c.Run("rev-parse", "--show-prefix")
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("git is not installed, or not on the PATH; without it, compare two files with topolens diff")
	} else if err != nil {
		return nil, fmt.Errorf("%w\nrun this in a git checkout, or compare two files with topolens diff", err)
	}
	tip, err := c.Resolve(ref)
	switch {
	case !c.has("HEAD"):
		return nil, errors.New("this branch has no commit yet; make one, or leave out --base")
	case err != nil:
		return nil, fmt.Errorf("this clone has no %s; if the name is right, %s", words.Quote(ref), c.howToFetch(ref))
	}
	if edges, err := c.DoubtfulEdges(tip); err != nil || len(edges) > 0 {
		return nil, cmp.Or(err, fmt.Errorf("this shallow clone ends too soon to tell where HEAD and %s parted; %s", words.Quote(ref), c.howToFetch(ref)))
	}
	id, err := c.Run("merge-base", tip, "HEAD")
	if err != nil {
		return nil, fmt.Errorf("HEAD and %s have no commit in common; name the branch that this one is to be merged into", words.Quote(ref))
	}
	return c.open(id, prefix)
}

func (c Checkout) howToFetch(ref string) string {
	listed, _ := c.Run("remote") // none, at worst
	remotes, command := strings.Fields(listed), "fetch it with: git fetch "
	if len(remotes) == 0 {
		return "add the remote that has it, and fetch it"
	}
	if c.IsShallow() {
		command += "--unshallow "
	}
	remote := remotes[max(0, slices.Index(remotes, "origin"))]
	if at := strings.IndexAny(ref, "~^@"); at >= 0 {
		ref = ref[:at]
	}
	for _, name := range remotes {
		if branch, isIts := strings.CutPrefix(strings.TrimPrefix(ref, "refs/remotes/"), name+"/"); isIts && branch != "HEAD" {
			return command + words.ForShell(name) + " " + words.ForShell(branch+":refs/remotes/"+name+"/"+branch)
		}
	}
	switch {
	case strings.HasPrefix(ref, "origin/") && remote != "origin":
		return "its remote is called " + remote + ", so write " + remote + strings.TrimPrefix(ref, "origin")
	case c.has(remote+"/"+ref) && !c.has(ref):
		return "write " + remote + "/" + ref
	case ref == "" || c.has(ref) || strings.HasPrefix(ref, "-"):
		return command + words.ForShell(remote)
	case len(ref) >= 40 && strings.Trim(ref, "0123456789abcdef") == "":
		return command + words.ForShell(remote) + " " + ref
	}
	return command + words.ForShell(remote) + " " + words.ForShell(ref+":"+ref)
}
