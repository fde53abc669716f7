package repository

import (
	"errors"
	"fmt"
	"slices"

	"topolens/internal/input/config"
	"topolens/internal/util/words"
)

// IgnoreRequest has the arguments of the command ignore.
type IgnoreRequest struct {
	// AppID may be blank if there is only one application.
	AppID string
	// About is blank to ignore the whole rule.
	Rule, About, Reason string
}

// Ignore adds an ignore entry to topolens.yaml, and returns a summary for the user.
func (repo Repository) Ignore(request IgnoreRequest) (string, error) {
	lock, err := repo.lock()
	if err != nil {
		return "", err
	}
	defer lock.Close()
	entry := &config.Ignore{Rule: request.Rule, About: request.About, Reason: request.Reason}
	p, err := repo.project()
	if err := errors.Join(err, entry.Check()); err != nil {
		return "", err
	}
	apps, err := p.forSession().Chosen(request.AppID)
	if err != nil {
		return "", err
	}
	if len(apps) > 1 {
		return "", fmt.Errorf("%s lists %d matching applications; "+
			"choose one, for example with --app-id %s", p.path, len(apps), p.Title(apps[0]))
	}
	result, err := p.checkAlone("")
	if err != nil {
		return "", err
	}
	at := slices.Index(p.Applications, apps[0])
	covered, err := result.Covered(result.Applications[at], entry)
	if err != nil {
		return "", err
	}
	text, err := config.WithIgnores(p.text, at, []*config.Ignore{entry})
	if err := save(p.path, text, err); err != nil {
		return "", err
	}
	return "Ignored " + words.Count(covered, "finding") + ". Commit " + p.path + ".\n", nil
}
