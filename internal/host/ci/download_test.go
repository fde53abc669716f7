package ci

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"topolens/internal/testkit/fixture"
)

// A release mocks the repository team/topolens and the files of its release v1.2.3.
// Its source and its archive each contain a program that prints where it came from.
type release struct {
	url, source, archive string
	files                map[string]string
}

func newRelease(t *testing.T) *release {
	host := t.TempDir()
	r := &release{source: filepath.Join(host, "team", "topolens.git")}
	r.archive = "topolens-" + runtime.GOOS + "-" + runtime.GOARCH + ".tar.gz"
	write(t, filepath.Join(r.source, "ci", "download.sh"), fixture.Text(t, "ci/download.sh"))
	write(t, filepath.Join(r.source, "go.mod"), "module topolens\n")
	write(t, filepath.Join(r.source, "cmd", "topolens", "main.go"), "package main\n\nfunc main() { println(\"ran the build\") }\n")
	runGit(t, r.source, "init", "--quiet", "--initial-branch=main")
	runGit(t, r.source, "add", ".")
	runGit(t, r.source, "commit", "-m", "source")
	runGit(t, r.source, "tag", "v1.2.3")

	if err := os.WriteFile(filepath.Join(host, "topolens"), []byte("#!/bin/sh\necho ran the release\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	packed := must(exec.Command("tar", "-czf", "-", "-C", host, "topolens").Output())
	r.files = map[string]string{
		r.archive:       string(packed),
		"checksums.txt": fmt.Sprintf("%x  topolens.html\n%x  %s\n", sha256.Sum256(nil), sha256.Sum256(packed), r.archive),
	}

	mux := http.NewServeMux()
	mux.Handle("/team/topolens.git/", gitServer(host))
	// GitHub redirects to the server that stores the file.
	mux.HandleFunc("/team/topolens/releases/download/v1.2.3/{name}", func(w http.ResponseWriter, request *http.Request) {
		http.Redirect(w, request, "/store/"+request.PathValue("name"), http.StatusFound)
	})
	mux.HandleFunc("/store/{name}", func(w http.ResponseWriter, request *http.Request) {
		content, exists := r.files[request.PathValue("name")]
		if !exists {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, content)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	r.url = server.URL
	return r
}

// want runs the action and the GitLab job at a version. ran is the program that must run, or blank if the job must fail.
func (r *release) want(t *testing.T, version, ran, said string) {
	t.Helper()
	for _, run := range []func(*testJob) int{
		func(j *testJob) int { return j.action(nil) },
		func(j *testJob) int { return j.gitLabJob() },
	} {
		j := &testJob{t: t, Job: Job{Dir: t.TempDir()}, actionRef: version, actionPath: r.source}
		j.env = map[string]string{
			"GITHUB_SERVER_URL": r.url, "TOPOLENS_SOURCE": r.url + "/team/topolens.git", "TOPOLENS_REF": version,
			"TOPOLENS_DIRECTORY": ".", "TMPDIR": t.TempDir(), "PATH": pathWithoutTopolens(t),
		}
		code := run(j)
		wantIn(t, &j.log, ran, said)
		if hasRun := strings.Contains(j.log.String(), "ran the"); hasRun != (ran != "") || hasRun != (code == 0) {
			t.Errorf("exit %d, want %q\n%s", code, ran, &j.log)
		}
	}
}

// pathWithoutTopolens hides a copy that the developer has installed, which the GitLab job would use.
func pathWithoutTopolens(t *testing.T) string {
	var folders []string
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		if _, err := os.Stat(filepath.Join(folder, "topolens")); err == nil {
			others := t.TempDir()
			for _, entry := range must(os.ReadDir(folder)) {
				if entry.Name() != "topolens" {
					_ = os.Symlink(filepath.Join(folder, entry.Name()), filepath.Join(others, entry.Name()))
				}
			}
			folder = others
		}
		folders = append(folders, folder)
	}
	return strings.Join(folders, string(os.PathListSeparator))
}

func TestAReleaseIsUsedOnlyIfItsChecksumMatches(t *testing.T) {
	t.Parallel()
	r := newRelease(t)
	r.want(t, "v1.2.3", "ran the release", "checksum matches")
	r.files[r.archive] += "\x00"
	r.want(t, "v1.2.3", "", "does not match its checksum")
}

func TestWithoutAReleaseTheSourceIsBuilt(t *testing.T) {
	t.Parallel()
	r := newRelease(t)
	r.want(t, "main", "ran the build", "not a tag such as v1.2.3")
	r.files["checksums.txt"] = "<html>Sign in</html>"
	r.want(t, "v1.2.3", "ran the build", "has no "+r.archive)
	delete(r.files, "checksums.txt")
	r.want(t, "v1.2.3", "ran the build", "could not be downloaded")
}
