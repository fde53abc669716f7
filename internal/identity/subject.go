// Package identity decides whether two things are the same application. No other package does.
//
// It goes by the id, then by the path of the description, and then by how alike the topologies are. Match decides for two subjects.
// An Index finds the matches among many, and a Pairing gives each application of one list at most one partner in another.
package identity

import (
	"slices"

	"topolens/topology"
	"topolens/workspace"
)

// Subject is what an application can be recognised by. Any part of it may be unknown.
type Subject struct {
	ID string `json:"id,omitempty"`
	// Path is that of the description's file, with slashes. A browser may tell only its end.
	Path string `json:"path,omitempty"`

	// These are sorted. Inputs has the patterns too, and Stores has the generated names too.
	Inputs  []string `json:"inputs,omitempty"`
	Outputs []string `json:"outputs,omitempty"`
	Stores  []string `json:"stores,omitempty"`
	// IsIncomplete says that the description is damaged, so the lists may lack names.
	IsIncomplete bool `json:"isIncomplete,omitempty"`
}

// Of has the application's id and its topologies. The caller adds the path.
func Of(app *workspace.Application) Subject {
	var s Subject
	if !app.IDIsLabel {
		s.ID = app.ID
	}
	for i := range app.Topologies {
		d, err := app.Topologies[i].Description()
		if err != nil || len(d.Problems) > 0 {
			s.IsIncomplete = true
		}
		if err == nil {
			s.add(d.Topology)
		}
	}
	for _, names := range []*[]string{&s.Inputs, &s.Outputs, &s.Stores} {
		slices.Sort(*names)
		*names = slices.Compact(*names)
	}
	return s
}

func (s *Subject) add(t *topology.Topology) {
	for _, topic := range t.Topics() {
		switch {
		case topic.Role == topology.Input:
			s.Inputs = append(s.Inputs, topic.Name)
		case !topic.IsInternal():
			s.Outputs = append(s.Outputs, topic.Name)
		}
	}
	for _, store := range t.Stores() {
		s.Stores = append(s.Stores, store.Name)
	}
	for node := range t.Nodes() {
		if node.IsPatternSource() {
			s.Inputs = append(s.Inputs, node.Pattern)
		}
	}
}

// HasTopology is false for one that is known only by its id or its path.
func (s Subject) HasTopology() bool {
	return s.IsIncomplete || len(s.Inputs)+len(s.Outputs)+len(s.Stores) > 0
}
