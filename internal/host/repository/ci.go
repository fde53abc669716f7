package repository

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"topolens/internal/analysis/gate"
	"topolens/internal/format"
	"topolens/internal/host/ci"
	"topolens/internal/util/words"
)

// CIRequest has the arguments of the command ci. If Base is blank or nil, the base comes from the job's variables.
type CIRequest struct {
	Gate
	// Host is github or gitlab.
	Host string
	// Page is the address for links, or blank to use the address in topolens.yaml.
	Page      string
	NoComment bool
	// Log is the job's log.
	Log io.Writer
}

// CI runs check in a job, and publishes its report.
func (repo Repository) CI(request CIRequest) error {
	job := ci.Job{
		Dir:       filepath.Dir(repo.ProjectPath()),
		Base:      *cmp.Or(request.Base, new("")),
		NoComment: request.NoComment,
		Getenv:    os.Getenv,
		Log:       request.Log,
		Unchecked: repo.uncheckedAnswer,
	}
	job.Check = func(commit, name string, gitEnv []string) ci.Answer {
		if err := setVariables(gitEnv); err != nil {
			return repo.uncheckedAnswer(err)
		}
		return repo.checkInJob(request, commit, name)
	}
	if request.Host == "github" {
		return job.GitHub()
	}
	return job.GitLab()
}

// checkInJob compares with commit. The report calls that commit by name.
func (repo Repository) checkInJob(request CIRequest, commit, name string) ci.Answer {
	p, result, err := repo.runGate(Gate{Base: &commit, FailOn: request.FailOn})
	if err != nil {
		return repo.uncheckedAnswer(err)
	}
	result.Base.Ref = name
	codeQuality, err := format.CheckCodeQuality(result, repo.pathsFromTop(p))
	if err != nil {
		return repo.uncheckedAnswer(err)
	}
	return ci.Answer{
		CodeQuality: codeQuality,
		Text:        format.CheckText(result, true),
		Markdown:    format.CheckMarkdown(result, cmp.Or(request.Page, p.Page)),
		Annotations: format.CheckAnnotations(result, repo.pathsFromTop(p)),
		Quiet:       isQuiet(result),
		Err:         verdictOf(result),
	}
}

// setVariables sets variables in this process's environment, so that every git command of the check inherits them.
func setVariables(variables []string) error {
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return nil
}

// uncheckedAnswer puts the reason in Text and not in Err.
// The reason may quote the request's files, and the runner ignores workflow commands only in Text.
func (repo Repository) uncheckedAnswer(why error) ci.Answer {
	return ci.Answer{
		Text:        words.Printable(why.Error()),
		Markdown:    format.UncheckedMarkdown(why),
		Annotations: format.UncheckedAnnotation(why),
		CodeQuality: format.UncheckedCodeQuality(why, repo.projectPathFromTop()),
		Err:         errors.New("could not check this change"),
		Cause:       why,
	}
}

// isQuiet reports whether the result needs no comment, as for most requests, which change no topology.
// Notes about unused entries do not count, because they would appear on every request.
func isQuiet(result *gate.Result) bool {
	isAffected := func(app *gate.Application) bool { return app.Status != gate.Unchanged || len(app.Changes) > 0 }
	return result.Passes && !slices.ContainsFunc(result.Applications, isAffected) &&
		!slices.ContainsFunc(slices.Concat(result.Across, result.Notes), func(item gate.Item) bool { return item.IsNew })
}
