package repository

import (
	"cmp"
	"os"
	"path/filepath"

	"topolens/internal/host/disk"
	"topolens/internal/host/git"
	"topolens/internal/input/config"
)

// pathFromTop returns a file's path as code scanning needs it: relative to the top of its Git checkout, or else to the working folder.
func (repo Repository) pathFromTop(file string) string {
	if absolute, err := filepath.Abs(file); err == nil && disk.Exists(absolute) {
		here, _ := os.Getwd() // blank on an error, and then Rel fails
		top := cmp.Or(git.Top(filepath.Dir(absolute)), here)
		if path, err := filepath.Rel(top, absolute); err == nil && filepath.IsLocal(path) {
			return path
		}
	}
	repo.Tell("warning: " + file + " is not a file in this repository, so code scanning cannot show its results")
	return filepath.Base(file)
}

// pathsFromTop returns a function that applies pathFromTop to a file that the gate names.
func (repo Repository) pathsFromTop(p *project) func(name string) string {
	return func(name string) string {
		// The change may have deleted the file, and a host can show a result only in a file that exists.
		if !disk.Exists(p.beside(name)) {
			name = filepath.Base(p.path)
		}
		return filepath.ToSlash(repo.pathFromTop(p.beside(name)))
	}
}

// projectPathFromTop returns the path of topolens.yaml from the top of the checkout. Outside a checkout, it returns only the name.
func (repo Repository) projectPathFromTop() string {
	path, err := filepath.Abs(cmp.Or(repo.ProjectPath(), config.Name))
	if err == nil {
		path, err = filepath.Rel(git.Top(filepath.Dir(path)), path)
	}
	if err != nil {
		return config.Name
	}
	return filepath.ToSlash(path)
}
