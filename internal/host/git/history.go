package git

import (
	"fmt"
	"slices"
	"strings"

	"topolens/internal/util/words"
)

// Tip opens the commit that a revision names.
func (c Checkout) Tip(revision string) (*Commit, error) {
	id, err := c.Resolve(revision)
	if err != nil {
		return nil, err
	}
	prefix, err := c.Run("rev-parse", "--show-prefix")
	if err != nil {
		return nil, err
	}
	return c.open(id, prefix)
}

// IsBranch reports whether a name is a branch, and not a commit, a tag or a revision such as HEAD~1.
func (c Checkout) IsBranch(name string) bool {
	ref, isBranch := c.branchRef(name)
	return isBranch && !strings.ContainsAny(name, "~^") && !strings.HasPrefix(ref, "refs/tags/")
}

// IsFromHead reports whether a revision is HEAD, or is relative to HEAD.
func IsFromHead(revision string) bool {
	name, _ := splitRevision(revision)
	name, _, _ = strings.Cut(name, "@")
	return name == "HEAD" || name == ""
}

// IsCurrentBranch reports whether a branch is the one that is checked out, or a remote's copy of it.
// A CI job may have checked out the branch under another name, as a detached HEAD, or merged into the trunk.
func (c Checkout) IsCurrentBranch(name string) bool {
	ref, _ := c.branchRef(name)
	succeeds := func(args ...string) bool {
		_, err := c.Run(args...)
		return err == nil
	}
	holds := func(branch, commit string) bool { return succeeds("merge-base", "--is-ancestor", commit, branch) }
	current, err := c.Run("symbolic-ref", "--quiet", "HEAD")
	if holds(ref, "HEAD") && (err != nil || succeeds("diff", "--quiet", "HEAD")) {
		return true
	}
	if trunk, _ := c.Resolve(c.Trunk()); holds(ref, "HEAD^2") && holds(trunk, "HEAD^1") && !holds(trunk, "HEAD^2") {
		return true
	}
	isCopy := func(remote string) bool {
		return ref == "refs/remotes/"+remote+"/"+strings.TrimPrefix(current, "refs/heads/")
	}
	return ref == current || slices.ContainsFunc(c.remotes(), isCopy)
}

// ShallowError says that a shallow clone lacks commits that are needed. Edges are the oldest commits that the clone has.
type ShallowError struct {
	Edges  []string
	remote string
}

func (e *ShallowError) Error() string {
	return "this shallow clone has too little history; fetch the rest with: git fetch --unshallow " + words.ForShell(e.remote)
}

// Texts returns every version of the files with that name, in any folder, in the commits since..tip. The newest version comes first.
// If the clone does not have the commit since, Texts reads all of tip's history.
// If a shallow clone has too little history, Texts returns the versions that it found and a ShallowError.
func (c Checkout) Texts(name, tip, since string) ([]string, error) {
	revisions := []string{tip}
	if IsCommitID(since) && c.has(since) {
		revisions = append(revisions, "^"+since)
	}
	log := []string{
		"-c", "log.showSignature=false", "-c", "log.showRoot=true", "-c", "log.follow=false", "-c", "log.diffMerges=separate",
		"-c", "diff.relative=false", "log", "--full-history", "-m", "--raw", "--no-abbrev", "--no-renames", "--no-color", "--format=",
	}
	listed, err := c.Run(slices.Concat(log, revisions, []string{"--", ":(top,glob)**/" + name})...)
	if err != nil {
		return nil, err
	}
	var texts []string
	seen := map[string]bool{}
	for line := range strings.Lines(listed) {
		// A line is ":MODE MODE OLD NEW STATUS PATH".
		fields := strings.Fields(line)
		if len(fields) < 6 || fields[4] == "D" || seen[fields[3]] {
			continue
		}
		seen[fields[3]] = true
		text, err := c.Run("cat-file", "blob", fields[3])
		if err != nil {
			return nil, fmt.Errorf("git cannot read an earlier version of %s: %w", name, err)
		}
		texts = append(texts, text)
	}
	return texts, c.checkDepth(revisions)
}

func (c Checkout) checkDepth(revisions []string) error {
	if !c.IsShallow() {
		return nil
	}
	roots, err := c.Run(slices.Concat([]string{"rev-list", "--max-parents=0"}, revisions, []string{"--"})...)
	edges := slices.DeleteFunc(strings.Fields(roots), func(id string) bool {
		parents, err := c.Parents(id)
		return err == nil && parents == nil
	})
	if err == nil && len(edges) > 0 {
		return &ShallowError{edges, c.remote()}
	}
	return err
}
