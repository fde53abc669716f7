package workspace

import (
	"cmp"
	"maps"

	"topolens/analyzer"
	"topolens/internal/analysis/provision"
)

// Draft is what the user has stated of an application whose descriptions are in a text box.
// With that text it is the whole record, and a reload, Undo and a link carry the two together.
type Draft struct {
	ApplicationID string            `json:"applicationId,omitempty"`
	Settings      analyzer.Settings `json:"settings,omitzero"`
	Provision     provision.Options `json:"provision,omitzero"`
	// Listing is the output of kafka-topics.sh --describe. It is of the whole cluster, so no record keeps it.
	Listing string `json:"listing,omitempty"`
	// Recorded is what has been read from the files of the running application, and Typed the prices and guesses for
	// it. They stay in the tab: no record or link keeps them.
	Recorded string            `json:"recorded,omitempty"`
	Typed    map[string]string `json:"typed,omitempty"`
	// Record is the application as it was when it was opened from a map, or last saved to it.
	Record *Application `json:"record,omitempty"`
	// Former is Record, but each field that has been saved from here has the value that it had before. Such a field
	// is saved every time, as the map may have undone it.
	Former *Application `json:"former,omitempty"`
}

// Draft opens the record for editing. Its topologies go into the box as Text.
func (a *Application) Draft() Draft {
	return Draft{ApplicationID: a.Options().ApplicationID, Settings: a.Settings, Provision: a.Provision, Record: a}
}

// Of is the whole record, given the application in the text and the options in force.
// Its id is blank if nothing gives one.
func (d Draft) Of(read *Application, options analyzer.Options) *Application {
	whole := *cmp.Or(d.Record, &Application{})
	if options = options.Over(read.Options()); options.ApplicationID != "" {
		whole.ID, whole.IDIsLabel = options.ApplicationID, false
	}
	whole.Topologies, whole.Settings, whole.Provision, whole.Origin = read.Topologies, options.WithoutWrongCounts(), d.Provision, read.Origin
	if d.Record != nil {
		if whole.Origin.HasNoSites = false; SameTopologies(d.Record, read) {
			whole.Topologies = d.Record.Topologies
		}
	}
	if !maps.Equal(whole.Settings.Cluster, d.Settings.Cluster) {
		analyzed, _ := read.Analyze(options) // what cannot be read uses no topic
		whole.Settings = whole.Settings.OnlyFor(Analyses(analyzed))
	}
	return &whole
}
