package ci

import (
	"encoding/base64"
	"fmt"
	"path/filepath"
	"strconv"

	"topolens/internal/host/git"
)

// A setting is an entry of Git's configuration.
type setting struct{ key, value string }

// checkout returns the job's clone with extra Git settings.
// They are passed as environment variables, so that they appear in no file and in no process list.
// Git refuses a clone that another user owns, as in a container, but checkout trusts the clone in the job's workspace.
func (j Job) checkout(settings ...setting) git.Checkout {
	var env []string
	if top := j.ownClone(); top != "" {
		settings = append([]setting{{"safe.directory", filepath.ToSlash(top)}}, settings...)
		// Git before 2.38 reads safe.directory only from files, but it skips the owner check if it is told where the clone is.
		env = append(env, "GIT_DIR="+filepath.Join(top, ".git"), "GIT_WORK_TREE="+top)
	}
	count, _ := strconv.Atoi(j.Getenv("GIT_CONFIG_COUNT")) // keep the job's own settings
	for _, s := range settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, s.key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, s.value))
		count++
	}
	return git.Checkout{Dir: j.Dir, Env: append(env, fmt.Sprintf("GIT_CONFIG_COUNT=%d", count))}
}

// ownClone returns the top of the checkout if it is inside the job's workspace, and otherwise blank.
func (j Job) ownClone() string {
	top := git.Top(j.Dir)
	if top == "" || j.workspace == "" {
		return ""
	}
	top, topErr := filepath.EvalSymlinks(top)
	workspace, workspaceErr := filepath.EvalSymlinks(j.workspace)
	inside, err := filepath.Rel(workspace, top)
	if topErr != nil || workspaceErr != nil || err != nil || !filepath.IsLocal(inside) {
		return ""
	}
	return top
}

// gitHubCredentials returns the settings that pass the job's token to Git and Git LFS, for the job's server only.
func (j Job) gitHubCredentials() []setting {
	token := j.Getenv("GITHUB_TOKEN")
	if token == "" {
		return nil
	}
	key := "http." + j.Getenv("GITHUB_SERVER_URL") + "/.extraheader"
	header := "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte("x-access-token:"+token))
	// The blank value removes the header that actions/checkout may have left. GitHub refuses a request with two such headers.
	return []setting{{key, ""}, {key, header}}
}

// gitHubCheckout returns the checkout for reading the base commit's files, which Git LFS and a filtered clone download on demand.
// If actions/checkout left a header, only that header is used, because Git LFS would send both.
func (j Job) gitHubCheckout() git.Checkout {
	plain := j.checkout()
	if header, _ := plain.Run("config", "--get-urlmatch", "http.extraheader", j.Getenv("GITHUB_SERVER_URL")+"/"); header != "" {
		return plain
	}
	return j.checkout(j.gitHubCredentials()...)
}
