package repository

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"topolens/internal/host/disk"
	"topolens/internal/host/git"
	"topolens/internal/input/config"
)

// baseInForce returns what check compares with if there is no --base. It is blank if the repository has no base setting.
// A change must not choose its own base, so an edit of that setting takes effect only after the merge.
func (p *project) baseInForce(checkout git.Checkout) (string, error) {
	if _, err := checkout.Resolve("HEAD"); errors.Is(err, git.ErrOwner) {
		return "", err
	} else if err != nil {
		return p.Base, nil // outside a checkout, or before its first commit
	}
	// A branch that names itself as the base, such as develop or a release branch, is the base of the branches that start from it.
	if checkout.IsBranch(p.Base) && !checkout.IsCurrentBranch(p.Base) && p.agreesWith(checkout, p.Base) {
		return p.Base, nil
	}
	trunk := checkout.Trunk()
	trunkID, _ := checkout.Resolve(trunk) // blank if the clone lacks it
	stated, _ := p.baseStatedIn(checkout, trunk)
	if stated != "" {
		return p.firstInForce(checkout, stated), nil
	}
	texts, err := checkout.Texts(filepath.Base(p.path), "HEAD", trunkID)
	var earlier []string
	for _, text := range slices.Backward(texts) {
		if f, _ := config.Parse(text); f != nil && f.Base != "" && !git.IsFromHead(f.Base) && !slices.Contains(earlier, f.Base) {
			earlier = append(earlier, f.Base)
		}
	}
	_, isShallow := errors.AsType[*git.ShallowError](err)
	switch ref := p.firstInForce(checkout, earlier...); {
	case err != nil && !isShallow:
		return "", err
	case ref != p.Base:
		return ref, nil
	case trunkID != "" && p.Base != "" && !checkout.IsBranch(p.Base):
		return trunk, nil // even a repository's first base setting must not point at HEAD
	case isShallow && trunkID == "":
		return "", fmt.Errorf("cannot tell whether this change edits or deletes the setting “base”: %w\n"+
			"or pass --base REF; to run only the rules, pass --no-base", err)
	}
	return p.Base, nil
}

// firstInForce returns the first earlier base into which the project's current base setting is not merged yet.
// If there is none, it returns the current setting.
func (p *project) firstInForce(checkout git.Checkout, earlier ...string) string {
	for _, ref := range earlier {
		if ref != p.Base && (!checkout.IsBranch(ref) || !p.agreesWith(checkout, ref)) {
			return ref
		}
	}
	return p.Base
}

func (p *project) agreesWith(checkout git.Checkout, ref string) bool {
	stated, exists := p.baseStatedIn(checkout, ref)
	return exists && stated == p.Base
}

// baseStatedIn returns the project's base setting in a revision.
// The revision may lack the project's file, or have other topolens.yaml files that no longer exist.
// The change may have moved, split or merged those files, so their base setting counts too.
func (p *project) baseStatedIn(checkout git.Checkout, revision string) (base string, revisionExists bool) {
	commit, err := checkout.Tip(revision)
	if err != nil {
		return "", false
	}
	defer commit.Close()
	read := commitReader(commit)
	own := readProject(read, path.Join(commit.Prefix, filepath.Base(p.path)))
	if own != nil && own.Err != nil {
		return revision, true // so that the check reports the damage
	}
	if own != nil && own.Config.Base != "" {
		return own.Config.Base, true
	}
	files, _ := commit.Files() // the check reports a clone that cannot list them
	for _, file := range files {
		if path.Base(file) != config.Name {
			continue
		}
		name, _ := filepath.Rel(path.Clean(commit.Prefix), file) // both are relative
		if own != nil && disk.Exists(p.beside(name)) {
			continue
		}
		if other := readProject(read, file); other != nil && other.Err == nil && other.Config.Base != "" {
			return other.Config.Base, true
		}
	}
	return "", true
}
