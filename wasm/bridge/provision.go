//go:build !first

package bridge

import (
	"cmp"
	"errors"
	"slices"

	"topolens/internal/analysis/provision"
	"topolens/report"
)

// Provisioned goes with the file in the body.
type Provisioned struct {
	Questions []*provision.Question `json:"questions"`
}

func (b *Bridge) provision(req Request) (answer Provisioned, err error) {
	reports, at, remarks, err := b.reports(req)
	if err != nil {
		return answer, err
	}
	if fault := cmp.Or(remarks.IDError, remarks.SettingsError); fault != "" {
		return answer, errors.New(fault)
	}
	// Named topologies share one principal and one group, so they are provisioned together.
	together := slices.DeleteFunc(slices.Clone(reports), func(r *report.Report) bool {
		return r != reports[at] && (r.Application != reports[at].Application || r.Analysis.Topology.Name == "" || reports[at].Analysis.Topology.Name == "")
	})
	plan, err := report.Provision(together, b.provisionOptions(req, reports[at].Application))
	if err != nil {
		return answer, err
	}
	b.body, answer.Questions, err = plan.Write(req.Format)
	answer.Questions = append([]*provision.Question{}, answer.Questions...)
	return answer, err
}
