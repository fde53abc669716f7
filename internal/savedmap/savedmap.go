// Package savedmap keeps a map's applications: it gives each one identity, knows a new version when it arrives, and
// makes every edit as changes that can be undone.
package savedmap

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"topolens/internal/util/jsonfile"
	"topolens/internal/util/words"
	"topolens/workspace"
)

// Catalogue is the map that a browser shows: the one that the site publishes, until the user changes it, and then their own.
type Catalogue struct {
	Applications []*workspace.Application
	// PublishedError says why the published map cannot be read. It then counts as none.
	PublishedError error

	published []*workspace.Application
	current   string // its fingerprint
	basis     workspace.Basis
}

// Open reads the browser's saved map and the published one. Either text may be blank.
func Open(saved, published string) (*Catalogue, error) {
	c := &Catalogue{}
	if published != "" {
		w, err := workspace.Parse(published)
		if c.PublishedError = err; err == nil {
			c.published = w.Applications
		}
	}
	identify(c.published)
	c.current = fingerprintOf(c.published)
	c.Applications, c.basis.CopyOf = c.published, c.current
	if saved == "" {
		return c, nil
	}
	w, err := workspace.Parse(saved)
	if err != nil {
		return nil, err
	}
	identify(w.Applications)
	c.Applications, c.basis = w.Applications, w.Basis
	return c, nil
}

func fingerprintOf(apps []*workspace.Application) string {
	if len(apps) == 0 {
		return ""
	}
	all := make([]object, len(apps))
	for i, app := range apps {
		all[i] = fields(app)
	}
	data, _ := json.Marshal(all) // it came from JSON
	return fingerprint(string(data))
}

func (c *Catalogue) isPublished() bool {
	return len(c.Applications) == len(c.published) && fingerprintOf(c.Applications) == c.current
}

// IsOwnCopy reports whether the user's map stands in place of a published one.
func (c *Catalogue) IsOwnCopy() bool { return len(c.published) > 0 && !c.isPublished() }

// IsBehind reports whether the site publishes a map that the user's own copy has not seen.
func (c *Catalogue) IsBehind() bool { return c.basis.CopyOf != c.current && c.IsOwnCopy() }

// Saved is the text for the browser to keep. It is blank while the map is as published, so that new versions keep coming.
func (c *Catalogue) Saved() (string, error) {
	if c.isPublished() {
		return "", nil
	}
	w := workspace.New(c.Applications)
	w.Basis = c.wholeBasis()
	return jsonfile.Compact(w)
}

// Find returns the application with that UID.
func (c *Catalogue) Find(uid string) (*workspace.Application, error) {
	at := slices.IndexFunc(c.Applications, func(app *workspace.Application) bool { return app.UID == uid })
	if at < 0 {
		return nil, workspace.ErrGone
	}
	return c.Applications[at], nil
}

// Save adds an application if before is nil, and else makes the changes from before to after.
func (c *Catalogue) Save(before, after *workspace.Application) ([]workspace.Change, error) {
	if before == nil {
		after.UID = cmp.Or(after.UID, uuid.NewString())
	} else if _, err := c.Find(before.UID); err != nil {
		return nil, err
	}
	return c.Apply([]workspace.Change{{Before: before, After: after, At: last}}), nil
}

// CheckTitles refuses changes that gave an application the id and the site of another.
func (c *Catalogue) CheckTitles(changes []workspace.Change) error {
	for _, change := range changes {
		app := change.After
		if app == nil || change.Before != nil && change.Before.Title() == app.Title() {
			continue
		}
		if slices.ContainsFunc(c.Applications, func(other *workspace.Application) bool { return other.UID != app.UID && other.Title() == app.Title() }) {
			return fmt.Errorf("the map has %s already; edit that one, or give this one another id or site", words.Quote(app.Title()))
		}
	}
	return nil
}

// Delete removes the application with that UID.
func (c *Catalogue) Delete(uid string) ([]workspace.Change, error) {
	app, err := c.Find(uid)
	if err != nil {
		return nil, err
	}
	return c.Apply([]workspace.Change{{Before: app}}), nil
}

// Clear removes every application.
func (c *Catalogue) Clear() []workspace.Change { return c.replace(nil) }

func (c *Catalogue) replace(apps []*workspace.Application) []workspace.Change {
	var changes []workspace.Change
	for _, app := range c.Applications {
		changes = append(changes, workspace.Change{Before: app})
	}
	for at, app := range apps {
		changes = append(changes, workspace.Change{After: app, At: at})
	}
	return c.Apply(changes)
}
