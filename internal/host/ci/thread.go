package ci

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// A thread is the comments of one pull or merge request.
type thread struct {
	api
	account             string // the token's account
	marker              string // what our comment starts with
	listURL, commentURL string // the URL of the list of comments, and the URL to which a comment's id is appended
	order               string // the query that lists the oldest first, so that a new comment does not shift the pages
	editMethod          string
}

type comment struct {
	ID     int64
	Body   string
	User   struct{ Login string }    // on GitHub
	Author struct{ Username string } // on GitLab
}

var (
	errOutOfDate = errors.New("the earlier comment could not be replaced")
	errCreated   = errors.New("an earlier attempt has written the comment")
)

// publish leaves exactly one comment of ours with this marker. A quiet answer updates an existing comment, but does not create one.
// The comment names its commit, so that a reader can tell if a later job could not update it.
func (t thread) publish(markdown, commit string, quiet bool) error {
	body := t.marker + "\n\n" + strings.TrimSpace(markdown)
	if commit != "" {
		body += "\n\nThis is the result for commit " + commit + "."
	}
	ours, err := t.ownComments()
	switch {
	case err != nil:
		return err
	case len(ours) > 0:
		return t.replace(ours, body)
	case quiet:
		return nil
	}
	return t.create(body)
}

// create looks for the comment before and after a retry, because a host may write it and still answer with an error.
func (t thread) create(body string) error {
	wasRetried := false
	careful := t.api
	careful.beforeRetry = func(*http.Request) error {
		wasRetried = true
		ours, err := t.ownComments()
		if len(ours) > 0 {
			return errCreated
		}
		return err
	}
	_, err := careful.call(http.MethodPost, t.listURL, map[string]string{"body": body}, nil)
	if !wasRetried || err != nil && !errors.Is(err, errCreated) {
		return err
	}
	ours, err := t.ownComments()
	if err != nil || len(ours) == 0 {
		return err
	}
	return t.replace(ours, body)
}

// replace updates the oldest comment, and deletes the others. Those are duplicates from jobs that ran at the same time.
func (t thread) replace(ours []comment, body string) error {
	address := func(c comment) string { return fmt.Sprintf("%s/%d", t.commentURL, c.ID) }
	if ours[0].Body != body {
		if _, err := t.call(t.editMethod, address(ours[0]), map[string]string{"body": body}, nil); err != nil {
			return fmt.Errorf("%w: %w", errOutOfDate, err)
		}
	}
	for _, twin := range ours[1:] {
		_, err := t.call(http.MethodDelete, address(twin), nil, nil)
		refused, isRefusal := errors.AsType[*refusal](err)
		isGone := isRefusal && refused.status == http.StatusNotFound
		if err != nil && !isGone {
			return fmt.Errorf("%w: %w", errOutOfDate, err)
		}
	}
	return nil
}

// noCommentMessage says what a reader must know when the comment could not be written. tokenFix is the advice for a denied token.
func noCommentMessage(err error, answer Answer, reportPlace, tokenFix string) string {
	state := "Topolens could not write its comment, so do not trust any earlier comment."
	if errors.Is(err, errOutOfDate) {
		state = "Do not trust the Topolens comment: it is out of date, and this job could not update it."
	}
	verdict := "passes"
	if answer.Err != nil {
		verdict = "does not pass, even if a comment says that it does"
	}
	fix := "Run the job again later."
	if isDenied(err) {
		fix = tokenFix
	}
	return fmt.Sprintf("%s This change %s. The report is in %s. %s", state, verdict, reportPlace, fix)
}

// ownComments checks the author as well as the marker.
// Anyone can write the marker, and the token may be allowed to edit other people's comments.
func (t thread) ownComments() ([]comment, error) {
	if t.account == "" {
		return nil, errors.New("the server did not say which account the token belongs to")
	}
	var ours []comment
	for page := 1; ; page++ {
		var comments []comment
		header, err := t.call(http.MethodGet, fmt.Sprintf("%s?per_page=100&page=%d%s", t.listURL, page, t.order), nil, &comments)
		if err != nil {
			return nil, err
		}
		for _, c := range comments {
			if (c.User.Login == t.account || c.Author.Username == t.account) && strings.HasPrefix(c.Body, t.marker) {
				ours = append(ours, c)
			}
		}
		// A short page may not be the last page: GitLab paginates first, and then removes the notes that we may not read.
		if !strings.Contains(strings.Join(header.Values("Link"), ","), `rel="next"`) {
			return ours, nil
		}
	}
}
