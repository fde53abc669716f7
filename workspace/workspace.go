// Package workspace is the catalogue of applications: its file format, and the files that it can be filled from.
package workspace

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"topolens/analyzer"
	"topolens/describe"
)

// The first two fields of a workspace file. Every later release must open every released Version.
const (
	Format  = "topolens-workspace"
	Version = 1
)

// Workspace is the whole catalogue.
type Workspace struct {
	Format       string         `json:"format"`
	Version      int            `json:"version"`
	Applications []*Application `json:"applications"`
}

// Application is a Kafka Streams application, or any other client of the cluster.
type Application struct {
	ID string `json:"id"`
	// IDIsLabel says that ID is only a file's name. It names the application on the map, and nowhere else.
	IDIsLabel bool `json:"idIsLabel,omitempty"`

	Name        string `json:"name,omitempty"` // topology-grapher's :application, where that is not the id
	Domain      string `json:"domain,omitempty"`
	Subdomain   string `json:"subdomain,omitempty"`
	Site        string `json:"site,omitempty"` // topics on different sites are different topics
	Description string `json:"description,omitempty"`
	Version     string `json:"version,omitempty"`

	Topologies []Topology        `json:"topologies,omitempty"`
	Settings   analyzer.Settings `json:"settings,omitzero"`

	// Reads and Writes list the topics that it uses outside any topology.
	Reads  []string `json:"reads,omitempty"`
	Writes []string `json:"writes,omitempty"`
}

// Topology is one description, without whatever surrounded it.
type Topology struct {
	Text string `json:"text"`
	// Incomplete remembers damage that the text, printed anew, may no longer show.
	Incomplete bool `json:"incomplete,omitempty"`

	read *describe.Description
}

// NewTopology keeps a description for the catalogue.
func NewTopology(d *describe.Description) Topology {
	return Topology{describe.PrintInOrder(d.Topology), len(d.Problems) > 0, d}
}

// Description reads the text, unless that was done before.
func (t *Topology) Description() (*describe.Description, error) {
	if t.read != nil {
		return t.read, nil
	}
	found, err := describe.Read(t.Text)
	if err != nil {
		return nil, err
	}
	if len(found) > 1 {
		return nil, errors.New("it holds several descriptions; give each a topology of its own")
	}
	if t.read = found[0]; t.Incomplete && len(t.read.Problems) == 0 {
		t.read.Problems = []describe.Problem{{Line: 1, Message: "this description was incomplete when it was added"}}
	}
	return t.read, nil
}

// Options are the application's id, unless that is only a label, and its settings.
func (a *Application) Options() analyzer.Options {
	if a.IDIsLabel {
		return analyzer.Options{Settings: a.Settings}
	}
	return analyzer.Options{ApplicationID: a.ID, Settings: a.Settings}
}

// Parse reads a workspace file.
func Parse(text string) (*Workspace, error) {
	var head struct {
		Format  string
		Version int
	}
	if err := json.Unmarshal([]byte(text), &head); err != nil {
		return nil, fmt.Errorf("the workspace is damaged: %w", placed(text, err))
	}
	switch {
	case head.Format != Format:
		return nil, errors.New("this is not a Topolens workspace")
	case head.Version != Version:
		return nil, fmt.Errorf("the workspace has version %d, and this Topolens reads version %d; open it with a newer one", head.Version, Version)
	}
	w := &Workspace{}
	if err := json.Unmarshal([]byte(text), w); err != nil {
		return nil, fmt.Errorf("the workspace is damaged: %w", placed(text, err))
	}
	for i, app := range w.Applications {
		if app == nil || strings.TrimSpace(app.ID) == "" {
			return nil, fmt.Errorf("application %d of the workspace has no id", i+1)
		}
	}
	return w, nil
}

// placed adds the line to an error from encoding/json.
func placed(text string, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", 1+strings.Count(text[:min(int(syntax.Offset), len(text))], "\n"), err)
	}
	return err
}

// New makes a workspace of the applications.
func New(applications []*Application) *Workspace {
	return &Workspace{Format, Version, append([]*Application{}, applications...)}
}
