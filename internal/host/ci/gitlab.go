package ci

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// These are the files that gitlab.yml gives to GitLab.
const (
	artifact          = "topolens-report.md"
	codeQualityReport = "topolens-code-quality.json"
)

// GitLab runs the check in a job of GitLab CI, and returns the verdict. A failure to publish does not change the verdict.
func (j Job) GitLab() error {
	j.workspace = j.Getenv("CI_PROJECT_DIR")
	base, err := j.gitLabBase()
	answer := j.runCheck(j.checkout(), clone{j.checkout(), "origin"}, base, j.Getenv("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"), err)
	fmt.Fprintln(j.Log, strings.TrimSpace(answer.Text))

	j.writeArtifact(artifact, answer.Markdown)
	j.writeArtifact(codeQualityReport, answer.CodeQuality)
	fmt.Fprintf(j.Log, "The report is in %s, and its findings are in the Code Quality report.\n", artifact)
	token := j.Getenv("TOPOLENS_GITLAB_TOKEN")
	if token == "" || j.NoComment || j.Getenv("CI_MERGE_REQUEST_IID") == "" {
		return answer.Err
	}
	if err := j.gitLabNote(j.api(token), answer); err != nil {
		fmt.Fprintf(j.Log, "warning: %s\n%v\n", noCommentMessage(err, answer, artifact, "Give TOPOLENS_GITLAB_TOKEN the scope api."), err)
	}
	return answer.Err
}

func (j Job) writeArtifact(name, text string) {
	path := filepath.Join(j.workspace, name)
	_ = os.Remove(path) // the merge request may have put a symbolic link here
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		fmt.Fprintln(j.Log, "warning: could not write the report:", err)
	}
}

func (j Job) gitLabBase() (string, error) {
	// The target branch's commit is set only if the job runs on a merge with that commit.
	// The diff's base is then too old: other people's changes would count as part of this merge request.
	base := cmp.Or(j.Base, j.Getenv("CI_MERGE_REQUEST_TARGET_BRANCH_SHA"), j.Getenv("CI_MERGE_REQUEST_DIFF_BASE_SHA"))
	if target := j.Getenv("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"); base == "" && target != "" { // a request with no diff
		base = "refs/heads/" + target
	}
	if base == "" {
		return "", errors.New("this is not a merge request pipeline, so it has no base branch; name the branch to compare with in --base")
	}
	return clone{j.checkout(), "origin"}.fetchBase(base)
}

// quickAction matches a line such as /approve, which GitLab would run as the token's user.
var quickAction = regexp.MustCompile(`(?m)^/\pL`)

func (j Job) gitLabNote(api api, answer Answer) error {
	root := j.Getenv("CI_API_V4_URL")
	var who struct{ Username string }
	if _, err := api.call(http.MethodGet, root+"/user", nil, &who); err != nil {
		return err
	}
	// Do not use CI_PROJECT_ID: it is the fork's id if the pipeline runs in the fork.
	project := j.Getenv("CI_MERGE_REQUEST_PROJECT_ID")
	notes := fmt.Sprintf("%s/projects/%s/merge_requests/%s/notes", root, project, j.Getenv("CI_MERGE_REQUEST_IID"))
	markdown := quickAction.ReplaceAllString(strings.ReplaceAll(answer.Markdown, "\r", ""), `\$0`)
	comments := thread{
		api:        api,
		account:    who.Username,
		marker:     j.marker(),
		listURL:    notes,
		commentURL: notes,
		order:      "&order_by=created_at&sort=asc",
		editMethod: http.MethodPut,
	}
	commit := cmp.Or(j.Getenv("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"), j.Getenv("CI_COMMIT_SHA"))
	return comments.publish(markdown, commit, answer.Quiet)
}
