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

// CIRequest is a call of ci. Its base is blank or nil to take the one in the job's variables.
type CIRequest struct {
	Gate
	// Host is github or gitlab.
	Host string
	// Page is the address for links, or blank for the one in topolens.yaml.
	Page      string
	NoComment bool
	// Log is the job's.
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

// checkInJob compares with the commit, and calls it by the name.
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

// setVariables changes the environment of this process, so that every git command of the check inherits them.
func setVariables(variables []string) error {
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return nil
}

// uncheckedAnswer has the reason in the text, which a runner does not obey, since it may quote the request's files.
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

// isQuiet is true of most requests, which touch no topology. An unused entry would come up in every one of them.
func isQuiet(result *gate.Result) bool {
	return result.Passes &&
		!slices.ContainsFunc(result.Applications, func(app *gate.Application) bool { return app.Status != gate.Unchanged }) &&
		!slices.ContainsFunc(slices.Concat(result.Across, result.Notes), func(item gate.Item) bool { return item.IsNew })
}
