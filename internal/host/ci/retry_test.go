package ci

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
)

// A failure is the response of a host that is busy or broken.
type failure struct {
	status  int // 0 for a connection that breaks
	headers map[string]string
	body    string
	// isCarriedOut is true if the host carries out the request, but still responds with the failure.
	isCarriedOut bool
}

// failFirst responds with the failure to the given number of matching requests.
func (j *testJob) failFirst(count int32, chosen func(*http.Request) bool, s failure) {
	var seen atomic.Int32
	j.intercept = func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if !chosen(r) || seen.Add(1) > count {
			next.ServeHTTP(w, r)
			return
		}
		if s.isCarriedOut {
			next.ServeHTTP(httptest.NewRecorder(), r)
		}
		if s.status == 0 {
			w.Header().Set("Content-Length", "100") // longer than the body
			return
		}
		w.Header().Set("Date", "Sun, 09 Sep 2001 01:46:40 GMT") // 1000000000 in Unix time
		for name, value := range s.headers {
			w.Header().Set(name, value)
		}
		http.Error(w, s.body, s.status)
	}
}

func isEdit(r *http.Request) bool { return r.Method == http.MethodPatch || r.Method == http.MethodPut }

func isCreation(r *http.Request) bool { return r.Method == http.MethodPost && r.URL.Path != "/graphql" }

func isAny(*http.Request) bool { return true }

func (j *testJob) wantWaits(want string) {
	j.t.Helper()
	var waits []string
	for _, match := range regexp.MustCompile(`Trying again in (\w+)`).FindAllStringSubmatch(j.log.String(), -1) {
		waits = append(waits, match[1])
	}
	if got := strings.Join(waits, " "); got != want {
		j.t.Errorf("waited %q, want %q\n%s", got, want, &j.log)
	}
}

func TestARequestIsRetriedWhenTheHostSays(t *testing.T) {
	type headers = map[string]string
	onBothHosts(t, func(t *testing.T, j *testJob, run func(...string)) {
		run("POST")
		for i, c := range []struct {
			failure
			chosen func(*http.Request) bool
			waits  string
		}{
			{failure{status: 403, headers: headers{"Retry-After": "7"}}, isEdit, "7s 7s"},
			{failure{status: 429, headers: headers{"Retry-After": "Sun, 09 Sep 2001 01:46:50 GMT"}}, isAny, "10s 10s"},
			{failure{status: 403, headers: headers{"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "1000000030"}}, isEdit, "30s 30s"},
			{failure{status: 429, headers: headers{"RateLimit-Remaining": "0", "RateLimit-Reset": "1000000020"}}, isEdit, "20s 20s"},
			{failure{status: 403, body: `{"message":"You have exceeded a secondary rate limit."}`}, isEdit, "1m0s 1m0s"},
			{failure{status: 200, body: `{"errors":[{"message":"API rate limit exceeded"}]}`}, isAny, "1m0s 1m0s"},
			{failure{status: 429, body: "Retry later"}, isEdit, "1m0s 1m0s"},
			{failure{status: 502, body: "<html>"}, isAny, "1s 2s"},
			{failure{}, isEdit, "1s 2s"},
		} {
			j.says = Answer{Markdown: fmt.Sprint("fails ", i), Err: errBreaks}
			j.failFirst(2, c.chosen, c.failure)
			run("edit")
			j.wantWaits(c.waits)
			if j.comments[0].body != j.commentOf(j.says.Markdown) || strings.Contains(j.log.String(), "could not") {
				t.Errorf("after %+v the comments are %v\n%s", c.failure, j.comments, &j.log)
			}
		}
	})
}

func TestARetryWritesNoSecondComment(t *testing.T) {
	onBothHosts(t, func(t *testing.T, j *testJob, run func(...string)) {
		for _, s := range []failure{{status: 504, isCarriedOut: true}, {isCarriedOut: true}, {status: 504}} {
			j.comments = nil
			j.failFirst(1, isCreation, s)
			run("POST")
			if len(j.comments) != 1 || strings.Contains(j.log.String(), "could not") {
				t.Errorf("after %+v the comments are %v\n%s", s, j.comments, &j.log)
			}
		}
	})
}

func TestACommentThatStaysOutOfDateIsCalledOut(t *testing.T) {
	const forever = 99
	onBothHosts(t, func(t *testing.T, j *testJob, run func(...string)) {
		j.says.Markdown = "passes"
		run("POST")
		j.says = Answer{Markdown: "fails", Err: errBreaks}
		for _, c := range []struct {
			failure
			waits, cause string
		}{
			{failure{status: 503}, "1s 2s 4s 8s", "after 5 attempts: 503 Service Unavailable"},
			{failure{status: 403, headers: map[string]string{"Retry-After": "80"}}, "1m20s 1m20s", "asks Topolens to wait 1m20s"},
			{failure{status: 403, headers: map[string]string{"Retry-After": "3600"}}, "", "asks Topolens to wait 1h0m0s"},
		} {
			j.failFirst(forever, isEdit, c.failure)
			run()
			j.wantWaits(c.waits)
			wantIn(t, &j.log, "it is out of date", "This change does not pass", "Run the job again", c.cause)
		}

		quota := map[string]string{"X-RateLimit-Remaining": "990", "X-RateLimit-Reset": "1000000030"}
		j.failFirst(forever, isEdit, failure{status: 403, headers: quota, body: `{"message":"Resource not accessible"}`})
		run()
		j.wantWaits("")
		wantIn(t, &j.log, "it is out of date", "Give ", "Resource not accessible")

		j.failFirst(forever, isAny, failure{status: 500})
		run()
		wantIn(t, &j.log, "do not trust any earlier comment", "This change does not pass")
	})
}

func TestGitHubShowsAStaleCommentAsAnError(t *testing.T) {
	j := ready(t, "fork/service")
	j.says.Err = errBreaks
	j.failFirst(99, isAny, failure{status: 500})
	_ = j.GitHub()
	wantIn(t, &j.log, "::error::Topolens could not write its comment")
	wantIn(t, read(j.env["GITHUB_STEP_SUMMARY"]), "the report", "do not trust any earlier comment")
}
