//go:build unix

package disk_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"topolens/internal/host/disk"
)

func TestAFailedWriteLeavesTheFile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "good")
	if err := os.WriteFile(file, []byte("good"), 0o600); err != nil {
		t.Fatal(err)
	}
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit); err != nil {
		t.Fatal(err)
	}
	// High enough for the files that go test itself writes meanwhile.
	const most = 1 << 20
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: most, Max: limit.Max}); err != nil {
		t.Fatal(err)
	}
	failure := disk.Write(file, strings.Repeat("x", 2*most))
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit); err != nil {
		t.Fatal(err)
	}
	entries, _ := os.ReadDir(filepath.Dir(file))
	if text, _ := disk.ReadText(file); failure == nil || text != "good" || len(entries) != 1 {
		t.Errorf("the write gave %v, and left %v", failure, entries)
	}
}
