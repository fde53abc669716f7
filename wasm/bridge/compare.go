//go:build !first

package bridge

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"

	"topolens/analyzer"
	"topolens/internal/analysis/compare"
	"topolens/internal/analysis/running"
	"topolens/internal/format"
	"topolens/internal/picture/view"
	"topolens/report"
	"topolens/workspace"
)

// Compared is the answer about two versions.
type Compared struct {
	Diff    *compare.Result `json:"diff"`
	Picture Picture         `json:"picture"`
	Remarks Remarks         `json:"remarks"`
}

func (b *Bridge) versions(applicationID string) (old, updated *workspace.Application, err error) {
	if old, err = b.texts["old"].version(applicationID); err != nil {
		return nil, nil, fmt.Errorf("the old version: %w", err)
	}
	if updated, err = b.texts["main"].version(applicationID); err != nil {
		return nil, nil, fmt.Errorf("the new version: %w", err)
	}
	return old, updated, nil
}

// comparison is the last one, kept so that opening a fold or pointing at a part does not compare again.
type comparison struct {
	old, updated, recorded *text
	options                analyzer.Options
	diff                   *report.Comparison
}

func (b *Bridge) diff(options analyzer.Options) (*report.Comparison, error) {
	if last := b.compared; last.old == b.texts["old"] && last.updated == b.texts["main"] && last.recorded == b.texts["recorded"] && reflect.DeepEqual(last.options, options) {
		return last.diff, nil
	}
	old, updated, err := b.versions(options.ApplicationID)
	if err != nil {
		return nil, err
	}
	diff, err := report.CompareApplications(old, updated, running.ForComparing(b.withRecorded(options, old), options, old, updated))
	if faults, ok := errors.AsType[compare.Faults](err); ok {
		return nil, inBoxes(faults, old, updated)
	} else if err == nil {
		b.compared = comparison{b.texts["old"], b.texts["main"], b.texts["recorded"], options, diff}
		if joined := b.joinedTo(old, options.ApplicationID); joined != nil {
			diff.Weigh(joined.Size)
		}
	}
	return diff, err
}

func (b *Bridge) inspectChange(req Request) (Inspected, error) {
	options, _ := req.options()
	diff, err := b.diff(options)
	if err != nil {
		return Inspected{}, err
	}
	details, isOld := view.InspectChange(diff.Result, req.Key)
	return Inspected{Details: details, IsOld: isOld}, nil
}

func (b *Bridge) compare(req Request) (answer Compared, err error) {
	options, remarks := req.options()
	diff, err := b.diff(options)
	if err != nil {
		return answer, err
	}
	if req.Format == "markdown" {
		b.body = format.CompareMarkdown(diff)
		return answer, nil
	}
	req.View = cmp.Or(req.View, view.OpeningOfChange(diff.Result))
	answer = Compared{Diff: diff.Result, Remarks: remarks.on(req, diff.Analyses()...)}
	diagram := view.OfChange(diff.Result, req.Look)
	if req.Format != "" {
		diagram.Note = diff.Cut.Noted(diagram.Note)
	}
	answer.Picture, err = b.show(req, diagram)
	return answer, err
}

// inBoxes places each fault in the text that it is of.
func inBoxes(faults compare.Faults, old, updated *workspace.Application) error {
	listed := problemsError{summary: faults.Summary()}
	for _, f := range faults {
		problem, app := TextProblem{"main", f.Line, f.Message}, updated
		if f.Version == compare.OldVersion {
			problem.Slot, app = "old", old
		}
		if !app.Origin.IsText {
			problem.Line = 0
		}
		listed.problems = append(listed.problems, problem)
	}
	return listed
}
