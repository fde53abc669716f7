package workspace

import (
	"maps"

	"topolens/analyzer"
	"topolens/internal/analysis/provision"
)

// Draft is what the user has stated of an application whose descriptions are in a text box.
// With that text it is the whole record, and a link carries the two together.
type Draft struct {
	ApplicationID string            `json:"applicationId,omitempty"`
	Settings      analyzer.Settings `json:"settings,omitzero"`
	Provision     provision.Options `json:"provision,omitzero"`
	// Record is the application as it was when it was opened from a map, or last saved to it.
	Record *Application `json:"record,omitempty"`
	// Former is Record, but each field that has been saved from here has the value that it had before. Such a field
	// is saved every time, as the map may have undone it.
	Former *Application `json:"former,omitempty"`
	// Readers are other applications that read its outputs. A comparison needs them where it has no map and no topolens.yaml.
	Readers []*Application `json:"readers,omitempty"`
}

// Draft opens the record for editing. Its topologies go into the box as Text.
func (a *Application) Draft() Draft {
	return Draft{ApplicationID: a.Options().ApplicationID, Settings: a.Settings, Provision: a.Provision, Record: a}
}

// Of is the whole record, given the application in the text and the options in force.
// Its id is blank if nothing gives one.
func (d Draft) Of(read *Application, options analyzer.Options) *Application {
	whole := Application{Site: read.Site, Domain: read.Domain, Subdomain: read.Subdomain, Reads: read.Reads, Writes: read.Writes}
	if d.Record != nil {
		whole = *d.Record
	}
	options = options.Over(read.Options())
	if options.ApplicationID != "" {
		whole.ID = options.ApplicationID
		whole.IDIsLabel = false
	}
	whole.Topologies = read.Topologies
	whole.Settings = options.WithoutWrongCounts()
	whole.Provision = d.Provision
	whole.Origin = read.Origin
	if d.Record != nil {
		whole.Origin.HasNoSites = false
		if SameTopologies(d.Record, read) {
			whole.Topologies = d.Record.Topologies
		}
	}
	if !maps.Equal(whole.Settings.Cluster, d.Settings.Cluster) {
		analyzed, _ := read.Analyze(options) // what cannot be read uses no topic
		whole.Settings = whole.Settings.OnlyFor(Analyses(analyzed))
	}
	return &whole
}
