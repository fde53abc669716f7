package disk

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Write replaces a file, or appends to a device or a pipe.
func Write(file, content string) error {
	if err := replaceFile(file, content); err != nil {
		return fmt.Errorf("cannot write %s: %w", file, WithoutPath(err))
	}
	return nil
}

// WriteOutput writes a command's output to the file that -o names, or to standard output if file is blank or "-".
// If the command failed in part, the partial output is printed, but never saved to a file.
func WriteOutput(stdout io.Writer, file, output string, failure error) error {
	switch {
	case file == "" || file == "-":
		_, err := io.WriteString(stdout, output)
		return errors.Join(err, failure)
	case failure != nil && !isStream(file):
		return errors.Join(failure, fmt.Errorf("nothing was written to %s; to see the partial result, leave out -o", file))
	}
	return errors.Join(Write(file, output), failure)
}

// isStream reports whether the name is a device, a pipe or an open descriptor. These cannot be replaced.
func isStream(file string) bool {
	name := filepath.ToSlash(filepath.Clean(file))
	if name == "/dev/stdout" || name == "/dev/stderr" || strings.HasPrefix(name, "/dev/fd/") || strings.HasPrefix(name, "/proc/self/fd/") {
		return true
	}
	info, err := os.Stat(file)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// replaceFile writes a temporary file in the same folder and renames it, so that a failed write leaves the file unchanged.
func replaceFile(file, content string) error {
	if isStream(file) {
		return writeAndClose(content)(os.OpenFile(file, os.O_WRONLY|os.O_APPEND, 0))
	}
	file, err := followLinks(file)
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	old, err := os.Stat(file)
	if err == nil {
		// Check that the file is writable, because a rename would also replace a read-only file.
		if err := writeAndClose("")(os.OpenFile(file, os.O_WRONLY, 0)); err != nil {
			return err
		}
		mode = old.Mode().Perm()
	}
	folder, _ := filepath.Split(file)
	beside := folder + ".topolens-" + rand.Text()
	defer os.Remove(beside)
	if err := writeAndClose(content)(os.OpenFile(beside, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)); err != nil {
		return err
	}
	if old != nil {
		// The umask may have removed permissions from the mode.
		if err := os.Chmod(beside, mode); err != nil {
			return err
		}
	}
	return os.Rename(beside, file)
}

func writeAndClose(content string) func(*os.File, error) error {
	return func(out *os.File, err error) error {
		if err != nil {
			return err
		}
		_, err = out.WriteString(content)
		return errors.Join(err, out.Close())
	}
}

// followLinks finds the file that a symbolic link leads to, even one that does not exist yet.
func followLinks(file string) (string, error) {
	const mostLinks = 40
	for range mostLinks {
		target, err := os.Readlink(file)
		if err != nil {
			return file, nil
		}
		if folder, _ := filepath.Split(file); !filepath.IsAbs(target) {
			target = folder + target // not Join, which would resolve ".." without the folder's own links
		}
		file = target
	}
	return "", errors.New("the symbolic links form a loop")
}

// RefuseToOverwrite fails if the output is one of the inputs.
func RefuseToOverwrite(output string, inputs []string) error {
	target, _ := os.Stat(output) // nil if there is nothing to overwrite
	for _, input := range inputs {
		if source, err := os.Stat(input); err == nil && target != nil && os.SameFile(source, target) {
			return fmt.Errorf("%s is an input file, so Topolens does not overwrite it; name another file after -o", output)
		}
	}
	return nil
}
