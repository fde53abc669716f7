// Package site holds the built page, so that the binary can serve it from anywhere.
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
func Files() (fs.FS, error) {
	if _, err := fs.Stat(embedded, "files/index.html"); err != nil {
		return nil, errors.New("this binary was built without the page; build it with make build")
	}
	return fs.Sub(embedded, "files")
}
