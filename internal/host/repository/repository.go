// Package repository is the command line's work in a checkout: it finds topolens.yaml and its descriptions, reads the base,
// and runs the commands init, check, accept, ignore and ci.
package repository

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"

	"topolens/internal/host/disk"
	"topolens/internal/host/git"
	"topolens/internal/input/config"
)

// Repository is the checkout that a command runs in. It has a method for each command that needs a topolens.yaml.
type Repository struct {
	// Config is what --config says, or nil. It is blank for no topolens.yaml.
	Config *string
	// Tell writes a line beside the answer, such as a warning.
	Tell func(line string)
}

// ProjectPath is the file that --config names, or else the nearest from here up to the top of the checkout. It may be blank.
func (repo Repository) ProjectPath() string {
	if repo.Config != nil {
		return *repo.Config
	}
	here, _ := os.Getwd() // blank at worst, which is in no checkout
	top := git.Top(here)
	for up := "."; ; up = filepath.Join(up, "..") {
		if path := filepath.Join(up, config.Name); disk.Exists(path) {
			return path
		}
		if top == "" || filepath.Join(here, up) == top {
			return ""
		}
	}
}

// project fails if there is none.
func (repo Repository) project() (*project, error) {
	if path := repo.ProjectPath(); path != "" {
		return openProject(path)
	}
	if disk.Exists("topolens.yml") {
		return nil, errors.New("the file name topolens.yml is not supported; rename the file to " + config.Name)
	}
	return nil, errors.New("there is no " + config.Name + " here; create it with: topolens init --app-id ID FILE")
}

// lock makes a command that edits the project's files wait for any other, so that neither loses the other's edit.
func (repo Repository) lock() (io.Closer, error) {
	return disk.LockFolder(filepath.Dir(disk.RealPath(cmp.Or(repo.ProjectPath(), config.Name))))
}
