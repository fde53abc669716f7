package input_test

import (
	"errors"
	"strings"
	"testing"

	"topolens/describe"
	"topolens/internal/input"
	"topolens/internal/input/config"
	"topolens/internal/input/recording"
	"topolens/internal/util/lfs"
)

// The page has no file system, so each of its readers must recognise a Git LFS pointer itself.
func TestEveryReaderNamesAnLFSPointer(t *testing.T) {
	const pointer = "version https://git-lfs.github.com/spec/v1\n" +
		"oid sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855\nsize 1234\n"
	for _, text := range []string{pointer, "\n  " + strings.ReplaceAll(pointer, "\n", "\r\n")} {
		_, asApplication := input.Read(input.File{Text: text})
		_, asRecording := recording.Read(input.File{Text: text}, nil)
		_, asListing := describe.ReadTopics(text)
		_, asConfig := config.Parse(text)
		for i, err := range []error{asApplication, asRecording, asListing, asConfig} {
			if err == nil || !strings.Contains(err.Error(), "Git LFS pointer") {
				t.Errorf("reader %d says: %v", i, err)
			}
		}
	}
	if _, err := input.Read(input.File{Text: "see https://git-lfs.github.com/spec/v1"}); errors.Is(err, lfs.ErrPointer) {
		t.Error("a text that only mentions Git LFS is taken for a pointer")
	}
}
