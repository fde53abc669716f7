package report

import (
	"topolens/analyzer"
	"topolens/describe"
	"topolens/upgrade"
	"topolens/workspace"
)

// Diff is the verdict on a change, with where its two versions came from.
type Diff struct {
	*upgrade.Diff
	Old, New workspace.Origin `json:"-"`
}

// Compare judges the change from one text's descriptions to another's.
func Compare(old, updated []*describe.Description, options analyzer.Options) (*Diff, error) {
	return CompareApplications(workspace.Of("", old...), workspace.Of("", updated...), options)
}

// CompareApplications is Compare for records, which may hold an id and settings of their own.
func CompareApplications(old, updated *workspace.Application, options analyzer.Options) (*Diff, error) {
	diff, err := upgrade.Judge(old, updated, options)
	if err != nil {
		return nil, err
	}
	return &Diff{diff, old.Origin, updated.Origin}, nil
}
