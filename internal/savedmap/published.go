package savedmap

import (
	"slices"

	"topolens/internal/util/words"
	"topolens/workspace"
)

// outline is a record with a fingerprint in place of each text: enough to tell later what has changed.
func outline(app *workspace.Application, uid string) *workspace.Application {
	short := *app
	short.UID, short.Topologies = uid, make([]workspace.Topology, len(app.Topologies))
	for i := range app.Topologies {
		short.Topologies[i].Text = fingerprint(app.Topologies[i].Fingerprint())
	}
	return &short
}

func (c *Catalogue) asPublished() workspace.Basis {
	basis := workspace.Basis{CopyOf: c.current}
	for _, app := range c.published {
		basis.Copied = append(basis.Copied, *outline(app, app.UID))
	}
	return basis
}

// wholeBasis fills in the outlines, which are not made until there is a copy to keep them in.
func (c *Catalogue) wholeBasis() workspace.Basis {
	if c.basis.Copied == nil && c.basis.CopyOf == c.current {
		return c.asPublished()
	}
	return c.basis
}

// rebase returns the change that it made, if any.
func (c *Catalogue) rebase(basis workspace.Basis) []workspace.Change {
	was := c.wholeBasis()
	if c.basis = basis; was.CopyOf == "" && basis.CopyOf == "" {
		return nil
	}
	return []workspace.Change{{Basis: &was}}
}

// GoBack gives up the user's own copy for the published map.
func (c *Catalogue) GoBack() []workspace.Change {
	return append(c.replace(c.published), c.rebase(c.asPublished())...)
}

// CatchUp makes in the user's own copy the changes that the publisher has made. Where both changed a field, the user's stays.
func (c *Catalogue) CatchUp() (result Added) {
	own, basis := byUID(c.Applications), workspace.Basis{CopyOf: c.current}
	earlier, withdrawn := pair(c.published, c.wholeBasis().Copied)
	var changes []workspace.Change
	var fresh []*workspace.Application
	for _, app := range c.published {
		was := earlier[app]
		if was == nil {
			fresh = append(fresh, app)
			continue
		}
		is := outline(app, was.UID)
		basis.Copied = append(basis.Copied, *is)
		switch mine := own[was.UID]; {
		case areEqual(was, is):
		case mine == nil:
			result.clash(app, "has changed in the published map. You deleted it, and it stays deleted.")
		default:
			merged, kept := withPublishedChanges(was, is, app, mine)
			if changes = append(changes, workspace.Change{Before: mine, After: merged}); len(kept) > 0 {
				result.clash(mine, "was changed by both you and the publisher, and keeps your "+words.List(kept)+".")
			}
		}
		delete(own, was.UID)
	}
	for _, was := range withdrawn {
		if mine := own[was.UID]; mine != nil && areEqual(was, outline(mine, mine.UID)) {
			changes = append(changes, workspace.Change{Before: mine})
		}
	}
	result.Changes = c.Apply(changes)

	// One that is new to the copy may be one that the user has added too.
	added, arrivals := c.addAmong(fresh, those(c.Applications, func(app *workspace.Application) bool { return own[app.UID] != nil }), false)
	placed := map[string]bool{}
	for i, arrival := range arrivals {
		if arrival != nil {
			basis.Copied, placed[arrival.UID] = append(basis.Copied, *outline(fresh[i], arrival.UID)), true
		}
	}
	for _, change := range added.Changes {
		if change.Before == nil {
			continue
		}
		if _, replaced := reconcile(&workspace.Application{}, change.Before, change.After); len(replaced) > 0 {
			result.clash(change.After, "was in your copy already, and now has the published "+words.List(replaced)+". Undo brings yours back.")
		}
	}
	remaining := byUID(c.Applications)
	for _, was := range withdrawn {
		if mine := remaining[was.UID]; mine != nil && !placed[was.UID] {
			result.clash(mine, "is no longer published. You have changed it, so it stays.")
		}
	}
	result.Changes, result.Unplaced = slices.Concat(result.Changes, added.Changes, c.rebase(basis)), added.Unplaced
	return result
}

// withPublishedChanges reconciles the outlines, and then gives the result the texts of the side that it follows.
func withPublishedChanges(was, is, published, mine *workspace.Application) (*workspace.Application, []string) {
	short := outline(mine, mine.UID)
	merged, kept := reconcile(was, is, short)
	if slices.Equal(merged.Topologies, short.Topologies) {
		merged.Topologies = mine.Topologies
	} else {
		merged.Topologies = published.Topologies
	}
	return merged, kept
}

// pair finds the outline of each published application, and those that are left over. It goes by the id and the site
// where the UID fails, as that of a label changes with its text.
func pair(published []*workspace.Application, outlines []workspace.Application) (earlier map[*workspace.Application]*workspace.Application, left []*workspace.Application) {
	earlier = map[*workspace.Application]*workspace.Application{}
	for i := range outlines {
		left = append(left, &outlines[i])
	}
	for _, key := range []func(*workspace.Application) string{func(app *workspace.Application) string { return app.UID }, (*workspace.Application).Title} {
		waiting, taken := map[string][]*workspace.Application{}, map[*workspace.Application]bool{}
		for _, was := range left {
			waiting[key(was)] = append(waiting[key(was)], was)
		}
		for _, app := range published {
			if same := waiting[key(app)]; earlier[app] == nil && len(same) > 0 {
				earlier[app], taken[same[0]], waiting[key(app)] = same[0], true, same[1:]
			}
		}
		left = slices.DeleteFunc(left, func(was *workspace.Application) bool { return taken[was] })
	}
	return earlier, left
}
