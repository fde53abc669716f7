//go:build unix

package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOutputKeepsLinksAndPermissions(t *testing.T) {
	file := goodFile(t)
	link := filepath.Join(t.TempDir(), "link")
	target, _ := filepath.Rel(filepath.Dir(link), file)
	if os.Chmod(file, 0o662) != nil || os.Symlink(target, link) != nil {
		t.Fatal("cannot set up the files")
	}
	o := topolens(t, "", "draw", "-o", link, clean)
	info, _ := os.Stat(file)
	kept, _ := os.Readlink(link)
	if o.code != 0 || kept != target || info.Mode().Perm() != 0o662 || !strings.HasPrefix(onlyContent(t, file), "<svg") {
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
