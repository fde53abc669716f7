//go:build unix

// Package packaging_test runs the scripts and the archives as a new user would, in a home of their own.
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

// binary is a bare go build of the command line.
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

// user has an empty home, and none of the settings of whoever runs the tests.
type user struct {
	*testing.T
	home string
	env  []string
}

func newUser(t *testing.T) *user {
	// go test reuses a result until a file that the test itself has looked at changes.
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

// run gives all that cmd prints, and fails the test unless it exits with code.
func (u *user) run(code int, cmd *exec.Cmd) string {
	u.Helper()
	out, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited || cmd.ProcessState.ExitCode() != code {
		u.Fatalf("%v: %v, want exit %d\n%s", cmd, err, code, out)
	}
	return string(out)
}

// make takes the binary as built, since building the page is slow.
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
