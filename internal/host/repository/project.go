package repository

import (
	"errors"
	"io/fs"
	"path/filepath"

	"topolens/internal/host/disk"
	"topolens/internal/input/config"
	"topolens/internal/input/inventory"
	"topolens/internal/session"
	"topolens/workspace"
)

// project is a topolens.yaml with its path.
type project struct {
	*config.File
	path, text string
	// read returns a description by the path that topolens.yaml lists.
	read reader
	// clusters reads the files under cluster, by their paths from the folder of topolens.yaml.
	clusters *inventory.Reader
}

// newProject returns a project without applications.
func newProject(path string) *project {
	p := &project{File: &config.File{}, path: path}
	p.read = readOnce(p.readDescription)
	p.clusters = inventory.NewReader(p.read, func(root string) ([]string, error) { return filesAt(filepath.Dir(path), root) })
	return p
}

func openProject(path string) (p *project, err error) {
	p = newProject(path)
	p.text, err = disk.ReadText(path)
	if err == nil {
		p.File, err = config.Parse(p.text)
	}
	return p, disk.InFile(path, err)
}

func (p *project) readDescription(name string) (string, error) {
	text, err := disk.ReadText(p.beside(name))
	if errors.Is(err, fs.ErrNotExist) {
		err = missingFile{p.path}
	}
	return text, disk.WithoutPath(err)
}

// beside turns a path relative to topolens.yaml into a path relative to the working folder.
func (p *project) beside(name string) string {
	return filepath.Join(filepath.Dir(p.path), filepath.FromSlash(name))
}

// nameOf is the reverse of beside. It returns blank for a file on another drive.
func (p *project) nameOf(file string) string {
	absolute := filepath.Join(disk.RealPath(filepath.Dir(file)), filepath.Base(file))
	name, _ := filepath.Rel(disk.RealPath(filepath.Dir(p.path)), absolute)
	return filepath.ToSlash(name)
}

// acceptedText returns the text of topolens.accepted.yaml, or blank if that file does not exist. It fails if the file is invalid.
func (p *project) acceptedText() (string, error) {
	path := p.beside(config.AcceptedName)
	text, err := disk.ReadText(path)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		_, err = config.ParseAccepted(text)
	}
	return text, disk.InFile(path, err)
}

func (p *project) forSession() *session.Project {
	listing := func(file string) []*config.Application { return p.Describing(p.nameOf(file)) }
	return &session.Project{File: p.File, Path: p.path, RealPath: disk.RealPath(p.path), Listing: listing, Open: p.open}
}

// open loads an application for the commands that work on files. It names the description by its path from the working folder.
func (p *project) open(entry *config.Application) (*workspace.Application, error) {
	loaded, err := p.Load(entry, p.read)
	if err != nil {
		return nil, err
	}
	// Line numbers can point into the origin's file only if there is exactly one description file.
	loaded.Origin.IsText = len(entry.Descriptions) == 1
	loaded.Origin.File = p.path
	if loaded.Origin.IsText {
		loaded.Origin.File = p.beside(entry.Descriptions[0])
	}
	return loaded.Application, nil
}

// save writes topolens.yaml or topolens.accepted.yaml, unless err says that building the text failed.
func save(path, text string, err error) error {
	if err != nil {
		return disk.InFile(path, err)
	}
	return disk.Write(path, text)
}
