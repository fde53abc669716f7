package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"topolens/describe"
	"topolens/workspace"
)

// input is one text: a file, or an entry of a folder or a zip.
type input struct {
	name  string // for messages
	label string // what its name suggests to call the application; blank for standard input
	text  string
	err   error
}

// readInputs opens the files, and the folders and zips among them.
func readInputs(cmd *cobra.Command, files []string) (inputs []input) {
	for _, file := range files {
		in := input{name: file, label: workspace.LabelFromName(file)}
		if file == "-" {
			in = input{name: "stdin"}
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

func (in input) open(data []byte, err error, mayBeZip bool) []input {
	if err == nil && len(data) > describe.MaxBytes {
		err = describe.ErrTooLarge
	}
	if err == nil && mayBeZip && bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		var archive *zip.Reader
		if archive, err = openZip(data); err == nil {
			return readFolder(archive, in.name)
		}
	}
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if in.text = string(data); err != nil {
		in.text, in.err = "", fmt.Errorf("%s: %w", in.name, unwrapPath(err))
	}
	return []input{in}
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
	if total > describe.MaxBytes || len(archive.File) > workspace.MaxFiles {
		return nil, fmt.Errorf("the zip holds more than %d MB or %d files, the most Topolens reads", describe.MaxBytes>>20, workspace.MaxFiles)
	}
	return archive, nil
}

// readFolder skips what is hidden, and what macOS adds to a zip. A zip inside a zip is not opened.
func readFolder(folder fs.FS, name string) (inputs []input) {
	_, isZip := folder.(*zip.Reader)
	files := 0
	err := fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		switch hidden := path != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__MACOSX"); {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case err == nil && (hidden || entry.IsDir()):
			return nil
		}
		if files++; files > workspace.MaxFiles {
			return fmt.Errorf("it holds more than %d files, the most Topolens reads", workspace.MaxFiles)
		}
		var data []byte
		if err == nil {
			data, err = readLimited(folder.Open(path))
		}
		inputs = append(inputs, input{name: filepath.Join(name, path), label: workspace.LabelFromPath(path)}.open(data, err, !isZip)...)
		return nil
	})
	if err == nil && files == 0 {
		err = errors.New("it holds no files")
	}
	if err != nil {
		return []input{{err: fmt.Errorf("%s: %w", name, err)}}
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

// readOne reads a file that must be a single text.
func readOne(cmd *cobra.Command, file string) (input, error) {
	inputs := readInputs(cmd, []string{file})
	if len(inputs) > 1 {
		return input{}, fmt.Errorf("%s: it holds %d files; name one", file, len(inputs))
	}
	return inputs[0], inputs[0].err
}
