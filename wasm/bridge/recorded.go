//go:build !first

package bridge

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"topolens/analyzer"
	"topolens/internal/analysis/provision"
	"topolens/internal/analysis/running"
	"topolens/internal/input"
	"topolens/internal/input/recording"
	"topolens/report"
	"topolens/workspace"
)

// runningState keeps what follows from the texts "recorded" and "main".
type runningState struct {
	recorded   *text
	recordings []*recording.Recording

	main  *text
	inBox *recording.Recording

	joined    *running.Joined
	joinedFor joinKey

	inspection *running.Report
	asked      question
}

type joinKey struct {
	recorded *text
	app      *workspace.Application
	id       string
}

// RecordingRead goes with a recording in the body.
type RecordingRead struct {
	// Damage says why the file could not be read. The page holds it all the same, as it might have shown that a topic is in use.
	Damage string `json:"damage,omitempty"`
}

// readRecording puts what the text "probe" tells into the body. The page keeps that, and lets go of the text.
func (b *Bridge) readRecording(req Request) (answer RecordingRead, _ error) {
	file := input.File{Name: req.Name, Text: b.texts["probe"].content}
	r, err := recording.Read(file, b.OnProgress)
	switch {
	case errors.Is(err, recording.ErrUnknown):
		r, answer.Damage = recording.OfNoKind(file), err.Error()
	case err != nil:
		r, answer.Damage = recording.Unreadable(req.Name, err), err.Error()
	}
	encoded, err := json.Marshal(r)
	b.body = string(encoded)
	return answer, err
}

func (b *Bridge) recordings() ([]*recording.Recording, error) {
	s, t := &b.running, b.texts["recorded"]
	if s.recorded != t {
		s.recorded, s.recordings = nil, nil
		if t.content != "" && (json.Unmarshal([]byte(t.content), &s.recordings) != nil || slices.Contains(s.recordings, nil)) {
			return nil, errors.New("the files that this tab held cannot be read any more; clear them, and add them again")
		}
		s.recorded = t
	}
	return s.recordings, nil
}

// Gathered goes with the description that the recordings bring, if any, in the body.
type Gathered struct {
	// IsOfMany says that they are for the map.
	IsOfMany bool `json:"isOfMany"`
	// IsInLog says that the description is that of a log, and has no file of its own.
	IsInLog bool `json:"isInLog"`
}

func (b *Bridge) gather(Request) (Gathered, error) {
	recordings, err := b.recordings()
	if err != nil {
		return Gathered{}, err
	}
	joined, err := running.Join(recordings, nil, "")
	if err != nil {
		// The user is asked which application, unless there is nothing but descriptions to go by.
		isUndescribed := func(r *recording.Recording) bool { return r.IsOfRunning() && r.Applications == nil }
		return Gathered{IsOfMany: !slices.ContainsFunc(recordings, isUndescribed)}, nil
	}
	if joined.Application != nil {
		b.body = joined.Application.StatedText()
	}
	return Gathered{joined.IsOfMany(), joined.IsDescribedInLog()}, nil
}

// joinedTo is nil if the page holds no recordings, or none that can be told to be the application's.
func (b *Bridge) joinedTo(app *workspace.Application, id string) *running.Joined {
	s, key := &b.running, joinKey{b.texts["recorded"], app, id}
	if s.joinedFor != key {
		s.joined, s.joinedFor = nil, key
		// Running says what is wrong.
		if recordings, _ := b.recordings(); len(recordings) > 0 {
			s.joined, _ = running.Join(recordings, app, id)
		}
	}
	return s.joined
}

func (b *Bridge) withRecorded(options analyzer.Options, app *workspace.Application) analyzer.Options {
	if joined := b.joinedTo(app, options.ApplicationID); joined != nil {
		return joined.Options(options)
	}
	return options
}

func (b *Bridge) provisionOptions(req Request, app *workspace.Application) provision.Options {
	if joined := b.joinedTo(app, req.ApplicationID); joined != nil {
		return joined.Provision(req.Provision)
	}
	return req.Provision
}

func (b *Bridge) withSavings(req Request, r *report.Report) *report.Report {
	if b.texts["recorded"].content == "" && len(req.Typed) == 0 {
		return r
	}
	req.Slot = "main"
	in, err := b.inspection(req)
	if err != nil {
		return r
	}
	priced := *r
	priced.Findings = in.WithSavings(r.Findings)
	return &priced
}

// exampleFiles are cut down from testdata/running/fares.
//
//go:embed example
var exampleFiles embed.FS

// Example is the files of a real application.
type Example struct {
	Files []report.File `json:"files"`
}

func (*Bridge) example(Request) (answer Example, _ error) {
	entries, err := exampleFiles.ReadDir("example")
	for _, entry := range entries {
		text, err := exampleFiles.ReadFile("example/" + entry.Name())
		if err != nil {
			return answer, fmt.Errorf("the example: %w", err)
		}
		answer.Files = append(answer.Files, report.File{Name: entry.Name(), Text: string(text)})
	}
	return answer, err
}
