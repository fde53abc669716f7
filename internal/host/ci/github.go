package ci

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
)

// GitHub runs the check in a step of GitHub Actions, and returns the verdict. A failure to publish does not change the verdict.
func (j Job) GitHub() error {
	j.workspace = j.Getenv("GITHUB_WORKSPACE")
	event, err := readEvent(j.Getenv)
	var base, branch string
	if event.PullRequest != nil {
		branch = event.PullRequest.Base.Ref
	}
	if err == nil {
		base, err = j.gitHubBase(event)
	}
	answer := j.runCheck(j.gitHubCheckout(), j.gitHubClone(), base, branch, err)

	// The text quotes the pull request's files, and the runner obeys commands that it finds in a log.
	resume := rand.Text()
	fmt.Fprintf(j.Log, "::stop-commands::%s\n%s\n::%s::\n%s", resume, strings.TrimSpace(answer.Text), resume, answer.Annotations)

	j.addToSummary(answer.Markdown)
	if request := event.PullRequest; request != nil && !j.NoComment {
		if err := j.gitHubComment(request, answer); err != nil {
			j.reportNoComment(request, answer, err)
		}
	}
	return answer.Err
}

func (j Job) addToSummary(markdown string) {
	if err := appendTo(j.Getenv("GITHUB_STEP_SUMMARY"), markdown); err != nil {
		j.annotate("warning", "Topolens could not write the job summary: "+err.Error())
	}
}

func (j Job) reportNoComment(request *pullRequest, answer Answer, err error) {
	if isDenied(err) && !errors.Is(err, errOutOfDate) && request.Head.Repo.FullName != j.Getenv("GITHUB_REPOSITORY") {
		j.annotate("notice", "The token of a pull request from a fork cannot comment. The Topolens report is in the job summary.")
		return
	}
	message := noCommentMessage(err, answer, "the job summary", "Give the job the permission pull-requests: write.")
	level := "warning"
	if answer.Err != nil { // an old comment may still say that the check passes
		level = "error"
	}
	j.annotate(level, message+"\n"+err.Error())
	j.addToSummary("\n\n> [!WARNING]\n> " + message + "\n")
}

func (j Job) gitHubComment(request *pullRequest, answer Answer) error {
	api := j.api(j.Getenv("GITHUB_TOKEN"))
	// GET /user refuses the token of a workflow or an app.
	var who struct {
		Data struct{ Viewer struct{ Login string } }
	}
	query := map[string]string{"query": "{viewer{login}}"}
	if _, err := api.call(http.MethodPost, j.Getenv("GITHUB_GRAPHQL_URL"), query, &who); err != nil {
		return err
	}
	issues := j.Getenv("GITHUB_API_URL") + "/repos/" + j.Getenv("GITHUB_REPOSITORY") + "/issues"
	comments := thread{
		api:        api,
		account:    who.Data.Viewer.Login,
		marker:     j.marker(),
		listURL:    fmt.Sprintf("%s/%d/comments", issues, request.Number),
		commentURL: issues + "/comments",
		editMethod: http.MethodPatch,
	}
	return comments.publish(answer.Markdown, request.Head.SHA, answer.Quiet)
}

func (j Job) annotate(level, message string) {
	fmt.Fprintf(j.Log, "::%s::%s\n", level, strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace(message))
}

func appendTo(path, text string) error {
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.WriteString(text)
	return err
}
