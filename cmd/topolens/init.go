package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"topolens/analyzer"
	"topolens/internal/host/git"
	"topolens/internal/input/config"
	"topolens/internal/util/words"
)

func initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init --app-id ID FILE...",
		Short: "Write " + config.Name + ", or add an application to it",
		Long:  "Write " + config.Name + ", or add an application to it. FILE holds its description, and is committed.\nThe other flags are kept as its settings.",
		Args: func(_ *cobra.Command, files []string) error {
			if len(files) == 0 || slices.Contains(files, "-") {
				return errors.New("init needs the file of the repository that holds the output of topology.describe(); docs/describing.md has a test that writes it")
			}
			return nil
		},
	}
	var options analyzer.Options
	addOptionFlags(cmd, &options)
	site := cmd.Flags().String("site", "", "the `NAME` of its cluster, if there are several")
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		p, err := anyProject(cmd)
		if !exists(p.path) {
			p.File, err = &config.File{}, nil
		} else if projectPath(cmd) == "" {
			return errors.New("--config is blank, so init has no file to add to; is a variable not set?")
		}
		if err = errors.Join(err, options.Check()); err != nil {
			return err
		}
		entry := &config.Application{ID: options.ApplicationID, Settings: config.SettingsOf(options.Settings)}
		_, onSite, _ := strings.Cut(appIDOf(cmd), "@")
		entry.Site = cmp.Or(*site, onSite)
		if err := p.describe(entry, files); err != nil {
			return err
		}
		text, said, err := p.with(entry)
		if err == nil {
			_, err = config.Parse(text)
		}
		if text != p.text || err != nil {
			if err := save(cmd, p.path, text, err); err != nil {
				return err
			}
		}
		return write(cmd, "", said+"\n"+p.nextStep(cmd, entry, files))
	}
	return takingTurns(cmd)
}

// describe gives the entry its files, and the id that they state if it has none.
func (p *project) describe(entry *config.Application, files []string) error {
	folder := realPath(filepath.Dir(p.path))
	for _, file := range files {
		name := p.nameOf(file)
		if fromTop, err := filepath.Rel(cmp.Or(topOfCheckout(folder), folder), filepath.Join(folder, name)); err != nil || name == "" || !filepath.IsLocal(fromTop) {
			return fmt.Errorf("%s is outside the repository, so no base could have it; copy it in", file)
		}
		if _, err := readText(file); err != nil {
			return inFile(file, err)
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
	if loaded.ID = entry.ID; entry.ID == "" {
		return errors.New("give its application.id with --app-id: the names of its internal topics start with it")
	}
	return loaded.Check()
}

// with is the text once it has the entry. Running it twice changes nothing.
func (p *project) with(entry *config.Application) (text, said string, err error) {
	title := p.Title(entry)
	at := slices.IndexFunc(p.Applications, func(app *config.Application) bool { return p.Title(app) == title })
	if at < 0 {
		text, err = config.WithApplication(p.text, entry)
		return text, "Added " + title + " to " + p.path + ".", err
	}
	known, record := *p.Applications[at], p.Record(p.Applications[at])
	if given := p.Record(entry).Settings; !reflect.DeepEqual(entry.Analysis().Over(record.Settings), record.Settings) || given.ReuseSourceTopics && !record.Settings.ReuseSourceTopics {
		return "", "", fmt.Errorf("line %d: %s is there already, with other settings; change them there", known.Line, title)
	}
	text, said = p.text, p.path+" has "+title+" already."
	for _, name := range entry.Descriptions {
		if slices.Contains(known.Descriptions, name) || err != nil {
			continue
		}
		known.Descriptions = append(slices.Clip(known.Descriptions), name)
		if loaded, err := p.Load(&known, p.read); err != nil || loaded.Check() != nil {
			return "", "", fmt.Errorf("line %d: %s is there already, with another description; change the path there, or give another id", known.Line, title)
		}
		text, err = config.WithDescription(text, at, name)
		said = "Added a description to " + title + " in " + p.path + "."
	}
	return text, said, err
}

func (p *project) nextStep(cmd *cobra.Command, entry *config.Application, files []string) string {
	checkout, command := git.Checkout{}, "topolens check"
	for _, file := range files {
		if checkout.Ignores(file) {
			cmd.PrintErrf("topolens: warning: git ignores %s, so no base will have it to compare with; write it to a folder that is committed\n", file)
		}
	}
	if p.Base == "" {
		command += " --base " + words.ForShell(checkout.Trunk())
	}
	next := "Next, commit " + words.List(append([]string{p.path}, files...)) + ". Then run this before every merge:\n\n  " + command + "\n"
	if known := p.Called(p.Title(entry)); len(known) == 0 && !p.Record(entry).Settings.HasCounts() {
		next += "\nWith the inputs’ partition counts it finds more. Add them under the application, as in “partitions: 12”.\n"
	}
	if top := topOfCheckout(realPath(".")); p.text == "" && top != "" && top != realPath(filepath.Dir(p.path)) {
		next += "\nThis file is for this folder alone. For the checks across applications, list them all in one at the top of the checkout.\n"
	}
	return next
}

func schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of " + config.Name,
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return write(cmd, "", config.Schema) },
	}
}
