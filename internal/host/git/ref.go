package git

import (
	"fmt"
	"slices"
	"strings"

	"topolens/internal/util/words"
)

// Resolve returns the id of the commit that a revision names. An ambiguous name means the branch.
// Git itself prefers a tag called main to the branch, and a local branch called origin/main to the remote branch.
func (c Checkout) Resolve(revision string) (string, error) {
	name, suffix := splitRevision(revision)
	if ref, isBranch := c.branchRef(name); isBranch {
		if !c.hasRef(ref) {
			return "", fmt.Errorf("this clone has no %s", words.Quote(ref))
		}
		name = ref
	}
	return c.Run("rev-parse", "--verify", "--quiet", "--end-of-options", name+suffix+"^{commit}")
}

// splitRevision cuts main~2 into main and ~2.
func splitRevision(revision string) (name, suffix string) {
	if at := strings.IndexAny(revision, "~^"); at >= 0 {
		return revision[:at], revision[at:]
	}
	return revision, ""
}

// branchRef returns the full ref for a name, if the name is a branch. The clone may not have that ref.
func (c Checkout) branchRef(name string) (ref string, isBranch bool) {
	isHead := name == "HEAD" || name == "FETCH_HEAD" || name == "@"
	if isHead || IsCommitID(name) || strings.Contains(name, "@{") {
		return "", false
	}
	if strings.HasPrefix(name, "refs/") {
		return name, true
	}
	remotes := c.remotes()
	isOnRemote := func(remote string) bool { return strings.HasPrefix(name, remote+"/") }
	if slices.ContainsFunc(remotes, isOnRemote) || c.hasRef("refs/remotes/"+name) {
		return "refs/remotes/" + name, true
	}
	remoteHasIt := func(remote string) bool { return c.hasRef("refs/remotes/" + remote + "/" + name) }
	return "refs/heads/" + name, IsUsualTrunk(name) || c.hasRef("refs/heads/"+name) || slices.ContainsFunc(remotes, remoteHasIt)
}

// IsUsualTrunk reports whether a name always means a branch, even if the clone has only a tag with that name.
func IsUsualTrunk(name string) bool { return name == "main" || name == "master" }

// IsCommitID reports whether a name is a full SHA-1 or SHA-256 id.
func IsCommitID(name string) bool {
	return (len(name) == 40 || len(name) == 64) && strings.Trim(name, "0123456789abcdef") == ""
}

func (c Checkout) hasRef(ref string) bool {
	_, err := c.Run("show-ref", "--verify", "--quiet", "--", ref)
	return err == nil
}

func (c Checkout) has(revision string) bool {
	_, err := c.Resolve(revision)
	return err == nil
}

func (c Checkout) remotes() []string {
	listed, _ := c.Run("remote") // on an error, there are no remotes
	return strings.Fields(listed)
}

// remote is origin, or else the first remote.
func (c Checkout) remote() string {
	if remotes := c.remotes(); len(remotes) > 0 && !slices.Contains(remotes, "origin") {
		return remotes[0]
	}
	return "origin"
}

// Trunk returns the branch that changes are most likely merged into.
func (c Checkout) Trunk() string {
	if ref, err := c.Run("symbolic-ref", "refs/remotes/origin/HEAD"); err == nil {
		return strings.TrimPrefix(ref, "refs/remotes/")
	}
	usual := []string{"origin/main", "origin/master", "main", "master"}
	return usual[max(0, slices.IndexFunc(usual, c.has))]
}

// howToFetch returns advice for a revision that the clone lacks, or whose history is incomplete.
func (c Checkout) howToFetch(revision string) string {
	remotes := c.remotes()
	if len(remotes) == 0 {
		return "add the remote that has it, and fetch it"
	}
	command := "fetch it with: git fetch "
	if c.IsShallow() {
		command += "--unshallow "
	}
	name, _ := splitRevision(revision)
	name, _, _ = strings.Cut(name, "@{")
	for _, remote := range remotes {
		branch, isOnRemote := strings.CutPrefix(strings.TrimPrefix(name, "refs/remotes/"), remote+"/")
		if isOnRemote && branch != "HEAD" {
			return command + words.ForShell(remote) + " " + words.ForShell("refs/heads/"+branch+":refs/remotes/"+remote+"/"+branch)
		}
	}
	remote := c.remote()
	command += words.ForShell(remote)
	switch {
	case strings.HasPrefix(name, "origin/") && remote != "origin":
		return "the remote is called " + remote + ", so write " + remote + strings.TrimPrefix(name, "origin")
	case c.has(remote+"/"+name) && !c.has(name):
		return "write " + remote + "/" + name
	case name == "" || c.has(name) || strings.HasPrefix(name, "-"):
		return command
	case IsCommitID(name):
		return command + " " + name
	}
	if ref, isBranch := c.branchRef(name); isBranch {
		name = ref
	}
	return command + " " + words.ForShell(name+":"+name)
}
