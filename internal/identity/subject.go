// Package identity decides whether two things are the same application. No other package does.
//
// It uses the id first, then the path of the description, and then the similarity of the topologies. Match decides for two subjects.
// An Index finds the matches among many. A Pairing gives each application of one list at most one partner in another list.
package identity

import (
	"slices"

	"topolens/topology"
	"topolens/workspace"
)

// Subject has the facts that identify an application. Any of them may be unknown.
type Subject struct {
	ID string `json:"id,omitempty"`
	// Path is the path of the description's file, with slashes. A browser may give only its last part.
	Path string `json:"path,omitempty"`

	// These lists are sorted. Inputs includes patterns, and Stores includes generated names.
	Inputs  []string `json:"inputs,omitempty"`
	Outputs []string `json:"outputs,omitempty"`
	Stores  []string `json:"stores,omitempty"`
	// IsIncomplete is true if the description is damaged, so the lists may lack names.
	IsIncomplete bool `json:"isIncomplete,omitempty"`
}

// Of returns the subject for an application's id and topologies. The caller adds the path.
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

// HasTopology is false for a subject that has only an id or a path.
func (s Subject) HasTopology() bool {
	return s.IsIncomplete || len(s.Inputs)+len(s.Outputs)+len(s.Stores) > 0
}
