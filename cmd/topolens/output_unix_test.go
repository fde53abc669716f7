//go:build unix

package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestAFailedWriteLeavesTheFile(t *testing.T) {
	file := goodFile(t)
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit); err != nil {
		t.Fatal(err)
	}
	// High enough for the files that go test itself writes meanwhile.
	const most = 1 << 20
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: most, Max: limit.Max}); err != nil {
		t.Fatal(err)
	}
	failure := replaceFile(file, strings.Repeat("x", 2*most))
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit); err != nil {
		t.Fatal(err)
	}
	if failure == nil || onlyContent(t, file) != "good" {
		t.Errorf("the write gave %v", failure)
	}
}

func TestOutputKeepsLinksAndPermissions(t *testing.T) {
	file, link := goodFile(t), filepath.Join(t.TempDir(), "link")
	target, _ := filepath.Rel(filepath.Dir(link), file)
	if os.Chmod(file, 0o662) != nil || os.Symlink(target, link) != nil {
		t.Fatal("cannot set up the files")
	}
	o := topolens(t, "", "draw", "-o", link, clean)
	info, _ := os.Stat(file)
	if kept, _ := os.Readlink(link); o.code != 0 || kept != target || info.Mode().Perm() != 0o662 || !strings.HasPrefix(onlyContent(t, file), "<svg") {
		t.Errorf("%+v, %v", o, info.Mode())
	}
}

func TestOutputToAnOpenDescriptor(t *testing.T) {
	in, out, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	o := topolens(t, "", "draw", "--format", "dot", "-o", fmt.Sprint("/dev/fd/", out.Fd()), "web/examples/stateless-filter.txt")
	out.Close()
	if data, _ := io.ReadAll(in); o.code != 0 || !strings.HasPrefix(string(data), "digraph") {
		t.Errorf("%+v wrote %s", o, data)
	}
}
