package workspace

import (
	"errors"
	"fmt"
	"strings"

	"topolens/internal/util/jsonfile"
)

// The first two fields of a workspace file. Every later release must open every released Version.
const (
	Format  = "topolens-workspace"
	Version = 1
)

// Workspace is a file of applications. The browser keeps its map in the same format.
type Workspace struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Basis
	Applications []*Application `json:"applications"`
}

// Basis is the published map that a visitor's own copy was made from, or was last updated from.
type Basis struct {
	CopyOf string `json:"copyOf,omitempty"` // its fingerprint
	// Copied are the published applications, with their UIDs in the copy, and with a fingerprint instead of each description.
	Copied []Application `json:"copied,omitempty"`
	// Superseded has the fingerprints of the last few publications that the copy was based on. A stale tab may still have one of them.
	Superseded []string `json:"superseded,omitempty"`
}

// New makes a workspace of the applications.
func New(applications []*Application) *Workspace {
	return &Workspace{Format: Format, Version: Version, Applications: append([]*Application{}, applications...)}
}

// Parse reads a workspace file.
func Parse(text string) (*Workspace, error) {
	// A later version may have other fields, so report its version number before any error in those fields.
	w := &Workspace{}
	switch err := jsonfile.Read(text, w); {
	case w.Format == Format && w.Version > Version:
		const message = "the workspace has version %d, but this Topolens reads only version %d; open the workspace with a newer Topolens"
		return nil, fmt.Errorf(message, w.Version, Version)
	case err != nil:
		return nil, fmt.Errorf("the workspace is damaged: %w", err)
	case w.Format != Format:
		return nil, errors.New("this is not a Topolens workspace")
	case w.Version != Version:
		return nil, fmt.Errorf(`the workspace has no valid version; it needs "version": %d`, Version)
	}
	for i, app := range w.Applications {
		if app == nil || strings.TrimSpace(app.ID) == "" {
			return nil, fmt.Errorf("application %d of the workspace has no id", i+1)
		}
	}
	return w, nil
}

// Alone writes only this application: as descriptions if it was read from a text, or else as a workspace.
func (a *Application) Alone() string {
	if a.Origin.IsText {
		return a.StatedText()
	}
	text, _ := jsonfile.Indented(New([]*Application{a})) // plain data always encodes
	return text
}
