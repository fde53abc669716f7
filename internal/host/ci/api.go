package ci

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"topolens/internal/util/words"
)

// An api is a token for a host. Both hosts take it as a bearer token, and speak JSON.
type api struct {
	token    string
	deadline time.Time
	waits    *waits
	// beforeRetry, if set, runs before a request is sent again. Its error stops the retry.
	beforeRetry func(*http.Request) error
}

func (j Job) api(token string) api {
	return api{token: token, deadline: time.Now().Add(mostTime), waits: &waits{log: j.Log, skip: j.skipWait}}
}

var httpClient = &http.Client{
	Timeout: 30 * time.Second,
	// A redirected POST arrives as a GET, whose success would pass for a written comment.
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// call sends one value and reads another. Either may be nil.
func (a api) call(method, address string, send, into any) (http.Header, error) {
	request, err := a.request(method, address, send)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithDeadline(context.Background(), a.deadline)
	defer cancel()
	retries := &retries{waits: a.waits}
	client := retryablehttp.Client{
		HTTPClient:   httpClient,
		RetryMax:     mostRetries,
		CheckRetry:   retries.check,
		Backoff:      retries.backoff,
		PrepareRetry: a.beforeRetry,
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}
	response, err := client.Do(request.WithContext(ctx))
	if response != nil {
		defer response.Body.Close()
	}
	if err == nil && into != nil {
		err = json.NewDecoder(response.Body).Decode(into)
	}
	if err != nil {
		return nil, fmt.Errorf("%s %s failed after %s: %w", method, request.URL.Path, words.Count(retries.attempts, "attempt"), err)
	}
	return response.Header, nil
}

func (a api) request(method, address string, send any) (*retryablehttp.Request, error) {
	var body []byte
	if send != nil {
		encoded, err := json.Marshal(send)
		if err != nil {
			return nil, err
		}
		body = encoded
	}
	request, err := retryablehttp.NewRequest(method, address, body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+a.token)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "topolens")
	return request, nil
}

// A refusal is an answer in which the host says that it did not do what was asked.
type refusal struct {
	status  int
	message string
	// wait is how long the host asks us to stay away. It is zero unless we are over a rate limit or the host says so.
	wait time.Duration
}

func (r *refusal) Error() string {
	text := fmt.Sprintf("%d %s %q", r.status, http.StatusText(r.status), r.message)
	if r.wait > 0 {
		text += ", and the server asks Topolens to wait " + r.wait.String()
	}
	return text
}

// isDenied reports whether the token is at fault, so that running the job again would not help.
func isDenied(err error) bool {
	r, isRefusal := errors.AsType[*refusal](err)
	if !isRefusal || r.wait > 0 {
		return false
	}
	// Both hosts answer 404 for what a token may not see.
	return r.status == http.StatusUnauthorized || r.status == http.StatusForbidden || r.status == http.StatusNotFound
}
