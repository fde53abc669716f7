package main

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"topolens/describe"
	"topolens/internal/input"
	"topolens/internal/input/config"
	"topolens/internal/util/lfs"
)

// source is one text: a file, or an entry of a folder or a zip.
type source struct {
	input.File
	err error
	// isProject marks a topolens.yaml in a folder or a zip, which most commands pass over.
	isProject bool
}

// inFile puts the file's name before each line of an error.
func inFile(name string, err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, lfs.ErrPointer) { // gate.InBase looks for it
		return fmt.Errorf("%s: %w", name, err)
	}
	return errors.New(name + ": " + strings.ReplaceAll(unwrapPath(err).Error(), "\n", "\n"+name+": "))
}

func decoded(data []byte, err error) (string, error) {
	if err == nil && len(data) > describe.MaxBytes {
		err = describe.ErrTooLarge
	}
	if err != nil {
		return "", err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	text := string(data)
	return text, cmp.Or(err, lfs.Refuse(text))
}

func readText(path string) (string, error) { return decoded(readLimited(os.Open(path))) }

// readInputs opens the files, and the folders and zips among them.
func readInputs(cmd *cobra.Command, files []string) []source {
	return slices.DeleteFunc(readWithProjects(cmd, files), func(in source) bool { return in.isProject })
}

func readWithProjects(cmd *cobra.Command, files []string) (inputs []source) {
	for _, file := range files {
		in := source{File: input.File{Name: file, Label: input.LabelFromName(file)}}
		if file == "-" {
			in = source{File: input.File{Name: "stdin"}}
		}
		if info, err := os.Stat(file); err == nil && info.IsDir() && file != "-" {
			inputs = append(inputs, readFolder(os.DirFS(file), file)...)
			continue
		}
		data, err := readBytes(cmd, file)
		inputs = append(inputs, in.open(data, err, true)...)
	}
	return inputs
}

func (in source) open(data []byte, err error, mayBeZip bool) []source {
	if err == nil && mayBeZip && len(data) <= describe.MaxBytes && bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		var archive *zip.Reader
		if archive, err = openZip(data); err == nil {
			return readFolder(archive, in.Name)
		}
	}
	in.Text, err = decoded(data, err)
	in.err = inFile(in.Name, err)
	return []source{in}
}

// unwrapPath drops the file's name from an error, as the message starts with it anyway.
func unwrapPath(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}

// openZip goes by the sizes that the archive declares: archive/zip refuses an entry that inflates to more.
func openZip(data []byte) (*zip.Reader, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	var total uint64
	for _, entry := range archive.File {
		total += min(entry.UncompressedSize64, describe.MaxBytes+1)
	}
	if total > describe.MaxBytes || len(archive.File) > input.MaxFiles {
		return nil, fmt.Errorf("the zip holds more than %d MB or %d files, the most Topolens reads", describe.MaxBytes>>20, input.MaxFiles)
	}
	return archive, nil
}

// readFolder skips what is hidden, our file of acceptances, and what macOS adds to a zip. A zip inside a zip is not opened.
func readFolder(folder fs.FS, name string) (inputs []source) {
	_, isZip := folder.(*zip.Reader)
	files := 0
	err := fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		switch hidden := path != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__MACOSX"); {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case err == nil && (hidden || entry.IsDir() || entry.Name() == config.AcceptedName):
			return nil
		}
		in := source{File: input.File{Name: filepath.Join(name, path), Label: input.LabelFromPath(path)}}
		in.isProject = err == nil && entry.Name() == config.Name
		if !in.isProject {
			files++
		}
		if files > input.MaxFiles {
			return fmt.Errorf("it holds more than %d files, the most Topolens reads", input.MaxFiles)
		}
		var data []byte
		if err == nil {
			data, err = readLimited(folder.Open(path))
		}
		inputs = append(inputs, in.open(data, err, !isZip)...)
		return nil
	})
	if err == nil && files == 0 {
		err = errors.New("it holds no files")
	}
	if err != nil {
		return []source{{err: fmt.Errorf("%s: %w", name, err)}}
	}
	return inputs
}

func readBytes(cmd *cobra.Command, file string) ([]byte, error) {
	if file == "-" {
		return readLimited(io.NopCloser(cmd.InOrStdin()), nil)
	}
	return readLimited(os.Open(file))
}

// readLimited reads one byte past the limit, which is enough to refuse the text.
func readLimited(in io.ReadCloser, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return io.ReadAll(io.LimitReader(in, describe.MaxBytes+1))
}
