package disk

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"topolens/describe"
	"topolens/internal/util/lfs"
)

// Exists reports whether a file or a folder exists at the path.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// RealPath returns the absolute path. If the file exists, symbolic links are resolved.
func RealPath(file string) string {
	absolute, _ := filepath.Abs(file) // blank at worst
	linked, _ := filepath.EvalSymlinks(absolute)
	return cmp.Or(linked, absolute)
}

// InFile puts the file's name before each line of err. It returns nil if err is nil.
func InFile(name string, err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, lfs.ErrPointer) { // wrap the error, because gate.InBase checks for it
		return fmt.Errorf("%s: %w", name, err)
	}
	return errors.New(name + ": " + strings.ReplaceAll(WithoutPath(err).Error(), "\n", "\n"+name+": "))
}

// WithoutPath drops the file's name from an error, for a message that starts with it anyway.
func WithoutPath(err error) error {
	if failure, hasPath := errors.AsType[*fs.PathError](err); hasPath {
		return failure.Err
	}
	return err
}

func isSourcesPath(path string) bool { return strings.HasSuffix(path, describe.SourcesExtension) }

// WithoutSources takes the sources files out of a command's arguments, as in FOLDER/*, because they are read with their snapshots.
// A sources file that is given without its snapshot stands for that snapshot.
func WithoutSources(paths []string) (kept []string) {
	isFound := map[string]bool{}
	for _, path := range paths {
		if !isSourcesPath(path) {
			isFound[describe.SourcesPath(path)] = true
		}
	}
	for _, path := range paths {
		switch snapshot := strings.TrimSuffix(path, describe.SourcesExtension) + ".txt"; {
		case !isSourcesPath(path):
			kept = append(kept, path)
		case isFound[path]:
		case Exists(snapshot):
			kept = append(kept, snapshot)
		case !Exists(path) || len(isFound) == 0: // reading it then says what is wrong
			kept = append(kept, path)
		}
	}
	return kept
}
