package savedmap_test

import (
	"strings"
	"testing"

	"topolens/workspace"
)

func TestUndoLeavesAloneWhatWasChangedSince(t *testing.T) {
	c := open(t, "", "")
	added := drop(t, c, "shop.txt", pipe("a", "b", "s"), "bank.txt", pipe("x", "y", "s")).Changes
	mine := edit(t, c, c.Applications[0], func(app *workspace.Application) {
		app.ID, app.IDIsLabel = "mine", false
		app.Version = "9"
		app.Domain = "sales"
	})
	theirs := edit(t, c, c.Applications[0], func(app *workspace.Application) { app.ID, app.Version = "theirs", "11" })
	undo := func(changes []workspace.Change, want, clash string) {
		t.Helper()
		clashes := strings.Join(c.Undo(changes).Clashes, "\n")
		if got := summary(c.Applications); got != want || clashes != clash {
			t.Errorf("got %q and %q, want %q and %q", got, clashes, want, clash)
		}
	}
	undo(mine, "theirs s; bank s", "“theirs” was changed again later, so Undo did not restore the fields “id” and “version”.")
	if app := c.Applications[0]; app.Version != "11" || app.IDIsLabel {
		t.Errorf("%+v", app)
	}
	undo(added, "theirs s", "“theirs” was changed after you added it, so Undo did not remove it.")

	file := saved(t, c)
	cleared := c.Clear()
	undo(theirs, "", "“theirs” was deleted later, so there is nothing to undo.")
	drop(t, c, "workspace.json", file)
	edit(t, c, c.Applications[0], func(app *workspace.Application) { app.ID = "again" })
	undo(cleared, "again s", "")
}
