package repository

import (
	"errors"
	"path/filepath"
	"strings"

	"topolens/describe"
	"topolens/internal/host/capture"
	"topolens/internal/host/git"
	"topolens/internal/input/config"
	"topolens/internal/session"
	"topolens/internal/util/words"
)

// CaptureRequest has the arguments of the command capture.
type CaptureRequest = capture.Request

// CommandError has the exit code of the command that capture ran.
type CommandError = capture.CommandError

// Capture runs a command with the Java agent, writes the snapshots, and says what to do next.
func (repo Repository) Capture(request CaptureRequest) (string, error) {
	request.Agent = capture.Agent()
	result, err := capture.Run(request)
	text := ""
	for _, line := range result.Lines {
		text += words.OnOneLine(line) + "\n"
	}
	if text != "" {
		text = "\n" + text // the command's own output may not end its last line
	}
	if errors.Is(err, capture.ErrOutdated) {
		return text, outdatedError{err}
	}
	if err == nil && !request.Verify {
		text += words.Printable(repo.afterCapture(result.Snapshots))
	}
	return text, err
}

// outdatedError fails like a check, but keeps its own words.
type outdatedError struct{ error }

func (outdatedError) Is(target error) bool { return target == session.ErrFails }

func (repo Repository) afterCapture(snapshots []capture.Snapshot) string {
	p, err := repo.project()
	if err != nil {
		p = newProject(config.Name)
	}
	var unlisted, changed, warnings []string
	hasTrackedSources := false
	isListed := func(path string) bool { return len(p.Describing(p.nameOf(path))) > 0 }
	for _, snapshot := range snapshots {
		switch {
		case !isListed(snapshot.Path) && snapshot.MayReplace != "" && isListed(snapshot.MayReplace):
			warnings = append(warnings, newID(snapshot))
		case !isListed(snapshot.Path):
			unlisted = append(unlisted, "  topolens init "+words.ForShell(filepath.ToSlash(snapshot.Path))+"\n")
		case snapshot.IsChanged:
			changed = append(changed, snapshot.Path)
		}
		hasTrackedSources = hasTrackedSources || snapshot.SourcesPath != "" && !(git.Checkout{}).Ignores(snapshot.SourcesPath)
	}
	next := strings.Join(warnings, "")
	if len(changed) > 0 {
		next += "\nNext, commit " + words.List(changed) + ", and check the change:\n\n  " + p.checkCommand() + "\n"
	}
	if len(unlisted) > 0 {
		next += "\nThe file name is the application.id. If production uses another id, run capture again with --app-id.\n" +
			"Next, add the application to " + config.Name + ":\n\n" + strings.Join(unlisted, "")
	}
	if len(unlisted) > 0 && hasTrackedSources {
		next += "\nAdd *" + describe.SourcesExtension + " to .gitignore. These files have your line numbers, so every edit changes them.\n"
	}
	return next
}

// newID does not suggest init first, because check would then see one new and one unchanged application, and would pass.
func newID(snapshot capture.Snapshot) string {
	return "\nWarning: the application.id seems to have changed, because " + snapshot.Path + " looks like " + snapshot.MayReplace + ".\n" +
		"With a new id, all state starts empty, and the application has no offsets.\n" +
		"  If only the tests use the new id: delete " + snapshot.Path + ", and run capture again with --app-id.\n" +
		"  If production uses the new id: delete " + snapshot.MayReplace + ", and change its id and its file in " + config.Name + ".\n" +
		"  If both applications run: topolens init " + words.ForShell(filepath.ToSlash(snapshot.Path)) + "\n"
}
