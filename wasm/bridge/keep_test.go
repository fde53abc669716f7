package bridge

import (
	"strings"
	"testing"

	"topolens/workspace"
)

// saving is Analyze with the application "u" open, beside a map.
type saving struct {
	*page
	draft workspace.Draft
}

func openFromMap(t *testing.T, app *workspace.Application) *saving {
	p := open(t, map[string]string{"saved": fileOf(app)})
	opened := ask[Opened](p, Request{Op: "open", UID: "u"})
	p.sent["main"] = opened.Text
	return &saving{p, opened.Draft}
}

func (s *saving) edit(req Request) Edited {
	edited := ask[Edited](s.page, req)
	s.sent["saved"] = s.body
	return edited
}

func (s *saving) keep() []workspace.Change {
	edited := s.edit(Request{Op: "keep", Draft: s.draft})
	s.draft = *edited.Draft
	return edited.Changes
}

func (s *saving) followLink() {
	shared := ask[Shared](s.page, Request{Op: "share", Draft: s.draft})
	l := ask[Linked](s.page, Request{Op: "open-link", Fragment: shared.Fragment}).Link
	s.sent["main"], s.draft = l.Main, l.Draft
}

func (s *saving) expect(want *workspace.Application) {
	s.Helper()
	if s.sent["saved"] != fileOf(want) {
		s.Fatalf("got  %swant %s", s.sent["saved"], fileOf(want))
	}
}

func TestWhatTheMapHasUndoneIsSavedAgain(t *testing.T) {
	s, want := openFromMap(t, everything(t)), everything(t)
	s.draft.ApplicationID, s.draft.Settings.Partitions["*"], s.draft.Provision.ExactlyOnce = "store", 6, false
	want.ID, want.Settings.Partitions["*"], want.Provision.ExactlyOnce = "store", 6, false
	s.sent["main"] = strings.Replace(s.sent["main"], "[attempts]", "[tries]", 1)
	want.Topologies[1].Text = strings.Replace(want.Topologies[1].Text, "[attempts]", "[tries]", 1)
	first := s.keep()
	s.draft.Settings.Threads, want.Settings.Threads = 8, 8
	second := s.keep()
	s.edit(Request{Op: "undo", Changes: second})
	s.edit(Request{Op: "undo", Changes: first})
	s.expect(everything(t))

	s.draft.Provision.Principal, want.Provision.Principal = "User:store", "User:store"
	s.keep()
	s.expect(want)

	s.draft.Settings.Threads, want.Settings.Threads = 4, 4 // as it was opened
	s.edit(Request{Op: "undo", Changes: s.keep()})
	s.keep()
	s.expect(want)
}

func TestSavingLeavesWhatAnotherTabHasChanged(t *testing.T) {
	s, want := openFromMap(t, everything(t)), everything(t)
	for _, count := range []int{5, 6, 7} {
		want.Settings.Instances, want.Domain = count, strings.Repeat("d", count)
		s.sent["saved"] = fileOf(want)
		s.draft.Settings.Threads, want.Settings.Threads = count, count
		s.keep()
		s.expect(want)
	}
}

func TestAnOlderLinkLeavesTheDetails(t *testing.T) {
	s, want := openFromMap(t, everything(t)), everything(t)
	s.followLink()
	want.ID, want.Domain, want.Site, want.Description, want.Reads = "renamed", "newer", "us", "", nil
	s.sent["saved"] = fileOf(want)
	s.draft.Settings.Threads, want.Settings.Threads = 8, 8
	s.edit(Request{Op: "undo", Changes: s.keep()})
	s.keep()
	s.expect(want)

	s.followLink()
	s.draft.ApplicationID, want.ID = "typed", "typed"
	s.keep()
	s.expect(want)
}
