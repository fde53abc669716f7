// Package workspace is the user's work: one record for each application, and the file that holds many.
package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"topolens/analyzer"
	"topolens/describe"
	"topolens/internal/analysis/provision"
)

// Application is all that is known of a Kafka Streams application, or of any other client of the cluster.
type Application struct {
	ID string `json:"id"`
	// IDIsLabel says that ID is only a file's name. It names the application on the map, and nowhere else.
	IDIsLabel bool `json:"idIsLabel,omitempty"`
	// UID is its identity on a map, which no edit changes.
	UID string `json:"uid,omitempty"`
	// ReadAs is the id that its text stated, or else the path of that file. A newer text is known by it.
	ReadAs string `json:"readAs,omitempty"`
	// StartedAt is when a log showed this version starting, so that an older log does not pass for a new version.
	StartedAt string `json:"startedAt,omitempty"`

	Name        string `json:"name,omitempty"` // topology-grapher's :application, where that is not the id
	Domain      string `json:"domain,omitempty"`
	Subdomain   string `json:"subdomain,omitempty"`
	Site        string `json:"site,omitempty"` // topics on different sites are different topics
	Description string `json:"description,omitempty"`
	Version     string `json:"version,omitempty"`

	Topologies []Topology        `json:"topologies,omitempty"`
	Settings   analyzer.Settings `json:"settings,omitzero"`
	Provision  provision.Options `json:"provision,omitzero"`

	// Reads and Writes list the topics that it uses outside any topology.
	Reads  []string `json:"reads,omitempty"`
	Writes []string `json:"writes,omitempty"`

	Origin Origin `json:"-"`
}

// Origin is where an application has just been read from. It is not stored.
type Origin struct {
	File  string `json:"file"`
	Label string `json:"label"` // what the file's name suggests to call it
	// IsText says that the file is a text with descriptions, so that their lines are the file's.
	IsText bool `json:"isText"`
	// HasNoSites says that the file cannot tell a site, so that a blank one is unknown.
	HasNoSites bool `json:"hasNoSites"`
	// IsGraph says that the file is graph data, and IsPart that the application may have more topologies elsewhere.
	IsGraph bool `json:"isGraph,omitempty"`
	IsPart  bool `json:"isPart,omitempty"`
	// IsLog says that the text is the log of a running instance. StartedAt is when that log last shows the application starting,
	// or blank. Of the logs that state one id, a map takes the one that started last, or else the later in the list.
	IsLog     bool   `json:"isLog,omitempty"`
	StartedAt string `json:"startedAt,omitempty"`
}

// Of makes one application of descriptions. It has the id and the protocol that they state, or else the label.
func Of(label string, descriptions ...*describe.Description) *Application {
	a := &Application{Origin: Origin{Label: label, IsText: true, HasNoSites: true}}
	var stated analyzer.Options
	for _, d := range descriptions {
		a.Topologies = append(a.Topologies, Topology{Incomplete: len(d.Problems) > 0, read: d})
		stated = withStated(stated, d)
	}
	a.ID = cmp.Or(stated.ApplicationID, label)
	a.IDIsLabel = stated.ApplicationID == ""
	a.Settings = stated.Settings
	return a
}

// withStated fills in what is open with what the description, or the text around it, states.
func withStated(options analyzer.Options, d *describe.Description) analyzer.Options {
	if options.ApplicationID == "" {
		options.ApplicationID = analyzer.ApplicationIDOf(d.Topology, options)
		if options.ApplicationID == analyzer.UnknownApplicationID {
			options.ApplicationID = d.ApplicationID
		}
	}
	options.Protocol = cmp.Or(options.Protocol, d.Protocol)
	return options
}

// IsIncomplete reports whether one of its descriptions is marked so.
func (a *Application) IsIncomplete() bool {
	return slices.ContainsFunc(a.Topologies, func(t Topology) bool { return t.Incomplete })
}

// Title is the id, with the site if there is one.
func (a *Application) Title() string { return OnSite(a.ID, a.Site) }

// OnSite is how an application or a topic is told from its namesakes on other sites.
func OnSite(name, site string) string {
	if site == "" {
		return name
	}
	return name + "@" + site
}

// Options are the application's id, unless that is only a label, and its settings.
func (a *Application) Options() analyzer.Options {
	options := analyzer.Options{Settings: a.Settings}
	if !a.IDIsLabel {
		options.ApplicationID = a.ID
	}
	for i := 0; i < len(a.Topologies) && !a.Origin.IsText; i++ {
		if d, err := a.Topologies[i].Description(); err == nil {
			options = withStated(options, d)
		}
	}
	return options
}

// Analyzed is one of an application's topologies, with all that follows from it.
type Analyzed struct {
	*analyzer.Analysis
	Description *describe.Description
}

// Analyze is the one way from a record to its analyses. The given options win over the record's.
// A topology that cannot be read is left out, and named in the error.
func (a *Application) Analyze(given analyzer.Options) (all []Analyzed, unreadable error) {
	options := given.Over(a.Options())
	for i := range a.Topologies {
		d, err := a.Topologies[i].Description()
		if err != nil {
			unreadable = errors.Join(unreadable, fmt.Errorf("topology %d cannot be read: %w", i+1, err))
			continue
		}
		options.Incomplete = len(d.Problems) > 0
		all = append(all, Analyzed{analyzer.Analyze(d.Topology, options), d})
	}
	return all, unreadable
}

// Text holds the topologies for a text box or a link, and reads back as this one application.
func (a *Application) Text() string {
	texts := make([]string, len(a.Topologies))
	for i := range a.Topologies {
		texts[i] = a.Topologies[i].MarkedText()
	}
	return strings.Join(texts, "\n"+describe.FurtherMark+"\n")
}

// StatedText is Text under the id and the protocol.
func (a *Application) StatedText() string {
	options := a.Options()
	return describe.PrintStated(options.ApplicationID, options.Protocol) + a.Text()
}

// Analyses leaves out the descriptions.
func Analyses(all []Analyzed) []*analyzer.Analysis {
	analyses := make([]*analyzer.Analysis, len(all))
	for i, one := range all {
		analyses[i] = one.Analysis
	}
	return analyses
}
