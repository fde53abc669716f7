package graphviz

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const root = "../.."

var (
	programs string   // the folder of the built topolens and dot
	sources  []string // the folders that they are built from
)

func TestMain(m *testing.M) {
	var err error
	programs, err = os.MkdirTemp("", "topolens-graphviz")
	if err == nil {
		err = build(root+"/cmd/topolens", "dot")
	}
	code := 1
	if err == nil {
		code = m.Run()
	} else {
		fmt.Fprintln(os.Stderr, err)
	}
	os.RemoveAll(programs)
	os.Exit(code)
}

func build(folders ...string) error {
	for _, folder := range folders {
		cmd := exec.Command("go", "build", "-C", folder, "-o", programs)
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("building %s: %w\n%s", folder, err, out)
		}
		out, err := exec.Command("go", "list", "-C", folder, "-deps", "-f", "{{if and .Module .Module.Main}}{{.Dir}}{{end}}").Output()
		if err != nil {
			return fmt.Errorf("listing the sources of %s: %w", folder, err)
		}
		sources = append(sources, strings.Split(strings.TrimSpace(string(out)), "\n")...)
	}
	return nil
}

// run returns what a program prints, and fails the test unless it exits with that code.
func run(t *testing.T, exit int, input, program string, args ...string) string {
	t.Helper()
	// Read these folders, because go test reuses a cached result until a file that the test has read changes.
	for _, folder := range sources {
		_, _ = os.ReadDir(folder)
	}
	for _, arg := range args {
		_, _ = os.Stat(arg)
	}
	var out, complaints bytes.Buffer
	cmd := exec.Command(filepath.Join(programs, program), args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &out, &complaints
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != exit {
		t.Fatalf("%s %q: %v, want exit status %d\n%s", program, args, err, exit, &complaints)
	}
	return out.String()
}

func draw(t *testing.T, exit int, format string, args ...string) string {
	t.Helper()
	return run(t, exit, "", "topolens", append([]string{"draw", "--format", format}, args...)...)
}

func layOut(t *testing.T, dot string) picture {
	t.Helper()
	// This Graphviz has no fonts. It knows the widths of Courier, but would measure "monospace" as Times.
	return readGraphviz(t, run(t, 0, strings.ReplaceAll(dot, "fontname=monospace", "fontname=Courier"), "dot"))
}
