package bridge

import (
	"errors"
	"strings"

	"topolens/analyzer"
	"topolens/describe"
	"topolens/topology"
)

// Remarks are what the core made of the user's settings.
type Remarks struct {
	// SettingsError says which settings were ignored, and why.
	SettingsError string `json:"settingsError,omitempty"`
	// IDError says why Kafka would refuse the application id.
	IDError string `json:"idError,omitempty"`
	// These are what the answer rests on, whether the user or the text stated them. Each is blank while unknown.
	ApplicationID string `json:"applicationId"`
	Protocol      string `json:"protocol"`
}

// options are what the user has stated. Those that make no sense are ignored, and named in the remarks.
func (req Request) options() (options analyzer.Options, remarks Remarks) {
	options = analyzer.Options{ApplicationID: req.ApplicationID, Settings: req.Settings}
	if err := analyzer.CheckApplicationID(options.ApplicationID); err != nil {
		options.ApplicationID, remarks.IDError = "", err.Error()
	}
	var unreadable error
	if strings.TrimSpace(req.Listing) != "" {
		var topics map[string]topology.Listed
		topics, unreadable = describe.ReadTopics(req.Listing)
		options.Settings = options.WithListing(topics)
	}
	if err := errors.Join(unreadable, options.Check()); err != nil {
		remarks.SettingsError = err.Error()
	}
	return options, remarks
}

// on adds what shows only once the settings have met the topologies.
func (r Remarks) on(req Request, analyses ...*analyzer.Analysis) Remarks {
	if len(analyses) == 0 {
		return r
	}
	newest := analyses[len(analyses)-1]
	r.ApplicationID, r.Protocol = strings.TrimPrefix(newest.ApplicationID, analyzer.UnknownApplicationID), newest.Protocol()
	if err := analyzer.CheckApplicationIDs(analyses); err != nil && r.IDError == "" {
		r.IDError = err.Error()
	}
	if r.SettingsError == "" && strings.TrimSpace(req.Listing) != "" {
		if err := analyzer.CheckListing(analyses); err != nil {
			r.SettingsError = err.Error()
		}
	}
	return r
}
