package report

import (
	"errors"

	"topolens/internal/analysis/provision"
)

// Provision makes the plan for one application, which has one description or several named topologies. The options override the
// application's own options.
func Provision(reports []*Report, options provision.Options) (*provision.Plan, error) {
	names := map[string]bool{}
	for _, r := range reports {
		name := r.Analysis.Topology.Name
		switch {
		case !r.Complete:
			return nil, errors.New("nothing is provisioned from an incomplete description, as topics and ACLs would be missing")
		case len(reports) > 1 && (name == "" || names[name]):
			return nil, errors.New("the text contains several different descriptions; give only the description to provision")
		}
		names[name] = true
	}
	return provision.New(Analyses(reports), options.Over(reports[0].Application.Provision))
}
