package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"topolens/analyzer"
	"topolens/internal/input/config"
	"topolens/internal/util/words"
	"topolens/workspace"
)

// project is a topolens.yaml, and where it is.
type project struct {
	*config.File
	path, text string
	texts      sync.Map
}

// projectPath is the file that --config names, or else the nearest from here up to the top of the checkout. It may be blank.
func projectPath(cmd *cobra.Command) string {
	if flag := cmd.Flags().Lookup("config"); flag.Changed {
		return flag.Value.String()
	}
	here, _ := os.Getwd() // blank at worst, which is in no checkout
	top := topOfCheckout(here)
	for up := "."; ; up = filepath.Join(up, "..") {
		if exists(filepath.Join(up, config.Name)) {
			return filepath.Join(up, config.Name)
		}
		if top == "" || filepath.Join(here, up) == top {
			return ""
		}
	}
}

func openProject(path string) (*project, error) {
	text, err := readText(path)
	p := &project{path: path, text: text}
	if err == nil {
		p.File, err = config.Parse(text)
	}
	return p, inFile(path, err)
}

// anyProject has no application if there is no such file.
func anyProject(cmd *cobra.Command) (p *project, err error) {
	p = &project{File: &config.File{}, path: config.Name}
	if path := projectPath(cmd); path != "" {
		p, err = openProject(path)
	}
	if id := appIDOf(cmd); err == nil && cmd.Name() != "init" && strings.Contains(id, "@") && len(p.Called(id)) == 0 {
		err = analyzer.CheckApplicationID(id)
	}
	return p, err
}

func neededProject(cmd *cobra.Command) (*project, error) {
	if path := projectPath(cmd); path != "" {
		return openProject(path)
	}
	if exists("topolens.yml") {
		return nil, errors.New("topolens.yml is not read; rename it to " + config.Name)
	}
	return nil, errors.New("there is no " + config.Name + " here; write one with: topolens init --app-id ID FILE")
}

// beside is the path from here of a file that it names.
func (p *project) beside(name string) string {
	return filepath.Join(filepath.Dir(p.path), filepath.FromSlash(name))
}

// nameOf is the other way round.
func (p *project) nameOf(file string) string {
	name, _ := filepath.Rel(realPath(filepath.Dir(p.path)), filepath.Join(realPath(filepath.Dir(file)), filepath.Base(file))) // blank if on another drive
	return filepath.ToSlash(name)
}

// read is for a description, which is read once.
func (p *project) read(name string) (string, error) {
	return once(&p.texts, name, func() (string, error) {
		text, err := readText(p.beside(name))
		if errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("%s names this file, and it is not there; run the test that writes it, or correct the path", p.path)
		}
		return text, unwrapPath(err)
	})
}

func once(texts *sync.Map, name string, read func() (string, error)) (string, error) {
	first, _ := texts.LoadOrStore(name, sync.OnceValues(read))
	return first.(func() (string, error))()
}

// acceptedText gives the file of acceptances, which need not exist. It fails if the file is damaged.
func (p *project) acceptedText() (string, error) {
	path := p.beside(config.AcceptedName)
	text, err := readText(path)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		_, err = config.ParseAccepted(text)
	}
	return text, inFile(path, err)
}

func appIDOf(cmd *cobra.Command) string {
	if flag := cmd.Flags().Lookup("app-id"); flag != nil {
		return flag.Value.String()
	}
	return ""
}

// chosen are the applications that --app-id names, or else all.
func (p *project) chosen(id string) ([]*config.Application, error) {
	switch called := p.Called(id); {
	case len(p.Applications) == 0:
		return nil, errors.New(p.path + " lists no application; add one with topolens init --app-id ID FILE")
	case id == "":
		return p.Applications, nil
	case len(called) == 0:
		return nil, fmt.Errorf("%s lists no application %s", p.path, words.Quote(id))
	default:
		return called, nil
	}
}

// load is for the commands that read files: a description keeps its own name.
func (p *project) load(entry *config.Application) (*workspace.Application, error) {
	loaded, err := p.Load(entry, p.read)
	if err != nil {
		return nil, err
	}
	// The lines of several files are not those of one.
	if loaded.Origin.IsText, loaded.Origin.File = len(entry.Descriptions) == 1, p.path; loaded.Origin.IsText {
		loaded.Origin.File = p.beside(entry.Descriptions[0])
	}
	return loaded.Application, nil
}

// entriesFor finds what it says of a description: by --app-id, by the file's path, or by the id that the text states.
func (p *project) entriesFor(id, file string, app *workspace.Application) []*config.Application {
	describing := p.Describing(p.nameOf(file))
	called := p.Called(id)
	if id == "" && len(describing) == 0 {
		called = p.Called(app.Options().ApplicationID)
	}
	if both := slices.DeleteFunc(slices.Clone(describing), func(entry *config.Application) bool { return !slices.Contains(called, entry) }); len(both) > 0 {
		return both
	}
	if len(called) == 1 {
		return called
	}
	return describing
}

// flagsWin lets a flag turn off what a file has on. The other flags win where the options meet.
func flagsWin(cmd *cobra.Command, app *workspace.Application) {
	for name, value := range map[string]*bool{"reuse-source-topics": &app.Settings.ReuseSourceTopics, "exactly-once": &app.Provision.ExactlyOnce, "creates-topics": &app.Provision.CreatesTopics} {
		if flag := cmd.Flags().Lookup(name); flag != nil && flag.Changed {
			*value, _ = strconv.ParseBool(flag.Value.String()) // it is a flag of that type
		}
	}
}
