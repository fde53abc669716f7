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

// An api is a client for the API of GitHub or GitLab. Both hosts accept a bearer token and use JSON.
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
	// A redirected POST becomes a GET, and its success would look as if the comment had been written.
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// call sends the value send as JSON, and decodes the response into the value into. Either may be nil.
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

// A refusal is a response in which the host says that it did not carry out the request.
type refusal struct {
	status  int
	message string
	// wait is how long the host asks us to wait. It is zero unless we hit a rate limit or the host sends Retry-After.
	wait time.Duration
}

func (r *refusal) Error() string {
	text := fmt.Sprintf("%d %s %q", r.status, http.StatusText(r.status), r.message)
	if r.wait > 0 {
		text += ", and the server asks Topolens to wait " + r.wait.String()
	}
	return text
}

// isDenied reports whether the host rejected the token. Running the job again would not help then.
func isDenied(err error) bool {
	r, isRefusal := errors.AsType[*refusal](err)
	if !isRefusal || r.wait > 0 {
		return false
	}
	// Both hosts answer 404 for what a token may not see.
	return r.status == http.StatusUnauthorized || r.status == http.StatusForbidden || r.status == http.StatusNotFound
}
