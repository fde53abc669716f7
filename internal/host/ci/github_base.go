package ci

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
)

// An event is what started a workflow.
type event struct {
	PullRequest *pullRequest `json:"pull_request"`
	MergeGroup  struct {
		BaseSHA string `json:"base_sha"`
	} `json:"merge_group"`
	Ref, Before string // of a push
	Repository  struct {
		DefaultBranch string `json:"default_branch"`
	}
}

type pullRequest struct {
	Number int
	Base   struct{ Ref string }
	Head   struct {
		SHA  string
		Repo struct {
			FullName string `json:"full_name"`
		}
	}
}

func readEvent(getenv func(string) string) (event, error) {
	var e event
	data, err := os.ReadFile(getenv("GITHUB_EVENT_PATH"))
	if err == nil {
		err = json.Unmarshal(data, &e)
	}
	if err != nil {
		return event{}, fmt.Errorf("cannot read the event in GITHUB_EVENT_PATH. Outside GitHub Actions, run topolens check.\n%w", err)
	}
	return e, nil
}

func (j Job) gitHubBase(e event) (string, error) {
	// Do not fetch from origin: it is the fork if the workflow checked out the fork.
	c := j.gitHubClone()
	trunk := "refs/heads/" + e.Repository.DefaultBranch
	switch name := j.Getenv("GITHUB_EVENT_NAME"); {
	case j.Base != "":
		c.remote = "origin" // the checkout may be of another repository
		return c.fetchBase(j.Base)
	case e.PullRequest != nil:
		return e.PullRequest.base(c)
	case name == "merge_group":
		return c.fetchBase(e.MergeGroup.BaseSHA)
	case name != "push":
		return "", fmt.Errorf("a %s event has no base branch; set the action’s input “base” to the branch to compare with", name)
	case e.Ref != trunk: // compared with the previous push, a breaking change would fail only once
		return c.fetchBase(trunk)
	case strings.Trim(e.Before, "0") == "": // the repository's first push
		head, _, err := c.head()
		return head, err
	default:
		return c.fetchBase(e.Before)
	}
}

// base ignores the event's base.sha, which can be older than the commit that GitHub merged with.
// Other people's changes would then count as part of this pull request.
func (p pullRequest) base(c clone) (string, error) {
	_, parents, err := c.head()
	if err != nil {
		return "", err
	}
	if len(parents) == 2 && parents[1] == p.Head.SHA {
		return c.fetchBase(parents[0])
	}
	base, err := c.fetchBase("refs/heads/" + p.Base.Ref)
	if err == nil && !c.Holds(p.Head.SHA) { // main would be compared with main, and pass
		return "", fmt.Errorf("the checkout does not contain %s, the head of the pull request. "+
			"Run the workflow on pull_request, and do not set ref for actions/checkout", p.Head.SHA)
	}
	return base, err
}

func (j Job) gitHubClone() clone {
	return clone{j.checkout(j.gitHubCredentials()...), j.Getenv("GITHUB_SERVER_URL") + "/" + j.Getenv("GITHUB_REPOSITORY")}
}
