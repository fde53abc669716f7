package workspace

import (
	"maps"

	"topolens/analyzer"
	"topolens/internal/analysis/provision"
)

// Draft is the user's settings for an application whose descriptions are in a text box.
// The draft and that text together make the whole record, and a link contains both.
type Draft struct {
	ApplicationID string            `json:"applicationId,omitempty"`
	Settings      analyzer.Settings `json:"settings,omitzero"`
	Provision     provision.Options `json:"provision,omitzero"`
	// Record is the application as it was when it was opened from a map, or last saved to it.
	Record *Application `json:"record,omitempty"`
	// Former is Record, except that each field saved from this draft has its earlier value.
	// Such a field is saved again every time, because the user may have undone the save on the map.
	Former *Application `json:"former,omitempty"`
	// Readers are other applications that read this application's outputs. A comparison needs them if it has no map and no topolens.yaml.
	Readers []*Application `json:"readers,omitempty"`
}

// Draft opens the record for editing. Its topologies go into the box as Text.
func (a *Application) Draft() Draft {
	return Draft{ApplicationID: a.Options().ApplicationID, Settings: a.Settings, Provision: a.Provision, Record: a}
}

// Of builds the whole record from the draft, the application in the text and the resolved options.
// The id is blank if none of them has an id.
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
			whole.Topologies, _ = FullerTopologies(d.Record, read)
		}
	}
	if !maps.Equal(whole.Settings.Cluster, d.Settings.Cluster) {
		analyzed, _ := read.Analyze(options) // an unreadable topology uses no topic
		whole.Settings = whole.Settings.OnlyFor(Analyses(analyzed))
	}
	return &whole
}
