// Package git reads files from commits. It runs the user's own git.
package git

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"topolens/internal/util/words"
)

// Checkout is a folder in a Git checkout. Env is added to the environment of each git command.
type Checkout struct {
	Dir string
	Env []string
}

func (c Checkout) command(args ...string) *exec.Cmd {
	cmd := exec.Command("git", args...)
	cmd.Dir = c.Dir
	cmd.Env = c.environment()
	return cmd
}

// Run runs git and returns its output. If git fails, the error contains git's message.
func (c Checkout) Run(args ...string) (string, error) {
	out, err := c.command(args...).Output()
	if exit, ran := errors.AsType[*exec.ExitError](err); ran {
		err = commandError(args[0], strings.TrimSpace(string(exit.Stderr)))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// ErrOwner is Git's refusal to read a checkout of another user, as happens in a container.
var ErrOwner = errors.New("git refuses this checkout, because another user owns it (dubious ownership)")

func commandError(command, stderr string) error {
	// Git translates the message, but not the command that it advises.
	if at := strings.Index(stderr, "git config --global --add safe.directory "); at >= 0 {
		fix, _, _ := strings.Cut(stderr[at:], "\n")
		return fmt.Errorf("%w; if you trust that user, run: %s", ErrOwner, fix)
	}
	return errors.New(cmp.Or(strings.TrimPrefix(stderr, "fatal: "), "git "+command+" failed"))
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

// IsShallow reports whether the clone's history may be incomplete.
func (c Checkout) IsShallow() bool {
	answer, _ := c.Run("rev-parse", "--is-shallow-repository") // blank outside a checkout
	return answer == "true"
}

// Holds reports whether the commit is HEAD or an ancestor of HEAD.
func (c Checkout) Holds(ancestor string) bool {
	_, err := c.Run("merge-base", "--is-ancestor", "--end-of-options", ancestor, "HEAD")
	return err == nil
}

// DoubtfulEdges lists the commits whose missing parents could lead to a newer merge base.
// It is not enough that Git finds a merge base: after main was merged into a branch, a shallow clone may reach the old fork point but not
// the new one.
func (c Checkout) DoubtfulEdges(base string) ([]string, error) {
	if !c.IsShallow() || c.Holds(base) {
		return nil, nil
	}
	found, _ := c.Run("merge-base", "--all", base, "HEAD") // fails if there is none yet
	revisions := append([]string{base, "HEAD", "--not"}, strings.Fields(found)...)
	edges, err := c.Run(slices.Concat([]string{"rev-list", "--max-parents=0"}, revisions, []string{"--"})...)
	return slices.DeleteFunc(strings.Fields(edges), func(id string) bool {
		parents, err := c.Parents(id)
		return err == nil && parents == nil
	}), err
}

// Ignores reports whether Git ignores the file.
func (c Checkout) Ignores(file string) bool {
	_, err := c.Run("check-ignore", "--quiet", "--", file)
	return err == nil
}

// Below lists the tracked files of that name in the folders under this one.
func (c Checkout) Below(name string) []string {
	listed, _ := c.Run("ls-files", "-z", "--", ":(glob)*/**/"+name) // none outside a checkout
	return words.WithoutBlanks(strings.Split(listed, "\x00"))
}

// Everywhere lists the files of that name in the whole checkout that are not ignored, by their paths from this folder.
func (c Checkout) Everywhere(name string) []string {
	// Outside a checkout this fails, and there are none.
	listed, _ := c.Run("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ":(top,glob)**/"+name)
	return words.WithoutBlanks(strings.Split(listed, "\x00"))
}

// MergeBase opens the merge base of HEAD and the ref. Each error says what to do.
func (c Checkout) MergeBase(ref string) (*Commit, error) {
	prefix, err := c.Run("rev-parse", "--show-prefix")
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("git is not installed, or not on the PATH; without git, you can compare two files with topolens diff")
	case errors.Is(err, ErrOwner):
		return nil, err
	case err != nil:
		return nil, fmt.Errorf("%w\nrun this command in a git checkout, or compare two files with topolens diff", err)
	}
	tip, err := c.Resolve(ref)
	switch {
	case !c.has("HEAD"):
		return nil, errors.New("this branch has no commit yet; make a commit, or leave out --base")
	case err != nil && c.hasRef("refs/tags/"+ref):
		return nil, fmt.Errorf("this clone has a tag %s, but no such branch; for the tag, write refs/tags/%s; for the branch, %s",
			words.Quote(ref), ref, c.howToFetch(ref))
	case err != nil:
		return nil, fmt.Errorf("this clone has no %s; if the name is right, %s", words.Quote(ref), c.howToFetch(ref))
	}
	if edges, err := c.DoubtfulEdges(tip); err != nil || len(edges) > 0 {
		tooShort := fmt.Errorf("this shallow clone has too little history to find the merge base of HEAD and %s; %s",
			words.Quote(ref), c.howToFetch(ref))
		return nil, cmp.Or(err, tooShort)
	}
	id, err := c.Run("merge-base", tip, "HEAD")
	if err != nil {
		return nil, fmt.Errorf("HEAD and %s have no commit in common; name the branch that you will merge into", words.Quote(ref))
	}
	return c.open(id, prefix)
}
