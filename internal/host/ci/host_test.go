package ci

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"topolens/internal/host/git"
)

const (
	token = "the-token"
	bot   = "github-actions[bot]"
)

type posted struct {
	id           int
	author, body string
}

// A host mocks the comments of request 7 in both APIs. Like the real hosts, it lets a token edit anyone's comment.
type host struct {
	sync.Mutex
	url      string
	comments []posted
	writes   []string
	refuse   map[string]int // a status for each method
	// intercept, if set, gets each request first. It may answer, pass the request on, or do both.
	intercept func(w http.ResponseWriter, r *http.Request, next http.Handler)
}

func (h *host) add(author, body string) {
	h.comments = append(h.comments, posted{5_000_000_000 + len(h.comments), author, body})
}

func newHost(t *testing.T) *host {
	h := &host{}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /graphql", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"data":{"viewer":{"login":%q}}}`, bot)
	})
	mux.HandleFunc("GET /api/v4/user", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, `{"username":%q}`, bot) })
	const issues, notes = "/repos/team/service/issues", "/api/v4/projects/42/merge_requests/7/notes"
	for pattern, handle := range map[string]http.HandlerFunc{
		"GET " + issues + "/7/comments":       h.list("user", "login"),
		"POST " + issues + "/7/comments":      h.change,
		"PATCH " + issues + "/comments/{id}":  h.change,
		"DELETE " + issues + "/comments/{id}": h.change,
		"GET " + notes:                        h.list("author", "username"),
		"POST " + notes:                       h.change,
		"PUT " + notes + "/{id}":              h.change,
		"DELETE " + notes + "/{id}":           h.change,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			h.Lock()
			defer h.Unlock()
			if status := h.refuse[r.Method]; status != 0 {
				w.Header().Set("Location", r.URL.Path)
				http.Error(w, `{"message":"Resource not accessible by integration"}`, status)
				return
			}
			handle(w, r)
		})
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+token {
			http.Error(w, `{"message":"Bad credentials"}`, http.StatusUnauthorized)
			return
		}
		if h.intercept != nil {
			h.intercept(w, r, mux)
			return
		}
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	h.url = server.URL
	return h
}

func (h *host) list(who, name string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		size := min(100, must(strconv.Atoi(r.FormValue("per_page"))))
		page := must(strconv.Atoi(r.FormValue("page")))
		if page*size < len(h.comments) {
			w.Header().Set("Link", fmt.Sprintf(`<%s%s?page=%d>; rel="next"`, h.url, r.URL.Path, page+1))
		}
		list := []any{}
		for _, c := range h.comments[(page-1)*size : min(page*size, len(h.comments))] {
			list = append(list, map[string]any{"id": c.id, "body": c.body, who: map[string]string{name: c.author}})
		}
		_ = json.NewEncoder(w).Encode(list)
	}
}

func (h *host) change(w http.ResponseWriter, r *http.Request) {
	var sent struct{ Body string }
	if r.Method != http.MethodDelete && (json.NewDecoder(r.Body).Decode(&sent) != nil || len(sent.Body) > 65536) {
		http.Error(w, "{}", http.StatusUnprocessableEntity)
		return
	}
	h.writes = append(h.writes, r.Method)
	i := slices.IndexFunc(h.comments, func(c posted) bool { return strconv.Itoa(c.id) == r.PathValue("id") })
	if i < 0 && r.Method != http.MethodPost {
		http.NotFound(w, r)
		return
	}
	switch r.Method {
	case http.MethodPost:
		h.add(bot, sent.Body)
		w.WriteHeader(http.StatusCreated)
	case http.MethodDelete:
		h.comments = slices.Delete(h.comments, i, i+1)
		w.WriteHeader(http.StatusNoContent)
	default:
		h.comments[i].body = sent.Body
	}
}

// A testJob has the variables of both hosts, and a check that only records the merge base that it was given.
type testJob struct {
	Job
	*host
	t         *testing.T
	env       map[string]string
	log       strings.Builder
	says      Answer
	mergeBase string
	gitEnv    []string
	// The version of the action that the workflow uses, and where the runner has put it.
	actionRef, actionPath string
}

var errBreaks = errors.New("breaks")

func newJob(o origin, dir string) *testJob {
	h := newHost(o.T)
	scratch := o.TempDir()
	j := &testJob{host: h, t: o.T, says: Answer{Text: "the text", Markdown: "the report\n", Annotations: "::error::the annotation\n"}}
	j.env = map[string]string{
		"GITHUB_SERVER_URL": "file://" + o.host, "GITHUB_REPOSITORY": "team/service", "GITHUB_TOKEN": token,
		"GITHUB_WORKSPACE": dir, "GITHUB_API_URL": h.url, "GITHUB_GRAPHQL_URL": h.url + "/graphql",
		"GITHUB_EVENT_PATH": filepath.Join(scratch, "event.json"), "GITHUB_STEP_SUMMARY": filepath.Join(scratch, "summary"),
		"CI_API_V4_URL": h.url + "/api/v4", "CI_PROJECT_DIR": dir, "CI_PROJECT_ID": "1", "TOPOLENS_GITLAB_TOKEN": token,
		"CI_MERGE_REQUEST_PROJECT_ID": "42", "CI_MERGE_REQUEST_IID": "7",
	}
	j.Job = Job{
		Dir: dir, Log: &j.log, skipWait: true,
		Getenv: func(name string) string { return j.env[name] },
		Check: func(base, _ string, gitEnv []string) Answer {
			j.gitEnv = gitEnv
			j.mergeBase, _ = git.Checkout{Dir: j.Dir, Env: gitEnv}.Run("merge-base", base, "HEAD")
			return j.says
		},
		Unchecked: func(why error) Answer { return Answer{Markdown: "not checked: " + why.Error(), Err: why} },
	}
	return j
}

func (j *testJob) on(name, payload string, args ...any) *testJob {
	j.env["GITHUB_EVENT_NAME"] = name
	write(j.t, j.env["GITHUB_EVENT_PATH"], fmt.Sprintf(payload, args...))
	return j
}

func (j *testJob) onPullRequest(head, from string) *testJob {
	return j.on("pull_request", `{"pull_request":{"number":7,"base":{"ref":"main"},"head":{"sha":%q,"repo":{"full_name":%q}}}}`, head, from)
}

func (j *testJob) wantMergeBase(err error, want string) {
	j.t.Helper()
	if err != nil || j.mergeBase != want {
		j.t.Errorf("compared with %q (%v), want %s", j.mergeBase, err, want)
	}
}

func wantIn(t *testing.T, got any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(got), part) {
			t.Errorf("%q is not in:\n%v", part, got)
		}
	}
}
