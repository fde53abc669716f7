package ci

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"topolens/internal/host/git"
)

func TestMain(m *testing.M) {
	// The tests may themselves run in a CI job, or in a Git hook.
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, "GIT") || strings.HasPrefix(name, "CI_") || strings.HasPrefix(name, "TOPOLENS_") {
			os.Unsetenv(name)
		}
	}
	os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	os.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func runGit(t *testing.T, dir string, args ...string) string {
	t.Helper()
	out, err := git.Checkout{Dir: dir}.Run(append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// An origin is the repository team/service on a host.
type origin struct {
	*testing.T
	host, dir string
}

// newOrigin has 100 commits on main, which is more than the first fetches download.
func newOrigin(t *testing.T) origin {
	host := t.TempDir()
	o := origin{t, host, filepath.Join(host, "team", "service")}
	runGit(t, host, "init", "--quiet", "--initial-branch=main", o.dir)
	o.grow("refs/heads/main", "", 100)
	return o
}

func (o origin) id(name string) string { return runGit(o.T, o.dir, "rev-parse", name) }

// grow points ref at n new commits after from, and returns the last.
func (o origin) grow(ref, from string, n int) string {
	var stream strings.Builder
	for i := range n {
		fmt.Fprintf(&stream, "commit %s\ncommitter test <test@example.com> 1700000000 +0000\ndata %d\n%s\n", ref, len(ref), ref)
		if i == 0 && from != "" {
			fmt.Fprintf(&stream, "from %s\n", o.id(from))
		}
	}
	cmd := exec.Command("git", "-C", o.dir, "fast-import", "--quiet", "--force")
	cmd.Stdin = strings.NewReader(stream.String())
	must(cmd.Output())
	return o.id(ref)
}

func (o origin) merge(ref, first, second string) string {
	id := runGit(o.T, o.dir, "commit-tree", "-m", "merge", "-p", first, "-p", second, second+"^{tree}")
	runGit(o.T, o.dir, "update-ref", ref, id)
	return id
}

// checkout clones one commit and no branch, as both hosts do. Depth 0 is the whole history, with its branches.
func (o origin) checkout(ref string, depth int) string {
	dir := o.TempDir()
	runGit(o.T, dir, "init", "--quiet")
	runGit(o.T, dir, "remote", "add", "origin", "file://"+o.dir)
	if depth == 0 {
		runGit(o.T, dir, "fetch", "--quiet", "origin", ref, "+refs/heads/*:refs/remotes/origin/*")
	} else {
		runGit(o.T, dir, "fetch", "--quiet", fmt.Sprint("--depth=", depth), "origin", o.id(ref))
	}
	runGit(o.T, dir, "checkout", "--quiet", "--detach", o.id(ref))
	return dir
}
