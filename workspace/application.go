// Package workspace defines the user's saved work: one record for each application, and the file that contains many records.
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
	"topolens/topology"
)

// Application is all that is known of a Kafka Streams application, or of any other client of the cluster.
type Application struct {
	ID string `json:"id"`
	// IDIsLabel is true if ID is only a file name. Only the map uses such an ID as the application's id.
	IDIsLabel bool `json:"idIsLabel,omitempty"`
	// UID identifies the application on a map. No edit changes it.
	UID string `json:"uid,omitempty"`
	// ReadAs is the id that the application's text contained, or else the path of that file. It is used to recognise a newer text.
	ReadAs string `json:"readAs,omitempty"`
	// StartedAt is when a log showed this version starting, so that an older log is not mistaken for a new version.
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

	// Reads and Writes list the topics that the application uses outside any topology.
	Reads  []string `json:"reads,omitempty"`
	Writes []string `json:"writes,omitempty"`

	Origin Origin `json:"-"`
}

// Origin is where an application has just been read from. It is not stored.
type Origin struct {
	File  string `json:"file"`
	Label string `json:"label"` // the id that the file name suggests
	// IsText is true if the file is a text with descriptions, so that their line numbers refer to the file.
	IsText bool `json:"isText"`
	// HasNoSites is true if the file format has no sites, so that a blank site means "unknown".
	HasNoSites bool `json:"hasNoSites"`
	// IsGraph is true if the file is graph data. IsPart is true if the application may have more topologies elsewhere.
	IsGraph bool `json:"isGraph,omitempty"`
	IsPart  bool `json:"isPart,omitempty"`
	// IsLog is true if the text is the log of a running instance. StartedAt is the last start of the application in that log, or blank.
	// Of several logs with the same id, a map uses the log that started last, or else the later log in the list.
	IsLog     bool   `json:"isLog,omitempty"`
	StartedAt string `json:"startedAt,omitempty"`
}

// Of makes one application from descriptions. It uses their id and protocol. If they have no id, it uses the label as the id.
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

// withStated fills in a missing id and protocol from the description, or from the text around the description.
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

// IsIncomplete reports whether one of the application's descriptions is marked as incomplete.
func (a *Application) IsIncomplete() bool {
	return slices.ContainsFunc(a.Topologies, func(t Topology) bool { return t.Incomplete })
}

// CapturedID is the application id in the first topology's snapshot, which a test may have made up. It is blank without a snapshot.
func (a *Application) CapturedID() string {
	if len(a.Topologies) == 0 || a.Topologies[0].snapshot() == nil {
		return ""
	}
	return a.Topologies[0].snapshot().ApplicationID
}

// UnusedSources says why a sources file gives no lines to a snapshot that it came with. It is zero if there is no such file.
func (a *Application) UnusedSources() (fault describe.SourcesFault) {
	for _, t := range a.Topologies {
		if t.read != nil && fault.Cause == "" {
			fault = t.read.UnusedSources
		}
	}
	return fault
}

// Snapshot returns the first snapshot among the descriptions, or nil. The topologies of one application share their settings.
func (a *Application) Snapshot() *topology.Snapshot {
	for i := range a.Topologies {
		if snapshot := a.Topologies[i].snapshot(); snapshot != nil {
			return snapshot
		}
	}
	return nil
}

// DeadLetterTopic returns the topic from the settings, or else from the snapshot. It is blank if there is none.
func (a *Application) DeadLetterTopic() string {
	return a.Provision.OverSnapshot(a.Snapshot()).DeadLetterTopic
}

// Title is the id, with the site if there is one.
func (a *Application) Title() string { return OnSite(a.ID, a.Site) }

// OnSite adds the site to the name of an application or a topic, to distinguish it from the same name on other sites.
func OnSite(name, site string) string {
	if site == "" {
		return name
	}
	return name + "@" + site
}

// Options returns the application's settings, and its id unless the id is only a file name.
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

// Analyzed is one of an application's descriptions, with its analysis.
type Analyzed struct {
	*analyzer.Analysis
	Description *describe.Description
}

// Analyze analyzes each topology of the record, and is the only function that does so. The given options override the record's options.
// An unreadable topology is skipped, and the error names it.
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

// Text returns the descriptions for a text box or a link. Reading that text gives this one application again.
func (a *Application) Text() string {
	texts := make([]string, len(a.Topologies))
	for i := range a.Topologies {
		texts[i] = a.Topologies[i].MarkedText()
	}
	return strings.Join(texts, "\n"+describe.FurtherMark+"\n")
}

// StatedText is Text, preceded by the id and the protocol.
func (a *Application) StatedText() string {
	options := a.Options()
	return describe.PrintStated(options.ApplicationID, options.Protocol) + a.Text()
}

// Analyses returns the analyses without their descriptions.
func Analyses(all []Analyzed) []*analyzer.Analysis {
	analyses := make([]*analyzer.Analysis, len(all))
	for i, one := range all {
		analyses[i] = one.Analysis
	}
	return analyses
}
