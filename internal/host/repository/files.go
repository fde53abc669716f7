package repository

import (
	"io"
	"path/filepath"

	"topolens/internal/host/disk"
	"topolens/internal/host/git"
	"topolens/internal/input/config"
	"topolens/internal/session"
)

// Disk returns the file access for the commands that work on files.
func (repo Repository) Disk(stdin io.Reader) session.Disk { return files{repo, stdin} }

type files struct {
	repo  Repository
	stdin io.Reader
}

func (f files) Read(path string) []session.DiskFile { return disk.Read(path, f.stdin) }

func (f files) PathInRepository(path string) string { return f.repo.pathFromTop(path) }

func (f files) OpenProject(path string) (*session.Project, error) {
	p, err := openProject(path)
	if err != nil {
		return nil, err
	}
	opened := p.forSession()
	opened.WithCounts = p.withCounts(f.repo.Tell)
	return opened, nil
}

func (files) ProjectIn(path string) string {
	if inside := filepath.Join(path, config.Name); disk.Exists(inside) {
		return inside
	}
	return ""
}

func (files) OtherProjects(own string) (paths []string) {
	folder := filepath.Dir(own)
	for _, name := range (git.Checkout{Dir: folder}).Everywhere(config.Name) {
		path := filepath.Join(folder, filepath.FromSlash(name))
		if disk.Exists(path) && disk.RealPath(path) != disk.RealPath(own) {
			paths = append(paths, path)
		}
	}
	return paths
}
