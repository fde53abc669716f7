//go:build !first

package session

import (
	"fmt"

	"topolens/internal/analysis/finding"
	"topolens/internal/format"
)

// ExplainRequest has the arguments of the explain command.
type ExplainRequest struct {
	// Rule is nil to list all rules.
	Rule *string
}

// Explain says what a rule is about, and how to fix what it finds.
func (*CommandLine) Explain(request ExplainRequest) (string, error) {
	if request.Rule == nil {
		return format.RuleList(), nil
	}
	rule := finding.RuleByID(*request.Rule)
	if rule == nil {
		return "", fmt.Errorf("there is no rule %q; run topolens explain to list all rules", *request.Rule)
	}
	return format.Explain(rule), nil
}
