package main

import (
	"errors"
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
		b, described, err = moved(p, commit)
	}
	if err != nil {
		return nil, gate.InBase(inFile(name, err))
	}
	version := &gate.Version{Config: described, Read: b.read}
	text, err := b.read(config.AcceptedName)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		version.Accepted, err = config.ParseAccepted(text)
	}
	return version, gate.InBase(inFile(config.AcceptedName, err))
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
		isOurs := func(app *config.Application) bool {
			return len(p.Called(app.ID)) > 0 || slices.ContainsFunc(app.Descriptions, func(name string) bool {
				return len(p.Describing(p.nameOf(p.beside(path.Join(top, b.folder, name))))) > 0
			})
		}
		if described, err := b.config(path.Base(file)); err == nil && slices.ContainsFunc(described.Applications, isOurs) {
			return b, described, nil
		}
	}
	return &base{commit: commit, folder: commit.Prefix}, &config.File{}, err
}
