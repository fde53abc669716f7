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

// checkout is the job's clone with more settings. They are variables, so that no file and no list of processes has them.
// Git refuses a clone that another user owns, as in a container. The clone in the job's workspace is trusted all the same.
func (j Job) checkout(settings ...setting) git.Checkout {
	var env []string
	if top := j.ownClone(); top != "" {
		settings = append([]setting{{"safe.directory", filepath.ToSlash(top)}}, settings...)
		// Git before 2.38 reads safe.directory only from files, but asks for no owner if it is told where the clone is.
		env = append(env, "GIT_DIR="+filepath.Join(top, ".git"), "GIT_WORK_TREE="+top)
	}
	count, _ := strconv.Atoi(j.Getenv("GIT_CONFIG_COUNT")) // the job's own settings stay
	for _, s := range settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, s.key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, s.value))
		count++
	}
	return git.Checkout{Dir: j.Dir, Env: append(env, fmt.Sprintf("GIT_CONFIG_COUNT=%d", count))}
}

// ownClone is the top of the checkout if that lies in the folder that the runner gave to this job, and otherwise blank.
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

// gitHubCredentials lend the job's token to Git and Git LFS, for the job's server only.
func (j Job) gitHubCredentials() []setting {
	token := j.Getenv("GITHUB_TOKEN")
	if token == "" {
		return nil
	}
	key := "http." + j.Getenv("GITHUB_SERVER_URL") + "/.extraheader"
	header := "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte("x-access-token:"+token))
	// The blank drops the header that actions/checkout may have left: GitHub refuses a request with two.
	return []setting{{key, ""}, {key, header}}
}

// gitHubCheckout is for reading the base's files, which Git LFS and a filtered clone download only then.
// It keeps the header of actions/checkout if there is one, because Git LFS would send both.
func (j Job) gitHubCheckout() git.Checkout {
	plain := j.checkout()
	if header, _ := plain.Run("config", "--get-urlmatch", "http.extraheader", j.Getenv("GITHUB_SERVER_URL")+"/"); header != "" {
		return plain
	}
	return j.checkout(j.gitHubCredentials()...)
}
