// Package capture runs a command with the Java agent, and writes a snapshot of each topology that the command builds.
package capture

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"topolens/internal/host/capture/codebase"
	"topolens/internal/host/capture/gathered"
	"topolens/internal/host/disk"
	"topolens/topology"
)

// Request has the arguments of the command capture.
type Request struct {
	Folder  string
	Command []string
	// ApplicationID replaces the ids that the tests use.
	ApplicationID string
	// Tests choose among several topologies of one application.
	Tests []string
	// Stop ends a real application once it is captured.
	Stop bool
	// Verify compares the snapshots with the folder's, and writes only the sources files.
	Verify bool

	Agent          []byte // the jar
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Result says what a capture did.
type Result struct {
	// Lines are for the user. They say what was written and what stayed unknown.
	Lines []string
	// Snapshots are the files that now match the code.
	Snapshots []Snapshot
}

// Snapshot is one application's file.
type Snapshot struct {
	Path        string
	SourcesPath string // blank if there is no sources file
	IsChanged   bool
	// MayReplace is the path of a similar snapshot with another id, which this run did not build.
	MayReplace string

	model *topology.Topology
}

// ErrOutdated marks the error of Verify for a folder that does not match the code.
var ErrOutdated = errors.New("the snapshots do not match the code")

// Run runs the command and writes the snapshots. If the command fails, the error contains a CommandError.
func Run(r Request) (Result, error) {
	if len(r.Agent) == 0 {
		return Result{}, errors.Join(errors.New(noAgent), missingJava())
	}
	// The tests can take long, so refuse a wrong folder first.
	if info, err := os.Stat(r.Folder); err == nil && !info.IsDir() {
		return Result{}, fmt.Errorf("%s is a file; name a folder after -o, because each application gets its own file", r.Folder)
	}
	scratch, err := os.MkdirTemp("", "topolens-capture-")
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(scratch)
	scratch = disk.RealPath(scratch)
	raw := filepath.Join(scratch, "raw")
	if err := os.Mkdir(raw, 0o700); err != nil {
		return Result{}, err
	}
	cmd, err := r.withAgent(scratch, raw)
	if err != nil {
		return Result{}, err
	}
	failure, err := execute(cmd)
	if err != nil {
		return Result{}, err
	}
	result, err := r.collect(raw, failure != nil)
	if failure != nil {
		err = errors.Join(failure, err)
	}
	return result, err
}

func (r Request) collect(raw string, hasFailed bool) (Result, error) {
	activity, err := gathered.ReadActivity(raw)
	if err != nil {
		return Result{}, err
	}
	captured, err := gathered.ReadAs(raw, r.ApplicationID)
	if err != nil {
		return Result{}, err
	}
	if len(captured) == 0 {
		return Result{Lines: activity.Notes}, r.whyNothing(activity, hasFailed)
	}
	s := &saver{Request: r, code: codebase.Open("."), hasFailed: hasFailed, result: Result{Lines: activity.Notes}}
	err = s.saveAll(captured)
	return s.result, err
}
