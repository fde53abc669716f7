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

	"topolens/git"
)

// artifact is the file that gitlab.yml exposes.
const artifact = "topolens-report.md"

// GitLab runs the check in a job of GitLab CI, and returns its verdict. A failure to publish is only a warning.
func (j Job) GitLab() error {
	base, err := j.gitLabBase()
	answer := j.answer(base, j.Getenv("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"), err)
	fmt.Fprintln(j.Log, strings.TrimSpace(answer.Text))

	path := filepath.Join(j.Getenv("CI_PROJECT_DIR"), artifact)
	_ = os.Remove(path) // the merge request may have put a link here
	if err := os.WriteFile(path, []byte(answer.Markdown), 0o644); err != nil {
		fmt.Fprintln(j.Log, "warning: could not write the report:", err)
	}
	switch token := j.Getenv("TOPOLENS_GITLAB_TOKEN"); {
	case j.NoComment || j.Getenv("CI_MERGE_REQUEST_IID") == "":
	case token == "":
		fmt.Fprintf(j.Log, "The report is in %s. To have it as a note, set TOPOLENS_GITLAB_TOKEN.\n", artifact)
	default:
		if err := j.gitLabNote(api{token}, answer); err != nil {
			fmt.Fprintf(j.Log, "warning: could not write the note, so the report is in %s. TOPOLENS_GITLAB_TOKEN needs the scope api.\n%v\n", artifact, err)
		}
	}
	return answer.Err
}

func (j Job) gitLabBase() (string, error) {
	// The target's commit is set only if the job runs on a merge with it. The diff's base is then too old: the
	// changes of others would count as this request's.
	base := cmp.Or(j.Base, j.Getenv("CI_MERGE_REQUEST_TARGET_BRANCH_SHA"), j.Getenv("CI_MERGE_REQUEST_DIFF_BASE_SHA"))
	if target := j.Getenv("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"); base == "" && target != "" { // a request with no diff
		base = "refs/heads/" + target
	}
	if base == "" {
		return "", errors.New("this is no merge request pipeline, so it has no base: name one with --base")
	}
	return clone{git.Checkout{Dir: j.Dir}, "origin"}.reach(base)
}

// quickAction is a line such as /approve, which GitLab would carry out in the token's name.
var quickAction = regexp.MustCompile(`(?m)^/\pL`)

func (j Job) gitLabNote(api api, answer Answer) error {
	root := j.Getenv("CI_API_V4_URL")
	var who struct{ Username string }
	if _, err := api.call(http.MethodGet, root+"/user", nil, &who); err != nil {
		return err
	}
	// Not CI_PROJECT_ID, which is the fork's if the pipeline runs there.
	notes := fmt.Sprintf("%s/projects/%s/merge_requests/%s/notes", root, j.Getenv("CI_MERGE_REQUEST_PROJECT_ID"), j.Getenv("CI_MERGE_REQUEST_IID"))
	markdown := quickAction.ReplaceAllString(strings.ReplaceAll(answer.Markdown, "\r", ""), `\$0`)
	return thread{
		api: api, me: who.Username,
		all: notes, one: notes, order: "&order_by=created_at&sort=asc", editMethod: http.MethodPut,
	}.keep(j.marker(), markdown, answer.Quiet)
}
