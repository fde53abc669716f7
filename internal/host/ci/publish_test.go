package ci

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const topMarker = "<!-- topolens %2F -->"

// ready is a job for either host that has nothing to fetch.
func ready(t *testing.T, from string) *testJob {
	o, head := request(t)
	j := newJob(o, o.checkout(mergeRef, 2)).onPullRequest(head, from)
	j.env["CI_MERGE_REQUEST_TARGET_BRANCH_SHA"] = o.id("main")
	j.env["CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"] = head
	return j
}

// commentOf returns the whole comment that contains a report.
func (j *testJob) commentOf(report string) string {
	return topMarker + "\n\n" + report + "\n\nThis is the result for commit " + j.env["CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"] + "."
}

// onBothHosts runs the test for GitHub and for GitLab.
// The test gets a function that runs the job, and checks that the job returns the check's verdict and makes the given writes.
func onBothHosts(t *testing.T, test func(t *testing.T, j *testJob, run func(writes ...string))) {
	t.Parallel()
	for _, h := range []struct {
		name, edit string
		run        func(Job) error
	}{{"GitHub", "PATCH", Job.GitHub}, {"GitLab", "PUT", Job.GitLab}} {
		t.Run(h.name, func(t *testing.T) {
			j := ready(t, "team/service")
			test(t, j, func(writes ...string) {
				t.Helper()
				j.writes = nil
				j.log.Reset()
				if err := h.run(j.Job); !errors.Is(err, j.says.Err) {
					t.Errorf("the verdict is %v, want %v", err, j.says.Err)
				}
				if want := strings.ReplaceAll(fmt.Sprint(writes), "edit", h.edit); fmt.Sprint(j.writes) != want {
					t.Errorf("wrote %v, want %s\n%s", j.writes, want, &j.log)
				}
			})
		})
	}
}

func TestOneCommentFollowsTheRequest(t *testing.T) {
	onBothHosts(t, func(t *testing.T, j *testJob, run func(...string)) {
		j.says = Answer{Markdown: "no change\n", Quiet: true}
		run()
		j.says = Answer{Markdown: "breaks \"<é>\"\n", Err: errBreaks}
		run("POST")
		run()
		j.says = Answer{Markdown: "no change\n", Quiet: true}
		run("edit")
		if len(j.comments) != 1 || j.comments[0].body != j.commentOf("no change") {
			t.Errorf("the comments are %v", j.comments)
		}
		j.says.Markdown = "other"
		j.NoComment = true
		run()
	})
}

func TestOnlyOurOwnCommentsAreTouched(t *testing.T) {
	onBothHosts(t, func(t *testing.T, j *testJob, run func(...string)) {
		j.add("github-actions", topMarker+"\n\nnearly our name")
		j.add(bot, "another workflow quotes "+topMarker)
		j.add("", topMarker+"\n\na deleted account")
		for range 230 {
			j.add("reviewer", topMarker+"\n\npasted")
		}
		others := slices.Clone(j.comments)
		run("POST")
		j.add(bot, topMarker+"\n\na twin")
		j.says.Markdown = "newer"
		run("edit", "DELETE")
		if n := len(others); len(j.comments) != n+1 || !slices.Equal(j.comments[:n], others) || j.comments[n].body != j.commentOf("newer") {
			t.Errorf("the comments are %v", j.comments)
		}
	})
}

func TestEachFolderHasItsComment(t *testing.T) {
	onBothHosts(t, func(t *testing.T, j *testJob, run func(...string)) {
		top := j.Dir
		for _, folder := range []string{"orders/eu", "orders", "orders-eu", "a --> b", "."} {
			j.Dir = filepath.Join(top, folder)
			write(t, filepath.Join(j.Dir, "topolens.yaml"), "")
			run("POST")
		}
		j.Dir = top + "/./orders/"
		run()
		wantIn(t, j.comments[3].body, "<!-- topolens %2Fa+--%3E+b -->\n")
	})
}

func TestAFailingAPIChangesNoVerdict(t *testing.T) {
	onBothHosts(t, func(t *testing.T, j *testJob, run func(...string)) {
		for _, j.says.Err = range []error{nil, errBreaks} {
			for _, j.refuse = range []map[string]int{{"POST": 403}, {"POST": 301}, {"GET": 502}} {
				run()
				wantIn(t, &j.log, "could not write its comment")
			}
		}
		j.env["GITHUB_TOKEN"] = "expired"
		j.env["TOPOLENS_GITLAB_TOKEN"] = "expired"
		run()
		wantIn(t, &j.log, "401", "Bad credentials")
	})
}

func TestAForkGetsAllButTheComment(t *testing.T) {
	j := ready(t, "fork/service")
	j.refuse = map[string]int{"POST": http.StatusForbidden}
	for _, j.says.Err = range []error{nil, errBreaks} {
		if err := j.GitHub(); !errors.Is(err, j.says.Err) {
			t.Errorf("the verdict is %v, want %v", err, j.says.Err)
		}
	}
	wantIn(t, &j.log, "\n::error::the annotation\n", "::notice::The token of a pull request from a fork")
	wantIn(t, string(must(os.ReadFile(j.env["GITHUB_STEP_SUMMARY"]))), "the report")
}

func TestTheRunnerObeysNothingInTheText(t *testing.T) {
	j := ready(t, "team/service")
	j.says.Text = "::warning::a name\n"
	_ = j.GitHub()
	wholeLog := regexp.MustCompile(`^::stop-commands::(\w+)\n::warning::a name\n::(\w+)::\n::error::the annotation\n$`)
	m := wholeLog.FindStringSubmatch(j.log.String())
	if m == nil || m[1] != m[2] {
		t.Errorf("the log is:\n%s", &j.log)
	}
}

func TestGitLabObeysNothingInTheNote(t *testing.T) {
	j := ready(t, "team/service")
	j.says.Markdown = "/approve\n\r/merge\n// Java\na/b"
	_ = j.GitLab()
	wantIn(t, j.comments, "\n\\/approve\n\\/merge\n// Java\na/b")
}

func TestWithoutATokenGitLabGetsTheArtifact(t *testing.T) {
	j := ready(t, "team/service")
	delete(j.env, "TOPOLENS_GITLAB_TOKEN")
	path := filepath.Join(j.Dir, artifact)
	elsewhere := filepath.Join(t.TempDir(), "elsewhere")
	if err := errors.Join(os.Symlink(elsewhere, path), j.GitLab()); err != nil {
		t.Fatal(err)
	}
	wantIn(t, &j.log, "the text", "Code Quality")
	wantIn(t, string(must(os.ReadFile(path))), "the report")
	if _, err := os.Stat(elsewhere); err == nil {
		t.Error("the report was written through a link")
	}
}
