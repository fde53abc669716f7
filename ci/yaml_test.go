package ci

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

var build = flag.Bool("build", false, "let the action and the GitLab job build Topolens themselves, the job from the last commit")

func read(path string) string { return string(must(os.ReadFile(path))) }

func decode(t *testing.T, path string, into any) {
	if err := yaml.Unmarshal([]byte(read(path)), into); err != nil {
		t.Fatal(err)
	}
}

// shell runs a script with the job's variables, and returns its exit code.
func (j *testJob) shell(dir string, env []string, command ...string) int {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, os.Environ(), &j.log, &j.log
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

// action runs the scripts of action.yml as a runner with an empty cache would. It passes over the steps of other actions.
func (j *testJob) action(with map[string]string) int {
	var a action
	decode(j.t, "../action.yml", &a)
	expand := func(text string) string {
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
	for _, step := range a.Runs.Steps {
		if step.Run == "" || strings.HasPrefix(step.If, "inputs.binary == ''") && with["binary"] != "" {
			continue
		}
		env := []string{"GITHUB_TOKEN=", "RUNNER_TEMP=" + temp, "GITHUB_OUTPUT=" + filepath.Join(temp, "output"), "GITHUB_ACTION_PATH=" + must(filepath.Abs(".."))}
		for name, value := range step.Env {
			env = append(env, name+"="+expand(value))
		}
		if code := j.shell(filepath.Join(j.Dir, expand(step.Dir)), env, "bash", "-eo", "pipefail", "-c", step.Run); code != 0 {
			return code
		}
	}
	return 0
}

func (j *testJob) gitLabJob(env ...string) int {
	var file struct {
		Topolens struct {
			Before    []string `yaml:"before_script"`
			Script    []string
			Artifacts struct{ Paths []string }
		}
	}
	decode(j.t, "gitlab.yml", &file)
	job := file.Topolens
	code := j.shell(j.Dir, env, "sh", "-ec", strings.Join(append(job.Before, job.Script...), "\n"))
	wantIn(j.t, read(filepath.Join(j.Dir, job.Artifacts.Paths[0])), "Topolens")
	return code
}

func TestTheYAMLTakesARequestFromBreakingToAccepted(t *testing.T) {
	t.Parallel()
	root, binary := must(filepath.Abs("..")), filepath.Join(t.TempDir(), "topolens")
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", binary, "../cmd/topolens").CombinedOutput(); err != nil {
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
	write(t, filepath.Join(folder, "topology.txt"), read("../testdata/changes/second-key.old.txt"))
	topolens("init", "--app-id", "orders", "topology.txt")
	commit()
	runGit(t, o.dir, "checkout", "--quiet", "-b", "topic")
	forkPoint := o.id("main")
	o.grow("refs/heads/main", "main", 3)
	gitHub, gitLab := newJob(o, ""), newJob(o, "")
	gitLab.env["CI_MERGE_REQUEST_TARGET_BRANCH_NAME"] = "main"
	push := func(want, comments int) {
		t.Helper()
		commit()
		o.merge(mergeRef, "main", "topic")
		gitHub.log.Reset()
		gitHub.Dir, gitLab.Dir = o.checkout(mergeRef, 1), o.checkout("topic", 1)
		gitLab.env["CI_PROJECT_DIR"], gitLab.env["CI_MERGE_REQUEST_DIFF_BASE_SHA"] = gitLab.Dir, forkPoint
		for j, code := range map[*testJob]int{gitHub: gitHub.onPullRequest(o.id("topic"), "team/service").action(with), gitLab: gitLab.gitLabJob(env...)} {
			if code != want || len(j.comments) != comments {
				t.Fatalf("exit %d with %d comments, want %d with %d\n%s", code, len(j.comments), want, comments, &j.log)
			}
		}
	}

	push(0, 0)

	settings := read(filepath.Join(folder, "topolens.yaml"))
	write(t, filepath.Join(folder, "topolens.yaml"), settings+"defaults:\n  fail-on: off\n")
	push(0, 1)
	wantIn(t, gitHub.comments, "gate-loosened")
	write(t, filepath.Join(folder, "topolens.yaml"), settings)

	write(t, filepath.Join(folder, "topology.txt"), read("../testdata/changes/second-key.new.txt"))
	push(1, 1)
	wantIn(t, &gitHub.log, "\n::error file=my orders/topology.txt")
	wantIn(t, gitHub.comments, with["page"], "topolens accept --base origin/main ")
	wantIn(t, read(gitHub.env["GITHUB_STEP_SUMMARY"]), with["page"])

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
	wantIn(t, gitHub.comments, "cannot fetch the base", "touch ran")
}

func TestNoScriptOfTheActionHoldsAnExpression(t *testing.T) {
	var a action
	decode(t, "../action.yml", &a)
	for _, step := range a.Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("pass the value through env:\n%s", step.Run)
		}
	}
}

func TestTheDocsAreCurrent(t *testing.T) {
	docs := read("../docs/ci.md")
	for _, example := range must(filepath.Glob("examples/*.yml")) {
		decode(t, example, new(any))
		if !strings.Contains(docs, "```yaml\n"+read(example)+"```\n") {
			t.Errorf("docs/ci.md does not quote %s as it is", example)
		}
	}
	var a action
	decode(t, "../action.yml", &a)
	for name := range a.Inputs {
		if !strings.Contains(docs, "| `"+name+"` |") {
			t.Errorf("docs/ci.md lacks the input %s", name)
		}
	}
	version := regexp.MustCompile(`(?m)^go (\d+\.\d+)`).FindStringSubmatch(read("../go.mod"))[1]
	wantIn(t, read("gitlab.yml"), "image: golang:"+version+"\n")
}
