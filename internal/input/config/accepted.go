package config

import (
	"errors"
	"fmt"
	"strings"
)

// AcceptedName is the name of the file of acceptances, which is in the same folder as topolens.yaml.
const AcceptedName = "topolens.accepted.yaml"

type acceptedFile struct {
	Version  int           `yaml:"version"`
	Accepted []*Acceptance `yaml:"accepted"`
}

// Acceptance records that one change is intended, so that it no longer fails the check.
type Acceptance struct {
	Application string   `yaml:"application"`
	Rule        string   `yaml:"rule"`
	Stores      []string `yaml:"stores,omitempty,flow"`
	Topics      []string `yaml:"topics,omitempty,flow"`
	// Facts are the facts of the change: see finding.Finding. An entry without facts matches any facts.
	Facts []string `yaml:"facts,omitempty,flow"`
	// What is the change's message, for the reviewer.
	What   string `yaml:"what"`
	Reason string `yaml:"reason"`
	Base   string `yaml:"base,omitempty"`
	// Date is a time in UTC, in a format that sorts in time order as a string.
	Date string `yaml:"date,omitempty"`

	Line int `yaml:"-"`
}

// ParseAccepted reads topolens.accepted.yaml. A blank text is a file with no entries.
func ParseAccepted(text string) ([]*Acceptance, error) {
	var f acceptedFile
	root, err := decode(text, &f)
	if errors.Is(err, errConflict) {
		err = fmt.Errorf("%w; restore the file from the base branch with git checkout BASE -- %s, and then run topolens accept again",
			err, AcceptedName)
	}
	if err != nil {
		return nil, err
	}
	var faults []error
	for i, node := range itemsOf(valueOf(root, "accepted")) {
		if a := f.Accepted[i]; a == nil || a.Application == "" || a.Rule == "" || strings.TrimSpace(a.Reason) == "" {
			faults = append(faults, fmt.Errorf("line %d: an entry needs an application, a rule and a reason", node.Line))
		} else {
			a.Line = node.Line
			a.migrate()
		}
	}
	return f.Accepted, errors.Join(faults...)
}

const acceptedHead = `# Written by topolens accept. An entry applies only to the pull request that adds it.
# If this file has a merge conflict, use the base branch's version and run topolens accept again.
version: 1
`

// WithAccepted adds entries to the file's text.
func WithAccepted(text string, entries []*Acceptance) (string, error) {
	if strings.TrimSpace(text) == "" {
		text = acceptedHead
	}
	edited, err := appended(text, &acceptedFile{}, nil, "accepted", entries)
	if err != nil {
		return "", err
	}
	if _, err := ParseAccepted(edited); err != nil {
		return "", fmt.Errorf("nothing was written, because topolens check could not read the result: %w\n"+
			"if the file is too large, delete the entries that are already merged: the Git history keeps them", err)
	}
	return edited, nil
}
