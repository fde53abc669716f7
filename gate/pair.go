package gate

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"topolens/input/config"
	"topolens/workspace"
)

// pair finds each application's earlier self: by its id, or else by its file, or else by its topology. So a changed id is
// compared, and does not pass as one application that went and another that came.
func pair(head Version, base *Version) ([]*Application, error) {
	var apps, gone []*Application
	for _, entry := range head.Config.Applications {
		apps = append(apps, &Application{ID: entry.ID, entry: entry})
	}
	if base != nil {
		for _, entry := range base.Config.Applications {
			gone = append(gone, &Application{ID: entry.ID, oldEntry: entry, oldConfig: base.Config})
		}
	}
	match := func(isSame func(app, old *Application) bool) {
		for _, app := range apps {
			if app.oldEntry != nil {
				continue
			}
			if at := slices.IndexFunc(gone, func(old *Application) bool { return isSame(app, old) }); at >= 0 {
				app.oldEntry, app.oldConfig, app.Old = gone[at].oldEntry, base.Config, gone[at].Old
				gone = slices.Delete(gone, at, at+1)
			}
		}
	}
	match(func(app, old *Application) bool {
		return head.Config.Title(app.entry) == base.Config.Title(old.oldEntry)
	})
	match(func(app, old *Application) bool { return app.ID == old.ID })
	match(func(app, old *Application) bool {
		return slices.ContainsFunc(app.entry.Descriptions, func(file string) bool { return slices.Contains(old.oldEntry.Descriptions, file) })
	})
	fresh := slices.DeleteFunc(slices.Clone(apps), func(app *Application) bool { return app.oldEntry != nil })
	if len(fresh) > 0 && len(gone) > 0 {
		if err := eachAtOnce(slices.Concat(fresh, gone), func(app *Application) error { return errors.Join(app.loadNew(head), app.loadOld(base)) }); err != nil {
			return nil, err
		}
		bare := func(l config.Loaded) []*workspace.Application {
			return []*workspace.Application{{IDIsLabel: true, Topologies: l.Topologies}}
		}
		match(func(app, old *Application) bool {
			return len(old.Old.Topologies) > 0 && len(app.New.Topologies) > 0 && workspace.Compare(bare(old.Old), bare(app.New)) == workspace.Same
		})
	}
	for _, app := range apps {
		if base != nil && app.oldEntry == nil {
			app.adopt(head, base)
		}
		app.Title, app.FailOn = head.Config.Title(app.entry), head.Config.FailOn(app.entry)
	}
	for _, app := range gone {
		app.Title, app.FailOn = base.Config.Title(app.oldEntry), cmp.Or(head.Config.Defaults.FailOn, base.Config.FailOn(app.oldEntry))
	}
	return append(apps, gone...), nil
}

// adopt is for an application that is listed for the first time: a description that the base has already is compared.
func (app *Application) adopt(head Version, base *Version) {
	earlier := *app.entry
	earlier.Descriptions = slices.DeleteFunc(slices.Clone(earlier.Descriptions), func(name string) bool {
		text, err := base.Read(name)
		// One that the base lists is another application's.
		return errors.Is(err, fs.ErrNotExist) || err == nil && strings.TrimSpace(text) == "" || len(base.Config.Describing(name)) > 0
	})
	if len(earlier.Descriptions) > 0 {
		app.oldEntry, app.oldConfig = &earlier, head.Config
	}
}
