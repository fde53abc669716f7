package ci

import (
	"encoding/base64"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"topolens/internal/host/git"
)

const headRef, mergeRef = "refs/pull/7/head", "refs/pull/7/merge"

// request opens a pull request from a fork, so no branch contains its commits. It branched from main 70 commits ago.
func request(t *testing.T) (o origin, head string) {
	t.Parallel()
	o = newOrigin(t)
	head = o.grow(headRef, "main~70", 5)
	o.merge(mergeRef, "main", head)
	return o, head
}

func TestAMergeCommitIsComparedWithWhatWasMerged(t *testing.T) {
	o, head := request(t)
	j := newJob(o, o.checkout(mergeRef, 1)).onPullRequest(head, "fork/service")
	merged := o.id("main")
	o.merge(mergeRef, o.grow("refs/heads/main", "main", 3), head) // both get new commits while the job waits
	j.wantMergeBase(j.GitHub(), merged)
	if n := runGit(t, j.Dir, "rev-list", "--count", "HEAD"); len(n) > 1 {
		t.Errorf("fetched %s commits, where a few are enough", n)
	}
}

func TestAHeadIsComparedWithItsForkPoint(t *testing.T) {
	o, head := request(t)
	for _, depth := range []int{1, 20, 0} {
		j := newJob(o, o.checkout(headRef, depth)).onPullRequest(head, "fork/service")
		runGit(t, j.Dir, "remote", "set-url", "origin", "file:///the/fork")
		j.wantMergeBase(j.GitHub(), o.id("main~70"))
		if depth == 0 && (git.Checkout{Dir: j.Dir}).IsShallow() {
			t.Error("a full clone became shallow")
		}
	}
}

func TestACommitOfTheJobsOwnIsNotAskedOfTheHost(t *testing.T) {
	o, head := request(t)
	j := newJob(o, o.checkout(mergeRef, 1)).onPullRequest(head, "team/service")
	runGit(t, j.Dir, "commit", "--allow-empty", "-m", "format")
	j.wantMergeBase(j.GitHub(), o.id("main"))
}

func TestTheFirstMergeBaseInSightIsNotTrusted(t *testing.T) {
	t.Parallel()
	o := newOrigin(t)
	// From main, the path to the old fork point is short, and the path to the commit that the request merged is long.
	old := o.id("main")
	newer := o.grow("refs/heads/main", "main", 1)
	o.merge("refs/heads/main", o.grow("refs/heads/main", "main", 90), o.grow("refs/heads/other", old, 1))
	head := o.merge(headRef, o.grow(headRef, old, 1), newer)
	j := newJob(o, o.checkout(headRef, 1)).onPullRequest(head, "team/service")
	j.wantMergeBase(j.GitHub(), newer)
}

func TestACheckoutWithoutTheRequestDoesNotPass(t *testing.T) {
	o, head := request(t)
	j := newJob(o, o.checkout("main", 1)).onPullRequest(head, "fork/service") // as on pull_request_target
	wantIn(t, j.GitHub(), "does not contain "+head)
	wantIn(t, j.comments, "not checked")
}

func TestUnrelatedHistoriesAreLeftToTheCheck(t *testing.T) {
	t.Parallel()
	o := newOrigin(t)
	head := o.grow(headRef, "", 3)
	j := newJob(o, o.checkout(headRef, 1)).onPullRequest(head, "team/service")
	j.says.Err = errBreaks
	wantIn(t, j.GitHub(), "breaks")
}

func TestOtherEvents(t *testing.T) {
	o, head := request(t)
	const push = `{"ref":"refs/heads/%s","before":%q,"repository":{"default_branch":"main"}}`
	none := strings.Repeat("0", 40)
	dropped := o.grow("refs/dropped", "main~9", 2)
	for _, c := range []struct {
		name, checkout, event, payload string
		args                           []any
		want                           string
	}{
		{"merge queue", mergeRef, "merge_group", `{"merge_group":{"base_sha":%q}}`, []any{o.id("main")}, "main"},
		{"push to main", "main", "push", push, []any{"main", o.id("main~4")}, "main~4"},
		{"forced push", "main", "push", push, []any{"main", dropped}, "main~9"},
		{"first push", "main", "push", push, []any{"main", none}, "main"},
		{"new branch", headRef, "push", push, []any{"topic", none}, "main~70"},
		{"push to a branch", headRef, "push", push, []any{"topic", o.id(head + "^")}, "main~70"},
	} {
		t.Run(c.name, func(t *testing.T) {
			o := origin{t, o.host, o.dir}
			j := newJob(o, o.checkout(c.checkout, 1)).on(c.event, c.payload, c.args...)
			j.wantMergeBase(j.GitHub(), o.id(c.want))
			if len(j.writes) > 0 {
				t.Error("commented without a pull request")
			}
		})
	}
}

func TestANamedBase(t *testing.T) {
	o, _ := request(t)
	const odd = "$(touch${IFS}ran);`id`'\""
	runGit(t, o.dir, "tag", "-am", "v1", "v1", "main~3")
	runGit(t, o.dir, "branch", odd, "main~3")
	runGit(t, o.dir, "branch", "release", "main~3")
	j := newJob(o, o.checkout("main", 1)).on("schedule", "{}")
	wantIn(t, j.GitHub(), "a schedule event has no base")
	runGit(t, j.Dir, "update-ref", "refs/remotes/origin/release", "HEAD") // stale
	for _, j.Base = range []string{"origin/release", "release", "v1", odd, o.id("main~3")} {
		j.wantMergeBase(j.GitHub(), o.id("main~3"))
	}
	for _, j.Base = range []string{"missing", "main:written", "HEAD", "HEAD~1", "--all", strings.Repeat("1", 40)} {
		wantIn(t, j.GitHub(), "cannot fetch "+j.Base+" to compare with")
	}
}

func TestATagDoesNotHideTheBranch(t *testing.T) {
	o, head := request(t)
	runGit(t, o.dir, "branch", "release", "refs/heads/main")
	forkPoint := o.id("main~70")
	for _, tag := range []string{"main", "origin/main", "release", "origin/gone"} {
		runGit(t, o.dir, "tag", tag, head)
	}
	for _, depth := range []int{1, 0} {
		j := newJob(o, o.checkout(headRef, depth)).onPullRequest(head, "team/service")
		runGit(t, j.Dir, "branch", "FETCH_HEAD")
		for _, j.Base = range []string{"", "main", "origin/main", "refs/remotes/origin/main", "release"} {
			j.wantMergeBase(j.GitHub(), forkPoint)
		}
		j.Base = "refs/tags/main"
		j.wantMergeBase(j.GitHub(), head)
		j.Base = "origin/gone"
		wantIn(t, j.GitHub(), "has no refs/heads/gone")
	}
}

// GIT_TEST_ASSUME_DIFFERENT_OWNER is Git's own test switch. It is needed because only root can change a folder's owner.
func TestOnlyTheJobsOwnCheckoutIsTrusted(t *testing.T) {
	o := newOrigin(t)
	head := o.grow(headRef, "main", 1)
	o.merge(mergeRef, "main", head)
	main := o.id("main")
	j := newJob(o, o.checkout(mergeRef, 2)).onPullRequest(head, "team/service")
	j.env["CI_MERGE_REQUEST_TARGET_BRANCH_SHA"] = main
	j.Dir = filepath.Join(j.Dir, "orders")
	write(t, filepath.Join(j.Dir, "topolens.yaml"), "")
	t.Setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
	j.wantMergeBase(j.GitHub(), main)
	j.wantMergeBase(j.GitLab(), main)
	wantIn(t, j.comments[0].body, "<!-- topolens %2Forders -->")

	j.env["GITHUB_WORKSPACE"] = t.TempDir()
	wantIn(t, j.GitHub(), "another user owns it", "git config --global --add safe.directory")
}

func TestAJobThatCannotFetchNeedsAFullClone(t *testing.T) {
	o, head := request(t)
	full := newJob(o, o.checkout(headRef, 0)).onPullRequest(head, "team/service")
	shallow := newJob(o, o.checkout(mergeRef, 1)).onPullRequest(head, "team/service")
	full.env["GITHUB_REPOSITORY"] = "team/gone"
	shallow.env["GITHUB_REPOSITORY"] = "team/gone"
	full.wantMergeBase(full.GitHub(), o.id("main~70"))
	wantIn(t, shallow.GitHub(), "clone the whole history")
	wantIn(t, newJob(o, t.TempDir()).onPullRequest(head, "team/service").GitHub(), "check out the repository")
}

// gitServer serves the repositories under a folder.
func gitServer(root string) http.Handler {
	return &cgi.Handler{
		Path: must(exec.LookPath("git")),
		Args: []string{"http-backend"},
		Env:  []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1"},
	}
}

func TestAPrivateRepositoryIsFetchedWithTheToken(t *testing.T) {
	o, head := request(t)
	backend := gitServer(o.host)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != token || len(r.Header.Values("Authorization")) > 1 {
			http.Error(w, "", http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, r)
	}))
	defer server.Close()
	for _, persisted := range []bool{false, true} {
		j := newJob(o, o.checkout(mergeRef, 1)).onPullRequest(head, "team/service")
		j.env["GITHUB_SERVER_URL"] = server.URL
		if persisted {
			header := "AUTHORIZATION: basic " + base64.StdEncoding.EncodeToString([]byte("x:"+token))
			runGit(t, j.Dir, "config", "http."+server.URL+"/.extraheader", header)
		}
		config := func() string { return string(must(os.ReadFile(filepath.Join(j.Dir, ".git", "config")))) }
		before := config()
		j.wantMergeBase(j.GitHub(), o.id("main"))
		if config() != before {
			t.Error("the clone's settings changed")
		}
		// Git LFS and a filtered clone download the base's files during the check.
		if _, err := (git.Checkout{Dir: j.Dir, Env: j.gitEnv}).Run("ls-remote", server.URL+"/team/service"); err != nil {
			t.Errorf("the check has no credentials: %v", err)
		}
	}
}

func TestGitLabPipelines(t *testing.T) {
	o, _ := request(t)
	for _, c := range []struct{ checkout, target, diffBase, want string }{
		{headRef, "", o.id("main~70"), "main~70"},
		{mergeRef, o.id("main"), o.id("main~70"), "main"}, // merged results
		{"main~2", "", "", "main~2"},                      // no diff
	} {
		j := newJob(o, o.checkout(c.checkout, 1))
		j.env["CI_MERGE_REQUEST_TARGET_BRANCH_NAME"] = "main"
		j.env["CI_MERGE_REQUEST_TARGET_BRANCH_SHA"] = c.target
		j.env["CI_MERGE_REQUEST_DIFF_BASE_SHA"] = c.diffBase
		j.wantMergeBase(j.GitLab(), o.id(c.want))
	}
	wantIn(t, newJob(o, o.checkout("main", 1)).GitLab(), "not a merge request pipeline")
}

func TestAFilteredCloneCanReadTheBase(t *testing.T) {
	t.Parallel()
	o := newOrigin(t)
	runGit(t, o.dir, "config", "uploadpack.allowFilter", "true")
	for _, text := range []string{"old", "new"} {
		write(t, filepath.Join(o.dir, "file"), text)
		runGit(t, o.dir, "add", "file")
		runGit(t, o.dir, "commit", "-m", text)
	}
	j := newJob(o, t.TempDir()).on("merge_group", `{"merge_group":{"base_sha":%q}}`, o.id("main^"))
	runGit(t, j.Dir, "clone", "--depth=1", "--filter=blob:none", "file://"+o.dir, ".")
	j.wantMergeBase(j.GitHub(), o.id("main^"))
	wantIn(t, runGit(t, j.Dir, "show", j.mergeBase+":file"), "old")
}
