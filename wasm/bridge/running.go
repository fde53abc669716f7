//go:build !first

package bridge

import (
	"errors"
	"reflect"
	"slices"
	"strings"

	"topolens/analyzer"
	"topolens/internal/analysis/running"
	"topolens/internal/format"
	"topolens/internal/input"
	"topolens/internal/input/recording"
	"topolens/internal/picture/load"
	"topolens/internal/picture/view"
	"topolens/render"
	"topolens/topology"
	"topolens/workspace"
)

// Ran is the answer about a running application.
type Ran struct {
	Headlines []format.Headline `json:"headlines"`
	Sections  []format.Section  `json:"sections"`
	Files     []running.FileUse `json:"files"`
	Missing   []running.Missing `json:"missing"`
	Assumed   []running.Assumed `json:"assumed"`
	Failures  []FailedTask      `json:"failures"`
	// Wrong says which of the typed figures were ignored.
	Wrong string `json:"wrong"`
	// Description is for the text box, if that has none and a file has.
	Description string  `json:"description"`
	Incomplete  bool    `json:"incomplete"`
	Picture     Picture `json:"picture"`
	Remarks     Remarks `json:"remarks"`
}

// FailedTask is a failure that a search for its task finds.
type FailedTask struct {
	Task string         `json:"task"`
	Path []topology.Key `json:"path"`
}

// question is all that an inspection depends on.
type question struct {
	recorded, main *text
	choice         int
	options        analyzer.Options
	listing        string
	typed          running.Typed
	withMessages   bool
}

const textBox = "the text box"

// The page shows the messages of exceptions. What it copies has them only if the user asks.
const (
	markdown             = "markdown"
	markdownWithMessages = "markdown-with-messages"
)

// inBox reads the main text as one more recording, as it may be a log.
func (b *Bridge) inBox() (*recording.Recording, error) {
	s, t := &b.running, b.texts["main"]
	if s.main != t {
		r, err := recording.Read(input.File{Name: textBox, Text: t.content}, b.OnProgress)
		if errors.Is(err, recording.ErrUnknown) {
			_, err = t.read() // which says how to print a description
		}
		if err != nil {
			return nil, err
		}
		s.main, s.inBox = t, r
	}
	return s.inBox, nil
}

// inspection is about the main text, unless the request's slot is blank.
func (b *Bridge) inspection(req Request) (*running.Report, error) {
	options, _ := req.options()
	s, asked := &b.running, question{b.texts["recorded"], b.texts[req.Slot], -1, options, req.Listing, req.Typed, req.Format != markdown}
	if req.Choice != nil {
		asked.choice = *req.Choice
	}
	if was := s.asked; s.inspection != nil && was.recorded == asked.recorded && was.main == asked.main && was.choice == asked.choice && was.listing == asked.listing &&
		was.withMessages == asked.withMessages && reflect.DeepEqual([]any{was.options, was.typed}, []any{asked.options, asked.typed}) {
		return s.inspection, nil
	}
	recordings, err := b.recordings()
	if err != nil {
		return nil, err
	}
	recordings = slices.Clone(recordings)
	if listing, err := recording.Read(input.File{Name: "the listing under Sizing", Text: req.Listing}, nil); err == nil {
		recordings = append(recordings, listing)
	}
	var described *workspace.Application
	if asked.main != nil {
		inBox, err := b.inBox()
		if err != nil {
			return nil, err
		}
		// Of several descriptions, the files tell which is meant. In a log, the id says more than the choice made for another view.
		isOpen := len(inBox.Applications) > 1 && (req.Choice == nil || inBox.Log != nil && options.ApplicationID != "")
		if inBox.IsOfRunning() || isOpen {
			recordings = append(recordings, inBox)
		}
		if inBox.Applications != nil && !isOpen {
			c, err := (&text{apps: inBox.Applications}).choose(req.Choice)
			if err != nil {
				return nil, err
			}
			described = c.app
		}
	}
	joined, err := running.Join(recordings, described, options.ApplicationID)
	if err != nil {
		return nil, err
	}
	inspect := joined.Inspect
	if asked.withMessages {
		inspect = joined.InspectWithMessages
	}
	s.inspection, s.asked = inspect(options, req.Typed), asked
	return s.inspection, nil
}

// shown is nil with no description. Of named topologies it is the first that has a failure, unless one was chosen.
func shown(in *running.Report, choice *int) *analyzer.Analysis {
	if len(in.Analyses) == 0 {
		return nil
	}
	if choice != nil && *choice >= 0 && *choice < len(in.Analyses) && len(in.Analyses) > 1 {
		return in.Analyses[*choice]
	}
	return in.Analyses[max(0, slices.IndexFunc(in.Analyses, func(a *analyzer.Analysis) bool {
		return slices.ContainsFunc(in.Failures, func(f *running.Failure) bool {
			return f.Task != nil && strings.HasPrefix(*f.Task, a.Topology.Name+"__")
		})
	}))]
}

// drawRunning leaves out the picture if the request has no window.
func (b *Bridge) drawRunning(req Request) (answer Ran, err error) {
	in, err := b.inspection(req)
	if err != nil {
		return answer, err
	}
	if req.Format == markdown || req.Format == markdownWithMessages {
		b.body = format.RunningMarkdown(in)
		return answer, nil
	}
	_, remarks := req.options()
	answer = Ran{
		Headlines: format.Headlines(in), Sections: format.Sections(in), Files: in.Files, Missing: in.Missing, Assumed: in.Assumed, Failures: []FailedTask{},
		Incomplete: in.Problems != nil, Remarks: remarks.on(req, in.Analyses...),
	}
	if answer.Remarks.ApplicationID = in.ID; in.Wrong != nil {
		answer.Wrong = in.Wrong.Error()
	}
	if req.Slot == "" && in.Application != nil {
		answer.Description = in.Application.StatedText()
	}
	for _, f := range in.Failures {
		if f.Task != nil && len(f.Path) > 0 {
			answer.Failures = append(answer.Failures, FailedTask{*f.Task, f.Path})
		}
	}
	if req.Width == 0 {
		return answer, nil
	}
	a := shown(in, req.Choice)
	if a == nil {
		label, note := "No description yet", "Add it, to see all this on the topology"
		if in.Undecided != nil {
			label, note = "Several descriptions", "Keep only that of the deployed version"
		}
		diagram := render.NewDiagram(1)
		diagram.Add(render.Part{Style: render.Steps, Box: render.Outside, Name: "No description", Label: label, Notes: []string{note}})
		req.View = view.Detail
		answer.Picture, err = b.show(req, diagram)
		return answer, err
	}
	if req.View == "" || req.View == view.Topics {
		req.View = view.Opening(a, req.window())
	}
	answer.Picture, err = b.show(req, load.Of(in, a, req.Look))
	return answer, err
}

func (b *Bridge) inspectRunning(req Request) (Inspected, error) {
	in, err := b.inspection(req)
	if err != nil || len(in.Analyses) == 0 {
		return Inspected{}, err
	}
	a := shown(in, req.Choice)
	if req.Key == "" {
		req.Key = a.Locate(req.Line, req.Before)
	}
	details := a.Inspect(req.Key)
	if details != nil {
		details.Facts = append(in.Facts(a, req.Key), details.Facts...)
	}
	return Inspected{Details: details}, nil
}
