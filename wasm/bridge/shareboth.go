//go:build !first

package bridge

import (
	"errors"

	"topolens/input/link"
	"topolens/report"
	"topolens/workspace"
)

// shareBoth keeps what each side of a comparison says of itself, as the two may differ in just that.
func (b *Bridge) shareBoth(req Request) (Shared, error) {
	options, remarks := req.options()
	if remarks.IDError != "" {
		return Shared{}, errors.New(remarks.IDError)
	}
	old, updated, err := b.versions(options.ApplicationID)
	if err != nil {
		return Shared{}, err
	}
	l := link.Link{Old: aligned(alone(old), old), Main: aligned(alone(updated), updated), Sight: req.Sight, Draft: workspace.Draft{ApplicationID: options.ApplicationID, Settings: options.Settings, Provision: req.Provision, Record: details(req.Record)}}
	diff, err := report.CompareApplications(old, updated, options)
	if err != nil {
		return Shared{}, err
	}
	l.Settings.Cluster = map[string]int{}
	for _, a := range diff.Analyses() {
		for name := range a.UsedClusterTopics() {
			if count, isGiven := options.Cluster[name]; isGiven {
				l.Settings.Cluster[name] = count
			}
		}
	}
	fragment, err := l.Fragment()
	return Shared{fragment}, err
}
