// Package site embeds the built page, so that the binary can serve it from anywhere.
package site

import (
	"embed"
	"errors"
	"io/fs"
)

// make build copies dist/site into files before it compiles the command line.
//
//go:embed all:files
var embedded embed.FS

// Files returns the page.
func Files() (fs.FS, error) { return pageIn(embedded) }

func pageIn(files fs.FS) (fs.FS, error) {
	if _, err := fs.Stat(files, "files/index.html"); err != nil {
		return nil, errors.New("this binary does not contain the page, because go build and go install leave it out; " +
			"every other command works\n" +
			"to get the page, run make install in the source folder (it needs Go, Node and make), or use a release archive")
	}
	return fs.Sub(files, "files")
}
