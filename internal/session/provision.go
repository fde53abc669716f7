//go:build !first

package session

import (
	"cmp"
	"errors"
	"slices"

	"topolens/internal/analysis/provision"
	"topolens/report"
)

// Provisioning names the format of the file to write.
type Provisioning struct {
	Format string `json:"format"`
}

// Provisioned is the answer to Provision. Its body is the file.
type Provisioned struct {
	Body
	Questions []*provision.Question `json:"questions"`
}

// Provision writes the topics and ACLs of the shown application, or its clean-up.
func (s *Session) Provision(wanted Provisioning) (answer Provisioned, err error) {
	reports, at, err := s.reports()
	if err != nil {
		return answer, err
	}
	if remarks := s.remarks(); remarks != (Remarks{}) {
		return answer, errors.New(cmp.Or(remarks.IDError, remarks.SettingsError))
	}
	// Named topologies share one principal and one group, so they are provisioned together.
	isNamed := func(r *report.Report) bool { return r.Analysis.Topology.Name != "" }
	together := slices.DeleteFunc(slices.Clone(reports), func(r *report.Report) bool {
		return r != reports[at] && (!isNamed(r) || !isNamed(reports[at]))
	})
	resolved, _ := s.resolved() // cannot fail: the reports were made from it
	plan, err := report.Provision(together, resolved.Provision)
	if err != nil {
		return answer, err
	}
	answer.Text, answer.Questions, err = plan.Write(wanted.Format)
	answer.Questions = append([]*provision.Question{}, answer.Questions...)
	return answer, err
}
