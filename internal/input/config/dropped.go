package config

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"topolens/internal/input"
	"topolens/workspace"
)

// Dropped is some topolens.yaml with other files, of which a browser may tell only the names.
type Dropped struct {
	Entries []Entry
	others  []input.File
}

// Entry is an application, with the file that lists it.
type Entry struct {
	*Application
	In     *File
	folder string
}

// Drop reads the first files as topolens.yaml.
func Drop(own, others []input.File) (*Dropped, error) {
	d := &Dropped{others: others}
	for _, file := range own {
		f, err := Parse(file.Text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Name, err)
		}
		for _, app := range f.Applications {
			d.Entries = append(d.Entries, Entry{app, f, path.Dir(file.Name)})
		}
	}
	return d, nil
}

// find goes by the path, and else by as much of its end as fits no other description and no other file.
func (d *Dropped) find(wanted string) (found []input.File) {
	fits := func(described, name string) bool {
		return strings.HasSuffix("/"+described, "/"+name) || strings.HasSuffix(name, "/"+described)
	}
	for _, file := range d.others {
		if file.Name == wanted {
			return []input.File{file}
		}
		if fits(wanted, file.Name) && !slices.ContainsFunc(d.Entries, func(e Entry) bool {
			return slices.ContainsFunc(e.Descriptions, func(other string) bool {
				return path.Join(e.folder, other) != wanted && fits(path.Join(e.folder, other), file.Name)
			})
		}) {
			found = append(found, file)
		}
	}
	return found
}

// Load also gives the names of the files that it took. It fails with fs.ErrNotExist if one is not there.
func (d *Dropped) Load(e Entry) (app *workspace.Application, used []string, err error) {
	loaded, err := e.In.Load(e.Application, func(name string) (string, error) {
		found := d.find(path.Join(e.folder, name))
		if len(found) != 1 {
			return "", fs.ErrNotExist
		}
		used = append(used, found[0].Name)
		return found[0].Text, nil
	})
	return loaded.Application, used, err
}

// For lists the entries that may be for an application: those with its id, or with no id those that have a description.
func (d *Dropped) For(id string) []Entry {
	return slices.DeleteFunc(slices.Clone(d.Entries), func(e Entry) bool {
		return len(e.Descriptions) == 0 || id != "" && e.ID != id && e.In.Title(e.Application) != id
	})
}

// Among finds the application that an entry is for: by its id, or else by the name of the file that gave it a label.
func (d *Dropped) Among(known []*workspace.Application, e Entry) *workspace.Application {
	isFrom := func(app *workspace.Application, e Entry) bool {
		return app.IDIsLabel && len(e.Descriptions) == 1 && app.ID == input.LabelFromPath(path.Join(e.folder, e.Descriptions[0]))
	}
	for _, isIt := range []func(*workspace.Application) bool{
		func(app *workspace.Application) bool { return app.Title() == e.In.Title(e.Application) },
		func(app *workspace.Application) bool {
			return isFrom(app, e) && !slices.ContainsFunc(d.Entries, func(other Entry) bool { return other != e && isFrom(app, other) })
		},
	} {
		if at := slices.IndexFunc(known, isIt); at >= 0 {
			return known[at]
		}
	}
	return nil
}
