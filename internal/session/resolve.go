package session

import (
	"topolens/analyzer"
	"topolens/internal/analysis/provision"
	"topolens/workspace"
)

// Stated is what the user has said, by flags or in the page's form.
type Stated struct {
	analyzer.Options
	Provision provision.Options
	// Off has the switches, such as ExactlyOnce, that the user has turned off whatever a file says.
	Off map[string]bool
	// Entry picks an application of topolens.yaml as ID@SITE, where the id is not enough.
	Entry string
	// Figures are the prices and guesses for a running application.
	Figures map[string]string
	// Readers have come with a link or from the map.
	Readers []*workspace.Application
}

// Resolver gives each setting its value. The first of these that has one wins:
// the user, topolens.yaml, a recording of the running application, the description's own text.
type Resolver struct {
	Stated Stated
	*Evidence
}

// Source is where the value of a setting comes from.
type Source string

// The sources.
const (
	FromUser      Source = "user"
	FromProject   Source = "topolens.yaml"
	FromRecording Source = "files"
	FromText      Source = "text"
)

type layer struct {
	source    Source
	options   analyzer.Options
	provision provision.Options
	// off has the switches that it turns off, so that no later layer turns them on.
	off map[string]bool
}

// projectSettings is what topolens.yaml says of one application.
type projectSettings struct {
	record *workspace.Application
	off    map[string]bool
}

// Resolved is an application with every setting in force.
type Resolved struct {
	// Application has what topolens.yaml says of it.
	Application *workspace.Application
	Options     analyzer.Options
	Provision   provision.Options

	// stated are the options from the user and from topolens.yaml alone.
	stated analyzer.Options
	layers []layer
	off    map[string]bool
}

// resolve takes an application as it was read, and what topolens.yaml says of it, which may be nil.
func (r *Resolver) resolve(read *workspace.Application, listed *projectSettings) *Resolved {
	app := *read
	resolved := &Resolved{Application: &app, off: map[string]bool{}}
	resolved.add(layer{FromUser, r.Stated.Options, r.Stated.Provision, r.Stated.Off})
	if listed != nil {
		resolved.add(layer{FromProject, listed.record.Options(), listed.record.Provision, listed.off})
		app = *listed.record
		app.Topologies = read.Topologies
		app.Settings = app.Settings.Over(read.Settings)
		app.Origin = read.Origin
		app.Origin.HasNoSites = app.Site == ""
	}
	resolved.stated = resolved.Options
	r.addRecorded(resolved)
	resolved.add(layer{source: FromText, options: read.Options(), provision: read.Provision})
	resolved.turnOff(&app.Settings, &app.Provision) // an analysis fills in its options from the application
	return resolved
}

// add fills in what the earlier layers have left open.
func (r *Resolved) add(next layer) {
	r.turnOff(&next.options.Settings, &next.provision)
	r.Options = r.Options.Over(next.options)
	r.Provision = r.Provision.Over(next.provision)
	r.layers = append(r.layers, next)
	for name, isOff := range next.off {
		r.off[name] = r.off[name] || isOff
	}
}

// turnOff clears the switches that a layer has turned off.
func (r *Resolved) turnOff(settings *analyzer.Settings, provisioning *provision.Options) {
	settings.ReuseSourceTopics = settings.ReuseSourceTopics && !r.off[ReuseSourceTopics]
	provisioning.ExactlyOnce = provisioning.ExactlyOnce && !r.off[ExactlyOnce]
	provisioning.CreatesTopics = provisioning.CreatesTopics && !r.off[CreatesTopics]
}

// Setting is a value in force.
type Setting struct {
	Value string `json:"value"`
	From  Source `json:"from"`
}

// Settings lists each that has a value, by the name of its flag.
func (r *Resolved) Settings() map[string]Setting {
	all := map[string]Setting{}
	for _, layer := range r.layers {
		for name, value := range formOf(layer.options, layer.provision) {
			if _, isDecided := all[name]; !isDecided {
				all[name] = Setting{value, layer.source}
			}
		}
	}
	return all
}

// resolver has the user's settings for the application on show, and what the other files say.
func (s *Session) resolver() *Resolver {
	stated, _ := s.stated() // the remarks name what could not be read
	return &Resolver{stated, s.evidence()}
}

// resolved is about the description on show, with the other topologies of its application.
func (s *Session) resolved() (*Resolved, error) {
	return s.known.resolved.get(func() (*Resolved, error) {
		d, err := s.described()
		if err != nil {
			return nil, err
		}
		return s.resolver().Resolve(s.withListedParts(d)), nil
	})
}
