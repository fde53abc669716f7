package git

import (
	"errors"
	"slices"
	"strings"

	"topolens/internal/util/words"
)

// WorkTree lists the files of a whole checkout, by their paths from its top.
type WorkTree struct {
	// Files are the tracked files, including deleted ones, and the untracked files that are not ignored.
	Files []string
	// Touched are the files that were added, edited or deleted since the commit.
	Touched []string
	// Sparse has the files that a sparse checkout does not write to the disk.
	Sparse map[string]bool
}

// WorkTree compares the checkout with a commit.
func (c Checkout) WorkTree(commit string) (*WorkTree, error) {
	listed, listErr := c.Run("ls-files", "-z", "-t", "--full-name", "--cached", "--others", "--exclude-standard", "--", ":/")
	differing, diffErr := c.Run("-c", "diff.relative=false",
		"diff", "-z", "--name-only", "--no-renames", "--ignore-submodules", commit, "--")
	tree := &WorkTree{Touched: words.WithoutBlanks(strings.Split(differing, "\x00")), Sparse: map[string]bool{}}
	for _, entry := range words.WithoutBlanks(strings.Split(listed, "\x00")) {
		tag, file, _ := strings.Cut(entry, " ")
		tree.Files = append(tree.Files, file)
		switch tag {
		case "?":
			tree.Touched = append(tree.Touched, file)
		case "S":
			tree.Sparse[file] = true
		}
	}
	slices.Sort(tree.Touched)
	tree.Touched = slices.Compact(tree.Touched)
	return tree, errors.Join(listErr, diffErr)
}
