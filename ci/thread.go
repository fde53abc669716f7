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
	me         string // the token's account
	all, one   string // the address of the comments, and the one that a comment's id is added to
	order      string // what makes the list start with the oldest, so that a new comment shifts no page
	editMethod string
}

type comment struct {
	ID     int64
	Body   string
	User   struct{ Login string }    // on GitHub
	Author struct{ Username string } // on GitLab
}

// keep leaves exactly one comment of ours with this marker. A quiet answer corrects a comment, but starts none.
func (t thread) keep(marker, markdown string, quiet bool) error {
	ours, err := t.ours(marker)
	if err != nil {
		return err
	}
	body := strings.TrimSpace(marker + "\n\n" + markdown)
	send := map[string]string{"body": body}
	if len(ours) == 0 {
		if !quiet {
			_, err = t.call(http.MethodPost, t.all, send, nil)
		}
		return err
	}
	if ours[0].Body != body {
		if _, err := t.call(t.editMethod, fmt.Sprintf("%s/%d", t.one, ours[0].ID), send, nil); err != nil {
			return err
		}
	}
	for _, twin := range ours[1:] { // two jobs that ran at once each wrote one
		if _, err := t.call(http.MethodDelete, fmt.Sprintf("%s/%d", t.one, twin.ID), nil, nil); err != nil {
			return err
		}
	}
	return nil
}

// ours goes by the author too: anyone can write the marker, and the token may be allowed to edit their words.
func (t thread) ours(marker string) ([]comment, error) {
	if t.me == "" {
		return nil, errors.New("the host did not say whose token this is")
	}
	var ours []comment
	for page := 1; ; page++ {
		var comments []comment
		header, err := t.call(http.MethodGet, fmt.Sprintf("%s?per_page=100&page=%d%s", t.all, page, t.order), nil, &comments)
		if err != nil {
			return nil, err
		}
		for _, c := range comments {
			if (c.User.Login == t.me || c.Author.Username == t.me) && strings.HasPrefix(c.Body, marker) {
				ours = append(ours, c)
			}
		}
		// A short page need not be the last: GitLab cuts the pages before it drops the notes that we may not read.
		if !strings.Contains(strings.Join(header.Values("Link"), ","), `rel="next"`) {
			return ours, nil
		}
	}
}
