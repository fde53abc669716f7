//go:build !first

package session

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"topolens/analyzer"
	"topolens/internal/analysis/compare"
	"topolens/internal/analysis/gate"
	"topolens/internal/analysis/running"
	"topolens/internal/format"
	"topolens/internal/identity"
	"topolens/internal/input"
	"topolens/internal/picture/view"
	"topolens/report"
	"topolens/workspace"
)

// Compare judges a change by the same rules as check. The recordings are assumed to come from the old version.
// Removing an output is breaking if the other files or topolens.yaml show a reader of that output.
func (r *Resolver) Compare(old, updated *workspace.Application) (*report.Comparison, error) {
	return r.compareAs(r.withEntry(old), r.withEntry(updated))
}

// compareAs is Compare for a caller that already knows the entries of topolens.yaml.
func (r *Resolver) compareAs(old, updated appWithEntry) (*report.Comparison, error) {
	before := r.withoutRecordings().resolveAs(old)
	after := r.withoutRecordings().resolveAs(updated)
	options, joined := r.optionsForBoth(before, after)
	r.replaceCapturedID(before.Application, old, updated)
	r.replaceCapturedID(after.Application, updated, old)
	// A text without an entry has no settings of its own. It inherits the other version's settings, so they do not appear as changed.
	if old.entry == nil && old.app.Origin.IsText {
		before.Application.Settings = before.Application.Settings.Over(after.Application.Settings)
	}
	if updated.entry == nil && updated.app.Origin.IsText {
		after.Application.Settings = after.Application.Settings.Over(before.Application.Settings)
	}
	neighbours := func() []*workspace.Application { return r.neighbours(old.app, updated.app) }
	result, err := gate.Compare(before.Application, after.Application, options, neighbours)
	if err != nil {
		return nil, err
	}
	if joined != nil {
		result.Weigh(joined.Size)
	}
	return &report.Comparison{Result: result, Old: before.Application.Origin, New: after.Application.Origin}, nil
}

// replaceCapturedID lets the user's id, or the other version's id in topolens.yaml, win over an id that a test may have made up.
// If the other version was captured with that id, the tests use the real id, and so a different id is a real change.
func (r *Resolver) replaceCapturedID(app *workspace.Application, own, other appWithEntry) {
	id := r.Stated.ApplicationID
	if other.entry != nil {
		id = cmp.Or(id, other.entry.ID)
	}
	isCaptured := own.entry == nil && app.Origin.IsText && app.ID == app.CapturedID()
	if isCaptured && id != "" && id != app.ID && id != other.app.CapturedID() {
		app.ID = id
		app.IDIsLabel = true
	}
}

// optionsForBoth returns the options that both versions share. It omits each version's own settings, because those may be the change.
func (r *Resolver) optionsForBoth(old, updated *Resolved) (analyzer.Options, *running.Joined) {
	given := r.Stated.Options
	joined, _ := r.Joined(old) // Running reports the error
	if joined == nil {
		return given, nil
	}
	options := running.ForComparing(joined.Options(given), given, old.Application, updated.Application)
	if old.off[ReuseSourceTopics] || updated.off[ReuseSourceTopics] {
		options.ReuseSourceTopics = given.ReuseSourceTopics
	}
	return options, joined
}

// neighbours returns the applications of the projects, and the applications in the files that are certainly not one of the versions.
func (r *Resolver) neighbours(versions ...*workspace.Application) []*workspace.Application {
	all := slices.Clone(r.Stated.Readers)
	for _, p := range r.allProjects() {
		all = append(all, p.clients()...)
	}
	for _, file := range r.Recordings {
		isListed := func(p *Project) bool { return len(p.Listing(file.File)) > 0 }
		for _, app := range file.Applications {
			mayBeIt := func(version *workspace.Application) bool {
				return len(app.Topologies) > 0 && identity.Match(identity.Of(app), identity.Of(version)).Verdict != identity.Different
			}
			if !slices.ContainsFunc(versions, mayBeIt) && !slices.ContainsFunc(r.allProjects(), isListed) {
				other := *app
				other.ID = cmp.Or(app.Options().ApplicationID, input.LabelFromPath(file.File))
				all = append(all, &other)
			}
		}
	}
	return all
}

// clients returns the project's applications. If the user did not add a description, its application has only the topics that the
// entry lists. Any other unreadable application gets an unreadable topology, so that it counts as a possible reader of every topic.
func (p *Project) clients() (all []*workspace.Application) {
	unreadable := []workspace.Topology{{Incomplete: true}}
	if p.unread != nil {
		return []*workspace.Application{{ID: p.Path, Topologies: unreadable}}
	}
	for _, entry := range p.Applications {
		app, err := p.openOnce(entry)
		if err != nil {
			app = p.Record(entry)
		}
		if err != nil && !errors.Is(err, ErrNotGiven) {
			app.Topologies = unreadable
		}
		all = append(all, app)
	}
	return all
}

// Compared is the answer about two versions.
type Compared struct {
	Drawing
	Result  *compare.Result `json:"result"`
	Remarks Remarks         `json:"remarks"`
}

func (s *Session) version(f *File, which string) (*workspace.Application, error) {
	c := &content{}
	if f != nil {
		c = s.content(f)
	}
	apps, err := c.applications()
	var app *workspace.Application
	if err == nil {
		app, err = input.One(apps, s.settings().Form.id())
	}
	if err != nil {
		return nil, fmt.Errorf("the %s version: %w", which, err)
	}
	return app, nil
}

func (s *Session) versions() (old, updated *workspace.Application, err error) {
	old, err = s.version(s.file(s.Old), "old")
	if err != nil {
		return nil, nil, err
	}
	updated, err = s.version(s.mainFile(), "new")
	return old, updated, err
}

func (s *Session) comparison() (*report.Comparison, error) {
	return s.known.comparison.get(func() (*report.Comparison, error) {
		old, updated, err := s.versions()
		if err != nil {
			return nil, err
		}
		comparison, err := s.resolver().Compare(old, updated)
		if faults, areFaults := errors.AsType[compare.Faults](err); areFaults {
			return nil, inBoxes(faults, old, updated)
		}
		return comparison, err
	})
}

// Compare says whether the new version can safely replace the old one, and draws both in one picture.
func (s *Session) Compare(frame Frame) (answer Compared, err error) {
	comparison, err := s.comparison()
	if err != nil {
		return answer, err
	}
	if frame.Format == "markdown" {
		answer.Text = format.CompareMarkdown(comparison)
		return answer, nil
	}
	listed := *comparison.Result
	listed.Changes = compare.SumUpEdits(listed.Changes)
	answer = Compared{Result: &listed, Remarks: s.remarks(comparison.Analyses()...)}
	answer.Drawing, err = frame.drawChange(comparison)
	return answer, err
}

// drawChange draws both versions in one picture.
func (f Frame) drawChange(comparison *report.Comparison) (Drawing, error) {
	if f.View == "" || f.View == view.Topics {
		f.View = view.OpeningOfChange(comparison.Result)
	}
	diagram := view.OfChange(comparison.Result, f.Look)
	if f.Format != "" {
		diagram.Note = comparison.Cut.Noted(diagram.Note)
	}
	return f.draw(diagram)
}

// ComparePart describes a node, topic or store of either version.
func (s *Session) ComparePart(place Place) (Part, error) {
	comparison, err := s.comparison()
	if err != nil {
		return Part{}, err
	}
	details, isOld := view.InspectChange(comparison.Result, place.Key)
	return Part{Details: details, IsOld: isOld}, nil
}

// inBoxes assigns each fault to the text box of its version.
func inBoxes(faults compare.Faults, old, updated *workspace.Application) error {
	failure := &Failure{Message: faults.Summary()}
	for _, f := range faults {
		problem := BoxProblem{IsOld: f.Version == compare.OldVersion, Message: f.Message}
		app := updated
		if problem.IsOld {
			app = old
		}
		if app.Origin.IsText {
			problem.Line = f.Line
		}
		failure.Problems = append(failure.Problems, problem)
	}
	return failure
}
