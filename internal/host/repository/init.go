package repository

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"

	"topolens/analyzer"
	"topolens/internal/host/disk"
	"topolens/internal/host/git"
	"topolens/internal/input/config"
	"topolens/internal/util/words"
)

// InitRequest has the arguments of the command init.
type InitRequest struct {
	// Files contain the application's descriptions.
	Files   []string
	Options analyzer.Options
	Site    string
}

// Init writes topolens.yaml, or adds an application to it, and says what to do next.
func (repo Repository) Init(request InitRequest) (string, error) {
	lock, err := repo.lock()
	if err != nil {
		return "", err
	}
	defer lock.Close()
	path := repo.ProjectPath()
	p := newProject(cmp.Or(path, config.Name))
	if disk.Exists(p.path) {
		if path == "" {
			return "", errors.New("--config is blank, so init has no file to add to; if you pass a variable, check that it is set")
		}
		p, err = openProject(path)
	}
	if err := errors.Join(err, request.Options.Check()); err != nil {
		return "", err
	}
	entry := &config.Application{ID: request.Options.ApplicationID, Settings: config.SettingsOf(request.Options.Settings)}
	entry.Site = request.Site
	if err := p.addDescriptions(entry, request.Files); err != nil {
		return "", err
	}
	text, said, err := p.textWith(entry)
	if err == nil {
		_, err = config.Parse(text)
	}
	if text != p.text || err != nil {
		if err := save(p.path, text, err); err != nil {
			return "", err
		}
	}
	repo.warnOfIgnored(request.Files)
	return said + "\n" + p.nextStep(entry, request.Files), nil
}

// addDescriptions adds the files to the entry. If the entry has no id, it gets the application id that the files contain.
func (p *project) addDescriptions(entry *config.Application, files []string) error {
	for _, file := range files {
		name := p.nameOf(file)
		if !p.isInRepository(name) {
			return fmt.Errorf("%s is outside the repository, so it cannot be committed and compared; "+
				"copy the file into the repository", file)
		}
		if _, err := disk.ReadText(file); err != nil {
			return disk.InFile(file, err)
		}
		if !slices.Contains(entry.Descriptions, name) {
			entry.Descriptions = append(entry.Descriptions, name)
		}
	}
	loaded, err := p.Load(entry, p.read)
	if err != nil {
		return err
	}
	entry.ID = cmp.Or(entry.ID, loaded.StatedID())
	if entry.ID == "" {
		return errors.New("pass the application.id with --app-id; the names of the internal topics start with that id")
	}
	loaded.ID = entry.ID
	return loaded.Check()
}

// isInRepository takes a path relative to the project's folder. Outside a checkout, that folder counts as the repository.
func (p *project) isInRepository(name string) bool {
	folder := disk.RealPath(filepath.Dir(p.path))
	fromTop, err := filepath.Rel(cmp.Or(git.Top(folder), folder), filepath.Join(folder, name))
	return err == nil && name != "" && filepath.IsLocal(fromTop)
}

// textWith returns the text of topolens.yaml with the entry added. Adding the same entry again changes nothing.
func (p *project) textWith(entry *config.Application) (text, said string, err error) {
	title := p.Title(entry)
	at := slices.IndexFunc(p.Applications, func(app *config.Application) bool { return p.Title(app) == title })
	if at < 0 {
		text, err = config.WithApplication(p.text, entry)
		return text, "Added " + title + " to " + p.path + ".", err
	}
	known := *p.Applications[at]
	if !p.hasSettings(&known, entry) {
		return "", "", fmt.Errorf("line %d: %s is already listed, with other settings; edit the settings in this file", known.Line, title)
	}
	text = p.text
	said = p.path + " already lists " + title + "."
	for _, name := range entry.Descriptions {
		if slices.Contains(known.Descriptions, name) || err != nil {
			continue
		}
		known.Descriptions = append(slices.Clip(known.Descriptions), name)
		if loaded, err := p.Load(&known, p.read); err != nil || loaded.Check() != nil {
			const another = "line %d: %s is already listed, with another description; edit the path in this file, or pass another --app-id"
			return "", "", fmt.Errorf(another, known.Line, title)
		}
		text, err = config.WithDescription(text, at, name)
		said = "Added a description to " + title + " in " + p.path + "."
	}
	return text, said, err
}

// hasSettings reports whether the known entry already has every setting of the given entry.
func (p *project) hasSettings(known, given *config.Application) bool {
	inForce := p.Record(known).Settings
	turnsOnReuse := p.Record(given).Settings.ReuseSourceTopics && !inForce.ReuseSourceTopics
	return !turnsOnReuse && reflect.DeepEqual(given.Analysis().Over(inForce), inForce)
}

func (repo Repository) warnOfIgnored(files []string) {
	for _, file := range files {
		if (git.Checkout{}).Ignores(file) {
			repo.Tell("warning: git ignores " + file + ", so topolens check will have no earlier version to compare with; " +
				"write the file to a folder that you commit")
		}
	}
}

func (p *project) checkCommand() string {
	if p.Base == "" {
		return "topolens check --base " + words.ForShell(git.Checkout{}.Trunk())
	}
	return "topolens check"
}

func (p *project) nextStep(entry *config.Application, files []string) string {
	next := "Next, commit " + words.List(append([]string{p.path}, files...)) + ". Then run this before every merge:\n\n"
	next += "  " + p.checkCommand() + "\n"
	hasCounts := p.Record(entry).Settings.HasCounts() || len(p.ClusterFiles(entry, ".").Paths) > 0
	if known := p.Called(p.Title(entry)); len(known) == 0 && !hasCounts {
		next += "\nThe check finds more problems if it knows the partition counts of the inputs.\n" +
			"Add the counts under the application, for example “partitions: 12”.\n" +
			"If the repository has Strimzi manifests, name their folder instead, for example “cluster: k8s”.\n"
	}
	if top := git.Top(disk.RealPath(".")); p.text == "" && top != "" && top != disk.RealPath(filepath.Dir(p.path)) {
		next += "\nThis " + config.Name + " covers only this folder.\n" +
			"To check applications against each other, list them all in one " + config.Name + " at the top of the checkout.\n"
	}
	return next
}
