package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Top returns the nearest folder, from this folder upwards, that contains a .git. It is blank if there is none.
func Top(folder string) string {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return ""
	}
	for {
		if _, err := os.Stat(filepath.Join(folder, ".git")); err == nil {
			return folder
		}
		if folder == filepath.Dir(folder) {
			return ""
		}
		folder = filepath.Dir(folder)
	}
}

// A hook inherits these variables from the command that started it. They would change which files Git lists for us.
var callerVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX",
	"GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
}

// environment makes Git work on the checkout that contains c.Dir, even if a Git hook started us.
func (c Checkout) environment() []string {
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(callerVariables, name)
	})
	return slices.Concat(inherited, c.namedRepository(), c.Env, []string{"GIT_TERMINAL_PROMPT=0"})
}

// namedRepository passes GIT_DIR on only if its work tree is known.
// A hook of a linked worktree gets GIT_DIR without GIT_WORK_TREE, and Git then treats the folder that it runs in as the top of the
// checkout.
func (c Checkout) namedRepository() []string {
	gitDir := os.Getenv("GIT_DIR")
	if gitDir == "" {
		return nil
	}
	workTree := os.Getenv("GIT_WORK_TREE")
	top := Top(c.Dir)
	if top != "" && !isSameFolder(top, workTree) {
		return nil
	}
	// Both paths are relative to our working folder, but Git runs in another folder.
	// A blank work tree means our working folder, as it does for Git.
	gitDir, _ = filepath.Abs(gitDir)
	workTree, _ = filepath.Abs(workTree)
	return []string{"GIT_DIR=" + gitDir, "GIT_WORK_TREE=" + workTree}
}

func isSameFolder(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
