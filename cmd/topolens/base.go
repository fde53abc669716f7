package main

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"topolens/describe"
	"topolens/gate"
	"topolens/git"
	"topolens/input/config"
)

// base is the folder of topolens.yaml, as a commit has it.
type base struct {
	commit *git.Commit
	folder string
	texts  sync.Map
}

func (b *base) read(name string) (string, error) {
	return once(&b.texts, name, func() (string, error) { return decoded(b.commit.Read(path.Join(b.folder, name), describe.MaxBytes+1)) })
}

// baseOf reads the base by its own topolens.yaml.
func baseOf(p *project, commit *git.Commit) (*gate.Version, error) {
	b, name := &base{commit: commit, folder: commit.Prefix}, filepath.Base(p.path)
	described, err := b.config(name)
	if errors.Is(err, fs.ErrNotExist) {
		if b, described, err = moved(p, commit); err == nil && described == nil {
			described, err = b.adopted(p)
		}
	}
	if err != nil {
		return nil, inFile("in the base", inFile(name, err))
	}
	version := &gate.Version{Config: described, Read: func(name string) (string, error) {
		text, err := b.read(name)
		if errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("%s names this file, and it was not committed, so there is nothing to compare with; commit the description of what runs now to that branch", config.Name)
		}
		return text, err
	}}
	text, err := b.read(config.AcceptedName)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		version.Accepted, err = config.ParseAccepted(text)
	}
	return version, inFile("in the base", inFile(config.AcceptedName, err))
}

func (b *base) config(name string) (*config.File, error) {
	text, err := b.read(name)
	if err != nil {
		return nil, err
	}
	return config.Parse(text)
}

// moved looks for the file in the folder that it has left. Else a move would make every application a new one.
func moved(p *project, commit *git.Commit) (*base, *config.File, error) {
	files, err := commit.Files()
	top, _ := filepath.Rel(filepath.Join(".", commit.Prefix), ".") // both are relative
	for _, file := range files {
		if name := path.Base(file); name != config.Name && name != filepath.Base(p.path) || exists(p.beside(path.Join(top, file))) {
			continue
		}
		b := &base{commit: commit, folder: path.Dir(file)}
		if described, err := b.config(path.Base(file)); err == nil && slices.ContainsFunc(described.Applications, func(app *config.Application) bool { return len(p.Called(app.ID)) > 0 }) {
			return b, described, nil
		}
	}
	return &base{commit: commit, folder: commit.Prefix}, nil, err
}

// adopted is for the pull request that adds topolens.yaml: a description that the base has already is compared.
func (b *base) adopted(p *project) (*config.File, error) {
	described := *p.File
	described.Applications = nil
	for _, app := range p.Applications {
		earlier := *app
		earlier.Descriptions = nil
		for _, name := range app.Descriptions {
			if _, err := b.read(name); err == nil {
				earlier.Descriptions = append(earlier.Descriptions, name)
			} else if !errors.Is(err, fs.ErrNotExist) {
				return nil, inFile(name, err)
			}
		}
		if earlier.Descriptions != nil {
			described.Applications = append(described.Applications, &earlier)
		}
	}
	return &described, nil
}
