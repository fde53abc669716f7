// Package repository does the command line's work in a checkout: it finds topolens.yaml and its descriptions, reads the base commit, and
// runs the commands init, check, accept, ignore and ci.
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
	// Config is the value of --config, or nil. A blank value means that no topolens.yaml is used.
	Config *string
	// Tell prints a line that is not part of the output, such as a warning.
	Tell func(line string)
}

// ProjectPath returns the file that --config names, or else the nearest topolens.yaml between the working folder and the top of the
// checkout. It is blank if there is none.
func (repo Repository) ProjectPath() string {
	if repo.Config != nil {
		return *repo.Config
	}
	here, _ := os.Getwd() // blank on an error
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

// project opens topolens.yaml, and fails if there is none.
func (repo Repository) project() (*project, error) {
	if path := repo.ProjectPath(); path != "" {
		return openProject(path)
	}
	if disk.Exists("topolens.yml") {
		return nil, errors.New("the file name topolens.yml is not supported; rename the file to " + config.Name)
	}
	return nil, errors.New("there is no " + config.Name + " here; create it with: topolens init --app-id ID FILE")
}

// lock makes the commands that edit the project's files run one at a time, so that no edit is lost.
func (repo Repository) lock() (io.Closer, error) {
	return disk.LockFolder(filepath.Dir(disk.RealPath(cmp.Or(repo.ProjectPath(), config.Name))))
}
