//go:build !first

package report

import (
	"topolens/analyzer"
	"topolens/describe"
	"topolens/internal/analysis/compare"
	"topolens/workspace"
)

// Comparison is the verdict on a change, with where its two versions came from.
type Comparison struct {
	*compare.Result
	Old, New workspace.Origin `json:"-"`
}

// Compare judges the change from one text's descriptions to another's.
func Compare(old, updated []*describe.Description, options analyzer.Options) (*Comparison, error) {
	return CompareApplications(workspace.Of("", old...), workspace.Of("", updated...), options)
}

// CompareApplications is like Compare for applications, which may have their own id and settings.
func CompareApplications(old, updated *workspace.Application, options analyzer.Options) (*Comparison, error) {
	result, err := compare.Judge(old, updated, options)
	if err != nil {
		return nil, err
	}
	return &Comparison{Result: result, Old: old.Origin, New: updated.Origin}, nil
}
