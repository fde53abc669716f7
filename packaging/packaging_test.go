//go:build unix

// Package packaging_test runs the scripts and the archives as a new user would, in an empty home folder.
package packaging_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"topolens/internal/testkit/fixture"
)

// binary is the command line, built with plain go build and without the page.
var binary string

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "topolens-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	binary = filepath.Join(folder, "topolens")
	if out, err := exec.Command("go", "build", "-o", binary, "topolens/cmd/topolens").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v: %s", err, out))
	}
	m.Run()
}

// user has an empty home folder, and none of the settings of the person who runs the tests.
type user struct {
	*testing.T
	home string
	env  []string
}

func newUser(t *testing.T) *user {
	// Read these folders, because go test reuses a cached result until a file that the test has read changes.
	for _, folder := range []string{".", "packaging", "cmd/topolens"} {
		if _, err := os.ReadDir(fixture.Path(folder)); err != nil {
			t.Fatal(err)
		}
	}
	home := t.TempDir()
	return &user{t, home, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "SHELL=/bin/bash", "TERM=dumb"}}
}

func (u *user) setenv(name, value string) { u.env = append(u.env, name+"="+value) }

func (u *user) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir = u.home
	cmd.Env = u.env
	return cmd
}

// run returns all the output of cmd, and fails the test unless cmd exits with code.
func (u *user) run(code int, cmd *exec.Cmd) string {
	u.Helper()
	out, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited || cmd.ProcessState.ExitCode() != code {
		u.Fatalf("%v: %v, want exit %d\n%s", cmd, err, code, out)
	}
	return string(out)
}

// make runs make with the prebuilt binary, because building the page is slow.
func (u *user) make(code int, args ...string) string {
	u.Helper()
	return u.run(code, u.command("make", append([]string{"-sC", fixture.Path("."), "-o", "build", "BINARY=" + binary}, args...)...))
}

func (u *user) sees(out string, wanted ...string) {
	u.Helper()
	for _, want := range wanted {
		if !strings.Contains(out, want) {
			u.Errorf("no %q in:\n%s", want, out)
		}
	}
}
