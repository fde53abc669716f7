package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"topolens/internal/host/disk"
)

// broken has a branch whose last commit renames a store.
func broken(t *testing.T) checkout {
	c, updated := adopted(t)
	c.write("shop/topology.txt", updated)
	c.commit()
	return c
}

// cloneOfThis moves the test into a new clone of the current folder.
func (c checkout) cloneOfThis(options string) {
	origin, _ := os.Getwd()
	c.Chdir(c.TempDir())
	c.git("clone " + options + " file://" + origin + " .")
}

// followAdvice runs the git command at the end of a message.
func (c checkout) followAdvice(message string) {
	c.Helper()
	at := strings.LastIndex(message, ": git ")
	if at < 0 {
		c.Fatalf("no command is advised in: %s", message)
	}
	c.git(message[at+len(": git "):])
}

func TestNothingHidesTheBranch(t *testing.T) {
	c := broken(t)
	c.git("tag main", "tag origin/main", "branch develop refs/heads/main", "tag develop", "tag v1 refs/heads/main")
	for _, base := range []string{"main", "main~0", "develop", "v1", "refs/heads/main"} {
		c.expect(1, "check --base "+base, "store-renamed")
	}
	c.expect(0, "check --base refs/tags/main", "1 unchanged")

	c.cloneOfThis("-b change")
	c.git("branch origin/main HEAD")
	c.expect(1, "check --base origin/main", "store-renamed")
	c.expect(2, "check --base develop", "write origin/develop")
	settings, _ := disk.ReadText("topolens.yaml")
	c.write("topolens.yaml", settings+"base: origin/main\n")
	c.expect(1, "check", "store-renamed")
}

func TestATagDoesNotStandInForABranchThatWasNotFetched(t *testing.T) {
	c := broken(t)
	c.git("tag main", "tag origin/main")
	c.cloneOfThis("--single-branch -b change")
	for _, base := range []string{"main", "origin/main"} {
		c.followAdvice(c.expect(2, "check --base "+base, "but no such branch").stderr)
		c.expect(1, "check --base "+base, "store-renamed")
	}
}

// The test runs check with the environment variables that Git passes to a hook.
func TestAHookOfALinkedWorktreeReadsItsOwnBase(t *testing.T) {
	old, updated := shifts(t)
	c := newCheckout(t)
	c.write("topology.txt", updated)
	c.expect(0, "init --app-id shop topology.txt")
	c.write("shop/topology.txt", old)
	c.expect(0, "init --config shop/topolens.yaml --app-id shop-eu shop/topology.txt")
	c.commit()
	variables := filepath.Join(t.TempDir(), "variables")
	if err := os.WriteFile(".git/hooks/pre-commit", []byte("#!/bin/sh\nenv | grep ^GIT_ > "+variables+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	linked := t.TempDir()
	c.git("worktree add -b change " + linked)
	t.Chdir(linked)
	c.write("shop/topology.txt", updated)
	c.git("--literal-pathspecs commit -a -m edit")
	listed, _ := disk.ReadText(variables)
	for line := range strings.Lines(listed) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		t.Setenv(name, value)
	}
	if os.Getenv("GIT_DIR") == "" {
		t.Fatalf("the hook got no GIT_DIR:\n%s", listed)
	}
	c.expect(1, "check --base main --config shop/topolens.yaml", "store-renamed")
	t.Chdir("shop")
	c.expect(1, "check --base main", "store-renamed")
}

func TestARepositoryOutsideItsWorkTree(t *testing.T) {
	c := broken(t)
	if err := os.Rename(".git", "../elsewhere.git"); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GIT_DIR", "../elsewhere.git")
	c.expect(1, "check --base main", "store-renamed")
	t.Chdir("shop")
	t.Setenv("GIT_DIR", "../../elsewhere.git")
	t.Setenv("GIT_WORK_TREE", "..")
	c.expect(1, "check --base main --config ../topolens.yaml", "store-renamed")
}

func TestACheckoutOfAnotherUserSaysWhatToRun(t *testing.T) {
	c := broken(t)
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(t.TempDir(), "config"))
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1") // Git's own test switch, because only root can change a folder's owner
	c.followAdvice(c.expect(2, "check --base main", "another user owns it").stderr)
	c.expect(1, "check --base main", "store-renamed")
}

const lfsPointer = "version https://git-lfs.github.com/spec/v1\n" +
	"oid sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855\nsize 1234\n"

func TestEveryCommandNamesAnLFSPointer(t *testing.T) {
	c, _ := adopted(t)
	c.write("shop/topology.txt", lfsPointer)
	for _, command := range []string{
		"check", "check --base main", "analyze shop/topology.txt", "diff shop/topology.txt shop/topology.txt",
		"inspect shop/topology.txt", "init --app-id other shop/topology.txt",
	} {
		c.expect(2, command, "Git LFS pointer", "git lfs pull")
	}
	c.write("topolens.yaml", lfsPointer)
	c.expect(2, "check", "topolens.yaml: this file is a Git LFS pointer")
}

func TestABaseInLFS(t *testing.T) {
	if exec.Command("git", "lfs", "version").Run() != nil {
		t.Skip("git-lfs is not installed")
	}
	old, updated := shifts(t)
	c := newCheckout(t)
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(t.TempDir(), "config"))
	c.git("lfs install --skip-repo", "lfs track *.txt *.yaml")
	c.write("shop/topology.txt", old)
	c.expect(0, "init --app-id shop shop/topology.txt")
	c.commit()
	c.git("checkout -b change")
	c.write("shop/topology.txt", updated)
	c.commit()
	c.expect(1, "check --base main", "store-renamed")

	// A clone has the Git LFS content of only the commit that is checked out.
	origin, _ := os.Getwd()
	c.cloneOfThis("-b change")
	c.git("remote set-url origin file:///nowhere")
	said := c.expect(2, "check --base origin/main", "in the base commit", "Git LFS pointer").stderr
	c.git("remote set-url origin file://" + origin)
	c.followAdvice(said)
	c.git("remote set-url origin file:///nowhere")
	c.expect(1, "check --base origin/main", "store-renamed")

	t.Chdir(origin)
	c.cloneOfThis("-b change")
	t.Setenv("GIT_LFS_SKIP_SMUDGE", "1")
	c.git("config lfs.fetchexclude shop")
	c.expect(1, "check --base origin/main", "store-renamed")
}
