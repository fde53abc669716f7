package ci

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	mostRetries = 4               // for one request
	mostWaiting = 3 * time.Minute // in total, for all the requests of a job
	mostTime    = 5 * time.Minute // for all the requests, including the waiting
)

// waits is the time that a job has spent waiting for the host.
type waits struct {
	total time.Duration
	log   io.Writer
	skip  bool
}

// retries decides, for one request, whether to send it again and when.
type retries struct {
	waits    *waits
	attempts int
	nextWait time.Duration
}

// check decides whether to retry. It returns an error for every failed attempt, and the library returns the last error.
func (r *retries) check(ctx context.Context, response *http.Response, err error) (bool, error) {
	r.attempts++
	var refused *refusal
	if err == nil {
		refused, err = refusalIn(response)
	}
	isTemporary, _ := retryablehttp.DefaultRetryPolicy(ctx, response, err) // its own error repeats ours
	r.nextWait = time.Second << (r.attempts - 1)
	if refused != nil {
		err = refused
		isTemporary = isTemporary || refused.wait > 0
		r.nextWait = max(r.nextWait, refused.wait)
	}
	return isTemporary && r.nextWait <= mostWaiting-r.waits.total, err
}

func (r *retries) backoff(_, _ time.Duration, _ int, _ *http.Response) time.Duration {
	r.waits.total += r.nextWait
	fmt.Fprintf(r.waits.log, "The API request failed. Trying again in %s.\n", r.nextWait)
	if r.waits.skip {
		return 0
	}
	return r.nextWait
}

// refusalIn returns nil for a success. It reads the whole body, so that a connection that breaks halfway is retried too.
func refusalIn(response *http.Response) (*refusal, error) {
	body, err := io.ReadAll(response.Body)
	response.Body.Close()
	response.Body = io.NopCloser(bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	var said struct {
		Message string
		Error   string                     // from GitLab, about a token
		Errors  []struct{ Message string } // from GitHub's GraphQL API, with the status 200
	}
	_ = json.Unmarshal(body, &said) // a list of comments and a proxy's page have none of these
	if response.StatusCode/100 == 2 && len(said.Errors) == 0 {
		return nil, nil
	}
	message := cmp.Or(said.Message, said.Error)
	if message == "" && len(said.Errors) > 0 {
		message = said.Errors[0].Message
	}
	return &refusal{status: response.StatusCode, message: message, wait: askedWait(response, message)}, nil
}

// askedWait follows GitHub's rules for its rate limits. GitLab sends the same headers, without the X-.
func askedWait(response *http.Response, message string) time.Duration {
	header := response.Header
	// The times in the headers come from the host's clock, which may differ from the runner's clock.
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	until := func(then time.Time) time.Duration { return max(time.Second, then.Sub(now).Round(time.Second)) }
	if seconds, err := strconv.ParseUint(header.Get("Retry-After"), 10, 32); err == nil {
		return time.Duration(max(1, seconds)) * time.Second
	}
	if then, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return until(then)
	}
	for _, prefix := range []string{"X-RateLimit-", "RateLimit-"} {
		reset, err := strconv.ParseInt(header.Get(prefix+"Reset"), 10, 64)
		if err == nil && header.Get(prefix+"Remaining") == "0" {
			return until(time.Unix(reset, 0))
		}
	}
	if response.StatusCode == http.StatusTooManyRequests || strings.Contains(strings.ToLower(message), "rate limit") {
		return time.Minute
	}
	return 0
}
