//go:build first

package bridge

import (
	"topolens/analyzer"
	"topolens/internal/input"
	"topolens/report"
	"topolens/workspace"
)

// The core that is built with the tag "first" is the smaller download: it draws, and no more.
func ops() map[string]operation { return firstOps() }

type mapState struct{}

type comparison struct{}

// The page asks the whole core while it holds recordings.
type runningState struct{}

func (*Bridge) withRecorded(options analyzer.Options, _ *workspace.Application) analyzer.Options {
	return options
}

func (*Bridge) withSavings(_ Request, r *report.Report) *report.Report { return r }

func read(file input.File) ([]*workspace.Application, error) {
	return input.ReadText(file, input.KindOf(file.Text))
}
