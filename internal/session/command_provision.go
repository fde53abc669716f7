//go:build !first

package session

import (
	"errors"
	"fmt"

	"topolens/internal/input/config"
	"topolens/report"
)

// ProvisionRequest has the arguments of the provision command.
type ProvisionRequest struct {
	// Files has one path at most.
	Files []string
	// Format is one of provision.Formats.
	Format string
}

// Provision writes the topics and ACLs of an application, or its clean-up.
func (c *CommandLine) Provision(request ProvisionRequest) (string, error) {
	analyzed, unusable := c.reportOn(request.Files)
	reports := analyzed.reports
	if len(reports) == 0 {
		return "", unusable
	}
	resolved := analyzed.resolvedOf(reports[0])
	plan, err := report.Provision(reports, resolved.Provision)
	if err != nil {
		first := resolved.Application
		last := analyzed.resolvedOf(reports[len(reports)-1]).Application
		if !first.IDIsLabel && first.Title() != last.Title() {
			err = fmt.Errorf("%w; choose one application of %s, for example with --app-id %s", err, config.Name, first.Title())
		}
		return "", errors.Join(unusable, err)
	}
	text, questions, err := plan.Write(request.Format)
	if err != nil {
		return "", err
	}
	for _, warning := range plan.Warnings {
		c.warn(warning)
	}
	for _, question := range questions {
		if question.Flag != "" {
			c.Tell(fmt.Sprintf("fill in %s, or use %s. %s", question.Variable, question.Flag, question.Ask))
		}
	}
	return text, nil
}
