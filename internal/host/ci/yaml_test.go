package ci

import (
	"cmp"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"topolens/internal/testkit/fixture"
)

var build = flag.Bool("build", false, "let the action and the GitLab job build Topolens themselves, the job from the last commit")

func read(path string) string { return string(must(os.ReadFile(path))) }

func decode(t *testing.T, path string, into any) {
	if err := yaml.Unmarshal([]byte(fixture.Text(t, path)), into); err != nil {
		t.Fatal(err)
	}
}

// shell runs a script with the job's variables, and returns its exit code.
func (j *testJob) shell(dir string, env []string, command ...string) int {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	cmd.Env = os.Environ()
	cmd.Stdout = &j.log
	cmd.Stderr = &j.log
	for name, value := range j.env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	cmd.Env = append(cmd.Env, env...)
	if err := cmd.Run(); cmd.ProcessState == nil {
		j.t.Fatal(err)
	}
	return cmd.ProcessState.ExitCode()
}

type action struct {
	Inputs map[string]struct{ Default string }
	Runs   struct {
		Steps []struct {
			If, Run string
			Dir     string `yaml:"working-directory"`
			Env     map[string]string
		}
	}
}

// action runs the scripts of action.yml as a runner with an empty cache would. It skips the steps that use other actions.
func (j *testJob) action(with map[string]string) int {
	var a action
	decode(j.t, "action.yml", &a)
	expand := func(text string) string {
		text = strings.ReplaceAll(text, "${{ github.action_repository }}", "team/topolens")
		text = strings.ReplaceAll(text, "${{ github.action_ref }}", j.actionRef)
		for name, input := range a.Inputs {
			value, given := with[name]
			if !given {
				value = strings.ReplaceAll(input.Default, "${{ github.token }}", token)
			}
			text = strings.ReplaceAll(text, "${{ inputs."+name+" }}", value)
		}
		return text
	}
	temp := j.t.TempDir()
	actionPath := cmp.Or(j.actionPath, fixture.Path("."))
	outputs := filepath.Join(temp, "output")
	write(j.t, outputs, "")
	for _, step := range a.Runs.Steps {
		runs, isKnown := map[string]bool{
			"":                     true,
			"inputs.binary == ''":  with["binary"] == "",
			"inputs.capture != ''": with["capture"] != "",
			"steps.source.outputs.key != '' && steps.cache.outputs.cache-hit != 'true'": strings.Contains(read(outputs), "key="),
		}[step.If]
		if step.Run != "" && !isKnown {
			j.t.Fatalf("this test cannot tell whether a step runs if %s", step.If)
		}
		if step.Run == "" || !runs {
			continue
		}
		env := []string{"GITHUB_TOKEN=", "RUNNER_TEMP=" + temp, "GITHUB_OUTPUT=" + outputs, "GITHUB_ACTION_PATH=" + actionPath}
		for name, value := range step.Env {
			env = append(env, name+"="+expand(value))
		}
		if code := j.shell(filepath.Join(j.Dir, expand(step.Dir)), env, "bash", "-eo", "pipefail", "-c", step.Run); code != 0 {
			return code
		}
	}
	return 0
}

type gitLabJob struct {
	Stage string
	Needs []string
	Rules []struct {
		If        string
		Variables map[string]string
	}
	Before    []string `yaml:"before_script"`
	Script    []string
	Artifacts struct {
		Paths   []string
		Reports struct{ Codequality string }
	}
}

func readGitLabJob(t *testing.T) gitLabJob {
	var file struct{ Topolens gitLabJob }
	decode(t, "ci/gitlab.yml", &file)
	return file.Topolens
}

func (j *testJob) gitLabJob(env ...string) int {
	job := readGitLabJob(j.t)
	return j.shell(j.Dir, env, "sh", "-ec", strings.Join(append(job.Before, job.Script...), "\n"))
}

// GitLab has only these two stages in every pipeline. Without an empty needs, a job in .post would wait for all others.
func TestTheGitLabJobFitsAnyPipeline(t *testing.T) {
	if job := readGitLabJob(t); job.Stage != ".post" && job.Stage != ".pre" || job.Needs == nil || len(job.Needs) > 0 {
		t.Errorf("the job is in the stage %q and needs %v", job.Stage, job.Needs)
	}
}

func TestTheYAMLTakesARequestFromBreakingToAccepted(t *testing.T) {
	t.Parallel()
	root := fixture.Path(".")
	binary := filepath.Join(t.TempDir(), "topolens")
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", binary, "topolens/cmd/topolens").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	with := map[string]string{"working-directory": "my orders", "page": "https://example.com/topolens/"}
	env := []string{"TOPOLENS_DIRECTORY=my orders", "TOPOLENS_SOURCE=file://" + root, "TOPOLENS_REF=HEAD", "TMPDIR=" + t.TempDir()}
	if !*build {
		with["binary"] = binary
		env = append(env, "PATH="+filepath.Dir(binary)+string(os.PathListSeparator)+os.Getenv("PATH"))
	}

	o := newOrigin(t)
	folder := filepath.Join(o.dir, "my orders")
	topolens := func(args ...string) {
		cmd := exec.Command(binary, args...)
		cmd.Dir = folder
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	commit := func() {
		runGit(t, o.dir, "add", ".")
		runGit(t, o.dir, "commit", "--allow-empty", "-m", "change")
	}
	write(t, filepath.Join(folder, "topology.txt"), fixture.Text(t, "testdata/changes/second-key.old.txt"))
	topolens("init", "--app-id", "orders", "topology.txt")
	commit()
	runGit(t, o.dir, "checkout", "--quiet", "-b", "topic")
	forkPoint := o.id("main")
	o.grow("refs/heads/main", "main", 3)
	gitHub, gitLab := newJob(o, ""), newJob(o, "")
	gitLab.env["CI_MERGE_REQUEST_TARGET_BRANCH_NAME"] = "main"
	job := readGitLabJob(t)
	push := func(want, comments int) {
		t.Helper()
		commit()
		o.merge(mergeRef, "main", "topic")
		gitHub.log.Reset()
		gitHub.Dir = o.checkout(mergeRef, 1)
		gitLab.Dir = o.checkout("topic", 1)
		gitLab.env["CI_PROJECT_DIR"] = gitLab.Dir
		gitLab.env["CI_MERGE_REQUEST_DIFF_BASE_SHA"] = forkPoint
		for j, code := range map[*testJob]int{
			gitHub: gitHub.onPullRequest(o.id("topic"), "team/service").action(with),
			gitLab: gitLab.gitLabJob(env...),
		} {
			if code != want || len(j.comments) != comments {
				t.Fatalf("exit %d with %d comments, want %d with %d\n%s", code, len(j.comments), want, comments, &j.log)
			}
		}
		wantIn(t, read(filepath.Join(gitLab.Dir, job.Artifacts.Paths[0])), "Topolens")
		report := read(filepath.Join(gitLab.Dir, job.Artifacts.Reports.Codequality))
		if blocks := strings.Contains(report, `"blocker"`); blocks != (want != 0) || blocks && !strings.Contains(report, `"my orders/`) {
			t.Fatalf("exit %d has the Code Quality report:\n%s", want, report)
		}
	}

	push(0, 0)

	// The default branch's pipeline writes the report that GitLab compares a merge request's with.
	onMain := newJob(o, o.checkout("main", 1))
	delete(onMain.env, "CI_MERGE_REQUEST_IID")
	for name, value := range job.Rules[1].Variables {
		onMain.env[name] = strings.ReplaceAll(value, "$CI_COMMIT_SHA", o.id("main"))
	}
	if code := onMain.gitLabJob(env...); code != 0 || strings.TrimSpace(read(filepath.Join(onMain.Dir, codeQualityReport))) != "[]" {
		t.Errorf("exit %d on the default branch\n%s", code, &onMain.log)
	}

	settings := read(filepath.Join(folder, "topolens.yaml"))
	write(t, filepath.Join(folder, "topolens.yaml"), settings+"defaults:\n  fail-on: off\n")
	push(0, 1)
	wantIn(t, gitHub.comments, "gate-loosened")
	write(t, filepath.Join(folder, "topolens.yaml"), settings)

	write(t, filepath.Join(folder, "topology.txt"), fixture.Text(t, "testdata/changes/second-key.new.txt"))
	push(1, 1)
	wantIn(t, &gitHub.log, "\n::error file=my orders/topology.txt")
	wantIn(t, gitHub.comments, with["page"], "topolens accept --base origin/main ")
	wantIn(t, read(gitHub.env["GITHUB_STEP_SUMMARY"]), with["page"])

	// As in a container, where another user owns the checkout. The run above has fetched what is needed.
	gitHub.env["GITHUB_WORKSPACE"] = gitHub.Dir
	gitHub.env["GIT_TEST_ASSUME_DIFFERENT_OWNER"] = "1"
	if code := gitHub.action(with); code != 1 {
		t.Errorf("exit %d in a container\n%s", code, &gitHub.log)
	}
	delete(gitHub.env, "GIT_TEST_ASSUME_DIFFERENT_OWNER")

	topolens("accept", "--base", "main", "--reason", "The counts are rebuilt")
	push(0, 1)
	wantIn(t, gitHub.comments, "The counts are rebuilt")
	wantIn(t, gitLab.comments, "The counts are rebuilt")

	write(t, filepath.Join(folder, "topolens.yaml"), "nonsense: true\n")
	push(2, 1)
	wantIn(t, gitHub.comments, "topolens.yaml")

	with["base"] = "$(touch ran) --fail-on=off"
	if code := gitHub.action(with); code != 2 {
		t.Errorf("exit %d with a base that does not exist", code)
	}
	wantIn(t, gitHub.comments, "cannot fetch ", " to compare with", "touch ran")
}

// A script stands in for Topolens. It logs its arguments, and its capture exits with the code in STALE.
func TestTheJobsCaptureWithoutTheTokenAndStopAtAStaleSnapshot(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "topolens")
	write(t, binary, `#!/bin/sh
printf '[%s]' "$@" "token=${GITHUB_TOKEN-}${TOPOLENS_GITLAB_TOKEN-}"
[ "$1" != capture ] || exit "$STALE"
`)
	if err := os.Chmod(binary, 0o755); err != nil {
		t.Fatal(err)
	}
	const arguments = `-o topology --test 'ShopTest.adds up' -- mvn $(id)`
	path := "PATH=" + filepath.Dir(binary) + string(os.PathListSeparator) + os.Getenv("PATH")
	o := newOrigin(t)
	for _, stale := range []string{"0", "1"} {
		gitHub, gitLab := newJob(o, t.TempDir()), newJob(o, t.TempDir())
		gitHub.env = map[string]string{"STALE": stale}
		gitLab.env = map[string]string{"STALE": stale, "TOPOLENS_GITLAB_TOKEN": token}
		for j, code := range map[*testJob]int{
			gitHub: gitHub.action(map[string]string{"binary": binary, "capture": arguments}),
			gitLab: gitLab.gitLabJob(path, "TOPOLENS_DIRECTORY=.", "TOPOLENS_CAPTURE="+arguments),
		} {
			wantIn(t, &j.log, "[capture][--verify][-o][topology][--test][ShopTest.adds up][--][mvn][$(id)][token=]")
			if isCurrent := stale == "0"; (code == 0) != isCurrent || strings.Contains(j.log.String(), "[ci]") != isCurrent {
				t.Errorf("exit %d after a capture that exits with %s\n%s", code, stale, &j.log)
			}
		}
	}
}

func TestNoScriptOfTheActionHoldsAnExpression(t *testing.T) {
	var a action
	decode(t, "action.yml", &a)
	for _, step := range a.Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("pass the value through env:\n%s", step.Run)
		}
	}
}

func TestTheDocsAreCurrent(t *testing.T) {
	docs := fixture.Text(t, "docs/ci.md")
	for _, example := range fixture.Glob(t, "ci/examples/*.yml") {
		var workflow struct {
			On   map[string]any
			Jobs map[string]any
		}
		decode(t, example, &workflow)
		if _, fillsCache := workflow.On["push"]; workflow.Jobs != nil && !fillsCache {
			t.Errorf("%s never runs on the default branch, whose cache is the only one that all pull requests read", example)
		}
		if !strings.Contains(docs, "```yaml\n"+fixture.Text(t, example)+"```\n") {
			t.Errorf("docs/ci.md does not quote %s as it is", example)
		}
	}
	var a action
	decode(t, "action.yml", &a)
	for name := range a.Inputs {
		if !strings.Contains(docs, "| `"+name+"` |") {
			t.Errorf("docs/ci.md lacks the input %s", name)
		}
	}
	version := regexp.MustCompile(`(?m)^go (\d+\.\d+)`).FindStringSubmatch(fixture.Text(t, "go.mod"))[1]
	wantIn(t, fixture.Text(t, "ci/gitlab.yml"), "image: golang:"+version+"\n")
}
